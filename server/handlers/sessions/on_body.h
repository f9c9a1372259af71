/* The member "on_body" of a panel. */
#ifndef SERVER_ON_BODY_H
#define SERVER_ON_BODY_H

#include "handlers/call/call.h"
#include "state/meshes.h"

/* Turns and moves `transform`, which places the panel `name` with `mesh`, to the spot of the open
 * session's body that `request` names. */
bool set_on_body(call *call, const char *name, const json_value *request, const cached_mesh *mesh,
                 sv_transform *transform);

#endif
