/* The engine for SQLite: one connection writes, a few read, and two more move the write-ahead log
 * into the file. A store in memory has the writer alone. */
#include "store/engine.h"

#include "base/clock.h"
#include "base/periodic_task.h"
#include "store/sqlite/sqlite_file.h"
#include "store/sqlite/sqlite_space.h"
#include "store/sqlite/sqlite_watch.h"
#include "telemetry/log.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    READER_COUNT = 4,
    CHECKPOINT_SECONDS = 5,
    WATCH_SECONDS = 1,
    READER_PATIENCE_MS = 10,        /* how long a checkpoint holds writers up for readers */
    CHECKPOINT_PATIENCE_MS = 250,   /* how long it waits for another program's write */
    SCARCITY_US = 60 * 1000 * 1000, /* how long the log is kept short after the disk was full */

    /* Sizes of the log, in pages of 4 KiB. */
    LOG_REMAINDER = 512,         /* so little is synced and copied while writers wait */
    LOG_STEP = 4096,             /* this growth asks for a checkpoint in the background */
    LOG_LONG = 2 * LOG_STEP,     /* after this growth, bulk writers wait for the checkpoint */
    LOG_TOO_LONG = 2 * LOG_LONG, /* all writers do */
    MAX_EARLY_COPIES = 3,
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
    sqlite_connection copier; /* checkpoints without syncing, under the checkpointer's lock */
    pthread_mutex_t writer_queue;
    atomic_uint next_reader;
    bool has_file;
    sqlite_watch watch;
    durability durability;
    migration_list migrations;
    periodic_task *checkpoints;
    periodic_task *watching;

    pthread_mutex_t loss_lock;
    atomic_bool is_lost; /* a file was not in place, and the store is not used again */
    fault loss;          /* set once, before is_lost */

    /* Changed under the writer's lock. */
    int log_pages;         /* as of the last commit */
    atomic_int log_growth; /* since the last checkpoint ended */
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

/* Lets the reads that are running now end, within a limit. */
static void await_readers(sqlite_store *store) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    long nanoseconds = limit.tv_nsec + READER_PATIENCE_MS * 1000000L;
    limit.tv_sec += nanoseconds / 1000000000L;
    limit.tv_nsec = nanoseconds % 1000000000L;
    for (size_t i = 0; i < READER_COUNT; i++) {
        if (pthread_mutex_timedlock(&store->readers[i].lock, &limit) == 0) {
            pthread_mutex_unlock(&store->readers[i].lock);
        }
    }
}

/* Returns whether all of the log is in the file. Hold the checkpointer's lock and the writer's.
 *
 * Up to SQLite 3.51.2, a checkpoint beside a write that resets the log loses later commits
 * (https://sqlite.org/wal.html#walresetbug). So an empty write transaction keeps every process
 * from writing meanwhile. The modes FULL and RESTART would not do, since they go on without the
 * write lock when it is taken. The checkpoint of a closing connection is safe: SQLite runs it only
 * under an exclusive lock on the file. */
static bool copy_log_to_file(sqlite_store *store, sqlite_connection *connection) {
    sqlite_connection *writer = &store->writer.connection;
    fault ignored = {.code = FAULT_NONE};
    writer->patience_ms = CHECKPOINT_PATIENCE_MS;
    bool is_locked = sqlite_run_script(writer, "BEGIN IMMEDIATE", &ignored);
    writer->patience_ms = USUAL_PATIENCE_MS;
    if (!is_locked) {
        return false;
    }
    int pages = 0;
    int copied = 0;
    await_readers(store); /* an older snapshot holds back the pages after it */
    int result = sqlite3_wal_checkpoint_v2(connection->handle, NULL, SQLITE_CHECKPOINT_PASSIVE,
                                           &pages, &copied);
    await_readers(store); /* the next write starts the log again only if nobody reads from it */
    sqlite_run_script(writer, "ROLLBACK", &ignored);
    return result == SQLITE_OK && copied == pages;
}

/* Whether this is the first loss, which is the one that every later failure repeats. */
static bool note_loss(sqlite_store *store, const fault *loss) {
    pthread_mutex_lock(&store->loss_lock);
    bool is_first = !store->is_lost;
    if (is_first) {
        store->loss = *loss;
        store->is_lost = true;
    }
    pthread_mutex_unlock(&store->loss_lock);
    return is_first;
}

/* `which` is the file control that gives the database file or its log. Writers go on meanwhile. */
static bool sync_file(sqlite_connection *connection, int which) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(connection->handle, "main", which, (void *)&file);
    return file != NULL && file->pMethods != NULL &&
           file->pMethods->xSync(file, SQLITE_SYNC_NORMAL) == SQLITE_OK;
}

/* Hold the checkpointer's lock and the writer's. */
static void copy_if_in_place(sqlite_store *store, sqlite_connection *connection) {
    fault ignored = {.code = FAULT_NONE};
    if (!store->is_lost && sqlite_watch_check(sqlite_watch_look(&store->watch), &ignored)) {
        copy_log_to_file(store, connection);
    }
}

/* Copies what the log holds now, with both syncs outside the write lock. A read transaction stays
 * open meanwhile: it limits the copy to the pages that were synced, and keeps writers from
 * overwriting the log until the file is synced too. */
static void copy_early(sqlite_store *store) {
    sqlite_connection *reader = &store->checkpointer.connection;
    fault fault = {.code = FAULT_NONE};
    if (sqlite_run_script(reader, "BEGIN; SELECT count(*) FROM sqlite_master", &fault) &&
        sync_file(reader, SQLITE_FCNTL_JOURNAL_POINTER)) {
        lock_writer(store);
        copy_if_in_place(store, &store->copier);
        pthread_mutex_unlock(&store->writer.lock);
        if (!sync_file(reader, SQLITE_FCNTL_FILE_POINTER)) {
            fault_set(&fault, FAULT_STORE_UNAVAILABLE,
                      "the store's disk failed to write; check it, and restart the daemon");
            note_loss(store, &fault);
            log_event(LEVEL_ERROR, fault.detail, "path", store->watch.paths[FILE_DATABASE]);
        }
    }
    sqlite_run_script(reader, "ROLLBACK", &fault);
}

/* Runs if the log has grown by `least_growth`, which it has not if another thread has just run one.
 * A checkpoint that fails loses nothing, and the next one tries again. */
static void checkpoint(sqlite_store *store, int least_growth) {
    pthread_mutex_lock(&store->checkpointer.lock);
    if (store->log_growth >= least_growth) {
        int copied = 0;
        for (int i = 0; i < MAX_EARLY_COPIES && store->log_growth - copied > LOG_REMAINDER; i++) {
            copied = store->log_growth;
            copy_early(store);
        }
        sync_file(&store->checkpointer.connection, SQLITE_FCNTL_JOURNAL_POINTER);
        lock_writer(store);
        copy_if_in_place(store, &store->checkpointer.connection);
        store->log_growth = 0;
        pthread_mutex_unlock(&store->writer.lock);
    }
    pthread_mutex_unlock(&store->checkpointer.lock);
}

static bool checkpoint_in_background(void *store) {
    checkpoint(store, 0);
    return false;
}

/* Saves the answered changes from the files that are still open. A new -wal or -shm means that
 * another program may be using the database without our locks, so then nothing is written to it. */
static void rescue(sqlite_store *store, file_states states) {
    sqlite_watch_set_log_aside(&store->watch, states);
    if (states.of[FILE_DATABASE] == FILE_OVERWRITTEN) {
        log_event(LEVEL_ERROR, "the store's old contents are gone; restore a backup if need be",
                  "path", store->watch.paths[FILE_DATABASE]);
        return;
    }
    pthread_mutex_lock(&store->checkpointer.lock);
    lock_writer(store);
    bool may_write =
        states.of[FILE_LOG] != FILE_REPLACED && states.of[FILE_LOG_INDEX] != FILE_REPLACED;
    bool is_whole = may_write && copy_log_to_file(store, &store->checkpointer.connection);
    pthread_mutex_unlock(&store->writer.lock);
    if (is_whole && states.of[FILE_DATABASE] == FILE_IN_PLACE) {
        log_event(LEVEL_ERROR, "the answered changes are in the store's file; restart the daemon",
                  "path", store->watch.paths[FILE_DATABASE]);
    } else {
        sqlite_watch_save_copy(&store->watch, &store->checkpointer.connection);
    }
    pthread_mutex_unlock(&store->checkpointer.lock);
}

static bool check_not_lost(const sqlite_store *store, fault *fault) {
    return !store->is_lost || FAIL(fault, store->loss.code, "%s", store->loss.detail);
}

/* Hold no connection's lock. */
static bool check_files(sqlite_store *store, fault *fault) {
    file_states states = sqlite_watch_look(&store->watch);
    struct fault loss = {.code = FAULT_NONE};
    if (!sqlite_watch_check(states, &loss) && note_loss(store, &loss)) {
        log_event(LEVEL_ERROR, loss.detail, "path", store->watch.paths[FILE_DATABASE]);
        rescue(store, states);
    }
    return check_not_lost(store, fault);
}

static bool watch_files(void *store) {
    check_files(store, &(fault){.code = FAULT_NONE});
    return false;
}

/* Takes the place of SQLite's own checkpoints, which run inside a commit. */
static int note_log_size(void *context, sqlite3 *handle, const char *database, int pages) {
    (void)handle;
    (void)database;
    sqlite_store *store = context;
    store->log_growth += pages > store->log_pages ? pages - store->log_pages : pages;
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
    if (store->has_file && !check_files(store, fault)) {
        return NULL;
    }
    bool reads = mode == TRANSACTION_READ;
    sqlite_transaction *transaction =
        reads && store->has_file ? lock_reader(store) : lock_writer_for(store, mode);
    transaction->mode = mode;
    transaction->fault = fault;
    if (!check_not_lost(store, fault) ||
        !run(transaction, &(statement){.sql = reads ? "BEGIN" : "BEGIN IMMEDIATE"}) ||
        !check_format(transaction)) {
        commit_or_roll_back(transaction, false);
        pthread_mutex_unlock(&transaction->lock);
        return NULL;
    }
    return transaction;
}

static bool end_logged_write(sqlite_store *store, bool succeeded) {
    sqlite_transaction *writer = &store->writer;
    fault *fault = writer->fault;
    bool is_ready = succeeded &&
                    sqlite_space_reserve_pages(&writer->connection, store->watch.descriptor, fault);
    bool committed = commit_or_roll_back(writer, is_ready);
    int growth_allowed = writer->mode == TRANSACTION_BULK ? LOG_LONG : LOG_TOO_LONG;
    bool is_full = !committed && fault->code == FAULT_STORE_FULL;
    if (is_full) {
        store->scarce_until_us = clock_steady_us() + SCARCITY_US;
    }
    bool is_scarce = clock_steady_us() < store->scarce_until_us;
    bool must_reuse_log = is_full || (is_scarce && store->log_pages > RESERVED_LOG_PAGES / 2);
    pthread_mutex_unlock(&writer->lock);

    if (must_reuse_log) {
        checkpoint(store, 0); /* the next write goes over the log, and needs no new space */
    } else if (store->log_growth >= growth_allowed) {
        checkpoint(store, growth_allowed);
    } else if (store->log_growth >= LOG_STEP) {
        periodic_task_wake(store->checkpoints);
    }
    /* A file may have gone while the transaction ran. */
    return committed && check_files(store, fault);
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
           sqlite_file_adopt(writer, store->watch.descriptor, store->migrations, fault) &&
           sqlite_file_configure(writer, store->durability, fault);
}

static bool open_beside_writer(sqlite_store *store, sqlite_connection *other, fault *fault) {
    if (!sqlite_connect(other, store->watch.paths[FILE_DATABASE], fault)) {
        return false;
    }
    sqlite_space_configure(other);
    return sqlite_file_configure(other, store->durability, fault);
}

static bool open_file(sqlite_store *store, const char *given_path, fault *fault) {
    /* The dot keeps SQLite from taking ":memory:" or "file:x" for anything but a path. */
    char *path = store->watch.paths[FILE_DATABASE];
    int length = snprintf(path, PATH_MAX, "%s%s", given_path[0] == '/' ? "" : "./", given_path);
    if (length >= PATH_MAX) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE, "its path is too long");
    }
    if (!sqlite_file_create(path, fault)) {
        return false;
    }
    /* If this fails, so does open_writer, which can tell more about the cause. */
    store->watch.descriptor = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    bool opened = open_writer(store, path, fault) &&
                  open_beside_writer(store, &store->checkpointer.connection, fault) &&
                  open_beside_writer(store, &store->copier, fault) &&
                  sqlite_run_script(&store->copier, "PRAGMA synchronous = OFF", fault);
    for (size_t i = 0; opened && i < READER_COUNT; i++) {
        opened = open_beside_writer(store, &store->readers[i].connection, fault);
    }
    if (!opened || !sqlite_watch_start(&store->watch, &store->writer.connection, fault)) {
        return false;
    }
    store->has_file = true;
    sqlite_space_configure(&store->writer.connection);
    sqlite_space_reserve_log(store->watch.paths[FILE_LOG]);
    sqlite3_wal_hook(store->writer.connection.handle, note_log_size, store);
    store->checkpoints =
        periodic_task_start(checkpoint_in_background, store, CHECKPOINT_SECONDS, fault);
    store->watching = periodic_task_start(watch_files, store, WATCH_SECONDS, fault);
    return store->checkpoints != NULL && store->watching != NULL;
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
    if (transaction->store->is_lost) {
        sqlite3_db_config(transaction->connection.handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1,
                          NULL);
    }
    sqlite_disconnect(&transaction->connection);
    pthread_mutex_destroy(&transaction->lock);
}

static void close_store(void *database) {
    sqlite_store *store = database;
    periodic_task_stop(store->watching);
    periodic_task_stop(store->checkpoints);
    bool is_in_place = store->has_file && check_files(store, &(fault){.code = FAULT_NONE});
    for (size_t i = 0; i < READER_COUNT; i++) {
        destroy_transaction(&store->readers[i]);
    }
    sqlite_disconnect(&store->copier); /* never the last, whose checkpoint must sync */
    destroy_transaction(&store->checkpointer);
    destroy_transaction(&store->writer);
    if (is_in_place) {
        /* The last connection has emptied the log. */
        sqlite_space_reserve_log(store->watch.paths[FILE_LOG]);
    }
    if (store->watch.descriptor >= 0) {
        close(store->watch.descriptor);
    }
    pthread_mutex_destroy(&store->loss_lock);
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
    store->watch.descriptor = -1;
    pthread_mutex_init(&store->loss_lock, NULL);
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
