#include "handlers/call/call.h"

#include "state/permits.h"

#include <stdlib.h>

enum {
    INSTANT_WORK_ITEMS = 500,
    SHORT_WORK_ITEMS = 50000,
    /* A query reports after about a third of a millisecond's work. */
    INSTANT_QUERY_REPORTS = 2,
    SHORT_QUERY_REPORTS = 64,
};

typedef struct allocation {
    struct allocation *next;
    max_align_t bytes[];
} allocation;

bool call_expect_work(call *call, uint64_t items) {
    pace needed = items > SHORT_WORK_ITEMS ? PACE_LONG : PACE_SHORT;
    return call_ok(call) && (items <= INSTANT_WORK_ITEMS || task_require_pace(call->task, needed));
}

static bool continue_job(void *context, sv_phase phase, double fraction) {
    (void)fraction;
    call *call = context;
    bool is_query = phase == SV_PHASE_RAYCASTING || phase == SV_PHASE_QUERYING;
    if (is_query && ++call->query_reports > INSTANT_QUERY_REPORTS) {
        pace needed = call->query_reports > SHORT_QUERY_REPORTS ? PACE_LONG : PACE_SHORT;
        if (!task_require_pace(call->task, needed)) {
            return false;
        }
    }
    return !task_is_abandoned(call->task);
}

sv_job *call_job(call *call) {
    sv_error error;
    if (call_ok(call) && call->job == NULL &&
        library_succeeded(call->fault, sv_job_create(&call->job, &error), &error)) {
        sv_job_set_callback(call->job, continue_job, call);
        sv_job_set_lender(call->job, call->request->lender.lend, call->request->lender.context);
    }
    return call_ok(call) ? call->job : NULL;
}

sv_seam_options *call_seam_options(call *call, uint32_t seam_count) {
    if (!call_ok(call)) {
        return NULL;
    }
    sv_seam_options_destroy(call->seam_options);
    sv_error error;
    sv_status status = sv_seam_options_create(seam_count, &call->seam_options, &error);
    return library_succeeded(call->fault, status, &error) ? call->seam_options : NULL;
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

const mesh_marks *call_marks_of(const call *call, const sv_mesh *mesh) {
    for (size_t i = 0; i < call->mesh_count; i++) {
        if (call->meshes[i]->geometry == mesh) {
            return call->meshes[i]->record.marks;
        }
    }
    return NULL;
}

bool call_may_reach_mesh(call *call, const char *id) {
    const caller *caller = &call->request->caller;
    return !caller_has_token(caller) ||
           permits_check_mesh(call->services->state, call->task, caller->session, id);
}

const cached_mesh *call_borrow_named_mesh(call *call, const json_value *id) {
    const char *text = json_string(id);
    if (!call_ok(call)) {
        return NULL;
    }
    const cached_mesh *mesh = call_may_reach_mesh(call, text) ? call_borrow_mesh(call, text) : NULL;
    if (call->fault->code == FAULT_NOT_FOUND) {
        call->fault->code = FAULT_NONE;
        json_refuse(id, "names no mesh; upload it to /v1/meshes, and give the id that comes back");
    }
    return mesh;
}

void call_release(call *call) {
    for (size_t i = 0; i < call->mesh_count; i++) {
        meshes_release(call->services->state, call->meshes[i]);
    }
    while (call->allocations != NULL) {
        allocation *block = call->allocations;
        call->allocations = block->next;
        free(block);
    }
    sv_job_destroy(call->job);
    sv_seam_options_destroy(call->seam_options);
    json_document_close(&call->document);
}
