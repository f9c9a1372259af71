/* Walking validated JSON in place. Validation guarantees that every string and container closes,
 * so these loops need no bounds. */
#include "formats/text/json_scan.h"

#include "formats/text/utf8.h"

enum {
    UNIT_ESCAPE_SIZE = 6
}; /* \uXXXX */

static bool read_unit_escape(sv_span text, uint32_t *unit) {
    if (text.size < UNIT_ESCAPE_SIZE || !span_starts_with(text, "\\u")) {
        return false;
    }
    *unit = 0;
    for (size_t i = 2; i < UNIT_ESCAPE_SIZE; i++) {
        int digit = ascii_lower(text.start[i]);
        if (ascii_is_digit(text.start[i])) {
            *unit = *unit * 16 + (uint32_t)(digit - '0');
        } else if (digit >= 'a' && digit <= 'f') {
            *unit = *unit * 16 + (uint32_t)(digit - 'a' + 10);
        } else {
            return false;
        }
    }
    return true;
}

size_t sv_json_read_escape(sv_span text, uint32_t *character) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = text.size < 2 ? NULL : memchr(letters, text.start[1], sizeof letters - 1);
    if (letter != NULL) {
        *character = (uint32_t)meanings[letter - letters];
        return 2;
    }
    if (!read_unit_escape(text, character) || utf16_is_low_surrogate(*character)) {
        return 0;
    }
    if (!utf16_is_high_surrogate(*character)) {
        return UNIT_ESCAPE_SIZE;
    }
    uint32_t low;
    sv_span rest = span_between(text.start + UNIT_ESCAPE_SIZE, span_end(text));
    if (!read_unit_escape(rest, &low) || !utf16_is_low_surrogate(low)) {
        return 0;
    }
    *character = utf16_join(*character, low);
    return 2 * UNIT_ESCAPE_SIZE;
}

static const char *skip_string(const char *at) {
    for (at++; *at != '"'; at++) {
        at += *at == '\\';
    }
    return at + 1;
}

static const char *skip_container(const char *at) {
    static const int depth_change[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    int depth = 0;
    do {
        if (*at == '"') {
            at = skip_string(at);
        } else {
            depth += depth_change[(unsigned char)*at++];
        }
    } while (depth > 0);
    return at;
}

static const char *skip_value(const char *at, const char *end) {
    if (*at == '"') {
        return skip_string(at);
    }
    if (*at == '[' || *at == '{') {
        return skip_container(at);
    }
    while (at < end && *at != ',' && *at > ' ') {
        at++;
    }
    return at;
}

sv_json_iterator sv_json_iterate(sv_span container) {
    if (container.size < 2 || (*container.start != '[' && *container.start != '{')) {
        return (sv_json_iterator){container.start, container.start, false};
    }
    return (sv_json_iterator){container.start + 1, span_end(container) - 1,
                              *container.start == '{'};
}

bool sv_json_next(sv_json_iterator *iterator, sv_span *name, sv_span *value) {
    const char *end = iterator->end;
    const char *at = json_skip_blanks(iterator->next, end);
    if (at == end) {
        return false;
    }
    if (*at == ',') {
        at = json_skip_blanks(at + 1, end);
    }
    sv_span member = {at, 0};
    if (iterator->in_object) {
        member = span_between(at, skip_string(at));
        const char *colon = json_skip_blanks(span_end(member), end);
        at = json_skip_blanks(colon + 1, end);
    }
    if (name != NULL) {
        *name = member;
    }
    iterator->next = skip_value(at, end);
    *value = span_between(at, iterator->next);
    return true;
}
