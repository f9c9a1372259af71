/* Matching half-edges in linear time. A counting sort puts them in buckets by their lower vertex,
 * and within a bucket a table by higher vertex finds partners, so valence does not matter.
 *
 * A bucket holds all that matching needs, so nothing is looked up in the triangles. It does not say
 * which half-edge an entry is: the few on the boundary are found by dealing them out again. */
#include "geometry/analysis/topology.h"
#include "geometry/base/arrays.h"
#include "geometry/base/huge_pages.h"
#include "geometry/base/prefetch.h"

/* An entry is a half-edge's higher vertex, above one of these. */
enum {
    UNPAIRED = 0, /* replaces the direction once the half-edge is known to be on the boundary */
    UPWARD = 1,
    DOWNWARD = 2,
    DIRECTION_MASK = 3,
    DIRECTION_BITS = 2,
};

_Static_assert(SV_MAX_VERTICES <= UINT32_MAX >> DIRECTION_BITS, "an entry must hold a vertex");

typedef struct buckets {
    uint32_t *cursors; /* for each vertex, a place in `entries` */
    uint32_t *entries; /* of the triangles that count */
    uint32_t *seen;    /* for each higher vertex: the latest lower one, above its directions */
    bool *is_open;     /* for each vertex: its bucket has an unpaired entry */
} buckets;

/* A triangle has two half-edges in the bucket of its lowest corner, and one in that of the middle.
 */
typedef struct ranked_corners {
    uint32_t low, middle, high;
} ranked_corners;

static inline ranked_corners rank_corners(sv_triangle triangle) {
    const uint32_t *v = triangle.v;
    uint32_t low = lower_of(v[0], lower_of(v[1], v[2]));
    uint32_t high = higher_of(v[0], higher_of(v[1], v[2]));
    return (ranked_corners){low, v[0] ^ v[1] ^ v[2] ^ low ^ high, high};
}

static inline void deal(buckets sorted, sv_triangle triangle) {
    const uint32_t *v = triangle.v;
    ranked_corners corners = rank_corners(triangle);
    /* The winding goes low, middle, high if just one of its steps is down, and else the other way.
     */
    uint32_t steps_down = (uint32_t)(v[0] > v[1]) + (v[1] > v[2]) + (v[2] > v[0]);
    uint32_t short_way = UPWARD + (steps_down - 1);
    uint32_t long_way = short_way ^ DIRECTION_MASK;
    uint32_t at_low = sorted.cursors[corners.low];
    uint32_t at_middle = sorted.cursors[corners.middle];
    sorted.cursors[corners.low] = at_low + 2;
    sorted.cursors[corners.middle] = at_middle + 1;
    sorted.entries[at_low] = corners.middle << DIRECTION_BITS | short_way;
    sorted.entries[at_low + 1] = corners.high << DIRECTION_BITS | long_way;
    sorted.entries[at_middle] = corners.high << DIRECTION_BITS | short_way;
}

/* Leaves each cursor at its bucket's end. The structs come as copies, which the compiler can keep
 * in registers across stores to the arrays. */
static void fill_buckets(sv_surface surface, buckets sorted) {
    for (uint32_t t = 0; t < surface.triangle_count; t++) {
        if (!surface.ignored[t]) {
            ranked_corners corners = rank_corners(surface.triangles[t]);
            sorted.cursors[corners.low] += 2;
            sorted.cursors[corners.middle]++;
        }
    }
    sizes_to_starts(sorted.cursors, surface.vertex_count);
    for (uint32_t t = 0; t < surface.triangle_count; t++) {
        if (t + PREFETCH_TRIANGLES < surface.triangle_count) {
            prefetch_by_corner(sorted.cursors, surface.triangles[t + PREFETCH_TRIANGLES]);
        }
        if (!surface.ignored[t]) {
            deal(sorted, surface.triangles[t]);
        }
    }
}

/* Whether each edge is used just once in each direction, as nearly all are. It has no branch that
 * depends on the mesh. Buckets must come in ascending order. */
static bool is_all_pairs(const uint32_t *bucket, uint32_t size, uint32_t lower, uint32_t *seen) {
    uint32_t unseen = lower << DIRECTION_BITS;
    uint32_t repeats = 0;
    uint32_t seconds = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t *edge = &seen[bucket[i] >> DIRECTION_BITS];
        uint32_t before = *edge > unseen ? *edge : unseen;
        uint32_t direction = bucket[i] & DIRECTION_MASK;
        repeats |= before & direction;
        seconds += before != unseen;
        *edge = before | direction;
    }
    return repeats == 0 && 2 * seconds == size;
}

/* Counts the edges of any bucket, and marks its unpaired entries. It borrows `seen` for each edge's
 * uses, up to three, above their directions. */
static void count_edges(uint32_t *bucket, uint32_t size, uint32_t *seen, sv_topology *counts) {
    for (uint32_t i = 0; i < size; i++) {
        seen[bucket[i] >> DIRECTION_BITS] = 0;
    }
    for (uint32_t i = 0; i < size; i++) {
        uint32_t *edge = &seen[bucket[i] >> DIRECTION_BITS];
        uint32_t uses = lower_of((*edge >> DIRECTION_BITS) + 1, 3);
        *edge = uses << DIRECTION_BITS | ((*edge | bucket[i]) & DIRECTION_MASK);
    }
    for (uint32_t i = 0; i < size; i++) {
        uint32_t *edge = &seen[bucket[i] >> DIRECTION_BITS];
        uint32_t uses = *edge >> DIRECTION_BITS;
        counts->edges += uses > 0;
        counts->boundary_edges += uses == 1;
        counts->inconsistent_edges += uses == 2 && (*edge & DIRECTION_MASK) != (UPWARD | DOWNWARD);
        counts->non_manifold_edges += uses == 3;
        if (uses == 1) {
            bucket[i] = UNPAIRED;
        }
        *edge = 0;
    }
}

/* Moves each cursor back to its bucket's start. */
static sv_topology match_buckets(buckets sorted, uint32_t vertex_count, sv_topology counts) {
    uint32_t begin = 0;
    for (uint32_t lower = 0; lower < vertex_count; lower++) {
        uint32_t *bucket = &sorted.entries[begin];
        uint32_t size = sorted.cursors[lower] - begin;
        if (is_all_pairs(bucket, size, lower, sorted.seen)) {
            counts.edges += size / 2;
        } else {
            uint32_t boundary_edges = counts.boundary_edges;
            count_edges(bucket, size, sorted.seen, &counts);
            sorted.is_open[lower] = counts.boundary_edges > boundary_edges;
        }
        sorted.cursors[lower] = begin;
        begin += size;
    }
    return counts;
}

static inline bool take_unpaired(buckets sorted, uint32_t lower) {
    return sorted.is_open[lower] && sorted.entries[sorted.cursors[lower]++] == UNPAIRED;
}

/* Takes the entries back in the order of `deal`. */
static void list_boundary(sv_surface surface, buckets sorted) {
    uint32_t found = 0;
    for (uint32_t t = 0; found < surface.boundary_count; t++) {
        const uint32_t *v = surface.triangles[t].v;
        bool may_be_open = sorted.is_open[v[0]] || sorted.is_open[v[1]] || sorted.is_open[v[2]];
        if (!may_be_open || surface.ignored[t]) {
            continue;
        }
        ranked_corners corners = rank_corners(surface.triangles[t]);
        bool facing_high = take_unpaired(sorted, corners.low);
        bool facing_middle = take_unpaired(sorted, corners.low);
        bool facing_low = take_unpaired(sorted, corners.middle);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t opposite = v[(k + 2) % 3];
            if ((facing_high && opposite == corners.high) ||
                (facing_middle && opposite == corners.middle) ||
                (facing_low && opposite == corners.low)) {
                surface.boundary[found++] = 3 * t + k;
            }
        }
    }
}

static bool find_boundary(sv_surface *surface, buckets sorted, sv_topology *counts) {
    sv_prefer_huge_pages(sorted.entries, sizeof *sorted.entries * 3 * surface->triangle_count);
    fill_buckets(*surface, sorted);
    *counts = match_buckets(sorted, surface->vertex_count, *counts);
    surface->boundary = array_of_zeros(counts->boundary_edges, sizeof *surface->boundary);
    if (surface->boundary == NULL) {
        return false;
    }
    surface->boundary_count = counts->boundary_edges;
    list_boundary(*surface, sorted);
    return true;
}

bool sv_topology_match_edges(sv_surface *surface, sv_topology *counts) {
    buckets sorted = {.cursors = array_of_zeros(surface->vertex_count, sizeof(uint32_t)),
                      .entries = array_of_zeros(surface->triangle_count, 3 * sizeof(uint32_t)),
                      .seen = array_of_zeros(surface->vertex_count, sizeof(uint32_t)),
                      .is_open = array_of_zeros(surface->vertex_count, sizeof(bool))};
    bool done = sorted.cursors != NULL && sorted.entries != NULL && sorted.seen != NULL &&
                sorted.is_open != NULL && find_boundary(surface, sorted, counts);
    free(sorted.cursors);
    free(sorted.entries);
    free(sorted.seen);
    free(sorted.is_open);
    return done;
}
