/* Giving a panel another mesh while keeping its lists and seams. */
#ifndef SERVER_HANDLERS_CARRY_H
#define SERVER_HANDLERS_CARRY_H

#include "handlers/call/call.h"

/* As session_put for a panel, but the lists of the panel that it replaces are carried to its mesh,
 * which is `mesh`. FAULT_INVALID_FIELD names a list that has no counterpart there. */
bool put_panel_carrying_lists(call *call, const item *panel, const cached_mesh *mesh);

#endif
