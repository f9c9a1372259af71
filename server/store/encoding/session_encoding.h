/* A session's head, items and undo steps, as the fields of rows. */
#ifndef SERVER_SESSION_ENCODING_H
#define SERVER_SESSION_ENCODING_H

#include "model/session_model.h"
#include "store/encoding/row.h"

/* Leaves out the summary, which has columns of its own. */
void session_head_encode(const session_head *head, buffer *row);
void session_head_decode(row_reader *reader, session_head *head);

void item_entry_encode(const item_entry *entry, buffer *row);

/* Adds the entry to `table`. An unknown kind marks the row as newer. */
void item_entry_decode(row_reader *reader, item_table *table);

#endif
