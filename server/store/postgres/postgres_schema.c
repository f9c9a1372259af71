#include "store/postgres/postgres_schema.h"

#include <stdio.h>

typedef struct survey {
    bool has_schema;
    bool has_tables;
    bool has_format;
} survey;

static bool note_survey(void *context, const sql_value *columns, fault *fault) {
    *(survey *)context = (survey){columns[0].integer, columns[1].integer, columns[2].integer};
    const char *encoding = columns[3].bytes;
    if (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "its encoding %s cannot hold every name; create it with ENCODING UTF8",
                    encoding);
    }
    return true;
}

static bool fail_foreign(fault *fault) {
    return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                "its schema selvage holds another program's tables; choose another --store");
}

/* Leaves `format` 0 where there are no tables. A schema that an administrator made is used as it
 * is, which takes fewer privileges. */
static bool find_or_create_schema(postgres_connection *connection, int64_t *format, fault *fault) {
    survey found = {0};
    statement look = {
        .sql = "SELECT count(space.oid), count(relname),"
               " count(*) FILTER (WHERE relname = 'store_format'),"
               " current_setting('server_encoding')"
               " FROM pg_namespace space LEFT JOIN pg_class ON relnamespace = space.oid"
               " WHERE nspname = 'selvage'",
        .visit = note_survey,
        .context = &found,
    };
    if (!postgres_run(connection, &look, fault)) {
        return false;
    }
    if (!found.has_tables) {
        return found.has_schema || postgres_run_script(connection, "CREATE SCHEMA selvage", fault);
    }
    if (found.has_format &&
        !postgres_read_integer(connection, POSTGRES_READ_FORMAT, format, fault)) {
        return false;
    }
    return *format > 0 || fail_foreign(fault);
}

static bool run_script(void *connection, const char *script, fault *fault) {
    return postgres_run_script(connection, script, fault);
}

/* Locking store_format waits for the transactions of running daemons, and holds back new ones. */
static bool migrate(postgres_connection *connection, migration_list migrations, int64_t format,
                    fault *fault) {
    static const char LOCK[] = "SET LOCAL statement_timeout = 0; LOCK store_format";
    migration_target target = {"postgresql", run_script, connection};
    statement stamp = {
        .sql = "UPDATE store_format SET version = $1",
        .values = {sql_integer(migrations.count)},
    };
    return (format == 0 || postgres_run_script(connection, LOCK, fault)) &&
           migrations_run(migrations, format, target, fault) &&
           postgres_run(connection, &stamp, fault);
}

/* Daemons that start together take turns. The lock's number is "Slvg". It outlasts the script's
 * transaction, and the longer timeouts do not. */
static bool await_turn(postgres_connection *connection, fault *fault) {
    char script[160];
    snprintf(script, sizeof script,
             "SET LOCAL lock_timeout = %d; SET LOCAL statement_timeout = 0;"
             "SELECT pg_advisory_lock(x'536C7667'::bigint)",
             MIGRATION_TIMEOUT_MS);
    return postgres_run_script(connection, script, fault);
}

/* The transaction begins after the lock is won, since only then does the server forget that it
 * found no such schema. */
bool postgres_schema_adopt(postgres_connection *connection, migration_list migrations,
                           fault *fault) {
    int64_t format = 0;
    connection->awaits_migration = true;
    bool adopted =
        await_turn(connection, fault) && postgres_run_script(connection, "BEGIN", fault) &&
        find_or_create_schema(connection, &format, fault) &&
        migrations_check_format(migrations, format, fault) &&
        (format == migrations.count || migrate(connection, migrations, format, fault)) &&
        postgres_run_script(connection, "COMMIT; SELECT pg_advisory_unlock_all()", fault);
    connection->awaits_migration = false;
    return adopted;
}
