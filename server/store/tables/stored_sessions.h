/* Sessions in the store, by the task's tenant and an id. One that has expired counts as absent.
 * Each item and each undo step is a row, so a change writes only what it touches. Every call may
 * wait. */
#ifndef SERVER_STORED_SESSIONS_H
#define SERVER_STORED_SESSIONS_H

#include "base/task.h"
#include "model/session_model.h"
#include "store/store.h"

bool fail_no_such_session(fault *fault);

/* `content` is zeroed before the call, and again after a failure. A damaged undo step is no
 * failure: it is left empty, and marked as lost. */
bool stored_session_load(store *store, task *task, const char *id, session_content *content);

/* Reads none of the session's content, so it works whatever that content's size or state. */
bool stored_session_describe(store *store, task *task, const char *id, session_summary *summary);

/* Whether the stored session has that summary's stamp. */
bool stored_session_is_at(store *store, task *task, const session_summary *summary, bool *is_at);

/* Revision 1 creates the session. Any other is FAULT_STALE unless the stored session has
 * `previous_stamp`. FAULT_INVALID_FIELD when a mesh to hold does not exist. */
bool stored_session_save(store *store, task *task, const session_change *change,
                         int64_t previous_stamp);

/* With a `stamp` that is not NULL, FAULT_STALE unless the stored session has it. */
bool stored_session_delete(store *store, task *task, const char *id, const int64_t *stamp);

bool fail_stale(fault *fault);

/* The call must not use the store. */
typedef void stored_summary_visitor(void *context, const session_summary *summary);

/* `mesh` may be NULL. */
bool stored_sessions_list(store *store, task *task, const char *mesh, const char *after,
                          uint32_t limit, stored_summary_visitor *visit, void *context);

/* Removes some sessions that have expired by `now_ms`, and says whether there may be more. */
bool stored_sessions_sweep(store *store, int64_t now_ms, bool *has_more, fault *fault);

/* The kind of a row that is an undo step. Other rows have their item's kind. */
#define STEP_ROW_KIND 100
#define STEP_ROW_NAME "%02u" /* of its slot */

/* A gesture adds rows to its step, each named by the slot and the number of entries before it. */
#define STEP_EXTENSION_NAME STEP_ROW_NAME "+%010u"
#define STEP_NAME_SIZE 32

#endif
