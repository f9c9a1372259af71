/* The pieces of JSON's grammar that validation and reading share. */
#ifndef SELVAGE_JSON_SCAN_H
#define SELVAGE_JSON_SCAN_H

#include "formats/text/ascii.h"

static inline bool json_is_blank(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline const char *json_skip_blanks(const char *at, const char *end) {
    while (at < end && json_is_blank(*at)) {
        at++;
    }
    return at;
}

/* Whether `text` starts with what people put before JSON: a comment or a Markdown fence. */
static inline bool json_is_preamble(sv_span text) {
    return span_starts_with(text, "//") || span_starts_with(text, "/*") ||
           span_starts_with(text, "```");
}

/* Reads the escape that `text` starts with, a surrogate pair as one character. Returns its bytes,
 * or 0 when it is malformed. */
size_t sv_json_read_escape(sv_span text, uint32_t *character);

/* Like sv_json_validate, but allows the NaN, Infinity and -Infinity that Python writes. */
sv_status sv_json_validate_with_nan(sv_span text, unsigned max_depth, sv_span *value,
                                    sv_error *error);

#endif
