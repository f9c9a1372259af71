#include "store/sqlite/sqlite_space.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    GROWTH_BYTES = 16 * PAGE_BYTES,
};

void sqlite_space_configure(sqlite_connection *connection) {
    /* Without a chunk size, SQLite ignores the hint of sqlite_space_reserve_pages. */
    sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){GROWTH_BYTES});
    sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
}

/* SQLite holds no lock on the log that closing would drop, and takes zeros for the log's end.
 * posix_fallocate would not do: its fallback writes, and so races with another daemon. */
void sqlite_space_reserve_log(const char *path) {
    char log_path[PATH_MAX + sizeof "-wal"];
    snprintf(log_path, sizeof log_path, "%s-wal", path);
    int log = open(log_path, O_WRONLY | O_CLOEXEC);
    if (log >= 0) {
        fallocate(log, 0, 0, (off_t)RESERVED_LOG_PAGES * PAGE_BYTES);
        close(log);
    }
}

static bool copy_integer(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    *(int64_t *)context = columns[0].integer;
    return true;
}

bool sqlite_space_count_pages(sqlite_connection *connection, int64_t *pages, fault *fault) {
    statement count = {.sql = "PRAGMA page_count", .visit = copy_integer};
    count.context = pages;
    return sqlite_run(connection, &count, fault);
}

bool sqlite_space_reserve_pages(sqlite_connection *connection, int64_t pages, fault *fault) {
    sqlite3_int64 bytes = pages * PAGE_BYTES;
    int result = sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_SIZE_HINT, &bytes);
    return result == SQLITE_OK || fail_disk_full(fault);
}
