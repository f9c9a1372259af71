/* Runs of decimal digits, read eight bytes at a time within one integer. */
#ifndef SELVAGE_DIGITS_H
#define SELVAGE_DIGITS_H

#include "formats/text/ascii.h"

#include <stdint.h>

#define DIGITS_AT_ONCE 8
#define DIGITS_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first byte is the lowest. Compilers make one load of this. */
static inline uint64_t digits_load(const char *at) {
    const unsigned char *b = (const unsigned char *)at;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

/* The number that eight bytes of 0 to 9 spell. Each step joins neighbours: pairs, fours, all. */
static inline uint32_t digits_join(uint64_t digits) {
    uint64_t pairs = (digits * (1 + (10 << 8)) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    uint64_t fours = (pairs * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return (uint32_t)(fours * (1 + (UINT64_C(10000) << 32)) >> 32);
}

/* Reads the digits among the next DIGITS_AT_ONCE bytes, which must all exist, up to the first other
 * character. Returns how many there were. */
static inline unsigned digits_read_some(const char *at, uint32_t *value) {
    uint64_t digits = digits_load(at) ^ DIGITS_EACH_BYTE('0');
    /* A byte over 9 has or gets its top bit. A carry spoils only bytes after that one. */
    uint64_t others = ((digits + DIGITS_EACH_BYTE(0x80 - 10)) | digits) & DIGITS_EACH_BYTE(0x80);
    unsigned count = others == 0 ? DIGITS_AT_ONCE : (unsigned)__builtin_ctzll(others) / 8;
    *value = count == 0 ? 0 : digits_join(digits << 8 * (DIGITS_AT_ONCE - count));
    return count;
}

#endif
