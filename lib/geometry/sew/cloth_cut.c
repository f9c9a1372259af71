/* Cutting edges. A triangle with a cut edge becomes a fan from the corner opposite. */
#include "geometry/base/arrays.h"
#include "geometry/base/vector.h"
#include "geometry/lists/place.h"
#include "geometry/sew/cloth.h"

typedef struct cut {
    uint64_t edge;
    double share; /* from the edge's lower vertex */
    uint32_t vertex;
    double tolerance; /* in `share` where a list ends, and otherwise 0 */
    size_t anchor;
} cut;

typedef struct cut_range {
    const cut *first;
    size_t count;
} cut_range;

static int compare_cuts(const void *left, const void *right) {
    const cut *a = left;
    const cut *b = right;
    int order = compare_keys(a->edge, b->edge);
    if (order == 0) {
        order = compare_numbers(a->share, b->share);
    }
    return order != 0 ? order : compare_numbers(a->tolerance, b->tolerance);
}

static cut_range find_cuts(const sv_array *sorted, uint64_t edge) {
    const cut *cuts = sorted->items;
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (cuts[middle].edge < edge) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    cut_range range = {cuts + low, 0};
    while (low + range.count < sorted->count && range.first[range.count].edge == edge) {
        range.count++;
    }
    return range;
}

static uint32_t add_cut_vertex(sv_cloth *cloth, uint64_t edge, double share) {
    sv_cloth_vertex low = cloth_vertices(cloth)[edge >> 32];
    sv_cloth_vertex high = cloth_vertices(cloth)[(uint32_t)edge];
    return sv_cloth_add_vertex(cloth, vec3_lerp(low.offset, high.offset, share), low.panel);
}

static bool add_cut_uv(sv_cloth *cloth, uint32_t low, uint32_t high, double share, uint32_t *uv) {
    *uv = SV_NONE;
    if (low == SV_NONE) {
        return true;
    }
    const sv_vec2 *uvs = cloth->uvs.items;
    *uv = sv_cloth_add_uv(cloth, (sv_vec2){uvs[low].x + (uvs[high].x - uvs[low].x) * share,
                                           uvs[low].y + (uvs[high].y - uvs[low].y) * share});
    return *uv != SV_NONE;
}

/* The last piece keeps the triangle's place, and the others are appended. */
static bool fan_out(sv_cloth *cloth, size_t index, int corner, cut_range cuts) {
    const sv_cloth_triangle whole = cloth_triangles(cloth)[index];
    int next = (corner + 1) % 3;
    int low = whole.v[corner] < whole.v[next] ? corner : next;
    int high = corner + next - low;
    sv_cloth_triangle rest = whole;
    for (const cut *at = cuts.first; at < cuts.first + cuts.count; at++) {
        sv_cloth_triangle piece = rest;
        piece.v[high] = at->vertex;
        if (!add_cut_uv(cloth, whole.uv[low], whole.uv[high], at->share, &piece.uv[high]) ||
            !sv_cloth_add_triangle(cloth, piece)) {
            return false;
        }
        rest.v[low] = piece.v[high];
        rest.uv[low] = piece.uv[high];
    }
    cloth_triangles(cloth)[index] = rest;
    return true;
}

/* `cuts` is sorted. */
static bool split_triangles(sv_cloth *cloth, const sv_array *cuts) {
    bool *is_end = array_of_zeros(cloth->vertices.count, sizeof *is_end);
    if (!cloth_allocated(cloth, is_end != NULL)) {
        return false;
    }
    for (size_t i = 0; i < cuts->count; i++) {
        uint64_t edge = ((const cut *)cuts->items)[i].edge;
        is_end[edge >> 32] = true;
        is_end[(uint32_t)edge] = true;
    }
    /* Appended pieces come up in their turn, for the cuts on their other edges. */
    bool ok = true;
    for (size_t t = 0; ok && cuts->count > 0 && t < cloth->triangles.count; t++) {
        for (int corner = 0; ok && corner < 3; corner++) {
            uint32_t a = cloth_triangles(cloth)[t].v[corner];
            uint32_t b = cloth_triangles(cloth)[t].v[(corner + 1) % 3];
            if (is_end[a] && is_end[b]) {
                ok = fan_out(cloth, t, corner, find_cuts(cuts, edge_key(a, b)));
            }
        }
    }
    free(is_end);
    return ok;
}

static bool list_cuts(sv_cloth *cloth, const sv_anchor *anchors, size_t count, uint32_t *vertices,
                      sv_array *cuts) {
    for (size_t i = 0; i < count; i++) {
        const sv_anchor *anchor = &anchors[i];
        const uint32_t *map = cloth->vertex_map + cloth->map_starts[anchor->panel];
        uint32_t a = map[anchor->v1];
        uint32_t b = map[anchor->v2];
        vertices[i] = a;
        if (a == b) {
            continue;
        }
        cut at = {.edge = edge_key(a, b), .share = a < b ? anchor->t : 1 - anchor->t, .anchor = i};
        if (anchor->ends_list) {
            at.tolerance = sv_place_tolerance(&cloth->garment->panels[anchor->panel], anchor->edge);
        }
        if (!cloth_allocated(cloth, array_push(cuts, &at, sizeof at))) {
            return false;
        }
    }
    array_sort(cuts, sizeof(cut), compare_cuts);
    return true;
}

/* Two lists that meet in mid-edge may differ by rounding on where. */
static bool is_same_cut(const cut *earlier, const cut *later) {
    double tolerance = fmin(earlier->tolerance, later->tolerance);
    return earlier->edge == later->edge && later->share - earlier->share <= tolerance;
}

/* Leaves one cut for each new vertex. */
static bool place_cuts(sv_cloth *cloth, sv_array *array, uint32_t *vertices) {
    cut *cuts = array->items;
    size_t kept = 0;
    for (size_t i = 0; i < array->count; i++) {
        if (kept == 0 || !is_same_cut(&cuts[kept - 1], &cuts[i])) {
            cuts[i].vertex = add_cut_vertex(cloth, cuts[i].edge, cuts[i].share);
            cuts[kept++] = cuts[i];
        }
        vertices[cuts[i].anchor] = cuts[kept - 1].vertex;
        if (cuts[kept - 1].vertex == SV_NONE) {
            return false;
        }
    }
    array->count = kept;
    return true;
}

bool sv_cloth_pin_anchors(sv_cloth *cloth, const sv_anchor *anchors, size_t count,
                          uint32_t *vertices) {
    sv_array cuts = {0};
    bool ok = list_cuts(cloth, anchors, count, vertices, &cuts) &&
              place_cuts(cloth, &cuts, vertices) && split_triangles(cloth, &cuts);
    free(cuts.items);
    for (size_t i = 0; ok && i < count; i++) {
        cloth_vertices(cloth)[vertices[i]].on_seam = true;
    }
    return ok;
}

bool sv_cloth_halve_edges(sv_cloth *cloth, sv_array *edges) {
    sv_array cuts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < edges->count; i++) {
        sv_cloth_edge *edge = (sv_cloth_edge *)edges->items + i;
        if (edge->halve) {
            edge->middle = add_cut_vertex(cloth, edge->key, 0.5);
            cut at = {.edge = edge->key, .share = 0.5, .vertex = edge->middle};
            ok = at.vertex != SV_NONE && cloth_allocated(cloth, array_push(&cuts, &at, sizeof at));
        }
    }
    array_sort(&cuts, sizeof(cut), compare_cuts);
    ok = ok && split_triangles(cloth, &cuts);
    free(cuts.items);
    return ok;
}
