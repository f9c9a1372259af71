/* The open paths are the edges of a plane graph, whose nodes are the places where ends meet. A walk
 * that always takes the rightmost turn goes round one face, and goes anticlockwise only round the
 * outside. The loops of such walks are the outlines. What is left is joined where just two ends
 * meet.
 *
 * Path i has the ends 2i and 2i + 1. An end also stands for the way along its path from there. */

#include "formats/patterns/joining.h"

#include "geometry/base/job.h"
#include "geometry/base/sets.h"
#include "geometry/base/vector2.h"

/* Ends that have no other neighbour are joined over the smaller of these gaps. */
static const double GAP_METRES = 2e-4;
static const double GAP_SHARE = 5e-4; /* of the drawing's size */

/* Other ends must be this much nearer, so that a curve of short lines does not collapse. */
static const double EXACT_SHARE = 1e-3;

typedef struct sorted_end {
    double keys[4];
    uint32_t end;
} sorted_end;

typedef struct graph {
    sv_polyline *paths;
    double metres;
    sv_job *job;
    sv_error *error;
    uint32_t end_count;
    sv_vec2 origin;
    double gap;
    bool *is_free;      /* by path: open, and not yet part of another */
    uint32_t *nodes;    /* by end: the lowest end at the same place */
    uint32_t *next;     /* by end: the next free end anticlockwise round its node */
    uint32_t *walk;     /* the ends that a walk has left from */
    uint32_t *depths;   /* by node: its place in `walk`, or SV_NONE */
    bool *is_walked;    /* by end */
    sorted_end *sorted; /* room for every end */
} graph;

static sv_vec2 point_at(const sv_array *points, size_t index) {
    return ((const sv_drawn_point *)points->items)[index].at;
}

static const sv_array *points_of(const graph *g, uint32_t end) {
    return &g->paths[end / 2].points;
}

static sv_vec2 point_from(const graph *g, uint32_t end, size_t steps) {
    const sv_array *points = points_of(g, end);
    return point_at(points, end % 2 == 0 ? steps : points->count - 1 - steps);
}

static int compare_keys(const void *left, const void *right) {
    const sorted_end *a = left;
    const sorted_end *b = right;
    for (size_t i = 0; i < sizeof a->keys / sizeof *a->keys; i++) {
        if (a->keys[i] != b->keys[i]) {
            return a->keys[i] < b->keys[i] ? -1 : 1;
        }
    }
    return 0;
}

static int compare_ends(const void *left, const void *right) {
    uint32_t a = ((const sorted_end *)left)->end;
    uint32_t b = ((const sorted_end *)right)->end;
    int order = compare_keys(left, right);
    return order != 0 ? order : (a > b) - (a < b);
}

static void measure(graph *g) {
    sv_vec2 low = {INFINITY, INFINITY};
    sv_vec2 high = {-INFINITY, -INFINITY};
    for (uint32_t end = 0; end < g->end_count; end += 2) {
        for (size_t i = 0; i < points_of(g, end)->count; i++) {
            sv_vec2 point = point_from(g, end, i);
            low = (sv_vec2){fmin(low.x, point.x), fmin(low.y, point.y)};
            high = (sv_vec2){fmax(high.x, point.x), fmax(high.y, point.y)};
        }
    }
    g->origin = low;
    g->gap = GAP_SHARE * vec2_distance(low, high);
    if (g->metres > 0) {
        g->gap = fmin(g->gap, GAP_METRES / g->metres);
    }
}

static void drop_path(graph *g, uint32_t index) {
    free(g->paths[index].points.items);
    g->paths[index].points = (sv_array){0};
    g->is_free[index] = false;
}

static void find_free_paths(graph *g) {
    double exact = g->gap * EXACT_SHARE;
    for (uint32_t end = 0; end < g->end_count; end += 2) {
        sv_polyline *path = &g->paths[end / 2];
        if (path->points.count == 0) {
            continue;
        }
        path->is_closed |= vec2_distance(point_from(g, end, 0), point_from(g, end + 1, 0)) <= exact;
        g->is_free[end / 2] = !path->is_closed;
        if (sv_ring_length(&path->points) <= 2 * exact) {
            drop_path(g, end / 2);
        }
    }
}

/* Merges the nodes of ends in the same or neighbouring cells of a grid. */
static void merge_ends(graph *g, double cell_size, bool only_loose) {
    size_t count = 0;
    for (uint32_t end = 0; end < g->end_count; end++) {
        if (g->is_free[end / 2] && (!only_loose || g->next[end] == end)) {
            sv_vec2 at = point_from(g, end, 0);
            g->sorted[count++] = (sorted_end){
                {floor((at.x - g->origin.x) / cell_size), floor((at.y - g->origin.y) / cell_size)},
                end};
        }
    }
    qsort(g->sorted, count, sizeof *g->sorted, compare_ends);
    static const int STEPS[][2] = {{0, 0}, {0, 1}, {1, -1}, {1, 0}, {1, 1}};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < sizeof STEPS / sizeof *STEPS; k++) {
            const double *cell = g->sorted[i].keys;
            sorted_end key = {{cell[0] + STEPS[k][0], cell[1] + STEPS[k][1]}, 0};
            const sorted_end *found = bsearch(&key, g->sorted, count, sizeof key, compare_keys);
            if (found != NULL) {
                sets_join(g->nodes, g->sorted[i].end, found->end);
            }
        }
    }
    sets_flatten(g->nodes, g->end_count);
}

static sv_vec2 mean_point(const sv_array *points) {
    sv_vec2 sum = {0, 0};
    for (size_t i = 0; i < points->count; i++) {
        sum = vec2_add(sum, point_at(points, i));
    }
    return vec2_scale(sum, 1 / (double)points->count);
}

static void drop_doubles(graph *g) {
    size_t count = 0;
    for (uint32_t end = 0; end < g->end_count; end += 2) {
        if (g->is_free[end / 2]) {
            sv_vec2 mean = mean_point(points_of(g, end));
            g->sorted[count++] = (sorted_end){
                {fmin(g->nodes[end], g->nodes[end + 1]), fmax(g->nodes[end], g->nodes[end + 1]),
                 round((mean.x - g->origin.x) / g->gap), round((mean.y - g->origin.y) / g->gap)},
                end};
        }
    }
    qsort(g->sorted, count, sizeof *g->sorted, compare_ends);
    for (size_t i = 1; i < count; i++) {
        if (compare_keys(&g->sorted[i - 1], &g->sorted[i]) == 0) {
            drop_path(g, g->sorted[i].end / 2);
        }
    }
}

static double leaving_angle(const graph *g, uint32_t end) {
    sv_vec2 from = point_from(g, end, 0);
    sv_vec2 to = from;
    for (size_t i = 1; i < points_of(g, end)->count && vec2_distance(from, to) == 0; i++) {
        to = point_from(g, end, i);
    }
    return atan2(to.y - from.y, to.x - from.x);
}

static void link_ends(graph *g) {
    size_t count = 0;
    for (uint32_t end = 0; end < g->end_count; end++) {
        if (g->is_free[end / 2]) {
            g->sorted[count++] = (sorted_end){{g->nodes[end], leaving_angle(g, end)}, end};
        }
    }
    qsort(g->sorted, count, sizeof *g->sorted, compare_ends);
    for (size_t i = 0, first = 0; i < count; i++) {
        bool is_last = i + 1 == count || g->sorted[i + 1].keys[0] != g->sorted[i].keys[0];
        g->next[g->sorted[i].end] = g->sorted[is_last ? first : i + 1].end;
        first = is_last ? i + 1 : first;
    }
}

/* Leaves out the last point, which is the next path's first, unless `is_whole`. */
static bool append_path(const graph *g, uint32_t end, bool is_whole, sv_array *points) {
    size_t count = points_of(g, end)->count;
    for (size_t i = 0; i < count - !is_whole; i++) {
        sv_drawn_point point = {point_from(g, end, i), .is_corner = i == 0 || i == count - 1};
        if (!array_push(points, &point, sizeof point)) {
            return false;
        }
    }
    return true;
}

/* Replaces the paths that `ends` lead along with one path. */
static sv_status join(graph *g, const uint32_t *ends, size_t count, bool is_closed) {
    size_t lowest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = ends[i] < ends[lowest] ? i : lowest;
    }
    uint32_t is_reversed = ends[lowest] % 2;
    size_t open_start = is_reversed ? count - 1 : 0;
    size_t start = is_closed ? lowest : open_start;
    sv_array points = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t end = ends[(is_reversed ? start + count - i : start + i) % count] ^ is_reversed;
        if (!append_path(g, end, !is_closed && i + 1 == count, &points)) {
            free(points.items);
            return sv_fail_out_of_memory(g->error);
        }
    }
    for (size_t i = 0; i < count; i++) {
        drop_path(g, ends[i] / 2);
    }
    g->paths[ends[lowest] / 2].points = points;
    g->paths[ends[lowest] / 2].is_closed = is_closed;
    return job_advance(g->job, count) ? SV_OK : job_fail(g->job, g->error);
}

/* The signed area of the face, or 0 if one of its paths is taken. Marks it as walked. */
static double walk_face(graph *g, uint32_t start) {
    bool is_free = true;
    for (uint32_t end = start; !g->is_walked[end]; end = g->next[end ^ 1]) {
        g->is_walked[end] = true;
        is_free &= g->is_free[end / 2];
    }
    if (!is_free) {
        return 0;
    }
    sv_vec2 first = point_from(g, start, 0);
    sv_vec2 previous = first;
    double area = 0;
    uint32_t end = start;
    do {
        for (size_t i = 0; i < points_of(g, end)->count; i++) {
            area += vec2_triangle_area(first, previous, point_from(g, end, i));
            previous = point_from(g, end, i);
        }
        end = g->next[end ^ 1];
    } while (end != start);
    return area;
}

/* Joins each loop of the face, but for a path that the walk only goes out and back along. */
static sv_status join_loops(graph *g, uint32_t start) {
    uint32_t depth = 0;
    uint32_t end = start;
    sv_status status = SV_OK;
    do {
        g->depths[g->nodes[end]] = depth;
        g->walk[depth++] = end;
        uint32_t first = g->depths[g->nodes[end ^ 1]];
        if (first != SV_NONE) {
            bool is_loop = g->walk[first] != (end ^ 1);
            for (uint32_t i = first; i < depth; i++) {
                g->depths[g->nodes[g->walk[i]]] = SV_NONE;
                is_loop &= g->is_free[g->walk[i] / 2];
            }
            status = is_loop ? join(g, g->walk + first, depth - first, true) : SV_OK;
            depth = first;
        }
        end = g->next[end ^ 1];
    } while (end != start && status == SV_OK);
    return status;
}

/* The only other end at the node, or SV_NONE. */
static uint32_t partner(const graph *g, uint32_t end) {
    uint32_t other = g->next[end];
    return other != end && g->next[other] == end ? other : SV_NONE;
}

static sv_status join_line(graph *g, uint32_t through) {
    uint32_t start = through;
    while (partner(g, start) != SV_NONE && partner(g, start) != (through ^ 1)) {
        start = partner(g, start) ^ 1;
    }
    size_t count = 0;
    uint32_t end = start;
    do {
        g->walk[count++] = end;
        end = partner(g, end ^ 1);
    } while (end != SV_NONE && end != start);
    return join(g, g->walk, count, end == start);
}

static sv_status join_all(graph *g) {
    for (uint32_t end = 0; end < g->end_count; end++) {
        g->nodes[end] = end;
        g->depths[end] = SV_NONE;
    }
    measure(g);
    find_free_paths(g);
    merge_ends(g, g->gap * EXACT_SHARE, false);
    drop_doubles(g);
    link_ends(g);
    merge_ends(g, g->gap, true);
    link_ends(g);
    sv_status status = SV_OK;
    for (uint32_t end = 0; end < g->end_count && status == SV_OK; end++) {
        if (g->is_free[end / 2] && !g->is_walked[end] && walk_face(g, end) > 0) {
            status = join_loops(g, end);
        }
    }
    link_ends(g);
    for (uint32_t end = 0; end < g->end_count && status == SV_OK; end += 2) {
        status = g->is_free[end / 2] ? join_line(g, end) : SV_OK;
    }
    return status;
}

sv_status sv_join_polylines(sv_array *lines, double metres, sv_job *job, sv_error *error) {
    if (lines->count == 0) {
        return SV_OK;
    }
    size_t ends = 2 * lines->count;
    graph g = {.paths = lines->items,
               .metres = metres,
               .job = job,
               .error = error,
               .end_count = (uint32_t)ends};
    g.nodes = calloc(ends, 4 * sizeof(uint32_t));
    g.is_walked = calloc(ends + lines->count, sizeof(bool));
    g.sorted = calloc(ends, sizeof(sorted_end));
    sv_status status;
    if (g.nodes == NULL || g.is_walked == NULL || g.sorted == NULL || ends >= SV_NONE) {
        status = sv_fail_out_of_memory(error);
    } else {
        g.next = g.nodes + ends;
        g.walk = g.next + ends;
        g.depths = g.walk + ends;
        g.is_free = g.is_walked + ends;
        status = join_all(&g);
    }
    free(g.nodes);
    free(g.is_walked);
    free(g.sorted);
    return status;
}
