/* Filling out a garment that has no body in it. */
#ifndef SELVAGE_DRAPE_PRESSURE_H
#define SELVAGE_DRAPE_PRESSURE_H

#include "geometry/drape/solver/sheet.h"

/* Gives each particle an outward acceleration in m/s², whichever way the cloth is wound. The whole
 * neither moves nor turns. */
void sv_pressure_find_loads(const sv_sheet *sheet, double acceleration, sv_vec3 *loads);

#endif
