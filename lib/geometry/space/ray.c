/* Making rays, from points or from a pointer over a camera's picture, and projecting onto a
 * segment. */
#include "geometry/base/fail.h"
#include "geometry/base/vector.h"
#include "geometry/space/ray_internal.h"
#include "geometry/space/screen.h"
#include "geometry/space/transform_internal.h"

#include <selvage/ray.h>

#include <string.h>

/* Callers copy a ray two numbers at a time, and a read stalls if it spans two recent writes. */
static void store_ray(sv_ray *ray, sv_vec3 origin, sv_vec3 direction) {
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    char *bytes = (char *)ray;
    memcpy(bytes, &(pair){origin.x, origin.y}, sizeof(pair));
    memcpy(bytes + sizeof(pair), &(pair){origin.z, direction.x}, sizeof(pair));
    memcpy(bytes + 2 * sizeof(pair), &(pair){direction.y, direction.z}, sizeof(pair));
}

__attribute__((noinline)) static sv_status make_unusual_ray(sv_vec3 origin, sv_vec3 direction,
                                                            sv_ray *ray, sv_error *error) {
    if (!vec3_is_finite(origin) || !vec3_is_finite(direction)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the ray's numbers must all be finite");
    }
    if (!vec3_normalize(direction, &ray->direction)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the ray's direction is zero; give one of any other length");
    }
    ray->origin = origin;
    return SV_OK;
}

sv_status sv_ray_from_direction(sv_vec3 origin, sv_vec3 direction, sv_ray *ray, sv_error *error) {
    /* Nearly every ray passes these few tests, and gets what vec3_normalize would give. */
    double squared = vec3_dot(direction, direction);
    if (squared > 1e-200 && squared < 1e200 && isfinite(origin.x + origin.y + origin.z)) {
        store_ray(ray, origin, vec3_divide(direction, sqrt(squared)));
        return SV_OK;
    }
    return make_unusual_ray(origin, direction, ray, error);
}

sv_status sv_ray_from_points(sv_vec3 start, sv_vec3 end, sv_ray *ray, sv_error *error) {
    sv_vec3 direction = vec3_sub(end, start);
    if (vec3_length(direction) == 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the ray's start and end are the same point; give two different points");
    }
    if (!vec3_is_finite(direction)) {
        /* Halves of finite points have a finite difference. */
        direction = vec3_sub(vec3_scale(end, 0.5), vec3_scale(start, 0.5));
    }
    return sv_ray_from_direction(start, direction, ray, error);
}

/* The ray under a pointer, as three.js makes it. The work is done in the camera's own space, so
 * that a camera far from the origin loses no precision. */

/* The depth at which three.js unprojects a perspective camera's pointer. */
static const double PERSPECTIVE_DEPTH = 0.5;

/* The point of camera space that projects to `ndc`. "clip = ndc * w" is three affine equations,
 * so the point is where their inverse takes the origin. */
static bool unproject(const double projection[16], sv_vec3 ndc, sv_vec3 *point) {
    double equations[16] = {[15] = 1};
    for (size_t i = 0; i < 16; i += 4) {
        equations[i] = projection[i] - ndc.x * projection[i + 3];
        equations[i + 1] = projection[i + 1] - ndc.y * projection[i + 3];
        equations[i + 2] = projection[i + 2] - ndc.z * projection[i + 3];
    }
    sv_transform system;
    if (sv_transform_from_matrix(equations, &system, NULL) != SV_OK) {
        return false;
    }
    *point = matrix_column(system.inverse, 3);
    return true;
}

static bool ray_in_camera_space(const double projection[16], sv_vec2 ndc, sv_ray *ray) {
    if (projection_is_orthographic(projection)) {
        double depth_of_camera = projection[14] / projection[15];
        ray->direction = (sv_vec3){0, 0, -1};
        return unproject(projection, (sv_vec3){ndc.x, ndc.y, depth_of_camera}, &ray->origin);
    }
    sv_vec3 target;
    ray->origin = (sv_vec3){0, 0, 0};
    return unproject(projection, (sv_vec3){ndc.x, ndc.y, PERSPECTIVE_DEPTH}, &target) &&
           vec3_normalize(target, &ray->direction);
}

sv_status sv_ray_from_pointer(const sv_pointer *pointer, sv_ray *ray, sv_error *error) {
    if (!numbers_are_finite(pointer->projection, 16) || !isfinite(pointer->ndc.x) ||
        !isfinite(pointer->ndc.y)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the projection matrix and the pointer must be finite");
    }
    sv_ray local;
    if (!ray_in_camera_space(pointer->projection, pointer->ndc, &local)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the projection matrix is not invertible; give the camera's "
                       "projectionMatrix, column-major, with a near plane above zero if it is a "
                       "perspective camera");
    }
    return sv_ray_from_direction(sv_transform_point(&pointer->camera, local.origin),
                                 matrix_times_vector(pointer->camera.matrix, local.direction), ray,
                                 error);
}

double sv_pixels_from_pointer(const sv_pointer *pointer, sv_vec3 point) {
    const double *projection = pointer->projection;
    sv_vec3 from_camera = vec3_sub(point, matrix_column(pointer->camera.matrix, 3));
    sv_vec3 view = matrix_times_vector(pointer->camera.inverse, from_camera);
    sv_vec3 w_row = {projection[3], projection[7], projection[11]};
    double w = vec3_dot(w_row, view) + projection[15];
    if (projection_is_orthographic(projection) ? view.z > rounding_of_world_point(view) : w <= 0) {
        return INFINITY;
    }
    sv_vec3 clip = vec3_add(matrix_times_vector(projection, view), matrix_column(projection, 3));
    return hypot((clip.x / w - pointer->ndc.x) * pointer->viewport.x / 2,
                 (clip.y / w - pointer->ndc.y) * pointer->viewport.y / 2);
}

sv_segment_projection sv_segment_project(sv_vec3 point, sv_vec3 a, sv_vec3 b) {
    sv_vec3 along = vec3_sub(b, a);
    sv_vec3 offset = vec3_sub(point, a);
    double on_line = line_parameter(offset, along);
    double t = clamp_to_unit(on_line);
    return (sv_segment_projection){
        .point = vec3_lerp(a, b, t),
        .t = t,
        .distance = t == 1 ? vec3_distance(point, b) : vec3_distance(offset, vec3_scale(along, t)),
        .line_distance = vec3_distance(offset, vec3_scale(along, on_line)),
        .length = vec3_length(along),
    };
}
