/* Prints as JSON what the DXF reader finds in its standard input, for comparing with ezdxf.
 * usage: print_dxf sew|cut [SIZE] */
#include "formats/patterns/drawing.h"

#include <stdio.h>

static void print_points(const void *items, size_t count, size_t item_size) {
    printf("[");
    for (size_t i = 0; i < count; i++) {
        const sv_vec2 *point = (const sv_vec2 *)((const char *)items + i * item_size);
        printf("%s[%.17g,%.17g]", i > 0 ? "," : "", point->x, point->y);
    }
    printf("]");
}

static void print_ring(const sv_array *ring) {
    print_points(ring->items, ring->count, sizeof(sv_drawn_point));
}

static void print_rings(const char *key, const sv_array *rings) {
    printf(",\"%s\":[", key);
    for (size_t i = 0; i < rings->count; i++) {
        printf("%s", i > 0 ? "," : "");
        print_ring((const sv_array *)rings->items + i);
    }
    printf("]");
}

static void print_piece(const sv_drawn_piece *piece) {
    printf("{\"name\":\"%s\",\"copies\":[%u,%u],\"outline\":", piece->name, piece->copies,
           piece->mirrored_copies);
    print_ring(&piece->outline);
    print_rings("holes", &piece->holes);
    print_rings("lines", &piece->lines);
    printf(",\"notches\":");
    print_points(piece->notches.items, piece->notches.count, sizeof(sv_vec2));
    printf(",\"corners\":[");
    for (size_t i = 0, count = 0; i < piece->outline.count; i++) {
        if (((const sv_drawn_point *)piece->outline.items)[i].is_corner) {
            printf("%s%zu", count++ > 0 ? "," : "", i);
        }
    }
    printf("]}");
}

int main(int argc, char **argv) {
    static char bytes[1 << 22];
    sv_drawing_request request = {.bytes = bytes,
                                  .size = fread(bytes, 1, sizeof bytes, stdin),
                                  .use_cut_line = argc > 1 && strcmp(argv[1], "cut") == 0,
                                  .size_name = argc > 2 ? argv[2] : NULL,
                                  .max_points = 1000000};
    sv_drawing drawing = {0};
    sv_error error;
    sv_status status = sv_dxf_read(&request, &drawing, &error);
    if (status == SV_OK) {
        printf("{\"metres\":%g,\"warnings\":%zu,\"pieces\":[", drawing.metres,
               drawing.warnings.count);
        for (size_t i = 0; i < drawing.pieces.count; i++) {
            printf("%s", i > 0 ? ",\n" : "");
            print_piece((const sv_drawn_piece *)drawing.pieces.items + i);
        }
        printf("]}\n");
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    sv_drawing_free(&drawing);
    return status != SV_OK;
}
