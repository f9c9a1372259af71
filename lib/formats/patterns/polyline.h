/* The lines of a drawing, and measures of a ring: an array of sv_drawn_point whose last point is
 * joined to its first. */
#ifndef SELVAGE_PATTERNS_POLYLINE_H
#define SELVAGE_PATTERNS_POLYLINE_H

#include "formats/patterns/drawing.h"

typedef struct sv_polyline {
    const char *name; /* borrowed; NULL or empty gives "piece" */
    sv_array points;  /* of sv_drawn_point, all finite */
    bool is_closed;   /* so is a line whose ends meet */
    bool is_cut_out;  /* a hole in whichever piece it lies in */
    uint32_t group;   /* a line inside an outline of its own group is a hole; 0 for no group */
} sv_polyline;

/* Frees an array of sv_polyline, with their points. */
void sv_polylines_free(sv_array *lines);

double sv_ring_length(const sv_array *ring);

/* Never negative, and 0 if it overflows. */
double sv_ring_area(const sv_array *ring);

/* The point of a ring that is nearest to another. */
typedef struct sv_ring_place {
    sv_vec2 at;
    double distance;
    double position; /* the index of its edge, plus the share of that edge */
    double along;    /* the length from the ring's first point */
} sv_ring_place;

/* `ring` has at least one point. */
sv_ring_place sv_ring_nearest(const sv_array *ring, sv_vec2 point);

#endif
