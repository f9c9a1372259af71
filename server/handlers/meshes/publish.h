/* Answering with a mesh that an upload or a sew has made. Both functions set the status and
 * Location, and show the mesh's record to `write` with the call's answer as its context. */
#ifndef SERVER_PUBLISH_H
#define SERVER_PUBLISH_H

#include "handlers/call/call.h"

/* False when the id is new, which is no fault, and after a failure. */
bool publish_known_mesh(call *call, const char *id, record_visitor *write);

/* Builds and stores the mesh. Takes over `data`, whether or not it succeeds. */
bool publish_new_mesh(call *call, const char *id, const char *format, sv_mesh_data *data,
                      sv_weld weld, record_visitor *write);

#endif
