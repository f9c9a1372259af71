#include "state/sessions.h"

#include "base/clock.h"
#include "model/session_draft.h"
#include "model/session_limits.h"
#include "model/session_rules.h"
#include "state/session_items.h"
#include "state/state_internal.h"
#include "store/tables/stored_sessions.h"

#include <stdio.h>

enum {
    SHORT_STEP_BYTES = 4 << 20, /* a larger undo step is stored by a long worker */
    SECRET_DIGITS = SESSION_TOKEN_SIZE - SESSION_ID_SIZE - 1,
};

typedef struct cached_session cached_session;

struct session {
    cached_session *cached;
    session_access access;
};

/* All of it is under the entry's lock. */
struct cached_session {
    state *state;
    cache_entry *entry;
    session handles[SESSION_CHANGE + 1]; /* one for each access, so opening allocates nothing */
    session_draft draft;
    int64_t next_expiry_ms; /* if the request that has it open changes it */
};

static void clear_value(void *value) {
    session_content_free(&((cached_session *)value)->draft.content);
}

cache *session_cache_create(int64_t trust_us, fault *fault) {
    return cache_create(
        (cache_options){session_cache_bytes_limit(), trust_us, sizeof(cached_session), clear_value},
        fault);
}

static const session_summary *stored_summary(const cached_session *cached) {
    return &cached->draft.content.head.summary;
}

static bool is_loaded(const cached_session *cached) {
    return stored_summary(cached)->revision > 0;
}

/* An expiry is a reason to ask the store, since another daemon may have put it off. */
static bool is_trusted(state *state, const cache_entry *entry) {
    const cached_session *cached = entry->value;
    return is_loaded(cached) && cache_trusts(state->sessions, entry) &&
           stored_summary(cached)->expires_at_ms > clock_wall_ms();
}

static void report_size(cached_session *cached) {
    const session_content *content = &cached->draft.content;
    size_t bytes = sizeof *cached + content->items.bytes;
    for (size_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        bytes += content->steps[slot].bytes;
    }
    cache_set_bytes(cached->state->sessions, cached->entry, is_loaded(cached) ? bytes : 0);
}

static cached_session *lock_alone(state *state, cache_entry *entry) {
    pthread_rwlock_wrlock(&entry->lock);
    cached_session *cached = entry->value;
    cached->state = state;
    cached->entry = entry;
    for (session_access access = SESSION_GLANCE; access <= SESSION_CHANGE; access++) {
        cached->handles[access] = (session){cached, access};
    }
    cached->next_expiry_ms = clock_wall_ms() + state->session_ttl_ms;
    return cached;
}

/* Asks the store whether the copy is current, and notes the answer in its entry. */
static bool confirm(cached_session *cached, task *task, bool *is_current) {
    int64_t asked_at_us = clock_steady_us();
    if (!stored_session_is_at(cached->state->store, task, stored_summary(cached), is_current)) {
        return false;
    }
    cached->entry->confirmed_at_us = *is_current ? asked_at_us : CACHE_UNCONFIRMED;
    return true;
}

/* Needs the lock alone. */
static bool refresh(cached_session *cached, task *task, const char *id) {
    bool is_current = is_trusted(cached->state, cached->entry);
    if (!is_current && is_loaded(cached) && !confirm(cached, task, &is_current)) {
        return false;
    }
    if (is_current) {
        return true;
    }
    session_content_free(&cached->draft.content);
    cached->entry->confirmed_at_us = clock_steady_us();
    bool loaded = stored_session_load(cached->state->store, task, id, &cached->draft.content);
    if (loaded) {
        cache_count_miss(cached->state->sessions);
    }
    report_size(cached);
    return loaded;
}

/* Each of the next three holds the entry's lock if it succeeds, and else does not. */

static bool lock_to_change(state *state, task *task, const char *id, cache_entry *entry) {
    if (!refresh(lock_alone(state, entry), task, id)) {
        pthread_rwlock_unlock(&entry->lock);
        return false;
    }
    return true;
}

static bool lock_to_read(state *state, task *task, const char *id, cache_entry *entry) {
    pthread_rwlock_rdlock(&entry->lock);
    bool is_usable = is_trusted(state, entry);
    while (!is_usable) {
        pthread_rwlock_unlock(&entry->lock);
        if (!lock_to_change(state, task, id, entry)) {
            return false;
        }
        pthread_rwlock_unlock(&entry->lock);
        pthread_rwlock_rdlock(&entry->lock);
        is_usable = is_loaded(entry->value);
    }
    return true;
}

static bool lock_without_waiting(state *state, cache_entry *entry) {
    if (pthread_rwlock_tryrdlock(&entry->lock) != 0) {
        return false;
    }
    if (!is_trusted(state, entry)) {
        pthread_rwlock_unlock(&entry->lock);
        return false;
    }
    return true;
}

static session *hand_out_or_release(state *state, cache_entry *entry, session_access access,
                                    bool is_locked) {
    if (!is_locked) {
        cache_release(state->sessions, entry);
        return NULL;
    }
    return &((cached_session *)entry->value)->handles[access];
}

static session *glance_without_waiting(state *state, const task *task, const char *id) {
    cache_entry *entry = cache_find(state->sessions, task, id);
    if (entry == NULL) {
        return NULL;
    }
    return hand_out_or_release(state, entry, SESSION_GLANCE, lock_without_waiting(state, entry));
}

session *sessions_open(state *state, task *task, const char *id, session_access access) {
    if (access == SESSION_GLANCE && store_has_replicas(state->store)) {
        access = SESSION_READ; /* the client's last change may have gone to another replica */
    }
    session *glanced = access == SESSION_GLANCE ? glance_without_waiting(state, task, id) : NULL;
    if (glanced != NULL || !task_require_pace(task, PACE_SHORT)) {
        return glanced;
    }
    cache_entry *entry = cache_find_or_add(state->sessions, task, id);
    if (entry == NULL) {
        return NULL;
    }
    bool is_locked = access == SESSION_CHANGE ? lock_to_change(state, task, id, entry)
                                              : lock_to_read(state, task, id, entry);
    return hand_out_or_release(state, entry, access, is_locked);
}

static bool make_identity(session_head *head, char token[SESSION_TOKEN_SIZE], fault *fault) {
    char secret[SECRET_DIGITS + 1];
    if (!random_hex(head->summary.id, SESSION_ID_SIZE - 1, fault) ||
        !random_hex(secret, SECRET_DIGITS, fault)) {
        return false;
    }
    snprintf(token, SESSION_TOKEN_SIZE, "%s.%s", head->summary.id, secret);
    return sha256_hex(token, strlen(token), head->token_hash, fault);
}

session *sessions_create(state *state, task *task, bool can_upload,
                         char token[SESSION_TOKEN_SIZE]) {
    session_head head = {.can_upload = can_upload};
    if (!task_require_pace(task, PACE_SHORT) || !make_identity(&head, token, &task->fault)) {
        return NULL;
    }
    cache_entry *entry = cache_find_or_add(state->sessions, task, head.summary.id);
    if (entry == NULL) {
        return NULL;
    }
    cached_session *cached = lock_alone(state, entry);
    cached->draft.content.head = head;
    return &cached->handles[SESSION_CHANGE];
}

session_summary session_summarize(const session *session) {
    const cached_session *cached = session->cached;
    session_summary summary = *stored_summary(cached);
    if (session->access == SESSION_CHANGE && draft_is_changed(&cached->draft)) {
        summary.revision++;
        summary.expires_at_ms = cached->next_expiry_ms;
    }
    return summary;
}

bool session_can_undo(const session *session) {
    return draft_can_travel(&session->cached->draft, DRAFT_UNDO);
}

bool session_can_redo(const session *session) {
    return draft_can_travel(&session->cached->draft, DRAFT_REDO);
}

session_draft *draft_of_session(const session *session) {
    return &session->cached->draft;
}

static const item_table *items_of(const session *session) {
    return &session->cached->draft.content.items;
}

bool session_put_with_users(session *session, task *task, const item *used, const item *users,
                            uint32_t user_count) {
    bool is_put =
        rules_allow_put_with_users(items_of(session), used, users, user_count, &task->fault) &&
        draft_set(&session->cached->draft, item_entry_copy(used, false), &task->fault);
    for (uint32_t i = 0; is_put && i < user_count; i++) {
        is_put = session_put(session, task, &users[i]);
    }
    return is_put;
}

bool session_remove(session *session, task *task, item_kind kind, const char *name) {
    const item *item = session_find(session, kind, name);
    if (item == NULL) {
        return true;
    }
    return rules_allow_remove(items_of(session), item, &task->fault) &&
           draft_set(&session->cached->draft, item_entry_absent(kind, name), &task->fault);
}

bool session_undo(session *session, task *task) {
    return draft_travel(&session->cached->draft, DRAFT_UNDO, &task->fault);
}

bool session_redo(session *session, task *task) {
    return draft_travel(&session->cached->draft, DRAFT_REDO, &task->fault);
}

/* Counting on from a random start makes stamps as unlikely to repeat as random ones, at less cost.
 */
static bool make_stamp(int64_t *stamp, fault *fault) {
    static _Thread_local int64_t last;
    if ((last == 0 || last == INT64_MAX) && !random_integer(&last, fault)) {
        return false;
    }
    *stamp = last;
    last += last < INT64_MAX;
    return true;
}

static bool store_edits(session *session, task *task, const char *gesture) {
    cached_session *cached = session->cached;
    session_change change;
    bool stored = draft_plan(&cached->draft, gesture, &change, &task->fault);
    change.head.summary = session_summarize(session);
    pace needed = change.step.bytes > SHORT_STEP_BYTES ? PACE_LONG : PACE_SHORT;
    stored =
        stored && task_require_pace(task, needed) &&
        make_stamp(&change.head.summary.stamp, &task->fault) &&
        stored_session_save(cached->state->store, task, &change, stored_summary(cached)->stamp);
    if (stored) {
        draft_accept(&cached->draft, &change);
    }
    session_change_free(&change);
    return stored;
}

bool session_settle(session *session, task *task, const char *gesture) {
    cached_session *cached = session->cached;
    if (session->access == SESSION_GLANCE) {
        return true;
    }
    if (session->access == SESSION_READ || !draft_is_changed(&cached->draft)) {
        bool is_current = false;
        return confirm(cached, task, &is_current) && (is_current || fail_stale(&task->fault));
    }
    int64_t asked_at_us = clock_steady_us();
    bool stored = store_edits(session, task, gesture);
    /* A commit that reported failure may yet have happened. */
    cached->entry->confirmed_at_us = stored ? asked_at_us : CACHE_UNCONFIRMED;
    draft_discard(&cached->draft);
    report_size(cached);
    return stored;
}

void session_discard_edits(session *session) {
    if (session->access == SESSION_CHANGE) {
        draft_discard(&session->cached->draft);
    }
}

void session_close(session *session) {
    cache *cache = session->cached->state->sessions;
    cache_entry *entry = session->cached->entry;
    session_discard_edits(session);
    pthread_rwlock_unlock(&entry->lock);
    cache_release(cache, entry);
}

bool sessions_describe(state *state, task *task, const char *id, session_summary *summary) {
    return task_require_pace(task, PACE_SHORT) &&
           stored_session_describe(state->store, task, id, summary);
}

/* An entry is in the cache before its session is loaded, so forgetting it after the deletion leaves
 * no copy behind. A request that still has the session open fails to settle it. */
bool sessions_delete(state *state, task *task, const char *id, const int64_t *stamp) {
    if (!task_require_pace(task, PACE_SHORT)) {
        return false;
    }
    bool deleted = stored_session_delete(state->store, task, id, stamp) ||
                   (fault_dismiss(&task->fault, FAULT_STORE_FULL) &&
                    stored_session_delete(state->store, task, id, stamp));
    /* Also after a failure, because a commit that reported one may yet have happened. */
    cache_entry *entry = cache_find(state->sessions, task, id);
    if (entry != NULL) {
        cache_forget(state->sessions, entry);
        cache_release(state->sessions, entry);
    }
    if (deleted) {
        permits_forget_token(state, id);
        periodic_task_wake(state->sweeper); /* for the meshes that only this session needed */
    }
    return deleted;
}

bool sessions_list(state *state, task *task, const char *mesh, const char *after, uint32_t limit,
                   summary_visitor *visit, void *context) {
    return task_require_pace(task, PACE_SHORT) &&
           stored_sessions_list(state->store, task, mesh, after, limit, visit, context);
}
