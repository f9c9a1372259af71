/* The lists of the call's open session. */
#ifndef SERVER_LISTS_H
#define SERVER_LISTS_H

#include "handlers/call/call.h"

/* Borrows the mesh of a list's panel. */
bool place_list_panel(call *call, const list_item *list, sv_panel *placed);

/* Sets a list, from any of the bodies that PUT takes. */
bool put_list(call *call, const char *name, const json_value *value);

/* Fails for a NULL list, whose lookup has set the fault. */
bool reverse_list(call *call, const item *list);

/* False when the query has expand=none. A bad value sets the call's fault. */
bool query_expands_list(call *call);

/* With `expand`, its edges and points too. */
bool write_list(call *call, const char *name, const list_item *list, bool expand);

#endif
