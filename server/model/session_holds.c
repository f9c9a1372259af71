#include "model/session_holds.h"

#include <stdlib.h>
#include <string.h>

static uint32_t panels_in(const item_table *table) {
    return table->kind_counts[ITEM_PANEL];
}

/* Leaves out the panels that `except`, if not NULL, has too. Panels come first in a table. */
static void add_meshes(mesh_ids *meshes, const item_table *table, const item_table *except) {
    for (uint32_t i = 0; i < panels_in(table); i++) {
        const item_entry *entry = table->entries[i];
        if (!entry->absent &&
            (except == NULL || item_table_find(except, ITEM_PANEL, entry->item.name) == NULL)) {
            meshes->ids[meshes->count++] = entry->item.panel.mesh;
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

bool plan_holds(const session_content *content, session_change *change) {
    size_t most = panels_in(change->items) + panels_in(change->replaced) + panels_in(&change->step);
    bool may_differ = panels_in(change->replaced) > 0;
    for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        uint32_t panels = panels_in(&content->steps[slot]);
        most += panels;
        may_differ |= panels > 0 && !change_keeps_step(change, slot);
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
