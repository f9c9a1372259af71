/* Notices when the files that the daemon has open are no longer those at the store's path. SQLite
 * goes on writing to them, though no restart would find what it wrote. */
#ifndef SERVER_SQLITE_WATCH_H
#define SERVER_SQLITE_WATCH_H

#include "store/sqlite/sqlite_connection.h"

#include <limits.h>
#include <sys/stat.h>

typedef enum file_role {
    FILE_DATABASE,
    FILE_LOG,
    FILE_LOG_INDEX,
    FILE_ROLES,
} file_role;

typedef enum file_state {
    FILE_IN_PLACE,
    FILE_MISSING,
    FILE_REPLACED,    /* another file has its name */
    FILE_OVERWRITTEN, /* the database is the same file, with other contents */
} file_state;

typedef struct sqlite_watch {
    /* Closing any descriptor of a file drops all of the process's POSIX locks on that file. So this
     * one, of the database, must stay open for longer than every connection. */
    int descriptor;
    char paths[FILE_ROLES][PATH_MAX + sizeof "-wal"];
    struct stat opened[FILE_ROLES];
} sqlite_watch;

typedef struct file_states {
    file_state of[FILE_ROLES];
} file_states;

/* Notes the files that `connection` has opened. Set the descriptor and the database's path first.
 */
bool sqlite_watch_start(sqlite_watch *watch, sqlite_connection *connection, fault *fault);

/* Any thread may call. */
file_states sqlite_watch_look(const sqlite_watch *watch);

/* FAULT_STORE_UNAVAILABLE, with the cause and the fix, unless every file is in place. */
bool sqlite_watch_check(file_states states, fault *fault);

/* Renames a log whose database is gone, since SQLite would apply it to the next file there. */
void sqlite_watch_set_log_aside(const sqlite_watch *watch, file_states states);

/* Writes what `connection` sees to a new file beside the store's path, and logs the outcome. */
void sqlite_watch_save_copy(const sqlite_watch *watch, sqlite_connection *connection);

#endif
