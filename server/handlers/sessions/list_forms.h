/* The ways in which a body can describe a whole list. */
#ifndef SERVER_LIST_FORMS_H
#define SERVER_LIST_FORMS_H

#include "handlers/call/call.h"

typedef bool (*list_form)(call *call, const json_value *value, const sv_panel *panel, item *list);

/* The reader for the form that `value` has, once its members are checked. Never NULL, but not to
 * be called after a failure. */
list_form choose_list_form(const json_value *value);

/* A boundary edge's id. */
uint32_t read_edge_id(const json_value *value, const sv_mesh *mesh);

#endif
