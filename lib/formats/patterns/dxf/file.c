/* A DXF file is a series of groups: a line with a code, and a line with a value. Code 0 starts a
 * record, such as a section, a block or an entity. See Autodesk's "DXF Reference". */
#include "formats/patterns/dxf/file.h"

#include "formats/patterns/dxf/texts.h"
#include "formats/text/decimal_marks.h"
#include "formats/text/encoding.h"
#include "formats/text/scanner.h"
#include "geometry/base/job.h"

#include <math.h>

enum {
    CODE_TEXT = 1,
    CODE_NAME = 2,
    CODE_CODE_PAGE = 3,
    CODE_LAYER = 8,
    CODE_VARIABLE = 9,
    CODE_INVISIBLE = 60,
    CODE_PAPER_SPACE = 67,
    CODE_COMMENT = 999,
    MAX_CODE = 9999,
    DETECTED_SIZE = 8192,
};

static const char FIRST_UTF8_VERSION[] = "AC1021"; /* AutoCAD 2007 */

typedef struct group {
    int code; /* -1 for a line that holds none */
    sv_span value;
    const char *at;
} group;

typedef enum section {
    NO_SECTION,
    HEADER,
    BLOCKS,
    ENTITIES,
    OTHER_SECTION
} section;

typedef struct parser {
    dxf_file *file;
    sv_scanner scanner;
    sv_decimal_marks marks;
    group next;
    bool has_next;
    section section;
    bool is_unicode;
    bool has_entities;
    bool is_in_polyline;
    sv_array *target; /* where entities go; NULL outside blocks and model space */
} parser;

static sv_span take_line(sv_scanner *scanner) {
    const char *start = scanner->at;
    while (scanner->at < scanner->end && !text_is_line_end(*scanner->at)) {
        scanner->at++;
    }
    sv_span line = span_between(start, scanner->at);
    sv_scan_skip_line(scanner);
    return sv_dxf_trim(line);
}

/* False at the end of the text. Blank lines may stand before a code, but a value may be blank. */
static bool take_group(sv_scanner *scanner, group *taken) {
    do {
        if (!sv_scan_line(scanner)) {
            return false;
        }
        taken->at = scanner->at;
        int64_t code = -1;
        if (!sv_scan_digits(scanner, &code) || sv_scan_has_word(scanner) || code < 0 ||
            code > MAX_CODE) {
            scanner->at = taken->at;
            *taken = (group){-1, take_line(scanner), taken->at};
            return true;
        }
        sv_scan_skip_line(scanner);
        if (scanner->at == scanner->end) {
            return false;
        }
        taken->code = (int)code;
        taken->value = take_line(scanner);
    } while (taken->code == CODE_COMMENT);
    return true;
}

static bool is_binary_dxf(sv_span bytes) {
    return span_starts_with(bytes, "AutoCAD Binary DXF");
}

/* A DWG file starts with its version, such as AC1032, and a zero byte. */
static bool is_dwg(sv_span bytes) {
    return span_starts_with(bytes, "AC10") && bytes.size > 6 && bytes.start[6] == '\0';
}

bool sv_dxf_detect(const char *bytes, size_t size) {
    sv_span start = {bytes, size < DETECTED_SIZE ? size : DETECTED_SIZE};
    if (is_binary_dxf(start) || is_dwg(start)) {
        return true;
    }
    sv_source source;
    bool is_dxf = false;
    if (sv_source_open(start.start, start.size, NULL, &source) == SV_OK) {
        sv_scanner scanner = sv_scanner_start(&source);
        group first;
        is_dxf = take_group(&scanner, &first) && first.code == DXF_START &&
                 span_is_keyword(first.value, "section");
    }
    sv_source_close(&source);
    return is_dxf;
}

static group advance(parser *p) {
    group current = p->next;
    p->has_next = take_group(&p->scanner, &p->next);
    return current;
}

static bool record_continues(const parser *p) {
    return p->has_next && p->next.code > DXF_START;
}

static sv_status read_number(parser *p, group from, double *value) {
    size_t size = sv_decimal_from_text(from.value, &p->marks, value);
    if (size == 0 || size != from.value.size || !isfinite(*value)) {
        return DXF_FAIL(p->file, from.value.start, "group %d needs a finite number, but has \"%s\"",
                        from.code, sv_quote_of(from.value).text);
    }
    return SV_OK;
}

static double metres_of_insunits(double code) {
    static const double METRES[] = {0,       0.0254,  0.3048, 1609.344, 0.001, 0.01, 1,  1000,
                                    2.54e-8, 2.54e-5, 0.9144, 1e-10,    1e-9,  1e-6, 0.1};
    size_t count = sizeof METRES / sizeof *METRES;
    return code >= 0 && code < (double)count ? METRES[(size_t)code] : 0;
}

static section section_named(sv_span name) {
    if (span_is_keyword(name, "header")) {
        return HEADER;
    }
    if (span_is_keyword(name, "blocks")) {
        return BLOCKS;
    }
    return span_is_keyword(name, "entities") ? ENTITIES : OTHER_SECTION;
}

/* The header's variables belong to the record that starts its section. */
static sv_status read_section_start(parser *p) {
    p->section = record_continues(p) ? section_named(advance(p).value) : OTHER_SECTION;
    p->has_entities |= p->section == ENTITIES;
    p->target = p->section == ENTITIES ? &p->file->entities : NULL;
    sv_span variable = span_of("");
    sv_status status = SV_OK;
    while (status == SV_OK && p->section == HEADER && record_continues(p)) {
        group current = advance(p);
        if (current.code == CODE_VARIABLE) {
            variable = current.value;
        } else if (current.code == CODE_TEXT && span_is_keyword(variable, "$acadver")) {
            p->is_unicode |= sv_dxf_compare_names(current.value, span_of(FIRST_UTF8_VERSION)) >= 0;
        } else if (current.code == CODE_CODE_PAGE && span_is_keyword(variable, "$dwgcodepage")) {
            p->file->code_page = current.value;
        } else if (current.code == DXF_FLAGS && span_is_keyword(variable, "$insunits")) {
            double code = 0;
            status = read_number(p, current, &code);
            p->file->metres = metres_of_insunits(code);
        }
    }
    return status;
}

static dxf_kind kind_named(sv_span name) {
    static const char *const NAMES[DXF_OTHER] = {
        [DXF_POINT] = "point",     [DXF_LINE] = "line",     [DXF_POLYLINE] = "polyline",
        [DXF_ARC] = "arc",         [DXF_CIRCLE] = "circle", [DXF_LWPOLYLINE] = "lwpolyline",
        [DXF_ELLIPSE] = "ellipse", [DXF_SPLINE] = "spline", [DXF_INSERT] = "insert",
        [DXF_TEXT] = "text",       [DXF_MTEXT] = "mtext",   [DXF_VERTEX] = "vertex",
        [DXF_BLOCK] = "block"};
    int kind = 0;
    while (kind < DXF_OTHER && !span_is_keyword(name, NAMES[kind])) {
        kind++;
    }
    return (dxf_kind)kind;
}

/* Heights, widths and styles are left unread, so a fault in one does not refuse the file. */
static bool is_used_number(dxf_kind kind, int code) {
    if (kind == DXF_TEXT || kind == DXF_MTEXT) {
        return false;
    }
    if (kind == DXF_POINT || kind == DXF_LINE || kind == DXF_BLOCK) {
        return code == 10 || code == 11 || code == 20 || code == 21;
    }
    return (code >= 10 && code <= 13) || (code >= 20 && code <= 23) || (code >= 40 && code <= 45) ||
           code == 50 || code == 51 || code == 70 || code == 71 || code == 210 || code == 220 ||
           code == 230;
}

static sv_status add_number(dxf_file *file, dxf_number number) {
    return sv_dxf_allocated(file, array_push(&file->numbers, &number, sizeof number));
}

static sv_status read_groups(parser *p, dxf_entity *entity, bool *is_shown) {
    bool is_named = entity->kind == DXF_INSERT || entity->kind == DXF_BLOCK;
    sv_status status = SV_OK;
    while (status == SV_OK && record_continues(p)) {
        group current = advance(p);
        if (current.code == CODE_LAYER) {
            entity->layer = current.value;
        } else if (current.code == (is_named ? CODE_NAME : CODE_TEXT)) {
            entity->text = current.value;
        } else if (current.code == CODE_INVISIBLE || current.code == CODE_PAPER_SPACE) {
            *is_shown &= !span_is_keyword(current.value, "1");
        } else if (p->has_next && is_used_number(entity->kind, current.code)) {
            dxf_number number = {.code = current.code};
            status = read_number(p, current, &number.value);
            status = status == SV_OK ? add_number(p->file, number) : status;
        }
    }
    entity->number_count = p->file->numbers.count - entity->first_number;
    return status;
}

static sv_status read_vertex(parser *p) {
    dxf_entity *polyline = (dxf_entity *)p->target->items + p->target->count - 1;
    dxf_entity vertex = {.kind = DXF_VERTEX};
    bool is_shown = true;
    sv_status status = add_number(p->file, (dxf_number){.code = DXF_START});
    status = status == SV_OK ? read_groups(p, &vertex, &is_shown) : status;
    polyline->number_count = p->file->numbers.count - polyline->first_number;
    return status;
}

static sv_status read_entity(parser *p, dxf_kind kind, const char *at) {
    dxf_file *file = p->file;
    dxf_entity entity = {kind, at, span_of("0"), span_of(""), file->numbers.count, 0};
    bool is_shown = true;
    sv_status status = read_groups(p, &entity, &is_shown);
    if (status != SV_OK) {
        return status;
    }
    if (kind == DXF_BLOCK) {
        if (!array_push(&file->blocks, &(dxf_block){.head = entity}, sizeof(dxf_block))) {
            return sv_dxf_allocated(file, false);
        }
        p->target = &((dxf_block *)file->blocks.items)[file->blocks.count - 1].entities;
        return SV_OK;
    }
    p->is_in_polyline = is_shown && kind == DXF_POLYLINE;
    return sv_dxf_allocated(file, !is_shown || array_push(p->target, &entity, sizeof entity));
}

/* Leaves unread the groups of a record that is of no use. */
static sv_status read_record(parser *p, group start) {
    dxf_kind kind = kind_named(start.value);
    if (kind == DXF_VERTEX) {
        return p->is_in_polyline ? read_vertex(p) : SV_OK;
    }
    p->is_in_polyline = false;
    if (kind == DXF_BLOCK ? p->section == BLOCKS : kind != DXF_OTHER && p->target != NULL) {
        return read_entity(p, kind, start.at);
    }
    if (span_is_keyword(start.value, "section")) {
        return read_section_start(p);
    }
    if (span_is_keyword(start.value, "endsec")) {
        p->section = NO_SECTION;
        p->target = NULL;
    } else if (p->section == BLOCKS && span_is_keyword(start.value, "endblk")) {
        p->target = NULL;
    }
    return SV_OK;
}

/* A file that lacks only its EOF has lost nothing. */
static sv_status read_records(parser *p) {
    dxf_file *file = p->file;
    p->has_next = take_group(&p->scanner, &p->next);
    while (p->has_next) {
        group current = advance(p);
        if (current.code < 0) {
            return DXF_FAIL(file, current.at, "expected a DXF group code, but found \"%s\"",
                            sv_quote_of(current.value).text);
        }
        if (current.code == DXF_START && span_is_keyword(current.value, "eof")) {
            return SV_OK;
        }
        sv_status status = current.code == DXF_START ? read_record(p, current) : SV_OK;
        status = status == SV_OK ? sv_dxf_spend(file, 0) : status;
        if (status != SV_OK) {
            return status;
        }
    }
    if (p->section != NO_SECTION || !p->has_entities) {
        return DXF_FAIL(file, p->scanner.end,
                        "the DXF file is truncated: it ends before its last section does");
    }
    return SV_OK;
}

static int compare_block_names(const void *a, const void *b) {
    return sv_dxf_compare_names(((const dxf_block *)a)->head.text,
                                ((const dxf_block *)b)->head.text);
}

static int compare_blocks(const void *a, const void *b) {
    const char *first = ((const dxf_block *)a)->head.at;
    const char *second = ((const dxf_block *)b)->head.at;
    int order = compare_block_names(a, b);
    return order != 0 ? order : (first > second) - (first < second);
}

sv_status sv_dxf_open(const sv_drawing_request *request, dxf_file *file, sv_error *error) {
    *file = (dxf_file){.request = request, .code_page = span_of("")};
    sv_span bytes = {request->bytes, request->size};
    if (is_binary_dxf(bytes) || is_dwg(bytes)) {
        return SV_FAIL(error, SV_INVALID_PATTERN,
                       "the file is %s, which cannot be read; save it as an ASCII DXF file",
                       is_dwg(bytes) ? "a DWG drawing" : "a binary DXF");
    }
    sv_status status = sv_source_open(bytes.start, bytes.size, error, &file->source);
    if (status != SV_OK) {
        return status;
    }
    parser p = {.file = file, .scanner = sv_scanner_start(&file->source)};
    p.is_unicode =
        file->source.text.start != bytes.start; /* converted, or after a byte order mark */
    status = read_records(&p);
    file->code_page.size = p.is_unicode ? 0 : file->code_page.size;
    if (status == SV_OK && sv_check_decimal_marks(&file->source, &p.marks) != SV_OK) {
        return dxf_fail_as(file, SV_INVALID_PATTERN);
    }
    array_sort(&file->blocks, sizeof(dxf_block), compare_blocks);
    return status;
}

void sv_dxf_close(dxf_file *file) {
    for (size_t i = 0; i < file->blocks.count; i++) {
        free(((dxf_block *)file->blocks.items)[i].entities.items);
    }
    free(file->blocks.items);
    free(file->entities.items);
    free(file->numbers.items);
    sv_source_close(&file->source);
}

const dxf_block *sv_dxf_find_block(const dxf_file *file, sv_span name) {
    if (file->blocks.count == 0) {
        return NULL;
    }
    dxf_block key = {.head.text = name};
    return bsearch(&key, file->blocks.items, file->blocks.count, sizeof key, compare_block_names);
}

double sv_dxf_number(const dxf_file *file, const dxf_entity *entity, int code, double fallback) {
    const dxf_number *numbers = dxf_numbers(file, entity);
    for (size_t i = 0; i < entity->number_count && numbers[i].code != DXF_START; i++) {
        if (numbers[i].code == code) {
            return numbers[i].value;
        }
    }
    return fallback;
}

sv_vec2 sv_dxf_point(const dxf_file *file, const dxf_entity *entity, int x_code) {
    return (sv_vec2){sv_dxf_number(file, entity, x_code, 0),
                     sv_dxf_number(file, entity, x_code + DXF_Y, 0)};
}

sv_status sv_dxf_spend(dxf_file *file, size_t points) {
    const sv_drawing_request *request = file->request;
    if (points > request->max_points - file->points_spent) {
        return SV_FAIL(file->source.error, SV_TOO_LARGE,
                       "the drawing, with its inserts and curves expanded, exceeds the limit of "
                       "%zu points",
                       request->max_points);
    }
    file->points_spent += points;
    return job_advance(request->job, points + 1) ? SV_OK
                                                 : job_fail(request->job, file->source.error);
}

sv_status sv_dxf_allocated(const dxf_file *file, bool succeeded) {
    return succeeded ? SV_OK : sv_fail_out_of_memory(file->source.error);
}
