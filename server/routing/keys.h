/* The keys of --keys FILE. Only their hashes are kept. */
#ifndef SERVER_KEYS_H
#define SERVER_KEYS_H

#include "base/caller.h"
#include "base/crypto.h"

typedef struct keys keys;

/* Reads lines of "tenant key". NULL on failure; the fault's detail is then one line for the
 * operator, which quotes nothing from the file. */
keys *keys_load(const char *path, fault *fault);

/* Reads the file again. Other threads may look keys up meanwhile, but only one may reload. On
 * failure the keys stay as they were, and the fault is as for keys_load. */
bool keys_reload(keys *current, fault *fault);

const char *keys_path(const keys *keys);

/* `keys` may be NULL. */
void keys_free(keys *keys);

/* Copies the tenant of the key with this hash, or returns false. Compares every key either way. */
bool keys_find_tenant(const keys *keys, const char hash[SHA256_HEX_SIZE], char tenant[TENANT_SIZE]);

bool keys_have_tenant(const keys *keys, const char *tenant);

#endif
