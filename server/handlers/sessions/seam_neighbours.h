/* Finding the few seams that one seam could overlap, without copying or sorting the others. */
#ifndef SERVER_SEAM_NEIGHBOURS_H
#define SERVER_SEAM_NEIGHBOURS_H

#include "handlers/call/call.h"

/* For each seam of the open session, whether it shares a boundary edge with `seam`. That is true of
 * `seam` itself. NULL on failure. */
const bool *find_seam_neighbours(call *call, const item *seam);

#endif
