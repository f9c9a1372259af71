/* AAMA and ASTM files. */
#include "formats/text/ascii.h"
#include "support/dxf_files.h"
#include "support/suite.h"

#define SQUARE BOX(1, 0, 0, 100, 100)
#define SINGLE(entities) DRAWING(PIECE("A", "M", entities), "")
#define NEST(sample, large) DRAWING(PIECE("A", "M", sample) PIECE("A", "L", large), "")
#define CORNERS " (0 0) (100 0) (100 100) (0 100)"

static const struct {
    const char *file, *size, *wanted;
} STYLES[] = {
    /* keys in any case and spacing, and texts without content */
    {DRAWING(
         BLOCK("b", ENTITY(TEXT, 1) TEXT("") TEXT("PIECE  NAME :Back ") TEXT("quantity:0") SQUARE),
         ""),
     NULL, "Back: 10000 cut 0+0;"},
    {SINGLE(SQUARE TEXT("Quantity: 3")), NULL, "A: 10000 cut 2+1;"},
    {SINGLE(SQUARE TEXT("Quantity: 2, 0")), NULL, "A: 10000 cut 2+0;"},
    /* blocks without names, which lie on top of each other */
    {DRAWING(BLOCK("A", SQUARE) BLOCK("B", SQUARE) BLOCK("C", BOX(1, 10, 10, 20, 20)),
             INSERT("A") INSERT("B") INSERT("C")),
     NULL, "A: 10000;B: 10000;C: 100;"},
    {DRAWING(BLOCK("A", SQUARE TEXT("Quantity: 2")), INSERT("A")), NULL, "A: 10000 cut 1+1;"},
    /* a chain in any order and direction, with a repeated point */
    {SINGLE(OPEN(1, XY(0, 0) XY(100, 0) XY(100, 0)) LINE(1, 0, 100, 100, 100)
                LINE(1, 100, 100, 100, 0) LINE(1, 0, 0, 0, 100) POINT(2, 0, 0)),
     NULL, "A: 10000" CORNERS ";"},
    /* the turn point of an internal line is no corner */
    {SINGLE(RING(1, XY(0, 0) XY(50, 0) XY(100, 0) XY(100, 100) XY(50, 100) XY(0, 100))
                LINE(8, 50, 0, 50, 100) POINT(2, 50, 0) POINT(2, 50, 100) POINT(2, 50, 100)),
     NULL, "A: 10000 (0 0) (100 0) (100 100) (50 100) (0 100) line of 2;"},
    /* a curve point is none, however sharp */
    {SINGLE(SQUARE POINT(2, 0, 0) POINT(3, 100, 0)), NULL, "A: 10000 (0 0) (100 100) (0 100);"},
    /* the validation curve, only where it is denser */
    {SINGLE(SQUARE RING(84, XY(0, 0) XY(50, -2) XY(100, 0) XY(100, 100) XY(0, 100))), NULL,
     "A: 10100;"},
    {SINGLE(RING(1, XY(0, 0) XY(50, -2) XY(100, 0) XY(100, 100) XY(0, 100))
                BOX(84, 0, 0, 100, 100)),
     NULL, "A: 10100;"},
    {SINGLE(SQUARE LINE(8, 9, 9, 20, 9) OPEN(85, XY(9, 9) XY(15, 8) XY(20, 9))), NULL,
     "A: 10000 line of 3;"},
    /* sew lines: whole, open along the fold, partial, and a pocket's */
    {SINGLE(SQUARE BOX(14, 10, 10, 90, 90)), NULL, "A: 6400;"},
    {SINGLE(SQUARE OPEN(14, XY(0, 10) XY(90, 10) XY(90, 90) XY(0, 90)) LINE(6, 0, 0, 0, 100)), NULL,
     "A: 7200 fold;"},
    {SINGLE(SQUARE OPEN(14, XY(0, 10) XY(90, 10) XY(90, 90))), NULL, "A: 10000; cut_line_used"},
    {SINGLE(SQUARE BOX(14, 10, 10, 30, 30)), NULL, "A: 10000; cut_line_used"},
    {SINGLE(SQUARE LINE(6, 50, 0, 50, 100)), NULL, "A: 10000; fold_ignored"},
    /* cut-outs, one of which leaves the piece */
    {SINGLE(SQUARE BOX(11, 10, 10, 20, 20) BOX(11, 90, 10, 110, 20) BOX(1, 40, 40, 60, 60)), NULL,
     "A: 10000 hole 100 hole 400 line of 5;"},
    {SINGLE(SQUARE POINT(4, 30, -20) LINE(80, 50, 95, 50, 100)
                OPEN(4, XY(0, 40) XY(5, 42) XY(0, 44))),
     NULL, "A: 10000 notch 30 -20 notch 50 100 notch 0 42;"},
    /* no texts at all, and an insert with an offset */
    {DRAWING(BLOCK("cuff", SQUARE LINE(7, 5, 5, 5, 9) POINT(4, 50, 0)),
             INSERT("CUFF") XY(7, 0) INSERT("gone")),
     NULL, "cuff: 10000 notch 57 0 grain 0 4; block_missing"},
    /* another size inherits by the order of its points */
    {NEST(RING(1, XY(0, 0) XY(50, 0) XY(100, 0) XY(100, 100) XY(0, 100)) POINT(2, 50, 0)
              POINT(4, 75, 0) LINE(6, 0, 0, 0, 100) LINE(7, 5, 5, 5, 9) TEXT("Quantity: 1,1"),
          RING(1, XY(0, 0) XY(20, 0) XY(120, 0) XY(120, 100) XY(0, 100))),
     "l", "A: 12000 (0 0) (20 0) (120 0) (120 100) (0 100) notch 70 0 grain 0 4 cut 1+1 fold;"},
    /* or by its joints, or by its sharp turns, or not at all */
    {NEST(LINE(1, 0, 0, 50, 0) OPEN(1, XY(50, 0) XY(100, 0) XY(0, 100) XY(0, 0)) POINT(2, 50, 0),
          OPEN(1, XY(0, 0) XY(5, 0) XY(20, 0)) OPEN(1, XY(20, 0) XY(100, 0) XY(0, 100) XY(0, 0))),
     "L", "A: 5000 (0 0) (20 0) (100 0) (0 100);"},
    {NEST(SQUARE POINT(4, 100, 50), RING(1, XY(0, 0) XY(9, 0) XY(200, 0) XY(200, 80) XY(0, 80))),
     "L", "A: 16000 notch 200 40;"},
    {NEST(SQUARE POINT(4, 100, 0), RING(1, XY(0, 0) XY(40, 0) XY(0, 30))), "L",
     "A: 600 notch 30 0; notches_estimated"},
    /* without a sample size, it is the one with turn points */
    {NEST(BOX(1, 0, 0, 9, 9), SQUARE POINT(2, 0, 0)), NULL, "A: 10000" CORNERS ";"},
    {DRAWING(PIECE("A", "M", SQUARE) PIECE("A", "L", BOX(1, 0, 0, 9, 9)), TEXT("SAMPLE SIZE: L")),
     NULL, "A: 81;"},
    /* sizes in the names, two pieces of one name, and pieces that lack the size */
    {DRAWING(PIECE("A_M", "M", SQUARE) PIECE("A_L", "L", BOX(1, 0, 0, 9, 9)), ""), "L", "A: 81;"},
    {DRAWING(PIECE("A", "M", SQUARE) PIECE("A", "M", SQUARE TEXT("Quantity: 2"))
                 PIECE("A", "L", BOX(1, 0, 0, 9, 9)) PIECE("A", "L", BOX(1, 0, 0, 8, 8)),
             ""),
     "L", "A: 81;A: 64 cut 1+1;"},
    {DRAWING(PIECE("A", "M", SQUARE) PIECE("A", "S", SQUARE) PIECE("B", "M", SQUARE)
                 PIECE("C", "L", SQUARE),
             ""),
     "L", "B: 10000;C: 10000; size_missing size_missing"},
    /* refusals */
    {NEST(SQUARE, SQUARE), "XL", "line -1: the file has no size \"XL\"; its sizes are M, L"},
    {SINGLE(OPEN(1, XY(0, 0) XY(9, 0) XY(9, 9)) BOX(1, 5, 1, 6, 2)), NULL,
     "line 5: the outline of piece \"A\", on layer 1 of block \"A_M\", is open; join its ends"},
    {SINGLE(TEXT("Quantity: 1e9") SQUARE), NULL,
     "line 26: the quantity of piece \"A\" is \"1e9\", but must be a whole number up to 1000, or "
     "two of them as in \"1,1\""},
};

START_TEST(styles_give_their_pieces) {
    ck_assert_str_eq(describe_dxf(span_of(STYLES[_i].file), STYLES[_i].size), STYLES[_i].wanted);
}
END_TEST

static const char *const SIZES[] = {"S", "M", "L"};

static sv_pattern *read_t_shirt(const char *size) {
    sv_span file = load_dxf("api/examples/t-shirt.dxf");
    sv_pattern_options *options = NULL;
    sv_pattern *pattern = NULL;
    ck_assert_int_eq(sv_pattern_options_create(&options, NULL), SV_OK);
    sv_pattern_options_set_size(options, size);
    ck_assert_int_eq(sv_pattern_read(file.start, file.size, options, NULL, &pattern, NULL), SV_OK);
    sv_pattern_options_destroy(options);
    free((char *)file.start);
    return pattern;
}

START_TEST(the_t_shirt_has_the_same_marks_in_every_size) {
    static const uint32_t CORNER_COUNTS[] = {8, 8, 4};
    static const uint32_t NOTCH_COUNTS[] = {4, 6, 4};
    sv_pattern *pattern = read_t_shirt(SIZES[_i]);
    uint32_t count = 0;
    sv_pattern_panels(pattern, &count);
    ck_assert_uint_eq(count, 4);
    ck_assert_uint_eq(sv_pattern_warning_count(pattern), 0);
    ck_assert_uint_eq(sv_pattern_size_count(pattern), 3);
    ck_assert_str_eq(sv_pattern_chosen_size(pattern), SIZES[_i]);
    for (uint32_t i = 0; i < 3; i++) {
        sv_piece_corners(sv_pattern_piece(pattern, i), &count);
        ck_assert_uint_eq(count, CORNER_COUNTS[i]);
        sv_piece_notches(sv_pattern_piece(pattern, i), &count);
        ck_assert_uint_eq(count, NOTCH_COUNTS[i]);
    }
    sv_pattern_destroy(pattern);
}
END_TEST

/* Sides are counted from the hem, which is 0. */
static double side_length(const sv_drawing *drawing, size_t piece, int wanted) {
    const sv_array *outline = &((const sv_drawn_piece *)drawing->pieces.items)[piece].outline;
    const sv_drawn_point *points = outline->items;
    double length = 0;
    int side = -1;
    for (size_t i = 0; i < outline->count; i++) {
        sv_vec2 next = points[(i + 1) % outline->count].at;
        side += points[i].is_corner;
        length += side == wanted ? hypot(next.x - points[i].at.x, next.y - points[i].at.y) : 0;
    }
    ck_assert_double_gt(length, 0);
    return length;
}

START_TEST(the_t_shirts_seams_match) {
    enum {
        FRONT,
        BACK,
        SLEEVE
    };
    enum {
        SIDE = 1,
        ARMHOLE = 2,
        CAP = 2,
        SHOULDER = 3,
        OTHER_SIDE = 3
    };
    sv_span file = load_dxf("api/examples/t-shirt.dxf");
    sv_drawing d;
    ck_assert_int_eq(read_dxf(file, SIZES[_i], &d, NULL), SV_OK);
    ASSERT_NEAR(side_length(&d, FRONT, SIDE), side_length(&d, BACK, SIDE), 0.1);
    ASSERT_NEAR(side_length(&d, FRONT, SHOULDER), side_length(&d, BACK, SHOULDER), 0.1);
    ASSERT_NEAR(side_length(&d, SLEEVE, SIDE), side_length(&d, SLEEVE, OTHER_SIDE), 0.1);
    ASSERT_NEAR(side_length(&d, SLEEVE, CAP),
                side_length(&d, FRONT, ARMHOLE) + side_length(&d, BACK, ARMHOLE), 0.1);
    sv_drawing_free(&d);
    free((char *)file.start);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, styles_give_their_pieces, STYLES);
    ADD_TABLE_TEST(tests, the_t_shirt_has_the_same_marks_in_every_size, SIZES);
    ADD_TABLE_TEST(tests, the_t_shirts_seams_match, SIZES);
}
