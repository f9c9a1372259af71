/* What the store knows of tokens: whose they are, and which meshes they reach. Every call may
 * wait. */
#ifndef SERVER_STORED_PERMITS_H
#define SERVER_STORED_PERMITS_H

#include "base/crypto.h"
#include "base/task.h"
#include "store/store.h"

typedef struct token_record {
    caller caller;
    char hash[SHA256_HEX_SIZE];
    int64_t expires_at_ms; /* 0 when no session has the id */
} token_record;

/* Looks in every tenant, because the token is what names one. */
bool stored_token_load(store *store, task *task, const char *session, token_record *record);

/* Whether the session holds the mesh, or was granted it. */
bool stored_permit_exists(store *store, task *task, const char *session, const char *mesh,
                          bool *exists);

#endif
