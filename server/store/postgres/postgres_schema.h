/* Selvage's tables in PostgreSQL, which have the schema "selvage" to themselves. */
#ifndef SERVER_POSTGRES_SCHEMA_H
#define SERVER_POSTGRES_SCHEMA_H

#include "store/postgres/postgres_connection.h"

/* Gives the store's format. A transaction that has run it keeps a migration waiting until it ends,
 * and one that begins during a migration waits here. The lock comes first, so that the snapshot of
 * a transaction that waited is from after the migration. */
#define POSTGRES_READ_FORMAT                                                                       \
    "LOCK store_format IN ACCESS SHARE MODE; SELECT max(version) FROM store_format"

/* Applies the migrations that the schema lacks, all or none, and refuses newer or foreign tables.
 * Any number of daemons may do this at once. After a failure, close the connection, which rolls
 * back. */
bool postgres_schema_adopt(postgres_connection *connection, migration_list migrations,
                           fault *fault);

#endif
