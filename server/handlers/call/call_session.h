/* The session that a call works on: If-Match on the way in, finding its items by name, and the
 * stored change and ETag on the way out. NULL is returned with the fault set, also when it was set
 * before. */
#ifndef SERVER_CALL_SESSION_H
#define SERVER_CALL_SESSION_H

#include "handlers/call/call.h"
#include "model/session_rules.h"

/* Opens the path's session and checks the request's preconditions. After the handler succeeds, the
 * edits are stored, the ETag is set, and a read that the client already has becomes a 304. */
session *call_open_session(call *call, session_access access);

/* For a change to a session that is not open. Fails with FAULT_REVISION_MISMATCH unless If-Match
 * and If-None-Match hold at that revision. */
bool call_check_conditions(call *call, uint64_t revision);

/* Does that early, so that long work on a copy holds up no other request to the session. */
bool call_close_session(call *call);

/* The item that the path names; else FAULT_NOT_FOUND. */
const item *find_path_item(call *call, item_kind kind);

/* The item that a string in the body names; else an invalid field. */
const item *find_named_item(call *call, item_kind kind, const json_value *name);

/* Whether the query has view=table. A bad value sets the call's fault. */
bool query_views_table(call *call);

/* A string that is valid as the name of an item. Never NULL. */
const char *read_name(const json_value *value);

#endif
