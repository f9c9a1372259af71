/* Undoing the places where cloth passes through itself. */
#ifndef SELVAGE_DRAPE_TANGLES_H
#define SELVAGE_DRAPE_TANGLES_H

#include "geometry/drape/solver/self_contact.h"

/* An edge that passes through a triangle. */
typedef struct sv_crossing {
    uint32_t triangle; /* that has the edge */
    uint32_t corner;   /* at which the edge starts */
    uint32_t other;    /* that the edge passes through */
    double share;      /* of the edge that lies before it */
} sv_crossing;

/* Both have one entry for each particle. */
typedef struct sv_tangles {
    uint32_t *layers;  /* sets of the particles that cross together, or SV_NONE */
    sv_vec3 *retreats; /* the way out of the tangle, at the root of each such set */
} sv_tangles;

/* Drops the contacts that would hold the crossings in place, and adds some that lead out of them.
 * False when memory runs out. */
bool sv_tangles_undo(const sv_tangles *tangles, const sv_sheet *sheet, const sv_array *crossings,
                     sv_array *contacts);

#endif
