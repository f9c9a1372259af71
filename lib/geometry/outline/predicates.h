/* The two tests that a Delaunay triangulation rests on, with exact signs. Each is tried in plain
 * doubles, and repeated exactly if the result is within its error bound. The method and the bounds
 * are from Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric
 * Predicates" (1997). Coordinates must be zero, or from 1e-50 to 1e50 in size. */
#ifndef SELVAGE_OUTLINE_PREDICATES_H
#define SELVAGE_OUTLINE_PREDICATES_H

#include <selvage/mesh.h>

#include <float.h>
#include <math.h>

double sv_exact_orientation(sv_vec2 a, sv_vec2 b, sv_vec2 c);
double sv_exact_in_circle(sv_vec2 a, sv_vec2 b, sv_vec2 c, sv_vec2 d);

/* Positive if `c` is left of the line from `a` to `b`, and zero if it is on the line. */
static inline double orientation(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    double left = (a.x - c.x) * (b.y - c.y);
    double right = (a.y - c.y) * (b.x - c.x);
    double error_bound = 2 * DBL_EPSILON * (fabs(left) + fabs(right));
    return fabs(left - right) >= error_bound ? left - right : sv_exact_orientation(a, b, c);
}

/* Positive if `d` is inside the circle through the anticlockwise `a`, `b` and `c`, and zero if it
 * is on the circle. */
static inline double in_circle(sv_vec2 a, sv_vec2 b, sv_vec2 c, sv_vec2 d) {
    double ax = a.x - d.x, ay = a.y - d.y;
    double bx = b.x - d.x, by = b.y - d.y;
    double cx = c.x - d.x, cy = c.y - d.y;
    double a_squared = ax * ax + ay * ay;
    double b_squared = bx * bx + by * by;
    double c_squared = cx * cx + cy * cy;
    double determinant = a_squared * (bx * cy - cx * by) + b_squared * (cx * ay - ax * cy) +
                         c_squared * (ax * by - bx * ay);
    double magnitude = a_squared * (fabs(bx * cy) + fabs(cx * by)) +
                       b_squared * (fabs(cx * ay) + fabs(ax * cy)) +
                       c_squared * (fabs(ax * by) + fabs(bx * ay));
    double error_bound = 6 * DBL_EPSILON * magnitude;
    return fabs(determinant) >= error_bound ? determinant : sv_exact_in_circle(a, b, c, d);
}

#endif
