/* The seams of the call's open session. */
#ifndef SERVER_SEAMS_H
#define SERVER_SEAMS_H

#include "handlers/call/call.h"

bool put_seam(call *call, const char *name, const json_value *value);

/* The members that PUT set. */
void write_seam_members(buffer *out, const seam_item *seam);

#endif
