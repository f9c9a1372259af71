#include "store/sqlite/sqlite_file.h"

#include "store/sqlite/sqlite_space.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x536C7667, /* "Slvg" */
    WAL_ATTEMPTS = 5,
};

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

typedef struct adoption {
    sqlite_connection *connection;
    int file;
    migration_list migrations;
    int64_t format; /* as last read from the file; 0 if that is empty */
} adoption;

static bool judge_identity(void *context, const sql_value *columns, fault *fault) {
    adoption *adoption = context;
    int64_t application = columns[0].integer;
    adoption->format = columns[1].integer;
    bool is_empty = application == 0 && adoption->format == 0 && columns[2].integer == 0;
    if (!is_empty && (application != APPLICATION_ID || adoption->format < 1)) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "it is another program's database; choose another --store");
    }
    return migrations_check_format(adoption->migrations, adoption->format, fault);
}

static bool check_identity(adoption *adoption, fault *fault) {
    statement identify = {
        .sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
               " FROM pragma_application_id, pragma_user_version",
        .visit = judge_identity,
        .context = adoption,
    };
    return sqlite_run(adoption->connection, &identify, fault);
}

/* SQLite deletes a log that it finds beside an empty file, and fails if a daemon that is starting
 * too has just done so. */
static bool check_identity_at_start(adoption *adoption, fault *fault) {
    if (check_identity(adoption, fault)) {
        return true;
    }
    return sqlite3_extended_errcode(adoption->connection->handle) == SQLITE_IOERR_DELETE_NOENT &&
           fault_dismiss(fault, FAULT_STORE_UNAVAILABLE) && check_identity(adoption, fault);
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

static bool run_script(void *connection, const char *script, fault *fault) {
    return sqlite_run_script(connection, script, fault);
}

/* Foreign keys are off while migrations run, since rebuilding a table would otherwise delete the
 * rows that refer to it. So they are checked here. Damage that the store had before is allowed. */
static bool run_migrations(const adoption *adoption, fault *fault) {
    static const char COUNT_BROKEN[] = "SELECT count(*) FROM pragma_foreign_key_check";
    sqlite_connection *connection = adoption->connection;
    migration_target target = {"sqlite", run_script, connection};
    int64_t broken_before = 0;
    int64_t broken_after = 0;
    return sqlite_read_integer(connection, COUNT_BROKEN, &broken_before, fault) &&
           migrations_run(adoption->migrations, adoption->format, target, fault) &&
           sqlite_read_integer(connection, COUNT_BROKEN, &broken_after, fault) &&
           (broken_after <= broken_before ||
            FAIL(fault, FAULT_INTERNAL,
                 "a migration broke a foreign key, and the store is unchanged"));
}

/* The file must have room for the result before that is committed, as sqlite_space.h explains. */
static bool migrate(const adoption *adoption, fault *fault) {
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %lld",
             APPLICATION_ID, (long long)adoption->migrations.count);
    return run_migrations(adoption, fault) &&
           sqlite_run_script(adoption->connection, stamp, fault) &&
           (adoption->format == 0 ||
            sqlite_space_reserve_pages(adoption->connection, adoption->file, fault));
}

bool sqlite_file_adopt(sqlite_connection *connection, int file, migration_list migrations,
                       fault *fault) {
    adoption adoption = {.connection = connection, .file = file, .migrations = migrations};
    if (!check_identity_at_start(&adoption, fault)) {
        leave_log_alone(connection);
        return false;
    }
    if (sqlite3_db_readonly(connection->handle, "main") == 1) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE, "it is read-only; check its permissions");
    }
    /* Looks again under the write lock, since another daemon may be starting or migrating too. */
    if (adoption.format > 0 && adoption.format < migrations.count) {
        connection->patience_ms = MIGRATION_TIMEOUT_MS;
    }
    sqlite3_wal_autocheckpoint(connection->handle, 0); /* it would not hold the write lock */
    bool adopted =
        switch_to_wal(connection, fault) &&
        sqlite_run_script(connection, "PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE", fault) &&
        check_identity(&adoption, fault) &&
        (adoption.format == migrations.count || migrate(&adoption, fault)) &&
        sqlite_run_script(connection, "COMMIT", fault);
    connection->patience_ms = USUAL_PATIENCE_MS;
    return adopted;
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
