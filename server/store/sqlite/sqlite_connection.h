/* One SQLite connection with its prepared statements, for one thread at a time. */
#ifndef SERVER_SQLITE_CONNECTION_H
#define SERVER_SQLITE_CONNECTION_H

#include "store/engine.h"

#include <sqlite3.h>

#define USUAL_PATIENCE_MS 8000

typedef struct sqlite_connection {
    sqlite3 *handle;
    struct {
        const char *sql;
        sqlite3_stmt *compiled;
    } prepared[SQL_MAX_STATEMENTS];
    size_t prepared_count;
    int patience_ms; /* how long it waits for another program's lock */
} sqlite_connection;

/* Opens a zeroed connection without reading the file. Close it even when this fails. */
bool sqlite_connect(sqlite_connection *connection, const char *path, fault *fault);
void sqlite_disconnect(sqlite_connection *connection);

bool sqlite_run(sqlite_connection *connection, statement *statement, fault *fault);

/* Runs statements that take no values, without keeping them prepared. */
bool sqlite_run_script(sqlite_connection *connection, const char *script, fault *fault);

/* Runs a query, and gives the first column of its last row. */
bool sqlite_read_integer(sqlite_connection *connection, const char *sql, int64_t *value,
                         fault *fault);

bool fail_disk_full(fault *fault);

#endif
