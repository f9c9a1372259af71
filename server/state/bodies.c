/* A body's entry is never confirmed, so it cannot be taken for a mesh. */
#include "state/bodies.h"

#include "state/mesh_value.h"

body_slot *bodies_borrow(state *state, task *task, const char *key) {
    return cache_find_or_add(state->meshes, task, key);
}

void bodies_release(state *state, body_slot *slot) {
    cache_release(state->meshes, slot);
}

const sv_drape_body *body_in(const body_slot *slot) {
    return ((mesh_value *)slot->value)->body;
}

void bodies_fill(state *state, body_slot *slot, sv_drape_body *body) {
    mesh_value *value = slot->value;
    sv_drape_body *none = NULL;
    if (atomic_compare_exchange_strong(&value->body, &none, body)) {
        move_charge_to_cache(state, slot, sizeof *value + sv_drape_body_memory(body));
    } else {
        sv_drape_body_destroy(body);
    }
}
