/* Neither posix_fallocate nor SQLITE_FCNTL_SIZE_HINT will do. Their fallbacks write zeros where the
 * file ended a moment ago, and a checkpoint may have put pages there since. SQLite ignores its own
 * hints as long as no chunk size is set. */
#include "store/sqlite/sqlite_space.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096
};

void sqlite_space_configure(sqlite_connection *connection) {
    sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
}

/* SQLite holds no lock on the log that closing would drop, and takes zeros for the log's end. */
void sqlite_space_reserve_log(const char *log_path) {
    int log = open(log_path, O_WRONLY | O_CLOEXEC);
    if (log >= 0) {
        fallocate(log, 0, 0, (off_t)RESERVED_LOG_PAGES * PAGE_BYTES);
        close(log);
    }
}

/* For a file system without fallocate. An append cannot land on data. */
static bool append_zeros(int file, off_t bytes) {
    static const char ZEROS[PAGE_BYTES];
    for (; bytes > 0; bytes -= PAGE_BYTES) {
        if (write(file, ZEROS, PAGE_BYTES) != PAGE_BYTES) {
            return false;
        }
    }
    return true;
}

static bool grow_to(int file, off_t size) {
    struct stat status;
    if (fstat(file, &status) != 0) {
        return false;
    }
    off_t missing = size - status.st_size;
    return missing <= 0 || TEMP_FAILURE_RETRY(fallocate(file, 0, status.st_size, missing)) == 0 ||
           (errno == EOPNOTSUPP && append_zeros(file, missing));
}

bool sqlite_space_reserve_pages(sqlite_connection *connection, int file, fault *fault) {
    int64_t pages = 0;
    return sqlite_read_integer(connection, "PRAGMA page_count", &pages, fault) &&
           (grow_to(file, pages * PAGE_BYTES) || fail_disk_full(fault));
}
