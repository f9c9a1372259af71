/* Curves as polylines that stay within 1/10,000 of the curve's size. Each function appends
 * sv_drawn_points to `ring`: those after the curve's start, up to and including its end. None is
 * marked as a corner. False when memory runs out. */
#ifndef SELVAGE_PATTERNS_CURVES_H
#define SELVAGE_PATTERNS_CURVES_H

#include "formats/patterns/drawing.h"

/* The most points that one call appends. */
#define CURVE_MAX_POINTS 256

bool sv_ring_add_point(sv_array *ring, sv_vec2 point);
bool sv_ring_add_quadratic(sv_array *ring, sv_vec2 start, sv_vec2 control, sv_vec2 end);
bool sv_ring_add_cubic(sv_array *ring, sv_vec2 start, sv_vec2 first, sv_vec2 second, sv_vec2 end);

/* The points centre + major * cos(angle) + minor * sin(angle). */
typedef struct sv_ellipse {
    sv_vec2 centre, major, minor;
} sv_ellipse;

sv_vec2 sv_ellipse_point(sv_ellipse ellipse, double angle);

/* Angles are in radians. `sweep` may be negative, and is at most a full turn. */
bool sv_ring_add_arc(sv_array *ring, sv_ellipse ellipse, double start_angle, double sweep);

/* An arc as SVG gives it. Radii that are too small are enlarged, and a radius of 0 gives a line. */
typedef struct sv_endpoint_arc {
    sv_vec2 start, end, radii;
    double rotation; /* of the first axis, in radians */
    bool is_large;
    bool angle_rises;
} sv_endpoint_arc;

bool sv_ring_add_endpoint_arc(sv_array *ring, const sv_endpoint_arc *arc);

#endif
