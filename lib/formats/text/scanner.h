/* Words and numbers, line by line, for the text formats. A scanner is a plain value: copy it to
 * look ahead. Only sv_scan_line and sv_scan_skip_line leave the current line.
 *
 * Blanks are spaces, tabs and the other control characters (so a stray NUL or Ctrl-Z too), and
 * what pasting and joining files leave: no-break and ideographic spaces, and byte order marks. */
#ifndef SELVAGE_SCANNER_H
#define SELVAGE_SCANNER_H

#include "formats/text/ascii.h"
#include "formats/text/source.h"

typedef struct sv_scanner {
    const sv_source *source;
    const char *at;
    const char *end;
    bool hash_comments; /* a word that starts with '#' ends the line, as does '#' after a number */
    bool continuations; /* a backslash at the end of a line joins the next */
} sv_scanner;

/* At the start of the source's text, with both options off. */
sv_scanner sv_scanner_start(const sv_source *source);

/* Skips blanks. False at the end of the line. */
bool sv_scan_has_word(sv_scanner *scanner);

/* Moves to the next word, over blank lines and comments. False at the end of the text. */
bool sv_scan_line(sv_scanner *scanner);

/* Moves to the start of the next line, whatever is left of this one. */
void sv_scan_skip_line(sv_scanner *scanner);

/* The next word; empty at the end of the line. */
sv_span sv_scan_word(sv_scanner *scanner);

/* Whether the number that was just read may end here. */
bool sv_scan_at_break(const sv_scanner *scanner);

/* Reads a finite number, with a decimal comma too if the source has `marks`. `what` names it in
 * the error, such as "a vertex's y". */
sv_status sv_scan_double(sv_scanner *scanner, const char *what, double *value);

/* Whether `word` is such as "nan", "-nan(ind)", "Infinity", or Microsoft's "-1.#IND". */
bool sv_spells_non_finite(sv_span word);

/* Like sv_scan_double, but also reads NaN and infinity, as a value that is not finite. */
sv_status sv_scan_any_double(sv_scanner *scanner, const char *what, double *value);

/* Like sv_scan_double, but NaN and infinity are read as 0. Unwrapping leaves them on faces without
 * area, which is no reason to refuse the shape. */
sv_status sv_scan_uv(sv_scanner *scanner, const char *what, double *value);

/* Reads an optional sign and digits right where the scanner is, whatever follows; false, without
 * moving, when there are none. A value beyond 1e17 is read as some such value. */
static inline bool sv_scan_digits(sv_scanner *scanner, int64_t *value) {
    const char *at = scanner->at;
    bool negative = at < scanner->end && *at == '-';
    at += negative || (at < scanner->end && *at == '+');
    const char *first = at;
    int64_t magnitude = 0;
    for (; at < scanner->end && ascii_is_digit(*at); at++) {
        if (magnitude < INT64_MAX / 16) {
            magnitude = magnitude * 10 + (*at - '0');
        }
    }
    if (at == first) {
        return false;
    }
    scanner->at = at;
    *value = negative ? -magnitude : magnitude;
    return true;
}

/* Fills the error for a word at `at` that is not `expected`, such as "a whole number". */
void sv_scan_describe_word(const sv_scanner *scanner, const char *at, const char *what,
                           const char *expected);

#endif
