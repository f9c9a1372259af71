/* Planes. Collinear, parallel and coplanar all mean "as near as the input's rounding can tell". */
#include <selvage/ray.h>

#include "geometry/base/fail.h"
#include "geometry/space/transform_internal.h"

/* Relative to a coordinate, or in radians. */
static const double ROUNDING = 8 * DBL_EPSILON;

/* In radians: the most that rounding of the points that define a direction may excuse. */
static const double MAX_ERROR_BOUND = 1e-6;

/* The same for a direction whose points are not known. */
static const double MAX_PARALLEL_ANGLE = 1e-8;

typedef struct side {
    sv_vec3 direction;
    sv_vec3 error_bound; /* how far rounding of the ends can have moved each part of `direction` */
} side;

static bool side_between(sv_vec3 from, sv_vec3 to, side *result) {
    sv_vec3 ends = vec3_add(vec3_magnitudes(from), vec3_magnitudes(to));
    result->error_bound = vec3_scale(vec3_divide(ends, vec3_distance(from, to)), 2 * DBL_EPSILON);
    return vec3_normalize(vec3_sub(to, from), &result->direction);
}

static sv_vec3 error_bound_of_cross(side a, side b) {
    return vec3_add(vec3_cross_magnitudes(a.error_bound, b.direction),
                    vec3_cross_magnitudes(a.direction, b.error_bound));
}

/* Equal coordinates are meant to be equal, so a level plane or ray is exactly level. */
static side trusting_equal_coordinates(side s) {
    s.error_bound = (sv_vec3){s.direction.x == 0 ? 0 : s.error_bound.x,
                              s.direction.y == 0 ? 0 : s.error_bound.y,
                              s.direction.z == 0 ? 0 : s.error_bound.z};
    return s;
}

static bool are_parallel(side a, side b) {
    sv_vec3 cross = vec3_magnitudes(vec3_cross(a.direction, b.direction));
    sv_vec3 error_bound = error_bound_of_cross(a, b);
    return cross.x <= error_bound.x && cross.y <= error_bound.y && cross.z <= error_bound.z;
}

static sv_status fail_not_finite(sv_error *error) {
    return SV_FAIL(error, SV_INVALID_ARGUMENT, "the plane's numbers must all be finite");
}

sv_status sv_plane_from_points(sv_vec3 a, sv_vec3 b, sv_vec3 c, sv_plane *plane, sv_error *error) {
    if (!vec3_is_finite(a) || !vec3_is_finite(b) || !vec3_is_finite(c)) {
        return fail_not_finite(error);
    }
    side first;
    side second;
    if (!side_between(a, b, &first) || !side_between(a, c, &second) ||
        are_parallel(first, second)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the points are collinear; give three that make a triangle");
    }
    sv_vec3 normal = vec3_cross(first.direction, second.direction);
    sv_status status = sv_plane_from_normal(a, normal, plane, error);
    if (status == SV_OK) {
        sv_vec3 error_bound = error_bound_of_cross(trusting_equal_coordinates(first),
                                                   trusting_equal_coordinates(second));
        plane->normal_doubt = vec3_divide(error_bound, vec3_length(normal));
    }
    return status;
}

sv_status sv_plane_from_normal(sv_vec3 point, sv_vec3 normal, sv_plane *plane, sv_error *error) {
    if (!vec3_is_finite(point) || !vec3_is_finite(normal)) {
        return fail_not_finite(error);
    }
    if (!vec3_normalize(normal, &plane->normal)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the plane's normal is zero; give one of any other length");
    }
    plane->point = point;
    plane->normal_doubt = (sv_vec3){0, 0, 0};
    return SV_OK;
}

sv_status sv_plane_from_coefficients(const double coefficients[4], sv_plane *plane,
                                     sv_error *error) {
    if (!numbers_are_finite(coefficients, 4)) {
        return fail_not_finite(error);
    }
    sv_vec3 normal = {coefficients[0], coefficients[1], coefficients[2]};
    sv_vec3 unit;
    if (!vec3_normalize(normal, &unit)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the plane's A, B and C are all zero; they are its normal, so give one");
    }
    sv_vec3 point = vec3_scale(unit, -coefficients[3] / vec3_length(normal));
    return sv_plane_from_normal(point, normal, plane, error);
}

sv_plane sv_plane_transform(sv_plane plane, const sv_transform *transform) {
    sv_vec3 normal = {vec3_dot(matrix_column(transform->inverse, 0), plane.normal),
                      vec3_dot(matrix_column(transform->inverse, 1), plane.normal),
                      vec3_dot(matrix_column(transform->inverse, 2), plane.normal)};
    sv_vec3 error_bound = {
        vec3_dot(vec3_magnitudes(matrix_column(transform->inverse, 0)), plane.normal_doubt),
        vec3_dot(vec3_magnitudes(matrix_column(transform->inverse, 1)), plane.normal_doubt),
        vec3_dot(vec3_magnitudes(matrix_column(transform->inverse, 2)), plane.normal_doubt)};
    plane.normal_doubt = vec3_divide(error_bound, vec3_length(normal));
    plane.point = sv_transform_point(transform, plane.point);
    vec3_normalize(normal, &plane.normal);
    return plane;
}

static sv_plane_hit cast(sv_plane plane, sv_ray ray, sv_vec3 direction_error_bound) {
    sv_vec3 to_plane = vec3_sub(plane.point, ray.origin);
    double reach = vec3_length(to_plane);
    double height = vec3_dot(plane.normal, to_plane);
    double slope = vec3_dot(plane.normal, ray.direction);

    sv_vec3 coordinates = vec3_add(vec3_magnitudes(plane.point), vec3_magnitudes(ray.origin));
    double height_error_bound =
        ROUNDING * (vec3_dot(vec3_magnitudes(plane.normal), coordinates) + reach);
    /* Directions that were made from points are only as good as those points' coordinates. */
    double slope_error_bound = ROUNDING;
    if (reach > 0) {
        slope_error_bound += fmin(height_error_bound / reach, MAX_PARALLEL_ANGLE);
    }
    slope_error_bound += fmin(vec3_dot(plane.normal_doubt, vec3_magnitudes(ray.direction)) +
                                  vec3_dot(vec3_magnitudes(plane.normal), direction_error_bound),
                              MAX_ERROR_BOUND);
    height_error_bound +=
        fmin(vec3_dot(plane.normal_doubt, vec3_magnitudes(to_plane)), MAX_ERROR_BOUND * reach);
    bool starts_on_plane = fabs(height) <= height_error_bound;
    double distance = height / slope;
    if (fabs(slope) <= slope_error_bound || !isfinite(distance)) {
        return (sv_plane_hit){.relation = starts_on_plane ? SV_PLANE_COPLANAR : SV_PLANE_PARALLEL};
    }
    if (starts_on_plane && distance <= 0) {
        distance = 0;
    }
    return (sv_plane_hit){distance < 0 ? SV_PLANE_BEHIND : SV_PLANE_HIT, distance,
                          vec3_add(ray.origin, vec3_scale(ray.direction, distance))};
}

sv_plane_hit sv_plane_raycast(sv_plane plane, sv_ray ray) {
    return cast(plane, ray, (sv_vec3){0, 0, 0});
}

sv_plane_hit sv_plane_raycast_through(sv_plane plane, sv_ray ray, sv_vec3 end) {
    side along;
    if (!side_between(ray.origin, end, &along)) {
        return sv_plane_raycast(plane, ray);
    }
    return cast(plane, ray, trusting_equal_coordinates(along).error_bound);
}
