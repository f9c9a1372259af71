#include "formats/patterns/drawing.h"

#include <stdarg.h>
#include <stdio.h>

sv_drawn_piece *sv_drawing_add_piece(sv_drawing *drawing, const char *name) {
    size_t size = strlen(name) + 1;
    sv_drawn_piece piece = {.name = malloc(size), .copies = 1};
    if (piece.name == NULL || !array_push(&drawing->pieces, &piece, sizeof piece)) {
        free(piece.name);
        return NULL;
    }
    memcpy(piece.name, name, size);
    return (sv_drawn_piece *)drawing->pieces.items + drawing->pieces.count - 1;
}

bool sv_drawing_warn(sv_drawing *drawing, const char *code, const char *format, ...) {
    sv_drawn_warning warning = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.detail, sizeof warning.detail, format, arguments);
    va_end(arguments);
    return array_push(&drawing->warnings, &warning, sizeof warning);
}

static void free_rings(sv_array *rings) {
    for (size_t i = 0; i < rings->count; i++) {
        free(((sv_array *)rings->items)[i].items);
    }
    free(rings->items);
}

void sv_drawing_free(sv_drawing *drawing) {
    for (size_t i = 0; i < drawing->pieces.count; i++) {
        sv_drawn_piece *piece = (sv_drawn_piece *)drawing->pieces.items + i;
        free(piece->name);
        free(piece->outline.items);
        free_rings(&piece->holes);
        free_rings(&piece->lines);
        free(piece->notches.items);
    }
    for (size_t i = 0; i < drawing->sizes.count; i++) {
        free(((char **)drawing->sizes.items)[i]);
    }
    free(drawing->sizes.items);
    free(drawing->size);
    free(drawing->pieces.items);
    free(drawing->stitches.items);
    free(drawing->warnings.items);
    *drawing = (sv_drawing){0};
}
