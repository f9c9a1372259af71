#include "model/session_rules.h"

#include "model/session_limits.h"

#include <selvage/text.h>

#include <stdio.h>
#include <string.h>

/* C0 and DEL, and C1 as UTF-8 spells it. */
bool text_starts_with_control(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

bool name_is_valid(const char *name) {
    size_t length = strlen(name);
    if (length == 0 || length >= NAME_SIZE || strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
        sv_utf8_valid_prefix((sv_span){name, length}) != length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (text_starts_with_control(name + i)) {
            return false;
        }
    }
    return true;
}

static bool refers_to(const item *user, const item *used) {
    const item_kind_info *kind = item_kind_describe(user->kind);
    return kind->refers_to != NULL && kind->refers_to(user, used);
}

/* `attempt` completes "cannot ...". */
static bool refuse_in_use(const item *user, const item *used, const char *attempt, fault *fault) {
    if (used->kind == ITEM_PANEL && user->kind == ITEM_LIST) {
        return FAIL(fault, FAULT_IN_USE,
                    "the panel \"%s\" cannot %s while it has lists; delete \"%s\" first",
                    used->name, attempt, user->name);
    }
    const char *user_noun = item_kind_describe(user->kind)->noun;
    return FAIL(fault, FAULT_IN_USE,
                "the %s \"%s\" uses the %s \"%s\"; delete or change the %s first", user_noun,
                user->name, item_kind_describe(used->kind)->noun, used->name, user_noun);
}

/* Names the first item that refers to `used`, by kind and then by name. */
static bool require_unused(const item_table *items, const item *used, const char *attempt,
                           fault *fault) {
    for (uint32_t i = 0; i < items->count; i++) {
        const item *user = &items->entries[i]->item;
        if (refers_to(user, used)) {
            return refuse_in_use(user, used, attempt, fault);
        }
    }
    return true;
}

/* A session that is already above the limit may still change in any way that does not grow it. */
static bool require_room(const item_table *items, const item_entry *old, const item *item,
                         fault *fault) {
    size_t removed = old != NULL ? item_bytes(&old->item) : 0;
    size_t added = item_bytes(item);
    size_t limit = session_item_bytes_limit();
    if (added <= removed || item_table_item_bytes(items) - removed + added <= limit) {
        return true;
    }
    return FAIL(fault, FAULT_TOO_LARGE,
                "the %s \"%s\" would take the session above its limit of %zu bytes; delete "
                "something, or start another session",
                item_kind_describe(item->kind)->noun, item->name, limit);
}

bool rules_allow_put(const item_table *items, const item *item, fault *fault) {
    const item_kind_info *kind = item_kind_describe(item->kind);
    const item_entry *old = item_table_find(items, item->kind, item->name);
    if (!require_room(items, old, item, fault)) {
        return false;
    }
    if (old == NULL) {
        return items->kind_counts[item->kind] < kind->limit ||
               FAIL(fault, FAULT_TOO_LARGE,
                    "a session holds at most %u %s; delete one, or start another session",
                    (unsigned)kind->limit, kind->plural);
    }
    /* The items that refer to this one hold edge numbers, which mean nothing on another mesh. */
    bool changes_mesh =
        kind->held_mesh != NULL && strcmp(kind->held_mesh(&old->item), kind->held_mesh(item)) != 0;
    return !changes_mesh || require_unused(items, item, "take another mesh", fault);
}

bool rules_allow_put_with_users(const item_table *items, const item *used, const item *users,
                                uint32_t user_count, fault *fault) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < items->count; i++) {
        const item *user = &items->entries[i]->item;
        if (!refers_to(user, used)) {
            continue;
        }
        if (next == user_count || users[next].kind != user->kind ||
            strcmp(users[next].name, user->name) != 0) {
            return refuse_in_use(user, used, "take another mesh", fault);
        }
        next++;
    }
    return require_room(items, item_table_find(items, used->kind, used->name), used, fault);
}

bool rules_allow_remove(const item_table *items, const item *item, fault *fault) {
    return require_unused(items, item, "be deleted", fault);
}

sv_gather_outcome list_gather_edge(list_item *list, const char *panel_name, const sv_panel *panel,
                                   uint32_t edge, sv_gather_options options) {
    if (list->run.count == 0) {
        snprintf(list->panel, sizeof list->panel, "%s", panel_name);
    }
    if (strcmp(list->panel, panel_name) != 0) {
        return SV_GATHER_NOT_ADJACENT;
    }
    return sv_edge_list_gather(panel, &list->run, edge, options);
}
