/* Reading, measuring and checking an edge list. */
#include "geometry/lists/edge_list_internal.h"

#include "geometry/base/fail.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/transform_internal.h"

#include <selvage/boundary.h>

/* Lengths that differ by less than this share of either are equal. */
static const double LENGTH_TIE = 1e-11;

sv_status sv_edge_id_check(const sv_mesh *mesh, uint32_t edge, sv_error *error) {
    uint32_t count = mesh->analysis.topology.boundary_edges;
    if (count == 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "there is no edge %u: the mesh is closed, so it has no boundary", edge);
    }
    if (edge >= count) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "there is no edge %u; the mesh's boundary edges are 0 to %u", edge,
                       count - 1);
    }
    return SV_OK;
}

/* 1 - t. A short decimal is subtracted as a decimal, so that a trim of 0.1 turns into 0.9 and back
 * into exactly 0.1. */
static double from_other_end(double t) {
    const double unit = 1e15;
    double digits = round(t * unit);
    return digits / unit == t ? (unit - digits) / unit : 1 - t;
}

/* The trims must hold for the reversed list too, where 1 - t may round a sliver away. */
static sv_status check_trims(const sv_edge_list *list, sv_error *error) {
    if (!(list->start_t >= 0 && list->start_t < 1 && 1 - list->end_t < 1 && list->end_t <= 1)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "start_t is %g and end_t is %g; start_t must be from 0 to below 1, and "
                       "end_t from above 0 to 1",
                       list->start_t, list->end_t);
    }
    if (list->count == 1 && from_other_end(list->end_t) >= from_other_end(list->start_t)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the list has no length; on a single edge, start_t must be below end_t");
    }
    return SV_OK;
}

static uint32_t most_edges(const sv_loop *loop, const sv_edge_list *list) {
    if (loop->closed) {
        return loop->edge_count + (list->end_t <= list->start_t);
    }
    uint32_t offset = list->first_edge - loop->first_edge;
    return list->reversed ? offset + 1 : loop->edge_count - offset;
}

sv_status sv_edge_list_check(const sv_mesh *mesh, const sv_edge_list *list, sv_error *error) {
    sv_status status = sv_edge_id_check(mesh, list->first_edge, error);
    if (status == SV_OK) {
        status = check_trims(list, error);
    }
    if (status != SV_OK) {
        return status;
    }
    uint32_t loop = sv_boundary_loop_of(mesh, list->first_edge);
    if (list->loop != loop) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "edge %u is on loop %u, not on loop %u",
                       list->first_edge, loop, list->loop);
    }
    uint32_t most = most_edges(&mesh->analysis.loops[loop], list);
    if (list->count == 0 || list->count > most) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "count is %u; from edge %u it must be 1 to %u, to stay on the loop and "
                       "cover no stretch twice",
                       list->count, list->first_edge, most);
    }
    return SV_OK;
}

sv_listed_edge sv_edge_list_edge(const sv_mesh *mesh, const sv_edge_list *list, uint32_t index) {
    const sv_loop *loop = &mesh->analysis.loops[list->loop];
    uint32_t steps = list->reversed ? loop->edge_count - index : index;
    uint32_t offset = (list->first_edge - loop->first_edge + steps) % loop->edge_count;
    uint32_t id = loop->first_edge + offset;
    sv_edge edge = mesh->analysis.edges[id];
    if (list->reversed) {
        return (sv_listed_edge){id, edge.v2, edge.v1, edge.triangle};
    }
    return (sv_listed_edge){id, edge.v1, edge.v2, edge.triangle};
}

sv_vec3 sv_edge_list_point(const sv_panel *panel, const sv_edge_list *list, uint32_t index) {
    bool is_end = index == list->count;
    sv_listed_edge edge = sv_edge_list_edge(panel->mesh, list, is_end ? index - 1 : index);
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    sv_vec3 point = vertices[edge.v1];
    if (index == 0 || is_end) {
        point = vec3_lerp(point, vertices[edge.v2], is_end ? list->end_t : list->start_t);
    }
    return sv_transform_point(&panel->transform, point);
}

/* The world length of the part of an edge that the list covers. */
static double covered_length(const sv_panel *panel, const sv_edge_list *list, uint32_t index) {
    sv_listed_edge edge = sv_edge_list_edge(panel->mesh, list, index);
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    double from = index == 0 ? list->start_t : 0;
    double to = index + 1 == list->count ? list->end_t : 1;
    return (to - from) * world_distance(&panel->transform, vertices[edge.v1], vertices[edge.v2]);
}

/* Only the two end edges can be trimmed. Stepping through the others saves a division for each. */
double sv_edge_list_length(const sv_panel *panel, const sv_edge_list *list) {
    if (list->count == 0) {
        return 0;
    }
    const sv_loop *loop = &panel->mesh->analysis.loops[list->loop];
    const sv_edge *edges = &panel->mesh->analysis.edges[loop->first_edge];
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    uint32_t step = list->reversed ? loop->edge_count - 1 : 1;
    uint32_t offset = list->first_edge - loop->first_edge;
    double length = covered_length(panel, list, 0);
    for (uint32_t index = 1; index + 1 < list->count; index++) {
        offset += step;
        offset -= offset >= loop->edge_count ? loop->edge_count : 0;
        sv_edge edge = edges[offset];
        length += world_distance(&panel->transform, vertices[edge.v1], vertices[edge.v2]);
    }
    return list->count > 1 ? length + covered_length(panel, list, list->count - 1) : length;
}

sv_vec3 sv_edge_list_point_at(const sv_panel *panel, const sv_edge_list *list, double share) {
    double left = share * sv_edge_list_length(panel, list);
    for (uint32_t index = 0; index < list->count; index++) {
        double length = covered_length(panel, list, index);
        if (left < length) {
            return vec3_lerp(sv_edge_list_point(panel, list, index),
                             sv_edge_list_point(panel, list, index + 1), left / length);
        }
        left -= length;
    }
    return sv_edge_list_point(panel, list, list->count);
}

bool sv_edge_list_is_shorter(const sv_panel *panel, const sv_edge_list *a, const sv_edge_list *b) {
    sv_vec3 axis_lengths = matrix_axis_lengths(panel->transform.matrix);
    /* Each of the four trims may come from a world point. */
    double rounding = 4 * rounding_of_world_point(matrix_column(panel->transform.matrix, 3));
    const sv_edge_list *lists[2] = {a, b};
    double lengths[2] = {0, 0};
    uint32_t measured[2] = {0, 0};
    for (;;) {
        bool a_is_behind = lengths[0] * (1 + LENGTH_TIE) + rounding < lengths[1];
        size_t next = a_is_behind ? 0 : 1;
        if (measured[next] == lists[next]->count) {
            return a_is_behind;
        }
        uint32_t vertex = sv_edge_list_edge(panel->mesh, lists[next], measured[next]).v2;
        rounding += rounding_of_point(panel->mesh->data.vertices[vertex], axis_lengths);
        lengths[next] += covered_length(panel, lists[next], measured[next]++);
    }
}

bool sv_edge_list_is_closed(const sv_mesh *mesh, const sv_edge_list *list) {
    const sv_loop *loop = &mesh->analysis.loops[list->loop];
    if (list->count > loop->edge_count) {
        return list->start_t == list->end_t;
    }
    return loop->closed && list->count == loop->edge_count && list->start_t == 0 &&
           list->end_t == 1;
}

sv_edge_list sv_edge_list_reverse(const sv_mesh *mesh, const sv_edge_list *list) {
    return (sv_edge_list){
        .loop = list->loop,
        .first_edge = sv_edge_list_edge(mesh, list, list->count - 1).id,
        .count = list->count,
        .reversed = !list->reversed,
        .start_t = from_other_end(list->end_t),
        .end_t = from_other_end(list->start_t),
    };
}

sv_edge_list sv_edge_list_of_run(const sv_mesh *mesh, uint32_t loop, uint32_t offset,
                                 uint32_t count, bool reverse) {
    uint32_t first_edge = mesh->analysis.loops[loop].first_edge + offset;
    sv_edge_list list = {.loop = loop, .first_edge = first_edge, .count = count, .end_t = 1};
    return reverse ? sv_edge_list_reverse(mesh, &list) : list;
}
