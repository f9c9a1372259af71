/* Cutting the cloth so that sewing leaves a manifold: at the stitches, at the middles of edges
 * that would collapse or coincide, and at the centres of twin triangles. */
#include "geometry/base/arrays.h"
#include "geometry/base/sets.h"
#include "geometry/base/vector.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/sew/cloth.h"

/* The edges that sewing can affect: those with an end on a seam. */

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
        if (!cloth_tick(cloth, t)) {
            return false;
        }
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
    if (!cloth_sort(cloth, edges, sizeof(sv_cloth_edge), compare_edges)) {
        return false;
    }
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

/* Cutting edges. A triangle with a cut edge becomes a fan from the corner opposite. */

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
        ok = cloth_tick(cloth, t);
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
        if (!cloth_tick(cloth, i)) {
            return false;
        }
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
    return cloth_sort(cloth, cuts, sizeof(cut), compare_cuts);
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
    ok = ok && cloth_sort(cloth, &cuts, sizeof(cut), compare_cuts) && split_triangles(cloth, &cuts);
    free(cuts.items);
    return ok;
}

/* Twin triangles: two that are sewn together all round, or that a panel came with. Splitting one
 * at its centre changes no edge, so it needs no further repair. */

/* A triangle, in the bucket of its lowest merged vertex. */
typedef struct entry {
    uint64_t others;
    uint32_t triangle;
} entry;

static int compare_entries(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    int order = compare_keys(a->others, b->others);
    return order != 0 ? order : compare_indices(a->triangle, b->triangle);
}

static uint32_t bucket_of(const sv_cloth *cloth, uint32_t triangle, entry *described) {
    const uint32_t *merges = cloth->merges.items;
    const uint32_t *v = cloth_triangles(cloth)[triangle].v;
    int lowest = merges[v[1]] < merges[v[0]] ? 1 : 0;
    lowest = merges[v[2]] < merges[v[lowest]] ? 2 : lowest;
    uint64_t others = edge_key(merges[v[(lowest + 1) % 3]], merges[v[(lowest + 2) % 3]]);
    *described = (entry){others, triangle};
    return merges[v[lowest]];
}

static bool split_at_centre(sv_cloth *cloth, uint32_t index) {
    const sv_cloth_triangle whole = cloth_triangles(cloth)[index];
    uint32_t centre = sv_cloth_add_mean(cloth, whole.v, 3);
    uint32_t centre_uv = SV_NONE;
    if (whole.uv[0] != SV_NONE) {
        sv_vec2 mean = {0, 0};
        for (int corner = 0; corner < 3; corner++) {
            sv_vec2 uv = ((const sv_vec2 *)cloth->uvs.items)[whole.uv[corner]];
            mean = (sv_vec2){mean.x + uv.x / 3, mean.y + uv.y / 3};
        }
        centre_uv = sv_cloth_add_uv(cloth, mean);
    }
    for (int corner = 0; cloth->status == SV_OK && corner < 3; corner++) {
        sv_cloth_triangle piece = whole;
        piece.v[corner] = centre;
        piece.uv[corner] = centre_uv;
        if (corner == 0) {
            cloth_triangles(cloth)[index] = piece;
        } else {
            sv_cloth_add_triangle(cloth, piece);
        }
    }
    return cloth->status == SV_OK;
}

/* A counting sort, after which `ends` holds where each bucket ends. */
static void fill_buckets(const sv_cloth *cloth, entry *entries, uint32_t *ends) {
    entry described;
    for (uint32_t t = 0; t < cloth->triangles.count; t++) {
        ends[bucket_of(cloth, t, &described) + 1]++;
    }
    for (size_t v = 1; v < cloth->vertices.count; v++) {
        ends[v] += ends[v - 1];
    }
    for (uint32_t t = 0; t < cloth->triangles.count; t++) {
        uint32_t bucket = bucket_of(cloth, t, &described);
        entries[ends[bucket]++] = described;
    }
}

static bool split_bucket(sv_cloth *cloth, entry *entries, uint32_t count) {
    if (count > 2) {
        qsort(entries, count, sizeof *entries, compare_entries);
    }
    for (uint32_t i = 1; i < count; i++) {
        if (entries[i].others == entries[i - 1].others &&
            !split_at_centre(cloth, entries[i].triangle)) {
            return false;
        }
    }
    return true;
}

bool sv_cloth_split_twins(sv_cloth *cloth) {
    uint32_t vertex_count = (uint32_t)cloth->vertices.count;
    sets_flatten(cloth->merges.items, vertex_count);
    entry *entries = array_of_zeros(cloth->triangles.count, sizeof *entries);
    uint32_t *ends = array_of_zeros((size_t)vertex_count + 1, sizeof *ends);
    bool ok = cloth_allocated(cloth, entries != NULL && ends != NULL);
    if (ok) {
        fill_buckets(cloth, entries, ends);
        ok = cloth_continues(cloth, job_advance(cloth->job, cloth->triangles.count));
    }
    for (uint32_t v = 0; ok && v < vertex_count; v++) {
        uint32_t start = v > 0 ? ends[v - 1] : 0;
        ok = cloth_tick(cloth, v) && split_bucket(cloth, entries + start, ends[v] - start);
    }
    free(entries);
    free(ends);
    return ok;
}
