#include "geometry/drape/solver/closing.h"

/* A tube's stitches aim this far beyond the limb, in radii of their knots. */
static const float ROLL_DEPTH = 1.5F;

/* The most that a stitch accelerates its ends, in m/s², at the start and when it is due. */
static const double FIRST_PULL = 100;
static const double LAST_PULL = 4000;

/* In metres and simulated seconds. */
static const double CLOSING_SPEED = 0.4;
static const double SHORTEST_CLOSING = 0.8;
static const double LONGEST_CLOSING = 2;
static const double SHUT_RADIUS = 0.001;

static sv_vec3 middle_of(const sv_closing *closing, const sv_knot *knot, const sv_vec3 *position) {
    sv_vec3 sum = {0};
    for (uint32_t i = knot->first; i < knot->first + knot->count; i++) {
        sum = vec3_add(sum, position[closing->ends[i]]);
    }
    return vec3_scale(sum, 1.0 / knot->count);
}

static double radius_of(const sv_closing *closing, const sv_knot *knot, const sv_vec3 *position) {
    sv_vec3 middle = middle_of(closing, knot, position);
    double radius = 0;
    for (uint32_t i = knot->first; i < knot->first + knot->count; i++) {
        radius = larger(radius, length_of(vec3_sub(position[closing->ends[i]], middle)));
    }
    return radius;
}

static void list_knots(sv_closing *closing, const sv_cut_panels *cut, uint32_t *starts) {
    for (uint32_t v = 0; v < cut->point_count; v++) {
        starts[cut->numbers[v]]++;
    }
    sizes_to_starts(starts, cut->welded_count);
    for (uint32_t v = 0; v < cut->point_count; v++) {
        closing->ends[starts[cut->numbers[v]]++] = v;
    }
    for (uint32_t vertex = 0, first = 0; vertex < cut->welded_count; first = starts[vertex++]) {
        if (starts[vertex] - first > 1) {
            closing->knots[closing->knot_count++] =
                (sv_knot){.first = first, .count = starts[vertex] - first};
        }
    }
}

static void measure_knots(sv_closing *closing, const sv_sheet *sheet) {
    double widest = 0;
    for (sv_knot *knot = closing->knots; knot < closing->knots + closing->knot_count; knot++) {
        knot->radius = (float)radius_of(closing, knot, sheet->position);
        widest = larger(widest, knot->radius);
    }
    closing->duration = clamped(widest / CLOSING_SPEED, SHORTEST_CLOSING, LONGEST_CLOSING);
}

bool sv_closing_prepare(sv_closing *closing, const sv_cut_panels *cut, const sv_sheet *sheet,
                        const sv_body *body, sv_pool *pool) {
    *closing = (sv_closing){0};
    closing->knots = pool_take(pool, cut->point_count - cut->welded_count, sizeof *closing->knots);
    closing->ends = pool_take(pool, cut->point_count, sizeof *closing->ends);
    uint32_t *starts = pool_take(pool, cut->welded_count, sizeof *starts);
    sv_vec3 *rolls = pool_take(pool, cut->welded_count, sizeof *rolls);
    if (pool->has_failed || !sv_detours_prepare(&closing->detours, cut, sheet, body, pool)) {
        return false;
    }
    list_knots(closing, cut, starts);
    for (uint32_t i = 0; i < closing->detours.count; i++) {
        const sv_thread *thread = &closing->detours.threads[i];
        sv_vec3 *roll = &rolls[cut->numbers[thread->ends[0]]];
        *roll = direction_of(vec3_add(*roll, thread->roll));
    }
    for (sv_knot *knot = closing->knots; knot < closing->knots + closing->knot_count; knot++) {
        knot->roll = single_of(rolls[cut->numbers[closing->ends[knot->first]]]);
    }
    measure_knots(closing, sheet);
    return true;
}

typedef struct hanging_panel {
    double top;
    double rise;
    bool is_fixed; /* it is no skirt's, or has been raised */
} hanging_panel;

/* The mean height of the fixed panels' edges over this panel's, where they will be sewn. */
static double gap_above(const sv_closing *closing, const sv_cut_panels *cut,
                        const hanging_panel *panels, uint32_t panel, sv_vec3 up) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2 * closing->detours.count; i++) {
        uint32_t own = closing->detours.threads[i / 2].ends[i % 2];
        uint32_t other = closing->detours.threads[i / 2].ends[1 - i % 2];
        const hanging_panel *above = &panels[cut->panels[other]];
        if (cut->panels[own] == panel && above->is_fixed) {
            sum += vec3_dot(vec3_sub(cut->starts[other], cut->starts[own]), up) + above->rise;
            count++;
        }
    }
    return count > 0 ? sum / count : 0;
}

static uint32_t highest_loose_panel(const hanging_panel *panels, uint32_t count) {
    uint32_t highest = SV_NONE;
    for (uint32_t p = 0; p < count; p++) {
        if (!panels[p].is_fixed && (highest == SV_NONE || panels[p].top > panels[highest].top)) {
            highest = p;
        }
    }
    return highest;
}

bool sv_closing_raise_skirts(sv_closing *closing, const sv_cut_panels *cut, sv_sheet *sheet,
                             const sv_role *roles, sv_vec3 up) {
    hanging_panel *panels = array_of_zeros(cut->panel_count, sizeof *panels);
    if (panels == NULL) {
        return false;
    }
    for (uint32_t p = 0; p < cut->panel_count; p++) {
        panels[p].top = -INFINITY;
    }
    for (uint32_t v = 0; v < cut->point_count; v++) {
        hanging_panel *panel = &panels[cut->panels[v]];
        panel->top = larger(panel->top, vec3_dot(cut->starts[v], up));
        panel->is_fixed |= !roles[v].passes_arms;
    }
    for (uint32_t p; (p = highest_loose_panel(panels, cut->panel_count)) != SV_NONE;) {
        panels[p].rise = larger(gap_above(closing, cut, panels, p, up), 0);
        panels[p].is_fixed = true;
    }
    for (uint32_t v = 0; v < cut->point_count; v++) {
        sheet->position[v] = moved(cut->starts[v], up, panels[cut->panels[v]].rise);
    }
    free(panels);
    measure_knots(closing, sheet);
    return true;
}

bool sv_closing_is_done(const sv_closing *closing, const sv_sheet *sheet) {
    for (uint32_t k = 0; k < closing->knot_count; k++) {
        if (radius_of(closing, &closing->knots[k], sheet->position) > SHUT_RADIUS) {
            return false;
        }
    }
    return true;
}

LANES_INLINE sv_lanes span_between(const sv_particles *particles, uint32_t from, uint32_t to) {
    from = particles->slots[from];
    to = particles->slots[to];
    return (particles->anchor[to] - particles->anchor[from]) +
           (particles->offset[to] - particles->offset[from]);
}

/* Narrows a knot towards the radius `due`, by at most `strongest`. Points are measured from its
 * first end, which moves last. */
static void pull_knot(const sv_knot *knot, const uint32_t *ends, const sv_particles *particles,
                      float due, float strongest) {
    sv_lanes middle = {0};
    for (uint32_t i = 1; i < knot->count; i++) {
        middle += span_between(particles, ends[0], ends[i]);
    }
    middle *= 1 / (float)knot->count;
    float squared_radius = single_dot(middle, middle);
    for (uint32_t i = 1; i < knot->count && knot->count > 2; i++) {
        sv_lanes spoke = span_between(particles, ends[0], ends[i]) - middle;
        squared_radius = (float)larger(squared_radius, single_dot(spoke, spoke));
    }
    if (squared_radius <= due * due) {
        return;
    }
    float radius = sqrtf(squared_radius);
    sv_lanes target = middle + knot->roll * (ROLL_DEPTH * radius);
    float share = (radius - due < strongest ? radius - due : strongest) / radius;
    for (uint32_t i = 1; i < knot->count; i++) {
        particles->offset[particles->slots[ends[i]]] +=
            (target - span_between(particles, ends[0], ends[i])) * share;
    }
    particles->offset[particles->slots[ends[0]]] += target * share;
}

void sv_closing_pull(const sv_closing *closing, const sv_particles *particles, uint32_t patch,
                     double time, double time_step) {
    double progress = smaller(time / closing->duration, 1);
    double acceleration = FIRST_PULL + (LAST_PULL - FIRST_PULL) * progress * progress * progress;
    /* Ends gently, or the cloth would fly on and press the seams into ridges. */
    float open_share = (float)(1 - progress * progress * (3 - 2 * progress));
    float strongest = (float)(acceleration * time_step * time_step);
    sv_detours_follow(&closing->detours, particles, patch, time_step);
    for (const sv_knot *knot = closing->knots; knot < closing->knots + closing->knot_count;
         knot++) {
        const uint32_t *ends = closing->ends + knot->first;
        if (particles->patches[ends[0]] == patch) {
            pull_knot(knot, ends, particles, knot->radius * open_share, strongest);
        }
    }
}
