/* The order of the lists in the seams of the call's open session. */
#ifndef SERVER_SEAM_ORDER_H
#define SERVER_SEAM_ORDER_H

#include "handlers/call/call.h"

/* Orders and directs the lists of a seam of the session, and sets its flip. */
bool order_seam(call *call, const char *name);

/* For each seam of the session, whether order_seam would change the order of its lists. */
const bool *find_seams_out_of_order(call *call);

#endif
