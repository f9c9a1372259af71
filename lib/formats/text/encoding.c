#include "formats/text/encoding.h"

#include "formats/text/ascii.h"
#include "formats/text/utf8.h"

#include <stdlib.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    SAMPLE_SIZE = 64 * 1024,
    QUOTED_SIZE = 32, /* bytes of the file, each of which may become three */
};

static uint32_t unit_at(sv_span bytes, sv_encoding encoding, size_t index) {
    const unsigned char *unit = (const unsigned char *)bytes.start + index * encoding.unit_size;
    uint32_t value = 0;
    for (unsigned i = 0; i < encoding.unit_size; i++) {
        value = value << 8 | unit[encoding.big_endian ? i : encoding.unit_size - 1 - i];
    }
    return value;
}

static bool is_plain_ascii(uint32_t unit) {
    return (unit >= ' ' && unit <= '~') || (unit >= '\t' && unit <= '\r');
}

static bool is_written_in(sv_span bytes, sv_encoding encoding) {
    size_t count = (bytes.size < SAMPLE_SIZE ? bytes.size : SAMPLE_SIZE) / encoding.unit_size;
    if (count == 0) {
        return false;
    }
    uint32_t first = unit_at(bytes, encoding, 0);
    if (!is_plain_ascii(first)) {
        return first == BYTE_ORDER_MARK;
    }
    size_t plain = 0;
    for (size_t i = 0; i < count; i++) {
        plain += is_plain_ascii(unit_at(bytes, encoding, i));
    }
    return plain > count / 8;
}

sv_encoding sv_encoding_detect(sv_span bytes) {
    /* UTF-32 is first, since it also passes for UTF-16. */
    static const sv_encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
        if (is_written_in(bytes, wide[i])) {
            return wide[i];
        }
    }
    return (sv_encoding){1, false};
}

/* Returns the size of the UTF-8, and writes it unless `text` is NULL. */
static size_t convert_wide(sv_span bytes, sv_encoding encoding, char *text) {
    size_t count = bytes.size / encoding.unit_size;
    size_t size = 0;
    char unwanted[SV_UTF8_MAX_SIZE];
    for (size_t i = 0; i < count; i++) {
        uint32_t character = unit_at(bytes, encoding, i);
        if (utf16_is_high_surrogate(character) && i + 1 < count &&
            utf16_is_low_surrogate(unit_at(bytes, encoding, i + 1))) {
            character = utf16_join(character, unit_at(bytes, encoding, ++i));
        } else if (utf16_is_high_surrogate(character) || utf16_is_low_surrogate(character) ||
                   character > 0x10FFFF) {
            character = SV_REPLACEMENT_CHARACTER;
        }
        size += sv_utf8_encode(character, text != NULL ? text + size : unwanted);
    }
    return size;
}

char *sv_utf8_from_wide(sv_span bytes, sv_encoding encoding, size_t *size) {
    *size = convert_wide(bytes, encoding, NULL);
    char *text = malloc(*size + 1);
    if (text != NULL) {
        convert_wide(bytes, encoding, text);
    }
    return text;
}

static uint32_t from_windows_1252(unsigned char byte) {
    static const uint16_t from_0x80[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
    };
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

/* As convert_wide. Bytes below `lowest` become U+FFFD. */
static size_t convert_narrow(sv_span bytes, unsigned char lowest, char *text) {
    bool is_utf8 = sv_utf8_valid_prefix(bytes) == bytes.size;
    size_t size = 0;
    char unwanted[SV_UTF8_MAX_SIZE];
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.start[i];
        char *target = text != NULL ? text + size : unwanted;
        if (byte < lowest) {
            size += sv_utf8_encode(SV_REPLACEMENT_CHARACTER, target);
        } else if (is_utf8) {
            *target = bytes.start[i];
            size++;
        } else {
            size += sv_utf8_encode(from_windows_1252(byte), target);
        }
    }
    return size;
}

char *sv_utf8_copy(sv_span text) {
    char *copy = malloc(convert_narrow(text, 1, NULL) + 1);
    if (copy != NULL) {
        copy[convert_narrow(text, 1, copy)] = '\0';
    }
    return copy;
}

sv_span sv_utf8_cut(sv_span text, size_t max_size) {
    if (text.size <= max_size) {
        return text;
    }
    size_t size = max_size;
    while (size > 0 && max_size - size < SV_UTF8_MAX_SIZE - 1 &&
           ((unsigned char)text.start[size] & 0xC0) == 0x80) {
        size--;
    }
    return (sv_span){text.start, size};
}

sv_quote sv_quote_of(sv_span text) {
    sv_quote quote = {{0}};
    sv_span shown = sv_utf8_cut(text, QUOTED_SIZE);
    size_t size = convert_narrow(shown, ' ', quote.text);
    if (shown.size < text.size) {
        memset(quote.text + size, '.', 3);
    }
    return quote;
}
