/* server/state/sessions.h for one session, with no store, locks or history. */
#include "memory/budget.h"
#include "model/session_draft.h"
#include "model/session_rules.h"
#include "module.h"
#include "state/sessions.h"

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

uint32_t session_count(const session *session, item_kind kind) {
    return session->draft.content.items.kind_counts[kind];
}

const item *session_item_at(const session *session, item_kind kind, uint32_t index) {
    return &item_table_at(&session->draft.content.items, kind, index)->item;
}

uint32_t session_index_of(const session *session, const item *item) {
    return item_table_index_of(&session->draft.content.items, item);
}

const item *session_find(const session *session, item_kind kind, const char *name) {
    const item_entry *entry = item_table_find(&session->draft.content.items, kind, name);
    return entry != NULL ? &entry->item : NULL;
}

bool session_put(session *session, task *task, const item *item) {
    return rules_allow_put(&session->draft.content.items, item, &task->fault) &&
           draft_set(&session->draft, item_entry_copy(item, false), &task->fault);
}

sv_unit session_unit(const session *session) {
    bool has_unit = session_count(session, ITEM_UNIT) > 0;
    return has_unit ? session_item_at(session, ITEM_UNIT, 0)->unit : SV_UNIT_NONE;
}

bool session_set_unit(session *session, task *task, sv_unit unit) {
    item setting = item_named(ITEM_UNIT, "unit");
    setting.unit = unit;
    return session_put(session, task, &setting);
}

bool session_can_undo(const session *session) {
    (void)session;
    return false;
}

bool session_can_redo(const session *session) {
    (void)session;
    return false;
}
