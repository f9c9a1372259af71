/* The C++ library's exact conversions between doubles and text, for C. */
#ifndef SELVAGE_CHARCONV_H
#define SELVAGE_CHARCONV_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the shortest text that reads back as `value`, and returns its length: at most 24. */
size_t sv_charconv_write(double value, char *text, size_t capacity);

/* Reads a well-formed decimal without a sign. False when it is beyond a double's range. */
bool sv_charconv_read(const char *start, const char *end, double *value);

#ifdef __cplusplus
}
#endif

#endif
