/* Text as the inside of a JSON string. DEL is escaped like the other control characters, although
 * JSON allows it, because logs are read in terminals. */
#include "formats/text/ascii.h"
#include "formats/text/utf8.h"

static size_t write_unit_escape(uint32_t unit, char *escaped) {
    escaped[0] = '\\';
    escaped[1] = 'u';
    for (int i = SV_JSON_ESCAPE_SIZE - 1; i >= 2; i--) {
        escaped[i] = "0123456789abcdef"[unit % 16];
        unit /= 16;
    }
    return SV_JSON_ESCAPE_SIZE;
}

size_t sv_json_escape(sv_span *text, char *escaped, size_t capacity) {
    sv_span rest = *text;
    size_t size = 0;
    while (rest.size > 0 && capacity - size >= SV_JSON_ESCAPE_SIZE) {
        unsigned char first = (unsigned char)*rest.start;
        size_t taken = first < 0x80 ? 1 : sv_utf8_character_size(rest);
        if (taken == 0) {
            size += write_unit_escape(SV_REPLACEMENT_CHARACTER, escaped + size);
            taken = 1;
        } else if (first < ' ' || first == 0x7F) {
            size += write_unit_escape(first, escaped + size);
        } else {
            if (first == '"' || first == '\\') {
                escaped[size++] = '\\';
            }
            for (size_t i = 0; i < taken; i++) {
                escaped[size++] = rest.start[i];
            }
        }
        rest = span_between(rest.start + taken, span_end(rest));
    }
    *text = rest;
    return size;
}
