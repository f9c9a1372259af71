/* In place of lib/formats/text/number.cpp, since there is no C++ library here. */
#include "module.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NUMBER_SIZE = 127 /* JSON.stringify writes at most 25 characters */
};

size_t sv_double_to_text(double value, char text[SV_DOUBLE_TEXT_SIZE]) {
    return format_number(value, text);
}

size_t sv_double_from_text(sv_span text, double *value) {
    char number[MAX_NUMBER_SIZE + 1] = "";
    memcpy(number, text.start, text.size < MAX_NUMBER_SIZE ? text.size : MAX_NUMBER_SIZE);
    number[strspn(number, "+-.0123456789eE")] = '\0';
    char *end = number;
    *value = strtod(number, &end);
    return (size_t)(end - number);
}
