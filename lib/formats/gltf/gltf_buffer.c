/* The bytes of a glTF file. Buffers are a GLB's BIN chunk or data URIs; no other URI is ever
 * followed. Views are ranges of them. */
#include "formats/gltf/gltf_buffer.h"

#include "formats/text/encoding.h"
#include "formats/text/json_scan.h"

#include <meshoptimizer.h>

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

/* Whether the `buffer` that `object` names has its bytes in the file. */
static bool is_embedded(sv_gltf *gltf, sv_span object) {
    const sv_gltf_item *buffer = buffer_of(gltf, object);
    return buffer != NULL && (buffer->parsed != NULL || is_binary_chunk(gltf, buffer) ||
                              is_data_uri(sv_gltf_member(gltf, buffer->json, "uri")));
}

/* The `byteLength` bytes at the `byteOffset` of the `buffer` that `object` names. Absent after a
 * failure, which an external buffer is. */
static sv_span buffer_range(sv_gltf *gltf, sv_span object) {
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

/* Buffer views, plain or compressed with meshopt. */

enum {
    MAX_MESHOPT_STRIDE = 256,
    MAX_MESHOPT_RATIO = 64,
};

typedef struct meshopt_mode {
    const char *name;
    int (*decode)(void *, size_t, size_t, const unsigned char *, size_t);
    unsigned signature;   /* the high half of the first byte; the low half is the version */
    unsigned max_version; /* that the library decodes */
} meshopt_mode;

static const meshopt_mode MODES[] = {
    {"ATTRIBUTES", meshopt_decodeVertexBuffer, 0xA, MESHOPTIMIZER_VERSION >= 230 ? 1 : 0},
    {"TRIANGLES", meshopt_decodeIndexBuffer, 0xE, 1},
    {"INDICES", meshopt_decodeIndexSequence, 0xD, 1},
};

typedef struct meshopt_layout {
    const meshopt_mode *mode;
    void (*filter)(void *, size_t, size_t); /* or NULL */
    size_t count, stride;
} meshopt_layout;

/* False for a filter that is unknown or does not suit the stride. */
static bool choose_filter(sv_span name, meshopt_layout *layout) {
    if (sv_gltf_is_string(name, "OCTAHEDRAL")) {
        layout->filter = meshopt_decodeFilterOct;
        return layout->stride == 4 || layout->stride == 8;
    }
    if (sv_gltf_is_string(name, "QUATERNION")) {
        layout->filter = meshopt_decodeFilterQuat;
        return layout->stride == 8;
    }
    if (sv_gltf_is_string(name, "EXPONENTIAL")) {
        layout->filter = meshopt_decodeFilterExp;
        return layout->stride % 4 == 0;
    }
    return name.start == NULL || sv_gltf_is_string(name, "NONE");
}

/* The library asserts these, so a file must never get to it without them. */
static bool suits_mode(const meshopt_layout *layout) {
    if (layout->mode == &MODES[0]) {
        return layout->stride > 0 && layout->stride <= MAX_MESHOPT_STRIDE &&
               layout->stride % 4 == 0;
    }
    return (layout->stride == 2 || layout->stride == 4) &&
           (layout->mode != &MODES[1] || layout->count % 3 == 0);
}

static bool read_layout(sv_gltf *gltf, sv_span meshopt, meshopt_layout *layout) {
    *layout = (meshopt_layout){0};
    layout->count = sv_gltf_integer(gltf, sv_gltf_require(gltf, meshopt, "count"), 0);
    layout->stride = sv_gltf_integer(gltf, sv_gltf_require(gltf, meshopt, "byteStride"), 0);
    sv_span mode = sv_gltf_require(gltf, meshopt, "mode");
    for (size_t i = 0; i < sizeof MODES / sizeof *MODES; i++) {
        if (sv_gltf_is_string(mode, MODES[i].name)) {
            layout->mode = &MODES[i];
        }
    }
    if (layout->mode == NULL || !suits_mode(layout) ||
        !choose_filter(sv_gltf_member(gltf, meshopt, "filter"), layout)) {
        sv_gltf_fail(gltf, meshopt,
                     "a meshopt bufferView's mode, filter, byteStride and count do not go "
                     "together; export the file again");
        return false;
    }
    return gltf_ok(gltf);
}

/* False when the view is to be read from its uncompressed fallback. */
static bool open_meshopt(sv_gltf *gltf, sv_span json, sv_gltf_view *view) {
    meshopt_layout layout;
    view->encoded = buffer_range(gltf, view->meshopt);
    if (!read_layout(gltf, view->meshopt, &layout)) {
        return false;
    }
    bool has_header = view->encoded.start != NULL && view->encoded.size > 0;
    unsigned header = has_header ? (unsigned char)view->encoded.start[0] : 0;
    if (header >> 4 == layout.mode->signature && (header & 0xF) > layout.mode->max_version) {
        if (!is_embedded(gltf, json)) {
            sv_gltf_fail(gltf, view->meshopt,
                         "meshopt codec version %u cannot be decoded; export with "
                         "EXT_meshopt_compression (gltfpack -c), with Draco, or uncompressed",
                         header & 0xF);
        }
        return false;
    }
    uint64_t size = (uint64_t)layout.count * layout.stride;
    if ((header & 0xF) == 0 && size > (uint64_t)view->encoded.size * MAX_MESHOPT_RATIO) {
        sv_gltf_fail(gltf, view->meshopt,
                     "a meshopt bufferView declares %zu elements, more than its %zu bytes can "
                     "hold; the file is damaged",
                     layout.count, view->encoded.size);
    }
    view->size = size;
    return true;
}

sv_gltf_view *sv_gltf_view_at(sv_gltf *gltf, sv_span index) {
    sv_gltf_item *item = sv_gltf_item_at(gltf, SV_GLTF_VIEWS, index);
    if (item == NULL || item->parsed != NULL) {
        return item != NULL ? item->parsed : NULL;
    }
    sv_gltf_view view = {0};
    view.stride = sv_gltf_integer(gltf, sv_gltf_member(gltf, item->json, "byteStride"), 0);
    view.meshopt = sv_gltf_extension(gltf, item->json, "EXT_meshopt_compression");
    if (view.meshopt.start == NULL) {
        view.meshopt = sv_gltf_extension(gltf, item->json, "KHR_meshopt_compression");
    }
    if (view.meshopt.start == NULL || !open_meshopt(gltf, item->json, &view)) {
        sv_span bytes = buffer_range(gltf, item->json);
        view.bytes = bytes.start;
        view.size = bytes.size;
    }
    item->parsed = sv_gltf_allocate(gltf, sizeof view);
    if (item->parsed != NULL) {
        *(sv_gltf_view *)item->parsed = view;
    }
    return item->parsed;
}

static const char *decode(sv_gltf *gltf, const sv_gltf_view *view) {
    if (view->size > gltf->expand_budget) {
        sv_gltf_fail_too_large(gltf, "the meshopt data expands to more than the triangle limit "
                                     "allows; simplify or split the mesh, or raise the limit");
        return NULL;
    }
    gltf->expand_budget -= view->size;
    meshopt_layout layout;
    char *bytes = sv_gltf_allocate(gltf, view->size);
    if (bytes == NULL || !read_layout(gltf, view->meshopt, &layout)) {
        return NULL;
    }
    if (layout.mode->decode(bytes, layout.count, layout.stride,
                            (const unsigned char *)view->encoded.start, view->encoded.size) != 0) {
        sv_gltf_fail(gltf, view->meshopt, "the meshopt data is damaged; export the file again");
        return NULL;
    }
    if (layout.filter != NULL) {
        layout.filter(bytes, layout.count, layout.stride);
    }
    return bytes;
}

const char *sv_gltf_view_bytes(sv_gltf *gltf, sv_gltf_view *view) {
    if (view->bytes == NULL) {
        view->bytes = decode(gltf, view);
    }
    return gltf_ok(gltf) ? view->bytes : NULL;
}
