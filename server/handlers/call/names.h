/* The names of panels, lists and seams, and finding a session's items by them. */
#ifndef SERVER_NAMES_H
#define SERVER_NAMES_H

#include "handlers/call/call.h"

#define NAME_RULE "1 to 128 bytes of UTF-8 without control characters, other than . and .."

bool name_is_valid(const char *name);

/* An item of a kind with a valid name, and its value zeroed. */
item item_named(item_kind kind, const char *name);

/* These look in the call's open session, and return NULL with the fault set. */

/* The item that the path names; else FAULT_NOT_FOUND. */
const item *find_path_item(call *call, item_kind kind);

/* The item that a string in the body names; else an invalid field. */
const item *find_named_item(call *call, item_kind kind, const json_value *name);

#endif
