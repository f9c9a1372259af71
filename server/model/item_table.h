/* Items sorted by kind, then by name. A table is a session's content, or else a set of earlier
 * versions (an undo step), where an entry may say that the item was absent. */
#ifndef SERVER_ITEM_TABLE_H
#define SERVER_ITEM_TABLE_H

#include "model/item_kinds.h"

typedef struct item_entry {
    item item; /* only the kind and the name, when absent */
    bool absent;
} item_entry;

/* The memory that an entry for this item takes. */
size_t item_bytes(const item *item);

/* These two give NULL when memory runs out. */
item_entry *item_entry_copy(const item *item, bool absent);
item_entry *item_entry_absent(item_kind kind, const char *name);

/* `entry` may be NULL. */
void item_entry_free(item_entry *entry);

/* For two versions of one item. NULL is an absent one. */
bool item_entries_match(const item_entry *a, const item_entry *b);

/* A zeroed table is empty. It owns its entries. */
typedef struct item_table {
    item_entry **entries;
    uint32_t count;
    uint32_t capacity; /* never shrinks, so what was taken out can be put back without failing */
    uint32_t kind_counts[ITEM_KIND_COUNT];
    size_t bytes; /* of memory */
} item_table;

/* Leaves the table zeroed. */
void item_table_free(item_table *table);

/* The sum of its entries' item_bytes. Unlike `bytes`, it is the same after a reload. */
size_t item_table_item_bytes(const item_table *table);

/* In these two, an index counts only the entries of one kind. The item must be in the table. */
item_entry *item_table_at(const item_table *table, item_kind kind, uint32_t index);
uint32_t item_table_index_of(const item_table *table, const item *item);

item_entry *item_table_find(const item_table *table, item_kind kind, const char *name);

/* Makes room for one more entry. False when memory runs out. */
bool item_table_reserve(item_table *table);

/* Likewise, for `count` more. */
bool item_table_reserve_many(item_table *table, uint32_t count);

/* Needs room, and no entry of that kind and name. */
void item_table_insert(item_table *table, item_entry *entry);

/* Puts the entry in the place of its earlier version, moving no other, and hands that over. If
 * there is none, it inserts, which needs room, and gives NULL. */
item_entry *item_table_exchange(item_table *table, item_entry *entry);

/* Hands over the entry, or gives NULL. */
item_entry *item_table_take(item_table *table, item_kind kind, const char *name);

/* Copies in the entries of `other` that `table` lacks. False when memory runs out. */
bool item_table_fill_from(item_table *table, const item_table *other);

/* Likewise, but leaves out the items that `except` has. It may be NULL. */
bool item_table_fill_except(item_table *table, const item_table *other, const item_table *except);

#endif
