/* The call's open session as the library sees it. */
#ifndef SERVER_GARMENT_H
#define SERVER_GARMENT_H

#include "handlers/call/call.h"

#include <selvage/sew.h>

/* All panels, and the seams for which `chosen` is true (NULL for all), in name order. Everything
 * is copied, so the garment lasts as long as the call, even once the session is closed. */
bool garment_from_session(call *call, const bool *chosen, sv_garment *garment);

#endif
