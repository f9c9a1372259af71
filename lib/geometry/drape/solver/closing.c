#include "geometry/drape/solver/closing.h"

/* A tube's stitches aim this far beyond the limb, in radii of their knots. */
static const double ROLL_DEPTH = 1.5;

/* The most that a stitch accelerates its ends, in m/s², at the start and when it is due. */
static const double FIRST_PULL = 100;
static const double LAST_PULL = 4000;
static const double DETOUR_PULL = 1500; /* enough for two straps to lift a dress */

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
    closing->widest = 0;
    for (sv_knot *knot = closing->knots; knot < closing->knots + closing->knot_count; knot++) {
        knot->radius = radius_of(closing, knot, sheet->position);
        closing->widest = larger(closing->widest, knot->radius);
    }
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
        knot->roll = rolls[cut->numbers[closing->ends[knot->first]]];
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
            sum += vec3_dot(vec3_sub(cut->points[other], cut->points[own]), up) + above->rise;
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
                             const sv_probe *probes, sv_vec3 up) {
    hanging_panel *panels = array_of_zeros(cut->panel_count, sizeof *panels);
    if (panels == NULL) {
        return false;
    }
    for (uint32_t p = 0; p < cut->panel_count; p++) {
        panels[p].top = -INFINITY;
    }
    for (uint32_t v = 0; v < cut->point_count; v++) {
        hanging_panel *panel = &panels[cut->panels[v]];
        panel->top = larger(panel->top, vec3_dot(cut->points[v], up));
        panel->is_fixed |= !probes[v].passes_arms;
    }
    for (uint32_t p; (p = highest_loose_panel(panels, cut->panel_count)) != SV_NONE;) {
        panels[p].rise = larger(gap_above(closing, cut, panels, p, up), 0);
        panels[p].is_fixed = true;
    }
    for (uint32_t v = 0; v < cut->point_count; v++) {
        sheet->position[v] = moved(cut->points[v], up, panels[cut->panels[v]].rise);
        sheet->previous[v] = sheet->position[v];
    }
    free(panels);
    measure_knots(closing, sheet);
    return true;
}

double sv_closing_steer(sv_closing *closing, const sv_sheet *sheet, const sv_probe *probes,
                        const sv_body *body, sv_vec3 up) {
    sv_detours_plan(&closing->detours, sheet, probes, body, up);
    double widest = 0;
    for (uint32_t k = 0; k < closing->knot_count; k++) {
        widest = larger(widest, radius_of(closing, &closing->knots[k], sheet->position));
    }
    return widest;
}

void sv_closing_pull(const sv_closing *closing, sv_sheet *sheet, double progress) {
    progress = smaller(progress, 1);
    double acceleration = FIRST_PULL + (LAST_PULL - FIRST_PULL) * progress * progress * progress;
    /* Ends gently, or the cloth would fly on and press the seams into ridges. */
    double open_share = 1 - progress * progress * (3 - 2 * progress);
    double strongest = acceleration * sheet->time_step * sheet->time_step;
    sv_detours_follow(&closing->detours, sheet, DETOUR_PULL * sheet->time_step * sheet->time_step);
    for (const sv_knot *knot = closing->knots; knot < closing->knots + closing->knot_count;
         knot++) {
        double radius = radius_of(closing, knot, sheet->position);
        double excess = radius - knot->radius * open_share;
        if (excess <= 0) {
            continue;
        }
        sv_vec3 target =
            moved(middle_of(closing, knot, sheet->position), knot->roll, ROLL_DEPTH * radius);
        double share = smaller(excess, strongest) / radius;
        for (uint32_t i = knot->first; i < knot->first + knot->count; i++) {
            sv_vec3 *end = &sheet->position[closing->ends[i]];
            *end = moved(*end, vec3_sub(target, *end), share);
        }
    }
}
