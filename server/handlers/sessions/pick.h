/* Reading a pick, and making the cursor that it gives in a session. */
#ifndef SERVER_PICK_H
#define SERVER_PICK_H

#include "handlers/call/call.h"

#include <selvage/list_ends.h>

/* The members that read_pick_query reads. */
#define PICK_QUERY_MEMBERS "ray", "point", "max_distance", "max_pixels"

/* Those of a pick in a session. */
#define SESSION_PICK_MEMBERS PICK_QUERY_MEMBERS, "pull_pixels"

/* The member of `object`, or failing that of `defaults`, which may be the same object. */
json_value member_or_default(const json_value *object, const json_value *defaults,
                             const char *name);

/* A limit that `object` lacks is taken from `defaults`. */
sv_pick_query read_pick_query(const json_value *object, const json_value *defaults);

typedef struct session_cursor {
    sv_cursor found;
    char panel[NAME_SIZE]; /* this and `placed` are set if there is a hit or a snap */
    sv_panel placed;
    sv_landmark landmark;
} session_cursor;

/* Picks on the open session's panel that `object` or `defaults` names, or else on all of them.
 * Where borders coincide, it takes the loop of the list `own`, whose own ends do not pull. That
 * may be NULL, or have no edges yet. */
bool pick_in_session(call *call, const json_value *object, const json_value *defaults,
                     const item *own, session_cursor *cursor);

/* Picks on one placed panel of the open session, which the others may hide. False with the fault
 * set, also when it was set before. */
bool pick_on_session_panel(call *call, const sv_panel *panel, const sv_pick_query *query,
                           sv_cursor *cursor);

/* Pulls a snap as the member "pull_pixels" asks, if it is present. The ends of the list named
 * `except` do not pull. */
bool pull_cursor(call *call, const json_value *pixels, const sv_pick_query *query,
                 const char *except, session_cursor *cursor);

void write_cursor(buffer *out, const char *name, const session_cursor *cursor);

#endif
