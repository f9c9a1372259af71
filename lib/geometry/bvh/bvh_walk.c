/* Walking the tree along a ray.
 *
 * The box ray starts level with the mesh's centre and counts in depth, wherever the real ray
 * starts. So its numbers, and their rounding, stay small at any scale. */
#include "geometry/bvh/bvh_walk.h"

#include <float.h>

/* In tree lengths. Keeps the margin clear of float underflow. */
static const double LEAST_MARGIN = 0x1p-60;

/* In tree lengths. From further off, subtracting the origin would blur the mesh's vertices. */
static const double DISTANT = 0x1p20;

/* Stands in for a slope of zero. It moves the ray by far less than the margin. */
static const double LEAST_SLOPE = 0x1p-30;

/* Covers the rounding of a few steps in double. */
static const double DOUBLE_SLACK = 0x1p-48;

/* In tree lengths. No slope is over 1, so a ray that passes further from the centre misses. */
static const double REACH = 2.5;

static float tree_depth(const sv_bvh_walk *walk, double depth) {
    double scaled = (depth - walk->centre_depth) * walk->bvh->scale;
    if (scaled < -REACH) {
        return (float)-REACH;
    }
    return (float)(scaled < REACH ? scaled : REACH);
}

/* Given the mesh's centre in the ray's frame, it covers the triangle test's rounding too. */
static double ray_margin(sv_vec3 centre, double scale) {
    double in_float = sv_larger_magnitude(centre.x, centre.y) * SV_BVH_MARGIN;
    double in_double = fabs(centre.z) * DOUBLE_SLACK + DBL_MIN;
    return (in_float + in_double) * scale + LEAST_MARGIN;
}

static inline void aim_axis(sv_box_ray *ray, unsigned axis, double origin, double slope,
                            double margin) {
    double shift = copysign(margin, slope);
    ray->entry_origin[axis] = (float)(origin + shift);
    ray->exit_origin[axis] = (float)(origin - shift);
    ray->inverse[axis] = (float)(1 / (slope + copysign(LEAST_SLOPE, slope)));
    ray->entry_wall[axis] = signbit(slope) != 0;
}

bool sv_bvh_walk_start(sv_bvh_walk *walk, sv_ray_frame *frame, const sv_bvh *bvh,
                       const sv_vec3 *origin, const sv_vec3 *direction, double near, double far) {
    if (!sv_ray_frame_init(frame, origin, direction)) {
        return false;
    }
    sv_vec3 centre = sv_ray_frame_project(frame, &bvh->centre);
    if (fabs(centre.z) * bvh->scale > DISTANT) {
        sv_ray_frame_advance(frame, &bvh->centre);
        centre = sv_ray_frame_project(frame, &bvh->centre);
    }
    double x = -centre.x * bvh->scale;
    double y = -centre.y * bvh->scale;
    if (!(fabs(x) < REACH && fabs(y) < REACH)) {
        return false;
    }
    walk->bvh = bvh;
    walk->centre_depth = centre.z;
    double margin = ray_margin(centre, bvh->scale);
    aim_axis(&walk->ray, frame->axes[0], x, frame->shear.x * frame->sign, margin);
    aim_axis(&walk->ray, frame->axes[1], y, frame->shear.y * frame->sign, margin);
    aim_axis(&walk->ray, frame->axes[2], 0, frame->sign, margin);
    walk->ray.near = tree_depth(walk, near * frame->speed * (1 - DOUBLE_SLACK) - frame->lead);
    walk->ray.far = tree_depth(walk, far * frame->speed * (1 + DOUBLE_SLACK) - frame->lead);
    walk->stack[0] = (sv_bvh_visit){sv_bvh_child(0, SV_BVH_BRANCH), walk->ray.near};
    walk->pending = 1;
    walk->takes_turns = false;
    return true;
}

void sv_bvh_walk_shorten(sv_bvh_walk *walk, double depth) {
    walk->ray.far = tree_depth(walk, depth);
}
