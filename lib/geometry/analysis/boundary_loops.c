/* From unordered boundary edges to loops. Each edge is first linked to the one that follows it,
 * and the links are then traced.
 *
 * At a vertex, the two edges that flank one fan of triangles belong together. That keeps each patch
 * to itself wherever it touches others. It also leads from a hole into any hole that touches it,
 * which tracing undoes by cutting a walk where it meets itself. */
#include "geometry/analysis/topology.h"
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"

/* Finding the two boundary edges that flank a fan of triangles around a vertex, the pivot.
 *
 * Each triangle at the pivot joins two spokes, which are edges named by their far vertex. A walk
 * goes from spoke to spoke, and not by winding, which may change on the way. */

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
    if (sorted->half_edges == NULL || !job_advance(surface->job, surface->triangle_count)) {
        return false;
    }
    for (uint32_t half_edge = 0; half_edge < 3 * surface->triangle_count; half_edge++) {
        if (leaves_crowded_vertex(surface, crowded, half_edge)) {
            uint32_t *next_slot = &sorted->bucket_ends[half_edge_start(surface, half_edge)];
            sorted->half_edges[(*next_slot)++] = half_edge;
        }
    }
    return job_advance(surface->job, surface->triangle_count);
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

/* Links the two ends that flank each fan of triangles, at the vertices that are `crowded`. */
static bool boundary_link_fans(sv_surface *surface, const bool *crowded) {
    fans sorted = {.bucket_ends = array_of_zeros(surface->vertex_count, sizeof(uint32_t)),
                   .spokes = array_of_zeros(surface->vertex_count, sizeof(spoke))};
    bool done = sorted.bucket_ends != NULL && sorted.spokes != NULL &&
                sort_half_edges(surface, crowded, &sorted);
    uint32_t begin = 0;
    for (uint32_t pivot = 0; done && pivot < surface->vertex_count; pivot++) {
        uint32_t end = sorted.bucket_ends[pivot];
        link_at_pivot(surface, sorted.spokes, &sorted.half_edges[begin], end - begin);
        done = job_advance(surface->job, end - begin);
        begin = end;
    }
    free(sorted.bucket_ends);
    free(sorted.half_edges);
    free(sorted.spokes);
    return done;
}

/* Where only two ends meet there is no choice, so most meshes have no fan to walk. `ends` has a
 * zero for each vertex. */
static bool link_crowded_ends(sv_surface *surface, uint32_t *ends) {
    bool *crowded = array_of_zeros(surface->vertex_count, sizeof *crowded);
    if (crowded == NULL) {
        return false;
    }
    bool any_crowded = false;
    for (uint32_t end = 0; end < 2 * surface->boundary_count && job_tick(surface->job, end);
         end++) {
        uint32_t vertex = vertex_at_end(surface, end);
        if (++ends[vertex] > 2) {
            crowded[vertex] = true;
            any_crowded = true;
        }
    }
    bool done =
        job_continues(surface->job) && (!any_crowded || boundary_link_fans(surface, crowded));
    free(crowded);
    return done;
}

/* Pairs the unlinked ends that share a vertex. `waiting` has room for each vertex. */
static void link_loose_ends(sv_surface *surface, uint32_t *waiting, bool only_head_to_tail) {
    memset(waiting, 0xFF, surface->vertex_count * sizeof *waiting);
    for (uint32_t end = 0; end < 2 * surface->boundary_count && job_tick(surface->job, end);
         end++) {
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
    return done && job_continues(surface->job);
}

/* From linked boundary edges to loops, each with its direction, start and place in the order.
 * A step is a boundary edge in one direction, named by the end that it leaves from: an even step
 * runs with its triangle's winding, and `step ^ 1` is the way back. */

typedef struct run {
    uint32_t first_step, step_count;
    uint32_t v1, v2; /* of the first step */
} run;

typedef struct tracer {
    const sv_surface *surface;
    bool *walked;       /* for each boundary edge */
    uint32_t *path;     /* the steps of the walk under way */
    uint32_t *position; /* for each vertex, where `path` leaves it, or SV_NONE */
    uint32_t *steps;    /* of the finished runs */
    run *runs;
    uint32_t step_count, run_count;
} tracer;

/* On a tie the lowest triangle decides, so that the answer does not depend on the walk. */
static bool runs_against_winding(const uint32_t *steps, uint32_t count) {
    uint32_t against = 0;
    uint32_t lowest = steps[0];
    for (uint32_t i = 0; i < count; i++) {
        against += steps[i] % 2;
        lowest = steps[i] < lowest ? steps[i] : lowest;
    }
    return 2 * against == count ? lowest % 2 == 1 : 2 * against > count;
}

static void reverse_steps(uint32_t *steps, uint32_t count) {
    for (uint32_t i = 0; i < (count + 1) / 2; i++) {
        uint32_t step = steps[i];
        steps[i] = steps[count - 1 - i] ^ 1;
        steps[count - 1 - i] = step ^ 1;
    }
}

static uint32_t step_from_lowest_vertex(const sv_surface *surface, const uint32_t *steps,
                                        uint32_t count) {
    uint32_t best = 0;
    uint32_t lowest = SV_NONE;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = vertex_at_end(surface, steps[i]);
        if (vertex < lowest) {
            lowest = vertex;
            best = i;
        }
    }
    return best;
}

/* Moves the steps begin .. end - 1 of the path into a run. */
static void finish_run(tracer *t, uint32_t begin, uint32_t end, bool closed) {
    uint32_t *path = &t->path[begin];
    uint32_t count = end - begin;
    for (uint32_t i = 0; i < count; i++) {
        t->position[vertex_at_end(t->surface, path[i])] = SV_NONE;
    }
    if (runs_against_winding(path, count)) {
        reverse_steps(path, count);
    }
    uint32_t start = closed ? step_from_lowest_vertex(t->surface, path, count) : 0;
    uint32_t *steps = &t->steps[t->step_count];
    memcpy(steps, path + start, (count - start) * sizeof *steps);
    memcpy(steps + count - start, path, start * sizeof *steps);
    t->runs[t->run_count++] = (run){t->step_count, count, vertex_at_end(t->surface, path[start]),
                                    vertex_at_end(t->surface, path[start] ^ 1)};
    t->step_count += count;
}

/* Follows the links, and cuts off a closed loop whenever it reaches a vertex of its own path. */
static void walk_from(tracer *t, uint32_t step) {
    uint32_t length = 0;
    for (; step != SV_NONE && !t->walked[step / 2]; step = t->surface->links[step ^ 1]) {
        if (!job_advance(t->surface->job, 1)) {
            return;
        }
        t->walked[step / 2] = true;
        t->position[vertex_at_end(t->surface, step)] = length;
        t->path[length++] = step;
        uint32_t earlier = t->position[vertex_at_end(t->surface, step ^ 1)];
        if (earlier != SV_NONE) {
            finish_run(t, earlier, length, true);
            length = earlier;
        }
    }
    if (length > 0) {
        finish_run(t, 0, length, false);
    }
}

static bool find_runs(tracer *t) {
    const sv_surface *surface = t->surface;
    t->walked = array_of_zeros(surface->boundary_count, sizeof *t->walked);
    t->path = array_of_zeros(surface->boundary_count, sizeof *t->path);
    t->position = array_of_none(surface->vertex_count);
    bool allocated = t->walked != NULL && t->path != NULL && t->position != NULL;
    if (allocated) {
        /* Dead ends go first, so that no walk starts in the middle of an open run. */
        for (uint32_t end = 0; end < 2 * surface->boundary_count && job_continues(surface->job);
             end++) {
            if (surface->links[end] == SV_NONE) {
                walk_from(t, end);
            }
        }
        for (uint32_t edge = 0; edge < surface->boundary_count && job_continues(surface->job);
             edge++) {
            walk_from(t, 2 * edge);
        }
    }
    free(t->walked);
    free(t->path);
    free(t->position);
    return allocated && job_continues(surface->job);
}

static int by_size_then_vertices(const void *left, const void *right) {
    const run *a = left;
    const run *b = right;
    if (a->step_count != b->step_count) {
        return compare_indices(b->step_count, a->step_count);
    }
    return a->v1 != b->v1 ? compare_indices(a->v1, b->v1) : compare_indices(a->v2, b->v2);
}

static bool write_loops(const tracer *t, sv_mesh_analysis *analysis) {
    sv_job *job = t->surface->job;
    if (!sv_job_sort(job, t->runs, t->run_count, sizeof *t->runs, by_size_then_vertices)) {
        return false;
    }
    analysis->edges = array_of_zeros(t->step_count, sizeof *analysis->edges);
    analysis->loops = array_of_zeros(t->run_count, sizeof *analysis->loops);
    if (analysis->edges == NULL || analysis->loops == NULL) {
        return false;
    }
    uint32_t id = 0;
    for (uint32_t r = 0; r < t->run_count; r++) {
        run found = t->runs[r];
        for (uint32_t i = 0; i < found.step_count; i++) {
            uint32_t step = t->steps[found.first_step + i];
            analysis->edges[id++] =
                (sv_edge){vertex_at_end(t->surface, step), vertex_at_end(t->surface, step ^ 1),
                          t->surface->boundary[step / 2] / 3};
        }
        bool closed = analysis->edges[id - 1].v2 == found.v1;
        analysis->loops[r] = (sv_loop){id - found.step_count, found.step_count, closed};
        if (!job_advance(job, found.step_count)) {
            return false;
        }
    }
    analysis->topology.boundary_loops = t->run_count;
    return true;
}

/* A closed loop has three edges or more, and an open run takes up two dead ends. */
static size_t most_runs(const sv_surface *surface) {
    size_t dead_ends = 0;
    for (uint32_t end = 0; end < 2 * surface->boundary_count; end++) {
        dead_ends += surface->links[end] == SV_NONE;
    }
    return surface->boundary_count / 3 + dead_ends / 2;
}

bool sv_boundary_trace(const sv_surface *surface, sv_mesh_analysis *analysis) {
    if (surface->boundary_count == 0) {
        return true;
    }
    tracer t = {.surface = surface,
                .steps = array_of_zeros(surface->boundary_count, sizeof(uint32_t)),
                .runs = array_of_zeros(most_runs(surface), sizeof(run))};
    bool done = t.steps != NULL && t.runs != NULL && find_runs(&t) && write_loops(&t, analysis);
    free(t.steps);
    free(t.runs);
    return done;
}
