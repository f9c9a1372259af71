/* Doubles to and from text. The C++ library's <charconv> does the work, since it is exact and,
 * unlike strtod and printf, ignores the locale and needs no terminator. */
#include <selvage/text.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* The value of an exponent such as "e-7", or 0 for empty text. A huge one keeps only its sign. */
int64_t exponent_of(std::string_view text) {
    size_t first_digit = std::min(text.find_first_not_of("eE+-"), text.size());
    int64_t magnitude = text.empty() ? 0 : INT64_MAX;
    std::from_chars(text.data() + first_digit, text.data() + text.size(), magnitude);
    return text.find('-') != std::string_view::npos ? -magnitude : magnitude;
}

/* Whether an unsigned number beyond a double's range is too large rather than too small, which
 * from_chars does not tell. The place of its first significant digit does. */
bool is_too_large(std::string_view number) {
    std::string_view digits = number.substr(0, number.find_first_of("eE"));
    auto point = static_cast<int64_t>(std::min(digits.find('.'), digits.size()));
    auto first_significant = static_cast<int64_t>(digits.find_first_not_of("0."));
    return exponent_of(number.substr(digits.size())) > first_significant - point;
}

} // namespace

size_t sv_double_to_text(double value, char text[SV_DOUBLE_TEXT_SIZE]) {
    if (value == 0 && std::signbit(value)) {
        /* Readers that tell integers from reals would drop the sign of "-0". */
        return std::string_view("-0.0").copy(text, SV_DOUBLE_TEXT_SIZE);
    }
    char *limit = text + SV_DOUBLE_TEXT_SIZE;
    /* An index or a count must read "100000", although "1e+05" is shorter. */
    if (std::fabs(value) < 1e15 && value == static_cast<double>(static_cast<int64_t>(value))) {
        return static_cast<size_t>(std::to_chars(text, limit, static_cast<int64_t>(value)).ptr -
                                   text);
    }
    return static_cast<size_t>(std::to_chars(text, limit, value).ptr - text);
}

size_t sv_double_from_text(sv_span text, double *value) {
    if (text.size == 0) {
        return 0;
    }
    /* By itself, from_chars would refuse a plus sign and accept "nan" and "inf". */
    const char *end = text.start + text.size;
    bool negative = *text.start == '-';
    const char *first = text.start + (negative || *text.start == '+');
    if (first == end || !(is_digit(*first) || *first == '.')) {
        return 0;
    }
    double magnitude = 0;
    auto [stop, failure] = std::from_chars(first, end, magnitude);
    if (failure == std::errc::invalid_argument) {
        return 0;
    }
    if (failure == std::errc::result_out_of_range) {
        magnitude = is_too_large({first, static_cast<size_t>(stop - first)}) ? HUGE_VAL : 0;
    }
    *value = negative ? -magnitude : magnitude;
    return static_cast<size_t>(stop - text.start);
}
