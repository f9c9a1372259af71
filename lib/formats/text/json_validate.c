/* RFC 8259, with nothing added. */
#include "formats/text/json_scan.h"
#include "formats/text/text_position.h"
#include "formats/text/utf8.h"
#include "geometry/base/fail.h"

/* Bounds the recursion, whatever the caller allows. */
enum {
    DEEPEST_NESTING = 512
};

typedef struct validator {
    const char *end;
    const char *fault_at;
    const char *fault; /* NULL for nesting that is too deep */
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

static const char *check_value(validator *json, const char *at, unsigned depth_left) {
    if (at == json->end) {
        return fault(json, at, NULL);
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

sv_status sv_json_validate(sv_span text, unsigned max_depth, sv_span *value, sv_error *error) {
    if (text.size == 0) {
        text = span_of("");
    }
    max_depth = max_depth < DEEPEST_NESTING ? max_depth : DEEPEST_NESTING;
    validator json = {.end = span_end(text)};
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
