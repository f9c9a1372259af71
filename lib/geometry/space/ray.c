#include <selvage/ray.h>

#include "geometry/base/fail.h"
#include "geometry/base/vector.h"

sv_status sv_ray_from_direction(sv_vec3 origin, sv_vec3 direction, sv_ray *ray, sv_error *error) {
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
