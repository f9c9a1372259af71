#include "handlers/sessions/panels.h"

#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/carry.h"
#include "handlers/sessions/on_body.h"
#include "json/geometry.h"

bool place_panel(call *call, const item *panel, sv_panel *placed) {
    const cached_mesh *mesh = panel != NULL ? call_borrow_mesh(call, panel->panel.mesh) : NULL;
    if (mesh == NULL) {
        return false;
    }
    *placed = (sv_panel){mesh->geometry, panel->panel.transform};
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

static bool put_panel_or_carry(call *call, const char *name, const json_value *object, bool carry) {
    const item *old = session_find(call->session, ITEM_PANEL, name);
    item panel = item_named(ITEM_PANEL, name);
    panel.panel.transform = json_transform(JSON_AT(object, "transform"));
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
    if (json_has(object, "on_body")) {
        panel.panel.transform = old != NULL ? old->panel.transform : sv_transform_identity();
        if (!set_on_body(call, JSON_AT(object, "on_body"), mesh, &panel.panel.transform)) {
            return false;
        }
    }
    return carry && !keeps_mesh ? put_panel_carrying_lists(call, &panel, mesh)
                                : session_put(call->session, call->task, &panel);
}

bool put_panel_members(call *call, const char *name, const json_value *object) {
    return put_panel_or_carry(call, name, object, false);
}

bool put_panel(call *call, const char *name, const json_value *value) {
    return json_expect_object(value, KEYWORDS("mesh", "transform")) &&
           put_panel_members(call, name, value);
}

void write_panel(buffer *out, const char *name, const panel_item *panel) {
    json_begin_object(out, name);
    json_write_string(out, "mesh", panel->mesh);
    json_write_numbers(out, "transform", panel->transform.matrix, 16);
    json_end_object(out);
}

static bool answer_with_panel(call *call) {
    const item *panel = find_path_item(call, ITEM_PANEL);
    if (panel == NULL) {
        return false;
    }
    write_panel(call->out, NULL, &panel->panel);
    return true;
}

bool handle_panel_get(call *call) {
    return call_open_session(call, SESSION_READ) != NULL && answer_with_panel(call);
}

bool handle_panel_put(call *call) {
    const json_value *body = &call->body;
    call_open_session(call, SESSION_CHANGE);
    json_expect_object(body, KEYWORDS("mesh", "transform", "on_body", "lists"));
    if (json_has(body, "on_body") && json_has(body, "transform")) {
        json_refuse(JSON_AT(body, "on_body"), "takes the place of \"transform\"; give only one");
    }
    json_keyword(JSON_AT(body, "lists"), KEYWORDS("carry"));
    return call_ok(call) && put_panel_or_carry(call, call->name, body, json_has(body, "lists")) &&
           answer_with_panel(call);
}

bool handle_panel_delete(call *call) {
    call->response->status = 204;
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           find_path_item(call, ITEM_PANEL) != NULL &&
           session_remove(call->session, call->task, ITEM_PANEL, call->name);
}
