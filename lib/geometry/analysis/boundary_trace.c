/* From linked boundary edges to loops, each with its direction, start and place in the order.
 * A step is a boundary edge in one direction, named by the end that it leaves from: an even step
 * runs with its triangle's winding, and `step ^ 1` is the way back. */
#include "geometry/analysis/topology.h"
#include "geometry/base/arrays.h"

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
        for (uint32_t end = 0; end < 2 * surface->boundary_count; end++) {
            if (surface->links[end] == SV_NONE) {
                walk_from(t, end);
            }
        }
        for (uint32_t edge = 0; edge < surface->boundary_count; edge++) {
            walk_from(t, 2 * edge);
        }
    }
    free(t->walked);
    free(t->path);
    free(t->position);
    return allocated;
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
    qsort(t->runs, t->run_count, sizeof *t->runs, by_size_then_vertices);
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
