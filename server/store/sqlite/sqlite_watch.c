#include "store/sqlite/sqlite_watch.h"

#include "store/sqlite/sqlite_file.h"
#include "telemetry/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    WRITE_VERSION_OFFSET = 18, /* in the database's header */
    WRITE_VERSION_WAL = 2,
    NEW_PATH_SIZE = PATH_MAX + 64,
};

bool sqlite_watch_start(sqlite_watch *watch, sqlite_connection *connection, fault *fault) {
    /* SQLite follows symbolic links, and keeps its other files beside the target. */
    const char *target = sqlite3_db_filename(connection->handle, "main");
    snprintf(watch->paths[FILE_LOG], sizeof *watch->paths, "%s-wal", target);
    snprintf(watch->paths[FILE_LOG_INDEX], sizeof *watch->paths, "%s-shm", target);
    bool found = fstat(watch->descriptor, &watch->opened[FILE_DATABASE]) == 0 &&
                 stat(watch->paths[FILE_LOG], &watch->opened[FILE_LOG]) == 0 &&
                 stat(watch->paths[FILE_LOG_INDEX], &watch->opened[FILE_LOG_INDEX]) == 0;
    return found ||
           FAIL(fault, FAULT_STORE_UNAVAILABLE,
                "cannot find its files (%s); check its path and permissions", strerror(errno));
}

/* An open file keeps its inode, so no new file can have the same number. Only that is asked for:
 * once a file's times have been read, Linux must record them anew at the next write. */
static file_state look_at(const sqlite_watch *watch, file_role role) {
    struct statx now;
    if (statx(AT_FDCWD, watch->paths[role], 0, STATX_INO, &now) != 0) {
        return errno == ENOENT || errno == ENOTDIR ? FILE_MISSING : FILE_IN_PLACE;
    }
    const struct stat *opened = &watch->opened[role];
    bool is_same = makedev(now.stx_dev_major, now.stx_dev_minor) == opened->st_dev &&
                   now.stx_ino == opened->st_ino;
    return is_same ? FILE_IN_PLACE : FILE_REPLACED;
}

/* `cp` keeps the inode. But a backup is not in WAL mode, and neither is an emptied file. */
static bool is_overwritten(const sqlite_watch *watch) {
    char version = 0;
    return pread(watch->descriptor, &version, 1, WRITE_VERSION_OFFSET) >= 0 &&
           version != WRITE_VERSION_WAL;
}

file_states sqlite_watch_look(const sqlite_watch *watch) {
    return (file_states){{
        [FILE_DATABASE] = is_overwritten(watch) ? FILE_OVERWRITTEN : look_at(watch, FILE_DATABASE),
        [FILE_LOG] = look_at(watch, FILE_LOG),
        [FILE_LOG_INDEX] = look_at(watch, FILE_LOG_INDEX),
    }};
}

bool sqlite_watch_check(file_states states, fault *fault) {
    static const char *const NAMES[FILE_ROLES] = {"file", "-wal file", "-shm file"};
    static const char *const EVENTS[] = {
        [FILE_MISSING] = "deleted or moved",
        [FILE_REPLACED] = "replaced",
        [FILE_OVERWRITTEN] = "overwritten",
    };
    for (size_t role = 0; role < FILE_ROLES; role++) {
        if (states.of[role] != FILE_IN_PLACE) {
            return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                        "the store's %s was %s while the daemon ran; stop the daemon, restore "
                        "the store if its log says so, and start it again",
                        NAMES[role], EVENTS[states.of[role]]);
        }
    }
    return true;
}

/* Daemons that share the store do this at the same moment, and may have the same process id. */
static void name_new_file(const sqlite_watch *watch, const char *kind, char path[NEW_PATH_SIZE]) {
    unsigned tag = 0;
    sqlite3_randomness(sizeof tag, &tag);
    snprintf(path, NEW_PATH_SIZE, "%s.%s-%08x", watch->paths[FILE_DATABASE], kind, tag);
}

void sqlite_watch_set_log_aside(const sqlite_watch *watch, file_states states) {
    if (states.of[FILE_DATABASE] == FILE_IN_PLACE) {
        return;
    }
    char path[NEW_PATH_SIZE];
    name_new_file(watch, "old-wal", path);
    if (states.of[FILE_LOG] == FILE_IN_PLACE && rename(watch->paths[FILE_LOG], path) != 0 &&
        errno != ENOENT) {
        log_event(LEVEL_ERROR, "cannot move the old write-ahead log; delete it before a restart",
                  "path", watch->paths[FILE_LOG]);
    }
    if (states.of[FILE_LOG_INDEX] == FILE_IN_PLACE) {
        unlink(watch->paths[FILE_LOG_INDEX]);
    }
}

/* VACUUM INTO does not sync in every version of SQLite. */
static bool sync_copy(const char *path, fault *fault) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool synced = (file >= 0 && fsync(file) == 0) ||
                  FAIL(fault, FAULT_STORE_UNAVAILABLE, "%s", strerror(errno));
    if (file >= 0) {
        close(file);
    }
    return synced;
}

void sqlite_watch_save_copy(const sqlite_watch *watch, sqlite_connection *connection) {
    char path[NEW_PATH_SIZE];
    name_new_file(watch, "rescued", path);
    fault fault = {.code = FAULT_NONE};
    statement copy = {.sql = "VACUUM INTO $1", .values = {sql_text(path)}};
    if (sqlite_file_create(path, &fault) && sqlite_run(connection, &copy, &fault) &&
        sync_copy(path, &fault)) {
        log_event(LEVEL_ERROR, "saved a copy of the store; restore it to keep the answered changes",
                  "path", path);
        return;
    }
    unlink(path);
    log_event(LEVEL_ERROR, "cannot save a copy of the store; restore a backup", "detail",
              fault.detail);
}
