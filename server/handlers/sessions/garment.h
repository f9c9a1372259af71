/* The call's open session as the library sees it. */
#ifndef SERVER_GARMENT_H
#define SERVER_GARMENT_H

#include "handlers/call/call.h"

#include <selvage/sew.h>

/* For each seam, whether the member "seams" of the call's body names it. NULL, for all seams, when
 * that member is absent. */
const bool *read_chosen_seams(call *call);

/* All panels, and the seams for which `chosen` is true (NULL for all), in name order. Everything
 * is copied, so the garment lasts as long as the call, even once the session is closed. */
bool garment_from_session(call *call, const bool *chosen, sv_garment *garment);

/* The same for `seam` and the seams that share a boundary edge with it. Only their panels are
 * placed, and the others have no mesh. `index` is where `seam` is among the garment's seams. */
bool garment_around_seam(call *call, const item *seam, sv_garment *garment, uint32_t *index);

/* A garment of one seam, which need not be in the session yet. Each of its lists has a panel of its
 * own, so the cost does not grow with the session. It suits choosing a flip, but not sewing. */
bool garment_of_new_seam(call *call, const item *seam, sv_garment *garment);

uint64_t count_seam_edges(const sv_seam *seam);

#endif
