/* The call's open session, as a whole. */
#ifndef SERVER_HANDLERS_SESSIONS_H
#define SERVER_HANDLERS_SESSIONS_H

#include "handlers/sessions/lists.h"

/* The names of the units, in the order of sv_unit from SV_UNIT_METRE on. */
#define UNIT_KEYWORDS KEYWORDS("m", "cm", "mm", "in")

/* SV_UNIT_NONE when the value is absent. */
sv_unit read_unit(const json_value *value);

/* What the query's "expand" asks for. A bad value sets the call's fault. */
answer_detail query_session_detail(call *call);

/* `token` is NULL except when the session is created. */
bool write_session(call *call, const char *name, const char *token);

#endif
