/* Selvage's tables in PostgreSQL, which have the schema "selvage" to themselves. */
#ifndef SERVER_POSTGRES_SCHEMA_H
#define SERVER_POSTGRES_SCHEMA_H

#include "store/postgres/postgres_connection.h"

/* Creates the tables if there are none, and refuses newer or foreign ones. Any number of daemons
 * may do this at once. After a failure, close the connection. */
bool postgres_schema_adopt(postgres_connection *connection, fault *fault);

#endif
