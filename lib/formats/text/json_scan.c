/* JSON without a tree: a text is validated once, as RFC 8259, and then walked in
 * place. String escapes come first, since both steps and the writers need them. */
#include "formats/text/json_scan.h"

#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "geometry/base/fail.h"

static bool read_unit_escape(sv_span text, uint32_t *unit) {
    if (text.size < SV_JSON_ESCAPE_SIZE || !span_starts_with(text, "\\u")) {
        return false;
    }
    *unit = 0;
    for (size_t i = 2; i < SV_JSON_ESCAPE_SIZE; i++) {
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
        return SV_JSON_ESCAPE_SIZE;
    }
    uint32_t low;
    sv_span rest = span_between(text.start + SV_JSON_ESCAPE_SIZE, span_end(text));
    if (!read_unit_escape(rest, &low) || !utf16_is_low_surrogate(low)) {
        return 0;
    }
    *character = utf16_join(*character, low);
    return (size_t)2 * SV_JSON_ESCAPE_SIZE;
}

/* Escaping. DEL is escaped like the other control characters, although JSON allows it, because
 * logs are read in terminals. */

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

/* Validating. */

/* Bounds the recursion, whatever the caller allows. */
enum {
    DEEPEST_NESTING = 512
};

typedef struct validator {
    const char *end;
    const char *fault_at;
    const char *fault; /* NULL for nesting that is too deep */
    bool allows_non_finite;
} validator;

/* Each check returns the end of what it checked, or NULL after noting the fault. */
static const char *check_value(validator *json, const char *at, unsigned depth_left);

static const char *fault(validator *json, const char *at, const char *cause) {
    if (json_is_preamble(span_between(at, json->end))) {
        cause = "JSON has no comments or Markdown fences; remove them";
    }
    json->fault_at = at;
    json->fault = at == json->end ? "the text ends too early; is it cut short?" : cause;
    return NULL;
}

static bool is_at(const validator *json, const char *at, char wanted) {
    return at < json->end && *at == wanted;
}

static const char *check_digits(validator *json, const char *start) {
    const char *at = start;
    while (at < json->end && ascii_is_digit(*at)) {
        at++;
    }
    return at > start ? at : fault(json, at, "a digit is missing from a number");
}

static const char *check_number(validator *json, const char *start) {
    const char *first = start + (*start == '-');
    const char *at = check_digits(json, first);
    if (at != NULL && *first == '0' && at - first > 1) {
        return fault(json, first, "a number has a leading zero, or follows a decimal comma");
    }
    if (at != NULL && is_at(json, at, '.')) {
        at = check_digits(json, at + 1);
    }
    if (at != NULL && (is_at(json, at, 'e') || is_at(json, at, 'E'))) {
        bool has_sign = is_at(json, at + 1, '+') || is_at(json, at + 1, '-');
        at = check_digits(json, at + 1 + has_sign);
    }
    return at;
}

static const char *check_string(validator *json, const char *start) {
    const char *at = start + 1;
    while (at < json->end && *at != '"') {
        unsigned char byte = (unsigned char)*at;
        size_t size = 1;
        if (byte < 0x20) {
            return fault(json, at, "a string holds a raw control character; escape it");
        }
        if (byte == '\\') {
            uint32_t character;
            size = sv_json_read_escape(span_between(at, json->end), &character);
        } else if (byte >= 0x80) {
            size = sv_utf8_character_size(span_between(at, json->end));
        }
        if (size == 0) {
            return fault(json, at,
                         byte == '\\' ? "a string holds an unknown escape or half a surrogate pair"
                                      : "a string is not valid UTF-8; save the text as UTF-8");
        }
        at += size;
    }
    return at < json->end ? at + 1 : fault(json, at, NULL);
}

static const char *check_literal(validator *json, const char *at) {
    static const char *const literals[] = {"true", "false", "null"};
    sv_span rest = span_between(at, json->end);
    for (size_t i = 0; i < sizeof literals / sizeof *literals; i++) {
        if (span_starts_with(rest, literals[i])) {
            return at + strlen(literals[i]);
        }
    }
    if (span_starts_with(rest, "NaN") || span_starts_with(rest, "Infinity")) {
        return fault(json, at, "JSON has no NaN or Infinity; send a finite number");
    }
    return fault(json, at, "expected a value: a number, \"string\", [], {}, true, false or null");
}

/* Checks a member's name and colon. */
static const char *check_name(validator *json, const char *at) {
    if (!is_at(json, at, '"')) {
        bool is_digit = at < json->end && ascii_is_digit(*at);
        return fault(json, at,
                     is_digit ? "expected a member's name; is this number after a decimal comma?"
                              : "expected a member's name in double quotes");
    }
    at = check_string(json, at);
    if (at == NULL) {
        return NULL;
    }
    at = json_skip_blanks(at, json->end);
    if (!is_at(json, at, ':')) {
        return fault(json, at, "expected ':' after a member's name");
    }
    return json_skip_blanks(at + 1, json->end);
}

static const char *check_container(validator *json, const char *start, unsigned depth_left) {
    if (depth_left == 0) {
        return fault(json, start, NULL);
    }
    bool is_object = *start == '{';
    char closer = is_object ? '}' : ']';
    const char *at = json_skip_blanks(start + 1, json->end);
    if (is_at(json, at, closer)) {
        return at + 1;
    }
    for (;;) {
        at = is_object ? check_name(json, at) : at;
        at = at != NULL ? check_value(json, at, depth_left - 1) : NULL;
        if (at == NULL) {
            return NULL;
        }
        at = json_skip_blanks(at, json->end);
        if (is_at(json, at, closer)) {
            return at + 1;
        }
        if (!is_at(json, at, ',')) {
            return fault(json, at, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
        }
        at = json_skip_blanks(at + 1, json->end);
        if (is_at(json, at, closer)) {
            return fault(json, at, "a comma follows the last item; remove it");
        }
    }
}

/* The end of the NaN, Infinity or -Infinity at `at`, or NULL. */
static const char *skip_non_finite(const validator *json, const char *at) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (span_starts_with(span_between(at, json->end), words[i])) {
            return at + strlen(words[i]);
        }
    }
    return NULL;
}

static const char *check_value(validator *json, const char *at, unsigned depth_left) {
    if (at == json->end) {
        return fault(json, at, NULL);
    }
    const char *word_end = json->allows_non_finite ? skip_non_finite(json, at) : NULL;
    if (word_end != NULL) {
        return word_end;
    }
    if (ascii_is_digit(*at) || *at == '-') {
        return check_number(json, at);
    }
    if (*at == '[' || *at == '{') {
        return check_container(json, at, depth_left);
    }
    return *at == '"' ? check_string(json, at) : check_literal(json, at);
}

static void describe_fault(const validator *json, sv_span text, unsigned max_depth,
                           sv_error *error) {
    if (error == NULL) {
        return;
    }
    if (json->fault == NULL) {
        sv_describe_error(error, SV_MALFORMED_JSON, "the JSON is nested more than %u deep",
                          max_depth);
    } else {
        sv_describe_error(error, SV_MALFORMED_JSON, "not valid JSON: %s", json->fault);
    }
    error->line = text_line_at(text, json->fault_at);
    error->offset = json->fault_at - text.start;
}

static sv_status validate(sv_span text, unsigned max_depth, bool allows_non_finite, sv_span *value,
                          sv_error *error) {
    if (text.size == 0) {
        text = span_of("");
    }
    max_depth = max_depth < DEEPEST_NESTING ? max_depth : DEEPEST_NESTING;
    validator json = {.end = span_end(text), .allows_non_finite = allows_non_finite};
    const char *start = json_skip_blanks(text.start, json.end);
    const char *end = check_value(&json, start, max_depth);
    if (end != NULL) {
        const char *rest = json_skip_blanks(end, json.end);
        if (rest == json.end) {
            *value = span_between(start, end);
            return SV_OK;
        }
        fault(&json, rest, "more text follows the value; send one value");
    }
    describe_fault(&json, text, max_depth, error);
    return SV_MALFORMED_JSON;
}

sv_status sv_json_validate(sv_span text, unsigned max_depth, sv_span *value, sv_error *error) {
    return validate(text, max_depth, false, value, error);
}

sv_status sv_json_validate_with_nan(sv_span text, unsigned max_depth, sv_span *value,
                                    sv_error *error) {
    return validate(text, max_depth, true, value, error);
}

/* Walking. Validation guarantees that every string and container closes, so these loops need no
 * bounds. */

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
