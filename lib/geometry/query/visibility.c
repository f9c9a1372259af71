/* A ray from a point to the camera finds a triangle that hides it. The space that a triangle hides
 * is convex, so its shadow on an edge is one interval, which is found by clipping.
 *
 * The sides of that space are written in homogeneous screen coordinates, as in Olano and Greer,
 * "Triangle Scan Conversion using 2D Homogeneous Coordinates" (1997). They hold for both kinds of
 * camera, and for triangles that reach behind the camera. */
#include "geometry/query/visibility.h"

#include "geometry/base/job.h"
#include "geometry/query/raycast_search.h"
#include "geometry/space/transform_internal.h"

/* Relative to the picture's height. It covers coordinates that were saved as floats or with six
 * decimals, so a pocket in the plane of its panel is not hidden by it. */
static const double LAYER_TOLERANCE = 3e-6;

/* At a silhouette, a point just behind a triangle's plane is far behind it along the ray. So the
 * tolerance shrinks with the cosine between the ray and the normal, within this range. */
static const double GRAZING_COSINE = 0.05;
static const double EDGE_ON_COSINE = 0.0005;

/* Relative to a triangle: an edge that is drawn along its outline stays in its shadow. */
static const double SHADOW_MARGIN = 1e-9;

void sv_view_init(sv_view *view, const sv_panel *panels, uint32_t panel_count,
                  const sv_pointer *pointer, double max_pixels, sv_job *job) {
    *view = (sv_view){
        .panels = panels, .panel_count = panel_count, .screen = sv_screen_of(pointer), .job = job};
    for (uint32_t i = 0; i < panel_count && i < 64; i++) {
        sv_screen_map map = sv_screen_map_of(&view->screen, &panels[i].transform);
        sv_screen_map spread = sv_screen_spread_of(&map);
        sv_vec3 low = vec3_scale(panels[i].mesh->analysis.bounds.min, 0.5);
        sv_vec3 high = vec3_scale(panels[i].mesh->analysis.bounds.max, 0.5);
        double pixels =
            screen_pixels_to_box(&map, &spread, vec3_add(low, high), vec3_sub(high, low));
        view->left_out |= (uint64_t)(pixels > max_pixels) << i;
    }
}

double sv_view_tolerance(const sv_view *view, sv_vec3 point, double w) {
    return LAYER_TOLERANCE * view->screen.height * w + 4 * rounding_of_world_point(point);
}

static sv_vec3 homogeneous(sv_screen_point point) {
    return (sv_vec3){point.x, point.y, point.w};
}

static void set_sides(sv_occluder *occluder, const sv_screen *screen, const sv_vec3 corners[3]) {
    sv_screen_point drawn[3];
    for (int i = 0; i < 3; i++) {
        drawn[i] = screen_project(screen, corners[i]);
    }
    /* Each row gives a corner's weight in the point of the triangle that is drawn at (x, y, w). */
    sv_vec3 weights[3];
    for (int i = 0; i < 3; i++) {
        weights[i] = vec3_cross(homogeneous(drawn[(i + 1) % 3]), homogeneous(drawn[(i + 2) % 3]));
    }
    double sign = copysign(1, vec3_dot(weights[0], homogeneous(drawn[0])));
    sv_vec3 sum = vec3_add(weights[0], vec3_add(weights[1], weights[2]));
    sv_vec3 depth = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        occluder->sides[i] = vec3_scale(vec3_add(weights[i], vec3_scale(sum, SHADOW_MARGIN)), sign);
        depth = vec3_add(depth, vec3_scale(weights[i], sign * drawn[i].depth));
    }
    occluder->sides[3] = depth;
}

/* False when the ray starts within `tolerance` of the triangle's plane. Measuring across the plane,
 * and not along the ray, keeps cloth that is seen at a slant from hiding its own border. */
static bool make_occluder(const sv_view *view, const sv_panel *panel, uint32_t triangle,
                          const sv_ray *ray, double tolerance, sv_occluder *occluder) {
    const sv_vec3 *local[3];
    sv_corners_of(&panel->mesh->data, triangle, local);
    sv_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = sv_transform_point(&panel->transform, *local[i]);
    }
    sv_vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    if (!vec3_normalize(normal, &normal)) {
        return false;
    }
    double cosine = vec3_dot(normal, ray->direction);
    double share = fmin(fmax(fabs(cosine), EDGE_ON_COSINE) / GRAZING_COSINE, 1);
    occluder->corner = corners[0];
    occluder->normal = vec3_scale(normal, (cosine > 0 ? -1 : 1) / share);
    if (vec3_dot(occluder->normal, vec3_sub(ray->origin, corners[0])) <= tolerance) {
        return false;
    }
    set_sides(occluder, &view->screen, corners);
    return true;
}

static bool find_occluder(sv_view *view, sv_vec3 point, sv_screen_point drawn,
                          sv_occluder *occluder) {
    const sv_screen *screen = &view->screen;
    sv_ray ray = {point, screen->backward};
    if (!screen->is_orthographic) {
        vec3_normalize(vec3_sub(screen->eye, point), &ray.direction);
    }
    double tolerance = sv_view_tolerance(view, point, drawn.w);
    double to_near_plane = -drawn.depth / vec3_dot(screen->from_eye.depth, ray.direction);
    sv_raycast_options options = {SV_SIDE_DOUBLE, tolerance, to_near_plane};
    if (!(options.near < options.far)) {
        return false;
    }
    for (uint32_t i = 0; i < view->panel_count; i++) {
        uint32_t index = (view->likeliest_panel + i) % view->panel_count;
        const sv_panel *panel = &view->panels[index];
        sv_ray_search search;
        if (view_leaves_out(view, index) || !job_advance(view->job, RAY_STEPS_PER_START) ||
            !sv_ray_search_start(&search, panel, &ray, &options)) {
            continue;
        }
        for (sv_ray_find find; sv_ray_search_next(&search, view->job, &find);) {
            if (make_occluder(view, panel, find.triangle, &ray, tolerance, occluder)) {
                view->likeliest_panel = index;
                return true;
            }
        }
    }
    return false;
}

static sv_interval shadow_on(const sv_view *view, const sv_occluder *occluder,
                             const sv_drawn_edge *edge) {
    sv_interval shadow = {0, 1};
    for (int i = 0; i < 4; i++) {
        interval_clip(&shadow, vec3_dot(occluder->sides[i], homogeneous(edge->screen[0])),
                      vec3_dot(occluder->sides[i], homogeneous(edge->screen[1])));
        if (shadow.low > shadow.high) {
            return shadow;
        }
    }
    double behind[2];
    for (int end = 0; end < 2; end++) {
        behind[end] = vec3_dot(occluder->normal, vec3_sub(edge->world[end], occluder->corner)) -
                      sv_view_tolerance(view, edge->world[end], edge->screen[end].w);
    }
    interval_clip(&shadow, behind[0], behind[1]);
    return shadow;
}

static bool interval_holds(sv_interval interval, double t) {
    return interval.low <= t && t <= interval.high;
}

bool sv_view_hides(sv_view *view, const sv_drawn_edge *edge, double t, sv_interval *shadow) {
    for (size_t i = 0; i < REMEMBERED_OCCLUDERS && i < view->found_count; i++) {
        *shadow = shadow_on(view, &view->occluders[i], edge);
        if (interval_holds(*shadow, t)) {
            return true;
        }
    }
    sv_occluder occluder;
    if (!find_occluder(view, vec3_lerp(edge->world[0], edge->world[1], t),
                       screen_lerp(edge->screen[0], edge->screen[1], t), &occluder)) {
        return false;
    }
    view->occluders[view->found_count++ % REMEMBERED_OCCLUDERS] = occluder;
    *shadow = shadow_on(view, &occluder, edge);
    if (!interval_holds(*shadow, t)) { /* by rounding */
        *shadow = (sv_interval){t, t};
    }
    return true;
}
