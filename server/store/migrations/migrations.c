#include "store/migrations/migrations.h"

#include "base/buffer.h"
#include "base/embed.h"
#include "telemetry/log.h"

#include <string.h>

/* A row for each SQL file in this folder, in order. Never change a file that has been released. */
/* clang-format off */
#define MIGRATION_FILES(ROW) \
    ROW(0001_initial) \
    ROW(0002_session_stamps) \
    ROW(0003_temporary_meshes) \
    ROW(0004_t_junctions) \
    ROW(0005_marks_and_units) \
    ROW(0006_drapes) \
    ROW(0007_table_places)
/* clang-format on */

#define EMBED_MIGRATION(name) EMBED_FILE(sql_##name, "server/store/migrations/" #name ".sql")
#define LIST_MIGRATION(name) {#name, sql_##name},

MIGRATION_FILES(EMBED_MIGRATION)

static const migration ITEMS[] = {MIGRATION_FILES(LIST_MIGRATION)};
const migration_list MIGRATIONS = {ITEMS, sizeof ITEMS / sizeof *ITEMS};

static const char ENGINE_MARKER[] = "-- engine:";

/* `text` is what follows the marker on its line. */
static bool read_marker(const char *text, const char *engine, bool *is_selected, fault *fault) {
    static const char *const NAMES[] = {"sqlite", "postgresql", "all"};
    const char *name = text + strspn(text, " \t");
    size_t length = strcspn(name, " \t\r");
    bool is_alone = name[length + strspn(name + length, " \t\r")] == '\0';
    for (size_t i = 0; is_alone && i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strlen(NAMES[i]) == length && strncmp(name, NAMES[i], length) == 0) {
            *is_selected = strcmp(NAMES[i], engine) == 0 || strcmp(NAMES[i], "all") == 0;
            return true;
        }
    }
    return FAIL(fault, FAULT_INTERNAL, "the engine \"%s\" is not sqlite, postgresql or all", name);
}

/* Appends the lines of `file` that are for `engine` to `script`, and terminates it. */
static bool select_lines(char *file, const char *engine, buffer *script, fault *fault) {
    bool is_selected = true;
    for (const char *line = strsep(&file, "\n"); line != NULL; line = strsep(&file, "\n")) {
        if (strncmp(line, ENGINE_MARKER, strlen(ENGINE_MARKER)) == 0) {
            if (!read_marker(line + strlen(ENGINE_MARKER), engine, &is_selected, fault)) {
                return false;
            }
        } else if (is_selected) {
            buffer_append_text(script, line);
            buffer_append_text(script, "\n");
        }
    }
    buffer_append(script, "", 1);
    return !script->failed || fail_out_of_memory(fault);
}

static bool run_one(const migration *migration, migration_target target, fault *fault) {
    sv_span sql = migration->sql();
    buffer file = {0};
    buffer script = {0};
    buffer_append(&file, sql.start, sql.size);
    buffer_append(&file, "", 1);
    bool succeeded = (!file.failed || fail_out_of_memory(fault)) &&
                     select_lines(file.bytes, target.engine, &script, fault) &&
                     target.run_script(target.connection, script.bytes, fault);
    buffer_free(&file);
    buffer_free(&script);
    return succeeded;
}

bool migrations_run(migration_list list, int64_t from, migration_target target, fault *fault) {
    bool is_upgrade = from > 0;
    for (const migration *next = list.items + from; next < list.items + list.count; next++) {
        if (is_upgrade) {
            log_event(LEVEL_INFO, "migrating the store", "migration", next->name);
        }
        struct fault cause = {.code = FAULT_NONE};
        if (!run_one(next, target, &cause)) {
            return FAIL(fault, cause.code, "migration %s failed, and the store is unchanged: %s",
                        next->name, cause.detail);
        }
    }
    return true;
}

bool migrations_check_format(migration_list list, int64_t format, fault *fault) {
    return format <= list.count ||
           FAIL(fault, FAULT_STORE_NEWER,
                "the store has format %lld, which is newer than the %lld that this selvaged "
                "reads; the data is intact, so upgrade this daemon to use it",
                (long long)format, (long long)list.count);
}
