/* ETags for answers that never change. */
#ifndef SERVER_CACHING_H
#define SERVER_CACHING_H

#include "handlers/call/call.h"

/* Tags the answer with `version`, which is at most 100 bytes that need no quoting. True when the
 * client has that version, which makes the answer a 304. */
bool caching_answered(call *call, const char *version);

/* The same for what is derived from the path's mesh, without loading it. Also true, with the fault
 * set, when the client's copy is of a mesh that is gone: either way, return call_ok. */
bool caching_answered_for_mesh(call *call);

/* Answers with `bytes`, tagged by their hash, or with a 304. False when the fault is set. */
bool caching_answer_constant(call *call, const char *content_type, sv_span bytes);

#endif
