/* The file that is being read, and errors that say where in it. */
#ifndef SELVAGE_SOURCE_H
#define SELVAGE_SOURCE_H

#include <selvage/text.h>

typedef struct sv_decimal_marks sv_decimal_marks;

typedef struct sv_source {
    sv_span bytes; /* as given: for binary formats */
    /* For text formats: UTF-16 and UTF-32 converted, and without a byte order mark or trailing
     * NULs and Ctrl-Z. Otherwise it lies within `bytes`, and need not be valid UTF-8. */
    sv_span text;
    char *converted; /* owns `text` when it is not within `bytes` */
    sv_error *error; /* may be NULL */
    /* Where scanners note decimal commas, for sv_check_decimal_marks. NULL refuses them. */
    sv_decimal_marks *marks;
} sv_source;

/* Borrows `bytes`. Fails only as sv_utf8_convert does. */
sv_status sv_source_open(const void *bytes, size_t size, sv_error *error, sv_source *source);

void sv_source_close(sv_source *source);

/* Makes `text` valid UTF-8, as sv_utf8_copy_quoted does, for a format that demands it. */
sv_status sv_source_require_utf8(sv_source *source);

/* Adds to the error the line and offset of `at`, which points into `text`. */
void sv_source_locate(const sv_source *source, const char *at);

__attribute__((format(printf, 3, 4))) void
sv_source_describe(const sv_source *source, const char *at, const char *format, ...);

/* Fills the error for a fault at `at` in `text`, and yields SV_INVALID_MESH. Quote the file only
 * through sv_quote_of. */
#define SV_FAIL_AT(source, at, ...)                                                                \
    (sv_source_describe((source), (at), __VA_ARGS__), SV_INVALID_MESH)

#endif
