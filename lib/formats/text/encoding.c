/* Checks and writes UTF-8, tells which encoding a file is in, and has iconv convert the others.
 * Well-formed UTF-8 is that of the Unicode Standard's table 3-7. */
#include "formats/text/encoding.h"

#include "formats/text/ascii.h"
#include "geometry/base/fail.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    SAMPLE_SIZE = 64 * 1024,
    QUOTED_SIZE = 32, /* bytes of the file, each of which may become three */
    CHUNK_SIZE = 16 * 1024,
};

static const sv_encoding WINDOWS_1252 = {1, false};

size_t sv_utf8_character_size(sv_span text) {
    const unsigned char *bytes = (const unsigned char *)text.start;
    unsigned lead = bytes[0];
    if (lead < 0x80) {
        return 1;
    }
    size_t size = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (lead < 0xC2 || lead > 0xF4 || text.size < size) {
        return 0;
    }
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    bool overlong = (lead == 0xE0 && bytes[1] < 0xA0) || (lead == 0xF0 && bytes[1] < 0x90);
    bool surrogate = lead == 0xED && bytes[1] > 0x9F;
    bool beyond_unicode = lead == 0xF4 && bytes[1] > 0x8F;
    return overlong || surrogate || beyond_unicode ? 0 : size;
}

static bool starts_with_eight_ascii(const char *start, size_t size) {
    uint64_t bytes;
    if (size < sizeof bytes) {
        return false;
    }
    memcpy(&bytes, start, sizeof bytes);
    return (bytes & UINT64_C(0x8080808080808080)) == 0;
}

/* Whole mesh files come through here, and they are nearly all ASCII. */
size_t sv_utf8_valid_prefix(sv_span text) {
    size_t valid = 0;
    while (valid < text.size) {
        if (starts_with_eight_ascii(text.start + valid, text.size - valid)) {
            valid += 8;
            continue;
        }
        size_t size = sv_utf8_character_size((sv_span){text.start + valid, text.size - valid});
        if (size == 0) {
            break;
        }
        valid += size;
    }
    return valid;
}

size_t sv_utf8_encode(uint32_t character, char text[SV_UTF8_MAX_SIZE]) {
    static const unsigned char lead_marks[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t size = 1 + (size_t)(character >= 0x80) + (size_t)(character >= 0x800) +
                  (size_t)(character >= 0x10000);
    for (size_t i = size - 1; i > 0; i--) {
        text[i] = (char)(0x80 | (character & 0x3F));
        character >>= 6;
    }
    text[0] = (char)(lead_marks[size] | character);
    return size;
}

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
    /* UTF-32 is first, since it also looks like UTF-16. */
    static const sv_encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
        if (is_written_in(bytes, wide[i])) {
            return wide[i];
        }
    }
    return (sv_encoding){1, false};
}

static const char *iconv_name(sv_encoding encoding) {
    if (encoding.unit_size == 1) {
        return "WINDOWS-1252";
    }
    if (encoding.unit_size == 2) {
        return encoding.big_endian ? "UTF-16BE" : "UTF-16LE";
    }
    return encoding.big_endian ? "UTF-32BE" : "UTF-32LE";
}

/* Takes from `rest` the unit that iconv refused, and returns the character that stands for it. A
 * surrogate pair that was widened to UTF-32 unit by unit is still one character. */
static uint32_t take_refused(sv_span *rest, sv_encoding encoding) {
    uint32_t first = unit_at(*rest, encoding, 0);
    uint32_t second = rest->size > encoding.unit_size ? unit_at(*rest, encoding, 1) : 0;
    bool is_pair = utf16_is_high_surrogate(first) && utf16_is_low_surrogate(second);
    size_t size = (size_t)encoding.unit_size * (is_pair ? 2 : 1);
    *rest = span_between(rest->start + size, span_end(*rest));
    return is_pair ? utf16_join(first, second) : SV_REPLACEMENT_CHARACTER;
}

/* Returns the size of the UTF-8 for `rest`, which is whole units, and writes it unless `text` is
 * NULL. */
static size_t run_iconv(iconv_t converter, sv_span rest, sv_encoding encoding, char *text) {
    char chunk[CHUNK_SIZE + SV_UTF8_MAX_SIZE];
    size_t total = 0;
    while (rest.size > 0) {
        char *input = (char *)rest.start;
        char *output = chunk;
        size_t room = CHUNK_SIZE;
        bool stopped = iconv(converter, &input, &rest.size, &output, &room) == (size_t)-1;
        rest.start = input;
        if (stopped && errno != E2BIG) {
            /* For some invalid pairs of bytes, glibc's CP949 stops after them and not before. */
            uint32_t character =
                rest.size > 0 ? take_refused(&rest, encoding) : SV_REPLACEMENT_CHARACTER;
            output += sv_utf8_encode(character, output);
        } else if (!stopped) {
            /* CP1255 and CP1258 hold back a letter until they know that no accent follows. */
            iconv(converter, NULL, NULL, &output, &(size_t){room + SV_UTF8_MAX_SIZE});
        }
        size_t size = (size_t)(output - chunk);
        if (text != NULL) {
            memcpy(text + total, chunk, size);
        }
        total += size;
    }
    return total;
}

static sv_status fail_to_open_converter(const char *name, sv_error *error) {
    if (errno == ENOMEM) {
        return sv_fail_out_of_memory(error);
    }
    return SV_FAIL(error, SV_UNKNOWN_FORMAT,
                   "the file has text in %s, and iconv could not load its converter for that; save "
                   "the file as UTF-8, or install the C library's gconv modules where Selvage runs",
                   name);
}

static sv_status convert(sv_span bytes, const char *name, sv_encoding encoding, char **text,
                         size_t *size, sv_error *error) {
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1) {
        return fail_to_open_converter(name, error);
    }
    bytes.size -= bytes.size % encoding.unit_size;
    /* Measuring first saves memory: the worst case is three times the usual one. */
    *size = run_iconv(converter, bytes, encoding, NULL);
    *text = malloc(*size + 1);
    if (*text != NULL) {
        (*text)[run_iconv(converter, bytes, encoding, *text)] = '\0';
    }
    iconv_close(converter);
    return *text != NULL ? SV_OK : sv_fail_out_of_memory(error);
}

sv_status sv_utf8_convert(sv_span bytes, sv_encoding encoding, char **text, size_t *size,
                          sv_error *error) {
    return convert(bytes, iconv_name(encoding), encoding, text, size, error);
}

sv_status sv_utf8_from_code_page(sv_span bytes, const char *name, char **text, sv_error *error) {
    size_t size;
    return convert(bytes, name, (sv_encoding){.unit_size = 1}, text, &size, error);
}

/* Whether `text` has characters of UTF-8 beyond ASCII, and no more stray bytes than those. In
 * Windows-1252, a word that ends in É or ß forms such a character with a sign that follows it, so
 * those do not count. */
static bool is_mostly_utf8(sv_span text) {
    size_t characters = 0;
    size_t strays = 0;
    for (const char *at = text.start; at < span_end(text);) {
        size_t size = sv_utf8_character_size(span_between(at, span_end(text)));
        characters += size > 1 && *at != '\xC9' && *at != '\xDF';
        strays += size == 0;
        at += size > 0 ? size : 1;
    }
    return characters > 0 && strays <= characters;
}

/* Returns the size of `rest` with U+FFFD for each stray byte, and writes it unless `text` is NULL.
 */
static size_t replace_strays(sv_span rest, char *text) {
    size_t total = 0;
    char replacement[SV_UTF8_MAX_SIZE];
    sv_span replaced = {replacement, sv_utf8_encode(SV_REPLACEMENT_CHARACTER, replacement)};
    while (rest.size > 0) {
        size_t valid = sv_utf8_valid_prefix(rest);
        sv_span piece = valid > 0 ? (sv_span){rest.start, valid} : replaced;
        if (text != NULL) {
            memcpy(text + total, piece.start, piece.size);
        }
        total += piece.size;
        rest = span_between(rest.start + (valid > 0 ? valid : 1), span_end(rest));
    }
    return total;
}

/* Returns the size of the valid UTF-8 for `rest`, and writes it unless `text` is NULL. */
static size_t repair(iconv_t converter, sv_span rest, bool by_string, char *text) {
    size_t total = 0;
    while (rest.size > 0) {
        const char *quote = by_string ? memchr(rest.start, '"', rest.size) : NULL;
        sv_span piece = quote != NULL ? span_between(rest.start, quote + 1) : rest;
        char *target = text != NULL ? text + total : NULL;
        total += is_mostly_utf8(piece) ? replace_strays(piece, target)
                                       : run_iconv(converter, piece, WINDOWS_1252, target);
        rest = span_between(span_end(piece), span_end(rest));
    }
    return total;
}

/* Leaves valid UTF-8 as it is. Other text is repaired into `converted`, which the caller frees. */
static sv_status make_valid(sv_span *text, bool by_string, char **converted, sv_error *error) {
    *converted = NULL;
    if (sv_utf8_valid_prefix(*text) == text->size) {
        return SV_OK;
    }
    iconv_t converter = iconv_open("UTF-8", iconv_name(WINDOWS_1252));
    if ((intptr_t)converter == -1) {
        return fail_to_open_converter(iconv_name(WINDOWS_1252), error);
    }
    *converted = calloc(repair(converter, *text, by_string, NULL) + 1, 1);
    if (*converted != NULL) {
        *text = (sv_span){*converted, repair(converter, *text, by_string, *converted)};
    }
    iconv_close(converter);
    return *converted != NULL ? SV_OK : sv_fail_out_of_memory(error);
}

/* Returns the size of `text` with U+FFFD for each byte below `lowest`, and writes it unless `copy`
 * is NULL. */
static size_t replace_controls(sv_span text, unsigned char lowest, char *copy) {
    size_t size = 0;
    char unwanted[SV_UTF8_MAX_SIZE];
    for (size_t i = 0; i < text.size; i++) {
        char *target = copy != NULL ? copy + size : unwanted;
        if ((unsigned char)text.start[i] < lowest) {
            size += sv_utf8_encode(SV_REPLACEMENT_CHARACTER, target);
        } else {
            *target = text.start[i];
            size++;
        }
    }
    return size;
}

static sv_status copy_valid(sv_span text, bool by_string, char **copy, sv_error *error) {
    char *converted;
    sv_status status = make_valid(&text, by_string, &converted, error);
    if (status != SV_OK) {
        return status;
    }
    *copy = malloc(replace_controls(text, 1, NULL) + 1);
    if (*copy != NULL) {
        (*copy)[replace_controls(text, 1, *copy)] = '\0';
    }
    free(converted);
    return *copy != NULL ? SV_OK : sv_fail_out_of_memory(error);
}

sv_status sv_utf8_copy(sv_span text, char **copy, sv_error *error) {
    return copy_valid(text, false, copy, error);
}

sv_status sv_utf8_copy_quoted(sv_span text, char **copy, sv_error *error) {
    return copy_valid(text, true, copy, error);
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
    bool is_cut = shown.size < text.size;
    char *converted;
    if (make_valid(&shown, false, &converted, NULL) != SV_OK) {
        shown.size = sv_utf8_valid_prefix(shown);
        is_cut = true;
    }
    size_t size = replace_controls(shown, ' ', quote.text);
    free(converted);
    if (is_cut) {
        memset(quote.text + size, '.', 3);
    }
    return quote;
}
