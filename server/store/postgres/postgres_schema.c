#include "store/postgres/postgres_schema.h"

enum {
    FORMAT_VERSION = 1
};

/* Text sorts by its bytes, as in SQLite, whatever the database's locale. */
#define TEXT "text COLLATE \"C\" NOT NULL"

/* The tables of sqlite_file.c. Compressing a chunk would cost much time and save little. */
static const char TABLES[] =
    "CREATE TABLE store_format (version bigint NOT NULL);"

    "CREATE TABLE tenants (tenant " TEXT " PRIMARY KEY, bytes bigint NOT NULL);"

    "CREATE TABLE meshes (tenant " TEXT ", id " TEXT ", geometry " TEXT ","
    " bytes bigint NOT NULL, record bytea NOT NULL, PRIMARY KEY (tenant, id));"

    "CREATE TABLE chunks (geometry " TEXT ", number bigint NOT NULL, body bytea NOT NULL,"
    " PRIMARY KEY (geometry, number));"
    "ALTER TABLE chunks ALTER body SET STORAGE EXTERNAL;"

    "CREATE TABLE loose_geometry (geometry " TEXT " PRIMARY KEY, keep_until bigint NOT NULL);"

    "CREATE TABLE sessions (id " TEXT " PRIMARY KEY, tenant " TEXT ", revision bigint NOT NULL,"
    " expires_at bigint NOT NULL, head bytea NOT NULL);"
    "CREATE INDEX sessions_by_tenant ON sessions (tenant, id);"

    "CREATE TABLE session_rows (session " TEXT " REFERENCES sessions ON DELETE CASCADE,"
    " kind bigint NOT NULL, name " TEXT ", body bytea NOT NULL, PRIMARY KEY (session, kind, name));"

    "CREATE TABLE holds (tenant " TEXT ", mesh " TEXT ","
    " session " TEXT " REFERENCES sessions ON DELETE CASCADE,"
    " PRIMARY KEY (tenant, mesh, session), FOREIGN KEY (tenant, mesh) REFERENCES meshes);"
    "CREATE INDEX holds_by_session ON holds (session);"

    "CREATE TABLE grants (tenant " TEXT ", mesh " TEXT ","
    " session " TEXT " REFERENCES sessions ON DELETE CASCADE,"
    " PRIMARY KEY (tenant, mesh, session),"
    " FOREIGN KEY (tenant, mesh) REFERENCES meshes ON DELETE CASCADE);"
    "CREATE INDEX grants_by_session ON grants (session);";

typedef struct survey {
    bool has_schema;
    bool has_tables;
    bool has_format;
} survey;

static bool note_survey(void *context, const sql_value *columns, fault *fault) {
    *(survey *)context = (survey){columns[0].integer, columns[1].integer, columns[2].integer};
    const char *encoding = columns[3].bytes;
    if (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "its encoding %s cannot hold every name; create it with ENCODING UTF8",
                    encoding);
    }
    return true;
}

static bool fail_foreign(fault *fault) {
    return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                "its schema selvage holds another program's tables; choose another --store");
}

static bool judge_version(void *context, const sql_value *columns, fault *fault) {
    (void)context;
    if (columns[0].integer > FORMAT_VERSION) {
        return FAIL(fault, FAULT_STORE_UNAVAILABLE,
                    "it has format version %lld, newer than the %d that this selvaged reads; "
                    "upgrade selvaged, or choose another --store",
                    (long long)columns[0].integer, FORMAT_VERSION);
    }
    return columns[0].integer == FORMAT_VERSION || fail_foreign(fault);
}

static bool check_tables(postgres_connection *connection, const survey *found, fault *fault) {
    statement version = {.sql = "SELECT max(version) FROM store_format", .visit = judge_version};
    return found->has_format ? postgres_run(connection, &version, fault) : fail_foreign(fault);
}

/* A schema that an administrator made is used as it is, which takes fewer privileges. */
static bool create_tables(postgres_connection *connection, const survey *found, fault *fault) {
    statement stamp = {
        .sql = "INSERT INTO store_format VALUES ($1)",
        .values = {sql_integer(FORMAT_VERSION)},
    };
    return (found->has_schema || postgres_run_script(connection, "CREATE SCHEMA selvage", fault)) &&
           postgres_run_script(connection, TABLES, fault) &&
           postgres_run(connection, &stamp, fault);
}

bool postgres_schema_adopt(postgres_connection *connection, fault *fault) {
    /* The lock's number is "Slvg". The transaction begins after it is won, since only then does the
     * server forget that it found no such schema. */
    static const char LOCK[] = "SELECT pg_advisory_lock(x'536C7667'::bigint)";
    static const char UNLOCK[] = "COMMIT; SELECT pg_advisory_unlock_all()";
    survey found = {0};
    statement look = {
        .sql = "SELECT count(space.oid), count(relname),"
               " count(*) FILTER (WHERE relname = 'store_format'),"
               " current_setting('server_encoding')"
               " FROM pg_namespace space LEFT JOIN pg_class ON relnamespace = space.oid"
               " WHERE nspname = 'selvage'",
        .visit = note_survey,
        .context = &found,
    };
    return postgres_run_script(connection, LOCK, fault) &&
           postgres_run_script(connection, "BEGIN", fault) &&
           postgres_run(connection, &look, fault) &&
           (found.has_tables ? check_tables(connection, &found, fault)
                             : create_tables(connection, &found, fault)) &&
           postgres_run_script(connection, UNLOCK, fault);
}
