/* The outside forces on cloth. Each function replaces the sheet's `load`. */
#ifndef SELVAGE_DRAPE_LOADS_H
#define SELVAGE_DRAPE_LOADS_H

#include "geometry/drape/solver/body_contact.h"

/* `share` is of the cloth's full weight. */
void sv_load_with_weight(sv_sheet *sheet, sv_vec3 up, double share);

/* Pushes the cloth outwards with an acceleration in m/s², whichever way it is wound. The whole
 * neither moves nor turns. */
void sv_load_with_pressure(sv_sheet *sheet, double acceleration);

/* Lifts slack cloth a little off the body, so that a tight band closes under gathers and does not
 * trap them. */
void sv_load_with_cushion(sv_sheet *sheet, const sv_probe *probes);

#endif
