/* Drawing the ends of each stitch together. */
#ifndef SELVAGE_DRAPE_CLOSING_H
#define SELVAGE_DRAPE_CLOSING_H

#include "geometry/drape/solver/detours.h"

/* The points that will be one vertex. */
typedef struct sv_knot {
    uint32_t first, count; /* in `ends` */
    float radius;          /* as placed */
    sv_lanes roll;         /* as in sv_thread */
} sv_knot;

typedef struct sv_closing {
    sv_knot *knots;
    uint32_t knot_count;
    uint32_t *ends;
    sv_detours detours;
    double duration; /* after which the stitches are due to be shut, in simulated seconds */
} sv_closing;

/* For the sheet of unjoined panels, as placed. False when memory runs out. */
bool sv_closing_prepare(sv_closing *closing, const sv_cut_panels *cut, const sv_sheet *sheet,
                        const sv_body *body, sv_pool *pool);

/* Raises each panel of a skirt to meet those above it, which it would otherwise tow down the body.
 * False when memory runs out. */
bool sv_closing_raise_skirts(sv_closing *closing, const sv_cut_panels *cut, sv_sheet *sheet,
                             const sv_role *roles, sv_vec3 up);

/* Whether every knot has next to no radius. */
bool sv_closing_is_done(const sv_closing *closing, const sv_sheet *sheet);

/* Pulls on one patch, for the step that ends at `time`. */
void sv_closing_pull(const sv_closing *closing, const sv_particles *particles, uint32_t patch,
                     double time, double time_step);

#endif
