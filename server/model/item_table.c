#include "model/item_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t side_bytes(const seam_side *side) {
    return (size_t)side->count * NAME_SIZE;
}

/* A seam's list names follow its entry, in the same allocation. */
static size_t entry_bytes(const item *item) {
    if (item->kind != ITEM_SEAM) {
        return sizeof(item_entry);
    }
    return sizeof(item_entry) + side_bytes(&item->seam.sides[0]) + side_bytes(&item->seam.sides[1]);
}

item_entry *item_entry_copy(const item *item, bool absent) {
    item_entry *entry = malloc(entry_bytes(item));
    if (entry == NULL) {
        return NULL;
    }
    *entry = (item_entry){*item, absent};
    char(*names)[NAME_SIZE] = (void *)(entry + 1);
    for (size_t i = 0; item->kind == ITEM_SEAM && i < 2; i++) {
        const seam_side *side = &item->seam.sides[i];
        if (side->count > 0) {
            memcpy(names, side->lists, side_bytes(side));
        }
        entry->item.seam.sides[i].lists = names;
        names += side->count;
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

static bool panels_match(const panel_item *a, const panel_item *b) {
    for (size_t i = 0; i < 16; i++) {
        if (a->transform.matrix[i] != b->transform.matrix[i]) {
            return false;
        }
    }
    return strcmp(a->mesh, b->mesh) == 0;
}

static bool lists_match(const list_item *a, const list_item *b) {
    return strcmp(a->panel, b->panel) == 0 && a->run.loop == b->run.loop &&
           a->run.first_edge == b->run.first_edge && a->run.count == b->run.count &&
           a->run.reversed == b->run.reversed && a->run.start_t == b->run.start_t &&
           a->run.end_t == b->run.end_t;
}

static bool sides_match(const seam_side *a, const seam_side *b) {
    bool match = a->count == b->count;
    for (uint32_t i = 0; match && i < a->count; i++) {
        match = strcmp(a->lists[i], b->lists[i]) == 0;
    }
    return match;
}

static bool seams_match(const seam_item *a, const seam_item *b) {
    return a->flip == b->flip && a->length_tolerance == b->length_tolerance &&
           sides_match(&a->sides[0], &b->sides[0]) && sides_match(&a->sides[1], &b->sides[1]);
}

bool item_entries_match(const item_entry *a, const item_entry *b) {
    bool has_a = a != NULL && !a->absent;
    bool has_b = b != NULL && !b->absent;
    if (!has_a || !has_b) {
        return has_a == has_b;
    }
    switch (a->item.kind) {
    case ITEM_PANEL:
        return panels_match(&a->item.panel, &b->item.panel);
    case ITEM_LIST:
        return lists_match(&a->item.list, &b->item.list);
    default:
        return seams_match(&a->item.seam, &b->item.seam);
    }
}

void item_table_free(item_table *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        item_entry_free(table->entries[i]);
    }
    free(table->entries);
    *table = (item_table){0};
}

uint32_t item_table_start_of(const item_table *table, item_kind kind) {
    uint32_t start = 0;
    for (item_kind earlier = 0; earlier < kind; earlier++) {
        start += table->kind_counts[earlier];
    }
    return start;
}

/* Says whether the item is there; `index` is where it is, or belongs. */
static bool locate(const item_table *table, item_kind kind, const char *name, uint32_t *index) {
    uint32_t low = item_table_start_of(table, kind);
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

bool item_table_reserve(item_table *table) {
    if (table->count < table->capacity) {
        return true;
    }
    uint32_t capacity = 2 * table->capacity + 1;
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
    table->bytes += entry_bytes(&entry->item);
}

item_entry *item_table_exchange(item_table *table, item_entry *entry) {
    uint32_t index = 0;
    if (!locate(table, entry->item.kind, entry->item.name, &index)) {
        item_table_insert(table, entry);
        return NULL;
    }
    item_entry *earlier = table->entries[index];
    table->entries[index] = entry;
    table->bytes = table->bytes - entry_bytes(&earlier->item) + entry_bytes(&entry->item);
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
    table->bytes -= entry_bytes(&entry->item);
    memmove(place, place + 1, (table->count - index) * sizeof(item_entry *));
    return entry;
}

bool item_table_fill_from(item_table *table, const item_table *other) {
    for (uint32_t i = 0; i < other->count; i++) {
        const item_entry *entry = other->entries[i];
        if (item_table_find(table, entry->item.kind, entry->item.name) != NULL) {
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
