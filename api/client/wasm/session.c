/* server/state/sessions.h for one session, with no store, locks or history. */
#include "memory/budget.h"
#include "module.h"
#include "state/session_items.h"

struct session {
    session_draft draft;
};

static session only_session;

/* The daemon enforces the limits on a session's size. */
uint64_t budget_capacity(void) {
    return UINT64_MAX;
}

void accept_edits(double revision) {
    item_table_free(&only_session.draft.replaced);
    only_session.draft.content.head.summary.revision = (uint64_t)revision;
}

void discard_edits(void) {
    draft_discard(&only_session.draft);
}

session *sessions_open(state *state, task *task, const char *id, session_access access) {
    (void)state;
    (void)task;
    (void)id;
    (void)access;
    return &only_session;
}

session *sessions_create(state *state, task *task, bool can_upload,
                         char token[SESSION_TOKEN_SIZE]) {
    (void)state;
    (void)task;
    (void)can_upload;
    token[0] = '\0';
    discard_edits();
    session_content_free(&only_session.draft.content);
    return &only_session;
}

/* The host accepts or discards the edits, so a request's end leaves them as they are. */

bool session_settle(session *session, task *task, const char *gesture) {
    (void)session;
    (void)task;
    (void)gesture;
    return true;
}

void session_close(session *session) {
    (void)session;
}

void session_discard_edits(session *session) {
    draft_discard(&session->draft);
}

session_summary session_summarize(const session *session) {
    return session->draft.content.head.summary;
}

session_draft *draft_of_session(const session *session) {
    (void)session;
    return &only_session.draft;
}

bool session_can_undo(const session *session) {
    (void)session;
    return false;
}

bool session_can_redo(const session *session) {
    (void)session;
    return false;
}
