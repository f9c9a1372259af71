/* Sessions by id. A request opens one, reads or edits it, settles it, and closes it, all on one
 * thread. This file keeps identity, locking and storage, and checks each edit against
 * model/session_rules.h. An unknown or expired id is FAULT_NOT_FOUND. */
#ifndef SERVER_SESSIONS_H
#define SERVER_SESSIONS_H

#include "model/model.h"
#include "state/state.h"

/* The session's id, a dot, 64 random hex digits and a terminator. */
#define SESSION_TOKEN_SIZE (SESSION_ID_SIZE + 65)

typedef struct session session;

typedef enum session_access {
    SESSION_GLANCE, /* reading; instant when cached, free, and no other daemon is likely */
    SESSION_READ,   /* reading, which session_settle confirms with the store */
    SESSION_CHANGE, /* editing, alone */
} session_access;

session *sessions_open(state *state, task *task, const char *id, session_access access);

/* A new, empty session, open for SESSION_CHANGE. Once settled it exists, at revision 1 and with
 * nothing to undo. Only the token's hash is kept. */
session *sessions_create(state *state, task *task, bool can_upload, char token[SESSION_TOKEN_SIZE]);

/* Stores the edits, if they change anything, as one revision; else confirms that the store has the
 * state that was read. Consecutive changes with the same `gesture` (NULL for none, else shorter
 * than NAME_SIZE) are one undo step. FAULT_STALE when another daemon came first: close the session
 * and start again. FAULT_INVALID_FIELD when a panel's mesh has been deleted meanwhile. */
bool session_settle(session *session, task *task, const char *gesture);

/* Takes back the edits so far, and leaves the session open. */
void session_discard_edits(session *session);

/* Discards what was not settled. */
void session_close(session *session);

/* As it will be once the edits so far are settled. */
session_summary session_summarize(const session *session);

/* Likewise. */
bool session_can_undo(const session *session);
bool session_can_redo(const session *session);

/* Items are sorted by name, bytewise. A pointer lasts until the next edit, or session_close. */
uint32_t session_count(const session *session, item_kind kind);
const item *session_item_at(const session *session, item_kind kind, uint32_t index);
const item *session_find(const session *session, item_kind kind, const char *name);

/* The inverse of session_item_at, for one of the session's own items. */
uint32_t session_index_of(const session *session, const item *item);

/* SV_UNIT_NONE for a session without one. */
sv_unit session_unit(const session *session);

/* The edits, for SESSION_CHANGE. */

/* Converts nothing, so it is for a session that has no unit yet. */
bool session_set_unit(session *session, task *task, sv_unit unit);

/* Adds or replaces an item with a deep copy of `item`. Putting what is there changes nothing.
 * Fails as rules_allow_put does. */
bool session_put(session *session, task *task, const item *item);

/* Replaces an item together with all that refer to it, which lets it take another mesh. Fails as
 * rules_allow_put_with_users does. */
bool session_put_with_users(session *session, task *task, const item *used, const item *users,
                            uint32_t user_count);

/* Removing what is not there changes nothing. Fails as rules_allow_remove does. */
bool session_remove(session *session, task *task, item_kind kind, const char *name);

/* Each of these two must be the request's only edit. */
bool session_undo(session *session, task *task);
bool session_redo(session *session, task *task);

/* The next two neither load the session nor wait for its lock, so they work on one that is too
 * large or too damaged to open. */

bool sessions_describe(state *state, task *task, const char *id, session_summary *summary);

/* With a `stamp` that is not NULL, FAULT_STALE unless the session still has it. */
bool sessions_delete(state *state, task *task, const char *id, const int64_t *stamp);

typedef void summary_visitor(void *context, const session_summary *summary);

/* Shows up to `limit` live sessions in id order, beyond the id `after` ("" for the start); with a
 * `mesh` that is not NULL, only those that hold it. */
bool sessions_list(state *state, task *task, const char *mesh, const char *after, uint32_t limit,
                   summary_visitor *visit, void *context);

#endif
