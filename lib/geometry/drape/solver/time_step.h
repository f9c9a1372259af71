/* How long a step is, in simulated seconds. A pull travels about one edge in a step, so the step
 * limits how stiff the cloth can be. */
#ifndef SELVAGE_DRAPE_TIME_STEP_H
#define SELVAGE_DRAPE_TIME_STEP_H

#include "geometry/drape/solver/sheet.h"

/* For cloth that has far to go. It makes a woven fabric too soft, which also helps it untangle. */
double sv_time_step_for_moving(const sv_sheet *sheet);

/* For cloth that is nearly at rest. It gives the fabric its own stiffness, within limits. */
double sv_time_step_for_resting(const sv_sheet *sheet);

#endif
