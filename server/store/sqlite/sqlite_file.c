#include "store/sqlite/sqlite_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x536C7667, /* "Slvg" */
    FORMAT_VERSION = 1,
    WAL_ATTEMPTS = 5,
};

/* `expires_at` has no index, which would add a page to every change for the sake of the sweep. */
static const char SCHEMA[] =
    "CREATE TABLE tenants (tenant TEXT PRIMARY KEY, bytes INTEGER NOT NULL) WITHOUT ROWID;"

    "CREATE TABLE meshes (tenant TEXT NOT NULL, id TEXT NOT NULL, geometry TEXT NOT NULL,"
    " bytes INTEGER NOT NULL, record BLOB NOT NULL, PRIMARY KEY (tenant, id));"

    "CREATE TABLE chunks (geometry TEXT NOT NULL, number INTEGER NOT NULL, body BLOB NOT NULL,"
    " PRIMARY KEY (geometry, number));"

    "CREATE TABLE loose_geometry (geometry TEXT PRIMARY KEY, keep_until INTEGER NOT NULL)"
    " WITHOUT ROWID;"

    "CREATE TABLE sessions (id TEXT PRIMARY KEY, tenant TEXT NOT NULL, revision INTEGER NOT NULL,"
    " expires_at INTEGER NOT NULL, head BLOB NOT NULL) WITHOUT ROWID;"
    "CREATE INDEX sessions_by_tenant ON sessions (tenant, id);"

    "CREATE TABLE session_rows (session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,"
    " kind INTEGER NOT NULL, name TEXT NOT NULL, body BLOB NOT NULL,"
    " PRIMARY KEY (session, kind, name)) WITHOUT ROWID;"

    "CREATE TABLE holds (tenant TEXT NOT NULL, mesh TEXT NOT NULL,"
    " session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,"
    " PRIMARY KEY (tenant, mesh, session), FOREIGN KEY (tenant, mesh) REFERENCES meshes)"
    " WITHOUT ROWID;"
    "CREATE INDEX holds_by_session ON holds (session);"

    "CREATE TABLE grants (tenant TEXT NOT NULL, mesh TEXT NOT NULL,"
    " session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,"
    " PRIMARY KEY (tenant, mesh, session),"
    " FOREIGN KEY (tenant, mesh) REFERENCES meshes ON DELETE CASCADE) WITHOUT ROWID;"
    "CREATE INDEX grants_by_session ON grants (session);";

static bool create_folders(const char *path, fault *fault) {
    for (const char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (access(folder, F_OK) != 0 && mkdir(folder, 0700) != 0 && errno != EEXIST) {
            return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                        "cannot create the folder %s (%s); choose another --store", folder,
                        strerror(errno));
        }
    }
    return true;
}

bool sqlite_file_create(const char *path, fault *fault) {
    if (!create_folders(path, fault)) {
        return false;
    }
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0) {
        close(file);
    } else if (errno != EEXIST) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "cannot create the file (%s); choose another --store", strerror(errno));
    }
    return true;
}

static bool judge_identity(void *context, const sql_value *columns, fault *fault) {
    int64_t application = columns[0].integer;
    int64_t version = columns[1].integer;
    bool *is_empty = context;
    *is_empty = application == 0 && version == 0 && columns[2].integer == 0;
    if (version > FORMAT_VERSION) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "it has format version %lld, newer than the %d that this selvaged reads; "
                    "upgrade selvaged, or choose another --store",
                    (long long)version, FORMAT_VERSION);
    }
    if (!*is_empty && (application != APPLICATION_ID || version != FORMAT_VERSION)) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "it is another program's database; choose another --store");
    }
    return true;
}

static bool check_identity(sqlite_connection *connection, bool *is_empty, fault *fault) {
    statement identify = {
        .sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
               " FROM pragma_application_id, pragma_user_version",
        .visit = judge_identity,
        .context = is_empty,
    };
    return sqlite_run(connection, &identify, fault);
}

/* SQLite deletes a log that it finds beside an empty file, and fails if a daemon that is starting
 * too has just done so. */
static bool check_identity_at_start(sqlite_connection *connection, bool *is_empty, fault *fault) {
    if (check_identity(connection, is_empty, fault)) {
        return true;
    }
    return sqlite3_extended_errcode(connection->handle) == SQLITE_IOERR_DELETE_NOENT &&
           fault_dismiss(fault, FAULT_STORE_UNAVAILABLE) &&
           check_identity(connection, is_empty, fault);
}

/* Closing would otherwise move the log that its owner left into the file. */
static void leave_log_alone(sqlite_connection *connection) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s-wal", sqlite3_db_filename(connection->handle, "main"));
    struct stat log;
    if (stat(path, &log) == 0 && log.st_size > 0) {
        sqlite3_db_config(connection->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    }
}

/* When two daemons start together, SQLite refuses one of them without waiting. */
static bool switch_to_wal(sqlite_connection *connection, fault *fault) {
    static const char SWITCH[] = "PRAGMA journal_mode = WAL";
    for (int attempt = 1; attempt < WAL_ATTEMPTS; attempt++) {
        if (sqlite3_exec(connection->handle, SWITCH, NULL, NULL, NULL) != SQLITE_BUSY) {
            break;
        }
        sqlite3_sleep(50 * attempt);
    }
    return sqlite_run_script(connection, SWITCH, fault);
}

static bool create_tables(sqlite_connection *connection, fault *fault) {
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, FORMAT_VERSION);
    return sqlite_run_script(connection, SCHEMA, fault) &&
           sqlite_run_script(connection, stamp, fault);
}

bool sqlite_file_adopt(sqlite_connection *connection, fault *fault) {
    bool is_empty = false;
    if (!check_identity_at_start(connection, &is_empty, fault)) {
        leave_log_alone(connection);
        return false;
    }
    if (sqlite3_db_readonly(connection->handle, "main") == 1) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE, "it is read-only; check its permissions");
    }
    /* Looks again under the write lock, since another daemon may be starting too. */
    return switch_to_wal(connection, fault) &&
           sqlite_run_script(connection, "BEGIN IMMEDIATE", fault) &&
           check_identity(connection, &is_empty, fault) &&
           (!is_empty || create_tables(connection, fault)) &&
           sqlite_run_script(connection, "COMMIT", fault);
}

bool sqlite_file_configure(sqlite_connection *connection, durability durability, fault *fault) {
    const char *syncing =
        durability == DURABILITY_FULL ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL";
    /* Some builds default to secure_delete, which rewrites a whole mesh in order to delete it. */
    return sqlite_run_script(connection, syncing, fault) &&
           sqlite_run_script(connection,
                             "PRAGMA foreign_keys = ON;"
                             "PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY;"
                             "PRAGMA journal_size_limit = 134217728",
                             fault);
}
