#include "state/claims.h"

#include "state/state_internal.h"
#include "store/tables/stored_claims.h"
#include "store/tables/stored_meshes.h"

bool claims_add(state *state, task *task, const char *id, mesh_claim *claim) {
    return task_require_pace(task, PACE_SHORT) && stored_claim_add(state->store, task, id, claim);
}

bool claims_keep(state *state, task *task, const char *id) {
    return claims_add(state, task, id, &(mesh_claim){.keep = true}) ||
           (fault_dismiss(&task->fault, FAULT_STALE) && fail_no_such_mesh(&task->fault));
}

void claims_collect_displaced(state *state, const mesh_claim *claim) {
    if (claim->displaced_result) {
        periodic_task_wake(state->sweeper);
    }
}

static bool collect_mesh(state *state, task *task, const char *id, bool *has_deleted) {
    bool deleted = false;
    if (!stored_mesh_collect(state->store, task, id, &deleted)) {
        return fault_dismiss(&task->fault, FAULT_STALE);
    }
    if (deleted) {
        meshes_forget(state, task, id);
        *has_deleted = true;
    }
    return true;
}

/* The search is a read, and each deletion a write of its own, so that no change waits long. */
bool claims_collect(state *state, bool *has_deleted, fault *fault) {
    unclaimed_meshes found;
    *has_deleted = false;
    if (!stored_unclaimed_find(state->store, &found, fault)) {
        return false;
    }
    for (size_t i = 0; i < found.count; i++) {
        task task = {.tenant = found.items[i].tenant};
        if (!collect_mesh(state, &task, found.items[i].id, has_deleted)) {
            return FAIL(fault, task.fault.code, "%s", task.fault.detail);
        }
    }
    return true;
}
