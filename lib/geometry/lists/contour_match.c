/* Each way of pairing two contours' corners in order is an alignment. It is scored on evenly spaced
 * samples in two ways: by how far they move within the bounds, and by how much the distances
 * between them change, which ignores turning. Of the alignments that fit about as well as the best
 * shape does, the one that moves least wins. */
#include "geometry/lists/contour_match.h"

#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector.h"

enum {
    SAMPLES = 96,
    TRIAL_STARTS = 64, /* on a contour without corners */
    REFINEMENTS = 70,
};

/* In degrees. Grading and meshing make slight corners come and go, so the corners are also paired
 * without those that turn by less than each of these. */
static const double LEAST_TURNS[] = {0, 10, 20, 30, 40, 50};

/* Scores are root mean squares, relative to the size of the piece. */
static const double WORST_FIT = 0.2;
static const double SCORE_NOISE = 0.01;
static const double CLEARLY_BETTER = 3;
static const double AMBIGUOUS = 1.25;

/* Alignments whose starts are nearer than this are variants of one, and not rivals. */
static const double NEAR_STARTS = 0.1;

typedef struct anchors {
    double *positions;
    uint32_t count;
} anchors;

typedef struct alignment {
    bool backwards;
    uint32_t shift; /* the anchor of `to` that pairs with the first of `from` */
    double start;   /* its position */
    double movement, distortion;
} alignment;

typedef struct matching {
    const sv_contour *from, *to;
    sv_job *job;
    anchors from_anchors, to_anchors[2];
    alignment *alignments;
    uint32_t alignment_count;
    sv_vec3 samples[SAMPLES]; /* of `from`, starting at its first anchor */
} matching;

/* Returns whether there are any besides the ends of an open contour. */
static bool find_anchors(const sv_contour *contour, uint8_t mark, double least_turn,
                         anchors *found) {
    found->count = 0;
    for (uint32_t i = 0; i < contour->edge_count + !contour->closed; i++) {
        const sv_contour_vertex *vertex = &contour->vertices[i];
        bool is_end = !contour->closed && (i == 0 || i == contour->edge_count);
        if (is_end || ((vertex->marks & mark) != 0 && vertex->turn >= least_turn)) {
            found->positions[found->count++] = vertex->position;
        }
    }
    return found->count > (contour->closed ? 0 : 2);
}

static bool find_all_anchors(matching *m, uint8_t mark, double least_turn) {
    find_anchors(&m->to[0], mark, least_turn, &m->to_anchors[0]);
    find_anchors(&m->to[1], mark, least_turn, &m->to_anchors[1]);
    return find_anchors(m->from, mark, least_turn, &m->from_anchors);
}

static bool anchors_pair_up(const matching *m) {
    return m->from_anchors.count == m->to_anchors[0].count &&
           m->from_anchors.count == m->to_anchors[1].count;
}

static uint32_t knot_count(const matching *m) {
    return higher_of(m->from_anchors.count + m->from->closed, 2);
}

static double anchor_at(const anchors *set, uint32_t index) {
    uint32_t laps = index / set->count;
    return set->positions[index % set->count] + laps;
}

static sv_knot knot_at(const matching *m, const alignment *a, uint32_t index) {
    if (m->from_anchors.count == 0) {
        return (sv_knot){index, a->start + index};
    }
    return (sv_knot){anchor_at(&m->from_anchors, index),
                     anchor_at(&m->to_anchors[a->backwards], a->shift + index)};
}

static double interpolate(sv_knot low, sv_knot high, double position) {
    double span = high.from - low.from;
    return span > 0 ? low.to + (high.to - low.to) * ((position - low.from) / span) : low.to;
}

static double sample_position(const matching *m, uint32_t sample) {
    double first = m->from_anchors.count > 0 ? m->from_anchors.positions[0] : 0;
    return first + (sample + 0.5) / SAMPLES;
}

static sv_vec3 aligned_sample(const matching *m, const alignment *a, uint32_t sample) {
    double position = sample_position(m, sample);
    uint32_t low = 0;
    uint32_t high = knot_count(m) - 1;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (anchor_at(&m->from_anchors, middle) <= position) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sv_contour_point(&m->to[a->backwards],
                            interpolate(knot_at(m, a, low), knot_at(m, a, high), position));
}

static void score(const matching *m, alignment *a) {
    static const uint32_t CHORDS[] = {SAMPLES / 12, SAMPLES / 5, SAMPLES / 3, SAMPLES / 2};
    const size_t chord_count = sizeof CHORDS / sizeof *CHORDS;
    sv_vec3 points[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        points[i] = aligned_sample(m, a, i);
    }
    double movement = 0;
    double distortion = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        sv_vec3 moved = vec3_sub(sv_point_in_box(m->from->bounds, m->samples[i]),
                                 sv_point_in_box(m->to->bounds, points[i]));
        movement += vec3_dot(moved, moved);
        for (size_t chord = 0; chord < chord_count; chord++) {
            uint32_t other = (i + CHORDS[chord]) % SAMPLES;
            double change = vec3_distance(m->samples[i], m->samples[other]) / m->from->length -
                            vec3_distance(points[i], points[other]) / m->to->length;
            distortion += change * change;
        }
    }
    a->movement = sqrt(movement / SAMPLES);
    /* A quarter of the length stands for the size of the piece, as it does for a square. */
    a->distortion = 4 * sqrt(distortion / (double)(SAMPLES * chord_count));
}

static double misfit(const alignment *a) {
    return fmin(a->movement, a->distortion);
}

static bool is_turned(const alignment *a) {
    return a->movement > WORST_FIT && a->movement > CLEARLY_BETTER * a->distortion;
}

static void score_alignments(matching *m) {
    for (uint32_t i = 0; i < SAMPLES; i++) {
        m->samples[i] = sv_contour_point(m->from, sample_position(m, i));
    }
    uint32_t anchor_count = m->from_anchors.count;
    uint32_t starts = anchor_count > 0 ? anchor_count : TRIAL_STARTS;
    m->alignment_count = 0;
    for (uint32_t shift = 0; shift < (m->from->closed ? starts : 1); shift++) {
        for (int way = 0; way < 2 && job_advance(m->job, SAMPLES); way++) {
            alignment *a = &m->alignments[m->alignment_count++];
            *a = (alignment){.backwards = way == 1, .shift = shift};
            a->start =
                anchor_count > 0 ? m->to_anchors[way].positions[shift] : (double)shift / starts;
            score(m, a);
        }
    }
}

static bool are_rivals(const matching *m, const alignment *a, const alignment *b) {
    double apart = fabs(remainder(a->start - b->start, 1));
    bool has_few_anchors = m->from_anchors.count > 0 && m->from_anchors.count * NEAR_STARTS < 1;
    return a != b && (a->backwards != b->backwards || has_few_anchors || apart > NEAR_STARTS);
}

/* NULL unless one alignment fits, and has no rival. */
static const alignment *choose_alignment(const matching *m) {
    double limit = WORST_FIT;
    for (uint32_t i = 0; i < m->alignment_count; i++) {
        limit = fmin(limit, CLEARLY_BETTER * m->alignments[i].distortion + SCORE_NOISE);
    }
    const alignment *best = NULL;
    for (uint32_t i = 0; i < m->alignment_count; i++) {
        const alignment *a = &m->alignments[i];
        if (misfit(a) <= limit && (best == NULL || a->movement < best->movement)) {
            best = a;
        }
    }
    for (uint32_t i = 0; best != NULL && i < m->alignment_count; i++) {
        const alignment *a = &m->alignments[i];
        if (misfit(a) <= limit && are_rivals(m, a, best) &&
            a->movement <= AMBIGUOUS * best->movement) {
            return NULL;
        }
    }
    /* A piece that is both turned and much changed could fit by accident. */
    return best != NULL && is_turned(best) && best->distortion > WORST_FIT / 4 ? NULL : best;
}

/* Without corners, the best start lies between the trial starts. This is a ternary search. */
static void refine_start(const matching *m, alignment *a) {
    bool by_shape = is_turned(a);
    double reach = (by_shape ? 4.0 : 1.0) / TRIAL_STARTS;
    double low = a->start - reach;
    double high = a->start + reach;
    alignment other = *a;
    for (int i = 0; i < REFINEMENTS; i++) {
        a->start = low + (high - low) / 3;
        other.start = high - (high - low) / 3;
        score(m, a);
        score(m, &other);
        if (by_shape ? a->distortion < other.distortion : a->movement < other.movement) {
            high = other.start;
        } else {
            low = a->start;
        }
    }
    job_advance(m->job, (uint64_t)2 * REFINEMENTS * SAMPLES);
}

/* Replaces the match if the current anchors give a much better one than `*best_misfit`. */
static void try_anchors(matching *m, sv_contour_match *match, double *best_misfit) {
    score_alignments(m);
    const alignment *chosen = choose_alignment(m);
    if (chosen == NULL || CLEARLY_BETTER * misfit(chosen) + SCORE_NOISE > *best_misfit) {
        return;
    }
    alignment best = *chosen;
    if (m->from_anchors.count == 0) {
        refine_start(m, &best);
    }
    *best_misfit = misfit(&best);
    *match = (sv_contour_match){match->knots, knot_count(m), best.backwards, is_turned(&best)};
    for (uint32_t i = 0; i < match->count; i++) {
        match->knots[i] = knot_at(m, &best, i);
    }
}

static sv_status find_match(matching *m, sv_contour_match *match, sv_error *error) {
    double best_misfit = INFINITY;
    find_all_anchors(m, SV_MARK_CORNER, 0);
    if (!anchors_pair_up(m)) {
        find_all_anchors(m, SV_MARK_CORNER | SV_MARK_KINK, 0);
        if (anchors_pair_up(m)) {
            try_anchors(m, match, &best_misfit);
        }
    }
    uint32_t tried_count = SV_NONE;
    for (size_t i = 0; i < sizeof LEAST_TURNS / sizeof *LEAST_TURNS; i++) {
        bool has_corners = find_all_anchors(m, SV_MARK_CORNER, LEAST_TURNS[i]);
        if (!anchors_pair_up(m) || m->from_anchors.count == tried_count) {
            continue;
        }
        tried_count = m->from_anchors.count;
        if (!has_corners && !(find_all_anchors(m, SV_MARK_NOTCH, 0) && anchors_pair_up(m))) {
            find_all_anchors(m, SV_MARK_CORNER, LEAST_TURNS[i]);
        }
        try_anchors(m, match, &best_misfit);
    }
    if (!job_continues(m->job)) {
        return job_fail(m->job, error);
    }
    if (match->count > 0) {
        return SV_OK;
    }
    find_all_anchors(m, SV_MARK_CORNER, 0);
    if (!anchors_pair_up(m)) {
        return SV_FAIL(error, SV_NO_CORRESPONDENCE,
                       "its outline has %u corners, and the new outline has %u",
                       m->from_anchors.count, m->to_anchors[0].count);
    }
    return SV_FAIL(error, SV_NO_CORRESPONDENCE,
                   "the new outline has another shape, or is turned so that its sides cannot be "
                   "told apart");
}

sv_status sv_contours_match(const sv_contour *from, const sv_contour to[2], sv_job *job,
                            sv_contour_match *match, sv_error *error) {
    *match = (sv_contour_match){0};
    if (from->closed != to->closed || !isnormal(from->length) || !isnormal(to->length)) {
        return SV_FAIL(error, SV_NO_CORRESPONDENCE,
                       "only one of the two outlines is closed, or one has no usable length");
    }
    size_t room = (size_t)higher_of(from->edge_count, to->edge_count) + 1;
    double *positions = array_of_zeros(3 * room, sizeof *positions);
    alignment *alignments = array_of_zeros(2 * (room + TRIAL_STARTS), sizeof *alignments);
    match->knots = array_of_zeros(room, sizeof *match->knots);
    sv_status status = SV_OK;
    if (positions == NULL || alignments == NULL || match->knots == NULL) {
        status = sv_fail_out_of_memory(error);
    } else {
        matching m = {.from = from,
                      .to = to,
                      .job = job,
                      .from_anchors = {positions, 0},
                      .to_anchors = {{positions + room, 0}, {positions + 2 * room, 0}},
                      .alignments = alignments};
        status = find_match(&m, match, error);
    }
    free(positions);
    free(alignments);
    return status;
}

double sv_match_position(const sv_contour_match *match, double position) {
    const sv_knot *knots = match->knots;
    position += position < knots[0].from ? 1 : 0;
    uint32_t low = 0;
    uint32_t high = match->count - 1;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (knots[middle].from <= position) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return interpolate(knots[low], knots[high], position);
}
