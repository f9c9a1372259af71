/* Folding a flat layout into a front and a back. */
#ifndef SELVAGE_DRAPE_FOLD_H
#define SELVAGE_DRAPE_FOLD_H

#include "geometry/sew/cloth.h"

/* Moves the points of a weld as sv_fold_garment moves their panels.
 * False when memory runs out. */
bool sv_fold_unwelded(sv_unwelded *unwelded, const sv_mesh_data *welded, const sv_garment *garment);

#endif
