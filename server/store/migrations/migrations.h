/* The numbered SQL files that build and upgrade the tables. A store's format is the number of the
 * last one that was applied to it, so an empty store has format 0. See docs/upgrading.md.
 *
 * A line "-- engine: sqlite", "-- engine: postgresql" or "-- engine: all" in a file says which
 * engines run the SQL below it. Both run whatever comes before the first such line. */
#ifndef SERVER_MIGRATIONS_H
#define SERVER_MIGRATIONS_H

#include "base/fault.h"

#include <selvage/text.h>

/* How long a starting daemon waits for a migration, whether its own or another daemon's. */
#define MIGRATION_TIMEOUT_MS (60 * 60 * 1000)

typedef struct migration {
    const char *name; /* of its file, without ".sql" */
    sv_span (*sql)(void);
} migration;

/* Migration N is items[N - 1], so `count` is the format that the list leads to. */
typedef struct migration_list {
    const migration *items;
    int64_t count;
} migration_list;

extern const migration_list MIGRATIONS;

/* A connection with an open transaction. */
typedef struct migration_target {
    const char *engine; /* "sqlite" or "postgresql" */
    bool (*run_script)(void *connection, const char *script, fault *fault);
    void *connection;
} migration_target;

/* Runs every migration after format `from`. The caller commits them together with the new format,
 * or rolls them all back, so that a failure leaves the store as the previous release had it. */
bool migrations_run(migration_list list, int64_t from, migration_target target, fault *fault);

/* FAULT_STORE_NEWER if a store of that format has had migrations that the list lacks. */
bool migrations_check_format(migration_list list, int64_t format, fault *fault);

#endif
