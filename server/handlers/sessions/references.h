/* Removing and renaming items of the call's open session, with what refers to them. Each name must
 * be that of an item, and must not point into one. */
#ifndef SERVER_HANDLERS_REFERENCES_H
#define SERVER_HANDLERS_REFERENCES_H

#include "handlers/call/call.h"

/* As session_remove. A panel takes its place on the table with it. */
bool remove_item(call *call, item_kind kind, const char *name);

/* Leaves an item unused. A panel loses its lists, and a list leaves its seams. A seam that loses a
 * whole side is removed, and one that loses less drops the notches that were given as shares. */
bool release_item(call *call, item_kind kind, const char *name);

/* No item of that kind may be named `to`. */
bool rename_item(call *call, item_kind kind, const char *name, const char *to);

#endif
