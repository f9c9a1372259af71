/* The places that the panels of the call's open session have on the table. */
#ifndef SERVER_HANDLERS_TABLE_H
#define SERVER_HANDLERS_TABLE_H

#include "handlers/call/call.h"

/* The members of a panel that put_table_members reads. */
#define TABLE_MEMBERS "table", "placed", "imported_as"

/* NULL for a panel that has none. */
const table_item *find_table_place(const call *call, const char *panel);

/* Where a panel lies on the table. One that has no place there lies at its transform. */
sv_transform table_transform(const call *call, const item *panel);

/* For a panel that is about to be put elsewhere in the world: it stays where it is on the table. */
bool mark_as_placed(call *call, const char *panel);

/* Follows the putting of a panel from `object`, and sets what that says of the table. */
bool put_table_members(call *call, const char *panel, const json_value *object);

/* Whether a panel that gets its first place on the table has a place of its own in the world. */
typedef enum placed_rule {
    PLACED_UNLESS_FLAT,
    PLACED_ALWAYS,
} placed_rule;

/* Finds room for the panels that are `chosen`, by their indices, as sv_table_arrange does. */
bool arrange_on_table(call *call, const bool *chosen, placed_rule rule);

bool arrange_one_on_table(call *call, const char *panel);

void write_table_members(buffer *out, const table_item *place);

#endif
