/* A stitch that simply shortened would drag a strap into the shoulder. So while the body is between
 * its ends, they aim at a point beyond the panels' edges, as a thread does over a finger. A flat
 * sleeve's stitches aim beyond the arm in the same way, which rolls the sleeve round it. */
#include "geometry/drape/closing.h"

/* How far the detour leads aside, in radii of the knot. */
static const double DETOUR = 1.5;

/* The most that a stitch accelerates its ends, in m/s², at the start and when it is due. */
static const double FIRST_PULL = 100;
static const double LAST_PULL = 4000;

typedef struct edge_directions {
    sv_vec3 normal;
    sv_vec3 outward; /* in the panel's plane, across its border */
} edge_directions;

static void find_directions(const sv_sheet *sheet, edge_directions *directions) {
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        sv_corners corners = corners_of(sheet->position, sheet->triangles[t]);
        sv_vec3 normal = direction_of(area_vector(&corners));
        for (int i = 0; i < 3; i++) {
            edge_directions *start = &directions[sheet->triangles[t].v[i]];
            edge_directions *end = &directions[sheet->triangles[t].v[(i + 1) % 3]];
            start->normal = vec3_add(start->normal, normal);
            if (sheet->neighbours[t].v[i] == SV_NONE) {
                sv_vec3 edge = direction_of(vec3_sub(corners.at[(i + 1) % 3], corners.at[i]));
                start->outward = vec3_add(start->outward, vec3_cross(edge, normal));
                end->outward = vec3_add(end->outward, vec3_cross(edge, normal));
            }
        }
    }
}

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

typedef struct planner {
    sv_closing *closing;
    const sv_cut_panels *cut;
    const sv_body *body;
    edge_directions *directions;
} planner;

/* Towards the body or, without one, towards the panel's back. */
static sv_vec3 way_to_roll(const planner *planner, uint32_t point, sv_vec3 middle) {
    sv_vec3 normal = direction_of(planner->directions[point].normal);
    bool faces_body = false;
    if (body_is_present(planner->body)) {
        sv_vec3 nearest = sv_body_find_nearest(planner->body, middle, INFINITY, true).point;
        faces_body = vec3_dot(vec3_sub(nearest, middle), normal) > 0;
    }
    return vec3_scale(normal, faces_body ? 1 : -1);
}

static bool find_tube(const planner *planner, sv_knot *knot) {
    const sv_cut_panels *cut = planner->cut;
    const uint32_t *ends = planner->closing->ends + knot->first;
    for (uint32_t i = 0; i + 1 < knot->count; i++) {
        uint32_t a = ends[i];
        uint32_t b = ends[i + 1];
        sv_vec3 across = direction_of(vec3_sub(cut->points[b], cut->points[a]));
        sv_vec3 apart = vec3_sub(direction_of(planner->directions[b].outward),
                                 direction_of(planner->directions[a].outward));
        if (cut->panels[a] == cut->panels[b] && vec3_dot(apart, across) > 0.5) {
            knot->detour = way_to_roll(planner, a, vec3_lerp(cut->points[a], cut->points[b], 0.5));
            return true;
        }
    }
    return false;
}

static void plan_knot(const planner *planner, sv_knot *knot) {
    sv_closing *closing = planner->closing;
    knot->radius = radius_of(closing, knot, planner->cut->points);
    closing->widest = larger(closing->widest, knot->radius);
    knot->rolls_tube = find_tube(planner, knot);
    if (knot->rolls_tube) {
        return;
    }
    sv_vec3 outward = {0};
    for (uint32_t i = knot->first; i < knot->first + knot->count; i++) {
        outward = vec3_add(outward, direction_of(planner->directions[closing->ends[i]].outward));
    }
    knot->detour = vec3_scale(outward, 1.0 / knot->count);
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

bool sv_closing_prepare(sv_closing *closing, const sv_cut_panels *cut, const sv_sheet *sheet,
                        const sv_body *body, sv_pool *pool) {
    *closing = (sv_closing){0};
    closing->knots = pool_take(pool, cut->point_count - cut->welded_count, sizeof *closing->knots);
    closing->ends = pool_take(pool, cut->point_count, sizeof *closing->ends);
    uint32_t *starts = pool_take(pool, cut->welded_count, sizeof *starts);
    planner planner = {closing, cut, body,
                       pool_take(pool, cut->point_count, sizeof(edge_directions))};
    if (pool->has_failed) {
        return false;
    }
    list_knots(closing, cut, starts);
    find_directions(sheet, planner.directions);
    for (uint32_t k = 0; k < closing->knot_count; k++) {
        plan_knot(&planner, &closing->knots[k]);
    }
    return true;
}

double sv_closing_steer(sv_closing *closing, const sv_sheet *sheet, const sv_probe *probes,
                        const sv_body *body) {
    double widest = 0;
    for (sv_knot *knot = closing->knots; knot < closing->knots + closing->knot_count; knot++) {
        const uint32_t *ends = closing->ends + knot->first;
        widest = larger(widest, radius_of(closing, knot, sheet->position));
        knot->takes_detour = knot->rolls_tube;
        for (uint32_t i = 1; i < knot->count && !knot->takes_detour; i++) {
            bool with_arms = !probes[ends[0]].passes_arms && !probes[ends[i]].passes_arms;
            knot->takes_detour =
                sv_body_blocks(body, sheet->position[ends[0]], sheet->position[ends[i]], with_arms);
        }
    }
    return widest;
}

void sv_closing_pull(const sv_closing *closing, sv_sheet *sheet, double progress) {
    progress = smaller(progress, 1);
    double acceleration = FIRST_PULL + (LAST_PULL - FIRST_PULL) * progress * progress * progress;
    double strongest = acceleration * sheet->time_step * sheet->time_step;
    for (const sv_knot *knot = closing->knots; knot < closing->knots + closing->knot_count;
         knot++) {
        double radius = radius_of(closing, knot, sheet->position);
        double excess = radius - knot->radius * (1 - progress);
        if (excess <= 0) {
            continue;
        }
        sv_vec3 target = middle_of(closing, knot, sheet->position);
        target = moved(target, knot->detour, knot->takes_detour ? DETOUR * radius : 0);
        double share = smaller(excess, strongest) / radius;
        for (uint32_t i = knot->first; i < knot->first + knot->count; i++) {
            sv_vec3 *end = &sheet->position[closing->ends[i]];
            *end = moved(*end, vec3_sub(target, *end), share);
        }
    }
}
