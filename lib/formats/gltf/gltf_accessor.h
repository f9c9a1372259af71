/* Typed elements of buffer views, read in order and never copied. */
#ifndef SELVAGE_GLTF_ACCESSOR_H
#define SELVAGE_GLTF_ACCESSOR_H

#include "formats/gltf/gltf_buffer.h"

typedef enum sv_gltf_component {
    SV_GLTF_BYTE = 5120,
    SV_GLTF_UNSIGNED_BYTE,
    SV_GLTF_SHORT,
    SV_GLTF_UNSIGNED_SHORT,
    SV_GLTF_INT, /* not in the specification, but exporters write it for indices */
    SV_GLTF_UNSIGNED_INT,
    SV_GLTF_FLOAT,
} sv_gltf_component;

typedef struct sv_gltf_stream {
    sv_gltf_view *view; /* NULL for zeros */
    uint32_t offset, stride;
    sv_gltf_component component;
} sv_gltf_stream;

typedef struct sv_gltf_accessor {
    sv_span json;
    uint32_t count, width;
    double divisor; /* what stands for 1 when normalised, and otherwise 0 */
    sv_gltf_stream dense;
    uint32_t sparse_count;
    sv_gltf_stream sparse_indices, sparse_values;
} sv_gltf_accessor;

/* The accessor that `index` names, which must have `width` components and lie within its views.
 * NULL when `index` is absent, or after a failure. */
const sv_gltf_accessor *sv_gltf_accessor_at(sv_gltf *gltf, sv_span index, uint32_t width);

/* The same without its views, for data that Draco holds. Those are a fallback, which may be in
 * another file. */
const sv_gltf_accessor *sv_gltf_declaration_at(sv_gltf *gltf, sv_span index, uint32_t width);

/* Fails for an accessor without a bufferView whose count is out of all proportion to the file. */
void sv_gltf_check_backed(sv_gltf *gltf, const sv_gltf_accessor *accessor);

typedef struct sv_gltf_cursor {
    const sv_gltf_accessor *accessor;
    const char *dense, *sparse_indices, *sparse_values;
    uint32_t next, next_sparse;
} sv_gltf_cursor;

/* Decompresses what the accessor needs. `accessor` may be NULL, for a cursor that stays unused. */
sv_gltf_cursor sv_gltf_cursor_of(sv_gltf *gltf, const sv_gltf_accessor *accessor);

/* Reads the next of the accessor's `count` elements. Not to be called after a failure. */
void sv_gltf_next(sv_gltf_cursor *cursor, double *element);

#endif
