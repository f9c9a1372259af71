/* Lines end with LF, CRLF or CR. They are counted only when an error needs its line. */
#ifndef SELVAGE_TEXT_POSITION_H
#define SELVAGE_TEXT_POSITION_H

#include "formats/text/ascii.h"

static inline bool text_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

/* The end of the line break at `at`. CR CR LF, which a CRLF file becomes when Windows converts it
 * again, is one break. */
static inline const char *text_skip_line_break(const char *at, const char *end) {
    if (end - at >= 3 && memcmp(at, "\r\r\n", 3) == 0) {
        return at + 3;
    }
    return at + (end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

/* The 1-based line of `text` that holds `position`. */
static inline int64_t text_line_at(sv_span text, const char *position) {
    int64_t line = 1;
    for (const char *at = text.start; at < position;) {
        if (text_is_line_end(*at)) {
            at = text_skip_line_break(at, span_end(text));
            line += at <= position;
        } else {
            at++;
        }
    }
    return line;
}

#endif
