/* The bytes of a stored row: a version, little-endian fields, and a checksum of both. That frame
 * never changes, so that any release can tell a newer row from a damaged one. */
#ifndef SERVER_ROW_H
#define SERVER_ROW_H

#include "base/buffer.h"
#include "store/store.h"

/* The version of the rows that are written. Rows of every earlier version are still read: a
 * decoder asks `reader->version` which fields to expect. See docs/upgrading.md. */
#define ROW_VERSION 2

/* Starts a row in `row`, in place of what it held. */
void row_begin(buffer *row);

void row_put_u32(buffer *row, uint32_t value);
void row_put_double(buffer *row, double value);
void row_put_text(buffer *row, const char *text);

/* `count` numbers of `width` bytes each. */
void row_put_words(buffer *row, const void *words, size_t count, size_t width);

/* Ends the row, and gives it as a value. Fails if memory ran out at any point. */
bool row_seal(buffer *row, sql_value *value, fault *fault);

/* Remembers its first failure and gives zeros after it, so a caller checks once, in row_finish. */
typedef struct row_reader {
    const char *next;
    size_t left;
    uint32_t version;
    bool damaged; /* the row cannot be read any further */
    bool newer;   /* the reason is that a newer version wrote it; `damaged` is set too */
    bool out_of_memory;
} row_reader;

row_reader row_open(sql_value value);

uint32_t row_get_u32(row_reader *reader);
uint32_t row_get_below(row_reader *reader, uint32_t limit);

/* One of `count` known values, such as item kinds. Any other marks the row as newer. */
uint32_t row_get_enum(row_reader *reader, uint32_t count);

bool row_get_bool(row_reader *reader);
double row_get_double(row_reader *reader);
void row_get_text(row_reader *reader, char *text, size_t capacity);
void row_get_words(row_reader *reader, void *words, size_t count, size_t width);
void row_skip(row_reader *reader, size_t size);

/* These two allocate, and give NULL on failure. */
char *row_get_new_text(row_reader *reader);

/* Reads a count, and makes a zeroed array for as many elements. `count` is 0 on failure. */
void *row_get_new_array(row_reader *reader, uint32_t *count, size_t element_size);

/* Fails with FAULT_STORE_NEWER or FAULT_STORE_DAMAGED unless the whole row was read and was valid.
 * `what` is as in "the stored mesh". */
bool row_finish(const row_reader *reader, const char *what, fault *fault);

bool fail_damaged(const char *what, fault *fault);
bool fail_newer(const char *what, fault *fault);

static inline bool column_is_text(sql_value column, const char *text) {
    return column.type == SQL_TEXT && column.size == strlen(text) &&
           memcmp(column.bytes, text, column.size) == 0;
}

#endif
