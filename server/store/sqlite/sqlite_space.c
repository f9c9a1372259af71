#include "store/sqlite/sqlite_space.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    GROWTH_BYTES = 16 * PAGE_BYTES,
};

/* Without a chunk size, SQLite ignores the hint of sqlite_space_reserve_pages. */
static void set_chunk_size(sqlite_connection *connection) {
    sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){GROWTH_BYTES});
}

void sqlite_space_configure(sqlite_connection *connection) {
    set_chunk_size(connection);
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

bool sqlite_space_count_pages(sqlite_connection *connection, int64_t *pages, fault *fault) {
    return sqlite_read_integer(connection, "PRAGMA page_count", pages, fault);
}

bool sqlite_space_reserve_pages(sqlite_connection *connection, int64_t pages, fault *fault) {
    set_chunk_size(connection);
    sqlite3_int64 bytes = pages * PAGE_BYTES;
    int result = sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_SIZE_HINT, &bytes);
    return result == SQLITE_OK || fail_disk_full(fault);
}
