/* The engine for SQLite: one connection writes, a few read, and one more moves the write-ahead log
 * into the file in the background. A store in memory has the writer alone. */
#include "store/engine.h"

#include "base/clock.h"
#include "base/periodic_task.h"
#include "store/sqlite/sqlite_file.h"
#include "store/sqlite/sqlite_space.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    READER_COUNT = 4,
    CHECKPOINT_SECONDS = 5,
    RESTART_PATIENCE_MS = 50,
    SCARCITY_US = 60 * 1000 * 1000, /* how long the log is kept short after the disk was full */

    /* Sizes of the log, in pages of 4 KiB. */
    LOG_STEP = 4096,            /* each such growth starts a checkpoint */
    LOG_LONG = 4 * LOG_STEP,    /* the log is made to start again, and bulk writers wait for it */
    LOG_TOO_LONG = 4 * LOG_LONG /* every writer does */
};

typedef struct sqlite_store sqlite_store;

/* A connection, and the transaction that holds its lock. */
typedef struct sqlite_transaction {
    sqlite_connection connection;
    pthread_mutex_t lock;
    sqlite_store *store;
    transaction_mode mode;
    fault *fault;
} sqlite_transaction;

struct sqlite_store {
    sqlite_transaction writer;
    sqlite_transaction readers[READER_COUNT];
    sqlite_transaction checkpointer;
    pthread_mutex_t writer_queue;
    atomic_uint next_reader;
    bool has_file;
    char path[PATH_MAX];
    durability durability;
    migration_list migrations;
    periodic_task *checkpoints;

    /* Under the writer's lock. */
    int log_pages;      /* as of the last commit */
    int64_t file_pages; /* that the file has room for */
    int64_t scarce_until_us;
};

/* Whoever is next holds the queue, so a run of bulk writes cannot keep taking the lock back. */
static sqlite_transaction *lock_writer(sqlite_store *store) {
    pthread_mutex_lock(&store->writer_queue);
    pthread_mutex_lock(&store->writer.lock);
    pthread_mutex_unlock(&store->writer_queue);
    return &store->writer;
}

/* A small write takes a free lock out of turn. Strict turns would cost a switch of threads for each
 * transaction, once a queue has formed. */
static sqlite_transaction *lock_writer_for(sqlite_store *store, transaction_mode mode) {
    if (mode != TRANSACTION_BULK && pthread_mutex_trylock(&store->writer.lock) == 0) {
        return &store->writer;
    }
    return lock_writer(store);
}

static sqlite_transaction *lock_reader(sqlite_store *store) {
    for (size_t i = 0; i < READER_COUNT; i++) {
        if (pthread_mutex_trylock(&store->readers[i].lock) == 0) {
            return &store->readers[i];
        }
    }
    sqlite_transaction *reader = &store->readers[store->next_reader++ % READER_COUNT];
    pthread_mutex_lock(&reader->lock);
    return reader;
}

/* The log starts again only once all of it is in the file, which steady writing never allows. So
 * writers pause for the last of a long log, after two passes beside them have made that little.
 * A checkpoint that fails loses nothing, and the next one tries again. */
static bool checkpoint(void *context) {
    sqlite_store *store = context;
    sqlite3 *handle = store->checkpointer.connection.handle;
    int pages = 0;
    pthread_mutex_lock(&store->checkpointer.lock);
    sqlite3_wal_checkpoint_v2(handle, NULL, SQLITE_CHECKPOINT_PASSIVE, &pages, NULL);
    if (pages >= LOG_LONG) {
        sqlite3_wal_checkpoint_v2(handle, NULL, SQLITE_CHECKPOINT_PASSIVE, &pages, NULL);
    }
    if (pages >= LOG_LONG) {
        lock_writer(store);
        sqlite3_wal_checkpoint_v2(handle, NULL, SQLITE_CHECKPOINT_RESTART, NULL, NULL);
        pthread_mutex_unlock(&store->writer.lock);
    }
    pthread_mutex_unlock(&store->checkpointer.lock);
    return false;
}

/* Takes the place of SQLite's own checkpoints, which run inside a commit. */
static int note_log_size(void *context, sqlite3 *handle, const char *database, int pages) {
    (void)handle;
    (void)database;
    sqlite_store *store = context;
    store->log_pages = pages;
    return SQLITE_OK;
}

static bool run(void *inner, statement *statement) {
    sqlite_transaction *transaction = inner;
    return sqlite_run(&transaction->connection, statement, transaction->fault);
}

static bool commit_or_roll_back(sqlite_transaction *transaction, bool succeeded) {
    if (succeeded && run(transaction, &(statement){.sql = "COMMIT"})) {
        return true;
    }
    if (!sqlite3_get_autocommit(transaction->connection.handle)) {
        run(transaction, &(statement){.sql = "ROLLBACK"});
    }
    return false;
}

/* A newer daemon may have migrated the file since this one opened it. */
static bool check_format(sqlite_transaction *transaction) {
    int64_t format = 0;
    return sqlite_read_integer(&transaction->connection, "PRAGMA user_version", &format,
                               transaction->fault) &&
           migrations_check_format(transaction->store->migrations, format, transaction->fault);
}

static void *begin(void *database, transaction_mode mode, bool is_single, fault *fault) {
    (void)is_single;
    sqlite_store *store = database;
    bool reads = mode == TRANSACTION_READ;
    sqlite_transaction *transaction =
        reads && store->has_file ? lock_reader(store) : lock_writer_for(store, mode);
    transaction->mode = mode;
    transaction->fault = fault;
    if (!run(transaction, &(statement){.sql = reads ? "BEGIN" : "BEGIN IMMEDIATE"}) ||
        !check_format(transaction)) {
        commit_or_roll_back(transaction, false);
        pthread_mutex_unlock(&transaction->lock);
        return NULL;
    }
    return transaction;
}

static bool make_room_in_file(sqlite_store *store) {
    sqlite_transaction *writer = &store->writer;
    int64_t pages = 0;
    if (!sqlite_space_count_pages(&writer->connection, &pages, writer->fault) ||
        (pages > store->file_pages &&
         !sqlite_space_reserve_pages(&writer->connection, pages, writer->fault))) {
        return false;
    }
    store->file_pages = pages;
    return true;
}

/* Lets the next transaction write over the log, which needs no new space. */
static void restart_log(sqlite_store *store) {
    pthread_mutex_lock(&store->checkpointer.lock);
    lock_writer(store);
    sqlite3_wal_checkpoint_v2(store->checkpointer.connection.handle, NULL,
                              SQLITE_CHECKPOINT_RESTART, NULL, NULL);
    pthread_mutex_unlock(&store->writer.lock);
    pthread_mutex_unlock(&store->checkpointer.lock);
}

static bool end_logged_write(sqlite_store *store, bool succeeded) {
    int pages_before = store->log_pages;
    bool committed = commit_or_roll_back(&store->writer, succeeded && make_room_in_file(store));
    int pages = store->log_pages;
    int pages_allowed = store->writer.mode == TRANSACTION_BULK ? LOG_LONG : LOG_TOO_LONG;
    bool is_full = !committed && store->writer.fault->code == FAULT_STORE_FULL;
    if (is_full) {
        store->scarce_until_us = clock_steady_us() + SCARCITY_US;
    }
    bool is_scarce = clock_steady_us() < store->scarce_until_us;
    pthread_mutex_unlock(&store->writer.lock);

    bool has_grown = pages / LOG_STEP > pages_before / LOG_STEP;
    if (is_full || (is_scarce && pages > RESERVED_LOG_PAGES / 2)) {
        restart_log(store);
    } else if (has_grown && pages >= pages_allowed) {
        checkpoint(store);
    } else if (has_grown) {
        periodic_task_wake(store->checkpoints);
    }
    return committed;
}

static bool end(void *inner, bool succeeded) {
    sqlite_transaction *transaction = inner;
    if (transaction->mode != TRANSACTION_READ && transaction->store->has_file) {
        return end_logged_write(transaction->store, succeeded);
    }
    bool committed = commit_or_roll_back(transaction, succeeded);
    pthread_mutex_unlock(&transaction->lock);
    return committed;
}

static bool open_writer(sqlite_store *store, const char *path, fault *fault) {
    sqlite_connection *writer = &store->writer.connection;
    return sqlite_connect(writer, path, fault) &&
           sqlite_file_adopt(writer, store->migrations, fault) &&
           sqlite_file_configure(writer, store->durability, fault) &&
           sqlite_space_count_pages(writer, &store->file_pages, fault);
}

static bool open_beside_writer(sqlite_transaction *other, const char *path, fault *fault) {
    if (!sqlite_connect(&other->connection, path, fault)) {
        return false;
    }
    sqlite_space_configure(&other->connection);
    return sqlite_file_configure(&other->connection, other->store->durability, fault);
}

static bool open_file(sqlite_store *store, const char *given_path, fault *fault) {
    /* The dot keeps SQLite from taking ":memory:" or "file:x" for anything but a path. */
    char *path = store->path;
    int length = snprintf(path, PATH_MAX, "%s%s", given_path[0] == '/' ? "" : "./", given_path);
    if (length >= PATH_MAX) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE, "its path is too long");
    }
    bool opened = sqlite_file_create(path, fault) && open_writer(store, path, fault) &&
                  open_beside_writer(&store->checkpointer, path, fault);
    for (size_t i = 0; opened && i < READER_COUNT; i++) {
        opened = open_beside_writer(&store->readers[i], path, fault);
    }
    if (!opened) {
        return false;
    }
    store->has_file = true;
    sqlite_space_configure(&store->writer.connection);
    sqlite_space_reserve_log(path);
    sqlite3_wal_hook(store->writer.connection.handle, note_log_size, store);
    sqlite3_busy_timeout(store->checkpointer.connection.handle, RESTART_PATIENCE_MS);
    store->checkpoints = periodic_task_start(checkpoint, store, CHECKPOINT_SECONDS, fault);
    return store->checkpoints != NULL;
}

static bool open_url(sqlite_store *store, const char *url, fault *fault) {
    if (strcmp(url, "memory") == 0) {
        return open_writer(store, ":memory:", fault);
    }
    const char *path = url + strlen("sqlite:");
    struct fault cause = {.code = FAULT_NONE};
    return open_file(store, path, &cause) ||
           FAIL(fault, cause.code, "cannot open the store %.300s: %s", path, cause.detail);
}

static void init_transaction(sqlite_transaction *transaction, sqlite_store *store) {
    transaction->store = store;
    pthread_mutex_init(&transaction->lock, NULL);
}

static void destroy_transaction(sqlite_transaction *transaction) {
    sqlite_disconnect(&transaction->connection);
    pthread_mutex_destroy(&transaction->lock);
}

static void close_store(void *database) {
    sqlite_store *store = database;
    periodic_task_stop(store->checkpoints);
    for (size_t i = 0; i < READER_COUNT; i++) {
        destroy_transaction(&store->readers[i]);
    }
    destroy_transaction(&store->checkpointer);
    destroy_transaction(&store->writer);
    if (store->has_file) {
        sqlite_space_reserve_log(store->path); /* which the last connection has emptied */
    }
    pthread_mutex_destroy(&store->writer_queue);
    free(store);
}

static void *open_store(const char *url, durability durability, migration_list migrations,
                        fault *fault) {
    sqlite_store *store = calloc(1, sizeof *store);
    if (store == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    store->durability = durability;
    store->migrations = migrations;
    pthread_mutex_init(&store->writer_queue, NULL);
    init_transaction(&store->writer, store);
    init_transaction(&store->checkpointer, store);
    for (size_t i = 0; i < READER_COUNT; i++) {
        init_transaction(&store->readers[i], store);
    }
    if (!open_url(store, url, fault)) {
        close_store(store);
        return NULL;
    }
    return store;
}

const store_engine SQLITE_ENGINE = {
    .open = open_store,
    .close = close_store,
    .begin = begin,
    .run = run,
    .end = end,
    .size_sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
};
