/* The rules between a session's items. Deleting never cascades: an item that another refers to can
 * neither be deleted nor take another mesh on its own. `items` is always a session's content. */
#ifndef SERVER_SESSION_RULES_H
#define SERVER_SESSION_RULES_H

#include "base/fault.h"
#include "model/item_table.h"

#define NAME_RULE "1 to 128 bytes of UTF-8 without control characters, other than . and .."

bool name_is_valid(const char *name);

/* `text` is valid UTF-8, and not empty. */
bool text_starts_with_control(const char *text);

/* Whether `item` may be added, or may replace the item of its kind and name. FAULT_TOO_LARGE when
 * it would exceed the limit for its kind, or grow the items beyond their limit in bytes;
 * FAULT_IN_USE when it would change the mesh of an item that another refers to. The caller has
 * already looked up the items that `item` refers to. */
bool rules_allow_put(const item_table *items, const item *item, fault *fault);

/* Whether `used` may replace the item of its kind and name, with any mesh. `users` are the new
 * versions of the items that refer to it, in the table's order. FAULT_IN_USE if one is left out. */
bool rules_allow_put_with_users(const item_table *items, const item *used, const item *users,
                                uint32_t user_count, fault *fault);

/* FAULT_IN_USE when another item refers to `item`. */
bool rules_allow_remove(const item_table *items, const item *item, fault *fault);

/* Adds a boundary edge of the named panel to the list. A list lies on one panel: an empty list
 * takes this one, and no edge of another panel is adjacent to it. */
sv_gather_outcome list_gather_edge(list_item *list, const char *panel_name, const sv_panel *panel,
                                   uint32_t edge, sv_gather_options options);

#endif
