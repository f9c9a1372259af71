/* The edges that sewing can affect: those with an end on a seam. */
#include "geometry/base/arrays.h"
#include "geometry/base/sets.h"
#include "geometry/sew/cloth.h"

static sv_cloth_edge edge_between(sv_cloth *cloth, uint32_t a, uint32_t b) {
    uint32_t *merges = cloth->merges.items;
    return (sv_cloth_edge){.merged = edge_key(sets_find(merges, a), sets_find(merges, b)),
                           .key = edge_key(a, b),
                           .triangle_count = 1};
}

static int compare_edges(const void *left, const void *right) {
    const sv_cloth_edge *a = left;
    const sv_cloth_edge *b = right;
    int order = compare_keys(a->merged, b->merged);
    return order != 0 ? order : compare_keys(a->key, b->key);
}

static void count_repeats(sv_array *array) {
    sv_cloth_edge *edges = array->items;
    size_t kept = 0;
    for (size_t i = 0; i < array->count; i++) {
        if (kept > 0 && edges[kept - 1].key == edges[i].key) {
            edges[kept - 1].triangle_count++;
        } else {
            edges[kept++] = edges[i];
        }
    }
    array->count = kept;
}

bool sv_cloth_list_edges(sv_cloth *cloth, sv_array *edges) {
    const sv_cloth_vertex *vertices = cloth_vertices(cloth);
    edges->count = 0;
    for (size_t t = 0; t < cloth->triangles.count; t++) {
        const uint32_t *v = cloth_triangles(cloth)[t].v;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t next = v[(corner + 1) % 3];
            if (!vertices[v[corner]].on_seam && !vertices[next].on_seam) {
                continue;
            }
            sv_cloth_edge edge = edge_between(cloth, v[corner], next);
            if (!cloth_allocated(cloth, array_push(edges, &edge, sizeof edge))) {
                return false;
            }
        }
    }
    array_sort(edges, sizeof(sv_cloth_edge), compare_edges);
    count_repeats(edges);
    return true;
}

sv_cloth_edge *sv_cloth_find_edge(sv_cloth *cloth, const sv_array *edges, uint32_t a, uint32_t b) {
    if (edges->count == 0) {
        return NULL;
    }
    sv_cloth_edge wanted = edge_between(cloth, a, b);
    return bsearch(&wanted, edges->items, edges->count, sizeof wanted, compare_edges);
}
