/* The body of a PLY file: vertices, faces and triangle strips. Other elements are skipped. */
#include "formats/codec/codec.h"
#include "formats/ply/ply_header.h"

typedef struct ply_reader {
    sv_records *records;
    const ply_header *header;
    sv_builder *builder;
} ply_reader;

/* What one record has held so far. */
typedef struct ply_record {
    double values[PLY_V + 1]; /* by role */
    /* Corner UVs may follow the indices, which are then read a second time from here. */
    sv_records indices;
    sv_scalar index_type;
    int64_t index_count;
    int64_t uv_count;
} ply_record;

/* Every other triangle is turned, to keep the winding. One that repeats a vertex only joins two
 * strips. */
static sv_status add_strip_triangle(sv_builder *builder, const sv_corner last[3], bool turned) {
    if (last[0].vertex == last[1].vertex || last[1].vertex == last[2].vertex ||
        last[0].vertex == last[2].vertex) {
        return SV_OK;
    }
    return sv_builder_add_triangle(builder, last[turned], last[!turned], last[2]);
}

static sv_status read_strips(const ply_reader *ply, sv_scalar type, int64_t count) {
    sv_corner last[3] = {{0}};
    int64_t length = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t index = 0;
        sv_status status = sv_records_integer(ply->records, type, "a strip's vertex index", &index);
        if (status != SV_OK) {
            return status;
        }
        if (index == -1 || index == UINT32_MAX) {
            length = 0;
            continue;
        }
        last[0] = last[1];
        last[1] = last[2];
        status = sv_records_corner(ply->records, index, &last[2]);
        if (status == SV_OK && ++length >= 3) {
            status = add_strip_triangle(ply->builder, last, length % 2 == 0);
        }
        if (status != SV_OK) {
            return status;
        }
    }
    return SV_OK;
}

static sv_status read_corner_uvs(const ply_reader *ply, sv_scalar type, int64_t count) {
    sv_status status = SV_OK;
    for (int64_t i = 0; status == SV_OK && i < count / 2; i++) {
        sv_vec2 uv = {0, 0};
        status = sv_records_uv(ply->records, type, &uv.x);
        if (status == SV_OK) {
            status = sv_records_uv(ply->records, type, &uv.y);
        }
        if (status == SV_OK) {
            status = sv_builder_add_uv(ply->builder, uv);
        }
    }
    return status == SV_OK ? sv_records_skip(ply->records, type, count % 2) : status;
}

static sv_status read_list(const ply_reader *ply, const ply_element *element,
                           const ply_property *property, ply_record *record) {
    int64_t count = 0;
    sv_status status =
        sv_records_count(ply->records, property->count_type, "a list's length", &count);
    if (status != SV_OK) {
        return status;
    }
    if (property->role == PLY_CORNER_UVS) {
        record->uv_count = count;
        return read_corner_uvs(ply, property->type, count);
    }
    if (property->role == PLY_INDICES) {
        if (element->kind == PLY_STRIPS) {
            return read_strips(ply, property->type, count);
        }
        if (!element->has[PLY_CORNER_UVS]) {
            return sv_records_polygon(ply->records, property->type, count, SV_NONE, ply->builder);
        }
        record->indices = *ply->records;
        record->index_type = property->type;
        record->index_count = count;
    }
    return sv_records_skip(ply->records, property->type, count);
}

static sv_status read_scalar(const ply_reader *ply, const ply_property *property,
                             ply_record *record) {
    ply_role role = property->role;
    if (role <= PLY_Z) {
        return sv_records_coordinate(ply->records, property->type, role, &record->values[role]);
    }
    if (role <= PLY_V && ply->records->has_vertex_uvs) {
        return sv_records_uv(ply->records, property->type, &record->values[role]);
    }
    return sv_records_skip(ply->records, property->type, 1);
}

static sv_status add_vertex(const ply_reader *ply, const double *values) {
    sv_vec3 position = {values[PLY_X], values[PLY_Y], values[PLY_Z]};
    sv_status status = sv_records_add_vertex(ply->records, position, ply->builder);
    if (status == SV_OK && ply->records->has_vertex_uvs) {
        status = sv_builder_add_uv(ply->builder, (sv_vec2){values[PLY_U], values[PLY_V]});
    }
    return status;
}

static sv_status add_textured_face(const ply_reader *ply, ply_record *record) {
    uint32_t first_uv = SV_NONE;
    if (record->uv_count == 2 * record->index_count) {
        first_uv = ply->builder->data.uv_count - (uint32_t)record->index_count;
    } else if (record->uv_count > 0) {
        return sv_records_fail(ply->records, "a face's texcoord list must hold two numbers for "
                                             "each of its corners, or none");
    }
    return sv_records_polygon(&record->indices, record->index_type, record->index_count, first_uv,
                              ply->builder);
}

static sv_status read_record(const ply_reader *ply, const ply_element *element,
                             ply_record *record) {
    const ply_property *properties = ply->header->properties + element->first_property;
    sv_status status = sv_records_begin(ply->records);
    for (unsigned i = 0; status == SV_OK && i < element->property_count; i++) {
        status = properties[i].count_type.size > 0 ? read_list(ply, element, &properties[i], record)
                                                   : read_scalar(ply, &properties[i], record);
    }
    if (status != SV_OK) {
        return status;
    }
    sv_records_end(ply->records);
    if (element->kind == PLY_VERTICES) {
        return add_vertex(ply, record->values);
    }
    return element->has[PLY_CORNER_UVS] ? add_textured_face(ply, record) : SV_OK;
}

static sv_status read_element(const ply_reader *ply, const ply_element *element) {
    /* Records without properties take no bytes, so nothing would bound their count. */
    if (element->property_count == 0) {
        return SV_OK;
    }
    sv_records *records = ply->records;
    records->noun = element->name;
    records->count = element->count;
    ply_record record = {0};
    sv_status status = SV_OK;
    for (records->index = 0; status == SV_OK && records->index < records->count; records->index++) {
        status = read_record(ply, element, &record);
    }
    return status;
}

/* Padding and a last remark do no harm, but more records would be lost. */
static bool has_surplus(sv_records *records) {
    sv_scanner *scanner = &records->scanner;
    if (sv_records_are_text(records)) {
        double number;
        return sv_scan_line(scanner) &&
               sv_double_from_text(span_between(scanner->at, scanner->end), &number) > 0;
    }
    for (const char *at = scanner->at; at < scanner->end; at++) {
        if (*at != '\0' && *at != ' ' && *at != '\x1A' && !text_is_line_end(*at)) {
            return true;
        }
    }
    return false;
}

static sv_status read_body(sv_records *records, const void *header, sv_builder *builder) {
    ply_reader ply = {records, header, builder};
    for (unsigned i = 0; i < ply.header->element_count; i++) {
        sv_status status = read_element(&ply, &ply.header->elements[i]);
        if (status != SV_OK) {
            return status;
        }
    }
    return has_surplus(records) ? sv_records_fail_surplus(records) : SV_OK;
}

sv_status sv_ply_read(sv_source *source, sv_builder *builder) {
    ply_header header = {0};
    sv_records body;
    sv_status status = sv_ply_read_header(source, &header, &body);
    return status == SV_OK ? sv_records_read(body, read_body, &header, builder) : status;
}
