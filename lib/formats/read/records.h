/* The body of a PLY or OFF file: counted records of numbers, as text or binary. A plain value:
 * copy it to read a stretch again. A function that fails has filled the source's error. */
#ifndef SELVAGE_RECORDS_H
#define SELVAGE_RECORDS_H

#include "formats/read/builder.h"
#include "formats/text/scanner.h"

typedef enum sv_layout {
    SV_LAYOUT_LINES, /* text with a record on each line; what else is on the line is skipped */
    SV_LAYOUT_WORDS, /* text whose line breaks mean nothing */
    SV_LAYOUT_LITTLE_ENDIAN,
    SV_LAYOUT_BIG_ENDIAN,
} sv_layout;

/* How a number is stored. Text ignores it. */
typedef struct sv_scalar {
    uint8_t size;
    bool is_signed, is_float;
} sv_scalar;

typedef struct sv_records {
    sv_scanner scanner; /* in a binary layout, only its position and end count */
    sv_layout layout;
    int64_t vertex_count; /* as the header says */
    bool has_vertex_uvs;
    const char *value_start;   /* of the latest number */
    const char *invalid_start; /* of the current vertex's first non-finite coordinate, or NULL */
    sv_span noun;              /* of these records, such as "face" */
    int64_t index, count;      /* of the current record, and as the header says */
} sv_records;

static inline bool sv_records_are_text(const sv_records *records) {
    return records->layout == SV_LAYOUT_LINES || records->layout == SV_LAYOUT_WORDS;
}

/* Moves to the current record; fails when the file has ended. */
sv_status sv_records_begin(sv_records *records);

void sv_records_end(sv_records *records);

sv_status sv_records_skip(sv_records *records, sv_scalar type, int64_t count);

/* The current vertex's coordinate on `axis`, from 0 to 2. It may be NaN or infinite. */
sv_status sv_records_coordinate(sv_records *records, sv_scalar type, unsigned axis, double *value);

/* Adds the vertex whose coordinates were just read, or a placeholder if one was not finite. */
sv_status sv_records_add_vertex(sv_records *records, sv_vec3 position, sv_builder *builder);

/* A texture coordinate. NaN and infinity are read as 0. */
sv_status sv_records_uv(sv_records *records, sv_scalar type, double *value);

/* `what` names the number in the error. */
sv_status sv_records_integer(sv_records *records, sv_scalar type, const char *what, int64_t *value);

/* An integer that is not negative. */
sv_status sv_records_count(sv_records *records, sv_scalar type, const char *what, int64_t *value);

/* The corner for the vertex `index` that was just read, if the file has that vertex. */
sv_status sv_records_corner(const sv_records *records, int64_t index, sv_corner *corner);

/* Adds the polygon of the next `count` indices. `first_uv` is the first of its corners' own UVs, or
 * SV_NONE. */
sv_status sv_records_polygon(sv_records *records, sv_scalar type, int64_t count, uint32_t first_uv,
                             sv_builder *builder);

/* Fails at the latest number. */
sv_status sv_records_fail(const sv_records *records, const char *message);

/* Fails for the data at the current position, which no count in the header covers. */
sv_status sv_records_fail_surplus(sv_records *records);

typedef sv_status sv_body_reader(sv_records *records, const void *header, sv_builder *builder);

/* Runs `read`. Text that fails line by line gets a second reading as words, which counts only if it
 * uses up the file exactly; otherwise the first error stands. */
sv_status sv_records_read(sv_records records, sv_body_reader *read, const void *header,
                          sv_builder *builder);

#endif
