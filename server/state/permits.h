/* Session tokens, and the meshes that they reach. An answer that allows is cached for a second at
 * most, so that a token's picks stay instant; one that denies never is. */
#ifndef SERVER_PERMITS_H
#define SERVER_PERMITS_H

#include "base/crypto.h"
#include "state/state.h"

#include <selvage/text.h>

/* Sets `caller` from a token and its hash. The task's tenant is not read. False, with no fault,
 * when no live session has that token. */
bool permits_find_token(state *state, task *task, sv_span token, const char hash[SHA256_HEX_SIZE],
                        caller *caller);

/* FAULT_NOT_FOUND, just as for an unknown mesh, unless the session holds it or was granted it. */
bool permits_check_mesh(state *state, task *task, const char *session, const char *mesh);

#endif
