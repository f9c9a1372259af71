/* Tokens are cached by session id, under no tenant. A permit to use a mesh is an entry under the
 * session's id in place of a tenant, and says all by being confirmed. */
#include "state/permits.h"

#include "base/clock.h"
#include "state/sessions.h"
#include "state/state_internal.h"
#include "store/tables/stored_meshes.h"
#include "store/tables/stored_permits.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CACHE_BYTES = 16 << 20,
    ENTRY_BYTES = 512, /* with the cache's own */
    MAX_TRUST_US = 1000 * 1000,
};

static void clear_value(void *value) {
    (void)value;
}

/* A permit also ends when its mesh leaves the session's undo history, which nothing reports here.
 * So trust is limited even in a store that no other daemon can change. */
cache *permit_cache_create(int64_t trust_us, fault *fault) {
    trust_us = trust_us < MAX_TRUST_US ? trust_us : MAX_TRUST_US;
    return cache_create((cache_options){CACHE_BYTES, trust_us, sizeof(token_record), clear_value},
                        fault);
}

/* Ignores what the store confirmed at or before `stale_until_us`. */
static bool recall(state *state, const char *scope, const char *id, int64_t stale_until_us,
                   token_record *record) {
    cache_entry *entry = cache_find(state->permits, &(task){.tenant = scope}, id);
    if (entry == NULL) {
        return false;
    }
    pthread_rwlock_rdlock(&entry->lock);
    bool trusted = cache_trusts(state->permits, entry) && entry->confirmed_at_us > stale_until_us;
    *record = *(const token_record *)entry->value;
    pthread_rwlock_unlock(&entry->lock);
    cache_release(state->permits, entry);
    return trusted;
}

/* Short of memory, the store is simply asked again next time. */
static void remember(state *state, const char *scope, const char *id, const token_record *record,
                     int64_t asked_at_us) {
    cache_count_miss(state->permits);
    cache_entry *entry = cache_find_or_add(state->permits, &(task){.tenant = scope}, id);
    if (entry == NULL) {
        return;
    }
    pthread_rwlock_wrlock(&entry->lock);
    *(token_record *)entry->value = *record;
    entry->confirmed_at_us = asked_at_us;
    pthread_rwlock_unlock(&entry->lock);
    cache_set_bytes(state->permits, entry, ENTRY_BYTES);
    cache_release(state->permits, entry);
}

void permits_forget_token(state *state, const char *session) {
    cache_entry *entry = cache_find(state->permits, &(task){.tenant = ""}, session);
    if (entry != NULL) {
        cache_forget(state->permits, entry);
        cache_release(state->permits, entry);
    }
}

/* Meshes whose ids start alike share a slot, which only makes the store be asked once more. */
static _Atomic int64_t *deletion_time(state *state, const char *mesh) {
    char start[4];
    snprintf(start, sizeof start, "%.3s", mesh);
    return &state->mesh_deleted_at_us[strtoul(start, NULL, 16) % DELETION_SLOTS];
}

/* Noting the time also ends a permit that was read before the deletion and is cached after it. */
void permits_forget_mesh(state *state, const char *mesh) {
    _Atomic int64_t *latest_us = deletion_time(state, mesh);
    int64_t now_us = clock_steady_us();
    int64_t noted_us = *latest_us;
    while (noted_us < now_us && !atomic_compare_exchange_weak(latest_us, &noted_us, now_us)) {
    }
}

static bool is_live(const token_record *record) {
    return record->expires_at_ms > clock_wall_ms();
}

bool permits_find_token(state *state, task *task, sv_span token, const char hash[SHA256_HEX_SIZE],
                        caller *caller) {
    char session[SESSION_ID_SIZE] = "";
    if (token.size == SESSION_TOKEN_SIZE - 1) {
        memcpy(session, token.start, SESSION_ID_SIZE - 1);
    }
    if (strspn(session, "0123456789abcdef") != SESSION_ID_SIZE - 1) {
        return false;
    }
    token_record record;
    if (!recall(state, "", session, CACHE_UNCONFIRMED, &record) || !is_live(&record)) {
        int64_t asked_at_us = clock_steady_us();
        if (!task_require_pace(task, PACE_SHORT) ||
            !stored_token_load(state->store, task, session, &record) || !is_live(&record)) {
            return false;
        }
        remember(state, "", session, &record, asked_at_us);
    }
    if (!hashes_match(record.hash, hash)) {
        return false;
    }
    *caller = record.caller;
    return true;
}

bool permits_check_mesh(state *state, task *task, const char *session, const char *mesh) {
    token_record unused = {0};
    if (recall(state, session, mesh, *deletion_time(state, mesh), &unused)) {
        return true;
    }
    int64_t asked_at_us = clock_steady_us();
    bool exists = false;
    if (!task_require_pace(task, PACE_SHORT) ||
        !stored_permit_exists(state->store, task, session, mesh, &exists)) {
        return false;
    }
    if (!exists) {
        return fail_no_such_mesh(&task->fault);
    }
    remember(state, session, mesh, &unused, asked_at_us);
    return true;
}
