#include "geometry/base/job.h"
#include "geometry/query/raycast_search.h"
#include "geometry/query/snap.h"
#include "geometry/space/ray_internal.h"
#include "geometry/space/transform_internal.h"

/* Keeps a point that is exactly `max_pixels` away within the limit. */
static const double PIXEL_ROUNDING = 1e-6;

/* Relative to a hit's distance: panels that lie on each other tie. */
static const double HIT_ROUNDING = 4 * DBL_EPSILON;

sv_pick_query sv_pick_by_point(sv_vec3 point) {
    return (sv_pick_query){.point = point, .max_distance = INFINITY, .max_pixels = INFINITY};
}

sv_pick_query sv_pick_by_ray(sv_ray ray) {
    return (sv_pick_query){
        .by_ray = true, .ray = ray, .max_distance = INFINITY, .max_pixels = INFINITY};
}

static void find_first_hit(const sv_panel *panels, uint32_t panel_count, sv_ray ray, sv_job *job,
                           sv_cursor *cursor) {
    sv_raycast_options options = sv_raycast_default_options();
    for (uint32_t panel = 0; panel < panel_count; panel++) {
        sv_hit hit;
        if (sv_ray_first_hit(&panels[panel], &ray, &options, job, &hit) &&
            hit.distance < options.far) {
            cursor->panel = panel;
            cursor->has_hit = true;
            cursor->hit = hit;
            options.far = hit.distance * (1 - HIT_ROUNDING);
        }
    }
}

/* How far rounding of a distant origin can move a ray off its aim. Along the ray it does no harm.
 */
static double sideways_rounding(sv_ray ray) {
    sv_vec3 d = vec3_magnitudes(ray.direction);
    return rounding_of_point(ray.origin, (sv_vec3){d.y + d.z, d.x + d.z, d.x + d.y});
}

/* The panel with the nearest boundary, or SV_NONE. */
static uint32_t find_nearest(const sv_panel *panels, uint32_t panel_count, sv_snap_target target,
                             double max_distance, sv_job *job, sv_nearest *best) {
    uint32_t best_panel = SV_NONE;
    for (uint32_t panel = 0; panel < panel_count; panel++) {
        sv_nearest found;
        if (!sv_snap_nearest(&panels[panel], target, max_distance, job, &found)) {
            continue;
        }
        if (best_panel == SV_NONE ||
            found.snap.distance + found.rounding + best->rounding < best->snap.distance) {
            best_panel = panel;
            *best = found;
            max_distance = fmin(max_distance, found.snap.distance);
        }
    }
    return best_panel;
}

static bool is_within_pixels(const sv_pick_query *query, sv_vec3 point) {
    return isinf(query->max_pixels) ||
           sv_pixels_from_pointer(&query->pointer, point) <= query->max_pixels + PIXEL_ROUNDING;
}

/* Snaps to the nearest of `count` panels from index `first`. */
static void add_snap(const sv_panel *panels, uint32_t first, uint32_t count, sv_snap_target target,
                     const sv_pick_query *query, sv_job *job, sv_cursor *cursor) {
    sv_nearest nearest = {0};
    uint32_t found =
        find_nearest(panels + first, count, target, query->max_distance, job, &nearest);
    if (found != SV_NONE && is_within_pixels(query, nearest.snap.point)) {
        cursor->panel = first + found;
        cursor->has_snap = true;
        cursor->snap = nearest.snap;
    }
}

static sv_cursor pick(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query,
                      sv_job *job) {
    sv_cursor cursor = {.panel = SV_NONE};
    if (!query->by_ray) {
        add_snap(panels, 0, panel_count, (sv_snap_target){.origin = query->point}, query, job,
                 &cursor);
        return cursor;
    }
    find_first_hit(panels, panel_count, query->ray, job, &cursor);
    if (cursor.has_hit) {
        sv_snap_target hit = {.origin = cursor.hit.point,
                              .rounding = sideways_rounding(query->ray)};
        add_snap(panels, cursor.panel, 1, hit, query, job, &cursor);
    } else if (isfinite(query->max_distance) || isfinite(query->max_pixels)) {
        sv_snap_target ray = {.origin = query->ray.origin, .direction = query->ray.direction};
        add_snap(panels, 0, panel_count, ray, query, job, &cursor);
    }
    return cursor;
}

sv_cursor sv_pick(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query) {
    return pick(panels, panel_count, query, NULL);
}

sv_status sv_pick_with_job(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query,
                           sv_job *job, sv_cursor *cursor, sv_error *error) {
    job_start_query(job);
    *cursor = pick(panels, panel_count, query, job);
    if (!job_continues(job)) {
        *cursor = (sv_cursor){.panel = SV_NONE};
        return job_fail(job, error);
    }
    return SV_OK;
}
