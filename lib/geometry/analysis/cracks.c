/* Finds hairline cracks: boundary edges that would be shared but for rounding.
 *
 * It welds the boundary vertices on trial, within a reach that no real edge is short enough for,
 * and sees which boundary edges then lie on each other. Such a pair is a crack when its gap is tiny
 * beside the edges as well as the model, which a dart or a neighbouring panel is not. */
#include "geometry/analysis/mesh_analysis.h"

#include "geometry/analysis/weld.h"
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/memory_hints.h"
#include "geometry/base/vector.h"

#include <float.h>

static const double MAX_GAP_PER_SHORTEST_EDGE = 0.2; /* rounding up takes it to a half at most */
static const double SLIVER_PER_DIAGONAL = 1e-6;
static const double MIN_WELD_PER_DIAGONAL = 1e-9;

enum {
    BASE_STEPS = 1 << 20,
    STEPS_PER_EDGE = 256,
};

typedef struct trial_edge {
    uint32_t low, high; /* its ends' groups in the trial */
    uint32_t id;
} trial_edge;

static inline double squared_distance(sv_vec3 a, sv_vec3 b) {
    sv_vec3 along = vec3_sub(a, b);
    return vec3_dot(along, along);
}

/* Spares most triangles their square roots. The margins cover rounding and underflow. */
static bool is_clearly_longer(const sv_vec3 *vertices, const uint32_t *v, double length) {
    double limit = length * length * (1 + 1e-9) + DBL_MIN;
    return squared_distance(vertices[v[0]], vertices[v[1]]) > limit &&
           squared_distance(vertices[v[1]], vertices[v[2]]) > limit &&
           squared_distance(vertices[v[2]], vertices[v[0]]) > limit;
}

/* The short side of a sliver is itself a product of rounding, and may collapse. */
static double shortest_real_edge(const sv_mesh_data *data, const uint32_t *groups, double diagonal,
                                 sv_job *job) {
    double shortest = INFINITY;
    for (uint32_t t = 0; t < data->triangle_count && job_tick(job, t); t++) {
        prefetch_corners_after(data, t);
        const uint32_t *v = data->triangles[t].v;
        if (is_clearly_longer(data->vertices, v, shortest)) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            uint32_t next = v[(k + 1) % 3];
            double length = vec3_distance(data->vertices[v[k]], data->vertices[next]);
            if (length >= shortest || length == 0 ||
                (groups != NULL && groups[v[k]] == groups[next])) {
                continue;
            }
            double side = vec3_distance(data->vertices[v[k]], data->vertices[v[(k + 2) % 3]]);
            if (length > SLIVER_PER_DIAGONAL * diagonal || length > MAX_GAP_PER_EDGE * side) {
                shortest = length;
            }
        }
    }
    return shortest;
}

static int compare_ends(const trial_edge *a, const trial_edge *b) {
    return a->low != b->low ? compare_indices(a->low, b->low) : compare_indices(a->high, b->high);
}

static int compare_trial_edges(const void *left, const void *right) {
    const trial_edge *a = left;
    const trial_edge *b = right;
    int order = compare_ends(a, b);
    return order != 0 ? order : compare_indices(a->id, b->id);
}

/* The gap between two edges that the trial laid together, or 0 when it is no hairline. */
static double hairline_gap(const sv_vec3 *vertices, const uint32_t *trial, sv_edge a, sv_edge b) {
    bool same_way = trial[a.v1] == trial[b.v1];
    double gap = fmax(vec3_distance(vertices[a.v1], vertices[same_way ? b.v1 : b.v2]),
                      vec3_distance(vertices[a.v2], vertices[same_way ? b.v2 : b.v1]));
    return gap <= MAX_GAP_PER_EDGE * vec3_distance(vertices[a.v1], vertices[a.v2]) ? gap : 0;
}

static bool find_widest_gap(const sv_mesh_data *data, const sv_mesh_analysis *analysis,
                            const uint32_t *trial, sv_job *job, double *widest) {
    trial_edge *edges = array_of_zeros(analysis->topology.boundary_edges, sizeof *edges);
    if (edges == NULL) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t id = 0; id < analysis->topology.boundary_edges; id++) {
        uint32_t a = trial[analysis->edges[id].v1];
        uint32_t b = trial[analysis->edges[id].v2];
        if (a != b) {
            edges[count++] = (trial_edge){a < b ? a : b, a < b ? b : a, id};
        }
    }
    bool sorted = sv_job_sort(job, edges, count, sizeof *edges, compare_trial_edges);
    for (uint32_t i = 1; sorted && i < count && job_tick(job, i); i++) {
        if (compare_ends(&edges[i - 1], &edges[i]) == 0) {
            double gap = hairline_gap(data->vertices, trial, analysis->edges[edges[i - 1].id],
                                      analysis->edges[edges[i].id]);
            *widest = fmax(*widest, gap);
        }
    }
    free(edges);
    return job_continues(job);
}

static bool any_joined(const sv_mesh_analysis *analysis, const uint32_t *trial) {
    for (uint32_t id = 0; id < analysis->topology.boundary_edges; id++) {
        sv_edge edge = analysis->edges[id];
        if (trial[edge.v1] != edge.v1 || trial[edge.v2] != edge.v2) {
            return true;
        }
    }
    return false;
}

/* A trial that runs out of steps finds nothing: a warning is not worth refusing a mesh for. */
static bool weld_on_trial(const sv_mesh_data *data, const sv_mesh_analysis *analysis, double reach,
                          sv_job *job, double *widest_gap) {
    uint32_t *trial = array_of_none(data->vertex_count);
    if (trial == NULL) {
        return false;
    }
    uint32_t edge_count = analysis->topology.boundary_edges;
    for (uint32_t id = 0; id < edge_count; id++) {
        sv_edge edge = analysis->edges[id];
        trial[edge.v1] = edge.v1;
        trial[edge.v2] = edge.v2;
    }
    uint64_t steps = BASE_STEPS + (uint64_t)edge_count * STEPS_PER_EDGE;
    sv_status status = sv_weld_nearby(data, reach, steps, job, trial, NULL);
    bool done = status == SV_OK || status == SV_TOO_LARGE;
    if (status == SV_OK && any_joined(analysis, trial)) {
        done = find_widest_gap(data, analysis, trial, job, widest_gap);
    }
    free(trial);
    return done;
}

/* 1, 2 or 5 times a power of ten, and clear of `value` however its digits are read back. */
static double round_above(double value) {
    static const double factors[] = {1, 2, 5};
    double power = pow(10, floor(log10(value)));
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        if (factors[i] * power > value * (1 + 1e-9)) {
            return factors[i] * power;
        }
    }
    return 10 * power;
}

bool sv_find_cracks(const sv_mesh_data *data, sv_job *job, sv_mesh_analysis *analysis) {
    double diagonal = vec3_distance(analysis->bounds.min, analysis->bounds.max);
    /* Without welding, vertices that coincide are apart on purpose. */
    if (analysis->weld.mode == SV_WELD_NONE || analysis->topology.boundary_edges == 0 ||
        !isfinite(diagonal)) {
        return true;
    }
    double shortest = shortest_real_edge(data, analysis->groups, diagonal, job);
    double reach = fmin(MAX_GAP_PER_DIAGONAL * diagonal, MAX_GAP_PER_SHORTEST_EDGE * shortest);
    double gap = 0;
    if (!job_continues(job) || !weld_on_trial(data, analysis, reach, job, &gap)) {
        return false;
    }
    if (gap > 0) {
        analysis->crack_weld =
            round_above(fmax(gap, fmin(reach, MIN_WELD_PER_DIAGONAL * diagonal)));
    }
    return true;
}
