/* Places on loops, and the lists that run between them. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/lists/spot.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/transform_internal.h"

#include <selvage/boundary.h>

#include <math.h>

/* An edge that is itself as short as rounding keeps its two ends apart. */
static const double WIDEST_TOLERANCE = 1e-3;

double sv_place_rounding(const sv_panel *panel, uint32_t edge) {
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    const double *matrix = panel->transform.matrix;
    sv_edge ends = panel->mesh->analysis.edges[edge];
    sv_vec3 extent =
        vec3_add(vec3_magnitudes(vertices[ends.v1]), vec3_magnitudes(vertices[ends.v2]));
    return rounding_of_point(extent, matrix_axis_lengths(matrix)) +
           2 * rounding_of_world_point(matrix_column(matrix, 3));
}

double sv_place_tolerance(const sv_panel *panel, uint32_t edge) {
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    sv_edge ends = panel->mesh->analysis.edges[edge];
    double length = world_distance(&panel->transform, vertices[ends.v1], vertices[ends.v2]);
    return fmax(SV_SAME_PLACE, fmin(sv_place_rounding(panel, edge) / length, WIDEST_TOLERANCE));
}

sv_place sv_place_at_vertex(uint32_t vertex) {
    return (sv_place){.vertex = vertex, .edge = SV_NONE};
}

sv_place sv_place_on_edge(uint32_t edge, double t) {
    return (sv_place){.vertex = SV_NONE, .edge = edge, .t = t};
}

/* `offset` may be the loop's edge count. */
static uint32_t vertex_at(const sv_mesh *mesh, const sv_loop *loop, uint32_t offset) {
    const sv_edge *edges = mesh->analysis.edges + loop->first_edge;
    return offset < loop->edge_count ? edges[offset].v1 : edges[offset - 1].v2;
}

static bool find_vertex(const sv_mesh *mesh, uint32_t loop_index, uint32_t vertex, sv_spot *spot) {
    const sv_loop *loop = &mesh->analysis.loops[loop_index];
    for (uint32_t offset = 0; offset <= loop->edge_count; offset++) {
        if (vertex_at(mesh, loop, offset) == vertex) {
            *spot = (sv_spot){loop_index, offset, 0};
            return true;
        }
    }
    return false;
}

static sv_status locate_vertex(const sv_mesh *mesh, uint32_t vertex, sv_spot *spot,
                               sv_error *error) {
    if (vertex >= mesh->data.vertex_count) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "there is no vertex %u; the mesh's vertices are 0 to %u", vertex,
                       mesh->data.vertex_count - 1);
    }
    for (uint32_t loop = 0; loop < mesh->analysis.topology.boundary_loops; loop++) {
        if (find_vertex(mesh, loop, sv_group_of(&mesh->analysis, vertex), spot)) {
            return SV_OK;
        }
    }
    return SV_FAIL(error, SV_INVALID_ARGUMENT,
                   "vertex %u is not on the boundary; give an end of a boundary edge, or a point "
                   "to snap",
                   vertex);
}

static sv_status locate_on_edge(const sv_mesh *mesh, uint32_t edge, double t, sv_spot *spot,
                                sv_error *error) {
    sv_status status = sv_edge_id_check(mesh, edge, error);
    if (status != SV_OK) {
        return status;
    }
    if (!(t >= -SV_SAME_PLACE && t <= 1 + SV_SAME_PLACE)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "t is %g; it must be from 0 to 1", t);
    }
    uint32_t loop_index = sv_boundary_loop_of(mesh, edge);
    const sv_loop *loop = &mesh->analysis.loops[loop_index];
    *spot = (sv_spot){loop_index, edge - loop->first_edge, t <= SV_SAME_PLACE ? 0 : t};
    if (t >= 1 - SV_SAME_PLACE) {
        spot->t = 0;
        spot->offset = loop->closed ? (spot->offset + 1) % loop->edge_count : spot->offset + 1;
    }
    return SV_OK;
}

sv_status sv_place_locate(const sv_mesh *mesh, sv_place place, sv_spot *spot, sv_error *error) {
    if (place.vertex != SV_NONE) {
        return locate_vertex(mesh, place.vertex, spot, error);
    }
    return locate_on_edge(mesh, place.edge, place.t, spot, error);
}

sv_status sv_place_check(const sv_mesh *mesh, sv_place place, sv_error *error) {
    sv_spot spot;
    return sv_place_locate(mesh, place, &spot, error);
}

bool sv_spot_on_loop(const sv_mesh *mesh, sv_spot known, uint32_t loop, sv_spot *spot) {
    if (known.loop == loop) {
        *spot = known;
        return true;
    }
    uint32_t vertex = vertex_at(mesh, &mesh->analysis.loops[known.loop], known.offset);
    return known.t == 0 && find_vertex(mesh, loop, vertex, spot);
}

sv_spot sv_start_spot(const sv_mesh *mesh, const sv_edge_list *list) {
    sv_edge_list turned = sv_edge_list_reverse(mesh, list);
    sv_spot spot = {list->loop, 0, 0};
    locate_on_edge(mesh, list->first_edge, list->reversed ? turned.end_t : list->start_t, &spot,
                   NULL);
    return spot;
}

sv_spot sv_end_spot(const sv_mesh *mesh, const sv_edge_list *list) {
    sv_edge_list turned = sv_edge_list_reverse(mesh, list);
    sv_spot spot = {list->loop, 0, 0};
    locate_on_edge(mesh, turned.first_edge, list->reversed ? turned.start_t : list->end_t, &spot,
                   NULL);
    return spot;
}

double sv_edges_between(const sv_mesh *mesh, sv_spot from, sv_spot to, bool backwards) {
    const sv_loop *loop = &mesh->analysis.loops[from.loop];
    double edges = ((double)to.offset - from.offset + (to.t - from.t)) * (backwards ? -1 : 1);
    if (fabs(edges) <= SV_SAME_PLACE) {
        return 0;
    }
    return edges > 0 ? edges : edges + loop->edge_count + !loop->closed;
}

/* Lists from places: place to place, corner to corner, and right round. */

typedef struct route {
    sv_spot from, to;
    sv_spot via; /* `from` again when the way is free */
} route;

static bool is_same_spot(const sv_panel *panel, sv_spot a, sv_spot b) {
    if (a.offset != b.offset) {
        return false;
    }
    /* The end of an open run has no edge, but there both have t = 0. */
    uint32_t edge = panel->mesh->analysis.loops[a.loop].first_edge + a.offset;
    return a.t == b.t || fabs(a.t - b.t) <= sv_place_tolerance(panel, edge);
}

static bool comes_before(sv_spot a, sv_spot b) {
    return a.offset != b.offset ? a.offset < b.offset : a.t < b.t;
}

/* With the loop; right round it when the spots are equal. */
static sv_edge_list run_forwards(const sv_mesh *mesh, sv_spot from, sv_spot to) {
    uint32_t lap = comes_before(from, to) ? 0 : mesh->analysis.loops[from.loop].edge_count;
    uint32_t count = to.offset + lap - from.offset + (to.t > 0);
    sv_edge_list list = sv_edge_list_of_run(mesh, from.loop, from.offset, count, false);
    list.start_t = from.t;
    list.end_t = to.t > 0 ? to.t : 1;
    return list;
}

static sv_edge_list run_backwards(const sv_mesh *mesh, sv_spot from, sv_spot to) {
    sv_edge_list back = run_forwards(mesh, to, from);
    return sv_edge_list_reverse(mesh, &back);
}

sv_edge_list sv_run_between(const sv_mesh *mesh, sv_spot from, sv_spot to, bool backwards) {
    return backwards ? run_backwards(mesh, from, to) : run_forwards(mesh, from, to);
}

static bool passes_via_forwards(route way) {
    bool after_start = comes_before(way.from, way.via);
    bool before_end = comes_before(way.via, way.to);
    return comes_before(way.from, way.to) ? after_start && before_end : after_start || before_end;
}

static sv_status follow_route(const sv_panel *panel, route way, sv_edge_list *list,
                              sv_error *error) {
    const sv_mesh *mesh = panel->mesh;
    bool has_via = !is_same_spot(panel, way.via, way.from) && !is_same_spot(panel, way.via, way.to);
    if (is_same_spot(panel, way.from, way.to)) {
        if (!has_via) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT,
                           "from and to are the same place; give two, or another place as via to "
                           "go right round");
        }
        way.to = way.from;
    }
    bool forwards = comes_before(way.from, way.to);
    if (!mesh->analysis.loops[way.from.loop].closed) {
        if (has_via && passes_via_forwards(way) != forwards) {
            return SV_FAIL(error, SV_NOT_CONTIGUOUS,
                           "loop %u is not closed, and via is not between from and to; leave via "
                           "out",
                           way.from.loop);
        }
    } else if (has_via) {
        forwards = passes_via_forwards(way);
    } else {
        sv_edge_list with_loop = run_forwards(mesh, way.from, way.to);
        sv_edge_list against_loop = run_backwards(mesh, way.from, way.to);
        forwards = !sv_edge_list_is_shorter(panel, &against_loop, &with_loop);
    }
    *list = sv_run_between(mesh, way.from, way.to, !forwards);
    return SV_OK;
}

/* Loops that touch may share all of a route's places, and then the shortest list wins. */
static sv_status follow_on_best_loop(const sv_panel *panel, route known, sv_edge_list *list,
                                     sv_error *error) {
    const sv_mesh *mesh = panel->mesh;
    sv_error failure;
    sv_describe_error(&failure, SV_NOT_CONTIGUOUS,
                      "the places are on different loops; give places on one, or make a list for "
                      "each loop");
    sv_edge_list best = {0};
    for (uint32_t loop = 0; loop < mesh->analysis.topology.boundary_loops; loop++) {
        route way;
        sv_edge_list found;
        if (sv_spot_on_loop(mesh, known.from, loop, &way.from) &&
            sv_spot_on_loop(mesh, known.to, loop, &way.to) &&
            sv_spot_on_loop(mesh, known.via, loop, &way.via) &&
            follow_route(panel, way, &found, &failure) == SV_OK &&
            (best.count == 0 || sv_edge_list_is_shorter(panel, &found, &best))) {
            best = found;
        }
    }
    if (best.count == 0) {
        return SV_FAIL(error, failure.status, "%s", failure.message);
    }
    *list = best;
    return SV_OK;
}

sv_status sv_edge_list_between(const sv_panel *panel, sv_place from, sv_place to,
                               const sv_place *via, sv_edge_list *list, sv_error *error) {
    route known;
    sv_status status = sv_place_locate(panel->mesh, from, &known.from, error);
    if (status == SV_OK) {
        status = sv_place_locate(panel->mesh, to, &known.to, error);
    }
    if (status == SV_OK) {
        status = sv_place_locate(panel->mesh, via != NULL ? *via : from, &known.via, error);
    }
    return status == SV_OK ? follow_on_best_loop(panel, known, list, error) : status;
}

/* The vertices in `vertices`, which ascend; or, when that is NULL, the turns above `angle`. */
typedef struct corner_set {
    const uint32_t *vertices;
    size_t count;
    double angle;
} corner_set;

static int compare_vertices(const void *a, const void *b) {
    return compare_indices(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* `offset` may run past the loop's last edge. */
static bool starts_side(const sv_panel *panel, const sv_loop *loop, uint32_t offset,
                        corner_set corners) {
    offset %= loop->edge_count;
    if (offset == 0 && !loop->closed) {
        return true;
    }
    if (corners.vertices == NULL) {
        return sv_boundary_is_corner(panel, loop->first_edge + offset, corners.angle);
    }
    uint32_t vertex = vertex_at(panel->mesh, loop, offset);
    return bsearch(&vertex, corners.vertices, corners.count, sizeof vertex, compare_vertices) !=
           NULL;
}

/* The offset of the side that holds the edge at `offset`; 0 on a loop without corners. */
static uint32_t start_of_side(const sv_panel *panel, const sv_loop *loop, uint32_t offset,
                              corner_set corners) {
    for (uint32_t back = 0; back < loop->edge_count; back++) {
        uint32_t start = (offset + loop->edge_count - back) % loop->edge_count;
        if (starts_side(panel, loop, start, corners)) {
            return start;
        }
    }
    return 0;
}

static sv_edge_list side_around(const sv_panel *panel, sv_spot spot, corner_set corners,
                                bool reverse) {
    const sv_loop *loop = &panel->mesh->analysis.loops[spot.loop];
    /* No side starts at the end of an open run, so that takes the last. */
    uint32_t offset = spot.offset < loop->edge_count ? spot.offset : spot.offset - 1;
    uint32_t start = start_of_side(panel, loop, offset, corners);
    uint32_t count = 1;
    while (count < loop->edge_count && !starts_side(panel, loop, start + count, corners)) {
        count++;
    }
    return sv_edge_list_of_run(panel->mesh, spot.loop, start, count, reverse);
}

sv_status sv_edge_list_side(const sv_panel *panel, sv_place place, double corner_angle,
                            bool reverse, sv_edge_list *list, sv_error *error) {
    sv_spot spot;
    sv_status status = sv_corner_rule_check((sv_corner_rule){.angle = corner_angle}, error);
    if (status == SV_OK) {
        status = sv_place_locate(panel->mesh, place, &spot, error);
    }
    if (status == SV_OK) {
        *list = side_around(panel, spot, (corner_set){.angle = corner_angle}, reverse);
    }
    return status;
}

sv_status sv_edge_list_side_by_rule(const sv_panel *panel, sv_place place, sv_corner_rule rule,
                                    bool reverse, sv_edge_list *list, sv_error *error) {
    if (rule.span == 0) {
        return sv_edge_list_side(panel, place, rule.angle, reverse, list, error);
    }
    sv_spot spot;
    sv_status status = sv_place_locate(panel->mesh, place, &spot, error);
    if (status != SV_OK) {
        return status;
    }
    uint32_t *corners = array_of_none(panel->mesh->analysis.loops[spot.loop].edge_count);
    if (corners == NULL) {
        return sv_fail_out_of_memory(error);
    }
    uint32_t count;
    status = sv_boundary_corners(panel, spot.loop, rule, corners, &count, error);
    if (status == SV_OK) {
        status =
            sv_edge_list_side_by_corners(panel->mesh, place, corners, count, reverse, list, error);
    }
    free(corners);
    return status;
}

sv_status sv_edge_list_side_by_corners(const sv_mesh *mesh, sv_place place, const uint32_t *corners,
                                       size_t corner_count, bool reverse, sv_edge_list *list,
                                       sv_error *error) {
    for (size_t i = 0; i < corner_count; i++) {
        if (corners[i] >= mesh->data.vertex_count) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT,
                           "a corner is vertex %u, but the mesh has %u vertices", corners[i],
                           mesh->data.vertex_count);
        }
    }
    sv_spot spot;
    sv_status status = sv_place_locate(mesh, place, &spot, error);
    if (status != SV_OK) {
        return status;
    }
    uint32_t *groups = array_of_zeros(corner_count + 1, sizeof *groups);
    if (groups == NULL) {
        return sv_fail_out_of_memory(error);
    }
    for (size_t i = 0; i < corner_count; i++) {
        groups[i] = sv_group_of(&mesh->analysis, corners[i]);
    }
    qsort(groups, corner_count, sizeof *groups, compare_vertices);
    sv_panel panel = {mesh, sv_transform_identity()};
    *list =
        side_around(&panel, spot, (corner_set){.vertices = groups, .count = corner_count}, reverse);
    free(groups);
    return SV_OK;
}

sv_status sv_edge_list_whole_loop(const sv_mesh *mesh, sv_place start, bool reverse,
                                  sv_edge_list *list, sv_error *error) {
    sv_spot spot;
    sv_status status = sv_place_locate(mesh, start, &spot, error);
    if (status != SV_OK) {
        return status;
    }
    const sv_loop *loop = &mesh->analysis.loops[spot.loop];
    if (loop->closed) {
        *list = sv_run_between(mesh, spot, spot, reverse);
    } else {
        *list = sv_edge_list_of_run(mesh, spot.loop, 0, loop->edge_count, reverse);
    }
    return SV_OK;
}
