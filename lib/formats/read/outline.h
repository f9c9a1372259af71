/* A polygon laid flat, for the triangulator alone. */
#ifndef SELVAGE_OUTLINE_H
#define SELVAGE_OUTLINE_H

#include <selvage/mesh.h>

#include <math.h>

typedef struct sv_outline {
    const sv_vec2 *points; /* counter-clockwise, about 1 across */
    uint32_t count;
    double noise; /* how far rounding may have moved a point */
} sv_outline;

/* 1 when `c` is left of the line from `a` to `b`, -1 when right, 0 when on it but for rounding. */
static inline int outline_side(const sv_outline *outline, sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    sv_vec2 u = {b.x - a.x, b.y - a.y};
    sv_vec2 v = {c.x - a.x, c.y - a.y};
    double area = u.x * v.y - u.y * v.x;
    double doubt = outline->noise * (fabs(u.x) + fabs(u.y) + fabs(v.x) + fabs(v.y));
    return (area > doubt) - (area < -doubt);
}

/* Writes `count` - 2 triangles, and adds its work to `steps`. False when out of memory. */
bool sv_clip_ears(const sv_outline *outline, sv_triangle *triangles, uint64_t *steps);

#endif
