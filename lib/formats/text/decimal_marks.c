#include "formats/text/decimal_marks.h"

#include "formats/text/ascii.h"
#include "formats/text/encoding.h"

#include <inttypes.h>

enum {
    MAX_NUMBER_SIZE = 400, /* "%f" writes the largest double in 316 bytes */
    GROUP_SIZE = 3,
};

static bool is_part_of_number(char c) {
    return ascii_is_digit(c) || c == '-' || c == '+' || ascii_lower(c) == 'e';
}

static bool may_separate_thousands(sv_span number, size_t comma) {
    size_t sign = !ascii_is_digit(number.start[0]);
    return comma - sign <= GROUP_SIZE && number.start[sign] != '0' &&
           number.size == comma + 1 + GROUP_SIZE && ascii_is_digit(number.start[comma + 2]);
}

/* Reads the number whose comma is at index `comma`. Returns its size, or 0. */
static size_t read_with_comma(sv_span text, size_t comma, double *value) {
    size_t size = comma + 1;
    while (size < text.size && is_part_of_number(text.start[size])) {
        size++;
    }
    if (size > MAX_NUMBER_SIZE) {
        return 0;
    }
    char copy[MAX_NUMBER_SIZE];
    memcpy(copy, text.start, size);
    copy[comma] = '.';
    return sv_double_from_text((sv_span){copy, size}, value) == size ? size : 0;
}

size_t sv_decimal_from_text(sv_span text, sv_decimal_marks *marks, double *value) {
    size_t size = sv_double_from_text(text, value);
    /* The point of Microsoft's 1.#QNAN says nothing of the other numbers. */
    if (marks->first_point.size == 0 && memchr(text.start, '.', size) != NULL &&
        !span_starts_with(span_between(text.start + size, span_end(text)), "#")) {
        marks->first_point = (sv_span){text.start, size};
    }
    if (size == 0 || size + 1 >= text.size || text.start[size] != ',' ||
        !ascii_is_digit(text.start[size + 1])) {
        return size;
    }
    sv_span number = {text.start, read_with_comma(text, size, value)};
    if (number.size > 0) {
        marks->first_comma = marks->first_comma.size > 0 ? marks->first_comma : number;
        marks->has_certain_comma |= !may_separate_thousands(number, size);
    }
    return number.size;
}

sv_status sv_check_decimal_marks(const sv_source *source, const sv_decimal_marks *marks) {
    if (marks->first_comma.size == 0) {
        return SV_OK;
    }
    sv_quote comma = sv_quote_of(marks->first_comma);
    if (marks->first_point.size > 0) {
        sv_quote point = sv_quote_of(marks->first_point);
        return SV_FAIL_AT(source, marks->first_comma.start,
                          "\"%s\" has a comma, but \"%s\" on line %" PRId64 " has a point; write "
                          "decimal points in place of decimal commas, and no thousands separators",
                          comma.text, point.text,
                          text_line_at(source->text, marks->first_point.start));
    }
    if (!marks->has_certain_comma) {
        return SV_FAIL_AT(source, marks->first_comma.start,
                          "the comma in \"%s\" may mark decimals or thousands, and no other number "
                          "shows which; write decimal points in place of decimal commas, and no "
                          "thousands separators",
                          comma.text);
    }
    return SV_OK;
}
