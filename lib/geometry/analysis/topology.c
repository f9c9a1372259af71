/* Which triangles count, how they connect, and the order of the steps that find the loops. */
#include "geometry/analysis/topology.h"

#include "geometry/base/arrays.h"
#include "geometry/base/prefetch.h"
#include "geometry/base/sets.h"

static sv_triangle *weld_triangles(const sv_mesh_data *data, const uint32_t *groups) {
    sv_triangle *welded = array_of_zeros(data->triangle_count, sizeof *welded);
    for (uint32_t t = 0; welded != NULL && t < data->triangle_count; t++) {
        welded[t] = weld_triangle(groups, data->triangles[t]);
    }
    return welded;
}

static inline uint32_t root_or_self(uint32_t *components, uint32_t vertex) {
    return components[vertex] == SV_NONE ? vertex : sets_find(components, vertex);
}

/* Joins the corners' sets, and returns the root. Most triangles only add a vertex, if that, to the
 * set of the one before, whose root is `latest`. */
static uint32_t join_corners(uint32_t *components, sv_triangle triangle, uint32_t latest) {
    const uint32_t *v = triangle.v;
    uint32_t a = components[v[0]];
    uint32_t b = components[v[1]];
    uint32_t c = components[v[2]];
    bool are_new_or_latest = ((a == latest) | (a == SV_NONE)) & ((b == latest) | (b == SV_NONE)) &
                             ((c == latest) | (c == SV_NONE));
    uint32_t root = latest;
    if (!are_new_or_latest || (a & b & c) == SV_NONE ||
        lower_of(v[0], lower_of(v[1], v[2])) < latest) {
        a = root_or_self(components, v[0]);
        b = root_or_self(components, v[1]);
        c = root_or_self(components, v[2]);
        root = lower_of(a, lower_of(b, c));
        components[a] = components[b] = components[c] = root;
    }
    components[v[0]] = components[v[1]] = components[v[2]] = root;
    return root;
}

/* Ignores the degenerate triangles, and joins the corners of the others. `components` starts as
 * SV_NONE, and stays so for a vertex of no triangle that counts. */
static void find_components(const sv_surface *surface, uint32_t *components, sv_topology *counts) {
    const sv_triangle *triangles = surface->triangles;
    uint32_t triangle_count = surface->triangle_count;
    uint32_t latest = SV_NONE;
    for (uint32_t t = 0; t < triangle_count; t++) {
        if (t + PREFETCH_TRIANGLES < triangle_count) {
            prefetch_by_corner(components, triangles[t + PREFETCH_TRIANGLES]);
        }
        if (is_degenerate(triangles[t])) {
            surface->ignored[t] = true;
            counts->degenerate_triangles++;
        } else {
            latest = join_corners(components, triangles[t], latest);
        }
    }
    sets_flatten(components, surface->vertex_count);
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        counts->vertices += components[v] != SV_NONE;
        counts->components += components[v] == v;
    }
}

static bool choose_triangles(sv_surface *surface, sv_mesh_analysis *analysis) {
    surface->ignored = array_of_zeros(surface->triangle_count, sizeof *surface->ignored);
    uint32_t *components = array_of_none(surface->vertex_count);
    bool done = surface->ignored != NULL && components != NULL;
    if (done) {
        find_components(surface, components, &analysis->topology);
        done = sv_topology_drop_twins(surface, components, analysis);
    }
    free(components);
    return done;
}

bool sv_topology_analyze(const sv_mesh_data *data, sv_mesh_analysis *analysis) {
    sv_triangle *welded = analysis->groups != NULL ? weld_triangles(data, analysis->groups) : NULL;
    if (analysis->groups != NULL && welded == NULL) {
        return false;
    }
    sv_surface surface = {.triangles = welded != NULL ? welded : data->triangles,
                          .vertex_count = data->vertex_count,
                          .triangle_count = data->triangle_count};
    sv_topology *counts = &analysis->topology;
    bool done = choose_triangles(&surface, analysis) && sv_topology_match_edges(&surface, counts) &&
                sv_boundary_link(&surface);
    free(surface.ignored);
    done = done && sv_boundary_trace(&surface, analysis);
    free(surface.boundary);
    free(surface.links);
    free(welded);

    counts->triangles =
        data->triangle_count - counts->degenerate_triangles - counts->duplicate_triangles;
    counts->euler = (int32_t)((int64_t)counts->vertices - counts->edges + counts->triangles);
    return done;
}
