/* Pairs of vertices, for solvers that only join particles. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/sew/seam_path.h"

#include <math.h>

typedef struct side_vertex {
    uint64_t key; /* its panel and index */
    double s;
    uint32_t lowest; /* the position of the lowest key at this s */
} side_vertex;

typedef struct side_vertices {
    const sv_path *path;
    side_vertex *items;
    uint32_t count;
} side_vertices;

typedef struct match {
    uint64_t keys[2];
    uint32_t positions[2];
} match;

static side_vertices list_vertices(const sv_path *path) {
    side_vertices side = {path, array_of_zeros(path->count, sizeof(side_vertex)), 0};
    for (size_t i = 0; side.items != NULL && i < path->count; i++) {
        const sv_anchor *anchor = &path->nodes[i].anchor;
        if (anchor->edge == SV_NONE) {
            uint64_t key = (uint64_t)anchor->panel << 32 | anchor->v1;
            side.items[side.count] = (side_vertex){key, anchor->s, side.count};
            side.count++;
        }
    }
    for (uint32_t first = 0, end = 0; first < side.count; first = end) {
        uint32_t lowest = first;
        for (end = first; end < side.count && side.items[end].s == side.items[first].s; end++) {
            lowest = side.items[end].key < side.items[lowest].key ? end : lowest;
        }
        for (uint32_t i = first; i < end; i++) {
            side.items[i].lowest = lowest;
        }
    }
    return side;
}

/* `next` is the first vertex that is not before `s`, or the last. */
static uint32_t nearest(side_vertices side, uint32_t next, const sv_path *from, double s) {
    uint32_t after = side.items[next].lowest;
    uint32_t before = side.items[next > 0 ? next - 1 : 0].lowest;
    double to_after = fabs(side.items[after].s - s);
    double to_before = fabs(s - side.items[before].s);
    if (fabs(to_after - to_before) <= sv_paths_tie(side.path, from, to_before)) {
        return side.items[after].key < side.items[before].key ? after : before;
    }
    return to_after < to_before ? after : before;
}

static void match_side(const side_vertices sides[2], int own, match *matches) {
    side_vertices other = sides[1 - own];
    uint32_t next = 0;
    for (uint32_t i = 0; i < sides[own].count; i++) {
        const side_vertex *vertex = &sides[own].items[i];
        while (next + 1 < other.count && other.items[next].s < vertex->s) {
            next++;
        }
        uint32_t found = nearest(other, next, sides[own].path, vertex->s);
        matches[i].keys[own] = vertex->key;
        matches[i].positions[own] = i;
        matches[i].keys[1 - own] = other.items[found].key;
        matches[i].positions[1 - own] = found;
    }
}

static int compare_positions(const void *left, const void *right) {
    const match *a = left;
    const match *b = right;
    int order = compare_indices(a->positions[0], b->positions[0]);
    return order != 0 ? order : compare_indices(a->positions[1], b->positions[1]);
}

static int compare_vertices(const match *a, const match *b) {
    int order = compare_keys(a->keys[0], b->keys[0]);
    return order != 0 ? order : compare_keys(a->keys[1], b->keys[1]);
}

static int compare_vertices_then_positions(const void *left, const void *right) {
    int order = compare_vertices(left, right);
    return order != 0 ? order : compare_positions(left, right);
}

/* By vertex and not by position, because a closed loop ends on the vertex that it starts on. */
static size_t remove_repeats(match *matches, size_t count) {
    qsort(matches, count, sizeof *matches, compare_vertices_then_positions);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || compare_vertices(&matches[kept - 1], &matches[i]) != 0) {
            matches[kept++] = matches[i];
        }
    }
    qsort(matches, kept, sizeof *matches, compare_positions);
    return kept;
}

static sv_particle particle_of(uint64_t key) {
    return (sv_particle){(uint32_t)(key >> 32), (uint32_t)key};
}

static bool pair_vertices(const side_vertices sides[2], sv_stitching *stitching) {
    if (sides[0].count == 0 || sides[1].count == 0) {
        return true;
    }
    size_t count = (size_t)sides[0].count + sides[1].count;
    match *matches = array_of_zeros(count, sizeof *matches);
    stitching->pairs = array_of_zeros(count, sizeof *stitching->pairs);
    bool allocated = matches != NULL && stitching->pairs != NULL;
    if (allocated) {
        match_side(sides, 0, matches);
        match_side(sides, 1, matches + sides[0].count);
        stitching->pair_count = remove_repeats(matches, count);
        for (size_t i = 0; i < stitching->pair_count; i++) {
            stitching->pairs[i].a = particle_of(matches[i].keys[0]);
            stitching->pairs[i].b = particle_of(matches[i].keys[1]);
        }
    }
    free(matches);
    return allocated;
}

sv_status sv_paths_pair(const sv_path paths[2], sv_stitching *stitching, sv_error *error) {
    side_vertices sides[2] = {list_vertices(&paths[0]), list_vertices(&paths[1])};
    bool paired =
        sides[0].items != NULL && sides[1].items != NULL && pair_vertices(sides, stitching);
    free(sides[0].items);
    free(sides[1].items);
    return paired ? SV_OK : sv_fail_out_of_memory(error);
}
