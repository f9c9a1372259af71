#include "state/drapes.h"

#include "state/state_internal.h"
#include "store/tables/stored_drapes.h"
#include "telemetry/log.h"

bool drapes_find(state *state, task *task, const char *inputs, drape_record *record) {
    bool found = stored_drape_load(state->store, task, inputs, record);
    fault_dismiss(&task->fault, FAULT_STORE_DAMAGED);
    return found;
}

void drapes_remember(state *state, const task *task, const char *inputs,
                     const drape_record *record) {
    struct task attempt = {.tenant = task->tenant, .pace = task->pace};
    if (!stored_drape_put(state->store, &attempt, inputs, record, state->max_store_bytes)) {
        log_event(LEVEL_WARNING, "a drape was not stored, so a repeat will be simulated again",
                  "cause", attempt.fault.detail);
    }
}
