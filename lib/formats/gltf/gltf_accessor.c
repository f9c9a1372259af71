#include "formats/gltf/gltf_accessor.h"

#include <inttypes.h>
#include <math.h>

enum {
    FREE_ZEROS = 1 << 16
};

static uint32_t component_size(sv_gltf_component component) {
    if (component <= SV_GLTF_UNSIGNED_BYTE) {
        return 1;
    }
    return component <= SV_GLTF_UNSIGNED_SHORT ? 2 : 4;
}

static double largest_value(sv_gltf_component component) {
    static const double largest[] = {INT8_MAX,  UINT8_MAX,  INT16_MAX, UINT16_MAX,
                                     INT32_MAX, UINT32_MAX, 0};
    return largest[component - SV_GLTF_BYTE];
}

static sv_gltf_component read_component_type(sv_gltf *gltf, sv_span object) {
    uint32_t type = sv_gltf_integer(gltf, sv_gltf_require(gltf, object, "componentType"), 0);
    if (type < SV_GLTF_BYTE || type > SV_GLTF_FLOAT) {
        sv_gltf_fail(gltf, object, "%" PRIu32 " is no componentType of glTF 2.0", type);
        return SV_GLTF_FLOAT;
    }
    return (sv_gltf_component)type;
}

static sv_gltf_stream read_stream(sv_gltf *gltf, sv_span object, sv_gltf_component component,
                                  uint32_t width, uint32_t count) {
    uint32_t element_size = width * component_size(component);
    sv_gltf_stream stream = {.component = component, .stride = element_size};
    stream.offset = sv_gltf_integer(gltf, sv_gltf_member(gltf, object, "byteOffset"), 0);
    stream.view = sv_gltf_view_at(gltf, sv_gltf_member(gltf, object, "bufferView"));
    if (stream.view == NULL || count == 0) {
        return stream;
    }
    if (stream.view->stride != 0) {
        stream.stride = stream.view->stride;
    }
    uint64_t end = stream.offset + (uint64_t)(count - 1) * stream.stride + element_size;
    if (stream.stride < element_size) {
        sv_gltf_fail(gltf, object,
                     "an accessor's elements of %" PRIu32 " bytes overlap at a byteStride of "
                     "%" PRIu32 "; export the file again",
                     element_size, stream.stride);
    } else if (end > stream.view->size) {
        sv_gltf_fail(gltf, object,
                     "an accessor's %" PRIu32 " elements need %" PRIu64
                     " bytes, but its bufferView has %zu; the file is truncated or damaged",
                     count, end, stream.view->size);
    }
    return stream;
}

static void read_sparse(sv_gltf *gltf, sv_span sparse, sv_gltf_accessor *accessor) {
    uint32_t count = sv_gltf_integer(gltf, sv_gltf_require(gltf, sparse, "count"), 0);
    sv_span indices = sv_gltf_require(gltf, sparse, "indices");
    sv_span values = sv_gltf_require(gltf, sparse, "values");
    sv_gltf_require(gltf, indices, "bufferView");
    sv_gltf_require(gltf, values, "bufferView");
    accessor->sparse_count = count;
    accessor->sparse_indices =
        read_stream(gltf, indices, read_component_type(gltf, indices), 1, count);
    accessor->sparse_values =
        read_stream(gltf, values, accessor->dense.component, accessor->width, count);
}

static sv_gltf_accessor read_declaration(sv_gltf *gltf, sv_span json) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    sv_gltf_accessor accessor = {.json = json};
    sv_span type = sv_gltf_require(gltf, json, "type");
    for (uint32_t i = 0; i < 4; i++) {
        if (sv_gltf_is_string(type, types[i])) {
            accessor.width = i + 1;
        }
    }
    if (sv_gltf_is_string(type, "MAT4")) {
        accessor.width = 16;
    }
    accessor.count = sv_gltf_integer(gltf, sv_gltf_require(gltf, json, "count"), 0);
    sv_gltf_component component = read_component_type(gltf, json);
    sv_span normalized = sv_gltf_member(gltf, json, "normalized");
    if (normalized.start != NULL && *normalized.start == 't') {
        accessor.divisor = largest_value(component);
    }
    accessor.dense.component = component;
    return accessor;
}

static sv_gltf_accessor read_accessor(sv_gltf *gltf, sv_span json) {
    sv_gltf_accessor accessor = read_declaration(gltf, json);
    accessor.dense =
        read_stream(gltf, json, accessor.dense.component, accessor.width, accessor.count);
    sv_span sparse = sv_gltf_member(gltf, json, "sparse");
    if (sparse.start != NULL) {
        read_sparse(gltf, sparse, &accessor);
    }
    return accessor;
}

static const sv_gltf_accessor *checked(sv_gltf *gltf, const sv_gltf_accessor *accessor,
                                       uint32_t width) {
    if (accessor->width != width) {
        sv_gltf_fail(gltf, accessor->json,
                     "an accessor has the wrong type: its use needs %" PRIu32
                     " components; export the file again",
                     width);
    }
    return gltf_ok(gltf) ? accessor : NULL;
}

const sv_gltf_accessor *sv_gltf_accessor_at(sv_gltf *gltf, sv_span index, uint32_t width) {
    sv_gltf_item *item = sv_gltf_item_at(gltf, SV_GLTF_ACCESSORS, index);
    if (item == NULL) {
        return NULL;
    }
    sv_gltf_accessor *accessor = item->parsed;
    if (accessor == NULL) {
        item->parsed = accessor = sv_gltf_allocate(gltf, sizeof *accessor);
        if (accessor == NULL) {
            return NULL;
        }
        *accessor = read_accessor(gltf, item->json);
    }
    return checked(gltf, accessor, width);
}

const sv_gltf_accessor *sv_gltf_declaration_at(sv_gltf *gltf, sv_span index, uint32_t width) {
    sv_gltf_item *item = sv_gltf_item_at(gltf, SV_GLTF_ACCESSORS, index);
    sv_gltf_accessor *accessor = item != NULL ? sv_gltf_allocate(gltf, sizeof *accessor) : NULL;
    if (accessor == NULL) {
        return NULL;
    }
    *accessor = read_declaration(gltf, item->json);
    return checked(gltf, accessor, width);
}

void sv_gltf_check_backed(sv_gltf *gltf, const sv_gltf_accessor *accessor) {
    if (accessor != NULL && accessor->dense.view == NULL &&
        accessor->count > gltf->source->bytes.size + gltf->binary.size + FREE_ZEROS) {
        sv_gltf_fail(gltf, accessor->json,
                     "an accessor declares %" PRIu32
                     " elements, but has no bufferView; export the file again with its data",
                     accessor->count);
    }
}

static double read_component(const char *at, sv_gltf_component component) {
    switch (component) {
    case SV_GLTF_BYTE:
        return (int8_t)gltf_little_endian(at, 1);
    case SV_GLTF_UNSIGNED_BYTE:
        return gltf_little_endian(at, 1);
    case SV_GLTF_SHORT:
        return (int16_t)gltf_little_endian(at, 2);
    case SV_GLTF_UNSIGNED_SHORT:
        return gltf_little_endian(at, 2);
    case SV_GLTF_INT:
        return (int32_t)gltf_little_endian(at, 4);
    case SV_GLTF_UNSIGNED_INT:
        return gltf_little_endian(at, 4);
    default: {
        uint32_t bits = gltf_little_endian(at, 4);
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    }
}

static double sparse_index(const sv_gltf_cursor *cursor, uint32_t place) {
    const sv_gltf_stream *stream = &cursor->accessor->sparse_indices;
    return read_component(cursor->sparse_indices + (size_t)place * stream->stride,
                          stream->component);
}

static void check_sparse_order(sv_gltf *gltf, const sv_gltf_cursor *cursor) {
    const sv_gltf_accessor *accessor = cursor->accessor;
    double previous = -1;
    for (uint32_t i = 0; i < accessor->sparse_count && gltf_ok(gltf); i++) {
        double index = sparse_index(cursor, i);
        if (!(index > previous && index < accessor->count) || index != floor(index)) {
            sv_gltf_fail(gltf, accessor->json,
                         "a sparse accessor's indices must rise and stay below %" PRIu32
                         ", but one is %.0f; export the file again",
                         accessor->count, index);
        }
        previous = index;
    }
}

static const char *stream_start(sv_gltf *gltf, const sv_gltf_stream *stream, uint32_t count) {
    const char *bytes =
        stream->view != NULL && count > 0 ? sv_gltf_view_bytes(gltf, stream->view) : NULL;
    return bytes != NULL ? bytes + stream->offset : NULL;
}

sv_gltf_cursor sv_gltf_cursor_of(sv_gltf *gltf, const sv_gltf_accessor *accessor) {
    sv_gltf_cursor cursor = {.accessor = accessor};
    if (accessor == NULL) {
        return cursor;
    }
    cursor.dense = stream_start(gltf, &accessor->dense, accessor->count);
    cursor.sparse_indices = stream_start(gltf, &accessor->sparse_indices, accessor->sparse_count);
    cursor.sparse_values = stream_start(gltf, &accessor->sparse_values, accessor->sparse_count);
    if (cursor.sparse_indices != NULL) {
        check_sparse_order(gltf, &cursor);
    }
    return cursor;
}

void sv_gltf_next(sv_gltf_cursor *cursor, double *element) {
    const sv_gltf_accessor *accessor = cursor->accessor;
    const char *at = NULL;
    if (cursor->next_sparse < accessor->sparse_count &&
        sparse_index(cursor, cursor->next_sparse) == cursor->next) {
        at = cursor->sparse_values + (size_t)cursor->next_sparse++ * accessor->sparse_values.stride;
    } else if (cursor->dense != NULL) {
        at = cursor->dense + (size_t)cursor->next * accessor->dense.stride;
    }
    cursor->next++;
    sv_gltf_component component = accessor->dense.component;
    for (size_t i = 0; i < accessor->width; i++) {
        double value =
            at != NULL ? read_component(at + i * component_size(component), component) : 0;
        element[i] = accessor->divisor != 0 ? fmax(value / accessor->divisor, -1) : value;
    }
}
