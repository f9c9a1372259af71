/* The panels of the call's open session. */
#ifndef SERVER_PANELS_H
#define SERVER_PANELS_H

#include "handlers/call/call.h"

/* Borrows a panel's mesh. Fails for a NULL panel, whose lookup has set the fault. */
bool place_panel(call *call, const item *panel, sv_panel *placed);

/* The panel that a string in the body names; the session's only one when it is absent. */
const item *find_named_or_only_panel(call *call, const json_value *name);

/* Adds or moves a panel, by the members "mesh" and "transform" of `object`. */
bool put_panel_members(call *call, const char *name, const json_value *object);

/* As put_panel_members, for an object with no others. */
bool put_panel(call *call, const char *name, const json_value *value);

void write_panel(buffer *out, const char *name, const panel_item *panel);

#endif
