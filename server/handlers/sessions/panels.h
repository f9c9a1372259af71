/* The panels of the call's open session. */
#ifndef SERVER_PANELS_H
#define SERVER_PANELS_H

#include "handlers/call/call.h"

/* Borrows a panel's mesh, and places it in the call's view. Fails for a NULL panel, whose lookup
 * has set the fault. */
bool place_panel(call *call, const item *panel, sv_panel *placed);

/* The panel that a string in the body names; the session's only one when it is absent. */
const item *find_named_or_only_panel(call *call, const json_value *name);

/* Adds or moves a panel, by the members "mesh" and "transform" of `object`. */
bool put_panel_members(call *call, const char *name, const json_value *object);

/* Adds a panel, from an object as write_session_panel writes it. */
bool put_panel(call *call, const char *name, const json_value *value);

/* Adds or changes a panel, from any of the bodies that PUT takes. */
bool change_panel(call *call, const char *name, const json_value *value);

/* Its mesh and its transform. */
void write_panel(buffer *out, const char *name, const panel_item *panel);

/* The same, with its place on the table. */
void write_session_panel(call *call, const char *name, const item *panel);

#endif
