/* Which boundary edge follows which.
 *
 * At a vertex, the two edges that flank one fan of triangles belong together. That keeps each patch
 * to itself wherever it touches others. It also leads from a hole into any hole that touches it,
 * which tracing undoes by cutting a walk where it meets itself. */
#include "geometry/analysis/topology.h"
#include "geometry/base/arrays.h"

/* Where only two ends meet there is no choice, so most meshes have no fan to walk. `ends` has a
 * zero for each vertex. */
static bool link_crowded_ends(sv_surface *surface, uint32_t *ends) {
    bool *crowded = array_of_zeros(surface->vertex_count, sizeof *crowded);
    if (crowded == NULL) {
        return false;
    }
    bool any_crowded = false;
    for (uint32_t end = 0; end < 2 * surface->boundary_count; end++) {
        uint32_t vertex = vertex_at_end(surface, end);
        if (++ends[vertex] > 2) {
            crowded[vertex] = true;
            any_crowded = true;
        }
    }
    bool done = !any_crowded || sv_boundary_link_fans(surface, crowded);
    free(crowded);
    return done;
}

/* Pairs the unlinked ends that share a vertex. `waiting` has room for each vertex. */
static void link_loose_ends(sv_surface *surface, uint32_t *waiting, bool only_head_to_tail) {
    memset(waiting, 0xFF, surface->vertex_count * sizeof *waiting);
    for (uint32_t end = 0; end < 2 * surface->boundary_count; end++) {
        if (surface->links[end] != SV_NONE) {
            continue;
        }
        uint32_t *other = &waiting[vertex_at_end(surface, end)];
        if (*other == SV_NONE) {
            *other = end;
        } else if (!only_head_to_tail || *other % 2 != end % 2) {
            link_ends(surface, end, *other);
            *other = SV_NONE;
        }
    }
}

bool sv_boundary_link(sv_surface *surface) {
    surface->links = array_of_none((size_t)2 * surface->boundary_count);
    uint32_t *by_vertex = array_of_zeros(surface->vertex_count, sizeof *by_vertex);
    bool done =
        surface->links != NULL && by_vertex != NULL && link_crowded_ends(surface, by_vertex);
    if (done) {
        /* An outline carries on past the foot of a fin, with its winding where there is a choice.
         */
        link_loose_ends(surface, by_vertex, true);
        link_loose_ends(surface, by_vertex, false);
    }
    free(by_vertex);
    return done;
}
