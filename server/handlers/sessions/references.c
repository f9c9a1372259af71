#include "handlers/sessions/references.h"

#include "model/item_kinds.h"
#include "model/item_table.h"

#include <stdio.h>

enum {
    COMPARISONS_PER_WORK_ITEM = 32
};

bool remove_item(call *call, item_kind kind, const char *name) {
    return session_remove(call->session, call->task, kind, name) &&
           (kind != ITEM_PANEL ||
            session_remove(call->session, call->task, ITEM_TABLE_PLACE, name));
}

/* A copy of the side with the list `to` in place of `name`, or without it if `to` is NULL. */
static seam_side replace_in_side(call *call, seam_side side, const char *name, const char *to) {
    seam_side copy = {call_allocate(call, side.count, NAME_SIZE), 0};
    for (uint32_t i = 0; copy.lists != NULL && i < side.count; i++) {
        const char *kept = strcmp(side.lists[i], name) == 0 ? to : side.lists[i];
        if (kept != NULL) {
            snprintf(copy.lists[copy.count++], NAME_SIZE, "%s", kept);
        }
    }
    return copy;
}

static bool replace_in_seam(call *call, item seam, const char *name, const char *to) {
    seam_side *sides = seam.seam.sides;
    for (size_t i = 0; i < 2; i++) {
        sides[i] = replace_in_side(call, sides[i], name, to);
    }
    if (!call_ok(call)) {
        return false;
    }
    if (sides[0].count == 0 || sides[1].count == 0) {
        return remove_item(call, ITEM_SEAM, seam.name);
    }
    if (to == NULL) {
        seam.seam.notch_count = 0;
    }
    return session_put(call->session, call->task, &seam);
}

/* Both of these go backwards, so that an item which is removed shifts none that is still to come.
 */

static bool replace_list(call *call, const char *name, const char *to) {
    item list = item_named(ITEM_LIST, name);
    for (uint32_t i = session_count(call->session, ITEM_SEAM); i > 0; i--) {
        const item *seam = session_item_at(call->session, ITEM_SEAM, i - 1);
        if (item_kind_describe(ITEM_SEAM)->refers_to(seam, &list) &&
            !replace_in_seam(call, *seam, name, to)) {
            return false;
        }
    }
    return true;
}

static bool replace_panel(call *call, const char *name, const char *to) {
    uint32_t count = session_count(call->session, ITEM_LIST);
    uint64_t comparisons = (uint64_t)count * session_count(call->session, ITEM_SEAM);
    bool is_done = call_expect_work(call, comparisons / COMPARISONS_PER_WORK_ITEM);
    for (uint32_t i = count; is_done && i > 0; i--) {
        item list = *session_item_at(call->session, ITEM_LIST, i - 1);
        if (strcmp(list.list.panel, name) != 0) {
            continue;
        }
        if (to == NULL) {
            is_done =
                replace_list(call, list.name, NULL) && remove_item(call, ITEM_LIST, list.name);
        } else {
            snprintf(list.list.panel, NAME_SIZE, "%s", to);
            is_done = session_put(call->session, call->task, &list);
        }
    }
    return is_done;
}

static bool replace_references(call *call, item_kind kind, const char *name, const char *to) {
    if (kind == ITEM_PANEL) {
        return replace_panel(call, name, to);
    }
    return kind != ITEM_LIST || replace_list(call, name, to);
}

bool release_item(call *call, item_kind kind, const char *name) {
    return replace_references(call, kind, name, NULL);
}

/* The panel keeps its first name, by which a later import finds it. */
static bool rename_table_place(call *call, const char *name, const char *to) {
    const item *stored = session_find(call->session, ITEM_TABLE_PLACE, name);
    if (stored == NULL) {
        return true;
    }
    item place = item_named(ITEM_TABLE_PLACE, to);
    place.table = stored->table;
    char *first_name = place.table.imported_as;
    if (first_name[0] == '\0') {
        snprintf(first_name, NAME_SIZE, "%s", name);
    } else if (strcmp(first_name, to) == 0) {
        first_name[0] = '\0';
    }
    return session_remove(call->session, call->task, ITEM_TABLE_PLACE, name) &&
           session_put(call->session, call->task, &place);
}

/* The old name goes first, so that a full session has room for the new one. */
bool rename_item(call *call, item_kind kind, const char *name, const char *to) {
    item_entry *copy = item_entry_copy(session_find(call->session, kind, name), false);
    if (copy == NULL) {
        return fail_out_of_memory(call->fault);
    }
    snprintf(copy->item.name, NAME_SIZE, "%s", to);
    bool is_renamed = replace_references(call, kind, name, to) &&
                      session_remove(call->session, call->task, kind, name) &&
                      session_put(call->session, call->task, &copy->item);
    item_entry_free(copy);
    return is_renamed && (kind != ITEM_PANEL || rename_table_place(call, name, to));
}
