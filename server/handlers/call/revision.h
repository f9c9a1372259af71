/* A session's revision over HTTP: If-Match on the way in, the stored change and ETag going out. */
#ifndef SERVER_REVISION_H
#define SERVER_REVISION_H

#include "handlers/call/call.h"

/* Holds the open session against If-Match. */
bool revision_check(call *call);

/* Ends the call's work on its session: stores the edits of a call that succeeded, and discards
 * those of one that failed. */
void revision_settle(call *call);

#endif
