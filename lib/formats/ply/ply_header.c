/* The header of Greg Turk's "The PLY Polygon File Format" (1994), as exporters write it. */
#include "formats/ply/ply_header.h"

#include "formats/codec/codec.h"

typedef struct header_reader {
    sv_scanner scanner;
    ply_header *header;
    sv_layout layout;
    bool has_format;
} header_reader;

bool sv_ply_detect(const sv_source *source) {
    sv_scanner scanner = sv_scanner_start(source);
    if (!sv_scan_line(&scanner) || !span_is_keyword(sv_scan_word(&scanner), "ply")) {
        return false;
    }
    return !sv_scan_has_word(&scanner) || span_is_keyword(sv_scan_word(&scanner), "format");
}

/* Of size 0 for a word that names no type. */
static sv_scalar scalar_named(sv_span word) {
    static const struct {
        const char *name, *sized_name;
        sv_scalar type;
    } types[] = {
        {"char", "int8", {1, true, false}},    {"uchar", "uint8", {1, false, false}},
        {"short", "int16", {2, true, false}},  {"ushort", "uint16", {2, false, false}},
        {"int", "int32", {4, true, false}},    {"uint", "uint32", {4, false, false}},
        {"long", "int64", {8, true, false}},   {"ulong", "uint64", {8, false, false}},
        {"float", "float32", {4, true, true}}, {"double", "float64", {8, true, true}},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (span_is_keyword(word, types[i].name) || span_is_keyword(word, types[i].sized_name)) {
            return types[i].type;
        }
    }
    return (sv_scalar){0};
}

static ply_role role_named(sv_span name, ply_kind kind, bool is_list) {
    static const struct {
        const char *name;
        ply_role role;
    } roles[] = {
        {"x", PLY_X},
        {"y", PLY_Y},
        {"z", PLY_Z},
        {"vertex_indices", PLY_INDICES},
        {"vertex_index", PLY_INDICES},
        {"texcoord", PLY_CORNER_UVS},
    };
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        ply_role role = roles[i].role;
        bool fits = is_list ? (kind == PLY_FACES && role >= PLY_INDICES) ||
                                  (kind == PLY_STRIPS && role == PLY_INDICES)
                            : kind == PLY_VERTICES && role <= PLY_Z;
        if (fits && span_is_keyword(name, roles[i].name)) {
            return role;
        }
    }
    return PLY_UNUSED;
}

static ply_kind kind_named(sv_span name) {
    if (span_is_keyword(name, "vertex")) {
        return PLY_VERTICES;
    }
    if (span_is_keyword(name, "face")) {
        return PLY_FACES;
    }
    return span_is_keyword(name, "tristrips") ? PLY_STRIPS : PLY_OTHER;
}

static sv_status fail_word(const header_reader *reader, sv_span word, const char *what,
                           const char *expected) {
    sv_scan_describe_word(&reader->scanner, word.start, what, expected);
    return SV_INVALID_MESH;
}

static sv_status read_format(header_reader *reader) {
    sv_span word = sv_scan_word(&reader->scanner);
    if (span_is_keyword(word, "ascii")) {
        reader->layout = SV_LAYOUT_LINES;
    } else if (span_is_keyword(word, "binary_little_endian")) {
        reader->layout = SV_LAYOUT_LITTLE_ENDIAN;
    } else if (span_is_keyword(word, "binary_big_endian")) {
        reader->layout = SV_LAYOUT_BIG_ENDIAN;
    } else {
        return fail_word(reader, word, "the format",
                         "ascii, binary_little_endian or binary_big_endian");
    }
    reader->has_format = true;
    return SV_OK;
}

static sv_status fail_too_many(const header_reader *reader, int limit, const char *what) {
    return SV_FAIL_AT(reader->scanner.source, reader->scanner.at,
                      "the header declares more than %d %s; export only positions, UVs and faces",
                      limit, what);
}

static sv_status read_element(header_reader *reader) {
    sv_scanner *scanner = &reader->scanner;
    ply_header *header = reader->header;
    if (header->element_count == PLY_MAX_ELEMENTS) {
        return fail_too_many(reader, PLY_MAX_ELEMENTS, "elements");
    }
    ply_element *element = &header->elements[header->element_count++];
    element->name = sv_scan_word(scanner);
    element->kind = kind_named(element->name);
    element->first_property = header->property_count;
    sv_scan_has_word(scanner);
    sv_span count = {scanner->at, 0};
    if (!sv_scan_digits(scanner, &element->count) || !sv_scan_at_break(scanner) ||
        element->count < 0) {
        return fail_word(reader, count, "an element's count", "a whole number from 0 up");
    }
    return SV_OK;
}

static sv_status read_type(header_reader *reader, sv_scalar *type) {
    sv_span word = sv_scan_word(&reader->scanner);
    *type = scalar_named(word);
    if (type->size == 0) {
        return fail_word(reader, word, "a property's type",
                         "char, uchar, short, ushort, int, uint, float or double");
    }
    return SV_OK;
}

static sv_status read_property(header_reader *reader) {
    ply_header *header = reader->header;
    if (header->element_count == 0) {
        return SV_FAIL_AT(reader->scanner.source, reader->scanner.at,
                          "a property comes before any element; is an \"element\" line missing?");
    }
    if (header->property_count == PLY_MAX_PROPERTIES) {
        return fail_too_many(reader, PLY_MAX_PROPERTIES, "properties");
    }
    ply_element *element = &header->elements[header->element_count - 1];
    ply_property *property = &header->properties[header->property_count++];
    element->property_count++;

    sv_status status = SV_OK;
    sv_scanner ahead = reader->scanner;
    bool is_list = span_is_keyword(sv_scan_word(&ahead), "list");
    if (is_list) {
        reader->scanner = ahead;
        status = read_type(reader, &property->count_type);
    }
    if (status == SV_OK) {
        status = read_type(reader, &property->type);
    }
    property->name = sv_scan_word(&reader->scanner);
    ply_role role = role_named(property->name, element->kind, is_list);
    property->role = role == PLY_UNUSED || element->has[role] ? PLY_UNUSED : role;
    if (role != PLY_UNUSED) {
        element->has[role] = true;
    }
    return status;
}

/* Some exporters sign their files without "comment". Data or a mistyped property is no remark. */
static bool is_remark(sv_scanner scanner, sv_span keyword) {
    if (span_is_keyword(keyword, "comment") || span_is_keyword(keyword, "obj_info")) {
        return true;
    }
    double number;
    sv_span second = sv_scan_word(&scanner);
    return sv_double_from_text(keyword, &number) == 0 && scalar_named(second).size == 0 &&
           !span_is_keyword(second, "list");
}

static sv_status read_line(header_reader *reader, sv_span keyword) {
    if (span_is_keyword(keyword, "format")) {
        return read_format(reader);
    }
    if (span_is_keyword(keyword, "element")) {
        return read_element(reader);
    }
    if (span_is_keyword(keyword, "property")) {
        return read_property(reader);
    }
    if (is_remark(reader->scanner, keyword)) {
        return SV_OK;
    }
    return fail_word(reader, keyword, "the start of a header line",
                     "format, comment, element, property or end_header");
}

static ply_property *scalar_property(ply_header *header, const ply_element *element,
                                     const char *name) {
    ply_property *properties = &header->properties[element->first_property];
    for (unsigned i = 0; i < element->property_count; i++) {
        if (properties[i].count_type.size == 0 && span_is_keyword(properties[i].name, name)) {
            return &properties[i];
        }
    }
    return NULL;
}

/* Only a whole pair is a UV: a lone "t" may be a time. */
static void find_uv_pair(ply_header *header, ply_element *vertices) {
    static const char *const pairs[][2] = {
        {"texture_u", "texture_v"}, {"texture_s", "texture_t"}, {"s", "t"}, {"u", "v"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs && !vertices->has[PLY_U]; i++) {
        ply_property *u = scalar_property(header, vertices, pairs[i][0]);
        ply_property *v = scalar_property(header, vertices, pairs[i][1]);
        if (u != NULL && v != NULL) {
            u->role = PLY_U;
            v->role = PLY_V;
            vertices->has[PLY_U] = vertices->has[PLY_V] = true;
        }
    }
}

static sv_status check_element(const sv_source *source, sv_records *body,
                               const ply_element *element) {
    const char *at = element->name.start;
    if (element->count == 0 || element->kind == PLY_OTHER) {
        return SV_OK;
    }
    if (element->kind != PLY_VERTICES) {
        return element->has[PLY_INDICES]
                   ? SV_OK
                   : SV_FAIL_AT(source, at, "the faces lack a list property \"vertex_indices\"");
    }
    if (body->vertex_count > 0) {
        return SV_FAIL_AT(source, at, "the header declares vertices twice; merge the two elements");
    }
    if (!element->has[PLY_X] || !element->has[PLY_Y] || !element->has[PLY_Z]) {
        return SV_FAIL_AT(source, at,
                          "the vertices lack one of the properties x, y and z; export a mesh "
                          "with uncompressed positions");
    }
    body->vertex_count = element->count;
    body->has_vertex_uvs = element->has[PLY_U] && element->has[PLY_V];
    return SV_OK;
}

static sv_status check_elements(const sv_source *source, ply_header *header, sv_records *body) {
    bool has_corner_uvs = false;
    bool has_faces = false;
    for (unsigned i = 0; i < header->element_count; i++) {
        ply_element *element = &header->elements[i];
        if (element->kind == PLY_VERTICES) {
            find_uv_pair(header, element);
        }
        sv_status status = check_element(source, body, element);
        if (status != SV_OK) {
            return status;
        }
        has_corner_uvs = has_corner_uvs || element->has[PLY_CORNER_UVS];
        has_faces = has_faces || (element->has[PLY_INDICES] && element->count > 0);
    }
    /* Said before the body is read, where a scan's invalid points would hide the real cause. */
    if (!has_faces && body->vertex_count > 0) {
        return SV_FAIL_AT(source, source->text.start,
                          "the file has no triangle: its header declares no faces, so it is a "
                          "point cloud; build a surface from it first, or export with faces");
    }
    body->has_vertex_uvs = body->has_vertex_uvs && !has_corner_uvs;
    return SV_OK;
}

/* Binary data may start with a line feed's byte, so where the line before "end_header" ends in a
 * bare CR, that line does too. */
static const char *binary_start(const char *header_start, sv_span last_word, const char *end) {
    const char *before = last_word.start;
    while (before > header_start && !text_is_line_end(*before)) {
        before--;
    }
    const char *at = span_end(last_word);
    while (at < end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    if (at == end || !text_is_line_end(*at)) {
        return at;
    }
    bool may_be_doubled = before > header_start + 1 && memcmp(before - 2, "\r\r\n", 3) == 0;
    if (may_be_doubled) {
        return text_skip_line_break(at, end);
    }
    return at + (*before != '\r' && span_starts_with(span_between(at, end), "\r\n") ? 2 : 1);
}

static sv_status start_body(header_reader *reader, sv_span last_word, sv_records *body) {
    const sv_source *source = reader->scanner.source;
    if (!reader->has_format) {
        return SV_FAIL_AT(source, last_word.start,
                          "the header lacks its format line, such as \"format ascii 1.0\"");
    }
    *body = (sv_records){.scanner = reader->scanner, .layout = reader->layout};
    if (sv_records_are_text(body)) {
        body->scanner.hash_comments = true;
    } else if (source->converted != NULL) {
        return SV_FAIL_AT(source, last_word.start,
                          "this binary PLY was saved again as text, which destroys its data; send "
                          "the original");
    } else {
        body->scanner.end = span_end(source->bytes);
        body->scanner.at = binary_start(source->text.start, last_word, body->scanner.end);
    }
    return check_elements(source, reader->header, body);
}

sv_status sv_ply_read_header(const sv_source *source, ply_header *header, sv_records *body) {
    header_reader reader = {.scanner = sv_scanner_start(source), .header = header};
    sv_scan_line(&reader.scanner);
    sv_span signature = sv_scan_word(&reader.scanner);
    if (!span_is_keyword(signature, "ply")) {
        return fail_word(&reader, signature, "the first word", "\"ply\"");
    }
    while (sv_scan_line(&reader.scanner)) {
        sv_span keyword = sv_scan_word(&reader.scanner);
        if (span_is_keyword(keyword, "end_header")) {
            return start_body(&reader, keyword, body);
        }
        sv_status status = read_line(&reader, keyword);
        if (status != SV_OK) {
            return status;
        }
        sv_scan_skip_line(&reader.scanner);
    }
    return SV_FAIL_AT(source, reader.scanner.at,
                      "the header has no \"end_header\" line; is the file cut short?");
}
