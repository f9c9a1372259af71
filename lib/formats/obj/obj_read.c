/* Wavefront OBJ: v, vt, f, g and o. Every other statement is skipped.
 *
 * Nearly all lines are plain: vertices, UVs, and small faces of what is already known, with single
 * spaces. A fast path reads those, and saves a third or more of the reading time. It reports no
 * errors, and leaves any other line whole to the general reader, which knows all the rules. */
#include "formats/codec/codec.h"
#include "formats/read/builder.h"
#include "formats/read/invalid_vertices.h"
#include "formats/text/decimal_marks.h"
#include "formats/text/encoding.h"
#include "formats/text/scanner.h"

#include <inttypes.h>
#include <math.h>

/* The fast path. Its functions return where they stopped, or NULL for what is not plain. */

enum {
    MOST_CORNERS = 4,
    MOST_INDEX_DIGITS = 8,
    /* With this much text ahead, no face needs to look out for the end. */
    LOOKAHEAD = 4 + MOST_CORNERS * 3 * (1 + MOST_INDEX_DIGITS),
};

/* Some exporters put a space after every word. */
static inline const char *find_line_end(const char *at, const char *end) {
    at += *at == ' ' && end - at > 1;
    return text_is_line_end(*at) ? at : NULL;
}

static inline const char *read_numbers(const char *at, const char *end, double *values, int count) {
    for (int i = 0; i < count; i++) {
        size_t size = *at == ' ' ? sv_double_from_text(span_between(at + 1, end), &values[i]) : 0;
        at += 1 + size;
        if (size == 0 || at == end || !isfinite(values[i])) {
            return NULL;
        }
    }
    return find_line_end(at, end);
}

/* Gives SV_NONE for 0, and so for no digits. */
static inline const char *read_index(const char *at, uint32_t *index) {
    uint32_t written = 0;
    for (int i = 0; i < MOST_INDEX_DIGITS && ascii_is_digit(*at); i++) {
        written = written * 10 + (uint32_t)(*at++ - '0');
    }
    *index = written - 1;
    return at;
}

static inline const char *read_plain_corner(const char *at, const sv_mesh_data *data,
                                            sv_corner *corner) {
    at = read_index(at, &corner->vertex);
    corner->uv = SV_NONE;
    if (*at == '/') {
        at = read_index(at + 1, &corner->uv);
        if (corner->uv != SV_NONE && corner->uv >= data->uv_count) {
            return NULL;
        }
        uint32_t normal = 0;
        at = *at == '/' ? read_index(at + 1, &normal) : at;
    }
    return corner->vertex < data->vertex_count ? at : NULL;
}

static const char *add_plain_face(const char *at, const char *end, sv_builder *builder,
                                  sv_status *status) {
    sv_corner corners[MOST_CORNERS];
    uint32_t count = 0;
    while (at != NULL && at[0] == ' ' && ascii_is_digit(at[1]) && count < MOST_CORNERS) {
        at = read_plain_corner(at + 1, &builder->data, &corners[count++]);
    }
    at = at != NULL && count >= 3 ? find_line_end(at, end) : NULL;
    if (at != NULL) {
        *status = sv_builder_add_polygon(builder, corners, count);
    }
    return at;
}

static const char *add_plain_line(const char *at, const char *end, sv_builder *builder,
                                  sv_status *status) {
    double values[3];
    if (at[0] == 'f') {
        return add_plain_face(at + 1, end, builder, status);
    }
    if (at[0] == 'v' && at[1] == 't') {
        at = read_numbers(at + 2, end, values, 2);
        if (at != NULL) {
            *status = sv_builder_add_uv(builder, (sv_vec2){values[0], values[1]});
        }
        return at;
    }
    at = at[0] == 'v' ? read_numbers(at + 1, end, values, 3) : NULL;
    if (at != NULL) {
        *status = sv_builder_add_vertex(builder, (sv_vec3){values[0], values[1], values[2]});
    }
    return at;
}

/* Adds lines from the scanner's place, and stops at the start of the first that is not plain, or
 * that the builder fails on. */
static sv_status read_plain_lines(sv_scanner *scanner, sv_builder *builder) {
    const char *at = scanner->at;
    const char *end = scanner->end;
    sv_status status = SV_OK;
    while (end - at >= LOOKAHEAD) {
        const char *line_end = add_plain_line(at, end, builder, &status);
        if (line_end == NULL || status != SV_OK) {
            break;
        }
        at = text_skip_line_break(line_end, end);
    }
    scanner->at = at;
    return status;
}

/* The general reader. */

typedef struct part_name {
    char text[SV_MAX_NAME_SIZE + SV_UTF8_MAX_SIZE]; /* the builder cuts it between characters */
    size_t size;
} part_name;

/* What faces refer to. They may name one that comes later. */
typedef struct element_list {
    const char *noun;
    const char *keyword;
    int64_t total;   /* in the whole file, or -1 while that is unknown */
    int64_t highest; /* 1-based index that a face has named */
} element_list;

typedef struct obj_reader {
    sv_scanner scanner;
    sv_builder *builder;
    element_list vertices, uvs;
    part_name object;   /* of the latest `o` */
    part_name current;  /* of the faces from `part_start` on */
    part_name previous; /* of the builder's last part */
    uint32_t part_start;
    uint32_t flat_count;    /* of the vertices without a z */
    const char *first_flat; /* where the first of those ends */
    bool uses_fast_path;
} obj_reader;

/* A weight or a colour may follow the position, but a lost line break must not hide a vertex. */
static sv_status skip_vertex_extras(sv_scanner *scanner) {
    while (sv_scan_has_word(scanner)) {
        sv_span word = sv_scan_word(scanner);
        if (span_is_keyword(word, "v") || span_is_keyword(word, "f")) {
            return SV_FAIL_AT(scanner->source, word.start,
                              "two statements share a line; put a line break between them");
        }
    }
    return SV_OK;
}

static sv_status read_vertex(obj_reader *obj) {
    static const char *const names[3] = {"a vertex's x", "a vertex's y", "a vertex's z"};
    sv_scanner *scanner = &obj->scanner;
    double xyz[3] = {0};
    const char *invalid = NULL;
    for (int i = 0; i < 3; i++) {
        if (!sv_scan_has_word(scanner) && i == 2) {
            obj->first_flat = obj->flat_count++ == 0 ? scanner->at : obj->first_flat;
            break;
        }
        const char *start = scanner->at;
        sv_status status = sv_scan_any_double(scanner, names[i], &xyz[i]);
        if (status != SV_OK) {
            return status;
        }
        invalid = invalid == NULL && !isfinite(xyz[i]) ? start : invalid;
    }
    sv_status status = skip_vertex_extras(scanner);
    if (status != SV_OK) {
        return status;
    }
    sv_vec3 position = invalid != NULL ? sv_invalid_vertex_in_text(scanner->source, invalid)
                                       : (sv_vec3){xyz[0], xyz[1], xyz[2]};
    return sv_builder_add_vertex(obj->builder, position);
}

/* A flat pattern has no z at all. Among full vertices, a short one has lost a number. */
static sv_status check_flat_vertices(const obj_reader *obj) {
    if (obj->flat_count == 0 || obj->flat_count == obj->builder->data.vertex_count) {
        return SV_OK;
    }
    return SV_FAIL_AT(obj->scanner.source, obj->first_flat,
                      "a vertex's z is missing, although other vertices have one; is the file cut "
                      "short? Give every vertex three coordinates, or every vertex two");
}

static sv_status read_uv(obj_reader *obj) {
    sv_vec2 uv = {0, 0};
    sv_status status = sv_scan_uv(&obj->scanner, "a texture coordinate's u", &uv.x);
    if (status == SV_OK && sv_scan_has_word(&obj->scanner)) {
        status = sv_scan_uv(&obj->scanner, "a texture coordinate's v", &uv.y);
    }
    return status == SV_OK ? sv_builder_add_uv(obj->builder, uv) : status;
}

static sv_status fail_index(const obj_reader *obj, const char *at, const element_list *list,
                            int64_t written, uint32_t so_far) {
    const sv_source *source = obj->scanner.source;
    sv_quote corner = sv_quote_of(span_between(at, obj->scanner.at));
    if (written == 0) {
        return SV_FAIL_AT(source, at, "the face corner \"%s\" names %s 0, but OBJ counts from 1",
                          corner.text, list->noun);
    }
    return SV_FAIL_AT(source, at,
                      "the face corner \"%s\" names a %s that does not exist: the number of \"%s\" "
                      "lines %s is %" PRId64,
                      corner.text, list->noun, list->keyword,
                      written < 0 ? "before it" : "in the file",
                      written < 0 ? (int64_t)so_far : list->total);
}

/* Turns an index that counts from 1, or back from the latest, into one that counts from 0. */
static bool resolve(element_list *list, int64_t written, uint32_t so_far, uint32_t *index) {
    int64_t number = written < 0 ? so_far + written + 1 : written;
    list->highest = number > list->highest ? number : list->highest;
    *index = (uint32_t)(number - 1);
    return number > 0 && (list->total < 0 || number <= list->total);
}

static bool take_slash(sv_scanner *scanner) {
    bool found = scanner->at < scanner->end && *scanner->at == '/';
    scanner->at += found;
    return found;
}

/* v, v/vt, v//vn or v/vt/vn. */
static sv_status read_corner(obj_reader *obj) {
    sv_scanner *scanner = &obj->scanner;
    const char *start = scanner->at;
    int64_t vertex = 0;
    int64_t uv = 0;
    int64_t normal = 0;
    bool has_vertex = sv_scan_digits(scanner, &vertex);
    if (take_slash(scanner)) {
        sv_scan_digits(scanner, &uv);
        if (take_slash(scanner)) {
            sv_scan_digits(scanner, &normal);
        }
    }
    if (!has_vertex || !sv_scan_at_break(scanner)) {
        sv_scan_describe_word(scanner, start, "a face corner", "like 7, 7/2, 7//3 or 7/2/3");
        return SV_INVALID_MESH;
    }

    const sv_mesh_data *data = &obj->builder->data;
    sv_corner corner = {.uv = SV_NONE};
    if (!resolve(&obj->vertices, vertex, data->vertex_count, &corner.vertex)) {
        return fail_index(obj, start, &obj->vertices, vertex, data->vertex_count);
    }
    /* Exporters write 0 or -1 for "none", and some strip the vt lines but leave the indices. */
    bool has_uv = uv > 0 ? obj->uvs.total != 0 : uv < 0 && data->uv_count > 0;
    if (has_uv && !resolve(&obj->uvs, uv, data->uv_count, &corner.uv)) {
        return fail_index(obj, start, &obj->uvs, uv, data->uv_count);
    }
    return sv_builder_add_corner(obj->builder, corner);
}

static sv_status read_face(obj_reader *obj) {
    const char *start = obj->scanner.at;
    unsigned corners = 0;
    for (; sv_scan_has_word(&obj->scanner); corners++) {
        sv_status status = read_corner(obj);
        if (status != SV_OK) {
            return status;
        }
    }
    if (corners < 3) {
        return SV_FAIL_AT(obj->scanner.source, start,
                          "a face needs three corners or more, and this has %u; is the file cut "
                          "short?",
                          corners);
    }
    return sv_builder_end_polygon(obj->builder);
}

static sv_span name_span(const part_name *name) {
    return (sv_span){name->text, name->size};
}

static void append_to_name(part_name *name, sv_span text) {
    size_t room = sizeof name->text - name->size;
    size_t size = text.size < room ? text.size : room;
    memcpy(name->text + name->size, text.start, size);
    name->size += size;
}

/* The rest of the line, with single spaces. "#" starts a comment, except as in "Panel #2". */
static void read_name(sv_scanner *scanner, part_name *name) {
    name->size = 0;
    scanner->hash_comments = false;
    for (sv_span word = sv_scan_word(scanner); word.size > 0; word = sv_scan_word(scanner)) {
        if (word.start[0] == '#' && (word.size == 1 || !ascii_is_digit(word.start[1]))) {
            break;
        }
        append_to_name(name, span_of(name->size > 0 ? " " : ""));
        append_to_name(name, word);
    }
    scanner->hash_comments = true;
}

static sv_status end_part(obj_reader *obj) {
    sv_mesh_data *data = &obj->builder->data;
    uint32_t first = obj->part_start;
    uint32_t count = data->triangle_count - first;
    obj->part_start = data->triangle_count;
    if (count == 0) {
        return SV_OK;
    }
    bool goes_on = obj->current.size == obj->previous.size &&
                   memcmp(obj->current.text, obj->previous.text, obj->current.size) == 0;
    obj->previous = obj->current;
    if (obj->current.size == 0) {
        return SV_OK;
    }
    if (goes_on) {
        data->parts[data->part_count - 1].triangle_count += count;
        return SV_OK;
    }
    return sv_builder_add_part(obj->builder, name_span(&obj->current), first, count);
}

/* The latest name holds; a group that has none of its own goes by its object's. */
static sv_status start_part(obj_reader *obj, bool is_object) {
    sv_status status = end_part(obj);
    read_name(&obj->scanner, &obj->current);
    if (is_object) {
        obj->object = obj->current;
    } else if (obj->object.size > 0 &&
               (obj->current.size == 0 || span_is_keyword(name_span(&obj->current), "default"))) {
        obj->current = obj->object;
    }
    return status;
}

/* Skipping "v1.5 2 3" as an unknown statement would shift every later index. */
static bool is_vertex_without_space(sv_scanner *scanner, sv_span keyword) {
    double number;
    return ascii_lower(keyword.start[0]) == 'v' &&
           sv_double_from_text(span_between(keyword.start + 1, span_end(keyword)), &number) > 0 &&
           sv_double_from_text(sv_scan_word(scanner), &number) > 0;
}

static sv_status read_statement(obj_reader *obj, sv_span keyword) {
    if (span_is_keyword(keyword, "v")) {
        return read_vertex(obj);
    }
    if (span_is_keyword(keyword, "f") || span_is_keyword(keyword, "fo")) {
        return read_face(obj);
    }
    if (span_is_keyword(keyword, "vt")) {
        return read_uv(obj);
    }
    if (span_is_keyword(keyword, "g") || span_is_keyword(keyword, "o")) {
        return start_part(obj, span_is_keyword(keyword, "o"));
    }
    if (is_vertex_without_space(&obj->scanner, keyword)) {
        return SV_FAIL_AT(obj->scanner.source, keyword.start, "a space is missing after \"v\"");
    }
    return SV_OK;
}

static bool has_decimal_commas(const sv_source *source) {
    return source->marks != NULL && source->marks->first_comma.size > 0;
}

/* With the fast path, this stops at the first decimal comma. */
static sv_status read_statements(obj_reader *obj) {
    while (sv_scan_line(&obj->scanner)) {
        const char *start = obj->scanner.at;
        sv_status status = read_statement(obj, sv_scan_word(&obj->scanner));
        if (status == SV_OK) {
            sv_scan_skip_line(&obj->scanner);
        }
        if (status == SV_OK && obj->uses_fast_path) {
            if (has_decimal_commas(obj->scanner.source)) {
                return SV_OK;
            }
            status = read_plain_lines(&obj->scanner, obj->builder);
            start = obj->scanner.at;
        }
        if (status == SV_TOO_LARGE) {
            sv_source_locate(obj->scanner.source, start);
        }
        if (status != SV_OK) {
            return status;
        }
    }
    sv_status status = check_flat_vertices(obj);
    return status == SV_OK ? end_part(obj) : status;
}

static obj_reader start_reader(const sv_source *source, sv_builder *builder, int64_t vertex_total,
                               int64_t uv_total) {
    obj_reader obj = {
        .scanner = sv_scanner_start(source),
        .builder = builder,
        .vertices = {"vertex", "v", vertex_total, 0},
        .uvs = {"texture coordinate", "vt", uv_total, 0},
        .uses_fast_path = !has_decimal_commas(source),
    };
    obj.scanner.hash_comments = true;
    obj.scanner.continuations = true;
    return obj;
}

sv_status sv_obj_read(sv_source *source, sv_builder *builder) {
    obj_reader obj = start_reader(source, builder, -1, -1);
    sv_status status = read_statements(&obj);
    if (status == SV_OK && has_decimal_commas(source)) {
        /* The fast path does not note decimal points, which must not be mixed with commas. */
        sv_builder_clear(builder);
        obj = start_reader(source, builder, -1, -1);
        status = read_statements(&obj);
    }
    uint32_t vertex_total = builder->data.vertex_count;
    uint32_t uv_total = builder->data.uv_count;
    if (status != SV_OK || (obj.vertices.highest <= vertex_total && obj.uvs.highest <= uv_total)) {
        return status;
    }
    /* A face names what never came. Knowing the totals, a second reading finds which. */
    sv_builder_clear(builder);
    obj = start_reader(source, builder, vertex_total, uv_total);
    return read_statements(&obj);
}

/* Detection. OBJ has no signature, so it is told by its first statement of geometry. */

enum {
    MAX_UNKNOWN_LINES = 100
};

static bool is_one_of(sv_span word, const char *const *keywords) {
    for (; *keywords != NULL; keywords++) {
        if (span_is_keyword(word, *keywords)) {
            return true;
        }
    }
    return false;
}

/* Loose, so that the reader gets to say what is wrong with a bad number. */
static bool resembles_number(sv_span word) {
    double value;
    return sv_double_from_text(word, &value) > 0 || sv_spells_non_finite(word);
}

/* After lines that might be prose, one number is not enough to go by. */
static bool has_numbers(sv_scanner scanner, bool after_unknown_lines) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        count += resembles_number(sv_scan_word(&scanner));
    }
    return count >= 2 || (count == 1 && !after_unknown_lines && !sv_scan_has_word(&scanner));
}

static bool holds_binary(sv_span line) {
    for (size_t i = 0; i < line.size; i++) {
        unsigned char byte = (unsigned char)line.start[i];
        if (byte < '\t' || (byte > '\r' && byte < ' ')) {
            return true;
        }
    }
    return false;
}

bool sv_obj_detect(const sv_source *source) {
    static const char *const geometry[] = {"v", "vt", "vn", "f", NULL};
    static const char *const materials[] = {"mtllib", "usemtl", NULL};
    static const char *const grouping[] = {"o", "g", "s", NULL};
    sv_scanner scanner = sv_scanner_start(source);
    scanner.hash_comments = true;
    scanner.continuations = true;
    int unknown_lines = 0;
    bool names_materials = false;
    while (unknown_lines <= MAX_UNKNOWN_LINES && sv_scan_line(&scanner)) {
        sv_span keyword = sv_scan_word(&scanner);
        if (is_one_of(keyword, geometry) && has_numbers(scanner, unknown_lines > 0)) {
            return true;
        }
        sv_scan_skip_line(&scanner);
        if (is_one_of(keyword, materials)) {
            names_materials = true;
        } else if (!is_one_of(keyword, grouping)) {
            if (holds_binary(span_between(keyword.start, scanner.at))) {
                return false;
            }
            unknown_lines++;
        }
    }
    /* The export of an empty scene. */
    return names_materials && unknown_lines == 0;
}
