/* The key under which a drape is stored. */
#ifndef SERVER_DRAPE_KEY_H
#define SERVER_DRAPE_KEY_H

#include "base/crypto.h"
#include "handlers/drape/drape_request.h"

/* A hash of all that the result depends on: the request's inputs, and the solver's own source code.
 * The request's session must still be open. */
bool hash_drape_inputs(call *call, const drape_request *request, char key[SHA256_HEX_SIZE]);

#endif
