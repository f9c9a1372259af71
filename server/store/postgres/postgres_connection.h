/* One PostgreSQL connection with its prepared statements, for one thread at a time. No call waits
 * for ever on a server that has gone silent. */
#ifndef SERVER_POSTGRES_CONNECTION_H
#define SERVER_POSTGRES_CONNECTION_H

#include "store/engine.h"

#include <libpq-fe.h>

typedef struct postgres_connection {
    PGconn *handle; /* NULL while closed; a connection that fails closes itself */
    const char *prepared[SQL_MAX_STATEMENTS];
    size_t prepared_count;
    bool awaits_migration; /* waits MIGRATION_TIMEOUT_MS for an answer, and not 15 seconds */
} postgres_connection;

/* Refuses a URL that libpq cannot read, or would misread, without quoting any of it. */
bool postgres_check_url(const char *url, fault *fault);

/* Opens a closed connection. The fault's detail is for the operator: it may name host and user. */
bool postgres_connect(postgres_connection *connection, const char *url, fault *fault);
void postgres_disconnect(postgres_connection *connection);

/* Whether a connection that has lain idle is open, and has not been hung up on. */
bool postgres_is_usable(const postgres_connection *connection);

/* A race lost against another transaction is FAULT_STALE, and a lost connection is
 * FAULT_STORE_UNAVAILABLE. */
bool postgres_run(postgres_connection *connection, statement *statement, fault *fault);

/* Runs statements that take no values, without keeping them prepared. */
bool postgres_run_script(postgres_connection *connection, const char *script, fault *fault);

/* Likewise, and gives the integer that the last statement selects. */
bool postgres_read_integer(postgres_connection *connection, const char *script, int64_t *value,
                           fault *fault);

bool postgres_fail_unreachable(fault *fault);

#endif
