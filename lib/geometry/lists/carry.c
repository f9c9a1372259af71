/* Carrying lists, a loop at a time. All ends on a loop go through one rising map of positions, so
 * lists keep their order, and those that touched still touch. */
#include <selvage/carry.h>

#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector.h"
#include "geometry/lists/contour_match.h"
#include "geometry/mesh_internal.h"

/* How far the two corners of a loop's box may move in all, in units of the mesh's bounds. It is
 * less where loops were added or removed, because a neighbour could then pass for the loop. */
static const double FARTHEST_LOOP = 0.6;
static const double FARTHEST_AMONG_OTHERS = 0.1;

/* Another loop must be this many times as far as the one that is taken. */
static const double LOOP_MARGIN = 1.5;

/* Trims are rounded to 12 decimals, which reversing a list keeps exactly. */
static const double TRIM_STEPS = 1e12;

typedef struct piece {
    const sv_marked_mesh *marked;
    uint8_t *marks;
    sv_box *loop_boxes; /* in units of the mesh's bounds */
    uint32_t loop_count;
} piece;

typedef struct carrying {
    piece from, to;
    const sv_edge_list *lists;
    sv_edge_list *carried; /* a count of 0 until a list is carried */
    uint32_t count;
    uint32_t current; /* the list that a failure is blamed on */
    double *ends;     /* room for two positions for each list */
    bool has_same_triangles;
    bool has_same_vertices;
    uint32_t *edges_by_triangle; /* made when it is first needed */
    uint32_t outer_loop;         /* SV_NONE once it is known to lie the same way in both meshes */
    sv_job *job;
    sv_error *error;
} carrying;

typedef struct loop_pair {
    uint32_t to_loop;
    sv_contour from, to[2];
    sv_contour_match match;
} loop_pair;

static bool is_same_edge(const sv_mesh *from, uint32_t from_edge, const sv_mesh *to,
                         uint32_t to_edge) {
    sv_edge a = from->analysis.edges[from_edge];
    sv_edge b = to->analysis.edges[to_edge];
    int shared_ends = 0;
    for (int corner = 0; corner < 3 && a.triangle == b.triangle; corner++) {
        uint32_t vertex = from->data.triangles[a.triangle].v[corner];
        uint32_t in_from = sv_group_of(&from->analysis, vertex);
        uint32_t in_to = sv_group_of(&to->analysis, vertex);
        shared_ends += (in_from == a.v1 && in_to == b.v1) || (in_from == a.v2 && in_to == b.v2);
    }
    return shared_ends == 2;
}

/* For meshes with the same triangles, whose edge ids may still differ. False if the loop is not in
 * the new mesh, as when its vertices weld differently. */
static bool keep_edges(carrying *c, uint32_t loop) {
    const sv_mesh *from = c->from.marked->mesh;
    const sv_mesh *to = c->to.marked->mesh;
    sv_loop old = from->analysis.loops[loop];
    uint32_t edge_count = to->analysis.topology.boundary_edges;
    uint32_t first = 0;
    while (first < edge_count && !is_same_edge(from, old.first_edge, to, first)) {
        first++;
    }
    if (first == edge_count) {
        return false;
    }
    uint32_t to_loop = sv_boundary_loop_of(to, first);
    sv_loop run = to->analysis.loops[to_loop];
    uint32_t shift = first - run.first_edge;
    bool is_same = run.edge_count == old.edge_count && run.closed == old.closed;
    for (uint32_t i = 0; is_same && i < old.edge_count; i++) {
        uint32_t edge = run.first_edge + (shift + i) % run.edge_count;
        is_same = is_same_edge(from, old.first_edge + i, to, edge);
    }
    for (uint32_t i = 0; is_same && i < c->count; i++) {
        if (c->lists[i].loop == loop) {
            uint32_t offset = shift + c->lists[i].first_edge - old.first_edge;
            offset -= offset >= run.edge_count ? run.edge_count : 0;
            c->carried[i] = c->lists[i];
            c->carried[i].loop = to_loop;
            c->carried[i].first_edge = run.first_edge + offset;
        }
    }
    return is_same;
}

/* For the same mesh, welded further. Loops may have merged, and the edges of cracks have gone. */

/* The ids of the new mesh's boundary edges, with three places for each triangle. */
static uint32_t *list_edges_by_triangle(const sv_mesh *mesh) {
    uint32_t *ids = array_of_none(3 * (size_t)mesh->data.triangle_count);
    for (uint32_t id = 0; ids != NULL && id < mesh->analysis.topology.boundary_edges; id++) {
        uint32_t *own = &ids[3 * (size_t)mesh->analysis.edges[id].triangle];
        own[(own[0] != SV_NONE) + (own[1] != SV_NONE)] = id;
    }
    return ids;
}

static uint32_t find_same_edge(const carrying *c, sv_listed_edge edge) {
    const uint32_t *ids = &c->edges_by_triangle[3 * (size_t)edge.triangle];
    for (size_t i = 0; i < 3 && ids[i] != SV_NONE; i++) {
        if (is_same_edge(c->from.marked->mesh, edge.id, c->to.marked->mesh, ids[i])) {
            return ids[i];
        }
    }
    return SV_NONE;
}

/* False unless the list's edges that are still on the boundary make one run. */
static bool keep_remaining_edges(const carrying *c, const sv_edge_list *list, sv_edge_list *kept) {
    const sv_mesh *to = c->to.marked->mesh;
    *kept = (sv_edge_list){.reversed = list->reversed};
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t id = find_same_edge(c, sv_edge_list_edge(c->from.marked->mesh, list, i));
        if (id == SV_NONE) {
            continue;
        }
        if (kept->count == 0) {
            kept->loop = sv_boundary_loop_of(to, id);
            kept->first_edge = id;
            kept->start_t = i == 0 ? list->start_t : 0;
        } else if (kept->count > to->analysis.loops[kept->loop].edge_count ||
                   sv_edge_list_edge(to, kept, kept->count).id != id) {
            return false;
        }
        kept->count++;
        kept->end_t = i + 1 == list->count ? list->end_t : 1;
    }
    return sv_edge_list_check(to, kept, NULL) == SV_OK;
}

static bool is_welded_further(const carrying *c) {
    return c->to.marked->mesh->analysis.topology.vertices <
           c->from.marked->mesh->analysis.topology.vertices;
}

static sv_status carry_to_other_weld(carrying *c) {
    if (c->edges_by_triangle == NULL) {
        c->edges_by_triangle = list_edges_by_triangle(c->to.marked->mesh);
    }
    if (c->edges_by_triangle == NULL || !job_advance(c->job, c->lists[c->current].count)) {
        return job_fail(c->job, c->error);
    }
    if (!keep_remaining_edges(c, &c->lists[c->current], &c->carried[c->current])) {
        return SV_FAIL(c->error, SV_NO_CORRESPONDENCE,
                       "it lies along a crack, which is no border in the new mesh");
    }
    return SV_OK;
}

/* The loop whose box is nearest to `box`. SV_NONE if it is beyond `limit`, or has a close rival. */
static uint32_t nearest_loop(const piece *among, sv_box box, double limit) {
    uint32_t best = SV_NONE;
    double least = INFINITY;
    double second = INFINITY;
    for (uint32_t loop = 0; loop < among->loop_count; loop++) {
        sv_box other = among->loop_boxes[loop];
        double distance = vec3_distance(box.min, other.min) + vec3_distance(box.max, other.max);
        second = fmin(second, fmax(least, distance));
        if (distance < least) {
            least = distance;
            best = loop;
        }
    }
    return least <= limit && second > LOOP_MARGIN * least ? best : SV_NONE;
}

static uint32_t find_counterpart(const carrying *c, uint32_t loop) {
    if (c->from.loop_count == 1 && c->to.loop_count == 1) {
        return 0;
    }
    double limit = c->from.loop_count == c->to.loop_count ? FARTHEST_LOOP : FARTHEST_AMONG_OTHERS;
    uint32_t found = nearest_loop(&c->to, c->from.loop_boxes[loop], limit);
    bool is_mutual =
        found != SV_NONE && nearest_loop(&c->from, c->to.loop_boxes[found], limit) == loop;
    return is_mutual ? found : SV_NONE;
}

static void loop_pair_free(loop_pair *pair) {
    free(pair->from.vertices);
    free(pair->to[0].vertices);
    free(pair->to[1].vertices);
    free(pair->match.knots);
}

/* Free the pair whatever the outcome. */
static sv_status pair_loop(const carrying *c, uint32_t loop, loop_pair *pair) {
    *pair = (loop_pair){.to_loop = find_counterpart(c, loop)};
    if (pair->to_loop == SV_NONE) {
        return SV_FAIL(c->error, SV_NO_CORRESPONDENCE,
                       "the new mesh has no boundary loop in the place of loop %u", loop);
    }
    if (!sv_contour_measure(c->from.marked, c->from.marks, loop, false, &pair->from) ||
        !sv_contour_measure(c->to.marked, c->to.marks, pair->to_loop, false, &pair->to[0]) ||
        !sv_contour_measure(c->to.marked, c->to.marks, pair->to_loop, true, &pair->to[1])) {
        return sv_fail_out_of_memory(c->error);
    }
    return sv_contours_match(&pair->from, pair->to, c->job, &pair->match, c->error);
}

/* Loops are paired by their places, which in a turned piece would confuse one hole with another. */
static sv_status require_unturned(carrying *c) {
    loop_pair pair;
    sv_status status = pair_loop(c, c->outer_loop, &pair);
    if (status == SV_OK && pair.match.is_turned) {
        status = SV_FAIL(c->error, SV_NO_CORRESPONDENCE,
                         "the new mesh is turned or mirrored, so its holes cannot be paired");
    }
    loop_pair_free(&pair);
    c->outer_loop = SV_NONE;
    return status;
}

static double position_on_edge(const sv_contour *contour, uint32_t edge, double t) {
    const sv_contour_vertex *start = &contour->vertices[edge];
    double position = (1 - t) * start[0].position + t * start[1].position;
    return contour->closed && position >= 1 ? 0 : position;
}

/* The positions of a list's two ends, in the loop's direction. */
static void find_ends(const sv_mesh *mesh, const sv_contour *contour, const sv_edge_list *list,
                      double ends[2]) {
    sv_edge_list run = list->reversed ? sv_edge_list_reverse(mesh, list) : *list;
    uint32_t first = run.first_edge - mesh->analysis.loops[run.loop].first_edge;
    ends[0] = position_on_edge(contour, first, run.start_t);
    ends[1] = position_on_edge(contour, (first + run.count - 1) % contour->edge_count, run.end_t);
}

static sv_contour_place carry_end(const loop_pair *pair, double position) {
    const sv_contour *to = &pair->to[pair->match.backwards];
    sv_contour_place place = sv_contour_locate(to, sv_match_position(&pair->match, position));
    place.t = round(place.t * TRIM_STEPS) / TRIM_STEPS;
    return place;
}

static sv_status carry_list(const carrying *c, const loop_pair *pair, uint32_t index) {
    const sv_mesh *from = c->from.marked->mesh;
    const sv_mesh *to = c->to.marked->mesh;
    const sv_edge_list *list = &c->lists[index];
    sv_loop loop = to->analysis.loops[pair->to_loop];
    double ends[2];
    find_ends(from, &pair->from, list, ends);
    sv_contour_place start = carry_end(pair, ends[0]);
    sv_contour_place end = carry_end(pair, ends[1]);
    bool is_point = start.edge == end.edge && start.t == end.t;
    bool wraps = end.edge < start.edge || (end.edge == start.edge && end.t < start.t) ||
                 (is_point && list->count >= pair->from.edge_count);
    bool backwards = pair->match.backwards;
    sv_edge_list run = {
        .loop = pair->to_loop,
        .first_edge = loop.first_edge + (backwards ? loop.edge_count - 1 - start.edge : start.edge),
        .count = end.edge + (wraps ? loop.edge_count : 0) - start.edge + (end.t > 0),
        .reversed = backwards,
        .start_t = start.t,
        .end_t = end.t > 0 ? end.t : 1,
    };
    if (sv_edge_list_check(to, &run, NULL) != SV_OK) {
        return SV_FAIL(c->error, SV_NO_CORRESPONDENCE, "it would have no length on the new mesh");
    }
    c->carried[index] = list->reversed ? sv_edge_list_reverse(to, &run) : run;
    return SV_OK;
}

static int compare_positions(const void *a, const void *b) {
    return compare_numbers(*(const double *)a, *(const double *)b);
}

static sv_status carry_over_pair(carrying *c, uint32_t loop, loop_pair *pair) {
    size_t end_count = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->lists[i].loop == loop) {
            find_ends(c->from.marked->mesh, &pair->from, &c->lists[i], &c->ends[end_count]);
            end_count += 2;
        }
    }
    qsort(c->ends, end_count, sizeof *c->ends, compare_positions);
    const sv_contour *to = &pair->to[pair->match.backwards];
    if (!sv_match_pin_marks(&pair->match, &pair->from, to, c->ends, end_count)) {
        return sv_fail_out_of_memory(c->error);
    }
    sv_status status = SV_OK;
    for (uint32_t i = 0; i < c->count && status == SV_OK; i++) {
        if (c->lists[i].loop == loop) {
            c->current = i;
            status = carry_list(c, pair, i);
        }
    }
    return status;
}

static sv_status carry_loop(carrying *c, uint32_t loop) {
    const sv_topology *topology = &c->to.marked->mesh->analysis.topology;
    if (!job_advance(c->job, (uint64_t)topology->boundary_edges + c->from.loop_count + c->count)) {
        return job_fail(c->job, c->error);
    }
    if (c->has_same_triangles && keep_edges(c, loop)) {
        return SV_OK;
    }
    if (c->has_same_triangles && c->has_same_vertices && is_welded_further(c)) {
        return carry_to_other_weld(c);
    }
    bool is_inner = c->outer_loop != SV_NONE && loop != c->outer_loop;
    sv_status status = is_inner ? require_unturned(c) : SV_OK;
    if (status != SV_OK) {
        return status;
    }
    loop_pair pair;
    status = pair_loop(c, loop, &pair);
    if (status == SV_OK) {
        status = carry_over_pair(c, loop, &pair);
    }
    loop_pair_free(&pair);
    return status;
}

static bool measure_piece(const sv_marked_mesh *marked, piece *measured) {
    const sv_mesh_analysis *analysis = &marked->mesh->analysis;
    uint32_t count = analysis->topology.boundary_loops;
    *measured =
        (piece){marked, sv_contour_marks(marked), array_of_zeros(count, sizeof(sv_box)), count};
    for (uint32_t loop = 0; measured->loop_boxes != NULL && loop < count; loop++) {
        sv_box box = sv_loop_bounds(marked->mesh, loop);
        measured->loop_boxes[loop] = (sv_box){sv_point_in_box(analysis->bounds, box.min),
                                              sv_point_in_box(analysis->bounds, box.max)};
    }
    return measured->marks != NULL && measured->loop_boxes != NULL;
}

static uint32_t widest_loop(const piece *p) {
    uint32_t widest = 0;
    double most = 0;
    for (uint32_t loop = 0; loop < p->loop_count; loop++) {
        double width = vec3_distance(p->loop_boxes[loop].min, p->loop_boxes[loop].max);
        widest = width > most ? loop : widest;
        most = fmax(most, width);
    }
    return widest;
}

static bool are_same_points(const sv_vec3 *a, const sv_vec3 *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (a[i].x != b[i].x || a[i].y != b[i].y || a[i].z != b[i].z) {
            return false;
        }
    }
    return true;
}

static sv_status carry_all(carrying *c) {
    const sv_mesh_data *from = &c->from.marked->mesh->data;
    const sv_mesh_data *to = &c->to.marked->mesh->data;
    c->has_same_triangles =
        from->triangle_count == to->triangle_count &&
        memcmp(from->triangles, to->triangles, to->triangle_count * sizeof *to->triangles) == 0;
    c->has_same_vertices = from->vertex_count == to->vertex_count &&
                           are_same_points(from->vertices, to->vertices, to->vertex_count);
    c->outer_loop = widest_loop(&c->from);
    sv_status status = SV_OK;
    for (uint32_t i = 0; i < c->count && status == SV_OK; i++) {
        if (c->carried[i].count == 0) {
            c->current = i;
            status = carry_loop(c, c->lists[i].loop);
        }
    }
    return status;
}

static bool marks_are_in_range(const sv_marked_mesh *marked) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < marked->corner_count; i++) {
        highest = higher_of(highest, marked->corners[i]);
    }
    for (uint32_t i = 0; i < marked->notch_count; i++) {
        highest = higher_of(highest, marked->notches[i]);
    }
    return highest < marked->mesh->data.vertex_count;
}

sv_status sv_edge_lists_carry(const sv_marked_mesh *from, const sv_marked_mesh *to,
                              const sv_edge_list *lists, uint32_t count, sv_job *job,
                              sv_edge_list *carried, uint32_t *failed, sv_error *error) {
    carrying c = {.lists = lists, .carried = carried, .count = count, .job = job, .error = error};
    c.current = SV_NONE;
    sv_status status = SV_OK;
    if (!marks_are_in_range(from) || !marks_are_in_range(to)) {
        status = SV_FAIL(error, SV_INVALID_ARGUMENT, "a corner or notch is no vertex of its mesh");
    }
    for (uint32_t i = 0; i < count && status == SV_OK; i++) {
        c.current = i;
        carried[i] = (sv_edge_list){0};
        status = sv_edge_list_check(from->mesh, &lists[i], error);
    }
    if (status == SV_OK) {
        job_start_query(job);
        c.ends = array_of_zeros(2 * (size_t)count, sizeof *c.ends);
        bool is_ready = c.ends != NULL && measure_piece(from, &c.from) && measure_piece(to, &c.to);
        status = is_ready ? carry_all(&c) : sv_fail_out_of_memory(error);
    }
    if (failed != NULL) {
        bool blames_list = status == SV_NO_CORRESPONDENCE || status == SV_INVALID_ARGUMENT;
        *failed = blames_list ? c.current : SV_NONE;
    }
    free(c.ends);
    free(c.edges_by_triangle);
    free(c.from.marks);
    free(c.from.loop_boxes);
    free(c.to.marks);
    free(c.to.loop_boxes);
    return status;
}
