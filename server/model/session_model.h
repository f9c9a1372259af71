/* A whole session as a value, and one change to it.
 *
 * An undo step holds the other version of each item that a change touched. Undoing swaps those with
 * the session's, which leaves in the step just what redo needs. Steps lie in a ring of slots. */
#ifndef SERVER_SESSION_MODEL_H
#define SERVER_SESSION_MODEL_H

#include "base/crypto.h"
#include "model/item_table.h"

#define HISTORY_SLOTS MAX_UNDO_STEPS
#define NO_SLOT HISTORY_SLOTS

typedef struct history {
    uint32_t first_slot; /* of the oldest step */
    uint32_t count;
    uint32_t undoable;       /* the steps after these can be redone */
    char gesture[NAME_SIZE]; /* which the newest step is open to, or "" */
} history;

static inline uint32_t history_slot(const history *history, uint32_t step) {
    return (history->first_slot + step) % HISTORY_SLOTS;
}

static inline bool history_uses_slot(const history *history, uint32_t slot) {
    return (slot + HISTORY_SLOTS - history->first_slot) % HISTORY_SLOTS < history->count;
}

typedef struct session_head {
    session_summary summary; /* revision 0 until it is stored */
    char token_hash[SHA256_HEX_SIZE];
    bool can_upload;
    history history;
} session_head;

typedef struct session_content {
    session_head head;
    item_table items;
    item_table steps[HISTORY_SLOTS];      /* empty where the history has none */
    bool step_is_lost[HISTORY_SLOTS];     /* its row is damaged, so undo and redo stop at it */
    bool step_is_extended[HISTORY_SLOTS]; /* a gesture added to it after it was stored whole */
} session_content;

/* Leaves the content zeroed. */
static inline void session_content_free(session_content *content) {
    item_table_free(&content->items);
    for (size_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        item_table_free(&content->steps[slot]);
    }
    *content = (session_content){0};
}

/* Mesh ids that point into a session's items, sorted and each once. */
typedef struct mesh_ids {
    const char **ids;
    size_t count;
} mesh_ids;

/* What leads to the next revision. */
typedef struct session_change {
    session_head head;
    const item_table *items;    /* all of them, as they are now */
    const item_table *replaced; /* the earlier versions of those that changed */
    uint32_t slot;              /* where `step` goes, or NO_SLOT */
    item_table step;
    bool extends_step; /* `step` is added to the slot's step, and does not replace it */
    const session_content *content; /* with the steps as they were before */
    mesh_ids held_before;           /* both are empty when they cannot differ */
    mesh_ids held_after;
} session_change;

static inline bool change_replaces_step(const session_change *change, uint32_t slot) {
    return slot == change->slot && !change->extends_step;
}

static inline bool change_keeps_step(const session_change *change, uint32_t slot) {
    return !change_replaces_step(change, slot) && history_uses_slot(&change->head.history, slot);
}

/* Whether the slot loses its step, and gets no other. */
static inline bool change_drops_step(const session_change *change, uint32_t slot) {
    return history_uses_slot(&change->content->head.history, slot) &&
           !history_uses_slot(&change->head.history, slot);
}

#endif
