/* The database: transactions that run plain SQL. The stored_*.c files hold the statements, which
 * keep to what SQLite and PostgreSQL share.
 * Any thread may call, and every call may wait. A thread has one transaction at a time. */
#ifndef SERVER_STORE_H
#define SERVER_STORE_H

#include "base/buffer.h"
#include "base/fault.h"
#include "store/migrations/migrations.h"

#include <string.h>

typedef struct store store;
typedef struct transaction transaction;

typedef enum durability {
    DURABILITY_NORMAL, /* a commit outlives the process, but a power cut may undo the latest */
    DURABILITY_FULL,   /* a commit waits for the disk */
} durability;

#define STORE_URL_FORMS "sqlite:PATH, postgresql://USER@HOST/DATABASE or memory"

/* Whether `url` has one of those forms. Never repeat a URL, since it may hold a password. */
bool store_url_is_known(const char *url);

/* Creates the tables, or migrates them to this version's format. A newer or foreign database is
 * refused, and left as it is. */
store *store_open(const char *url, durability durability, fault *fault);

/* As store_open, for a version that has these migrations. The list must outlive the store. */
store *store_open_with(const char *url, durability durability, migration_list migrations,
                       fault *fault);

/* `store` may be NULL. */
void store_close(store *store);

/* How long a copy of what was read may stand for the store, which other daemons may change. */
int64_t store_trust_us(const store *store);

/* Whether one client's requests are expected to reach several daemons. */
bool store_has_replicas(const store *store);

/* The bytes that the database takes, with its indexes and free space. */
bool store_read_size(store *store, int64_t *bytes, fault *fault);

/* Writes the durations and errors of its transactions, in Prometheus's format. */
void store_write_metrics(const store *store, buffer *out);

typedef enum transaction_mode {
    TRANSACTION_READ, /* sees one moment */
    TRANSACTION_WRITE,
    TRANSACTION_BULK, /* one of many large writes, which may be held back for the disk's sake */
} transaction_mode;

/* The transaction's failures go to `fault`. NULL on failure, which is FAULT_STORE_NEWER once
 * another daemon has migrated the store beyond this version's format. */
transaction *transaction_begin(store *store, transaction_mode mode, fault *fault);

/* Commits if `succeeded`, else rolls back. Returns whether it committed. After FAULT_STORE_FULL the
 * engine has made what room it can, so a deletion is worth a second try. */
bool transaction_end(transaction *transaction, bool succeeded);

typedef enum sql_type {
    SQL_INTEGER,
    SQL_TEXT,
    SQL_BLOB,
} sql_type;

typedef struct sql_value {
    sql_type type;
    int64_t integer;
    const char *bytes; /* text is terminated */
    size_t size;
} sql_value;

static inline sql_value sql_integer(int64_t integer) {
    return (sql_value){.type = SQL_INTEGER, .integer = integer};
}

static inline sql_value sql_text(const char *text) {
    return (sql_value){.type = SQL_TEXT, .bytes = text, .size = strlen(text)};
}

static inline sql_value sql_blob(const char *bytes, size_t size) {
    return (sql_value){.type = SQL_BLOB, .bytes = bytes, .size = size};
}

#define SQL_MAX_VALUES 8

/* `columns` last as long as the call; one of an unexpected type reads as 0 or as empty. To fail the
 * statement, set the fault and return false. */
typedef bool row_visitor(void *context, const sql_value *columns, fault *fault);

typedef struct statement {
    const char *sql;                  /* a literal, since it is prepared once for its address */
    sql_value values[SQL_MAX_VALUES]; /* for $1, $2 and so on */
    row_visitor *visit;               /* may be NULL */
    void *context;
    int64_t rows; /* set to how many were returned or, with no columns to return, changed */
} statement;

/* FAULT_STALE when it lost a race against another transaction. */
bool transaction_run(transaction *transaction, statement *statement);

/* A transaction of one statement. A read may notice a newer format up to a second late. */
bool store_run(store *store, transaction_mode mode, statement *statement, fault *fault);

#endif
