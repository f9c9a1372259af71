/* A session's content, edited in place, with what is needed to take the edits back. Knows no locks
 * and no store. */
#ifndef SERVER_SESSION_DRAFT_H
#define SERVER_SESSION_DRAFT_H

#include "model/session_model.h"

typedef enum draft_intent {
    DRAFT_EDIT,
    DRAFT_UNDO,
    DRAFT_REDO,
} draft_intent;

typedef struct session_draft {
    session_content content; /* the items as edited; the head and the steps as stored */
    item_table replaced;     /* the stored version of each item that differs from it */
    draft_intent intent;
} session_draft;

/* Makes an item present or absent. Takes over `entry`, which is NULL if memory ran out. */
bool draft_set(session_draft *draft, item_entry *entry, fault *fault);

/* `intent` is DRAFT_UNDO or DRAFT_REDO. */
bool draft_travel(session_draft *draft, draft_intent intent, fault *fault);

bool draft_is_changed(const session_draft *draft);

/* Whether draft_travel will have a step to take, once the edits so far are stored. */
bool draft_can_travel(const session_draft *draft, draft_intent intent);

/* Cannot fail. */
void draft_discard(session_draft *draft);

/* Works out what to store, all but the summary. Free the change whatever the outcome. */
bool draft_plan(session_draft *draft, const char *gesture, session_change *change, fault *fault);

/* Makes the edits the stored version, once the change is in the store. Cannot fail. */
void draft_accept(session_draft *draft, session_change *change);

void session_change_free(session_change *change);

#endif
