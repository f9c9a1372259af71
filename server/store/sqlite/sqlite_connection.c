#include "store/sqlite/sqlite_connection.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

enum {
    RETRY_PAUSE_NS = 200 * 1000,
    RETRIES_PER_MS = 1000 * 1000 / RETRY_PAUSE_NS,
};

static bool is_out_of_space(int result, int system_error) {
    return result == SQLITE_FULL ||
           (result == SQLITE_IOERR &&
            (system_error == ENOSPC || system_error == EDQUOT || system_error == EFBIG));
}

bool fail_disk_full(fault *fault) {
    return FAIL(fault, FAULT_STORE_FULL,
                "the store's disk is full; free some space, or delete meshes or sessions");
}

/* Call straight after the failure, while errno is still that of the system call. */
static bool fail_with(sqlite_connection *connection, int result, fault *fault) {
    if (is_out_of_space(result, errno)) {
        return fail_disk_full(fault);
    }
    const char *cause = sqlite3_errmsg(connection->handle);
    switch (result) {
    case SQLITE_NOMEM:
        return fail_out_of_memory(fault);
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
        return FAIL(fault, FAULT_BUSY, "another program has locked the store; try again shortly");
    case SQLITE_TOOBIG:
        return FAIL(fault, FAULT_TOO_LARGE, "a value is too large for the store");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "%s; check the store's path, permissions and disk", cause);
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
        return FAIL(fault, FAULT_STORE_DAMAGED, "%s; restore a backup, or choose another --store",
                    cause);
    default:
        return FAIL(fault, FAULT_INTERNAL, "SQLite failed: %s", cause);
    }
}

/* SQLite's own handler backs off to 100 ms, and so starves beside a busy daemon. */
static int pause_and_retry(void *context, int retries) {
    const sqlite_connection *connection = context;
    nanosleep(&(struct timespec){.tv_nsec = RETRY_PAUSE_NS}, NULL);
    return retries < connection->patience_ms * RETRIES_PER_MS;
}

/* SQLite's count of its memory, which nothing reads, takes a shared lock for each block. */
static void configure_library(void) {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

bool sqlite_connect(sqlite_connection *connection, const char *path, fault *fault) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_library);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    int result = sqlite3_open_v2(path, &connection->handle, flags, NULL);
    if (result != SQLITE_OK) {
        return fail_with(connection, result, fault);
    }
    connection->patience_ms = USUAL_PATIENCE_MS;
    sqlite3_busy_handler(connection->handle, pause_and_retry, connection);
    return true;
}

void sqlite_disconnect(sqlite_connection *connection) {
    for (size_t i = 0; i < connection->prepared_count; i++) {
        sqlite3_finalize(connection->prepared[i].compiled);
    }
    sqlite3_close(connection->handle);
}

bool sqlite_run_script(sqlite_connection *connection, const char *script, fault *fault) {
    errno = 0;
    int result = sqlite3_exec(connection->handle, script, NULL, NULL, NULL);
    return result == SQLITE_OK || fail_with(connection, result, fault);
}

static sqlite3_stmt *prepare(sqlite_connection *connection, const char *sql, fault *fault) {
    size_t count = connection->prepared_count;
    for (size_t i = 0; i < count; i++) {
        if (connection->prepared[i].sql == sql) {
            return connection->prepared[i].compiled;
        }
    }
    if (count == SQL_MAX_STATEMENTS) {
        fault_set(fault, FAULT_INTERNAL, "the store has more than SQL_MAX_STATEMENTS");
        return NULL;
    }
    sqlite3_stmt *compiled = NULL;
    int result =
        sqlite3_prepare_v3(connection->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &compiled, NULL);
    if (result != SQLITE_OK) {
        fail_with(connection, result, fault);
        return NULL;
    }
    connection->prepared[count].sql = sql;
    connection->prepared[count].compiled = compiled;
    connection->prepared_count++;
    return compiled;
}

static int bind_value(sqlite3_stmt *compiled, int index, const sql_value *value) {
    if (value->type == SQL_INTEGER) {
        return sqlite3_bind_int64(compiled, index, value->integer);
    }
    if (value->type == SQL_TEXT) {
        return sqlite3_bind_text64(compiled, index, value->bytes, value->size, SQLITE_STATIC,
                                   SQLITE_UTF8);
    }
    return sqlite3_bind_blob64(compiled, index, value->bytes, value->size, SQLITE_STATIC);
}

/* To SQLite "$2" is a name, and is numbered by where it first appears. */
static int bind_values(sqlite3_stmt *compiled, const sql_value *values) {
    int result = SQLITE_OK;
    int count = sqlite3_bind_parameter_count(compiled);
    for (int index = 1; index <= count && result == SQLITE_OK; index++) {
        const char *name = sqlite3_bind_parameter_name(compiled, index);
        result = bind_value(compiled, index, &values[name[1] - '1']);
    }
    return result;
}

/* False when memory ran out. */
static bool read_column(sqlite3_stmt *compiled, int index, sql_value *value) {
    *value = (sql_value){.type = SQL_INTEGER, .bytes = ""};
    int type = sqlite3_column_type(compiled, index);
    if (type != SQLITE_TEXT && type != SQLITE_BLOB) {
        value->integer = sqlite3_column_int64(compiled, index);
        return true;
    }
    value->type = type == SQLITE_TEXT ? SQL_TEXT : SQL_BLOB;
    const void *bytes = type == SQLITE_TEXT ? sqlite3_column_text(compiled, index)
                                            : sqlite3_column_blob(compiled, index);
    if (bytes == NULL) {
        return sqlite3_errcode(sqlite3_db_handle(compiled)) != SQLITE_NOMEM;
    }
    value->bytes = bytes;
    value->size = (size_t)sqlite3_column_bytes(compiled, index);
    return true;
}

static bool visit_row(sqlite3_stmt *compiled, const statement *statement, fault *fault) {
    sql_value columns[SQL_MAX_VALUES] = {0};
    for (int i = 0; i < sqlite3_column_count(compiled); i++) {
        if (!read_column(compiled, i, &columns[i])) {
            return fail_out_of_memory(fault);
        }
    }
    return statement->visit(statement->context, columns, fault);
}

static bool step_through(sqlite_connection *connection, sqlite3_stmt *compiled,
                         statement *statement, fault *fault) {
    int result = bind_values(compiled, statement->values);
    if (result != SQLITE_OK) {
        return fail_with(connection, result, fault);
    }
    while ((result = sqlite3_step(compiled)) == SQLITE_ROW) {
        statement->rows++;
        if (statement->visit != NULL && !visit_row(compiled, statement, fault)) {
            return false;
        }
    }
    if (result != SQLITE_DONE) {
        return fail_with(connection, result, fault);
    }
    if (sqlite3_column_count(compiled) == 0) {
        statement->rows = sqlite3_changes(connection->handle);
    }
    return true;
}

bool sqlite_run(sqlite_connection *connection, statement *statement, fault *fault) {
    errno = 0;
    statement->rows = 0;
    sqlite3_stmt *compiled = prepare(connection, statement->sql, fault);
    if (compiled == NULL) {
        return false;
    }
    bool succeeded = step_through(connection, compiled, statement, fault);
    sqlite3_reset(compiled);
    return succeeded;
}

static bool copy_integer(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    *(int64_t *)context = columns[0].integer;
    return true;
}

bool sqlite_read_integer(sqlite_connection *connection, const char *sql, int64_t *value,
                         fault *fault) {
    statement query = {.sql = sql, .visit = copy_integer};
    query.context = value;
    return sqlite_run(connection, &query, fault);
}
