/* Chooses the engine, and counts its transactions. */
#include "store/store.h"

#include "base/clock.h"
#include "store/engine.h"
#include "telemetry/metrics.h"

#include <stdlib.h>

enum {
    TRUST_US = 1000 * 1000,
    TRANSACTION_MODES = TRANSACTION_BULK + 1,
};

struct store {
    const store_engine *engine;
    void *database;
    int64_t trust_us;
    histogram durations[TRANSACTION_MODES];
    counter errors[TRANSACTION_MODES];
};

struct transaction {
    store *store;
    void *inner;
    transaction_mode mode;
    int64_t asked_at_us;
    fault *fault;
};

static bool has_scheme(const char *url, const char *scheme) {
    return strncmp(url, scheme, strlen(scheme)) == 0;
}

static const store_engine *choose_engine(const char *url) {
    if (has_scheme(url, "postgresql://") || has_scheme(url, "postgres://")) {
        return &POSTGRES_ENGINE;
    }
    bool names_file = has_scheme(url, "sqlite:") && strcmp(url, "sqlite:") != 0;
    return names_file || strcmp(url, "memory") == 0 ? &SQLITE_ENGINE : NULL;
}

bool store_url_is_known(const char *url) {
    return choose_engine(url) != NULL;
}

store *store_open(const char *url, durability durability, fault *fault) {
    return store_open_with(url, durability, MIGRATIONS, fault);
}

store *store_open_with(const char *url, durability durability, migration_list migrations,
                       fault *fault) {
    const store_engine *engine = choose_engine(url);
    if (engine == NULL) {
        fault_set(fault, FAULT_STORE_UNAVAILABLE, "--store must be " STORE_URL_FORMS);
        return NULL;
    }
    store *store = calloc(1, sizeof *store);
    if (store == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    store->engine = engine;
    store->trust_us = strcmp(url, "memory") == 0 ? INT64_MAX : TRUST_US;
    store->database = engine->open(url, durability, migrations, fault);
    if (store->database == NULL) {
        free(store);
        return NULL;
    }
    return store;
}

void store_close(store *store) {
    if (store != NULL) {
        store->engine->close(store->database);
        free(store);
    }
}

int64_t store_trust_us(const store *store) {
    return store->trust_us;
}

bool store_has_replicas(const store *store) {
    return store->engine->has_replicas;
}

static const char *const MODE_LABELS[TRANSACTION_MODES] = {
    [TRANSACTION_READ] = "mode=\"read\"",
    [TRANSACTION_WRITE] = "mode=\"write\"",
    [TRANSACTION_BULK] = "mode=\"bulk\"",
};

static const metric DURATIONS = {"selvage_store_transaction_duration_seconds", "histogram",
                                 "Transactions, with their wait for a connection."};
static const metric ERRORS = {
    "selvage_store_errors_total", "counter",
    "Transactions that found the store locked, full, damaged, newer or gone."};

/* A missing mesh or a lost race also rolls back, and is no fault of the store's. */
static bool is_store_error(fault_code code) {
    return code == FAULT_BUSY || code == FAULT_STORE_FULL || code == FAULT_INTERNAL ||
           code == FAULT_STORE_UNAVAILABLE || code == FAULT_STORE_DAMAGED ||
           code == FAULT_STORE_NEWER;
}

/* For a transaction that is over, or failed to begin. `failure` is FAULT_NONE if it committed. */
static void count_transaction(const transaction *transaction, fault_code failure) {
    store *store = transaction->store;
    histogram_observe(&store->durations[transaction->mode],
                      clock_steady_us() - transaction->asked_at_us);
    if (is_store_error(failure)) {
        counter_add(&store->errors[transaction->mode], 1);
    }
}

void store_write_metrics(const store *store, buffer *out) {
    metric_begin(out, &DURATIONS);
    for (size_t mode = 0; mode < TRANSACTION_MODES; mode++) {
        metric_write_histogram(out, &DURATIONS, MODE_LABELS[mode], &store->durations[mode]);
    }
    metric_begin(out, &ERRORS);
    for (size_t mode = 0; mode < TRANSACTION_MODES; mode++) {
        double errors = (double)counter_read(&store->errors[mode]);
        metric_write_sample(out, &ERRORS, MODE_LABELS[mode], errors);
    }
}

static transaction *begin(store *store, transaction_mode mode, bool is_single, fault *fault) {
    static _Thread_local transaction current;
    current = (transaction){store, NULL, mode, clock_steady_us(), fault};
    current.inner = store->engine->begin(store->database, mode, is_single, fault);
    if (current.inner == NULL) {
        count_transaction(&current, fault->code);
        return NULL;
    }
    return &current;
}

transaction *transaction_begin(store *store, transaction_mode mode, fault *fault) {
    return begin(store, mode, false, fault);
}

bool transaction_run(transaction *transaction, statement *statement) {
    return transaction->store->engine->run(transaction->inner, statement);
}

bool transaction_end(transaction *transaction, bool succeeded) {
    store *store = transaction->store;
    bool committed = store->engine->end(transaction->inner, succeeded);
    count_transaction(transaction, committed ? FAULT_NONE : transaction->fault->code);
    return committed;
}

bool store_run(store *store, transaction_mode mode, statement *statement, fault *fault) {
    transaction *transaction = begin(store, mode, true, fault);
    return transaction != NULL &&
           transaction_end(transaction, transaction_run(transaction, statement));
}

static bool take_size(void *bytes, const sql_value *columns, fault *fault) {
    (void)fault;
    *(int64_t *)bytes = columns[0].integer;
    return true;
}

bool store_read_size(store *store, int64_t *bytes, fault *fault) {
    statement measure = {.sql = store->engine->size_sql, .visit = take_size, .context = bytes};
    return store_run(store, TRANSACTION_READ, &measure, fault);
}
