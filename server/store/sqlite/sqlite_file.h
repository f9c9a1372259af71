/* The SQLite file: where it lies, whose it is, and its tables. */
#ifndef SERVER_SQLITE_FILE_H
#define SERVER_SQLITE_FILE_H

#include "store/sqlite/sqlite_connection.h"

/* Creates the file and its folders where they are missing, for their owner alone. */
bool sqlite_file_create(const char *path, fault *fault);

/* Applies the migrations that the database lacks, all or none, and refuses a newer or foreign one
 * without writing to it. Any number of daemons may do this at once. After a failure, close the
 * connection, which rolls back. `file` is for sqlite_space_reserve_pages. */
bool sqlite_file_adopt(sqlite_connection *connection, int file, migration_list migrations,
                       fault *fault);

/* The settings that each connection needs, once the file is adopted. */
bool sqlite_file_configure(sqlite_connection *connection, durability durability, fault *fault);

#endif
