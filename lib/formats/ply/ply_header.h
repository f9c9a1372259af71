/* What the header of a PLY file declares. */
#ifndef SELVAGE_PLY_HEADER_H
#define SELVAGE_PLY_HEADER_H

#include "formats/read/records.h"

enum {
    PLY_MAX_ELEMENTS = 64,
    PLY_MAX_PROPERTIES = 1024, /* of all elements together */
};

typedef enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_U,
    PLY_V,
    PLY_INDICES,
    PLY_CORNER_UVS,
    PLY_UNUSED,
} ply_role;

typedef enum ply_kind {
    PLY_VERTICES,
    PLY_FACES,
    PLY_STRIPS,
    PLY_OTHER,
} ply_kind;

typedef struct ply_property {
    sv_span name;
    ply_role role;
    sv_scalar type;
    sv_scalar count_type; /* of size 0 unless this is a list */
} ply_property;

typedef struct ply_element {
    sv_span name;
    ply_kind kind;
    int64_t count;
    unsigned first_property, property_count;
    bool has[PLY_UNUSED]; /* by role */
} ply_element;

typedef struct ply_header {
    ply_element elements[PLY_MAX_ELEMENTS];
    ply_property properties[PLY_MAX_PROPERTIES];
    unsigned element_count, property_count;
} ply_header;

/* Fills `header`, which must be zeroed, and puts `body` at the first record. */
sv_status sv_ply_read_header(const sv_source *source, ply_header *header, sv_records *body);

#endif
