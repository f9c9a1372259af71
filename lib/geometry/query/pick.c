#include "geometry/base/job.h"
#include "geometry/query/coincident.h"
#include "geometry/query/raycast_search.h"
#include "geometry/query/screen_snap.h"
#include "geometry/query/snap.h"
#include "geometry/space/ray_internal.h"
#include "geometry/space/transform_internal.h"

#include <selvage/boundary.h>

/* Keeps a point that is exactly `max_pixels` away within the limit. */
static const double PIXEL_ROUNDING = 1e-6;

/* Relative to a hit's distance: panels that lie on each other tie. */
static const double HIT_ROUNDING = 4 * DBL_EPSILON;

/* Relative likewise: a panel that is hit so little behind the first is under the pointer too. */
static const double SAME_LAYER = 1e-6;

typedef struct picking {
    const sv_panel *panels;
    uint32_t panel_count;
    uint32_t first, end; /* the panels that may be picked */
    const sv_pick_query *query;
    sv_pick_scope scope;
    sv_job *job;
    uint32_t hit_panel; /* the one that the ray hits first, or SV_NONE */
    sv_hit hit;
} picking;

sv_pick_scope sv_pick_default_scope(void) {
    return (sv_pick_scope){.only_panel = SV_NONE, .own_panel = SV_NONE, .own_loop = SV_NONE};
}

sv_pick_query sv_pick_by_point(sv_vec3 point) {
    return (sv_pick_query){.point = point, .max_distance = INFINITY, .max_pixels = INFINITY};
}

sv_pick_query sv_pick_by_ray(sv_ray ray) {
    return (sv_pick_query){
        .by_ray = true, .ray = ray, .max_distance = INFINITY, .max_pixels = INFINITY};
}

static void find_first_hit(picking *p) {
    sv_raycast_options options = sv_raycast_default_options();
    for (uint32_t panel = p->first; panel < p->end; panel++) {
        sv_hit hit;
        if (sv_ray_first_hit(&p->panels[panel], &p->query->ray, &options, p->job, &hit) &&
            hit.distance < options.far) {
            p->hit_panel = panel;
            p->hit = hit;
            options.far = hit.distance * (1 - HIT_ROUNDING);
        }
    }
}

/* False, with `hit` untouched, unless the ray hits the panel with no other in front of it. */
static bool find_hit_on(const picking *p, uint32_t panel, sv_hit *hit) {
    if (p->hit_panel == SV_NONE) {
        return false;
    }
    if (panel == p->hit_panel) {
        *hit = p->hit;
        return true;
    }
    sv_raycast_options options = {SV_SIDE_DOUBLE, 0, p->hit.distance * (1 + SAME_LAYER)};
    return sv_ray_first_hit(&p->panels[panel], &p->query->ray, &options, p->job, hit);
}

/* How far rounding of a distant origin can move a ray off its aim. Along the ray it does no harm.
 */
static double sideways_rounding(sv_ray ray) {
    sv_vec3 d = vec3_magnitudes(ray.direction);
    return rounding_of_point(ray.origin, (sv_vec3){d.y + d.z, d.x + d.z, d.x + d.y});
}

/* What a snap's distance on this panel is measured from: the query's point, the hit, or the ray. */
static sv_snap_target target_on(const picking *p, uint32_t panel) {
    const sv_pick_query *query = p->query;
    if (!query->by_ray) {
        return (sv_snap_target){.origin = query->point};
    }
    sv_hit hit;
    if (find_hit_on(p, panel, &hit)) {
        return (sv_snap_target){.origin = hit.point, .rounding = sideways_rounding(query->ray)};
    }
    return (sv_snap_target){.origin = query->ray.origin, .direction = query->ray.direction};
}

static bool is_within_pixels(const sv_pick_query *query, sv_vec3 point) {
    return isinf(query->max_pixels) ||
           sv_pixels_from_pointer(&query->pointer, point) <= query->max_pixels + PIXEL_ROUNDING;
}

/* The nearest boundary point of the panel that was hit, or else of any. Returns its panel, or
 * SV_NONE. */
static uint32_t snap_in_space(const picking *p, sv_snap *snap) {
    bool has_hit = p->hit_panel != SV_NONE;
    uint32_t end = has_hit ? p->hit_panel + 1 : p->end;
    sv_snap_target target = target_on(p, p->hit_panel);
    double max_distance = p->query->max_distance;
    uint32_t best_panel = SV_NONE;
    sv_nearest best = {0};
    for (uint32_t panel = has_hit ? p->hit_panel : p->first; panel < end; panel++) {
        sv_nearest found;
        if (!sv_snap_nearest(&p->panels[panel], target, max_distance, p->job, &found)) {
            continue;
        }
        if (best_panel == SV_NONE ||
            found.snap.distance + found.rounding + best.rounding < best.snap.distance) {
            best_panel = panel;
            best = found;
            max_distance = fmin(max_distance, found.snap.distance);
        }
    }
    *snap = best.snap;
    return is_within_pixels(p->query, snap->point) ? best_panel : SV_NONE;
}

static void search_on_screen(const picking *p, sv_view *view, uint32_t panel,
                             sv_screen_snap *best) {
    double max_distance = p->query->max_distance;
    sv_snap_target target = isfinite(max_distance) ? target_on(p, panel) : (sv_snap_target){0};
    sv_screen_snap_search(view, panel, target, max_distance, best);
}

/* The visible boundary point that is drawn nearest to the pointer, without its `distance`. Returns
 * its panel, or SV_NONE. */
static uint32_t snap_on_screen(const picking *p, sv_snap *snap) {
    const sv_pick_query *query = p->query;
    sv_screen_snap best = {.panel = SV_NONE, .pixels = query->max_pixels + PIXEL_ROUNDING};
    sv_view view;
    sv_view_init(&view, p->panels, p->panel_count, &query->pointer, best.pixels, p->job);
    /* A border of the panel under the pointer is seldom hidden, and narrows the other searches. */
    if (p->hit_panel != SV_NONE) {
        view.likeliest_panel = p->hit_panel;
        search_on_screen(p, &view, p->hit_panel, &best);
    }
    for (uint32_t panel = p->first; panel < p->end; panel++) {
        if (panel != p->hit_panel) {
            search_on_screen(p, &view, panel, &best);
        }
    }
    if (best.panel != SV_NONE) {
        uint32_t loop = sv_boundary_loop_of(p->panels[best.panel].mesh, best.edge);
        *snap = (sv_snap){.point = best.point, .loop = loop, .edge = best.edge, .t = best.t};
    }
    return best.panel;
}

/* Returns the snap's panel, or SV_NONE. */
static uint32_t find_snap(const picking *p, sv_snap *snap) {
    const sv_pick_query *query = p->query;
    bool is_on_screen = query->by_ray && isfinite(query->max_pixels);
    if (query->by_ray && p->hit_panel == SV_NONE && !is_on_screen && isinf(query->max_distance)) {
        return SV_NONE;
    }
    uint32_t panel = is_on_screen ? snap_on_screen(p, snap) : snap_in_space(p, snap);
    if (panel == SV_NONE) {
        return SV_NONE;
    }
    if (is_on_screen) {
        snap->distance = vec3_length(snap_target_offset(target_on(p, panel), snap->point));
    }
    sv_vec3 from_pointer = snap_target_offset(target_on(p, p->hit_panel), snap->point);
    sv_border_preference preference = {p->scope, p->hit_panel, vec3_scale(from_pointer, -1)};
    return sv_choose_border(p->panels, p->panel_count, &preference, panel, p->job, snap);
}

static sv_cursor pick(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query,
                      sv_pick_scope scope, sv_job *job) {
    bool is_named = scope.only_panel != SV_NONE;
    picking p = {.panels = panels,
                 .panel_count = panel_count,
                 .first = is_named ? scope.only_panel : 0,
                 .end = is_named ? scope.only_panel + 1 : panel_count,
                 .query = query,
                 .scope = scope,
                 .job = job,
                 .hit_panel = SV_NONE};
    if (query->by_ray) {
        find_first_hit(&p);
    }
    sv_cursor cursor = {.panel = p.hit_panel};
    sv_snap snap;
    uint32_t snap_panel = find_snap(&p, &snap);
    if (snap_panel != SV_NONE) {
        cursor = (sv_cursor){.panel = snap_panel, .has_snap = true, .snap = snap};
    }
    cursor.has_hit = find_hit_on(&p, cursor.panel, &cursor.hit);
    return cursor;
}

sv_cursor sv_pick(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query) {
    return pick(panels, panel_count, query, sv_pick_default_scope(), NULL);
}

sv_status sv_pick_with_job(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query,
                           sv_job *job, sv_cursor *cursor, sv_error *error) {
    return sv_pick_in_scope(panels, panel_count, query, sv_pick_default_scope(), job, cursor,
                            error);
}

sv_status sv_pick_in_scope(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query,
                           sv_pick_scope scope, sv_job *job, sv_cursor *cursor, sv_error *error) {
    if (scope.only_panel != SV_NONE && scope.only_panel >= panel_count) {
        *cursor = (sv_cursor){.panel = SV_NONE};
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "only_panel is %u, but there are %u panels",
                       scope.only_panel, panel_count);
    }
    job_start_query(job);
    *cursor = pick(panels, panel_count, query, scope, job);
    if (!job_continues(job)) {
        *cursor = (sv_cursor){.panel = SV_NONE};
        return job_fail(job, error);
    }
    return SV_OK;
}
