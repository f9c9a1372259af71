/* Folding down the panels of very full skirts. One that is cut as most of a circle lies round its
 * waist as placed, and rises past the shoulders, over which its seams would close. */
#ifndef SELVAGE_DRAPE_PLEATS_H
#define SELVAGE_DRAPE_PLEATS_H

#include "geometry/drape/body/body.h"
#include "geometry/drape/solver/sheet.h"

/* Gives every point its place to start from. False when memory runs out. */
bool sv_pleat_full_skirts(const sv_cut_panels *cut, const sv_body *body, sv_vec3 up,
                          sv_vec3 *starts);

#endif
