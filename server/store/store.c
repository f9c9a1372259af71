/* Chooses the engine, and counts its transactions. */
#include "store/store.h"

#include "base/clock.h"
#include "store/engine.h"
#include "store/store_activity.h"

#include <stdlib.h>

enum {
    TRUST_US = 1000 * 1000
};

struct store {
    const store_engine *engine;
    void *database;
    int64_t trust_us;
    store_activity activity;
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
    store->database = engine->open(url, durability, fault);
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

const store_activity *store_activity_of(const store *store) {
    return &store->activity;
}

static transaction *begin(store *store, transaction_mode mode, bool is_single, fault *fault) {
    static _Thread_local transaction current;
    current = (transaction){store, NULL, mode, clock_steady_us(), fault};
    current.inner = store->engine->begin(store->database, mode, is_single, fault);
    if (current.inner == NULL) {
        store_activity_count(&store->activity, mode, current.asked_at_us, fault->code);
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
    store_activity_count(&store->activity, transaction->mode, transaction->asked_at_us,
                         committed ? FAULT_NONE : transaction->fault->code);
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
