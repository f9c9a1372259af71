#include "handlers/sessions/pick.h"

#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/sessions/lists.h"
#include "handlers/sessions/panels.h"
#include "json/geometry.h"

#include <math.h>

enum {
    /* A pull may visit each vertex of its loop, and compare it with each mark. */
    STEPS_PER_VERTEX = 32,
    STEPS_PER_WORK_ITEM = 512
};

static const char *const LANDMARK_NAMES[] = {
    [SV_LANDMARK_CORNER] = "corner",
    [SV_LANDMARK_NOTCH] = "notch",
    [SV_LANDMARK_LIST_END] = "list_end",
};

json_value member_or_default(const json_value *object, const json_value *defaults,
                             const char *name) {
    bool use_default = !json_has(object, name) && json_has(defaults, name);
    return json_member(use_default ? defaults : object, name);
}

sv_pick_query read_pick_query(const json_value *object, const json_value *defaults) {
    sv_pointer pointer = {0};
    sv_pick_query query;
    if (json_choose_member(object, KEYWORDS("ray", "point")) == 0) {
        query = sv_pick_by_ray(json_ray(JSON_AT(object, "ray"), &pointer));
    } else {
        query = sv_pick_by_point(json_vec3(JSON_AT(object, "point")));
    }
    json_value max_distance = member_or_default(object, defaults, "max_distance");
    json_value max_pixels = member_or_default(object, defaults, "max_pixels");
    query.max_distance = json_number_or(&max_distance, 0, INFINITY, INFINITY);
    query.max_pixels = json_number_or(&max_pixels, 0, INFINITY, INFINITY);
    query.pointer = pointer;
    if (json_is_present(&max_pixels) && pointer.viewport.x <= 0) {
        json_refuse(&max_pixels, "needs a camera ray with a viewport; else use max_distance");
    }
    return query;
}

static bool pick_on_panels(call *call, const sv_panel *panels, uint32_t count,
                           const sv_pick_query *query, sv_pick_scope scope, sv_cursor *cursor) {
    sv_job *job = call_job(call);
    if (job == NULL) {
        return false;
    }
    sv_error error;
    sv_status status = sv_pick_in_scope(panels, count, query, scope, job, cursor, &error);
    return library_succeeded(call->fault, status, &error);
}

bool handle_snap(call *call) {
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    if (mesh == NULL) {
        return false;
    }
    json_expect_object(&call->body, KEYWORDS(PICK_QUERY_MEMBERS, "transform"));
    sv_pick_query query = read_pick_query(&call->body, &call->body);
    sv_panel panel = {mesh->geometry, json_transform(JSON_AT(&call->body, "transform"))};
    sv_cursor cursor;
    if (!pick_on_panels(call, &panel, 1, &query, sv_pick_default_scope(), &cursor)) {
        return false;
    }
    json_begin_object(call->out, NULL);
    write_hit_and_snap(call->out, panel.mesh, &cursor);
    json_end_object(call->out);
    return true;
}

/* `named` and `own` may be NULL. */
static bool pick_among_items(call *call, const sv_pick_query *query, const item *named,
                             const list_item *own, session_cursor *cursor) {
    /* On the screen, the other panels can hide the named one. */
    bool is_alone = named != NULL && isinf(query->max_pixels);
    const item *items[MAX_PANELS];
    sv_panel panels[MAX_PANELS];
    sv_pick_scope scope = sv_pick_default_scope();
    uint32_t count = is_alone ? 1 : session_count(call->session, ITEM_PANEL);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = is_alone ? named : session_item_at(call->session, ITEM_PANEL, i);
        if (!place_panel(call, items[i], &panels[i])) {
            return false;
        }
        if (named != NULL && strcmp(items[i]->name, named->name) == 0) {
            scope.only_panel = i;
        }
        if (own != NULL && strcmp(items[i]->name, own->panel) == 0) {
            scope.own_panel = i;
            scope.own_loop = own->run.loop;
        }
    }
    cursor->found = (sv_cursor){.panel = SV_NONE};
    cursor->placed.mesh = NULL;
    if (count > 0 && !pick_on_panels(call, panels, count, query, scope, &cursor->found)) {
        return false;
    }
    if (cursor->found.panel < count) {
        memcpy(cursor->panel, items[cursor->found.panel]->name, NAME_SIZE);
        cursor->placed = panels[cursor->found.panel];
    }
    return true;
}

bool pull_cursor(call *call, const json_value *pixels, const sv_pick_query *query,
                 const char *except, session_cursor *cursor) {
    cursor->landmark = SV_LANDMARK_NONE;
    if (!json_is_present(pixels)) {
        return true;
    }
    double most = json_number_in(pixels, 0, INFINITY);
    if (isinf(query->max_pixels)) {
        json_refuse(pixels, "needs max_pixels");
    }
    if (!call_ok(call) || !cursor->found.has_snap) {
        return call_ok(call);
    }
    const sv_mesh *mesh = cursor->placed.mesh;
    sv_marked_mesh marks = marked_mesh(mesh, call_marks_of(call, mesh));
    uint64_t edges = sv_mesh_get_analysis(mesh)->loops[cursor->found.snap.loop].edge_count;
    uint64_t steps = edges * (STEPS_PER_VERTEX + marks.corner_count + marks.notch_count);
    sv_edge_lists others = collect_other_lists(call, cursor->panel, except);
    if (!call_expect_work(call, steps / STEPS_PER_WORK_ITEM)) {
        return false;
    }
    cursor->landmark = sv_cursor_pull(&cursor->placed, &marks, others, query, most, &cursor->found);
    return true;
}

bool pick_in_session(call *call, const json_value *object, const json_value *defaults,
                     const item *own, session_cursor *cursor) {
    sv_pick_query query = read_pick_query(object, defaults);
    json_value name = member_or_default(object, defaults, "panel");
    const item *named = json_is_present(&name) ? find_named_item(call, ITEM_PANEL, &name) : NULL;
    json_value pull = member_or_default(object, defaults, "pull_pixels");
    const list_item *run = own != NULL && own->list.run.count > 0 ? &own->list : NULL;
    return call_ok(call) && pick_among_items(call, &query, named, run, cursor) &&
           pull_cursor(call, &pull, &query, own != NULL ? own->name : "", cursor);
}

bool pick_on_session_panel(call *call, const sv_panel *panel, const sv_pick_query *query,
                           sv_cursor *cursor) {
    /* The panel comes a second time among the session's, where it hides nothing more. */
    sv_panel panels[1 + MAX_PANELS];
    panels[0] = *panel;
    uint32_t others = isinf(query->max_pixels) ? 0 : session_count(call->session, ITEM_PANEL);
    for (uint32_t i = 0; i < others; i++) {
        if (!place_panel(call, session_item_at(call->session, ITEM_PANEL, i), &panels[1 + i])) {
            return false;
        }
    }
    sv_pick_scope scope = sv_pick_default_scope();
    scope.only_panel = 0;
    return pick_on_panels(call, panels, 1 + others, query, scope, cursor);
}

void write_cursor(buffer *out, const char *name, const session_cursor *cursor) {
    const sv_cursor *found = &cursor->found;
    json_begin_object(out, name);
    json_write_string(out, "panel", found->panel != SV_NONE ? cursor->panel : NULL);
    write_hit_and_snap(out, cursor->placed.mesh, found);
    if (found->has_snap || found->has_hit) {
        json_write_vec3(out, "point", found->has_snap ? found->snap.point : found->hit.point);
    } else {
        json_write_null(out, "point");
    }
    json_write_bool(out, "on_boundary", found->has_snap);
    if (cursor->landmark != SV_LANDMARK_NONE) {
        json_write_string(out, "landmark", LANDMARK_NAMES[cursor->landmark]);
    }
    json_end_object(out);
}

bool handle_pick(call *call) {
    if (call_open_session(call, SESSION_GLANCE) == NULL) {
        return false;
    }
    json_expect_object(&call->body, KEYWORDS(SESSION_PICK_MEMBERS, "panel"));
    session_cursor cursor;
    if (!pick_in_session(call, &call->body, &call->body, NULL, &cursor)) {
        return false;
    }
    write_cursor(call->out, NULL, &cursor);
    return true;
}
