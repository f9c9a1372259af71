/* Writes JSON text into a buffer: answers, problems and log lines. cJSON's printer is not used,
 * because it is slow and prints one double in eight an ulp off.
 *
 * `name` is the member's name inside an object, and NULL elsewhere. Running out of memory shows
 * in the buffer's `failed`. */
#ifndef SERVER_JSON_WRITER_H
#define SERVER_JSON_WRITER_H

#include "base/buffer.h"

#include <selvage/transform.h>

void json_begin_object(buffer *out, const char *name);
void json_end_object(buffer *out);
void json_begin_array(buffer *out, const char *name);
void json_end_array(buffer *out);

void json_write_null(buffer *out, const char *name);
void json_write_bool(buffer *out, const char *name, bool value);
void json_write_integer(buffer *out, const char *name, int64_t value);

/* Exact. JSON has no infinity, so a result that overflowed is null. */
void json_write_number(buffer *out, const char *name, double value);
void json_write_numbers(buffer *out, const char *name, const double *values, size_t count);
void json_write_vec3(buffer *out, const char *name, sv_vec3 value);

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void json_write_string(buffer *out, const char *name, const char *value);

#endif
