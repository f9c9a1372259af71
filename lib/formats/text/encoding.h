/* UTF-8, and text in the other encodings that editors and exporters use, turned into it. */
#ifndef SELVAGE_ENCODING_H
#define SELVAGE_ENCODING_H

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

typedef struct sv_encoding {
    unsigned unit_size; /* 1 for UTF-8 or a code page, 2 for UTF-16, 4 for UTF-32 */
    bool big_endian;
} sv_encoding;

/* Told from a byte order mark, or else from where the zeros of ASCII characters lie. */
sv_encoding sv_encoding_detect(sv_span bytes);

/* Converts `bytes` with iconv into malloc'ed, terminated UTF-8. A unit size of 1 means Windows-1252
 * here. A unit that is no character becomes U+FFFD, and part of a unit at the end is dropped.
 * SV_UNKNOWN_FORMAT when the system has no converter for the encoding. */
sv_status sv_utf8_convert(sv_span bytes, sv_encoding encoding, char **text, size_t *size,
                          sv_error *error);

/* The same for the code page that iconv knows by `name`, such as "CP936". */
sv_status sv_utf8_from_code_page(sv_span bytes, const char *name, char **text, sv_error *error);

/* Makes a malloc'ed, terminated copy in valid UTF-8. Text that is mostly UTF-8 gets U+FFFD for each
 * stray byte. Other text is taken as Windows-1252, which keeps different names different. A NUL
 * becomes U+FFFD. Fails as sv_utf8_convert does. */
sv_status sv_utf8_copy(sv_span text, char **copy, sv_error *error);

/* The same for a file of quoted strings. Each is copied by itself, so that a stray byte in one
 * changes no other. */
sv_status sv_utf8_copy_quoted(sv_span text, char **copy, sv_error *error);

/* At most `max_size` bytes of `text`, without splitting a character of UTF-8. */
sv_span sv_utf8_cut(sv_span text, size_t max_size);

typedef struct sv_quote {
    char text[100];
} sv_quote;

/* The start of `text`, as printable UTF-8 for a message. */
sv_quote sv_quote_of(sv_span text);

#endif
