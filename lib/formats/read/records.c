#include "formats/read/records.h"

#include "formats/read/invalid_vertices.h"
#include "formats/text/encoding.h"
#include "geometry/base/fail.h"

#include <inttypes.h>
#include <math.h>

static sv_status located(const sv_records *records, sv_status status) {
    const sv_source *source = records->scanner.source;
    if (sv_records_are_text(records)) {
        sv_source_locate(source, records->value_start);
    } else if (source->error != NULL) {
        source->error->offset = records->value_start - source->bytes.start;
    }
    return status;
}

#define FAIL_HERE(records, ...)                                                                    \
    (sv_describe_error((records)->scanner.source->error, SV_INVALID_MESH, __VA_ARGS__),            \
     located((records), SV_INVALID_MESH))

sv_status sv_records_fail(const sv_records *records, const char *message) {
    return FAIL_HERE(records, "%s", message);
}

static sv_status fail_short(sv_records *records) {
    sv_scanner rest = records->scanner;
    bool goes_on = sv_records_are_text(records) && sv_scan_line(&rest);
    sv_quote noun = sv_quote_of(records->noun);
    records->value_start = records->scanner.at;
    return FAIL_HERE(records, "the %s ends before %s %" PRId64 " of %" PRId64 " is complete; %s",
                     goes_on ? "line" : "file", noun.text, records->index + 1, records->count,
                     goes_on ? "a number is missing, or the header does not match the data"
                             : "it is cut short, or a count in its header is too high");
}

sv_status sv_records_fail_surplus(sv_records *records) {
    records->value_start = records->scanner.at;
    return FAIL_HERE(records, "the data goes on past what the header declares; correct the "
                              "header's counts, or export the file again");
}

static size_t bytes_left(const sv_records *records) {
    return (size_t)(records->scanner.end - records->scanner.at);
}

sv_status sv_records_begin(sv_records *records) {
    if (sv_records_are_text(records) && !sv_scan_line(&records->scanner)) {
        return fail_short(records);
    }
    return SV_OK;
}

void sv_records_end(sv_records *records) {
    if (records->layout == SV_LAYOUT_LINES) {
        sv_scan_skip_line(&records->scanner);
    }
}

static bool find_word(sv_records *records) {
    sv_scanner *scanner = &records->scanner;
    bool found =
        sv_scan_has_word(scanner) || (records->layout == SV_LAYOUT_WORDS && sv_scan_line(scanner));
    records->value_start = scanner->at;
    return found;
}

sv_status sv_records_skip(sv_records *records, sv_scalar type, int64_t count) {
    if (!sv_records_are_text(records)) {
        if ((uint64_t)count * type.size > bytes_left(records)) {
            return fail_short(records);
        }
        records->scanner.at += count * type.size;
        return SV_OK;
    }
    for (int64_t i = 0; i < count; i++) {
        if (!find_word(records)) {
            return fail_short(records);
        }
        sv_scan_word(&records->scanner);
    }
    return SV_OK;
}

static double value_of_bits(uint64_t bits, sv_scalar type) {
    if (type.is_float && type.size == sizeof(float)) {
        uint32_t narrow = (uint32_t)bits;
        float value;
        memcpy(&value, &narrow, sizeof value);
        return value;
    }
    if (type.is_float) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    uint64_t sign = type.is_signed ? UINT64_C(1) << ((8 * type.size - 1) & 63) : 0;
    return (bits & sign) != 0 ? -(double)(sign - (bits ^ sign)) : (double)bits;
}

static sv_status read_binary(sv_records *records, sv_scalar type, double *value) {
    if (bytes_left(records) < type.size) {
        return fail_short(records);
    }
    const unsigned char *bytes = (const unsigned char *)records->scanner.at;
    uint64_t bits = 0;
    for (unsigned i = 0; i < type.size; i++) {
        bits = bits << 8 | bytes[records->layout == SV_LAYOUT_BIG_ENDIAN ? i : type.size - 1 - i];
    }
    records->value_start = records->scanner.at;
    records->scanner.at += type.size;
    *value = value_of_bits(bits, type);
    return SV_OK;
}

static sv_status read_finite(sv_records *records, sv_scalar type, const char *what, double *value) {
    if (sv_records_are_text(records)) {
        return find_word(records) ? sv_scan_double(&records->scanner, what, value)
                                  : fail_short(records);
    }
    sv_status status = read_binary(records, type, value);
    if (status == SV_OK && !isfinite(*value)) {
        return FAIL_HERE(records, "%s is not a finite number; does the header match the data?",
                         what);
    }
    return status;
}

sv_status sv_records_coordinate(sv_records *records, sv_scalar type, unsigned axis, double *value) {
    static const char *const names[3] = {"a vertex's x", "a vertex's y", "a vertex's z"};
    bool is_text = sv_records_are_text(records);
    if (is_text && !find_word(records)) {
        return fail_short(records);
    }
    sv_status status = is_text ? sv_scan_any_double(&records->scanner, names[axis], value)
                               : read_binary(records, type, value);
    if (status == SV_OK && !isfinite(*value) && records->invalid_start == NULL) {
        records->invalid_start = records->value_start;
    }
    return status;
}

sv_status sv_records_add_vertex(sv_records *records, sv_vec3 position, sv_builder *builder) {
    const char *at = records->invalid_start;
    if (at != NULL) {
        const sv_source *source = records->scanner.source;
        position = sv_records_are_text(records) ? sv_invalid_vertex_in_text(source, at)
                                                : sv_invalid_vertex_in_bytes(source, at);
        records->invalid_start = NULL;
    }
    return sv_builder_add_vertex(builder, position);
}

sv_status sv_records_uv(sv_records *records, sv_scalar type, double *value) {
    *value = 0;
    if (!sv_records_are_text(records)) {
        sv_status status = read_binary(records, type, value);
        *value = isfinite(*value) ? *value : 0;
        return status;
    }
    return find_word(records) ? sv_scan_uv(&records->scanner, "a texture coordinate", value)
                              : fail_short(records);
}

sv_status sv_records_integer(sv_records *records, sv_scalar type, const char *what,
                             int64_t *value) {
    if (sv_records_are_text(records) && find_word(records)) {
        if (sv_scan_digits(&records->scanner, value) && sv_scan_at_break(&records->scanner)) {
            return SV_OK;
        }
        /* Scripts that print a whole array in one format write "3.0". */
        records->scanner.at = records->value_start;
    }
    double number = 0;
    sv_status status = read_finite(records, type, what, &number);
    if (status != SV_OK) {
        return status;
    }
    if (fabs(number) > 1e17 || (double)(int64_t)number != number) {
        return FAIL_HERE(
            records, "%s is not a whole number, or is too large; does the header match the data?",
            what);
    }
    *value = (int64_t)number;
    return SV_OK;
}

sv_status sv_records_count(sv_records *records, sv_scalar type, const char *what, int64_t *value) {
    sv_status status = sv_records_integer(records, type, what, value);
    if (status == SV_OK && *value < 0) {
        return FAIL_HERE(records, "%s is negative; does the header match the data?", what);
    }
    return status;
}

sv_status sv_records_corner(const sv_records *records, int64_t index, sv_corner *corner) {
    if (index < 0 || index >= records->vertex_count) {
        return FAIL_HERE(records,
                         "a face names vertex %" PRId64 ", but the file has %" PRId64
                         " vertices, which count from 0",
                         index, records->vertex_count);
    }
    *corner = (sv_corner){(uint32_t)index, records->has_vertex_uvs ? (uint32_t)index : SV_NONE};
    return SV_OK;
}

sv_status sv_records_polygon(sv_records *records, sv_scalar type, int64_t count, uint32_t first_uv,
                             sv_builder *builder) {
    for (int64_t i = 0; i < count; i++) {
        int64_t index = 0;
        sv_corner corner = {0};
        sv_status status = sv_records_integer(records, type, "a face's vertex index", &index);
        if (status == SV_OK) {
            status = sv_records_corner(records, index, &corner);
        }
        if (status == SV_OK) {
            corner.uv = first_uv != SV_NONE ? first_uv + (uint32_t)i : corner.uv;
            status = sv_builder_add_corner(builder, corner);
        }
        if (status != SV_OK) {
            return status;
        }
    }
    return sv_builder_end_polygon(builder);
}

sv_status sv_records_read(sv_records records, sv_body_reader *read, const void *header,
                          sv_builder *builder) {
    records.value_start = records.scanner.at;
    sv_records words = records;
    sv_status status = read(&records, header, builder);
    if (status == SV_TOO_LARGE) {
        return located(&records, status);
    }
    if (status != SV_INVALID_MESH || records.layout != SV_LAYOUT_LINES) {
        return status;
    }
    sv_error *error = records.scanner.source->error;
    sv_error first_error = error != NULL ? *error : (sv_error){0};
    sv_builder_clear(builder);
    words.layout = SV_LAYOUT_WORDS;
    sv_status second = read(&words, header, builder);
    if (second == SV_OUT_OF_MEMORY || (second == SV_OK && !sv_scan_line(&words.scanner))) {
        return second;
    }
    if (error != NULL) {
        *error = first_error;
    }
    return status;
}
