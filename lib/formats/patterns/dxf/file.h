/* A DXF file as blocks of entities, and the limit on the work that is done with them. */
#ifndef SELVAGE_DXF_FILE_H
#define SELVAGE_DXF_FILE_H

#include "formats/patterns/drawing.h"
#include "formats/text/source.h"

typedef enum dxf_kind {
    DXF_POINT,
    DXF_LINE,
    DXF_POLYLINE,
    DXF_LWPOLYLINE,
    DXF_ARC,
    DXF_CIRCLE,
    DXF_ELLIPSE,
    DXF_SPLINE,
    DXF_INSERT,
    DXF_TEXT,
    DXF_MTEXT,
    DXF_VERTEX,
    DXF_BLOCK,
    DXF_OTHER,
} dxf_kind;

/* The group codes that mean the same in every entity. A point's y has its x's code plus DXF_Y. */
enum {
    DXF_START = 0,
    DXF_X = 10,
    DXF_SECOND_X = 11,
    DXF_Y = 10,
    DXF_BULGE = 42,
    DXF_FLAGS = 70,
    DXF_NORMAL_X = 210,
    DXF_NORMAL_Z = 230,
};

typedef struct dxf_number {
    int code;
    double value;
} dxf_number;

/* A POLYLINE's numbers are followed by those of its vertices, each after a DXF_START. */
typedef struct dxf_entity {
    dxf_kind kind;
    const char *at; /* in the source's text */
    sv_span layer;
    sv_span text; /* of a text; for an insert or a block, the block's name */
    size_t first_number, number_count;
} dxf_entity;

typedef struct dxf_block {
    dxf_entity head;
    sv_array entities; /* of dxf_entity */
} dxf_block;

typedef struct dxf_file {
    const sv_drawing_request *request;
    sv_source source;
    sv_array numbers;  /* of dxf_number */
    sv_array blocks;   /* of dxf_block, sorted by name */
    sv_array entities; /* of dxf_entity: those of model space */
    sv_span code_page; /* $DWGCODEPAGE; empty in a file that is in Unicode */
    double metres;     /* by the text "Units:", or else by $INSUNITS; 0 without either */
    size_t points_spent;
    const dxf_entity *missing_insert; /* the first one seen whose block is not in the file */
} dxf_file;

/* The caller closes the file, also after a failure. */
sv_status sv_dxf_open(const sv_drawing_request *request, dxf_file *file, sv_error *error);
void sv_dxf_close(dxf_file *file);

/* NULL when there is none. */
const dxf_block *sv_dxf_find_block(const dxf_file *file, sv_span name);

static inline const dxf_number *dxf_numbers(const dxf_file *file, const dxf_entity *entity) {
    return entity->number_count > 0 ? (const dxf_number *)file->numbers.items + entity->first_number
                                    : NULL;
}

/* The entity's own first number with that code. */
double sv_dxf_number(const dxf_file *file, const dxf_entity *entity, int code, double fallback);
sv_vec2 sv_dxf_point(const dxf_file *file, const dxf_entity *entity, int x_code);

static inline bool dxf_has_flag(double flags, unsigned flag) {
    return flags > 0 && flags <= UINT16_MAX && ((unsigned)flags & flag) != 0;
}

/* Counts points, or work of as much time, against the request's limit, and reports progress. */
sv_status sv_dxf_spend(dxf_file *file, size_t points);

/* SV_OK, or SV_OUT_OF_MEMORY with the error filled. */
sv_status sv_dxf_allocated(const dxf_file *file, bool succeeded);

/* Changes the status of the error that sv_source_describe has filled. */
static inline sv_status dxf_fail_as(const dxf_file *file, sv_status status) {
    if (file->source.error != NULL) {
        file->source.error->status = status;
    }
    return status;
}

#define DXF_FAIL(file, at, ...)                                                                    \
    (sv_source_describe(&(file)->source, (at), __VA_ARGS__), dxf_fail_as(file, SV_INVALID_PATTERN))

#endif
