/* What a database engine provides to store.c. The functions have the contracts of their namesakes
 * in store.h, over the engine's own types. */
#ifndef SERVER_ENGINE_H
#define SERVER_ENGINE_H

#include "store/migrations/migrations.h"
#include "store/store.h"

/* How many different statements an engine keeps prepared. */
#define SQL_MAX_STATEMENTS 96

typedef struct store_engine {
    void *(*open)(const char *url, durability durability, migration_list migrations, fault *fault);
    void (*close)(void *database);

    /* `is_single` promises that only one statement will run. */
    void *(*begin)(void *database, transaction_mode mode, bool is_single, fault *fault);
    bool (*run)(void *transaction, statement *statement);
    bool (*end)(void *transaction, bool succeeded);

    const char *size_sql; /* gives the database's bytes */
    bool has_replicas;
} store_engine;

extern const store_engine SQLITE_ENGINE;   /* for "sqlite:PATH" and "memory" */
extern const store_engine POSTGRES_ENGINE; /* for "postgresql://..." and "postgres://..." */

#endif
