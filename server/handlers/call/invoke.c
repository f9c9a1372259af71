#include "handlers/call/invoke.h"

#include "handlers/call/call_session.h"
#include "routing/url.h"

static bool read_path(call *call) {
    const char *pattern = call->request->route->pattern;
    const sv_span *parameters = call->request->parameters;
    call->id[0] = '\0';
    call->name[0] = '\0';
    if (strstr(pattern, "{id}") != NULL && !url_decode(parameters[0], call->id, sizeof call->id)) {
        return FAIL(call->fault, FAULT_NOT_FOUND, "the path holds no id of a mesh or a session");
    }
    if (strstr(pattern, "{name}") != NULL &&
        (!url_decode(parameters[1], call->name, sizeof call->name) || !name_is_valid(call->name))) {
        return FAIL(call->fault, FAULT_INVALID_FIELD,
                    "the name in the path must be " NAME_RULE ", percent-encoded");
    }
    return call->request->route->access != ACCESS_MESH || call_may_reach_mesh(call, call->id);
}

static bool read_body(call *call) {
    body_kind kind = call->request->route->body;
    if (kind != BODY_JSON && kind != BODY_OPTIONAL_JSON) {
        return true;
    }
    sv_span text = call->request->body;
    if (kind == BODY_OPTIONAL_JSON && text.size == 0) {
        text = (sv_span){"{}", 2};
    }
    if (!json_document_open(&call->document, text, call->fault)) {
        return false;
    }
    call->body = json_root(&call->document);
    return true;
}

static void finish_answer(call *call) {
    response *response = call->response;
    if (response->content_type == NULL && response->status != 204 &&
        (response->status != 304 || response->body.size > 0)) {
        response->content_type = "application/json";
        buffer_append_text(call->out, "\n");
    }
    if (response->body.failed || response->header_values.failed) {
        fail_out_of_memory(call->fault);
    }
}

void call_invoke(void *services, const request *request, task *task, response *response) {
    const cached_mesh *meshes[MAX_BORROWED_MESHES];
    call call = {.services = services,
                 .request = request,
                 .response = response,
                 .task = task,
                 .fault = &task->fault,
                 .out = &response->body,
                 .meshes = meshes};
    response->status = 200;
    if (read_path(&call) && read_body(&call) && request->route->handler(&call)) {
        finish_answer(&call);
    }
    call_close_session(&call);
    call_release(&call);
}
