/* ETags for meshes and pages. Sessions have theirs in call_session.h. */
#ifndef SERVER_CACHING_H
#define SERVER_CACHING_H

#include "handlers/call/call.h"

/* Tags the answer with `version`, which is at most 100 bytes that need no quoting. True when the
 * client has that version, which makes the answer a 304. Write the body anyway where that is cheap:
 * a 304 without one has no length, and so ends its connection. */
bool caching_answered(call *call, const char *version);

/* The same for what is derived from the path's mesh, without loading it. Also true, with the fault
 * set, when the client's copy is of a mesh that is gone: either way, return call_ok. */
bool caching_answered_for_mesh(call *call);

enum {
    CACHING_VARIANT_SIZE = 48,
};

/* The same, with `variant` at the end of the ETag. It must fit in CACHING_VARIANT_SIZE. */
bool caching_answered_for_mesh_variant(call *call, const char *variant);

/* Tags what has been written to `call->out` with its hash, and makes it a 304 if the client has it.
 * False when the fault is set. */
bool caching_tag_answer(call *call);

/* Before a change: checks If-Match and If-None-Match against the tag that caching_tag_answer gives
 * to `current`, the body that a GET would answer with. */
bool caching_check_preconditions(call *call, const buffer *current);

/* Answers with `bytes`, tagged by their hash, or with a 304. False when the fault is set. */
bool caching_answer_constant(call *call, const char *content_type, sv_span bytes);

#endif
