/* The seams of the call's open session. */
#ifndef SERVER_SEAMS_H
#define SERVER_SEAMS_H

#include "handlers/call/call.h"

bool put_seam(call *call, const char *name, const json_value *value);

/* The same, but refuses what PUT does: marks that do not pair, and sides that cannot be stitched.
 */
bool put_checked_seam(call *call, const char *name, const json_value *value);

/* The member "seams": what PUT set, and if `measured` also what follows from it. */
bool write_seams(call *call, bool measured);

#endif
