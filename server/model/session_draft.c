#include "model/session_draft.h"

#include "model/session_limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes the entry, and hands over the version that the content had, or NULL. */
static item_entry *put_in_content(session_draft *draft, item_entry *entry) {
    item_table *items = &draft->content.items;
    if (!entry->absent) {
        return item_table_exchange(items, entry);
    }
    item_entry *earlier = item_table_take(items, entry->item.kind, entry->item.name);
    item_entry_free(entry);
    return earlier;
}

/* An item's first edit sets its stored version aside. */
static bool set_first_time(session_draft *draft, item_entry *entry) {
    const item *item = &entry->item;
    item_entry *stored = item_table_find(&draft->content.items, item->kind, item->name);
    if (item_entries_match(entry, stored)) {
        item_entry_free(entry);
        return true;
    }
    stored = stored != NULL ? stored : item_entry_absent(item->kind, item->name);
    if (stored == NULL) {
        item_entry_free(entry);
        return false;
    }
    put_in_content(draft, entry);
    item_table_insert(&draft->replaced, stored);
    return true;
}

bool draft_set(session_draft *draft, item_entry *entry, fault *fault) {
    if (entry == NULL || !item_table_reserve(&draft->content.items) ||
        !item_table_reserve(&draft->replaced)) {
        item_entry_free(entry);
        return fail_out_of_memory(fault);
    }
    const item *item = &entry->item;
    item_entry *stored = item_table_find(&draft->replaced, item->kind, item->name);
    if (stored == NULL) {
        return set_first_time(draft, entry) || fail_out_of_memory(fault);
    }
    if (item_entries_match(entry, stored)) {
        item_table_take(&draft->replaced, item->kind, item->name);
        item_entry_free(entry);
        entry = stored;
    }
    item_entry_free(put_in_content(draft, entry));
    return true;
}

static uint32_t slot_to_travel(const history *history, draft_intent intent) {
    return history_slot(history, intent == DRAFT_UNDO ? history->undoable - 1 : history->undoable);
}

bool draft_travel(session_draft *draft, draft_intent intent, fault *fault) {
    const history *history = &draft->content.head.history;
    if (intent == DRAFT_UNDO && history->undoable == 0) {
        return FAIL(fault, FAULT_NOTHING_TO_UNDO,
                    "there is no change to undo; a session keeps at most its last %d",
                    HISTORY_SLOTS);
    }
    if (intent == DRAFT_REDO && history->undoable == history->count) {
        return FAIL(fault, FAULT_NOTHING_TO_REDO,
                    "there is nothing to redo; redo follows an undo, with no change between");
    }
    uint32_t slot = slot_to_travel(history, intent);
    if (draft->content.step_is_lost[slot]) {
        return FAIL(fault, FAULT_STORE_DAMAGED,
                    "the stored undo step is damaged, so undo and redo end here; the rest of the "
                    "session is intact, and can still be changed");
    }
    const item_table *step = &draft->content.steps[slot];
    for (uint32_t i = 0; i < step->count; i++) {
        const item_entry *other = step->entries[i];
        if (!draft_set(draft, item_entry_copy(&other->item, other->absent), fault)) {
            draft_discard(draft);
            return false;
        }
    }
    draft->intent = intent;
    return true;
}

bool draft_is_changed(const session_draft *draft) {
    return draft->replaced.count > 0 || draft->intent != DRAFT_EDIT ||
           draft->content.head.summary.revision == 0;
}

bool draft_can_travel(const session_draft *draft, draft_intent intent) {
    const session_head *head = &draft->content.head;
    if (draft->intent == DRAFT_EDIT && draft->replaced.count > 0) {
        return intent == DRAFT_UNDO && head->summary.revision > 0;
    }
    uint32_t undoable =
        head->history.undoable + (draft->intent == DRAFT_REDO) - (draft->intent == DRAFT_UNDO);
    return intent == DRAFT_UNDO ? undoable > 0 : undoable < head->history.count;
}

/* All edits go before any stored version returns, so the table needs no more room than it had. */
void draft_discard(session_draft *draft) {
    item_table *replaced = &draft->replaced;
    for (uint32_t i = 0; i < replaced->count; i++) {
        const item *item = &replaced->entries[i]->item;
        item_entry_free(item_table_take(&draft->content.items, item->kind, item->name));
    }
    for (uint32_t i = 0; i < replaced->count; i++) {
        put_in_content(draft, replaced->entries[i]);
    }
    replaced->count = 0;
    item_table_free(replaced);
    draft->intent = DRAFT_EDIT;
}

/* Drops what could be redone, and the oldest step of a full ring. Returns the new step's slot. */
static uint32_t push_step(history *history) {
    if (history->undoable == HISTORY_SLOTS) {
        history->first_slot = history_slot(history, 1);
    } else {
        history->undoable++;
    }
    history->count = history->undoable;
    return history_slot(history, history->count - 1);
}

/* Whether a step's entry is for an item that the step both added and deleted. */
static bool came_and_went(const item_entry *entry, const item_table *items) {
    return entry->absent && item_table_find(items, entry->item.kind, entry->item.name) == NULL;
}

static bool edits_cancel_an_entry(const item_table *step, const session_draft *draft) {
    for (uint32_t i = 0; i < draft->replaced.count; i++) {
        const item *edited = &draft->replaced.entries[i]->item;
        const item_entry *kept = item_table_find(step, edited->kind, edited->name);
        if (kept != NULL && came_and_went(kept, &draft->content.items)) {
            return true;
        }
    }
    return false;
}

/* Without this, a gesture that adds and deletes ever new names would grow without limit. */
static bool rewrite_gesture(const session_draft *draft, session_change *change) {
    /* The versions from before the gesture go in first, and so are the ones that stay. */
    item_table *step = &change->step;
    if (!item_table_fill_from(step, &draft->content.steps[change->slot]) ||
        !item_table_fill_from(step, &draft->replaced)) {
        return false;
    }
    for (uint32_t i = 0; i < draft->replaced.count; i++) {
        const item *edited = &draft->replaced.entries[i]->item;
        if (came_and_went(item_table_find(step, edited->kind, edited->name), change->items)) {
            item_entry_free(item_table_take(step, edited->kind, edited->name));
        }
    }
    return true;
}

/* Stores only the items that the gesture has not touched before. In a drag there are none. */
static bool extend_gesture(session_draft *draft, session_change *change) {
    change->slot = slot_to_travel(&change->head.history, DRAFT_UNDO);
    item_table *step = &draft->content.steps[change->slot];
    if (edits_cancel_an_entry(step, draft)) {
        return rewrite_gesture(draft, change);
    }
    change->extends_step = true;
    if (!item_table_fill_except(&change->step, &draft->replaced, step)) {
        return false;
    }
    if (change->step.count == 0) {
        change->slot = NO_SLOT;
    }
    return item_table_reserve_many(step, change->step.count);
}

/* Keeps the newest step, and as many before it as fit the session's limit. */
static void drop_oldest_steps(const session_content *content, session_change *change) {
    history *history = &change->head.history;
    size_t limit = session_total_bytes_limit();
    size_t bytes = item_table_item_bytes(change->items);
    uint32_t kept = 0;
    for (; kept < history->count; kept++) {
        uint32_t slot = history_slot(history, history->count - 1 - kept);
        bytes += slot == change->slot ? item_table_item_bytes(&change->step) : 0;
        bytes +=
            change_replaces_step(change, slot) ? 0 : item_table_item_bytes(&content->steps[slot]);
        if (kept > 0 && bytes > limit) {
            break;
        }
    }
    history->first_slot = history_slot(history, history->count - kept);
    history->count = kept;
    history->undoable = kept;
}

static bool plan_step(session_draft *draft, const char *gesture, session_change *change) {
    history *history = &change->head.history;
    if (draft->intent != DRAFT_EDIT) {
        change->slot = slot_to_travel(history, draft->intent);
        history->undoable += draft->intent == DRAFT_UNDO ? -1 : 1;
        history->gesture[0] = '\0';
        return item_table_fill_from(&change->step, &draft->replaced);
    }
    bool planned = false;
    if (gesture[0] != '\0' && strcmp(gesture, history->gesture) == 0) {
        planned = extend_gesture(draft, change);
    } else {
        change->slot = push_step(history);
        snprintf(history->gesture, sizeof history->gesture, "%s", gesture);
        planned = item_table_fill_from(&change->step, &draft->replaced);
    }
    drop_oldest_steps(&draft->content, change);
    return planned;
}

/* Counts the entries whose kind holds a mesh. */
static uint32_t count_holders(const item_table *table) {
    uint32_t count = 0;
    for (item_kind kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        if (item_kind_describe(kind)->held_mesh != NULL) {
            count += table->kind_counts[kind];
        }
    }
    return count;
}

/* Leaves out the items that are also in `except`, which may be NULL. */
static void add_meshes(mesh_ids *meshes, const item_table *table, const item_table *except) {
    for (item_kind kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        const item_kind_info *info = item_kind_describe(kind);
        for (uint32_t i = 0; info->held_mesh != NULL && i < table->kind_counts[kind]; i++) {
            const item_entry *entry = item_table_at(table, kind, i);
            if (!entry->absent &&
                (except == NULL || item_table_find(except, kind, entry->item.name) == NULL)) {
                meshes->ids[meshes->count++] = info->held_mesh(&entry->item);
            }
        }
    }
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_and_drop_repeats(mesh_ids *meshes) {
    qsort(meshes->ids, meshes->count, sizeof *meshes->ids, compare_ids);
    size_t kept = 0;
    for (size_t i = 0; i < meshes->count; i++) {
        if (kept == 0 || strcmp(meshes->ids[kept - 1], meshes->ids[i]) != 0) {
            meshes->ids[kept++] = meshes->ids[i];
        }
    }
    meshes->count = kept;
}

/* Fills in the meshes that the session holds before and after the change, through its items and
 * through those in its history. False when memory runs out. */
static bool plan_holds(const session_content *content, session_change *change) {
    size_t most = count_holders(change->items) + count_holders(change->replaced) +
                  count_holders(&change->step);
    bool may_differ = count_holders(change->replaced) > 0;
    for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        uint32_t holders = count_holders(&content->steps[slot]);
        most += holders;
        may_differ |= holders > 0 && !change_keeps_step(change, slot);
    }
    if (!may_differ) {
        return true;
    }
    mesh_ids *before = &change->held_before;
    mesh_ids *after = &change->held_after;
    before->ids = calloc(most, sizeof *before->ids);
    after->ids = calloc(most, sizeof *after->ids);
    if (before->ids == NULL || after->ids == NULL) {
        return false;
    }
    add_meshes(before, change->items, change->replaced);
    add_meshes(before, change->replaced, NULL);
    add_meshes(after, change->items, NULL);
    add_meshes(after, &change->step, NULL);
    for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        add_meshes(before, &content->steps[slot], NULL);
        if (change_keeps_step(change, slot)) {
            add_meshes(after, &content->steps[slot], NULL);
        }
    }
    sort_and_drop_repeats(before);
    sort_and_drop_repeats(after);
    return true;
}

bool draft_plan(session_draft *draft, const char *gesture, session_change *change, fault *fault) {
    *change = (session_change){
        .head = draft->content.head,
        .content = &draft->content,
        .items = &draft->content.items,
        .replaced = &draft->replaced,
        .slot = NO_SLOT,
    };
    bool is_new = draft->content.head.summary.revision == 0;
    bool planned = (is_new || plan_step(draft, gesture != NULL ? gesture : "", change)) &&
                   plan_holds(&draft->content, change);
    return planned || fail_out_of_memory(fault);
}

static void accept_step(session_content *content, session_change *change) {
    item_table *step = &content->steps[change->slot];
    if (!change->extends_step) {
        *step = change->step;
        change->step = (item_table){0};
        return;
    }
    for (uint32_t i = 0; i < change->step.count; i++) {
        item_table_insert(step, change->step.entries[i]);
    }
    change->step.count = 0;
    content->step_is_extended[change->slot] = true;
}

void draft_accept(session_draft *draft, session_change *change) {
    session_content *content = &draft->content;
    for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        if (!change_keeps_step(change, slot)) {
            item_table_free(&content->steps[slot]);
            content->step_is_lost[slot] = false;
            content->step_is_extended[slot] = false;
        }
    }
    if (change->slot != NO_SLOT) {
        accept_step(content, change);
    }
    content->head = change->head;
    item_table_free(&draft->replaced);
    draft->intent = DRAFT_EDIT;
}

void session_change_free(session_change *change) {
    item_table_free(&change->step);
    free(change->held_before.ids);
    free(change->held_after.ids);
}
