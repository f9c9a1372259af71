/* When and how the SQLite file is written, as seen from a VFS that wraps the usual one. */
#include "state/state_internal.h"
#include "support/state_fixture.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The locks of the -shm file, from https://sqlite.org/walformat.html. */
enum {
    WRITE_LOCK = 0,
    CHECKPOINT_LOCK = 1
};

/* A bulk writer that adds this much runs a checkpoint itself. */
enum {
    LONG_LOG_MIB = 33
};

static sqlite3_vfs *usual_vfs;
static const sqlite3_io_methods *usual_methods;
static sqlite3_io_methods observing_methods;

static sqlite3 *_Atomic rival; /* stands for another daemon */
static atomic_bool rival_writes_next;
static atomic_int checkpoints;
static atomic_int checkpoints_beside_writes;

static bool rival_runs(const char *sql) {
    return sqlite3_exec(rival, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static int observe_lock(sqlite3_file *file, int offset, int count, int flags) {
    int result = usual_methods->xShmLock(file, offset, count, flags);
    if (result != SQLITE_OK || count != 1 || rival == NULL) {
        return result;
    }
    if (offset == CHECKPOINT_LOCK && flags == (SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE)) {
        bool is_writing = !sqlite3_get_autocommit(rival);
        checkpoints_beside_writes += is_writing || rival_runs("BEGIN IMMEDIATE; ROLLBACK");
        checkpoints++;
    }
    if (offset == WRITE_LOCK && (flags & SQLITE_SHM_UNLOCK) != 0 &&
        atomic_exchange(&rival_writes_next, false)) {
        rival_runs("BEGIN IMMEDIATE");
    }
    return result;
}

static int open_observed(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                         int *flags_out) {
    (void)vfs;
    int result = usual_vfs->xOpen(usual_vfs, name, file, flags, flags_out);
    if (result == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB) != 0) {
        if (usual_methods == NULL) {
            usual_methods = file->pMethods;
            observing_methods = *usual_methods;
            observing_methods.xShmLock = observe_lock;
        }
        file->pMethods = &observing_methods;
    }
    return result;
}

static struct stat status_of(const char *suffix) {
    char path[sizeof fixture.path + sizeof "-wal"];
    snprintf(path, sizeof path, "%s%s", fixture.path, suffix);
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status;
}

/* A bare store, since a state's cleanup task would write at moments of its own. */
static store *tested;

static void set_up(void) {
    static sqlite3_vfs observing_vfs;
    fixture_set_up();
    state_close(fixture.state);
    fixture.state = NULL;
    fixture_sql("CREATE TABLE ballast (bytes BLOB)");
    usual_vfs = sqlite3_vfs_find("unix");
    observing_vfs = *usual_vfs;
    observing_vfs.zName = "observing";
    observing_vfs.xOpen = open_observed;
    sqlite3_vfs_register(&observing_vfs, true);

    sqlite3 *connection = NULL;
    ck_assert_int_eq(sqlite3_open(fixture.path, &connection), SQLITE_OK);
    rival = connection;
    ck_assert(rival_runs("SELECT * FROM ballast"));
    tested = store_open(fixture.url, DURABILITY_NORMAL, &fixture.task.fault);
    MUST(tested != NULL);
    while (checkpoints == 0) { /* the one at the start */
        fixture_sleep_ms(1);
    }
}

static void tear_down(void) {
    store_close(tested);
    sqlite3_close(atomic_exchange(&rival, NULL));
    fixture_tear_down();
}

static transaction *begin_adding(int64_t mebibytes) {
    transaction *transaction = transaction_begin(tested, TRANSACTION_BULK, &fixture.task.fault);
    statement insert = {.sql = "INSERT INTO ballast VALUES (zeroblob($1))",
                        .values = {sql_integer(mebibytes << 20)}};
    MUST(transaction != NULL && transaction_run(transaction, &insert));
    return transaction;
}

START_TEST(no_write_can_begin_during_a_checkpoint) {
    int before = checkpoints;
    MUST(transaction_end(begin_adding(LONG_LOG_MIB), true));
    ck_assert_int_eq(checkpoints_beside_writes, 0);
    ck_assert_int_gt(checkpoints, before);
}

START_TEST(no_checkpoint_begins_during_another_programs_write) {
    transaction *transaction = begin_adding(LONG_LOG_MIB);
    rival_writes_next = true;
    MUST(transaction_end(transaction, true));
    ck_assert_int_eq(checkpoints_beside_writes, 0);
    ck_assert(rival_runs("ROLLBACK"));
}

/* Other writers wait for a checkpoint, which takes as long as the log is. */
START_TEST(bulk_writes_keep_the_log_short) {
    for (int i = 0; i < 2 * LONG_LOG_MIB; i++) {
        MUST(transaction_end(begin_adding(1), true));
    }
    ck_assert_int_lt(status_of("-wal").st_size, (LONG_LOG_MIB + 2) << 20);
}

static atomic_int syncs;
static atomic_bool wrote_during_first_sync;
static atomic_bool log_grew_during_first_sync;

static int write_during_first_sync(sqlite3_file *file, int flags) {
    if (syncs++ == 0) {
        off_t size = status_of("-wal").st_size;
        wrote_during_first_sync = rival_runs("INSERT INTO ballast VALUES (1)");
        log_grew_during_first_sync = status_of("-wal").st_size > size;
    }
    return usual_methods->xSync(file, flags);
}

/* A log that started again would overwrite the only copy that is sure to be on the disk. */
START_TEST(writers_append_to_the_log_while_a_large_copy_is_synced) {
    ck_assert(rival_runs("PRAGMA wal_autocheckpoint = 0"));
    transaction *transaction = begin_adding(LONG_LOG_MIB);
    observing_methods.xSync = write_during_first_sync;
    MUST(transaction_end(transaction, true));
    observing_methods.xSync = usual_methods->xSync;
    ck_assert(wrote_during_first_sync);
    ck_assert(log_grew_during_first_sync);
}

static ino_t database_inode;
static atomic_int partial_page_writes;

static ssize_t observe_write(int file, const void *bytes, size_t size, off_t offset) {
    struct stat status;
    partial_page_writes +=
        size < 4096 && fstat(file, &status) == 0 && status.st_ino == database_inode;
    return pwrite(file, bytes, size, offset);
}

/* SQLite's fallback for a size hint writes one zero byte into each block. */
START_TEST(room_is_reserved_without_writing_or_dropping_locks) {
    database_inode = status_of("").st_ino;
    transaction *transaction = begin_adding(1);
    usual_vfs->xSetSystemCall(usual_vfs, "pwrite64", (sqlite3_syscall_ptr)observe_write);
    usual_vfs->xSetSystemCall(usual_vfs, "pwrite", (sqlite3_syscall_ptr)observe_write);
    MUST(transaction_end(transaction, true));
    ck_assert_int_eq(partial_page_writes, 0);
    ck_assert_int_ge(status_of("").st_blocks * 512, 1 << 20);

    int file = open(fixture.path, O_RDWR | O_CLOEXEC);
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    ck_assert_int_eq(fcntl(file, F_OFD_GETLK, &lock), 0);
    ck_assert_int_eq(lock.l_type, F_RDLCK);
    close(file);
}

START_TEST(a_change_fails_if_the_file_goes_while_it_runs) {
    transaction *transaction = begin_adding(0);
    ck_assert_int_eq(unlink(fixture.path), 0);
    MUST_FAIL(transaction_end(transaction, true), FAULT_STORE_UNAVAILABLE);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, no_write_can_begin_during_a_checkpoint);
    tcase_add_test(tests, no_checkpoint_begins_during_another_programs_write);
    tcase_add_test(tests, bulk_writes_keep_the_log_short);
    tcase_add_test(tests, writers_append_to_the_log_while_a_large_copy_is_synced);
    tcase_add_test(tests, room_is_reserved_without_writing_or_dropping_locks);
    tcase_add_test(tests, a_change_fails_if_the_file_goes_while_it_runs);
}
