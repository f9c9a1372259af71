#include "formats/patterns/dxf/texts.h"

#include "formats/text/ascii.h"
#include "formats/text/encoding.h"

#include <stdio.h>

enum {
    MAX_NAME_SIZE = 255, /* the format's own limit for layers and blocks */
    ESCAPE_SIZE = sizeof "\\U+0000" - 1,
    MAX_CODE_PAGE_DIGITS = 5,
};

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

sv_span sv_dxf_trim(sv_span text) {
    while (text.size > 0 && is_blank(text.start[0])) {
        text = span_between(text.start + 1, span_end(text));
    }
    while (text.size > 0 && is_blank(text.start[text.size - 1])) {
        text.size--;
    }
    return text;
}

int sv_dxf_compare_names(sv_span a, sv_span b) {
    for (size_t i = 0; i < MAX_NAME_SIZE; i++) {
        if (i == a.size || i == b.size) {
            return (a.size > b.size) - (a.size < b.size);
        }
        int difference = ascii_lower(a.start[i]) - ascii_lower(b.start[i]);
        if (difference != 0) {
            return difference;
        }
    }
    return 0;
}

static sv_span value_of(sv_span text, const char *key) {
    for (const char *at = text.start; at < span_end(text); at++) {
        if (*key == '\0' && *at == ':') {
            return sv_dxf_trim(span_between(at + 1, span_end(text)));
        }
        if (*key != '\0' && ascii_lower(*at) == *key) {
            key++;
        } else if (!is_blank(*at) && *at != '_') {
            break;
        }
    }
    return span_of("");
}

sv_span sv_dxf_value(const sv_array *entities, const char *key) {
    sv_span value = span_of("");
    for (size_t i = 0; i < entities->count && value.size == 0; i++) {
        const dxf_entity *entity = (const dxf_entity *)entities->items + i;
        if (entity->kind == DXF_TEXT || entity->kind == DXF_MTEXT) {
            value = value_of(entity->text, key);
        }
    }
    return value;
}

sv_span sv_dxf_style_value(const dxf_file *file, const char *key) {
    sv_span value = sv_dxf_value(&file->entities, key);
    for (size_t i = 0; i < file->blocks.count && value.size == 0; i++) {
        value = sv_dxf_value(&((const dxf_block *)file->blocks.items)[i].entities, key);
    }
    return value;
}

/* The UTF-16 unit of the escape that the terminated `text` starts with, or 0. */
static uint32_t escaped_unit(const char *text) {
    if (text[0] != '\\' || ascii_lower(text[1]) != 'u' || text[2] != '+') {
        return 0;
    }
    static const char DIGITS[] = "0123456789abcdef";
    uint32_t unit = 0;
    for (size_t i = 3; i < ESCAPE_SIZE; i++) {
        const char *digit = memchr(DIGITS, ascii_lower(text[i]), sizeof DIGITS - 1);
        if (digit == NULL) {
            return 0;
        }
        unit = unit * 16 + (uint32_t)(digit - DIGITS);
    }
    return unit;
}

/* In place: a character is shorter than its escape. */
static void resolve_escapes(char *text) {
    const char *at = text;
    while (*at != '\0') {
        uint32_t character = escaped_unit(at);
        if (character == 0) {
            *text++ = *at++;
            continue;
        }
        at += ESCAPE_SIZE;
        if (utf16_is_high_surrogate(character) && utf16_is_low_surrogate(escaped_unit(at))) {
            character = utf16_join(character, escaped_unit(at));
            at += ESCAPE_SIZE;
        } else if (utf16_is_high_surrogate(character) || utf16_is_low_surrogate(character)) {
            character = SV_REPLACEMENT_CHARACTER;
        }
        text += sv_utf8_encode(character, text);
    }
    *text = '\0';
}

/* The number in a name such as ANSI_936 or DOS850; empty for any other name. */
static sv_span code_page_number(sv_span name) {
    const char *start = span_end(name);
    while (start > name.start && ascii_is_digit(start[-1])) {
        start--;
    }
    sv_span prefix = span_between(name.start, start);
    sv_span number = span_between(start, span_end(name));
    bool is_known = span_is_keyword(prefix, "ansi_") || span_is_keyword(prefix, "dos");
    return is_known && number.size <= MAX_CODE_PAGE_DIGITS ? number : span_of("");
}

static bool is_ascii(sv_span text) {
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.start[i] >= 0x80) {
            return false;
        }
    }
    return true;
}

/* Many programs state the default code page, 1252, and write UTF-8. sv_utf8_copy reads both. */
sv_status sv_dxf_copy_name(const dxf_file *file, sv_span name, char **copy) {
    name = sv_utf8_cut(name, (size_t)MAX_NAME_SIZE * ESCAPE_SIZE);
    sv_span number = code_page_number(file->code_page);
    sv_status status;
    if (number.size > 0 && !span_is_keyword(number, "1252") && !is_ascii(name)) {
        char code_page[sizeof "CP" + MAX_CODE_PAGE_DIGITS];
        snprintf(code_page, sizeof code_page, "CP%.*s", (int)number.size, number.start);
        status = sv_utf8_from_code_page(name, code_page, copy, file->source.error);
        status = status == SV_UNKNOWN_FORMAT ? dxf_fail_as(file, SV_INVALID_PATTERN) : status;
    } else {
        status = sv_utf8_copy(name, copy, file->source.error);
    }
    if (status == SV_OK) {
        resolve_escapes(*copy);
    }
    return status;
}
