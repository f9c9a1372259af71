/* The engine for PostgreSQL. A read sees one snapshot. Writes run side by side, and rest on row
 * locks: a session's revision orders its changes, and a foreign key orders a hold and a delete. */
#include "store/engine.h"

#include "base/clock.h"
#include "store/postgres/postgres_pool.h"
#include "store/postgres/postgres_schema.h"
#include "telemetry/log.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    LONG_WAIT_US = 4 * 1000 * 1000, /* just under the time that connecting is given */
    REST_US = 1000 * 1000,
    FORMAT_TRUST_US = 1000 * 1000,
};

typedef struct postgres_store {
    char *url;
    postgres_pool pool;
    migration_list migrations;
    _Atomic int64_t format_trusted_until_us;
    atomic_bool is_down;
    _Atomic int64_t rests_until_us;
} postgres_store;

typedef struct postgres_transaction {
    postgres_store *store;
    postgres_connection *connection;
    fault *fault;
    int64_t began_at_us;
} postgres_transaction;

/* After one request has waited in vain, those queued behind it are refused at once. Else each would
 * wait as long in its turn, and a daemon that is stopping would wait for them all. */
static void rest_after_silence(const postgres_transaction *failed) {
    int64_t now_us = clock_steady_us();
    if (failed->connection->handle == NULL && now_us - failed->began_at_us >= LONG_WAIT_US) {
        failed->store->rests_until_us = now_us + REST_US;
    }
}

/* The cause names the host and the user, so it goes to the log alone, and once for each outage. */
static bool reconnect(postgres_store *store, postgres_connection *connection, fault *fault) {
    struct fault cause = {.code = FAULT_NONE};
    postgres_disconnect(connection);
    bool connected = postgres_connect(connection, store->url, &cause);
    bool was_down = atomic_exchange(&store->is_down, !connected);
    if (!connected && !was_down) {
        log_event(LEVEL_ERROR, "cannot connect to the database", "detail", cause.detail);
    } else if (connected && was_down) {
        log_event(LEVEL_INFO, "connected to the database again", "host",
                  PQhost(connection->handle));
    }
    return connected || postgres_fail_unreachable(fault);
}

/* A newer daemon may have migrated the store since this one opened it, so the format is read in the
 * same exchange as BEGIN. A single read needs no such exchange, and only makes one when the format
 * has not been read for a while. */
static bool begin_and_check_format(const postgres_transaction *transaction, transaction_mode mode,
                                   bool is_single) {
    static const char WRITE[] = "BEGIN;" POSTGRES_READ_FORMAT;
    static const char READ[] =
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;" POSTGRES_READ_FORMAT;
    postgres_store *store = transaction->store;
    bool reads = mode == TRANSACTION_READ;
    if (reads && is_single && transaction->began_at_us < store->format_trusted_until_us) {
        return true;
    }
    int64_t format = 0;
    bool is_known = postgres_read_integer(transaction->connection, reads ? READ : WRITE, &format,
                                          transaction->fault) &&
                    migrations_check_format(store->migrations, format, transaction->fault);
    store->format_trusted_until_us = is_known ? transaction->began_at_us + FORMAT_TRUST_US : 0;
    if (!is_known && transaction->connection->handle != NULL) {
        postgres_run_script(transaction->connection, "ROLLBACK", transaction->fault);
    }
    return is_known;
}

static void *begin(void *database, transaction_mode mode, bool is_single, fault *fault) {
    static _Thread_local postgres_transaction current;
    postgres_store *store = database;
    postgres_connection *connection = postgres_pool_take(&store->pool, fault);
    if (connection == NULL) {
        return NULL;
    }
    current = (postgres_transaction){store, connection, fault, clock_steady_us()};
    bool has_begun =
        (current.began_at_us >= store->rests_until_us || postgres_fail_unreachable(fault)) &&
        (postgres_is_usable(connection) || reconnect(store, connection, fault)) &&
        begin_and_check_format(&current, mode, is_single);
    if (!has_begun) {
        rest_after_silence(&current);
        postgres_pool_give_back(&store->pool, connection);
        return NULL;
    }
    return &current;
}

static bool run(void *inner, statement *statement) {
    const postgres_transaction *transaction = inner;
    return postgres_run(transaction->connection, statement, transaction->fault);
}

static bool end(void *inner, bool succeeded) {
    const postgres_transaction *transaction = inner;
    postgres_connection *connection = transaction->connection;
    PGTransactionStatusType status = PQtransactionStatus(connection->handle);
    if (status == PQTRANS_INTRANS && succeeded) {
        succeeded = postgres_run_script(connection, "COMMIT", transaction->fault);
    } else if (status != PQTRANS_IDLE) {
        succeeded = false;
        postgres_run_script(connection, "ROLLBACK", transaction->fault);
    }
    /* A former primary stays reachable after a failover. Connecting anew finds the new one. */
    if (!succeeded && transaction->fault->code == FAULT_STORE_UNAVAILABLE) {
        postgres_disconnect(connection);
        rest_after_silence(transaction);
    }
    postgres_pool_give_back(&transaction->store->pool, connection);
    return succeeded;
}

static void close_store(void *database) {
    postgres_store *store = database;
    postgres_pool_destroy(&store->pool);
    free(store->url);
    free(store);
}

static bool adopt(postgres_store *store, fault *fault) {
    postgres_connection *connection = postgres_pool_take(&store->pool, fault);
    struct fault cause = {.code = FAULT_NONE};
    bool adopted = postgres_connect(connection, store->url, &cause) &&
                   postgres_schema_adopt(connection, store->migrations, &cause);
    postgres_pool_give_back(&store->pool, connection);
    return adopted || FAIL(fault, cause.code, "cannot open the PostgreSQL store: %s", cause.detail);
}

/* Every commit waits for the database's disk, which satisfies either durability. */
static void *open_store(const char *url, durability durability, migration_list migrations,
                        fault *fault) {
    (void)durability;
    if (!postgres_check_url(url, fault)) {
        return NULL;
    }
    postgres_store *store = calloc(1, sizeof *store);
    if (store == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    postgres_pool_init(&store->pool);
    store->migrations = migrations;
    store->url = strdup(url);
    bool opened = store->url != NULL ? adopt(store, fault) : fail_out_of_memory(fault);
    if (!opened) {
        close_store(store);
        return NULL;
    }
    return store;
}

const store_engine POSTGRES_ENGINE = {
    .open = open_store,
    .close = close_store,
    .begin = begin,
    .run = run,
    .end = end,
    .size_sql = "SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class"
                " WHERE relnamespace = 'selvage'::regnamespace AND relkind = 'r'",
    .has_replicas = true,
};
