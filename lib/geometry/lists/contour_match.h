/* Finding which position on one contour corresponds to which on another. */
#ifndef SELVAGE_CONTOUR_MATCH_H
#define SELVAGE_CONTOUR_MATCH_H

#include "geometry/lists/contour.h"

/* Two positions that correspond. */
typedef struct sv_knot {
    double from, to;
} sv_knot;

/* Knots that rise in both positions, and span one whole contour. */
typedef struct sv_contour_match {
    sv_knot *knots;
    uint32_t count;
    bool backwards; /* `to` is measured against its loop */
    bool is_turned; /* the shapes agree only after turning or mirroring */
} sv_contour_match;

/* `to` holds the other contour forwards, then backwards. The knots are the paired corners; free
 * them with free(), also after a failure. */
sv_status sv_contours_match(const sv_contour *from, const sv_contour to[2], sv_job *job,
                            sv_contour_match *match, sv_error *error);

/* Interpolates between the knots. */
double sv_match_position(const sv_contour_match *match, double position);

/* Adds knots for the notches and slight corners that both contours have, and that lie at one of
 * `ends`, which are sorted positions below 1. False when memory runs out. */
bool sv_match_pin_marks(sv_contour_match *match, const sv_contour *from, const sv_contour *to,
                        const double *ends, size_t end_count);

#endif
