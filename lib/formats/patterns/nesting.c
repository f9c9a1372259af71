/* Lines are visited from the largest enclosed area down, so whatever can hold a line comes before
 * it. A few points, evenly spaced along the line, tell whether it lies in a piece. */
#include "formats/patterns/nesting.h"

#include "formats/patterns/curves.h"
#include "geometry/base/job.h"
#include "geometry/base/vector2.h"

#include <math.h>

enum {
    SAMPLE_COUNT = 16
};

static const uint64_t MAX_STEPS = 300000000;
static const double TOUCHING = 2e-4;     /* of an outline's size */
static const double SYMBOL_AREA = 0.01;  /* of a piece: a symbol may lie across its outline */
static const double FRAMED_AREA = 0.1;   /* of a piece: inner outlines that may be pieces */
static const double GAP_LENGTH = 0.3;    /* of an open line that may be meant as an outline */
static const double GAP_AREA = 0.02;     /* of the largest piece, for such a line */
static const double LETTER_AREA = 1e-4;  /* in square metres */
static const double LETTER_SHARE = 1e-3; /* of the largest piece */

typedef enum line_role {
    ROLE_STRAY,
    ROLE_PIECE,
    ROLE_HOLE,
    ROLE_INNER,
    ROLE_IGNORED
} line_role;

typedef struct shape {
    sv_polyline *line;
    sv_vec2 min, max;
    double area, length, gap; /* the gap between the ends counts for the area only */
    bool is_closed;
    line_role role;
    struct shape *owner;
    struct shape *next; /* piece, or hole of the same piece */
    struct shape *first_hole;
    double inner_area;
    size_t piece; /* in the drawing */
} shape;

typedef struct nesting {
    shape *first_piece, *last_piece;
    double metres;
    uint64_t steps;
    sv_job *job;
} nesting;

typedef struct sample_counts {
    int inside, touching, outside;
} sample_counts;

static sv_vec2 point_at(const shape *of, size_t index) {
    return ((const sv_drawn_point *)of->line->points.items)[index].at;
}

static const char *name_of(const shape *of) {
    return of->line->name != NULL && of->line->name[0] != '\0' ? of->line->name : "piece";
}

static double cross(sv_vec2 origin, sv_vec2 a, sv_vec2 b) {
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

static shape measure(sv_polyline *line) {
    shape measured = {.line = line, .role = ROLE_IGNORED};
    if (line->points.count < 2) {
        return measured;
    }
    sv_vec2 first = point_at(&measured, 0);
    measured.min = measured.max = first;
    for (size_t i = 1; i < line->points.count; i++) {
        sv_vec2 a = point_at(&measured, i - 1);
        sv_vec2 b = point_at(&measured, i);
        measured.min = (sv_vec2){fmin(measured.min.x, b.x), fmin(measured.min.y, b.y)};
        measured.max = (sv_vec2){fmax(measured.max.x, b.x), fmax(measured.max.y, b.y)};
        measured.length += vec2_distance(a, b);
    }
    measured.area = sv_ring_area(&line->points);
    measured.gap = vec2_distance(first, point_at(&measured, line->points.count - 1));
    measured.is_closed =
        line->is_closed || measured.gap <= TOUCHING * vec2_distance(measured.min, measured.max);
    measured.role = measured.length > 0 ? ROLE_STRAY : ROLE_IGNORED;
    return measured;
}

/* False for a line that only goes out and back. A figure of eight may have no net area, and is an
 * outline all the same, so that its crossing is reported. */
static bool is_outline(const shape *of) {
    sv_vec2 first = point_at(of, 0);
    double swept = 0;
    for (size_t i = 1; of->is_closed && i < of->line->points.count; i++) {
        swept += fabs(cross(first, point_at(of, i - 1), point_at(of, i)));
    }
    return swept > 1e-9 * of->length * of->length;
}

static void take_samples(const shape *of, sv_vec2 samples[SAMPLE_COUNT]) {
    size_t end = 1;
    double walked = 0;
    double step = vec2_distance(point_at(of, 0), point_at(of, 1));
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        double wanted = of->length * (i + 0.5) / SAMPLE_COUNT;
        while (walked + step < wanted && end + 1 < of->line->points.count) {
            walked += step;
            end++;
            step = vec2_distance(point_at(of, end - 1), point_at(of, end));
        }
        sv_vec2 a = point_at(of, end - 1);
        sv_vec2 b = point_at(of, end);
        double t = step > 0 ? (wanted - walked) / step : 0;
        samples[i] = (sv_vec2){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
    }
}

/* Whether the edge from `a` to `b` comes within `reach` of the origin. */
static bool edge_touches(sv_vec2 a, sv_vec2 b, double reach) {
    if ((a.y > reach && b.y > reach) || (a.y < -reach && b.y < -reach)) {
        return false;
    }
    sv_vec2 along = {b.x - a.x, b.y - a.y};
    double t = -(a.x * along.x + a.y * along.y) / (along.x * along.x + along.y * along.y);
    t = t > 0 ? fmin(t, 1) : 0;
    sv_vec2 nearest = {a.x + along.x * t, a.y + along.y * t};
    return nearest.x * nearest.x + nearest.y * nearest.y <= reach * reach;
}

static void count_sample(const shape *ring, sv_vec2 sample, double reach, sample_counts *counts) {
    bool is_inside = false;
    sv_vec2 last = point_at(ring, ring->line->points.count - 1);
    sv_vec2 a = {last.x - sample.x, last.y - sample.y};
    for (size_t i = 0; i < ring->line->points.count; i++) {
        sv_vec2 b = {point_at(ring, i).x - sample.x, point_at(ring, i).y - sample.y};
        if (edge_touches(a, b, reach)) {
            counts->touching++;
            return;
        }
        if ((a.y > 0) != (b.y > 0) && (a.x * b.y > a.y * b.x) == (b.y > a.y)) {
            is_inside = !is_inside;
        }
        a = b;
    }
    counts->inside += is_inside;
    counts->outside += !is_inside;
}

static sample_counts locate(nesting *state, const shape *ring, const shape *line,
                            const sv_vec2 samples[SAMPLE_COUNT]) {
    double reach = TOUCHING * (ring->max.x - ring->min.x + ring->max.y - ring->min.y) / 2;
    state->steps++;
    if (line->min.x > ring->max.x + reach || line->max.x < ring->min.x - reach ||
        line->min.y > ring->max.y + reach || line->max.y < ring->min.y - reach) {
        return (sample_counts){.outside = SAMPLE_COUNT};
    }
    sample_counts counts = {0};
    state->steps += SAMPLE_COUNT * ring->line->points.count;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        count_sample(ring, samples[i], reach, &counts);
    }
    return counts;
}

static bool lies_in_a_hole(nesting *state, const shape *piece, const shape *line,
                           const sv_vec2 samples[SAMPLE_COUNT]) {
    const shape *hole = piece->first_hole;
    for (; hole != NULL && state->steps <= MAX_STEPS; hole = hole->next) {
        sample_counts counts = locate(state, hole, line, samples);
        if (counts.outside == 0 && counts.inside > 0) {
            return true;
        }
    }
    return false;
}

static bool repeats_a_hole(nesting *state, const shape *piece, const shape *line,
                           const sv_vec2 samples[SAMPLE_COUNT]) {
    const shape *hole = piece->first_hole;
    for (; hole != NULL && state->steps <= MAX_STEPS; hole = hole->next) {
        if (locate(state, hole, line, samples).touching == SAMPLE_COUNT) {
            return true;
        }
    }
    return false;
}

/* ROLE_STRAY for a line that is no part of the piece. */
static line_role role_in(nesting *state, const shape *piece, const shape *line,
                         const sv_vec2 samples[SAMPLE_COUNT]) {
    sample_counts counts = locate(state, piece, line, samples);
    if (counts.outside == SAMPLE_COUNT || lies_in_a_hole(state, piece, line, samples)) {
        return ROLE_STRAY;
    }
    /* Editors often draw an outline twice, once to fill it and once to stroke it. */
    if (counts.touching == SAMPLE_COUNT || repeats_a_hole(state, piece, line, samples)) {
        return ROLE_IGNORED;
    }
    if (!line->is_closed) {
        return counts.outside <= SAMPLE_COUNT / 2 ? ROLE_INNER : ROLE_STRAY;
    }
    if (counts.outside > 0) {
        bool is_symbol = counts.inside > 0 && line->area < SYMBOL_AREA * piece->area;
        return is_symbol ? ROLE_INNER : ROLE_STRAY;
    }
    bool shares_group = line->line->group != 0 && line->line->group == piece->line->group;
    return (shares_group || line->line->is_cut_out) && is_outline(line) ? ROLE_HOLE : ROLE_INNER;
}

/* Text is often exported as outlines. */
static bool is_letter_sized(const nesting *state, const shape *line) {
    double area = (line->max.x - line->min.x) * (line->max.y - line->min.y);
    return state->first_piece != NULL && state->metres > 0 &&
           area * state->metres * state->metres < LETTER_AREA &&
           area < LETTER_SHARE * state->first_piece->area;
}

static void assign_role(nesting *state, shape *line) {
    sv_vec2 samples[SAMPLE_COUNT];
    take_samples(line, samples);
    shape *piece = state->first_piece;
    for (; piece != NULL && state->steps <= MAX_STEPS; piece = piece->next) {
        line->role = role_in(state, piece, line, samples);
        if (line->role != ROLE_STRAY) {
            line->owner = piece;
            break;
        }
    }
    if (line->role == ROLE_HOLE) {
        line->next = line->owner->first_hole;
        line->owner->first_hole = line;
    } else if (line->role == ROLE_INNER && line->is_closed) {
        line->owner->inner_area += line->area;
    } else if (line->role == ROLE_STRAY && is_outline(line) && !is_letter_sized(state, line)) {
        line->role = ROLE_PIECE;
        *(state->last_piece != NULL ? &state->last_piece->next : &state->first_piece) = line;
        state->last_piece = line;
    }
}

static int compare_closed_and_large_first(const void *left, const void *right) {
    const shape *a = *(shape *const *)left;
    const shape *b = *(shape *const *)right;
    if (a->is_closed != b->is_closed) {
        return a->is_closed ? -1 : 1;
    }
    if (a->area != b->area) {
        return a->area > b->area ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static sv_status assign_roles(nesting *state, shape **sorted, size_t count, sv_error *error) {
    for (size_t i = 0; i < count; i++) {
        uint64_t steps_before = state->steps;
        if (sorted[i]->role != ROLE_IGNORED) {
            assign_role(state, sorted[i]);
        }
        if (state->steps > MAX_STEPS) {
            return SV_FAIL(error, SV_TOO_LARGE,
                           "the drawing has too many lines (%zu) to tell which lie inside which; "
                           "delete what is not part of a piece",
                           count);
        }
        if (!job_advance(state->job, state->steps - steps_before)) {
            return job_fail(state->job, error);
        }
    }
    return SV_OK;
}

static sv_status report_strays(const nesting *state, shape *const *sorted, size_t count,
                               sv_drawing *drawing, sv_error *error) {
    bool has_pieces = state->first_piece != NULL || drawing->pieces.count > 0;
    double largest_area = state->first_piece != NULL ? state->first_piece->area : 0;
    const shape *first = NULL;
    size_t stray_count = 0;
    for (size_t i = 0; i < count; i++) {
        const shape *line = sorted[i];
        if (line->role != ROLE_STRAY) {
            continue;
        }
        bool has_gap =
            line->gap < GAP_LENGTH * line->length && line->area > GAP_AREA * largest_area;
        if (!line->is_closed && (has_gap || !has_pieces)) {
            return SV_FAIL(error, SV_INVALID_PATTERN,
                           "the outline of piece \"%s\" is open; join its ends", name_of(line));
        }
        first = first != NULL ? first : line;
        stray_count++;
    }
    if (!has_pieces) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "the drawing has no closed outline");
    }
    if (first != NULL &&
        !sv_drawing_warn(drawing, "lines_left_out",
                         "open lines and tiny outlines outside every piece were left out: %zu, "
                         "such as \"%s\"",
                         stray_count, name_of(first))) {
        return sv_fail_out_of_memory(error);
    }
    return SV_OK;
}

static bool add_piece(shape *outline, sv_drawing *drawing) {
    outline->piece = drawing->pieces.count;
    sv_drawn_piece *piece = sv_drawing_add_piece(drawing, name_of(outline));
    if (piece == NULL) {
        return false;
    }
    piece->outline = outline->line->points;
    outline->line->points = (sv_array){0};
    return outline->inner_area < FRAMED_AREA * outline->area || outline->inner_area == 0 ||
           sv_drawing_warn(drawing, "outlines_inside_piece",
                           "the closed outlines inside \"%s\" were read as marks; if they are the "
                           "pieces, delete the outline around them",
                           name_of(outline));
}

static bool add_to_owner(shape *line, sv_drawing *drawing) {
    sv_drawn_piece *piece = (sv_drawn_piece *)drawing->pieces.items + line->owner->piece;
    sv_array *points = &line->line->points;
    bool needs_last_edge = line->role == ROLE_INNER && line->is_closed && line->gap > 0;
    if (needs_last_edge && !sv_ring_add_point(points, point_at(line, 0))) {
        return false;
    }
    if (!array_push(line->role == ROLE_HOLE ? &piece->holes : &piece->lines, points,
                    sizeof *points)) {
        return false;
    }
    *points = (sv_array){0};
    return true;
}

static bool add_shapes(shape *shapes, size_t count, sv_drawing *drawing) {
    for (size_t i = 0; i < count; i++) {
        if (shapes[i].role == ROLE_PIECE && !add_piece(&shapes[i], drawing)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        bool is_owned = shapes[i].role == ROLE_HOLE || shapes[i].role == ROLE_INNER;
        if (is_owned && !add_to_owner(&shapes[i], drawing)) {
            return false;
        }
    }
    return true;
}

sv_status sv_nest_polylines(sv_polyline *lines, size_t count, sv_job *job, sv_drawing *drawing,
                            sv_error *error) {
    shape *shapes = calloc(count + 1, sizeof(shape));
    shape **sorted = calloc(count + 1, sizeof(shape *));
    nesting state = {.metres = drawing->metres, .job = job};
    sv_status status = shapes != NULL && sorted != NULL ? SV_OK : sv_fail_out_of_memory(error);
    if (status == SV_OK) {
        for (size_t i = 0; i < count; i++) {
            shapes[i] = measure(&lines[i]);
            sorted[i] = &shapes[i];
        }
        qsort(sorted, count, sizeof(shape *), compare_closed_and_large_first);
        status = assign_roles(&state, sorted, count, error);
    }
    if (status == SV_OK) {
        status = report_strays(&state, sorted, count, drawing, error);
    }
    if (status == SV_OK && !add_shapes(shapes, count, drawing)) {
        status = sv_fail_out_of_memory(error);
    }
    free(sorted);
    free(shapes);
    return status;
}
