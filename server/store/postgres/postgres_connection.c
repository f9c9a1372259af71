#include "store/postgres/postgres_connection.h"

#include "store/postgres/postgres_values.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>

enum {
    SILENCE_MS = 15 * 1000,
    STATEMENT_NAME_SIZE = 24,
};

/* A daemon that freezes in a transaction must not keep its locks, nor make the others wait. The
 * statements count on seeing what was committed while they waited for a row, and an answered change
 * on being in the database's log. */
static const char SETTINGS[] =
    "SET search_path = selvage; SET idle_in_transaction_session_timeout = '10s';"
    "SET lock_timeout = '12s'; SET default_transaction_isolation = 'read committed';"
    "SELECT set_config('synchronous_commit', 'local', false)"
    " WHERE current_setting('synchronous_commit') = 'off'";

/* The codes are those of "PostgreSQL Error Codes", appendix A of its manual. */
static const struct {
    const char *state; /* an SQLSTATE, or the first two characters for its whole class */
    fault_code code;
    const char *advice;
} MEANINGS[] = {
    /* Every write checks its references first, so a foreign key fails only in a race: a mesh was
     * deleted as a session took it. The next attempt sees who won. */
    {"23503", FAULT_STALE, "try again"},
    {"40", FAULT_STALE, "try again"},
    /* A deleted row keeps its space until a vacuum, and deleting it writes to the log. */
    {"53100", FAULT_STORE_FULL,
     "give the database more disk space, since deleting frees none at once"},
    {"53", FAULT_BUSY, "try again shortly"},
    {"55P03", FAULT_BUSY, "try again shortly"},
    {"54", FAULT_TOO_LARGE, "a value is too large for the store"},
    {"42501", FAULT_STORE_UNAVAILABLE, "the user must own the database, or its schema selvage"},
    {"08", FAULT_STORE_UNAVAILABLE, "try again shortly"},
    {"25006", FAULT_STORE_UNAVAILABLE, "it is a standby, or read-only"},
    {"25P03", FAULT_STORE_UNAVAILABLE, "try again shortly"},
    {"57", FAULT_STORE_UNAVAILABLE, "try again shortly"},
    {"58", FAULT_STORE_UNAVAILABLE, "check its disk"},
};

bool postgres_fail_unreachable(fault *fault) {
    return FAIL(fault, FAULT_STORE_UNAVAILABLE, "the database does not answer; try again shortly");
}

static bool fail_with(const PGresult *result, fault *fault) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (state == NULL || cause == NULL) {
        return postgres_fail_unreachable(fault);
    }
    for (size_t i = 0; i < sizeof MEANINGS / sizeof *MEANINGS; i++) {
        if (strncmp(state, MEANINGS[i].state, strlen(MEANINGS[i].state)) == 0) {
            return FAIL(fault, MEANINGS[i].code, "the database says \"%s\"; %s", cause,
                        MEANINGS[i].advice);
        }
    }
    return FAIL(fault, FAULT_INTERNAL, "PostgreSQL failed with %s: %s", state, cause);
}

/* With a bare @ or / in a password, libpq takes a part of it for the host or the port, and would
 * repeat that part in its messages. */
static bool has_stray_at_sign(const char *url) {
    const char *authority = strstr(url, "://") + strlen("://");
    const char *first_mark = authority + strcspn(authority, "@/");
    return *first_mark != '\0' && strchr(first_mark + 1, '@') != NULL;
}

/* In "user:password" with the host left out, it takes the whole password for the port. */
static bool has_bad_port(const PQconninfoOption *option) {
    while (strcmp(option->keyword, "port") != 0) {
        option++;
    }
    return option->val != NULL && option->val[strspn(option->val, "0123456789,")] != '\0';
}

bool postgres_check_url(const char *url, fault *fault) {
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_sound = options != NULL && !has_stray_at_sign(url) && !has_bad_port(options);
    PQconninfoFree(options);
    return is_sound ||
           FAIL(fault, FAULT_STORE_UNAVAILABLE,
                "--store must be postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, with "
                "libpq's options, and with any @, / or %% in a value percent-encoded");
}

static void drop_notice(void *context, const char *notice) {
    (void)context;
    (void)notice;
}

/* libpq spreads a message over several lines. */
static bool fail_to_connect(const PGconn *handle, fault *fault) {
    char line[sizeof fault->detail];
    size_t length = 0;
    for (const char *at = PQerrorMessage(handle); *at != '\0' && length < sizeof line; at++) {
        if (!isspace((unsigned char)*at)) {
            line[length++] = *at;
        } else if (at[1] != '\0' && !isspace((unsigned char)at[1])) {
            line[length++] = ' ';
        }
    }
    return FAIL(fault, FAULT_STORE_UNAVAILABLE, "%.*s", (int)length, line);
}

bool postgres_connect(postgres_connection *connection, const char *url, fault *fault) {
    /* The URL overrides what stands before it. */
    const char *const names[] = {"connect_timeout", "keepalives_idle", "fallback_application_name",
                                 "dbname",          "client_encoding", NULL};
    const char *const values[] = {"5", "30", "selvaged", url, "UTF8", NULL};
    connection->handle = PQconnectdbParams(names, values, true);
    if (connection->handle == NULL) {
        return fail_out_of_memory(fault);
    }
    PQsetNoticeProcessor(connection->handle, drop_notice, NULL);
    bool is_open = PQstatus(connection->handle) == CONNECTION_OK &&
                   PQsetnonblocking(connection->handle, true) == 0;
    if (!is_open) {
        fail_to_connect(connection->handle, fault);
    }
    if (!is_open || !postgres_run_script(connection, SETTINGS, fault)) {
        postgres_disconnect(connection);
        return false;
    }
    return true;
}

void postgres_disconnect(postgres_connection *connection) {
    PQfinish(connection->handle);
    connection->handle = NULL;
    connection->prepared_count = 0;
}

/* To an idle client the server says nothing but goodbye. */
bool postgres_is_usable(const postgres_connection *connection) {
    struct pollfd socket = {.fd = PQsocket(connection->handle), .events = POLLIN};
    return connection->handle != NULL && poll(&socket, 1, 0) == 0;
}

static bool wait_for_socket(const PGconn *handle, short events, int timeout_ms) {
    struct pollfd socket = {.fd = PQsocket(handle), .events = events};
    int ready = 0;
    do {
        ready = poll(&socket, 1, timeout_ms);
    } while (ready < 0 && errno == EINTR);
    return ready > 0;
}

/* Sends and receives until PQgetResult need not wait. */
static bool await_result(PGconn *handle, int timeout_ms) {
    for (int unsent = PQflush(handle); unsent != 0 || PQisBusy(handle); unsent = PQflush(handle)) {
        short events = unsent > 0 ? POLLIN | POLLOUT : POLLIN;
        if (unsent < 0 || !wait_for_socket(handle, events, timeout_ms) || !PQconsumeInput(handle)) {
            return false;
        }
    }
    return true;
}

/* The last result of what was sent, since an error ends a script. NULL if the server is gone. */
static PGresult *receive_last(const postgres_connection *connection) {
    PGconn *handle = connection->handle;
    int timeout_ms = connection->awaits_migration ? MIGRATION_TIMEOUT_MS : SILENCE_MS;
    PGresult *last = NULL;
    while (await_result(handle, timeout_ms)) {
        PGresult *next = PQgetResult(handle);
        if (next == NULL) {
            return last;
        }
        PQclear(last);
        last = next;
    }
    PQclear(last);
    return NULL;
}

/* Finishes an exchange that `was_sent`. `statement` may be NULL. */
static bool complete(postgres_connection *connection, int was_sent, statement *statement,
                     fault *fault) {
    PGresult *result = was_sent ? receive_last(connection) : NULL;
    bool succeeded = false;
    if (result == NULL || PQstatus(connection->handle) != CONNECTION_OK) {
        postgres_disconnect(connection);
        postgres_fail_unreachable(fault);
    } else if (PQresultStatus(result) == PGRES_FATAL_ERROR) {
        fail_with(result, fault);
    } else {
        succeeded = statement == NULL || postgres_visit_rows(result, statement, fault);
    }
    PQclear(result);
    return succeeded;
}

bool postgres_run_script(postgres_connection *connection, const char *script, fault *fault) {
    return complete(connection, PQsendQuery(connection->handle, script), NULL, fault);
}

static bool copy_integer(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    *(int64_t *)context = columns[0].integer;
    return true;
}

bool postgres_read_integer(postgres_connection *connection, const char *script, int64_t *value,
                           fault *fault) {
    statement query = {.visit = copy_integer};
    query.context = value;
    return complete(connection, PQsendQuery(connection->handle, script), &query, fault);
}

static bool prepare(postgres_connection *connection, const char *sql, const postgres_values *values,
                    char name[STATEMENT_NAME_SIZE], fault *fault) {
    size_t index = 0;
    while (index < connection->prepared_count && connection->prepared[index] != sql) {
        index++;
    }
    snprintf(name, STATEMENT_NAME_SIZE, "s%zu", index);
    if (index < connection->prepared_count) {
        return true;
    }
    if (index == SQL_MAX_STATEMENTS) {
        return FAIL(fault, FAULT_INTERNAL, "the store has more than SQL_MAX_STATEMENTS");
    }
    int was_sent = PQsendPrepare(connection->handle, name, sql, values->count, values->types);
    if (!complete(connection, was_sent, NULL, fault)) {
        return false;
    }
    connection->prepared[connection->prepared_count++] = sql;
    return true;
}

bool postgres_run(postgres_connection *connection, statement *statement, fault *fault) {
    postgres_values values;
    char name[STATEMENT_NAME_SIZE];
    statement->rows = 0;
    if (!postgres_encode_values(statement, &values, fault) ||
        !prepare(connection, statement->sql, &values, name, fault)) {
        return false;
    }
    int was_sent = PQsendQueryPrepared(connection->handle, name, values.count, values.bytes,
                                       values.sizes, values.formats, POSTGRES_BINARY);
    return complete(connection, was_sent, statement, fault);
}
