#include "handlers/sessions/table.h"

#include "handlers/call/call_session.h"
#include "model/item_kinds.h"
#include "json/geometry.h"

#include <selvage/table.h>

#include <stdio.h>

const table_item *find_table_place(const call *call, const char *panel) {
    const item *place = session_find(call->session, ITEM_TABLE_PLACE, panel);
    return place != NULL ? &place->table : NULL;
}

sv_transform table_transform(const call *call, const item *panel) {
    const table_item *place = find_table_place(call, panel->name);
    sv_transform transform = panel->panel.transform;
    if (place != NULL) {
        sv_transform_from_matrix(place->matrix, &transform, NULL);
    }
    return transform;
}

static void set_matrix(item *place, const sv_transform *transform) {
    memcpy(place->table.matrix, transform->matrix, sizeof place->table.matrix);
}

/* A copy of the panel's place, or a new one at its transform. */
static item copy_place(const call *call, const item *panel) {
    item place = item_named(ITEM_TABLE_PLACE, panel->name);
    const table_item *stored = find_table_place(call, panel->name);
    if (stored != NULL) {
        place.table = *stored;
    } else {
        set_matrix(&place, &panel->panel.transform);
    }
    return place;
}

bool mark_as_placed(call *call, const char *panel) {
    item place = copy_place(call, session_find(call->session, ITEM_PANEL, panel));
    place.table.placed = true;
    return session_put(call->session, call->task, &place);
}

static bool borrow_on_table(call *call, const item *panel, sv_panel *on_table) {
    const cached_mesh *mesh = call_borrow_mesh(call, panel->panel.mesh);
    if (mesh == NULL) {
        return false;
    }
    *on_table = (sv_panel){mesh->geometry, table_transform(call, panel)};
    return true;
}

/* Arranging */

/* The chosen panels come last. */
static sv_panel *collect_panels(call *call, const bool *chosen, uint32_t fixed_count) {
    uint32_t count = session_count(call->session, ITEM_PANEL);
    sv_panel *panels = call_allocate(call, count, sizeof *panels);
    uint32_t next[] = {0, fixed_count};
    uint64_t triangles = 0;
    for (uint32_t i = 0; panels != NULL && i < count; i++) {
        sv_panel *panel = &panels[next[chosen[i]]++];
        if (!borrow_on_table(call, session_item_at(call->session, ITEM_PANEL, i), panel)) {
            return NULL;
        }
        triangles += sv_mesh_get_data(panel->mesh)->triangle_count;
    }
    return panels != NULL && call_expect_work(call, triangles) ? panels : NULL;
}

static bool put_arranged(call *call, const item *panel, const sv_panel *arranged, bool placed) {
    item place = copy_place(call, panel);
    place.table.placed |= placed;
    set_matrix(&place, &arranged->transform);
    sv_error error;
    if (arranged->transform.mirrored != panel->panel.transform.mirrored) {
        sv_transform mirrored = arranged->transform;
        if (!library_succeeded(call->fault, sv_table_mirror(arranged, &mirrored, &error), &error)) {
            return false;
        }
        set_matrix(&place, &mirrored);
    }
    return session_put(call->session, call->task, &place);
}

bool arrange_on_table(call *call, const bool *chosen, placed_rule rule) {
    uint32_t count = session_count(call->session, ITEM_PANEL);
    uint32_t fixed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        fixed_count += !chosen[i];
    }
    sv_panel *panels = collect_panels(call, chosen, fixed_count);
    sv_job *job = panels != NULL ? call_job(call) : NULL;
    if (job == NULL) {
        return false;
    }
    bool were_flat = false;
    sv_error error;
    sv_status status = sv_table_arrange(panels, count, fixed_count, job, &were_flat, &error);
    bool is_put = library_succeeded(call->fault, status, &error);
    for (uint32_t i = 0, next = fixed_count; is_put && i < count; i++) {
        const item *panel = session_item_at(call->session, ITEM_PANEL, i);
        bool is_new = find_table_place(call, panel->name) == NULL;
        bool placed = rule == PLACED_ALWAYS || (is_new && !were_flat);
        is_put = !chosen[i] || put_arranged(call, panel, &panels[next++], placed);
    }
    return is_put;
}

bool arrange_one_on_table(call *call, const char *panel) {
    bool chosen[MAX_PANELS] = {false};
    chosen[session_index_of(call->session, session_find(call->session, ITEM_PANEL, panel))] = true;
    return arrange_on_table(call, chosen, PLACED_UNLESS_FLAT);
}

/* A panel's members */

static void read_place(const json_value *object, const item *panel, item *place) {
    json_value table = json_member(object, "table");
    bool is_auto = json_is_text(&table, "auto");
    if (json_is_present(&table) && !is_auto) {
        sv_transform given = json_transform(&table);
        set_matrix(place, &given);
    }
    if (json_has(object, "transform") && !is_auto) {
        place->table.placed = !matrices_equal(place->table.matrix, panel->panel.transform.matrix);
    }
    place->table.placed |= json_has(object, "on_body");
    place->table.placed = json_bool_or(JSON_AT(object, "placed"), place->table.placed);
    json_value imported_as = json_member(object, "imported_as");
    if (json_is_present(&imported_as)) {
        snprintf(place->table.imported_as, NAME_SIZE, "%s", read_name(&imported_as));
    }
}

/* Whether a seam is twisted must not depend on the view, so the placement that `object` does not
 * change is mirrored with the one that it does. */
static bool match_mirroring(call *call, const json_value *object, bool changes_table, item *panel,
                            item *place) {
    sv_panel on_table;
    if (!borrow_on_table(call, panel, &on_table)) {
        return false;
    }
    if (changes_table && json_has(object, "transform")) {
        json_refuse(
            JSON_AT(object, "table"),
            "and transform must both be mirrored, or neither; give only one to mirror both");
        return false;
    }
    sv_transform table = on_table.transform;
    sv_transform *changed = changes_table ? &panel->panel.transform : &table;
    sv_error error;
    sv_status status = sv_table_mirror(&on_table, changed, &error);
    set_matrix(place, &table);
    return library_succeeded(call->fault, status, &error);
}

bool put_table_members(call *call, const char *name, const json_value *object) {
    bool has_table = json_has(object, "table");
    if (json_is_text(JSON_AT(object, "table"), "auto") && !arrange_one_on_table(call, name)) {
        return false;
    }
    item panel = *session_find(call->session, ITEM_PANEL, name);
    item place = copy_place(call, &panel);
    read_place(object, &panel, &place);
    if (!call_ok(call) || (!has_table && find_table_place(call, name) == NULL)) {
        return call_ok(call);
    }
    /* A program that knows nothing of the table may send it back as it got it. */
    const table_item *stored = find_table_place(call, name);
    bool changes_table =
        has_table && (stored == NULL || !matrices_equal(stored->matrix, place.table.matrix));
    if (!session_put(call->session, call->task, &place)) {
        return false;
    }
    sv_transform table = table_transform(call, &panel);
    bool is_moved = json_has(object, "transform") || json_has(object, "on_body");
    if (!place.table.placed && !is_moved && (has_table || json_has(object, "placed"))) {
        panel.panel.transform = table;
    }
    return (table.mirrored == panel.panel.transform.mirrored ||
            match_mirroring(call, object, changes_table, &panel, &place)) &&
           session_put(call->session, call->task, &panel) &&
           session_put(call->session, call->task, &place);
}

void write_table_members(buffer *out, const table_item *place) {
    json_write_numbers(out, "table", place->matrix, 16);
    json_write_bool(out, "placed", place->placed);
    if (place->imported_as[0] != '\0') {
        json_write_string(out, "imported_as", place->imported_as);
    }
}
