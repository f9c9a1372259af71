#include "handlers/sessions/panels.h"

#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/carry.h"
#include "handlers/sessions/on_body.h"
#include "handlers/sessions/references.h"
#include "handlers/sessions/table.h"
#include "json/geometry.h"

bool place_panel(call *call, const item *panel, sv_panel *placed) {
    const cached_mesh *mesh = panel != NULL ? call_borrow_mesh(call, panel->panel.mesh) : NULL;
    if (mesh == NULL) {
        return false;
    }
    *placed = (sv_panel){mesh->geometry, panel->panel.transform};
    if (call->on_table && panel->kind == ITEM_PANEL) {
        placed->transform = table_transform(call, panel);
    }
    return true;
}

const item *find_named_or_only_panel(call *call, const json_value *name) {
    if (json_is_present(name)) {
        return find_named_item(call, ITEM_PANEL, name);
    }
    uint32_t count = session_count(call->session, ITEM_PANEL);
    if (count != 1) {
        json_refuse(name, "is missing, and the session has %u panels; name one", count);
        return NULL;
    }
    return session_item_at(call->session, ITEM_PANEL, 0);
}

/* A change that is about the body or the table starts from the transform that the panel has. */
static sv_transform read_transform(const json_value *object, const item *old) {
    bool is_kept =
        old != NULL && !json_has(object, "transform") &&
        (json_has(object, "on_body") || json_has(object, "table") || json_has(object, "placed"));
    return is_kept ? old->panel.transform : json_transform(JSON_AT(object, "transform"));
}

static bool put_panel_or_carry(call *call, const char *name, const json_value *object, bool carry) {
    const item *old = session_find(call->session, ITEM_PANEL, name);
    item panel = item_named(ITEM_PANEL, name);
    panel.panel.transform = read_transform(object, old);
    bool keeps_mesh = old != NULL && !json_has(object, "mesh");
    if (keeps_mesh && !json_has(object, "on_body")) {
        memcpy(panel.panel.mesh, old->panel.mesh, MESH_ID_SIZE);
        return call_ok(call) && session_put(call->session, call->task, &panel);
    }
    const cached_mesh *mesh = keeps_mesh ? call_borrow_mesh(call, old->panel.mesh)
                                         : call_borrow_named_mesh(call, JSON_AT(object, "mesh"));
    if (mesh == NULL) {
        return false;
    }
    memcpy(panel.panel.mesh, mesh->record.id, MESH_ID_SIZE);
    if (json_has(object, "on_body") &&
        (!set_on_body(call, name, JSON_AT(object, "on_body"), mesh, &panel.panel.transform) ||
         (old != NULL && !mark_as_placed(call, name)))) {
        return false;
    }
    return carry && !keeps_mesh ? put_panel_carrying_lists(call, &panel, mesh)
                                : session_put(call->session, call->task, &panel);
}

bool put_panel_members(call *call, const char *name, const json_value *object) {
    return put_panel_or_carry(call, name, object, false);
}

bool put_panel(call *call, const char *name, const json_value *value) {
    return json_expect_object(value, KEYWORDS("mesh", "transform", TABLE_MEMBERS)) &&
           put_panel_members(call, name, value) && put_table_members(call, name, value);
}

/* A panel that has another mesh may be larger, and so reach into its neighbours on the table. */
static bool may_need_room(call *call, const char *name, const json_value *value) {
    const item *old = session_find(call->session, ITEM_PANEL, name);
    return find_table_place(call, name) != NULL && !json_has(value, "table") &&
           json_has(value, "mesh") && !json_is_text(JSON_AT(value, "mesh"), old->panel.mesh);
}

bool change_panel(call *call, const char *name, const json_value *value) {
    json_expect_object(value, KEYWORDS("mesh", "transform", "on_body", "lists", TABLE_MEMBERS));
    if (json_has(value, "on_body") && json_has(value, "transform")) {
        json_refuse(JSON_AT(value, "on_body"), "takes the place of \"transform\"; give only one");
    }
    json_keyword(JSON_AT(value, "lists"), KEYWORDS("carry"));
    if (!call_ok(call)) {
        return false;
    }
    bool needs_room = may_need_room(call, name, value);
    return put_panel_or_carry(call, name, value, json_has(value, "lists")) &&
           put_table_members(call, name, value) &&
           (!needs_room || arrange_one_on_table(call, name));
}

static void write_panel_members(buffer *out, const panel_item *panel) {
    json_write_string(out, "mesh", panel->mesh);
    json_write_numbers(out, "transform", panel->transform.matrix, 16);
}

void write_panel(buffer *out, const char *name, const panel_item *panel) {
    json_begin_object(out, name);
    write_panel_members(out, panel);
    json_end_object(out);
}

void write_session_panel(call *call, const char *name, const item *panel) {
    json_begin_object(call->out, name);
    write_panel_members(call->out, &panel->panel);
    const table_item *place = find_table_place(call, panel->name);
    if (place != NULL) {
        write_table_members(call->out, place);
    }
    json_end_object(call->out);
}

static bool answer_with_panel(call *call) {
    const item *panel = find_path_item(call, ITEM_PANEL);
    if (panel == NULL) {
        return false;
    }
    write_session_panel(call, NULL, panel);
    return true;
}

bool handle_panel_get(call *call) {
    return call_open_session(call, SESSION_READ) != NULL && answer_with_panel(call);
}

bool handle_panel_put(call *call) {
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           change_panel(call, call->name, &call->body) && answer_with_panel(call);
}

bool handle_panel_delete(call *call) {
    call->response->status = 204;
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           find_path_item(call, ITEM_PANEL) != NULL && remove_item(call, ITEM_PANEL, call->name);
}
