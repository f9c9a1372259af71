/* libselvage-io: exact numbers as text, JSON strings, and strict JSON read in place, without a
 * tree. Nothing here allocates or depends on the locale. */
#ifndef SELVAGE_TEXT_H
#define SELVAGE_TEXT_H

#include <selvage/base.h>

/* Bytes that belong to someone else, with no terminator. */
typedef struct sv_span {
    const char *start;
    size_t size;
} sv_span;

#define SV_DOUBLE_TEXT_SIZE 32

/* Writes the shortest text that reads back as the finite `value`, valid in JSON and with no
 * terminator, and returns its length. */
SV_API size_t sv_double_to_text(double value, char text[SV_DOUBLE_TEXT_SIZE]);

/* Reads the decimal number that `text` starts with ("+1", ".5" and "2.E3" too), correctly rounded.
 * Returns the bytes read, or 0 when there is no number; "nan" and "inf" are none. Beyond a
 * double's range, `value` is an infinity or a zero. */
SV_API size_t sv_double_from_text(sv_span text, double *value);

/* The length of the longest prefix that is valid UTF-8. */
SV_API size_t sv_utf8_valid_prefix(sv_span text);

/* The most bytes that one character takes in a JSON string. */
#define SV_JSON_ESCAPE_SIZE 6

/* Writes the start of `text` as the inside of a JSON string, with no quotes or terminator, moves
 * `text` past what it took, and returns the bytes written. Call it until `text` is empty.
 * `capacity` is at least SV_JSON_ESCAPE_SIZE. Bytes that are not UTF-8 become U+FFFD. */
SV_API size_t sv_json_escape(sv_span *text, char *escaped, size_t capacity);

/* SV_MALFORMED_JSON, with line and offset, unless `text` is one RFC 8259 value in valid UTF-8,
 * nested at most `max_depth` (itself at most 512) deep. On success `value` is `text` without the
 * blanks around it. */
SV_API sv_status sv_json_validate(sv_span text, unsigned max_depth, sv_span *value,
                                  sv_error *error);

/* Walks an array or object that lies in validated JSON. */
typedef struct sv_json_iterator {
    const char *next;
    const char *end;
    bool in_object;
} sv_json_iterator;

SV_API sv_json_iterator sv_json_iterate(sv_span container);

/* Steps to the next element or member; false after the last. `name`, which may be NULL, gets a
 * member's name as written, quotes included. */
SV_API bool sv_json_next(sv_json_iterator *iterator, sv_span *name, sv_span *value);

#endif
