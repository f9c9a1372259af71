#include "base/json_writer.h"

#include <selvage/text.h>

#include <math.h>

enum {
    SIMPLE_NAME_BYTES = 32,
    SCALAR_BYTES = SV_DOUBLE_TEXT_SIZE, /* holds an int64_t too */
};

static inline void put_char(buffer *out, char character) {
    buffer_append(out, &character, 1);
}

static bool is_plain_ascii(char character) {
    unsigned char byte = (unsigned char)character;
    return byte >= 0x20 && byte < 0x7F && byte != '"' && byte != '\\';
}

static void put_string(buffer *out, const char *text) {
    put_char(out, '"');
    for (sv_span rest = {text, strlen(text)}; rest.size > 0;) {
        size_t capacity = rest.size + SV_JSON_ESCAPE_SIZE;
        char *room = buffer_reserve(out, capacity);
        if (room == NULL) {
            return;
        }
        out->size += sv_json_escape(&rest, room, capacity);
    }
    put_char(out, '"');
}

/* The quick way for a name that is short and plain, as nearly all are. Returns the end of what it
 * wrote, or NULL for any other name. */
static char *write_simple_name(char *at, const char *name) {
    *at++ = '"';
    size_t length = 0;
    for (; length < SIMPLE_NAME_BYTES && is_plain_ascii(name[length]); length++) {
        at[length] = name[length];
    }
    at[length] = '"';
    at[length + 1] = ':';
    return name[length] == '\0' ? at + length + 2 : NULL;
}

/* Writes the comma and the name. Returns room for SCALAR_BYTES, or NULL when memory runs out. */
static char *begin_value(buffer *out, const char *name) {
    char *at = buffer_reserve(out, sizeof ",\"\":" + SIMPLE_NAME_BYTES + SCALAR_BYTES);
    if (at == NULL) {
        return NULL;
    }
    /* No value ends in an opening bracket, so the last byte tells whether a comma is due. */
    if (out->size > 0 && at[-1] != '{' && at[-1] != '[') {
        *at++ = ',';
    }
    char *end = name != NULL ? write_simple_name(at, name) : at;
    out->size = (size_t)((end != NULL ? end : at) - out->bytes);
    if (end != NULL) {
        return end;
    }
    put_string(out, name);
    put_char(out, ':');
    return buffer_reserve(out, SCALAR_BYTES);
}

void json_begin_object(buffer *out, const char *name) {
    begin_value(out, name);
    put_char(out, '{');
}

void json_end_object(buffer *out) {
    put_char(out, '}');
}

void json_begin_array(buffer *out, const char *name) {
    begin_value(out, name);
    put_char(out, '[');
}

void json_end_array(buffer *out) {
    put_char(out, ']');
}

void json_write_null(buffer *out, const char *name) {
    begin_value(out, name);
    buffer_append_text(out, "null");
}

void json_write_bool(buffer *out, const char *name, bool value) {
    begin_value(out, name);
    buffer_append_text(out, value ? "true" : "false");
}

/* Two digits at a time, backwards from `end`. */
static void write_digits(char *end, uint64_t value) {
    static const char PAIRS[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; value >= 100; value /= 100) {
        end -= 2;
        memcpy(end, PAIRS + 2 * (value % 100), 2);
    }
    end[-1] = PAIRS[2 * value + 1];
    if (value >= 10) {
        end[-2] = PAIRS[2 * value];
    }
}

static size_t count_digits(uint64_t value) {
    size_t count = 1;
    for (uint64_t bound = 10; count < 19 && value >= bound; bound *= 10) {
        count++;
    }
    return count;
}

void json_write_integer(buffer *out, const char *name, int64_t value) {
    char *room = begin_value(out, name);
    if (room == NULL) {
        return;
    }
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    size_t size = (value < 0) + count_digits(magnitude);
    room[0] = '-';
    write_digits(room + size, magnitude);
    out->size += size;
}

void json_write_number(buffer *out, const char *name, double value) {
    if (!isfinite(value)) {
        json_write_null(out, name);
        return;
    }
    char *room = begin_value(out, name);
    if (room != NULL) {
        out->size += sv_double_to_text(value, room);
    }
}

void json_write_numbers(buffer *out, const char *name, const double *values, size_t count) {
    json_begin_array(out, name);
    for (size_t i = 0; i < count; i++) {
        json_write_number(out, NULL, values[i]);
    }
    json_end_array(out);
}

void json_write_vec3(buffer *out, const char *name, sv_vec3 value) {
    json_write_numbers(out, name, (double[]){value.x, value.y, value.z}, 3);
}

void json_write_string(buffer *out, const char *name, const char *value) {
    if (value == NULL) {
        json_write_null(out, name);
        return;
    }
    begin_value(out, name);
    put_string(out, value);
}
