/* Cleaning, unfolding and notching drawn pieces, in millimetres. */
#include "formats/patterns/shape.h"
#include "support/suite.h"

#include <stdio.h>

static sv_drawing drawing;
static sv_shape shape;

/* From text such as "0,0* 10,0": a star marks a corner. */
static void fill_ring(sv_array *ring, const char *text) {
    for (char *at = (char *)text; *at != '\0';) {
        sv_drawn_point point;
        point.at.x = strtod(at, &at);
        point.at.y = strtod(at + 1, &at);
        point.is_corner = *at == '*';
        at += point.is_corner;
        ck_assert(array_push(ring, &point, sizeof point));
    }
}

static sv_drawn_piece *draw(const char *outline, bool is_folded_at_zero) {
    sv_drawn_piece *piece = sv_drawing_add_piece(&drawing, "piece");
    fill_ring(&piece->outline, outline);
    piece->has_fold = is_folded_at_zero;
    piece->fold[1] = (sv_vec2){0, 7};
    return piece;
}

static void add_notch(sv_drawn_piece *piece, double x, double y) {
    ck_assert(array_push(&piece->notches, &(sv_vec2){x, y}, sizeof(sv_vec2)));
}

static sv_status make_shape(const sv_drawn_piece *piece) {
    return sv_shape_make(piece, &(sv_shape_request){.scale = 1, .millimetre = 1}, &shape, NULL);
}

/* As fill_ring reads it, with "n" after a notch. */
static void assert_ring(const sv_array *rings, size_t index, const char *wanted) {
    ck_assert_uint_lt(index, rings->count);
    const sv_array *ring = (const sv_array *)rings->items + index;
    char text[1000] = "";
    for (size_t i = 0; i < ring->count; i++) {
        sv_shape_point point = ((const sv_shape_point *)ring->items)[i];
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%g,%g%s%s", i > 0 ? " " : "",
                 point.at.x + 0.0, point.at.y + 0.0, point.is_corner ? "*" : "",
                 point.is_notch ? "n" : "");
    }
    ck_assert_str_eq(text, wanted);
}

static void free_both(void) {
    sv_shape_free(&shape);
    sv_drawing_free(&drawing);
}

#define SQUARE "0,0* 90,0* 90,90* 0,90*"

static const struct {
    const char *drawn;
    bool is_folded;
    const char *outline;
} OUTLINES[] = {
    {"0,0 90,0 90,90 0,90", false, SQUARE},
    {"0,0 0,90 90,90 90,0 0,0", false, SQUARE},
    {"0,0 0,0 90,0 90,0.01 90,90 0,90 0.02,0", false, SQUARE},
    {"0,0* 95,0* 90,0 90,90* 0,90*", false, SQUARE},
    {"0,0 90,0 90,90 0,90 0,0 -40,-40", false, SQUARE},
    {"-40,-40 0,0 90,0 90,90 0,90 0,0", false, SQUARE},
    {"0,0* 40,0* 90,0 90,90* 0,90", false, "0,0* 40,0* 90,0 90,90* 0,90"},
    /* A notch that is cut into the outline goes, and a slit stays. */
    {"0,0 40,0 40,5 40,0 90,0 0,90", false, "0,0* 40,0 90,0* 0,90*"},
    {"0,0 40,0 40,30 40.01,0 90,0 0,90", false, "0,0* 40,0* 40,30* 40,0* 90,0* 0,90*"},
    /* A smooth hem has no corner on the fold, and a V-neck has one. */
    {"0,0* 50,2* 50,90* 0,60* 0,30*", true, "0,0 50,2* 50,90* 0,60* -50,90* -50,2*"},
    {"50,90 50,2 0.3,0 0,60", true, "0,0 50,2* 50,90* 0,60* -50,90* -50,2*"},
    {"-50,0 50,0 50,90 -50,90", true, "-50,0* 50,0* 50,90* -50,90*"},
};

START_TEST(an_outline_is_cleaned_and_unfolded) {
    ck_assert_int_eq(make_shape(draw(OUTLINES[_i].drawn, OUTLINES[_i].is_folded)), SV_OK);
    assert_ring(&shape.rings, 0, OUTLINES[_i].outline);
    free_both();
}

START_TEST(unfolding_mirrors_holes_lines_and_notches) {
    sv_drawn_piece *piece = draw("0,0 50,0 50,90 0,90 0,70 10,60 0,50", true);
    fill_ring(sv_shape_add_ring(&piece->holes), "20,20 30,20 30,30");
    fill_ring(sv_shape_add_ring(&piece->lines), "5,5 9,9");
    fill_ring(sv_shape_add_ring(&piece->lines), "0,5 0,9");
    add_notch(piece, 50, 40);
    add_notch(piece, 0.2, 90);
    ck_assert_int_eq(make_shape(piece), SV_OK);
    ck_assert_uint_eq(shape.rings.count, 4);
    assert_ring(&shape.rings, 0, "0,0 50,0* 50,40n 50,90* 0,90n -50,90* -50,40n -50,0*");
    assert_ring(&shape.rings, 1, "0,70* -10,60* 0,50* 10,60*");
    assert_ring(&shape.rings, 3, "-20,20* -30,30* -30,20*");
    ck_assert_uint_eq(shape.lines.count, 3);
    assert_ring(&shape.lines, 2, "-5,5 -9,9");
    free_both();
}

START_TEST(notches_go_to_the_nearest_place_once) {
    sv_drawn_piece *piece = draw("0,0 90,0 90,90 0,90", false);
    add_notch(piece, 30, 0);
    add_notch(piece, 30.2, -20);
    add_notch(piece, 36, 0);
    add_notch(piece, 90, 89.5);
    add_notch(piece, 0, 10);
    add_notch(piece, 500, 500);
    ck_assert_int_eq(make_shape(piece), SV_OK);
    assert_ring(&shape.rings, 0, "0,0* 30,0n 36,0n 90,0* 90,90*n 0,90* 0,10n");
    ck_assert_uint_eq(shape.stray_notches, 1);
    free_both();
}

static const char *const UNUSABLE[] = {"", "0,0 9,0 20,0", "0,0 9,0 nan,9", "0,0 9,0 1e12,9"};

START_TEST(an_unusable_outline_is_refused) {
    ck_assert_int_eq(make_shape(draw(UNUSABLE[_i], false)), SV_INVALID_PATTERN);
    free_both();
}

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, an_outline_is_cleaned_and_unfolded, OUTLINES);
    tcase_add_test(tests, unfolding_mirrors_holes_lines_and_notches);
    tcase_add_test(tests, notches_go_to_the_nearest_place_once);
    ADD_TABLE_TEST(tests, an_unusable_outline_is_refused, UNUSABLE);
}
