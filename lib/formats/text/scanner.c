#include "formats/text/scanner.h"

#include "formats/text/decimal_marks.h"
#include "formats/text/encoding.h"

#include <math.h>

sv_scanner sv_scanner_start(const sv_source *source) {
    return (sv_scanner){.source = source, .at = source->text.start, .end = span_end(source->text)};
}

/* The bytes of the blank at `at`, or 0. */
static size_t blank_size(const char *at, const char *end) {
    static const char *const wide_blanks[] = {"\xC2\xA0", "\xE3\x80\x80", "\xEF\xBB\xBF"};
    unsigned char first = (unsigned char)*at;
    if (first < 0x80) {
        return first <= ' ' && !text_is_line_end(*at);
    }
    for (size_t i = 0; i < sizeof wide_blanks / sizeof *wide_blanks; i++) {
        if (span_starts_with(span_between(at, end), wide_blanks[i])) {
            return strlen(wide_blanks[i]);
        }
    }
    return 0;
}

/* The bytes from a backslash to the line that it joins, or 0. */
static size_t continuation_size(const sv_scanner *scanner) {
    if (!scanner->continuations || *scanner->at != '\\') {
        return 0;
    }
    const char *at = scanner->at + 1;
    while (at < scanner->end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    if (at < scanner->end) {
        if (!text_is_line_end(*at)) {
            return 0;
        }
        at = text_skip_line_break(at, scanner->end);
    }
    return (size_t)(at - scanner->at);
}

static bool at_line_end(const sv_scanner *scanner) {
    return scanner->at == scanner->end || text_is_line_end(*scanner->at) ||
           (scanner->hash_comments && *scanner->at == '#');
}

bool sv_scan_has_word(sv_scanner *scanner) {
    while (!at_line_end(scanner)) {
        size_t size = blank_size(scanner->at, scanner->end) + continuation_size(scanner);
        if (size == 0) {
            return true;
        }
        scanner->at += size;
    }
    return false;
}

void sv_scan_skip_line(sv_scanner *scanner) {
    const char *at = scanner->at;
    while (at < scanner->end && !text_is_line_end(*at)) {
        at++;
    }
    scanner->at = at < scanner->end ? text_skip_line_break(at, scanner->end) : at;
}

bool sv_scan_line(sv_scanner *scanner) {
    while (!sv_scan_has_word(scanner)) {
        if (scanner->at == scanner->end) {
            return false;
        }
        sv_scan_skip_line(scanner);
    }
    return true;
}

sv_span sv_scan_word(sv_scanner *scanner) {
    if (!sv_scan_has_word(scanner)) {
        return (sv_span){scanner->at, 0};
    }
    const char *start = scanner->at;
    const char *at = start + 1;
    while (at < scanner->end && (unsigned char)*at > ' ' && blank_size(at, scanner->end) == 0) {
        at++;
    }
    scanner->at = at;
    return span_between(start, at);
}

bool sv_scan_at_break(const sv_scanner *scanner) {
    if (scanner->at == scanner->end || (unsigned char)*scanner->at <= ' ') {
        return true;
    }
    /* Microsoft's printf writes 1.#INF and 1.#QNAN, which are not a 1 and a comment. */
    if (*scanner->at == '#' && scanner->at[-1] == '.') {
        return false;
    }
    return at_line_end(scanner) || blank_size(scanner->at, scanner->end) > 0 ||
           continuation_size(scanner) > 0;
}

void sv_scan_describe_word(const sv_scanner *scanner, const char *at, const char *what,
                           const char *expected) {
    sv_scanner again = *scanner;
    again.at = at;
    sv_span word = sv_scan_word(&again);
    if (word.size == 0) {
        sv_source_describe(scanner->source, at, "%s is missing; is the file cut short?", what);
        return;
    }
    const char *hint = memchr(word.start, ',', word.size) == NULL
                           ? ""
                           : "; write decimal points in place of decimal commas, no "
                             "thousands separators, and only spaces between numbers";
    sv_quote quote = sv_quote_of(word);
    sv_source_describe(scanner->source, at, "%s is \"%s\", which is not %s%s", what, quote.text,
                       expected, hint);
}

/* The scanner stands at a word. */
static bool take_number(sv_scanner *scanner, double *value) {
    sv_span rest = span_between(scanner->at, scanner->end);
    sv_decimal_marks *marks = scanner->source->marks;
    size_t size =
        marks != NULL ? sv_decimal_from_text(rest, marks, value) : sv_double_from_text(rest, value);
    scanner->at += size;
    return size > 0 && sv_scan_at_break(scanner);
}

sv_status sv_scan_double(sv_scanner *scanner, const char *what, double *value) {
    bool has_word = sv_scan_has_word(scanner);
    const char *start = scanner->at;
    if (has_word && take_number(scanner, value) && isfinite(*value)) {
        return SV_OK;
    }
    sv_scan_describe_word(scanner, start, what, "a finite number");
    return SV_INVALID_MESH;
}

bool sv_spells_non_finite(sv_span word) {
    size_t sign = word.size > 0 && (*word.start == '-' || *word.start == '+');
    if (word.size < sign + 3) {
        return false;
    }
    sv_span start = {word.start + sign, 3};
    return span_is_keyword(start, "nan") || span_is_keyword(start, "inf") ||
           span_starts_with(start, "1.#") || span_starts_with(start, "1,#") ||
           span_starts_with(start, "∞");
}

sv_status sv_scan_any_double(sv_scanner *scanner, const char *what, double *value) {
    bool has_word = sv_scan_has_word(scanner);
    const char *start = scanner->at;
    if (has_word && take_number(scanner, value)) {
        return SV_OK;
    }
    scanner->at = start;
    if (sv_spells_non_finite(sv_scan_word(scanner))) {
        *value = NAN;
        return SV_OK;
    }
    sv_scan_describe_word(scanner, start, what, "a finite number");
    return SV_INVALID_MESH;
}

sv_status sv_scan_uv(sv_scanner *scanner, const char *what, double *value) {
    sv_status status = sv_scan_any_double(scanner, what, value);
    if (status == SV_OK && !isfinite(*value)) {
        *value = 0;
    }
    return status;
}
