/* The corners of a loop, seen at the scale of a span.
 *
 * Three passes along the loop measure each vertex's turn between chords, keep the turns that are
 * the sharpest within a span, and choose one vertex from each run of equally sharp ones. */
#include <selvage/boundary.h>

#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/transform_internal.h"

static const double RADIANS_PER_DEGREE = 3.14159265358979323846 / 180;

/* In radians. Turns this near are equally sharp, which covers the rounding of a file's numbers. */
static const double EQUAL_TURNS = 1e-3;

/* In radians, or as a share of a length: differences that arithmetic alone can make. */
static const double ROUNDING = 1e-9;

/* In spans. Equally sharp turns that spread further than this are an even arc, and not a peak. */
static const double WIDEST_PEAK = 0.125;

/* In spans. A chord that the end of an open run cuts shorter would follow every notch. */
static const double SHORTEST_CHORD = 0.5;

typedef struct sample {
    sv_vec3 point;   /* in the world, relative to the loop's first vertex */
    double position; /* along the loop */
    double turn;
    uint32_t vertex;
    bool is_sharpest;
} sample;

/* On a closed loop, indices below 0 and from `count` on go round again. */
typedef struct outline {
    sample *samples;
    int64_t count;
    int64_t first, last; /* the range of indices that may be used */
    double length;
    double span;
    bool closed;
} outline;

static sample *sample_at(const outline *line, int64_t index) {
    if (index < 0) {
        return &line->samples[index + line->count];
    }
    return &line->samples[index < line->count ? index : index - line->count];
}

static double position_at(const outline *line, int64_t index) {
    int laps = (index >= line->count) - (index < 0);
    return sample_at(line, index)->position + laps * line->length;
}

static double distance_along(const outline *line, int64_t a, int64_t b) {
    return fabs(position_at(line, b) - position_at(line, a));
}

static bool within_span(const outline *line, int64_t a, int64_t b) {
    return distance_along(line, a, b) < line->span * (1 - ROUNDING);
}

/* Of several vertices in a row at one place, it keeps the last. */
static void trace(const sv_panel *panel, sv_loop loop, outline *line) {
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    const sv_edge *edges = panel->mesh->analysis.edges + loop.first_edge;
    sv_vec3 origin = vertices[edges[0].v1];
    for (uint32_t i = 0; i < loop.edge_count + !loop.closed; i++) {
        bool is_end = i == loop.edge_count;
        uint32_t vertex = is_end ? edges[i - 1].v2 : edges[i].v1;
        double length =
            is_end ? 0 : world_distance(&panel->transform, vertices[vertex], vertices[edges[i].v2]);
        if (is_end || length != 0) {
            sv_vec3 offset = vec3_sub(vertices[vertex], origin);
            line->samples[line->count++] = (sample){
                .point = matrix_times_vector(panel->transform.matrix, offset),
                .position = line->length,
                .vertex = vertex,
            };
            line->length += length;
        }
    }
    line->first = loop.closed ? -line->count : 0;
    line->last = (loop.closed ? 2 * line->count : line->count) - 1;
}

/* From the sample `from` to the point a span away, which lies between `inner` and `outer`, or else
 * to the end of an open run at `inner`. */
static sv_vec3 chord(const outline *line, int64_t from, int64_t inner, int64_t outer) {
    sv_vec3 whole_edges = vec3_sub(sample_at(line, inner)->point, sample_at(line, from)->point);
    if (outer < line->first || outer > line->last) {
        return whole_edges;
    }
    sv_vec3 edge = vec3_sub(sample_at(line, outer)->point, sample_at(line, inner)->point);
    double rest = line->span - distance_along(line, from, inner);
    double share = fmax(rest / distance_along(line, inner, outer), ROUNDING);
    return vec3_add(whole_edges, vec3_scale(edge, fmin(share, 1)));
}

static double turn_between(sv_vec3 backward, sv_vec3 forward) {
    if (!vec3_normalize(backward, &backward) || !vec3_normalize(forward, &forward)) {
        return 0;
    }
    return atan2(vec3_length(vec3_cross(backward, forward)), -vec3_dot(backward, forward));
}

static void measure_turns(outline *line) {
    int64_t behind = line->first;
    int64_t ahead = 0;
    for (int64_t i = 0; i < line->count; i++) {
        while (behind < i && !within_span(line, behind, i)) {
            behind++;
        }
        ahead = ahead > i ? ahead : i;
        while (ahead < line->last && within_span(line, i, ahead + 1)) {
            ahead++;
        }
        double position = line->samples[i].position;
        if (line->closed ||
            fmin(position, line->length - position) >= SHORTEST_CHORD * line->span) {
            line->samples[i].turn =
                turn_between(chord(line, i, behind, behind - 1), chord(line, i, ahead, ahead + 1));
        }
    }
}

/* A sliding maximum: `queue` holds the indices in reach that no later one is as sharp as. */
static void mark_sharpest(outline *line, double least_turn, int64_t *queue) {
    size_t head = 0;
    size_t tail = 0;
    int64_t next = line->first;
    for (int64_t i = 0; i < line->count; i++) {
        for (; next <= line->last && (next <= i || within_span(line, i, next)); next++) {
            double turn = sample_at(line, next)->turn;
            while (tail > head && sample_at(line, queue[tail - 1])->turn <= turn) {
                tail--;
            }
            queue[tail++] = next;
        }
        while (queue[head] < i && !within_span(line, queue[head], i)) {
            head++;
        }
        sample *here = &line->samples[i];
        here->is_sharpest = here->turn > least_turn + ROUNDING &&
                            here->turn >= sample_at(line, queue[head])->turn - EQUAL_TURNS;
    }
}

/* The nearest marked index within a span, going by `step`; else `from`. */
static int64_t tied_neighbour(const outline *line, int64_t from, int step) {
    for (int64_t i = from + step; i >= line->first && i <= line->last && within_span(line, from, i);
         i += step) {
        if (sample_at(line, i)->is_sharpest) {
            return i;
        }
    }
    return from;
}

/* The corner of the tied run that begins at `start`: the top of a peak, or the middle of an arc. */
static int64_t corner_of_run(const outline *line, int64_t start) {
    int64_t end = start;
    while (tied_neighbour(line, end, 1) != end) {
        end = tied_neighbour(line, end, 1);
    }
    double extent = distance_along(line, start, end);
    bool is_arc = extent > WIDEST_PEAK * line->span;
    int64_t best = start;
    double best_score = -INFINITY;
    for (int64_t i = start; i <= end; i++) {
        const sample *here = sample_at(line, i);
        double score = is_arc ? -fabs(distance_along(line, start, i) / extent - 0.5) : here->turn;
        if (here->is_sharpest && score > best_score + ROUNDING) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

/* A run that goes right round, as on a circle, has no beginning and so gives no corner. */
static uint32_t choose_corners(const outline *line, uint32_t *corners) {
    uint32_t count = 0;
    for (int64_t i = 0; i < line->count; i++) {
        if (!line->samples[i].is_sharpest || tied_neighbour(line, i, -1) != i) {
            continue;
        }
        int64_t corner = corner_of_run(line, i);
        uint32_t slot = count;
        if (corner >= line->count) {
            /* The last run has wrapped past the loop's start, so its corner comes first. */
            memmove(corners + 1, corners, count * sizeof *corners);
            slot = 0;
        }
        corners[slot] = sample_at(line, corner)->vertex;
        count++;
    }
    return count;
}

static bool find_over_span(const sv_panel *panel, sv_loop loop, sv_corner_rule rule,
                           uint32_t *corners, uint32_t *count) {
    size_t room = (size_t)loop.edge_count + 1;
    outline line = {.span = rule.span, .closed = loop.closed};
    line.samples = array_of_zeros(room, sizeof *line.samples);
    int64_t *queue = array_of_zeros(3 * room, sizeof *queue);
    bool has_memory = line.samples != NULL && queue != NULL;
    if (has_memory) {
        trace(panel, loop, &line);
        /* From half a closed loop's length on, the two chords would meet or pass each other. */
        double longest_span = loop.closed ? line.length / 2 * (1 - ROUNDING) : line.length;
        if (isfinite(2 * line.length) && rule.span < longest_span) {
            measure_turns(&line);
            mark_sharpest(&line, rule.angle * RADIANS_PER_DEGREE, queue);
            *count = choose_corners(&line, corners);
        }
    }
    free(queue);
    free(line.samples);
    return has_memory;
}

sv_status sv_corner_rule_check(sv_corner_rule rule, sv_error *error) {
    if (!(rule.angle >= 0 && rule.angle <= 180)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the corner angle is %g; it must be from 0 to 180 degrees", rule.angle);
    }
    if (!(rule.span >= 0)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the corner span is %g; it must be 0 or more",
                       rule.span);
    }
    return SV_OK;
}

sv_status sv_boundary_corners(const sv_panel *panel, uint32_t loop, sv_corner_rule rule,
                              uint32_t *corners, uint32_t *count, sv_error *error) {
    *count = 0;
    sv_status status = sv_corner_rule_check(rule, error);
    if (status != SV_OK) {
        return status;
    }
    sv_loop run = panel->mesh->analysis.loops[loop];
    if (rule.span > 0) {
        bool has_memory = find_over_span(panel, run, rule, corners, count);
        return has_memory ? SV_OK : sv_fail_out_of_memory(error);
    }
    for (uint32_t id = run.first_edge; id < run.first_edge + run.edge_count; id++) {
        if (sv_boundary_is_corner(panel, id, rule.angle)) {
            corners[(*count)++] = panel->mesh->analysis.edges[id].v1;
        }
    }
    return SV_OK;
}
