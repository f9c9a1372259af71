/* Welding equal positions: by hashing, or by sorting when the positions defeat the hash.
 * While it runs, `groups` is SV_NONE for a vertex that no triangle uses. */
#include "geometry/analysis/weld.h"

#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"

enum {
    PROBES_PER_VERTEX = 8, /* a sound hash averages under one */
    PREFETCH_DISTANCE = 16,
    NEARBY_STEPS_PER_VERTEX = 250, /* surfaces and clouds take under a hundred */
    NEARBY_BASE_STEPS = 400000000,
};

/* Open addressing, at most half full. A slot is 0, or holds a vertex's index plus one in the bits
 * of `index_mask` and its hash in the others, which saves reading most positions that differ. */
typedef struct position_table {
    uint32_t *slots;
    uint32_t slot_mask;
    uint32_t index_mask;
    uint64_t probes_left;
} position_table;

static int compare_positions(const sv_vec3 *a, const sv_vec3 *b) {
    if (a->x != b->x) {
        return a->x < b->x ? -1 : 1;
    }
    if (a->y != b->y) {
        return a->y < b->y ? -1 : 1;
    }
    return (a->z > b->z) - (a->z < b->z);
}

/* The first vertex at this position, which may be `vertex`. SV_NONE when the probes run out. */
static uint32_t find_or_insert(position_table *table, const sv_vec3 *vertices, uint32_t vertex,
                               uint32_t hash) {
    uint32_t tag = hash & ~table->index_mask;
    for (uint32_t at = hash; table->probes_left > 0; at++, table->probes_left--) {
        uint32_t *slot = &table->slots[at & table->slot_mask];
        if (*slot == 0) {
            *slot = tag | (vertex + 1);
            return vertex;
        }
        uint32_t other = (*slot & table->index_mask) - 1;
        if ((*slot & ~table->index_mask) == tag &&
            compare_positions(&vertices[other], &vertices[vertex]) == 0) {
            return other;
        }
    }
    return SV_NONE;
}

/* False when it gives up, for collisions or for memory. */
static bool weld_by_hashing(const sv_vec3 *vertices, uint32_t count, uint32_t *groups) {
    position_table table = {.index_mask = 1, .probes_left = (uint64_t)count * PROBES_PER_VERTEX};
    while (table.index_mask < count) {
        table.index_mask = 2 * table.index_mask + 1;
    }
    table.slot_mask = 2 * table.index_mask + 1;
    table.slots = array_of_zeros((size_t)table.slot_mask + 1, sizeof *table.slots);
    if (table.slots == NULL) {
        return false;
    }
    /* Each hash waits in the place of its answer, so that slots can be fetched ahead. */
    for (uint32_t v = 0; v < count; v++) {
        if (groups[v] != SV_NONE) {
            groups[v] = weld_hash(vertices[v]);
        }
    }
    for (uint32_t v = 0; v < count && table.probes_left > 0; v++) {
        if (v + PREFETCH_DISTANCE < count) {
            __builtin_prefetch(&table.slots[groups[v + PREFETCH_DISTANCE] & table.slot_mask]);
        }
        if (groups[v] != SV_NONE) {
            uint32_t first = find_or_insert(&table, vertices, v, groups[v]);
            groups[v] = first != SV_NONE ? first : v;
        }
    }
    free(table.slots);
    return table.probes_left > 0;
}

typedef struct vertex_reference {
    const sv_vec3 *position;
} vertex_reference;

static int by_position_then_index(const void *left, const void *right) {
    const sv_vec3 *a = ((const vertex_reference *)left)->position;
    const sv_vec3 *b = ((const vertex_reference *)right)->position;
    int order = compare_positions(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

static bool weld_by_sorting(const sv_vec3 *vertices, uint32_t count, uint32_t *groups) {
    vertex_reference *sorted = array_of_zeros(count, sizeof *sorted);
    if (sorted == NULL) {
        return false;
    }
    uint32_t used = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (groups[v] != SV_NONE) {
            sorted[used++].position = &vertices[v];
        }
    }
    qsort(sorted, used, sizeof *sorted, by_position_then_index);
    const sv_vec3 *first = NULL;
    for (uint32_t i = 0; i < used; i++) {
        const sv_vec3 *position = sorted[i].position;
        if (first == NULL || compare_positions(first, position) != 0) {
            first = position;
        }
        groups[position - vertices] = (uint32_t)(first - vertices);
    }
    free(sorted);
    return true;
}

static sv_status weld_used_vertices(const sv_mesh_data *data, sv_weld weld, uint32_t *groups,
                                    sv_error *error) {
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            groups[data->triangles[t].v[k]] = 0;
        }
    }
    if (!weld_by_hashing(data->vertices, data->vertex_count, groups) &&
        !weld_by_sorting(data->vertices, data->vertex_count, groups)) {
        return sv_fail_out_of_memory(error);
    }
    if (weld.mode == SV_WELD_EXACT) {
        return SV_OK;
    }
    uint64_t steps = NEARBY_BASE_STEPS + (uint64_t)data->vertex_count * NEARBY_STEPS_PER_VERTEX;
    return sv_weld_nearby(data, weld.distance, steps, groups, error);
}

/* Gives unused vertices groups of their own, and tells whether any vertex is in another's. */
static bool finish_groups(uint32_t *groups, uint32_t count) {
    bool any_welded = false;
    for (uint32_t v = 0; v < count; v++) {
        if (groups[v] == SV_NONE) {
            groups[v] = v;
        }
        any_welded |= groups[v] != v;
    }
    return any_welded;
}

sv_status sv_weld_vertices(const sv_mesh_data *data, sv_weld weld, uint32_t **groups,
                           sv_error *error) {
    *groups = NULL;
    if (weld.mode == SV_WELD_NONE) {
        return SV_OK;
    }
    uint32_t *found = array_of_none(data->vertex_count);
    if (found == NULL) {
        return sv_fail_out_of_memory(error);
    }
    sv_status status = weld_used_vertices(data, weld, found, error);
    if (status == SV_OK && finish_groups(found, data->vertex_count)) {
        *groups = found;
    } else {
        free(found);
    }
    return status;
}
