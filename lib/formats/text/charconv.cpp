#include "formats/text/charconv.h"

#include <charconv>

size_t sv_charconv_write(double value, char *text, size_t capacity) {
    return static_cast<size_t>(std::to_chars(text, text + capacity, value).ptr - text);
}

bool sv_charconv_read(const char *start, const char *end, double *value) {
    return std::from_chars(start, end, *value).ec == std::errc();
}
