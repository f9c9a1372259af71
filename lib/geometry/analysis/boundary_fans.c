/* Finding the two boundary edges that flank a fan of triangles around a vertex, the pivot.
 *
 * Each triangle at the pivot joins two spokes, which are edges named by their far vertex. A walk
 * goes from spoke to spoke, and not by winding, which may change on the way. */
#include "geometry/analysis/topology.h"
#include "geometry/base/arrays.h"

/* All zero, except while its pivot is being worked on. */
typedef struct spoke {
    uint32_t triangle_count;
    uint32_t neighbours; /* XOR of the spokes beside it: given one of two, this gives the other */
    uint32_t side;       /* twice its latest half-edge, plus 1 if that arrives at the pivot */
} spoke;

/* The half-edges that leave crowded vertices, in a bucket for each vertex. */
typedef struct fans {
    uint32_t *bucket_ends;
    uint32_t *half_edges;
    spoke *spokes; /* by vertex */
} fans;

static bool leaves_crowded_vertex(const sv_surface *surface, const bool *crowded,
                                  uint32_t half_edge) {
    return crowded[half_edge_start(surface, half_edge)] && !surface->ignored[half_edge / 3];
}

static bool sort_half_edges(const sv_surface *surface, const bool *crowded, fans *sorted) {
    for (uint32_t half_edge = 0; half_edge < 3 * surface->triangle_count; half_edge++) {
        if (leaves_crowded_vertex(surface, crowded, half_edge)) {
            sorted->bucket_ends[half_edge_start(surface, half_edge)]++;
        }
    }
    uint32_t count = sizes_to_starts(sorted->bucket_ends, surface->vertex_count);
    sorted->half_edges = array_of_zeros(count, sizeof *sorted->half_edges);
    if (sorted->half_edges == NULL) {
        return false;
    }
    for (uint32_t half_edge = 0; half_edge < 3 * surface->triangle_count; half_edge++) {
        if (leaves_crowded_vertex(surface, crowded, half_edge)) {
            uint32_t *next_slot = &sorted->bucket_ends[half_edge_start(surface, half_edge)];
            sorted->half_edges[(*next_slot)++] = half_edge;
        }
    }
    return true;
}

/* The index in `boundary` of a half-edge that is there. */
static uint32_t boundary_index(const sv_surface *surface, uint32_t half_edge) {
    uint32_t low = 0;
    uint32_t high = surface->boundary_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (surface->boundary[middle] <= half_edge) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint32_t end_at_pivot(const sv_surface *surface, const spoke *flank) {
    return 2 * boundary_index(surface, flank->side / 2) + flank->side % 2;
}

/* Walks from a boundary spoke to the fan's other flank, unless a non-manifold edge cuts it short.
 */
static void link_flanks(sv_surface *surface, const spoke *spokes, uint32_t first) {
    if (spokes[first].triangle_count != 1) {
        return;
    }
    uint32_t previous = first;
    uint32_t at = spokes[first].neighbours;
    while (spokes[at].triangle_count == 2) {
        uint32_t next = spokes[at].neighbours ^ previous;
        previous = at;
        at = next;
    }
    if (spokes[at].triangle_count == 1 && first < at) {
        link_ends(surface, end_at_pivot(surface, &spokes[first]),
                  end_at_pivot(surface, &spokes[at]));
    }
}

static void add_to_spoke(spoke *spoke, uint32_t neighbour, uint32_t side) {
    spoke->triangle_count++;
    spoke->neighbours ^= neighbour;
    spoke->side = side;
}

static uint32_t vertex_ahead(const sv_surface *surface, uint32_t half_edge) {
    return half_edge_start(surface, half_edge_next(half_edge));
}

static uint32_t vertex_behind(const sv_surface *surface, uint32_t half_edge) {
    return vertex_ahead(surface, half_edge_next(half_edge));
}

static void link_at_pivot(sv_surface *surface, spoke *spokes, const uint32_t *leaving,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t ahead = vertex_ahead(surface, leaving[i]);
        uint32_t behind = vertex_behind(surface, leaving[i]);
        uint32_t arriving = half_edge_next(half_edge_next(leaving[i]));
        add_to_spoke(&spokes[ahead], behind, 2 * leaving[i]);
        add_to_spoke(&spokes[behind], ahead, 2 * arriving + 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        link_flanks(surface, spokes, vertex_ahead(surface, leaving[i]));
        link_flanks(surface, spokes, vertex_behind(surface, leaving[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        spokes[vertex_ahead(surface, leaving[i])] = (spoke){0};
        spokes[vertex_behind(surface, leaving[i])] = (spoke){0};
    }
}

bool sv_boundary_link_fans(sv_surface *surface, const bool *crowded) {
    fans sorted = {.bucket_ends = array_of_zeros(surface->vertex_count, sizeof(uint32_t)),
                   .spokes = array_of_zeros(surface->vertex_count, sizeof(spoke))};
    bool done = sorted.bucket_ends != NULL && sorted.spokes != NULL &&
                sort_half_edges(surface, crowded, &sorted);
    uint32_t begin = 0;
    for (uint32_t pivot = 0; done && pivot < surface->vertex_count; pivot++) {
        uint32_t end = sorted.bucket_ends[pivot];
        link_at_pivot(surface, sorted.spokes, &sorted.half_edges[begin], end - begin);
        begin = end;
    }
    free(sorted.bucket_ends);
    free(sorted.half_edges);
    free(sorted.spokes);
    return done;
}
