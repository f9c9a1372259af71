#include "support/dxf_files.h"

#include "formats/patterns/dxf/rings.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_FILE_SIZE = 1 << 16
};

static char description[4096];

sv_status read_dxf(sv_span file, const char *size, sv_drawing *drawing, sv_error *error) {
    char *copy = malloc(file.size + (file.size == 0));
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, file.start, file.size);
    sv_drawing_request request = {copy, file.size, size, .max_points = 100000};
    *drawing = (sv_drawing){0};
    sv_status status = sv_dxf_read(&request, drawing, error);
    free(copy);
    return status;
}

__attribute__((format(printf, 1, 2))) static void append(const char *format, ...) {
    size_t length = strlen(description);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description + length, sizeof description - length, format, arguments);
    va_end(arguments);
}

static void describe_piece(const sv_drawn_piece *piece) {
    append("%s: %.0f", piece->name, sv_ring_area(&piece->outline));
    for (size_t i = 0; i < piece->outline.count; i++) {
        sv_drawn_point point = dxf_points(&piece->outline)[i];
        if (point.is_corner) {
            append(" (%g %g)", point.at.x, point.at.y);
        }
    }
    for (size_t i = 0; i < piece->notches.count; i++) {
        sv_vec2 notch = ((const sv_vec2 *)piece->notches.items)[i];
        append(" notch %g %g", notch.x, notch.y);
    }
    for (size_t i = 0; i < piece->holes.count; i++) {
        append(" hole %.0f", sv_ring_area((const sv_array *)piece->holes.items + i));
    }
    for (size_t i = 0; i < piece->lines.count; i++) {
        append(" line of %zu", ((const sv_array *)piece->lines.items)[i].count);
    }
    if (piece->grain.x != 0 || piece->grain.y != 0) {
        append(" grain %g %g", piece->grain.x, piece->grain.y);
    }
    if (piece->copies != 1 || piece->mirrored_copies != 0) {
        append(" cut %u+%u", piece->copies, piece->mirrored_copies);
    }
    append("%s;", piece->has_fold ? " fold" : "");
}

const char *describe_dxf(sv_span file, const char *size) {
    sv_drawing drawing;
    sv_error error;
    description[0] = '\0';
    if (read_dxf(file, size, &drawing, &error) != SV_OK) {
        append("line %d: %s", (int)error.line, error.message);
    } else {
        for (size_t i = 0; i < drawing.pieces.count; i++) {
            describe_piece((const sv_drawn_piece *)drawing.pieces.items + i);
        }
        for (size_t i = 0; i < drawing.warnings.count; i++) {
            append(" %s", ((const sv_drawn_warning *)drawing.warnings.items)[i].code);
        }
    }
    sv_drawing_free(&drawing);
    return description;
}

sv_span load_dxf(const char *path) {
    FILE *stream = fopen(path, "rb");
    char *text = calloc(MAX_FILE_SIZE + 1, 1);
    ck_assert(stream != NULL && text != NULL);
    size_t size = fread(text, 1, MAX_FILE_SIZE, stream);
    fclose(stream);
    ck_assert_uint_lt(size, MAX_FILE_SIZE);
    return (sv_span){text, size};
}
