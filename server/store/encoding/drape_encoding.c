#include "store/encoding/drape_encoding.h"

static void encode_numbers(const double *numbers, uint32_t count, buffer *row) {
    row_put_u32(row, count);
    for (uint32_t i = 0; i < count; i++) {
        row_put_double(row, numbers[i]);
    }
}

static double *decode_numbers(row_reader *reader, uint32_t *count) {
    double *numbers = row_get_new_array(reader, count, sizeof *numbers);
    for (uint32_t i = 0; i < *count; i++) {
        numbers[i] = row_get_double(reader);
    }
    return numbers;
}

static void encode_warning(const drape_warning *warning, buffer *row) {
    row_put_text(row, warning->code);
    row_put_text(row, warning->detail);
    row_put_u32(row, warning->panel_count);
    row_put_words(row, warning->panels, warning->panel_count, sizeof *warning->panels);
}

static void decode_warning(row_reader *reader, drape_warning *warning) {
    row_get_text(reader, warning->code, sizeof warning->code);
    row_get_text(reader, warning->detail, sizeof warning->detail);
    warning->panel_count = row_get_below(reader, MAX_PANELS + 1);
    row_get_words(reader, warning->panels, warning->panel_count, sizeof *warning->panels);
}

void drape_record_encode(const drape_record *record, buffer *row) {
    row_put_text(row, record->mesh);
    row_put_u32(row, record->settled);
    row_put_double(row, record->median_strain);
    row_put_double(row, record->p95_strain);
    row_put_double(row, record->max_strain);
    row_put_u32(row, record->inside_body);
    row_put_u32(row, record->self_crossings);
    row_put_u32(row, record->warning_count);
    for (uint32_t i = 0; i < record->warning_count; i++) {
        encode_warning(&record->warnings[i], row);
    }
    encode_numbers(record->strains, record->strain_count, row);
    encode_numbers(record->clearances, record->clearance_count, row);
}

void drape_record_decode(row_reader *reader, drape_record *record) {
    row_get_text(reader, record->mesh, sizeof record->mesh);
    record->settled = row_get_bool(reader);
    record->median_strain = row_get_double(reader);
    record->p95_strain = row_get_double(reader);
    record->max_strain = row_get_double(reader);
    record->inside_body = row_get_u32(reader);
    record->self_crossings = row_get_u32(reader);
    record->warnings = row_get_new_array(reader, &record->warning_count, sizeof *record->warnings);
    for (uint32_t i = 0; i < record->warning_count; i++) {
        decode_warning(reader, &record->warnings[i]);
    }
    record->strains = decode_numbers(reader, &record->strain_count);
    record->clearances = decode_numbers(reader, &record->clearance_count);
}
