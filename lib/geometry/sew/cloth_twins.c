/* Twin triangles: two that are sewn together all round, or that a panel came with. Splitting one
 * at its centre changes no edge, so it needs no further repair. */
#include "geometry/base/arrays.h"
#include "geometry/base/sets.h"
#include "geometry/sew/cloth.h"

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
    }
    for (uint32_t v = 0; ok && v < vertex_count; v++) {
        uint32_t start = v > 0 ? ends[v - 1] : 0;
        ok = split_bucket(cloth, entries + start, ends[v] - start);
    }
    free(entries);
    free(ends);
    return ok;
}
