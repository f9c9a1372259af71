/* The lists of the call's open session. */
#ifndef SERVER_LISTS_H
#define SERVER_LISTS_H

#include "handlers/call/call.h"

#include <selvage/list_ends.h>

enum {
    EDGES_MEASURED_PER_EDGE_WRITTEN = 16
};

/* Borrows the mesh of a list's panel. */
bool place_list_panel(call *call, const list_item *list, sv_panel *placed);

/* Sets a list, from any of the bodies that PUT takes. */
bool put_list(call *call, const char *name, const json_value *value);

/* Fails for a NULL list, whose lookup has set the fault. */
bool reverse_list(call *call, const item *list);

/* The lists of a panel, but for the one named `except`. There are none after a failure. */
sv_edge_lists collect_other_lists(call *call, const char *panel, const char *except);

/* How much an answer tells of lists and sessions. */
typedef enum answer_detail {
    DETAIL_ITEMS,
    DETAIL_LISTS, /* their edges and points too */
    DETAIL_ALL,   /* and their waypoints, the seams' stitches, and what can be undone */
} answer_detail;

/* DETAIL_ITEMS when the query has expand=none. A bad value sets the call's fault. */
answer_detail query_list_detail(call *call);

bool write_list(call *call, const char *name, const list_item *list, answer_detail detail);

#endif
