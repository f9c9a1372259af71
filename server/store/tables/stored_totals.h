/* The store as a whole, over all tenants. */
#ifndef SERVER_STORED_TOTALS_H
#define SERVER_STORED_TOTALS_H

#include "store/store.h"

typedef struct stored_totals {
    int64_t meshes;
    int64_t mesh_bytes; /* as --max-store-bytes counts them */
    int64_t sessions;   /* those that have not expired */
} stored_totals;

/* Reads a row of each main table, at a cost that does not grow with the store. */
bool stored_tables_are_readable(store *store, fault *fault);

bool stored_totals_read(store *store, int64_t now_ms, stored_totals *totals, fault *fault);

#endif
