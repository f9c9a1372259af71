/* Well-formed sequences are those of the Unicode Standard's table 3-7. */
#include "formats/text/utf8.h"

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

size_t sv_utf8_valid_prefix(sv_span text) {
    size_t valid = 0;
    while (valid < text.size) {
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
