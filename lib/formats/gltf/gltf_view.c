/* Buffer views, plain or compressed with meshopt. */
#include "formats/gltf/gltf_buffer.h"

#include <meshoptimizer.h>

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
    view->encoded = sv_gltf_buffer_range(gltf, view->meshopt);
    if (!read_layout(gltf, view->meshopt, &layout)) {
        return false;
    }
    unsigned header = view->encoded.size > 0 ? (unsigned char)view->encoded.start[0] : 0;
    if (header >> 4 == layout.mode->signature && (header & 0xF) > layout.mode->max_version) {
        if (!sv_gltf_buffer_is_embedded(gltf, json)) {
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
        sv_span bytes = sv_gltf_buffer_range(gltf, item->json);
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
