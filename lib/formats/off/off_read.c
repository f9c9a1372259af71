/* OFF as the Geomview manual has it: [ST][C][N][4][n]OFF, counts, vertices, faces. */
#include "formats/codec/codec.h"
#include "formats/read/records.h"
#include "geometry/base/fail.h"

typedef struct off_header {
    bool has_uv, has_extras, has_dimension, has_fourth_coordinate, is_binary;
    int64_t vertex_count, face_count;
} off_header;

/* Text has no types. */
static const sv_scalar ANY = {0};

static bool take_letters(sv_scanner *scanner, const char *letters) {
    size_t size = strlen(letters);
    bool found = (size_t)(scanner->end - scanner->at) >= size &&
                 span_is_keyword((sv_span){scanner->at, size}, letters);
    scanner->at += found ? size : 0;
    return found;
}

/* The counts may follow without a blank, as in ModelNet's "OFF490 518 0". */
static bool take_keyword(sv_scanner *scanner, off_header *header) {
    while (!take_letters(scanner, "off")) {
        /* Only its case tells this n from that of the normals. */
        if (span_starts_with(span_between(scanner->at, scanner->end), "nOFF")) {
            header->has_dimension = take_letters(scanner, "n");
        } else if (take_letters(scanner, "st")) {
            header->has_uv = true;
        } else if (take_letters(scanner, "4")) {
            header->has_fourth_coordinate = true;
        } else if (take_letters(scanner, "c") || take_letters(scanner, "n")) {
            header->has_extras = true;
        } else {
            return false;
        }
    }
    header->is_binary = sv_scan_has_word(scanner) && take_letters(scanner, "binary");
    return true;
}

static sv_scanner start_scanner(const sv_source *source) {
    sv_scanner scanner = sv_scanner_start(source);
    scanner.hash_comments = true;
    sv_scan_line(&scanner);
    return scanner;
}

static bool take_integer(sv_scanner *scanner, int64_t *value) {
    return sv_scan_has_word(scanner) && sv_scan_digits(scanner, value) && sv_scan_at_break(scanner);
}

static bool is_face_line(sv_scanner scanner) {
    int64_t corners = 0;
    int64_t index = 0;
    bool is_face = take_integer(&scanner, &corners) && corners >= 3;
    for (int64_t i = 0; is_face && i < corners; i++) {
        is_face = take_integer(&scanner, &index);
    }
    return is_face;
}

/* Moves past the next line if that holds one whole number and nothing else. */
static bool take_lone_integer(sv_scanner *scanner, int64_t *value) {
    sv_scanner ahead = *scanner;
    if (!sv_scan_line(&ahead) || !take_integer(&ahead, value) || sv_scan_has_word(&ahead)) {
        return false;
    }
    *scanner = ahead;
    return true;
}

/* Qhull writes the dimension in place of the keyword, and the counts on the next line. */
static sv_scanner after_bare_dimension(sv_scanner start) {
    sv_scanner after = start;
    int64_t number = 0;
    bool is_dimension = take_lone_integer(&after, &number) && number == 3 &&
                        !take_lone_integer(&after, &number) && sv_scan_line(&after);
    return is_dimension ? after : start;
}

/* The keyword is optional. Without it, the counts must lead to a face, which a table of points
 * cannot show. */
static bool counts_lead_to_face(sv_scanner scanner) {
    int64_t counts[3] = {0};
    for (int i = 0; i < 3; i++) {
        if (!take_integer(&scanner, &counts[i])) {
            return false;
        }
    }
    if (sv_scan_has_word(&scanner) || counts[0] < 3 || counts[1] < 1) {
        return false;
    }
    for (int64_t i = 0; i < counts[0] && sv_scan_line(&scanner); i++) {
        sv_scan_skip_line(&scanner);
    }
    return sv_scan_line(&scanner) && is_face_line(scanner);
}

bool sv_off_detect(const sv_source *source) {
    off_header header = {0};
    sv_scanner start = start_scanner(source);
    sv_scanner scanner = start;
    if (!take_keyword(&scanner, &header)) {
        return counts_lead_to_face(after_bare_dimension(start));
    }
    return header.is_binary || !sv_scan_has_word(&scanner) || ascii_is_digit(*scanner.at);
}

static sv_status read_count(sv_scanner *scanner, const char *what, int64_t *count) {
    sv_scan_line(scanner);
    const char *start = scanner->at;
    if (!take_integer(scanner, count) || *count < 0) {
        sv_scan_describe_word(scanner, start, what, "a whole number from 0 up");
        return SV_INVALID_MESH;
    }
    return SV_OK;
}

static sv_status read_header(sv_scanner *scanner, off_header *header) {
    sv_scanner start = *scanner;
    if (!take_keyword(scanner, header)) {
        *scanner = after_bare_dimension(start);
        *header = (off_header){0};
    }
    int64_t dimension = 3;
    sv_status status = SV_OK;
    if (header->has_dimension && !header->is_binary) {
        status = read_count(scanner, "the dimension", &dimension);
    }
    if (status != SV_OK) {
        return status;
    }
    if (header->is_binary || header->has_fourth_coordinate || dimension != 3) {
        return SV_FAIL(
            scanner->source->error, SV_UNKNOWN_FORMAT,
            "this is %s, which cannot be read; export three-dimensional text OFF, or PLY",
            header->is_binary ? "binary OFF" : "4OFF or nOFF in another dimension");
    }
    status = read_count(scanner, "the number of vertices", &header->vertex_count);
    if (status == SV_OK) {
        status = read_count(scanner, "the number of faces", &header->face_count);
    }
    /* The number of edges means nothing, and some leave it out. */
    int64_t edge_count = 0;
    if (sv_scan_word(scanner).size == 0) {
        take_lone_integer(scanner, &edge_count);
    }
    return status;
}

/* The UV comes last, after a normal and a colour of three or four numbers. */
static sv_status read_uv(sv_records *records, sv_builder *builder) {
    int64_t words = 0;
    for (sv_scanner ahead = records->scanner; sv_scan_word(&ahead).size > 0;) {
        words++;
    }
    sv_vec2 uv = {0, 0};
    sv_status status = sv_records_skip(records, ANY, words - 2);
    if (status == SV_OK) {
        status = sv_records_uv(records, ANY, &uv.x);
    }
    if (status == SV_OK) {
        status = sv_records_uv(records, ANY, &uv.y);
    }
    return status == SV_OK ? sv_builder_add_uv(builder, uv) : status;
}

static sv_status read_vertex(sv_records *records, sv_builder *builder) {
    double xyz[3] = {0};
    sv_status status = SV_OK;
    for (unsigned i = 0; status == SV_OK && i < 3; i++) {
        status = sv_records_coordinate(records, ANY, i, &xyz[i]);
    }
    if (status == SV_OK && records->has_vertex_uvs) {
        status = read_uv(records, builder);
    }
    sv_vec3 position = {xyz[0], xyz[1], xyz[2]};
    return status == SV_OK ? sv_records_add_vertex(records, position, builder) : status;
}

static sv_status read_face(sv_records *records, sv_builder *builder) {
    int64_t count = 0;
    sv_status status = sv_records_count(records, ANY, "a face's number of corners", &count);
    return status == SV_OK ? sv_records_polygon(records, ANY, count, SV_NONE, builder) : status;
}

typedef sv_status record_reader(sv_records *records, sv_builder *builder);

static sv_status read_each(sv_records *records, record_reader *read, sv_builder *builder) {
    for (records->index = 0; records->index < records->count; records->index++) {
        sv_status status = sv_records_begin(records);
        if (status == SV_OK) {
            status = read(records, builder);
        }
        if (status != SV_OK) {
            return status;
        }
        sv_records_end(records);
    }
    return SV_OK;
}

static sv_status read_body(sv_records *records, const void *context, sv_builder *builder) {
    const off_header *header = context;
    /* Only a line's end shows where optional numbers stop. */
    if (records->layout == SV_LAYOUT_WORDS && (header->has_uv || header->has_extras)) {
        return SV_INVALID_MESH;
    }
    sv_records_end(records);
    records->noun = span_of("vertex");
    records->count = header->vertex_count;
    sv_status status = read_each(records, read_vertex, builder);
    if (status == SV_OK) {
        records->noun = span_of("face");
        records->count = header->face_count;
        status = read_each(records, read_face, builder);
    }
    /* A list of edges may follow, but a face there would be lost. */
    if (status == SV_OK && sv_scan_line(&records->scanner) && is_face_line(records->scanner)) {
        return sv_records_fail_surplus(records);
    }
    return status;
}

sv_status sv_off_read(sv_source *source, sv_builder *builder) {
    off_header header = {0};
    sv_records body = {.scanner = start_scanner(source), .layout = SV_LAYOUT_LINES};
    sv_status status = read_header(&body.scanner, &header);
    body.vertex_count = header.vertex_count;
    body.has_vertex_uvs = header.has_uv;
    return status == SV_OK ? sv_records_read(body, read_body, &header, builder) : status;
}
