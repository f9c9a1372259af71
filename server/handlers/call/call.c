#include "handlers/call/call.h"

#include "handlers/call/names.h"
#include "handlers/call/revision.h"
#include "routing/url.h"
#include "state/permits.h"

#include <stdlib.h>

enum {
    INSTANT_WORK_ITEMS = 500,
    SHORT_WORK_ITEMS = 50000,
};

typedef struct allocation {
    struct allocation *next;
    max_align_t bytes[];
} allocation;

bool call_expect_work(call *call, uint64_t items) {
    pace needed = items > SHORT_WORK_ITEMS ? PACE_LONG : PACE_SHORT;
    return call_ok(call) && (items <= INSTANT_WORK_ITEMS || task_require_pace(call->task, needed));
}

void *call_allocate(call *call, size_t count, size_t size) {
    if (!call_ok(call)) {
        return NULL;
    }
    allocation *block =
        count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (block == NULL) {
        fail_out_of_memory(call->fault);
        return NULL;
    }
    block->next = call->allocations;
    call->allocations = block;
    return block->bytes;
}

const cached_mesh *call_borrow_mesh(call *call, const char *id) {
    if (!call_ok(call)) {
        return NULL;
    }
    for (size_t i = 0; i < call->mesh_count; i++) {
        if (strcmp(call->meshes[i]->record.id, id) == 0) {
            return call->meshes[i];
        }
    }
    if (call->mesh_count == MAX_BORROWED_MESHES) {
        fault_set(call->fault, FAULT_TOO_LARGE, "a request may use at most %d meshes", MAX_PANELS);
        return NULL;
    }
    const cached_mesh *mesh = meshes_borrow(call->services->state, call->task, id);
    if (mesh != NULL) {
        call->meshes[call->mesh_count++] = mesh;
    }
    return mesh;
}

static bool may_reach_mesh(call *call, const char *id) {
    const caller *caller = &call->request->caller;
    return !caller_has_token(caller) ||
           permits_check_mesh(call->services->state, call->task, caller->session, id);
}

const cached_mesh *call_borrow_named_mesh(call *call, const json_value *id) {
    const char *text = json_string(id);
    if (!call_ok(call)) {
        return NULL;
    }
    const cached_mesh *mesh = may_reach_mesh(call, text) ? call_borrow_mesh(call, text) : NULL;
    if (call->fault->code == FAULT_NOT_FOUND) {
        call->fault->code = FAULT_NONE;
        json_refuse(id, "names no mesh; upload it to /v1/meshes, and give the id that comes back");
    }
    return mesh;
}

session *call_open_session(call *call, session_access access) {
    if (!call_ok(call)) {
        return NULL;
    }
    if (access == SESSION_GLANCE && call->request->headers[HEADER_IF_MATCH] != NULL) {
        access = SESSION_READ;
    }
    call->session_access = access;
    call->session = sessions_open(call->services->state, call->task, call->id, access);
    return call->session != NULL && revision_check(call) ? call->session : NULL;
}

bool call_close_session(call *call) {
    if (call->session != NULL) {
        revision_settle(call);
        session_close(call->session);
        call->session = NULL;
    }
    return call_ok(call);
}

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
    return call->request->route->access != ACCESS_MESH || may_reach_mesh(call, call->id);
}

static bool read_body(call *call, json_arena *arena) {
    body_kind kind = call->request->route->body;
    if (kind != BODY_JSON && kind != BODY_OPTIONAL_JSON) {
        return true;
    }
    sv_span text = call->request->body;
    if (kind == BODY_OPTIONAL_JSON && text.size == 0) {
        text = (sv_span){"{}", 2};
    }
    if (!json_document_open(&call->document, text, arena, call->fault)) {
        return false;
    }
    call->body = json_root(&call->document);
    return true;
}

static void finish_answer(call *call) {
    response *response = call->response;
    if (response->content_type == NULL && response->status != 204 && response->status != 304) {
        response->content_type = "application/json";
        buffer_append_text(call->out, "\n");
    }
    if (response->body.failed || response->header_values.failed) {
        fail_out_of_memory(call->fault);
    }
}

static void release(call *call) {
    for (size_t i = 0; i < call->mesh_count; i++) {
        meshes_release(call->services->state, call->meshes[i]);
    }
    while (call->allocations != NULL) {
        allocation *block = call->allocations;
        call->allocations = block->next;
        free(block);
    }
    json_document_close(&call->document);
}

void call_invoke(void *services, const request *request, task *task, response *response) {
    const cached_mesh *meshes[MAX_BORROWED_MESHES];
    json_arena arena;
    call call = {.services = services,
                 .request = request,
                 .response = response,
                 .task = task,
                 .fault = &task->fault,
                 .out = &response->body,
                 .meshes = meshes};
    response->status = 200;
    if (read_path(&call) && read_body(&call, &arena) && request->route->handler(&call)) {
        finish_answer(&call);
    }
    call_close_session(&call);
    release(&call);
}
