/* A mesh's entry is in the cache before the store is asked or told of it, and a deletion forgets
 * the entry after telling the store. So no race leaves a deleted mesh in the cache. */
#include "state/meshes.h"

#include "base/clock.h"
#include "memory/budget.h"
#include "state/mesh_value.h"
#include "store/encoding/mesh_encoding.h"
#include "store/tables/stored_meshes.h"

#include <selvage/boundary.h>

/* The vertices, triangles and parts that one request may reload on a short worker, in all. */
enum {
    SHORT_RELOAD_ELEMENTS = 32 << 10
};

/* Held only to write a value. An entry's own lock is held for a whole upload or long reload, so
 * that a large mesh is built once, and only long workers take it. */
static pthread_mutex_t fill_lock = PTHREAD_MUTEX_INITIALIZER;

static void clear_value(void *value) {
    mesh_value *held = value;
    sv_mesh_destroy(held->owned);
    sv_drape_body_destroy(held->body);
    mesh_marks_destroy(held->mesh.record.marks);
}

cache *mesh_cache_create(uint64_t max_bytes, int64_t trust_us, fault *fault) {
    return cache_create((cache_options){max_bytes, trust_us, sizeof(mesh_value), clear_value},
                        fault);
}

static bool is_built(const cache_entry *entry) {
    return entry->confirmed_at_us != CACHE_UNCONFIRMED;
}

void move_charge_to_cache(state *state, cache_entry *entry, size_t bytes) {
    claim *paused = budget_pause_metering();
    uint64_t excess = cache_set_bytes(state->meshes, entry, bytes);
    budget_resume_metering(paused);
    if (excess < bytes) {
        budget_refund(bytes - excess);
    }
}

/* Takes over `geometry` and the record's marks. If another request filled the entry first, that
 * copy stays. */
static void fill(state *state, cache_entry *entry, const mesh_record *record, sv_mesh *geometry,
                 const char key[GEOMETRY_KEY_SIZE], int64_t confirmed_at_us) {
    mesh_value *value = entry->value;
    pthread_mutex_lock(&fill_lock);
    bool is_first = !is_built(entry);
    if (is_first) {
        *value = (mesh_value){.mesh = {*record, geometry}, .owned = geometry, .entry = entry};
        memcpy(value->key, key, sizeof value->key);
        entry->confirmed_at_us = confirmed_at_us;
    }
    pthread_mutex_unlock(&fill_lock);
    if (is_first) {
        size_t bytes = sizeof *value + sv_mesh_memory(geometry) + mesh_marks_bytes(record->marks);
        move_charge_to_cache(state, entry, bytes);
    } else {
        sv_mesh_destroy(geometry);
        mesh_marks_destroy(record->marks);
    }
}

static bool build_if_cold(state *state, task *task, const char *id, cache_entry *entry) {
    if (is_built(entry)) {
        return true;
    }
    if (!task_require_client(task)) {
        return false;
    }
    int64_t asked_at_us = clock_steady_us();
    mesh_record record;
    char key[GEOMETRY_KEY_SIZE];
    sv_mesh *geometry = stored_mesh_load(state->store, task, id, &record, key);
    if (geometry != NULL) {
        cache_count_miss(state->meshes);
        fill(state, entry, &record, geometry, key, asked_at_us);
    }
    return geometry != NULL;
}

static const cached_mesh *lend_or_release(state *state, cache_entry *entry, bool succeeded) {
    if (!succeeded) {
        cache_release(state->meshes, entry);
        return NULL;
    }
    return entry->value;
}

/* FAULT_STALE if the stored copy is gone or has been replaced. The entry is then forgotten. */
static bool confirm(state *state, task *task, const char *id, cache_entry *entry) {
    const mesh_value *value = entry->value;
    int64_t asked_at_us = clock_steady_us();
    bool is_current = false;
    if (!stored_mesh_is_at(state->store, task, id, value->key, &is_current)) {
        return false;
    }
    if (!is_current) {
        cache_forget(state->meshes, entry);
        return FAIL(&task->fault, FAULT_STALE, "the mesh was deleted or replaced elsewhere");
    }
    entry->confirmed_at_us = asked_at_us;
    return true;
}

static void count_elements(void *count, const mesh_record *record) {
    *(uint64_t *)count =
        (uint64_t)record->vertex_count + record->triangle_count + record->part_count;
}

/* Reads the record first, so that neither a wrong id nor a small mesh queues behind long work.
 * Requests that race for a small mesh each build it, which is quicker than waiting. If the request
 * that builds a large one fails or is cancelled, the next to get the lock builds it. */
static bool reload(state *state, task *task, const char *id, cache_entry *entry) {
    uint64_t elements = 0;
    if (!stored_mesh_describe(state->store, task, id, count_elements, &elements)) {
        return false;
    }
    if (is_built(entry)) {
        return true;
    }
    task->reloaded_elements += elements;
    if (task->reloaded_elements > SHORT_RELOAD_ELEMENTS && !task_require_pace(task, PACE_LONG)) {
        return false;
    }
    if (elements <= SHORT_RELOAD_ELEMENTS) {
        return build_if_cold(state, task, id, entry);
    }
    pthread_rwlock_wrlock(&entry->lock);
    bool built = build_if_cold(state, task, id, entry);
    pthread_rwlock_unlock(&entry->lock);
    return built;
}

static bool confirm_or_build(state *state, task *task, const char *id, cache_entry *entry) {
    return is_built(entry) ? confirm(state, task, id, entry) : reload(state, task, id, entry);
}

static const cached_mesh *try_to_borrow(state *state, task *task, const char *id) {
    cache_entry *entry = cache_find(state->meshes, task, id);
    if (entry == NULL && task_require_pace(task, PACE_SHORT)) {
        entry = cache_find_or_add(state->meshes, task, id);
    }
    if (entry == NULL) {
        return NULL;
    }
    bool is_ready =
        cache_trusts(state->meshes, entry) ||
        (task_require_pace(task, PACE_SHORT) && confirm_or_build(state, task, id, entry));
    return lend_or_release(state, entry, is_ready);
}

const cached_mesh *meshes_borrow(state *state, task *task, const char *id) {
    const cached_mesh *mesh = try_to_borrow(state, task, id);
    if (mesh == NULL && fault_dismiss(&task->fault, FAULT_STALE)) {
        return try_to_borrow(state, task, id);
    }
    return mesh;
}

void meshes_release(state *state, const cached_mesh *mesh) {
    cache_release(state->meshes, ((const mesh_value *)mesh)->entry);
}

static bool copy_marks(const mesh_marks *marks, mesh_record *record, fault *fault) {
    record->marks = marks != NULL ? mesh_marks_copy(marks) : NULL;
    return marks == NULL || record->marks != NULL || fail_out_of_memory(fault);
}

const cached_mesh *meshes_add_marked(state *state, task *task, const char *id, const char *format,
                                     sv_mesh *geometry, const mesh_marks *marks, mesh_claim *claim,
                                     bool *created) {
    mesh_record record = mesh_record_of(id, format, geometry);
    bool may_add = task_require_pace(task, PACE_LONG) && copy_marks(marks, &record, &task->fault);
    cache_entry *entry = may_add ? cache_find_or_add(state->meshes, task, id) : NULL;
    if (entry == NULL) {
        sv_mesh_destroy(geometry);
        mesh_marks_destroy(record.marks);
        return NULL;
    }
    record.t_junctions = sv_boundary_count_t_junctions(geometry);
    char key[GEOMETRY_KEY_SIZE];
    pthread_rwlock_wrlock(&entry->lock);
    bool stored = stored_mesh_add(state->store, task, &record, geometry, state->max_store_bytes,
                                  claim, created, key);
    if (stored && *created && !is_built(entry)) {
        fill(state, entry, &record, geometry, key, clock_steady_us());
    } else {
        /* Lists refer to the edge ids of the stored mesh, which an older reader may have made. */
        sv_mesh_destroy(geometry);
        mesh_marks_destroy(record.marks);
        periodic_task_wake(state->sweeper);
    }
    bool is_ready = stored && build_if_cold(state, task, id, entry);
    pthread_rwlock_unlock(&entry->lock);
    if (stored && !is_ready && fault_dismiss(&task->fault, FAULT_NOT_FOUND)) {
        fault_set(&task->fault, FAULT_STALE, "the stored copy was deleted meanwhile");
    }
    return lend_or_release(state, entry, is_ready);
}

const cached_mesh *meshes_add(state *state, task *task, const char *id, const char *format,
                              sv_mesh *geometry, mesh_claim *claim, bool *created) {
    return meshes_add_marked(state, task, id, format, geometry, NULL, claim, created);
}

bool meshes_describe(state *state, task *task, const char *id, record_visitor *visit,
                     void *context) {
    return task_require_pace(task, PACE_SHORT) &&
           stored_mesh_describe(state->store, task, id, visit, context);
}

bool meshes_verify(state *state, task *task, const char *id) {
    return task_require_pace(task, PACE_LONG) && stored_mesh_verify(state->store, task, id);
}

bool meshes_list(state *state, task *task, const char *after, uint32_t limit, record_visitor *visit,
                 void *context, bool *is_cut) {
    return task_require_pace(task, PACE_SHORT) &&
           stored_meshes_list(state->store, task, after, limit, visit, context, is_cut);
}

static bool delete_from_store(store *store, task *task, const char *id) {
    return stored_mesh_delete(store, task, id) ||
           (fault_dismiss(&task->fault, FAULT_STORE_FULL) && stored_mesh_delete(store, task, id));
}

void meshes_forget(state *state, task *task, const char *id) {
    cache_entry *entry = cache_find(state->meshes, task, id);
    if (entry != NULL) {
        cache_forget(state->meshes, entry);
        cache_release(state->meshes, entry);
    }
    permits_forget_mesh(state, id);
}

bool meshes_delete(state *state, task *task, const char *id) {
    if (!task_require_pace(task, PACE_SHORT) || !delete_from_store(state->store, task, id)) {
        return false;
    }
    meshes_forget(state, task, id);
    periodic_task_wake(state->sweeper);
    return true;
}
