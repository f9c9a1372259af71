#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "formats/text/ascii.h"
#include "support/dxf_files.h"

static void digest_ring(digest *answer, const sv_array *ring) {
    for (size_t i = 0; i < ring->count; i++) {
        const sv_drawn_point *point = (const sv_drawn_point *)ring->items + i;
        digest_add(answer, &point->at, 1, sizeof point->at);
        digest_add(answer, &point->is_corner, 1, sizeof point->is_corner);
    }
}

static sv_status read_drawing(const void *input, digest *answer, sv_error *error) {
    sv_drawing drawing = {0};
    sv_status status = sv_dxf_read(input, &drawing, error);
    for (size_t i = 0; i < drawing.pieces.count && status == SV_OK; i++) {
        const sv_drawn_piece *piece = (const sv_drawn_piece *)drawing.pieces.items + i;
        size_t counts[] = {piece->holes.count, piece->lines.count, drawing.warnings.count};
        digest_add(answer, piece->name, strlen(piece->name), 1);
        digest_add(answer, counts, 1, sizeof counts);
        digest_add(answer, piece->notches.items, piece->notches.count, sizeof(sv_vec2));
        digest_ring(answer, &piece->outline);
    }
    sv_drawing_free(&drawing);
    return status;
}

static void sweep_dxf(sv_span file, const char *size) {
    sweep(read_drawing, &(sv_drawing_request){file.start, file.size, size, .max_points = 100000});
}

START_TEST(dxf_files) {
    sv_span style = load_dxf("tests/fuzz/patterns/dxf/style.dxf");
    sv_span plain = load_dxf("tests/fuzz/patterns/dxf/curves.dxf");
    sweep_dxf(style, "L");
    sweep_dxf(plain, NULL);
    /* Internal lines that must grow to be closed. */
    sweep_dxf(span_of(DRAWING(PIECE("A", "M", BOX(1, 0, 0, 9, 9) RING(8, XY(1, 1) XY(2, 1))), "")),
              NULL);
    sweep_dxf(span_of(MODEL(BOX(0, 0, 0, 9, 9) RING(0, XY(1, 1) XY(2, 1)))), NULL);
    free((char *)style.start);
    free((char *)plain.start);
}
END_TEST

void add_dxf_sweeps(TCase *tests) {
    tcase_add_test(tests, dxf_files);
}
