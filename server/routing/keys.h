/* The keys of --keys FILE. Only their hashes are kept. */
#ifndef SERVER_KEYS_H
#define SERVER_KEYS_H

#include "base/crypto.h"

typedef struct keys keys;

/* Reads lines of "tenant key". NULL on failure; the fault's detail is then one line for the
 * operator, which quotes nothing from the file. */
keys *keys_load(const char *path, fault *fault);

/* `keys` may be NULL. */
void keys_free(keys *keys);

/* The tenant of the key with this hash, or NULL. Takes the same time either way. */
const char *keys_find_tenant(const keys *keys, const char hash[SHA256_HEX_SIZE]);

bool keys_have_tenant(const keys *keys, const char *tenant);

#endif
