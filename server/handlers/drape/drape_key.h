/* The keys under which a drape is stored, and its prepared body is cached. */
#ifndef SERVER_DRAPE_KEY_H
#define SERVER_DRAPE_KEY_H

#include "base/crypto.h"
#include "handlers/drape/drape_request.h"

/* Hashes of all that each depends on: the request's inputs, and the solver's own source code. */
typedef struct drape_keys {
    char result[SHA256_HEX_SIZE];
    char body[SHA256_HEX_SIZE];
} drape_keys;

/* The request's session must still be open. */
bool hash_drape_inputs(call *call, const drape_request *request, drape_keys *keys);

#endif
