/* UTF-8 and UTF-16, one character at a time. */
#ifndef SELVAGE_UTF8_H
#define SELVAGE_UTF8_H

#include <selvage/text.h>

#define SV_UTF8_MAX_SIZE 4
#define SV_REPLACEMENT_CHARACTER 0xFFFDU

/* The bytes of the valid character that the non-empty `text` starts with, or 0. */
size_t sv_utf8_character_size(sv_span text);

/* Writes a Unicode scalar value, and returns its bytes. */
size_t sv_utf8_encode(uint32_t character, char text[SV_UTF8_MAX_SIZE]);

static inline bool utf16_is_high_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static inline bool utf16_is_low_surrogate(uint32_t unit) {
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

static inline uint32_t utf16_join(uint32_t high, uint32_t low) {
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

#endif
