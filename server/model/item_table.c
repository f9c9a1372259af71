#include "model/item_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns the size of the item's arrays. With `memory`, it also moves the item to copies there. */
static size_t pack_arrays(item *item, void *memory) {
    const item_kind_info *kind = item_kind_describe(item->kind);
    array_packer packer = {.memory = memory};
    if (kind->pack_arrays != NULL) {
        kind->pack_arrays(item, &packer);
    }
    return packer.size;
}

/* An item's arrays follow its entry, in the same allocation. */
size_t item_bytes(const item *item) {
    struct item measured = *item;
    return sizeof(item_entry) + pack_arrays(&measured, NULL);
}

item_entry *item_entry_copy(const item *item, bool absent) {
    item_entry *entry = malloc(item_bytes(item));
    if (entry != NULL) {
        *entry = (item_entry){*item, absent};
        pack_arrays(&entry->item, entry + 1);
    }
    return entry;
}

item_entry *item_entry_absent(item_kind kind, const char *name) {
    item_entry *entry = calloc(1, sizeof *entry);
    if (entry != NULL) {
        entry->item.kind = kind;
        snprintf(entry->item.name, sizeof entry->item.name, "%s", name);
        entry->absent = true;
    }
    return entry;
}

void item_entry_free(item_entry *entry) {
    free(entry);
}

bool item_entries_match(const item_entry *a, const item_entry *b) {
    bool has_a = a != NULL && !a->absent;
    bool has_b = b != NULL && !b->absent;
    if (!has_a || !has_b) {
        return has_a == has_b;
    }
    return item_kind_describe(a->item.kind)->equals(&a->item, &b->item);
}

void item_table_free(item_table *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        item_entry_free(table->entries[i]);
    }
    free(table->entries);
    *table = (item_table){0};
}

size_t item_table_item_bytes(const item_table *table) {
    return table->bytes - table->capacity * sizeof(item_entry *);
}

/* The index at which the entries of a kind begin. */
static uint32_t start_of(const item_table *table, item_kind kind) {
    uint32_t start = 0;
    for (item_kind earlier = 0; earlier < kind; earlier++) {
        start += table->kind_counts[earlier];
    }
    return start;
}

item_entry *item_table_at(const item_table *table, item_kind kind, uint32_t index) {
    return table->entries[start_of(table, kind) + index];
}

/* Says whether the item is there; `index` is where it is, or belongs. */
static bool locate(const item_table *table, item_kind kind, const char *name, uint32_t *index) {
    uint32_t low = start_of(table, kind);
    uint32_t high = low + table->kind_counts[kind];
    while (low < high) {
        *index = low + (high - low) / 2;
        int order = strcmp(table->entries[*index]->item.name, name);
        if (order == 0) {
            return true;
        }
        if (order < 0) {
            low = *index + 1;
        } else {
            high = *index;
        }
    }
    *index = low;
    return false;
}

item_entry *item_table_find(const item_table *table, item_kind kind, const char *name) {
    uint32_t index = 0;
    return locate(table, kind, name, &index) ? table->entries[index] : NULL;
}

uint32_t item_table_index_of(const item_table *table, const item *item) {
    uint32_t index = 0;
    locate(table, item->kind, item->name, &index);
    return index - start_of(table, item->kind);
}

bool item_table_reserve(item_table *table) {
    return item_table_reserve_many(table, 1);
}

bool item_table_reserve_many(item_table *table, uint32_t count) {
    if (count <= table->capacity - table->count) {
        return true;
    }
    uint32_t capacity = 2 * table->capacity + count;
    item_entry **entries = realloc(table->entries, capacity * sizeof(item_entry *));
    if (entries == NULL) {
        return false;
    }
    table->bytes += (capacity - table->capacity) * sizeof(item_entry *);
    table->entries = entries;
    table->capacity = capacity;
    return true;
}

void item_table_insert(item_table *table, item_entry *entry) {
    uint32_t index = 0;
    locate(table, entry->item.kind, entry->item.name, &index);
    item_entry **place = &table->entries[index];
    memmove(place + 1, place, (table->count - index) * sizeof(item_entry *));
    *place = entry;
    table->count++;
    table->kind_counts[entry->item.kind]++;
    table->bytes += item_bytes(&entry->item);
}

item_entry *item_table_exchange(item_table *table, item_entry *entry) {
    uint32_t index = 0;
    if (!locate(table, entry->item.kind, entry->item.name, &index)) {
        item_table_insert(table, entry);
        return NULL;
    }
    item_entry *earlier = table->entries[index];
    table->entries[index] = entry;
    table->bytes = table->bytes - item_bytes(&earlier->item) + item_bytes(&entry->item);
    return earlier;
}

item_entry *item_table_take(item_table *table, item_kind kind, const char *name) {
    uint32_t index = 0;
    if (!locate(table, kind, name, &index)) {
        return NULL;
    }
    item_entry **place = &table->entries[index];
    item_entry *entry = *place;
    table->count--;
    table->kind_counts[kind]--;
    table->bytes -= item_bytes(&entry->item);
    memmove(place, place + 1, (table->count - index) * sizeof(item_entry *));
    return entry;
}

bool item_table_fill_from(item_table *table, const item_table *other) {
    return item_table_fill_except(table, other, NULL);
}

bool item_table_fill_except(item_table *table, const item_table *other, const item_table *except) {
    for (uint32_t i = 0; i < other->count; i++) {
        const item_entry *entry = other->entries[i];
        if (item_table_find(table, entry->item.kind, entry->item.name) != NULL ||
            (except != NULL &&
             item_table_find(except, entry->item.kind, entry->item.name) != NULL)) {
            continue;
        }
        item_entry *copy =
            item_table_reserve(table) ? item_entry_copy(&entry->item, entry->absent) : NULL;
        if (copy == NULL) {
            return false;
        }
        item_table_insert(table, copy);
    }
    return true;
}
