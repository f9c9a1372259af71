/* What follows from a seam: its lengths, stitches, pairs and warnings. */
#ifndef SERVER_STITCHES_H
#define SERVER_STITCHES_H

#include "handlers/call/call.h"

/* Writes them as members, for a seam of the call's open session. */
bool write_stitching(call *call, const item *seam);

#endif
