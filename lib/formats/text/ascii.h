/* Spans, character classes and lines, without regard to the locale. */
#ifndef SELVAGE_ASCII_H
#define SELVAGE_ASCII_H

#include <selvage/text.h>

#include <string.h>

static inline bool ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline int ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool ascii_is_letter(char c) {
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline sv_span span_between(const char *start, const char *end) {
    return (sv_span){start, (size_t)(end - start)};
}

static inline sv_span span_of(const char *text) {
    return (sv_span){text, strlen(text)};
}

static inline const char *span_end(sv_span text) {
    return text.start + text.size;
}

static inline bool span_starts_with(sv_span text, const char *prefix) {
    size_t size = strlen(prefix);
    return text.size >= size && memcmp(text.start, prefix, size) == 0;
}

/* Whether `word` is the lower-case `keyword`, in any letter case. */
static inline bool span_is_keyword(sv_span word, const char *keyword) {
    if (word.size != strlen(keyword)) {
        return false;
    }
    for (size_t i = 0; i < word.size; i++) {
        if (ascii_lower(word.start[i]) != keyword[i]) {
            return false;
        }
    }
    return true;
}

/* Lines end with LF, CRLF or CR. They are counted only when an error needs its line. */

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
