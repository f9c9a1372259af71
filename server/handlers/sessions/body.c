#include "handlers/sessions/body.h"

#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/panels.h"
#include "json/geometry.h"

const item *find_body(const call *call) {
    return session_find(call->session, ITEM_BODY, BODY_NAME);
}

bool put_body(call *call, const json_value *value) {
    json_expect_object(value, KEYWORDS("mesh", "transform"));
    item body = item_named(ITEM_BODY, BODY_NAME);
    body.panel.transform = json_transform(JSON_AT(value, "transform"));
    const item *old = find_body(call);
    if (old != NULL && !json_has(value, "mesh")) {
        memcpy(body.panel.mesh, old->panel.mesh, MESH_ID_SIZE);
    } else {
        const cached_mesh *mesh = call_borrow_named_mesh(call, JSON_AT(value, "mesh"));
        if (mesh != NULL) {
            memcpy(body.panel.mesh, mesh->record.id, MESH_ID_SIZE);
        }
    }
    return call_ok(call) && session_put(call->session, call->task, &body);
}

static bool require_body(call *call) {
    return find_body(call) != NULL || FAIL(call->fault, FAULT_NOT_FOUND, "the session has no body");
}

bool handle_body_get(call *call) {
    if (call_open_session(call, SESSION_READ) == NULL || !require_body(call)) {
        return false;
    }
    write_panel(call->out, NULL, &find_body(call)->panel);
    return true;
}

bool handle_body_put(call *call) {
    if (call_open_session(call, SESSION_CHANGE) == NULL || !put_body(call, &call->body)) {
        return false;
    }
    write_panel(call->out, NULL, &find_body(call)->panel);
    return true;
}

bool handle_body_delete(call *call) {
    call->response->status = 204;
    return call_open_session(call, SESSION_CHANGE) != NULL && require_body(call) &&
           session_remove(call->session, call->task, ITEM_BODY, BODY_NAME);
}
