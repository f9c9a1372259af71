/* Doubles to and from text. Short decimals take the exact path of Clinger, "How to Read Floating
 * Point Numbers Accurately" (1990): one correctly rounded operation on two exact doubles. */
#include "formats/text/ascii.h"
#include "formats/text/charconv.h"
#include "formats/text/digits.h"

#include <float.h>
#include <math.h>

enum {
    MAX_EXACT_POWER = 22,
    MAX_HELD_DIGITS = 19, /* in a uint64_t */
};

static const double POWERS_OF_TEN[MAX_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static size_t write_whole(int64_t value, char *text) {
    size_t size = value < 0 ? 2 : 1;
    uint64_t rest = (uint64_t)(value < 0 ? -value : value);
    for (uint64_t higher = rest / 10; higher != 0; higher /= 10) {
        size++;
    }
    text[0] = '-';
    char *digit = text + size;
    do {
        *--digit = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    return size;
}

size_t sv_double_to_text(double value, char text[SV_DOUBLE_TEXT_SIZE]) {
    if (value == 0 && signbit(value)) {
        /* Readers that tell integers from reals would drop the sign of "-0". */
        static const char negative_zero[] = {'-', '0', '.', '0'};
        memcpy(text, negative_zero, sizeof negative_zero);
        return sizeof negative_zero;
    }
    if (fabs(value) < 1e15 && value == (double)(int64_t)value) {
        return write_whole((int64_t)value, text);
    }
    return sv_charconv_write(value, text, SV_DOUBLE_TEXT_SIZE);
}

/* Appends a run of digits to `digits`, which wraps round when they are too many. */
static const char *read_digits(const char *at, const char *end, uint64_t *digits) {
    uint64_t value = *digits;
    for (; at < end && ascii_is_digit(*at); at++) {
        value = value * 10 + (uint64_t)(*at - '0');
    }
    *digits = value;
    return at;
}

/* As read_digits, and faster for a run that is long. */
static const char *read_many_digits(const char *at, const char *end, uint64_t *digits) {
    static const uint32_t scales[DIGITS_AT_ONCE + 1] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
    };
    while (end - at >= DIGITS_AT_ONCE) {
        uint32_t value = 0;
        unsigned count = digits_read_some(at, &value);
        *digits = *digits * scales[count] + value;
        at += count;
        if (count < DIGITS_AT_ONCE) {
            return at;
        }
    }
    return read_digits(at, end, digits);
}

/* Adds the exponent at `start`, if there is one, to `exponent`. */
static const char *read_exponent(const char *start, const char *end, int64_t *exponent) {
    if (start == end || (*start != 'e' && *start != 'E')) {
        return start;
    }
    const char *at = start + 1;
    bool negative = at < end && *at == '-';
    if (negative || (at < end && *at == '+')) {
        at++;
    }
    if (at == end || !ascii_is_digit(*at)) {
        return start;
    }
    int64_t value = 0;
    for (; at < end && ascii_is_digit(*at); at++) {
        if (value < INT64_MAX / 100) {
            value = value * 10 + (*at - '0');
        }
    }
    *exponent += negative ? -value : value;
    return at;
}

/* Whether the `count` digits at `start`, times ten to the `exponent`, are at least 1. */
static bool is_large(const char *start, int64_t count, int64_t exponent) {
    for (; count > 0 && (*start == '0' || *start == '.'); start++) {
        count -= *start == '0';
    }
    return count > 0 && count + exponent > 0;
}

size_t sv_double_from_text(sv_span text, double *value) {
    if (text.size == 0) {
        return 0;
    }
    const char *end = span_end(text);
    bool negative = *text.start == '-';
    const char *first = text.start + (negative || *text.start == '+');

    uint64_t digits = 0;
    const char *at = read_digits(first, end, &digits);
    int64_t count = at - first;
    int64_t exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = read_many_digits(fraction, end, &digits);
        count += at - fraction;
        exponent = fraction - at;
    }
    if (count == 0) {
        return 0;
    }
    at = read_exponent(at, end, &exponent);

    double magnitude = 0;
    if (FLT_EVAL_METHOD == 0 && count <= MAX_HELD_DIGITS && digits <= UINT64_C(1) << 53 &&
        exponent >= -MAX_EXACT_POWER && exponent <= MAX_EXACT_POWER) {
        magnitude = exponent < 0 ? (double)digits / POWERS_OF_TEN[-exponent]
                                 : (double)digits * POWERS_OF_TEN[exponent];
    } else if (!sv_charconv_read(first, at, &magnitude)) {
        magnitude = is_large(first, count, exponent) ? INFINITY : 0;
    }
    *value = negative ? -magnitude : magnitude;
    return (size_t)(at - text.start);
}
