/* The daemon's settings, from its flags and from SELVAGE_<NAME> in the environment. */
#ifndef SERVER_CONFIG_H
#define SERVER_CONFIG_H

#include "http/address.h"
#include "routing/router.h"
#include "telemetry/log.h"

#include <stdio.h>

typedef enum command {
    COMMAND_SERVE,
    COMMAND_HELP,
    COMMAND_VERSION,
} command;

/* Owns its strings. Unless the command is COMMAND_SERVE, the rest means nothing. */
typedef struct config {
    command command;
    address listen;
    char *store;
    bool full_durability;
    unsigned threads;
    unsigned timeout_seconds;
    uint64_t budget_bytes;
    uint64_t cache_bytes;
    uint64_t max_store_bytes;
    uint64_t max_upload_bytes;
    uint32_t max_triangles;
    uint32_t max_drape_triangles;
    unsigned drape_timeout_seconds;
    int64_t session_ttl_ms;
    keys *keys; /* NULL without --keys */
    string_list allowed_hosts;
    string_list cors_origins;
    bool no_auth;
    log_level log_level;
} config;

/* `arguments` ends with NULL, and lacks the program's name. On failure there is nothing to free,
 * and the fault's detail is one line for the operator. */
bool config_read(config *config, char *const *arguments, fault *fault);

void config_free(config *config);

void config_print_help(FILE *out);

#endif
