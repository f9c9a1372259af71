#include "store/tables/stored_totals.h"

bool stored_tables_are_readable(store *store, fault *fault) {
    statement probe = {
        .sql = "SELECT (SELECT revision FROM sessions LIMIT 1), (SELECT bytes FROM meshes LIMIT 1),"
               " (SELECT number FROM chunks LIMIT 1), (SELECT kind FROM session_rows LIMIT 1)",
    };
    return store_run(store, TRANSACTION_READ, &probe, fault);
}

static bool take_totals(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    *(stored_totals *)context =
        (stored_totals){columns[0].integer, columns[1].integer, columns[2].integer};
    return true;
}

bool stored_totals_read(store *store, int64_t now_ms, stored_totals *totals, fault *fault) {
    statement count = {
        .sql = "SELECT (SELECT count(*) FROM meshes),"
               " (SELECT CAST(coalesce(sum(bytes), 0) AS BIGINT) FROM tenants),"
               " (SELECT count(*) FROM sessions WHERE expires_at > $1)",
        .values = {sql_integer(now_ms)},
        .visit = take_totals,
        .context = totals,
    };
    return store_run(store, TRANSACTION_READ, &count, fault);
}
