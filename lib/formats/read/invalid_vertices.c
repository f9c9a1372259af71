/* A placeholder's x is NaN. Its y is the coordinate's offset in the text or, when that is
 * negative, its z is the offset in the bytes. So remembering the place takes no memory. */
#include "formats/read/invalid_vertices.h"

#include "formats/text/encoding.h"
#include "formats/text/scanner.h"
#include "geometry/base/fail.h"

#include <inttypes.h>
#include <math.h>

#define USED "a face uses vertex %" PRIu32 " (counting from 0), "
#define FIX "repair it or delete its faces, and export again"

sv_vec3 sv_invalid_vertex_in_text(const sv_source *source, const char *at) {
    return (sv_vec3){NAN, (double)(at - source->text.start), -1};
}

sv_vec3 sv_invalid_vertex_in_bytes(const sv_source *source, const char *at) {
    return (sv_vec3){NAN, -1, (double)(at - source->bytes.start)};
}

/* The word at `at`, without the punctuation that follows a value in JSON. */
static sv_span value_at(const sv_source *source, const char *at) {
    sv_scanner scanner = sv_scanner_start(source);
    scanner.at = at + (*at == '"');
    sv_span word = sv_scan_word(&scanner);
    size_t size = 0;
    while (size < word.size &&
           (strchr(",]}\"", word.start[size]) == NULL ||
            span_starts_with(span_between(word.start + size, span_end(word)), ",#"))) {
        size++;
    }
    return (sv_span){word.start, size};
}

static sv_status fail_used(const sv_source *source, uint32_t index, sv_vec3 placeholder) {
    sv_describe_error(source->error, SV_INVALID_MESH, USED "which is not finite; " FIX, index);
    if (placeholder.y < 0) {
        if (source->error != NULL) {
            source->error->offset = (int64_t)placeholder.z;
        }
        return SV_INVALID_MESH;
    }
    const char *at = source->text.start + (size_t)placeholder.y;
    sv_span value = value_at(source, at);
    bool is_null = span_is_keyword(value, "null");
    if (!is_null && !sv_spells_non_finite(value)) {
        /* Such as the bits of a float, which would only confuse. */
        sv_source_locate(source, at);
        return SV_INVALID_MESH;
    }
    sv_quote quote = sv_quote_of(value);
    return SV_FAIL_AT(source, at, USED "whose coordinate \"%s\" is not a finite number%s; " FIX,
                      index, quote.text, is_null ? " (JSON.stringify writes null for NaN)" : "");
}

/* The first placeholder that a triangle uses, or SV_NONE. */
static uint32_t find_used(const sv_mesh_data *data) {
    uint32_t first = SV_NONE;
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = data->triangles[i].v[k];
            if (vertex < first && vertex < data->vertex_count && isnan(data->vertices[vertex].x)) {
                first = vertex;
            }
        }
    }
    return first;
}

sv_status sv_resolve_invalid_vertices(const sv_source *source, sv_mesh_data *data) {
    uint32_t first = 0;
    while (first < data->vertex_count && !isnan(data->vertices[first].x)) {
        first++;
    }
    uint32_t used = first < data->vertex_count ? find_used(data) : SV_NONE;
    if (used != SV_NONE) {
        return fail_used(source, used, data->vertices[used]);
    }
    for (uint32_t i = first; i < data->vertex_count; i++) {
        if (isnan(data->vertices[i].x)) {
            data->vertices[i] = (sv_vec3){0, 0, 0};
        }
    }
    return SV_OK;
}
