#include "model/item_kinds.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

/* Returns where the copy is, or NULL when only measuring. */
static void *pack_array(array_packer *packer, const void *array, size_t size) {
    char *copy = packer->memory != NULL ? packer->memory + packer->size : NULL;
    if (copy != NULL && size > 0) {
        memcpy(copy, array, size);
    }
    size_t alignment = alignof(double);
    packer->size += (size + alignment - 1) / alignment * alignment;
    return copy;
}

bool matrices_equal(const double a[16], const double b[16]) {
    for (size_t i = 0; i < 16; i++) {
        if (a[i] != b[i]) {
            return false;
        }
    }
    return true;
}

static bool panel_equals(const item *a, const item *b) {
    return matrices_equal(a->panel.transform.matrix, b->panel.transform.matrix) &&
           strcmp(a->panel.mesh, b->panel.mesh) == 0;
}

static bool table_place_equals(const item *a, const item *b) {
    return matrices_equal(a->table.matrix, b->table.matrix) && a->table.placed == b->table.placed &&
           strcmp(a->table.imported_as, b->table.imported_as) == 0;
}

static const char *panel_held_mesh(const item *item) {
    return item->panel.mesh;
}

bool runs_equal(const sv_edge_list *a, const sv_edge_list *b) {
    return a->loop == b->loop && a->first_edge == b->first_edge && a->count == b->count &&
           a->reversed == b->reversed && a->start_t == b->start_t && a->end_t == b->end_t;
}

static bool list_equals(const item *a, const item *b) {
    return strcmp(a->list.panel, b->list.panel) == 0 && runs_equal(&a->list.run, &b->list.run);
}

static bool list_refers_to(const item *user, const item *used) {
    return used->kind == ITEM_PANEL && strcmp(user->list.panel, used->name) == 0;
}

static bool sides_equal(const seam_side *a, const seam_side *b) {
    bool equal = a->count == b->count;
    for (uint32_t i = 0; equal && i < a->count; i++) {
        equal = strcmp(a->lists[i], b->lists[i]) == 0;
    }
    return equal;
}

static bool notches_equal(const seam_item *a, const seam_item *b) {
    bool equal = a->marks == b->marks && a->notch_count == b->notch_count;
    for (uint32_t i = 0; equal && i < a->notch_count; i++) {
        equal = a->notches[i].a == b->notches[i].a && a->notches[i].b == b->notches[i].b;
    }
    return equal;
}

static bool seam_equals(const item *a, const item *b) {
    return a->seam.flip == b->seam.flip && a->seam.length_tolerance == b->seam.length_tolerance &&
           sides_equal(&a->seam.sides[0], &b->seam.sides[0]) &&
           sides_equal(&a->seam.sides[1], &b->seam.sides[1]) && notches_equal(&a->seam, &b->seam);
}

static void seam_pack_arrays(item *item, array_packer *packer) {
    for (size_t i = 0; i < 2; i++) {
        seam_side *side = &item->seam.sides[i];
        side->lists = pack_array(packer, side->lists, (size_t)side->count * NAME_SIZE);
    }
    seam_item *seam = &item->seam;
    seam->notches = pack_array(packer, seam->notches, seam->notch_count * sizeof(sv_notch));
}

static bool side_uses(const seam_side *side, const char *list) {
    for (uint32_t i = 0; i < side->count; i++) {
        if (strcmp(side->lists[i], list) == 0) {
            return true;
        }
    }
    return false;
}

static bool seam_refers_to(const item *user, const item *used) {
    const seam_side *sides = user->seam.sides;
    return used->kind == ITEM_LIST &&
           (side_uses(&sides[0], used->name) || side_uses(&sides[1], used->name));
}

static bool unit_equals(const item *a, const item *b) {
    return a->unit == b->unit;
}

static const item_kind_info ITEM_KINDS[] = {
    [ITEM_PANEL] = {.noun = "panel",
                    .plural = "panels",
                    .limit = MAX_PANELS,
                    .equals = panel_equals,
                    .held_mesh = panel_held_mesh},
    [ITEM_LIST] = {.noun = "list",
                   .plural = "lists",
                   .limit = MAX_LISTS,
                   .equals = list_equals,
                   .refers_to = list_refers_to},
    [ITEM_SEAM] = {.noun = "seam",
                   .plural = "seams",
                   .limit = MAX_SEAMS,
                   .equals = seam_equals,
                   .pack_arrays = seam_pack_arrays,
                   .refers_to = seam_refers_to},
    [ITEM_UNIT] = {.noun = "unit", .plural = "units", .limit = 1, .equals = unit_equals},
    [ITEM_BODY] = {.noun = "body",
                   .plural = "bodies",
                   .limit = 1,
                   .equals = panel_equals,
                   .held_mesh = panel_held_mesh},
    [ITEM_TABLE_PLACE] = {.noun = "place on the table",
                          .plural = "places on the table",
                          .limit = MAX_PANELS,
                          .equals = table_place_equals},
};
_Static_assert(sizeof ITEM_KINDS / sizeof *ITEM_KINDS == ITEM_KIND_COUNT,
               "each item kind needs a row");

const item_kind_info *item_kind_describe(item_kind kind) {
    return &ITEM_KINDS[kind];
}

item item_named(item_kind kind, const char *name) {
    item named;
    memset(&named, 0, sizeof named);
    named.kind = kind;
    snprintf(named.name, sizeof named.name, "%s", name);
    return named;
}
