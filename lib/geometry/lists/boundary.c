/* Lengths and corners of boundary loops. Edges are transformed as vectors, so a panel's position
 * adds no rounding. */
#include <selvage/boundary.h>

#include "geometry/mesh_internal.h"
#include "geometry/space/transform_internal.h"

#include <float.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

/* In radians: by how much a turn may exceed the limit and still count as on it. */
#define LEAST_SLACK 1e-10
#define MOST_SLACK 1e-6

typedef struct heading {
    sv_vec3 direction; /* of unit length, in the world */
    double slack;      /* how far the rounding of the edge's ends may have turned it, in radians */
} heading;

uint32_t sv_boundary_loop_of(const sv_mesh *mesh, uint32_t edge) {
    uint32_t low = 0;
    uint32_t high = mesh->analysis.topology.boundary_loops;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (mesh->analysis.loops[middle].first_edge <= edge) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

double sv_boundary_loop_length(const sv_panel *panel, uint32_t loop) {
    const sv_mesh *mesh = panel->mesh;
    sv_loop run = mesh->analysis.loops[loop];
    double length = 0;
    for (uint32_t i = 0; i < run.edge_count; i++) {
        sv_edge edge = mesh->analysis.edges[run.first_edge + i];
        length += world_distance(&panel->transform, mesh->data.vertices[edge.v1],
                                 mesh->data.vertices[edge.v2]);
    }
    return isnan(length) ? INFINITY : length; /* only overflow makes a NaN */
}

/* False for an edge of no length. */
static bool heading_of(const sv_panel *panel, uint32_t edge, heading *found) {
    const sv_mesh *mesh = panel->mesh;
    sv_vec3 start = mesh->data.vertices[mesh->analysis.edges[edge].v1];
    sv_vec3 end = mesh->data.vertices[mesh->analysis.edges[edge].v2];
    sv_vec3 along = vec3_sub(end, start);
    if (!vec3_is_finite(along)) {
        along = vec3_sub(vec3_scale(end, 0.5), vec3_scale(start, 0.5));
    }
    sv_vec3 unit;
    if (!vec3_normalize(along, &unit)) {
        return false;
    }
    double rounding = 4 * DBL_EPSILON * (vec3_length(start) / vec3_length(along));
    found->slack = fmin(LEAST_SLACK + rounding, MOST_SLACK);
    return vec3_normalize(matrix_times_vector(panel->transform.matrix, unit), &found->direction);
}

/* The heading of the nearest earlier edge that has a length. */
static bool heading_before(const sv_panel *panel, uint32_t edge, heading *found) {
    sv_loop loop = panel->mesh->analysis.loops[sv_boundary_loop_of(panel->mesh, edge)];
    uint32_t offset = edge - loop.first_edge;
    uint32_t earlier_edges = loop.closed ? loop.edge_count - 1 : offset;
    for (uint32_t back = 1; back <= earlier_edges; back++) {
        uint32_t earlier = loop.first_edge + (offset + loop.edge_count - back) % loop.edge_count;
        if (heading_of(panel, earlier, found)) {
            return true;
        }
    }
    return false;
}

/* Of several vertices in a row at one place, only the last can be a corner. So a turn is named
 * once, and asking about every edge of a loop takes linear time. */
bool sv_boundary_is_corner(const sv_panel *panel, uint32_t edge, double corner_angle) {
    heading out;
    heading in;
    if (!heading_of(panel, edge, &out) || !heading_before(panel, edge, &in)) {
        return false;
    }
    double turn = atan2(vec3_length(vec3_cross(in.direction, out.direction)),
                        vec3_dot(in.direction, out.direction));
    return turn > corner_angle * RADIANS_PER_DEGREE + in.slack + out.slack;
}
