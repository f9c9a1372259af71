/* Buffers: a GLB's BIN chunk and data URIs. No other URI is ever followed. */
#include "formats/gltf/gltf_buffer.h"

#include "formats/text/encoding.h"
#include "formats/text/json_scan.h"

#include <inttypes.h>

enum {
    MAX_URI_HEADER = 200
};

static int hex_digit(char c) {
    int lower = ascii_lower(c);
    if (lower >= 'a' && lower <= 'f') {
        return lower - 'a' + 10;
    }
    return ascii_is_digit(c) ? c - '0' : -1;
}

/* Takes one character off `rest`, undoing JSON's escapes and the URI's. */
static uint32_t take_character(sv_span *rest) {
    const char *at = rest->start;
    uint32_t character = (unsigned char)*at;
    size_t size = 1;
    if (character == '\\') {
        size = sv_json_read_escape(*rest, &character);
    } else if (character == '%' && rest->size > 2) {
        int high = hex_digit(at[1]);
        int low = hex_digit(at[2]);
        if (high >= 0 && low >= 0) {
            character = (uint32_t)(high * 16 + low);
            size = 3;
        }
    }
    *rest = (sv_span){at + size, rest->size - size};
    return character;
}

/* Also in the alphabet for URLs. -1 for any other character. */
static int base64_digit(uint32_t c) {
    if (c >= 'A' && c <= 'Z') {
        return (int)c - 'A';
    }
    if (c >= 'a' && c <= 'z') {
        return (int)c - 'a' + 26;
    }
    if (c >= '0' && c <= '9') {
        return (int)c - '0' + 52;
    }
    if (c == '+' || c == '-') {
        return 62;
    }
    return c == '/' || c == '_' ? 63 : -1;
}

static sv_span decode_base64(sv_gltf *gltf, sv_span text) {
    char *bytes = sv_gltf_allocate(gltf, text.size / 4 * 3 + 2);
    size_t size = 0;
    uint32_t bits = 0;
    unsigned bit_count = 0;
    while (bytes != NULL && text.size > 0) {
        sv_span at = text;
        uint32_t character = take_character(&text);
        int digit = base64_digit(character);
        if (digit >= 0) {
            bits = (bits & 0xFF) << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (character == '=') {
            bit_count = 0;
        } else if (character > ' ') {
            sv_gltf_fail(gltf, at, "a glTF buffer's data URI is not valid base64; export it again");
            break;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (char)(bits >> bit_count);
        }
    }
    return (sv_span){bytes, size};
}

static sv_span decode_percents(sv_gltf *gltf, sv_span text) {
    char *bytes = sv_gltf_allocate(gltf, text.size);
    size_t size = 0;
    while (bytes != NULL && text.size > 0) {
        bytes[size++] = (char)take_character(&text);
    }
    return (sv_span){bytes, size};
}

static bool is_data_uri(sv_span uri) {
    return json_is_string(uri) && uri.size > 6 &&
           span_is_keyword((sv_span){uri.start + 1, 5}, "data:");
}

static sv_span decode_data_uri(sv_gltf *gltf, sv_span uri) {
    const char *comma =
        memchr(uri.start, ',', uri.size < MAX_URI_HEADER ? uri.size : MAX_URI_HEADER);
    if (comma == NULL) {
        sv_gltf_fail(gltf, uri, "a glTF buffer's data URI has no comma before its data");
        return (sv_span){NULL, 0};
    }
    sv_span data = span_between(comma + 1, span_end(uri) - 1);
    bool is_base64 = span_is_keyword(span_between(comma - 6, comma), "base64");
    return is_base64 ? decode_base64(gltf, data) : decode_percents(gltf, data);
}

static bool is_binary_chunk(const sv_gltf *gltf, const sv_gltf_item *buffer) {
    return gltf->binary.start != NULL && buffer == gltf->tables[SV_GLTF_BUFFERS].items;
}

static sv_span load_buffer(sv_gltf *gltf, const sv_gltf_item *buffer) {
    sv_span uri = sv_gltf_member(gltf, buffer->json, "uri");
    if (is_data_uri(uri)) {
        return decode_data_uri(gltf, uri);
    }
    if (uri.start != NULL) {
        sv_quote quote = sv_quote_of(uri);
        sv_gltf_fail(gltf, uri,
                     "the geometry is in the external buffer %s, which is never opened; export "
                     "as GLB, which holds everything in one file",
                     quote.text);
    } else if (!is_binary_chunk(gltf, buffer)) {
        sv_gltf_fail(gltf, buffer->json,
                     "a glTF buffer has neither a data URI nor a BIN chunk; export as GLB again");
    }
    return gltf->binary;
}

static sv_gltf_item *buffer_of(sv_gltf *gltf, sv_span object) {
    return sv_gltf_item_at(gltf, SV_GLTF_BUFFERS, sv_gltf_require(gltf, object, "buffer"));
}

bool sv_gltf_buffer_is_embedded(sv_gltf *gltf, sv_span object) {
    const sv_gltf_item *buffer = buffer_of(gltf, object);
    return buffer != NULL && (buffer->parsed != NULL || is_binary_chunk(gltf, buffer) ||
                              is_data_uri(sv_gltf_member(gltf, buffer->json, "uri")));
}

sv_span sv_gltf_buffer_range(sv_gltf *gltf, sv_span object) {
    uint64_t offset = sv_gltf_integer(gltf, sv_gltf_member(gltf, object, "byteOffset"), 0);
    uint64_t size = sv_gltf_integer(gltf, sv_gltf_require(gltf, object, "byteLength"), 0);
    sv_gltf_item *buffer = buffer_of(gltf, object);
    if (buffer != NULL && buffer->parsed == NULL) {
        sv_span loaded = load_buffer(gltf, buffer);
        buffer->parsed = sv_gltf_allocate(gltf, sizeof loaded);
        if (buffer->parsed != NULL) {
            *(sv_span *)buffer->parsed = loaded;
        }
    }
    const sv_span *bytes = buffer != NULL ? buffer->parsed : NULL;
    if (bytes == NULL) {
        return (sv_span){NULL, 0};
    }
    if (offset + size > bytes->size) {
        sv_gltf_fail(gltf, object,
                     "a bufferView ends at byte %" PRIu64
                     " of a buffer that has %zu; the file is truncated or damaged",
                     offset + size, bytes->size);
        return (sv_span){NULL, 0};
    }
    return (sv_span){bytes->start + offset, size};
}
