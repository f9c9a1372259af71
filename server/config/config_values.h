/* Readers for the values of flags. Each checks `text`, and sets the field that it is named for.
 * A failure's detail says what was expected, and reads on from the flag's name. */
#ifndef SERVER_CONFIG_VALUES_H
#define SERVER_CONFIG_VALUES_H

#include "config/config.h"

#define MAX_THREADS 256U

bool read_listen(config *config, const char *text, fault *fault);
bool read_store(config *config, const char *text, fault *fault);
bool read_durability(config *config, const char *text, fault *fault);
bool read_threads(config *config, const char *text, fault *fault);
bool read_timeout(config *config, const char *text, fault *fault);
bool read_budget_bytes(config *config, const char *text, fault *fault);
bool read_cache_bytes(config *config, const char *text, fault *fault);
bool read_max_store_bytes(config *config, const char *text, fault *fault);
bool read_max_upload_bytes(config *config, const char *text, fault *fault);
bool read_max_triangles(config *config, const char *text, fault *fault);
bool read_session_ttl(config *config, const char *text, fault *fault);
bool read_no_auth(config *config, const char *text, fault *fault);
bool read_log_level(config *config, const char *text, fault *fault);
bool read_keys(config *config, const char *text, fault *fault);

/* These add each of a comma-separated list. */
bool read_allowed_hosts(config *config, const char *text, fault *fault);
bool read_cors_origins(config *config, const char *text, fault *fault);

#endif
