/* Disk space that is taken ahead of need, so that a full disk never traps the store.
 *
 * A deletion needs room in the write-ahead log, and the log can be reused only once all of it is in
 * the file. So the file grows before a commit and not at the checkpoint, and the log keeps a least
 * size, also while no daemon runs. */
#ifndef SERVER_SQLITE_SPACE_H
#define SERVER_SQLITE_SPACE_H

#include "store/sqlite/sqlite_connection.h"

#define RESERVED_LOG_PAGES 512

/* For each connection to a file, once that is adopted. */
void sqlite_space_configure(sqlite_connection *connection);

/* Does what the disk allows. */
void sqlite_space_reserve_log(const char *log_path);

/* FAULT_STORE_FULL unless the file can be made to hold the pages of the open write transaction.
 * `file` is the database's descriptor, opened with O_APPEND. */
bool sqlite_space_reserve_pages(sqlite_connection *connection, int file, fault *fault);

#endif
