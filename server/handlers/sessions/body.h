/* The body of the call's open session: the figure that its garment is draped on. */
#ifndef SERVER_BODY_H
#define SERVER_BODY_H

#include "handlers/call/call.h"

/* NULL, with no fault, for a session without a body. place_panel borrows its mesh. */
const item *find_body(const call *call);

/* Adds, replaces or moves the body, from an object {"mesh", "transform"}. */
bool put_body(call *call, const json_value *value);

#endif
