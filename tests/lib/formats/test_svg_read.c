/* The SVG reader, and the nesting of a plain drawing's outlines. */
#include "formats/patterns/nesting.h"
#include "support/suite.h"

#include <stdio.h>

#define PI 3.141592653589793
#define PAGE(body) "<svg width='1000mm' height='1000mm' viewBox='0 0 1000 1000'>" body "</svg>"
#define SQUARE "<rect width='100' height='100'/>"
#define PATH(data) "<path d='" data "'/>"

enum {
    MAX_POINTS = 100000,
    FILE_SIZE = 8192
};

static sv_drawing drawing;
static sv_error error;

static sv_status read_bytes(const char *bytes, size_t size, bool use_cut_line) {
    sv_drawing_free(&drawing);
    sv_drawing_request request = {bytes, size, .use_cut_line = use_cut_line,
                                  .max_points = MAX_POINTS};
    return sv_svg_read(&request, &drawing, &error);
}

static void read_text(const char *text) {
    ck_assert(sv_svg_detect(text, strlen(text)));
    REQUIRE(read_bytes(text, strlen(text), false) == SV_OK, "%s", error.message);
}

static size_t load(const char *name, char text[FILE_SIZE]) {
    char path[100];
    snprintf(path, sizeof path, "tests/fuzz/patterns/svg/%s", name);
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    size_t size = fread(text, 1, FILE_SIZE - 1, file);
    fclose(file);
    text[size] = '\0';
    return size;
}

static const sv_drawn_piece *piece(size_t index) {
    ck_assert_uint_lt(index, drawing.pieces.count);
    return (const sv_drawn_piece *)drawing.pieces.items + index;
}

static double area_of(size_t index) {
    return sv_ring_area(&piece(index)->outline);
}

static int corners_of(size_t index) {
    int count = 0;
    for (size_t i = 0; i < piece(index)->outline.count; i++) {
        count += ((const sv_drawn_point *)piece(index)->outline.items)[i].is_corner;
    }
    return count;
}

static bool has_warning(const char *code) {
    for (size_t i = 0; i < drawing.warnings.count; i++) {
        if (strcmp(((const sv_drawn_warning *)drawing.warnings.items)[i].code, code) == 0) {
            return true;
        }
    }
    return false;
}

static const struct {
    const char *text;
    double area;
    int corners;
} SHAPES[] = {
    {PAGE(PATH("M0 0H100V50H0Z")), 5000, 4},
    {PAGE(PATH("m10,10 1e2,0 0,.5e2-100-0z")), 5000, 4},
    {PAGE(PATH("M0 0 50 0 100 0 100 50 0 50 0 0")), 5000, 4},
    {PAGE(PATH("m0 0h100v50h-100l0-50.001z")), 5000, 4},
    {PAGE(PATH("M0 0Q50 60 100 0z")), 2000, 2},
    {PAGE(PATH("M0 0q25 30 50 0t50 0V-100H0z")), 10000, 4},
    {PAGE(PATH("M0 0C0 50 100 50 100 0S0-50 0 0")), 6000, 0},
    {PAGE(PATH("M0 0c0 50 100 50 100 0s-100-50-100 0")), 6000, 0},
    {PAGE(PATH("M0 0a50 50 0 01100 0z")), 1250 * PI, 2},
    {PAGE(PATH("M0 0A1 1 0 0 0 100 0z")), 1250 * PI, 2},
    {PAGE(PATH("M0 0h50a50 50 0 1 0-50 50z")), 1875 * PI, 3},
    {PAGE(PATH("M0 0a50 20 90 0 0 0 100z")), 500 * PI, 2},
    {PAGE("<circle r='50'/>"), 2500 * PI, 0},
    {PAGE("<ellipse rx='50' ry='2%'/>"), 1000 * PI, 0},
    {PAGE("<rect width='100' height='1in' rx='10'/>"), 9200 + 100 * PI, 0},
    {PAGE("<polygon points='0,0 100,0 0,100'/>"), 5000, 3},
    {PAGE("<line x2='100'/><line y2='100'/><polyline points='100,0 100,100 0,100'/>"), 10000, 4},
    {PAGE("<g transform='scale(2,3) skewX(20)'><g transform='matrix(0 1 2 0 5 5)'>" SQUARE
          "</g></g>"),
     120000, 4},
    {PAGE("<svg width='200' height='400' viewBox='0 0 100 100'>" SQUARE "</svg>"), 40000, 4},
    {PAGE("<svg width='200' height='400' viewBox='0 0 100 100' preserveAspectRatio='none'>" SQUARE
          "</svg>"),
     80000, 4},
    {PAGE("<use href='#a' transform='scale(2)'/><defs><g id='a'>" SQUARE "</g></defs>"), 40000, 4},
    {PAGE("<switch><foreignObject/><g>" SQUARE "</g><circle r='300'/></switch>"), 10000, 4},
    {PAGE(SQUARE SQUARE), 10000, 4},
    {"\n <?xml version='1.0'?><!-- > --><s:svg><s:rect width='9' height='9'/></s:svg>", 81, 4},
};

START_TEST(shapes_have_their_area_and_corners) {
    read_text(SHAPES[_i].text);
    ck_assert_uint_eq(drawing.pieces.count, 1);
    ASSERT_NEAR(area_of(0), SHAPES[_i].area, 1e-3 * SHAPES[_i].area);
    ck_assert_int_eq(corners_of(0), SHAPES[_i].corners);
}

START_TEST(y_points_up_and_transforms_apply_from_the_right) {
    read_text(PAGE("<path transform='translate(5 7) rotate(90 10 0)' d='M20 0h30v10z'/>"));
    const sv_drawn_point *points = piece(0)->outline.items;
    ASSERT_NEAR(points[0].at.x, 15, 1e-9);
    ASSERT_NEAR(points[0].at.y, -17, 1e-9);
    ASSERT_NEAR(points[2].at.x, 5, 1e-9);
    ASSERT_NEAR(points[2].at.y, -47, 1e-9);
}

static const struct {
    const char *root;
    double metres;
} UNITS[] = {
    {"width='900mm' height='600mm' viewBox='0 0 450 300'", 0.002},
    {"width='10in' viewBox='0,0,720,500'", 0.0254 / 72},
    {"height='500pt' viewBox='0 0 720 500'", 0.0254 / 72},
    {"style='width:50cm;height:90cm' viewBox='0 0 500 500'", 0.001},
    {"width='210mm' height='297mm'", 0.0254 / 96},
    {"width='500px' height='500' viewBox='0 0 500 500'", 0},
    {"width='100%' height='100%' viewBox='0 0 500 500'", 0},
    {"", 0},
};

START_TEST(only_a_physical_page_states_a_unit) {
    char text[300];
    snprintf(text, sizeof text, "<svg %s>" SQUARE "</svg>", UNITS[_i].root);
    read_text(text);
    ASSERT_NEAR(drawing.metres, UNITS[_i].metres, 1e-15);
    ASSERT_NEAR(area_of(0), 10000, 1e-6);
}

#define LARGE "<circle r='400'/>"
static const char *const UNDRAWN[] = {
    PAGE(SQUARE "<g display='none'>" LARGE "</g>"),
    PAGE(SQUARE "<g style='fill:red; DISPLAY : none !important'>" LARGE "</g>"),
    PAGE(SQUARE "<g opacity='0'>" LARGE "</g>"),
    PAGE("<g visibility='hidden'>" LARGE "<g visibility='visible'>" SQUARE "</g></g>"),
    PAGE("<style>/* a */ .a,.b{display:none;}</style>" SQUARE "<g class='c b'>" LARGE "</g>"),
    PAGE("<style>@media print{.b{fill:red;display:none}}</style><g class='b'>" SQUARE "</g>"),
    PAGE(SQUARE "<clipPath>" LARGE "</clipPath><marker>" LARGE "</marker><mask>" LARGE "</mask>"),
    PAGE(SQUARE "<symbol>" LARGE "</symbol><other:g>" LARGE "</other:g>"),
    PAGE(SQUARE "<g id='text12' aria-label='O'>" LARGE "</g>"),
    PAGE(SQUARE "<circle cx='500' r='0.9'/>"),
};

START_TEST(what_is_hidden_or_lettering_is_no_piece) {
    read_text(UNDRAWN[_i]);
    ck_assert_uint_eq(drawing.pieces.count, 1);
    ASSERT_NEAR(area_of(0), 10000, 1e-6);
}

static const char *const NAMES[][2] = {
    {PAGE("<circle r='9' id='a' inkscape:label='Left &amp; right'/>"), "Left & right"},
    {PAGE("<g id='Front'><circle r='9' id='path12-3'/></g>"), "Front"},
    {PAGE("<g id='Layer_1'><circle r='9' id='path12'/></g>"), "path12"},
    {PAGE("<circle r='9' id='Back-yoke' serif:id='Back yoke'/>"), "Back yoke"},
    {PAGE("<circle r='9' id='_x31_st'/>"), "1st"},
    {PAGE("<circle r='9'><title>Cuff</title></circle>"), "Cuff"},
    {PAGE("<defs><circle r='9' id='a'/></defs><use id='b' href='#a'/>"), "b"},
    {PAGE("<circle r='9' id='\xC4rmel'/>"), "\xC3\x84rmel"},
    {PAGE(SQUARE), "piece"},
};

START_TEST(a_piece_has_the_nearest_chosen_name) {
    read_text(NAMES[_i][0]);
    ck_assert_str_eq(piece(0)->name, NAMES[_i][1]);
}

START_TEST(only_an_outline_of_the_same_path_is_a_hole) {
    read_text(PAGE(
        PATH("M20 20h40v40H20z M0 0h200v100H0z M30 30h20v20H30z") "<circle cx='100' cy='50' "
                                                                  "r='9'/><circle cx='200' cy='50' "
                                                                  "r='2'/>" PATH("M150 0v100")));
    ck_assert_uint_eq(drawing.pieces.count, 2);
    ck_assert_uint_eq(piece(0)->holes.count, 1);
    ck_assert_uint_eq(piece(0)->lines.count, 3);
    ASSERT_NEAR(area_of(1), 400, 1e-9);
    ck_assert_uint_eq(drawing.warnings.count, 0);
}

START_TEST(a_piece_may_lie_in_the_bay_of_another) {
    read_text(PAGE(PATH("M0 0h300v300h-50V50H50v250H0z") PATH("M50 50h100v100H50z")));
    ck_assert_uint_eq(drawing.pieces.count, 2);
}

static const struct {
    const char *text;
    double area;
    const char *warning;
} FRAMES[] = {
    {PAGE("<rect width='100%' height='100%'/>" SQUARE), 1e4, "frame_left_out"},
    {PAGE(PATH("M-9-9h980v980H-9z M-8-8h978v978H-8z") SQUARE), 1e4, "frame_left_out"},
    {PAGE("<rect x='-5' y='-5' width='200' height='200'/>" SQUARE), 4e4, "outlines_inside_piece"},
    {PAGE(PATH("M0 0h1000v1000H0z") "<circle cx='50' cy='50' r='9'/>"), 1e6, "piece_fills_page"},
    {PAGE(PATH("M0 0h1000v1000H0z M100 100h100v100H100z")), 1e6, NULL},
};

START_TEST(a_frame_never_hides_pieces_silently) {
    read_text(FRAMES[_i].text);
    ck_assert_uint_eq(drawing.pieces.count, 1);
    ASSERT_NEAR(area_of(0), FRAMES[_i].area, 1e-6);
    ck_assert(FRAMES[_i].warning != NULL ? has_warning(FRAMES[_i].warning)
                                         : drawing.warnings.count == 0);
}

#define TEN(text) text text text text text text text text text text
#define USES(id, target) "<g id='" id "'>" TEN("<use href='#" target "'/>") "</g>"
#define ENTITY(name, inner) "<!ENTITY " name " '" TEN("&" inner ";") "'>"

static const struct {
    const char *text;
    sv_status status;
    const char *message;
} REFUSED[] = {
    {PAGE(SQUARE "<path id='yoke' d='M200 0h90v90h-90v-80'/>"), SV_INVALID_PATTERN,
     "\"yoke\" is open"},
    {PAGE("<rect width='100%' height='100%'/><path id='yoke' d='M9 9h90v90h-90'/>"),
     SV_INVALID_PATTERN, "\"yoke\" is open"},
    {PAGE(""), SV_INVALID_PATTERN, "no closed outline"},
    {"\n" PAGE("\r\n<path id='a' d='M0 0h9v9L3z'/>"), SV_INVALID_PATTERN,
     "line 3: the path of \"a\""},
    {PAGE(PATH("L0 0h9v9z")), SV_INVALID_PATTERN, "from \"L0 0"},
    {PAGE(PATH("M0 0h9v9z 1 1")), SV_INVALID_PATTERN, "from \"1 1"},
    {PAGE(PATH("M0 0h1e300v9z")), SV_INVALID_PATTERN, "too large"},
    {PAGE("<circle r='1,5'/>"), SV_INVALID_PATTERN, "not a length"},
    {PAGE("<g transform='rotate(1 2)'/>"), SV_INVALID_PATTERN, "transform"},
    {"<svg viewBox='0 0 9'/>", SV_INVALID_PATTERN, "viewBox"},
    {"<svg>" SQUARE, SV_INVALID_PATTERN, "cut off"},
    {"<svg>\n<g></svg>", SV_INVALID_PATTERN, "line 2: the SVG is not valid XML"},
    {"<html/>", SV_INVALID_PATTERN, "\"html\""},
    {"<svg>" TEN(TEN("<g><g>")), SV_INVALID_PATTERN, "nested more than"},
    {PAGE(USES("a", "a")), SV_INVALID_PATTERN, "draws itself"},
    {PAGE("<g id='a'/>" USES("b", "a") USES("c", "b") USES("d", "c") USES("e", "d") USES("f", "e")
              USES("g", "f")),
     SV_TOO_LARGE, "100000 points"},
    {"<!DOCTYPE svg [<!ENTITY a '" TEN(TEN("words ")) "'>" ENTITY("b", "a") ENTITY("c", "b")
         ENTITY("d", "c") ENTITY("e", "d") ENTITY("f", "e") "]>" PAGE("&f;"),
     SV_TOO_LARGE, "entities"},
    {"<!DOCTYPE svg [<!ATTLIST g" TEN(TEN(" a CDATA 'b'")) ">]><svg/>", SV_INVALID_PATTERN,
     "DOCTYPE"},
    {"<!DOCTYPE svg [<!ENTITY a SYSTEM 'parts.svg'>]>" PAGE("&a;"), SV_INVALID_PATTERN,
     "another file"},
};

START_TEST(bad_files_are_refused_with_the_cause) {
    ck_assert_int_eq(read_bytes(REFUSED[_i].text, strlen(REFUSED[_i].text), false),
                     REFUSED[_i].status);
    REQUIRE(strstr(error.message, REFUSED[_i].message) != NULL, "%s", error.message);
}

START_TEST(other_files_are_not_detected) {
    static const char *const OTHERS[] = {"", "# <svg>\nv 0 0 0", "<html><svg/></html>",
                                         "<!-- <svg>", "<svgs/>"};
    for (size_t i = 0; i < sizeof OTHERS / sizeof *OTHERS; i++) {
        ck_assert(!sv_svg_detect(OTHERS[i], strlen(OTHERS[i])));
    }
}

static const struct {
    const char *mark, *line_end;
    bool is_wide;
} SAVED[] = {
    {"", "\n", false},
    {"", "\r", false},
    {"\xEF\xBB\xBF", "\r\n", false},
    {"\xFF\xFE", "\r\n", true},
};

START_TEST(an_editors_file_is_the_same_however_it_is_saved) {
    char text[FILE_SIZE];
    char saved[2 * FILE_SIZE] = {0};
    load("editor.svg", text);
    size_t size = (size_t)snprintf(saved, sizeof saved, "%s", SAVED[_i].mark);
    for (const char *at = text; *at != '\0'; at++) {
        char character[2] = {*at};
        if (SAVED[_i].is_wide && *at == '\xC3') {
            character[0] = (char)(*++at | 0x40);
        }
        for (const char *c = *at == '\n' ? SAVED[_i].line_end : character; *c != '\0'; c++) {
            saved[size] = *c;
            size += SAVED[_i].is_wide ? 2 : 1;
        }
    }
    ck_assert(sv_svg_detect(saved, size));
    ck_assert_int_eq(read_bytes(saved, size, false), SV_OK);
    ck_assert_uint_eq(drawing.pieces.count, 3);
    ck_assert_str_eq(piece(0)->name, "R\xC3\xBC"
                                     "cken");
    ck_assert_str_eq(piece(1)->name, "gusset");
    ck_assert_str_eq(piece(2)->name, "left tab");
    ASSERT_NEAR(area_of(0), 7000, 2);
    ASSERT_NEAR(area_of(1), 3000, 2);
    ASSERT_NEAR(area_of(2), 3200 - 64 * (4 - PI), 2);
    ck_assert_uint_eq(piece(0)->holes.count, 1);
    ck_assert_uint_eq(piece(0)->lines.count, 2);
    ck_assert(has_warning("missing_reference") && has_warning("lines_left_out"));
}

START_TEST(freesewing_parts_have_their_annotations) {
    char text[FILE_SIZE];
    load("parts.svg", text);
    read_text(text);
    ck_assert_uint_eq(drawing.pieces.count, 2);
    ck_assert(has_warning("part_left_out"));
    ck_assert_str_eq(piece(0)->name, "body");
    ASSERT_NEAR(area_of(0), 6000, 1e-9);
    ck_assert(piece(0)->has_fold && piece(0)->fold[0].x == 20 && piece(0)->fold[1].x == 20);
    ck_assert_uint_eq(piece(0)->lines.count, 1);
    ck_assert_uint_eq(piece(0)->notches.count, 1);
    const sv_vec2 *notch = piece(0)->notches.items;
    ck_assert(notch->x == 120 && notch->y == -40);
    ck_assert(piece(0)->copies == 1 && piece(0)->mirrored_copies == 0);
    ck_assert(piece(1)->copies == 2 && piece(1)->mirrored_copies == 2);
    ck_assert(piece(1)->grain.x == 30 && piece(1)->grain.y == 0);
}

START_TEST(a_fold_without_its_arrow_gives_a_warning) {
    char text[FILE_SIZE];
    load("parts.svg", text);
    read_text(text);
    ck_assert(!has_warning("fold_ignored"));
    static const char ON_FOLD[] = "on the fold  ";
    memcpy(strstr(text, "mirrored from"), ON_FOLD, sizeof ON_FOLD - 1);
    read_text(text);
    ck_assert(!piece(1)->has_fold && has_warning("fold_ignored"));
}

START_TEST(a_cut_line_follows_the_seam_where_there_is_no_allowance) {
    char text[FILE_SIZE];
    ck_assert_int_eq(read_bytes(text, load("parts.svg", text), true), SV_OK);
    ASSERT_NEAR(area_of(0), 110 * 70, 1e-9);
    ASSERT_NEAR(area_of(1), 70 * 60, 1e-9);
}

static void free_drawing(void) {
    sv_drawing_free(&drawing);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, free_drawing);
    ADD_TABLE_TEST(tests, shapes_have_their_area_and_corners, SHAPES);
    tcase_add_test(tests, y_points_up_and_transforms_apply_from_the_right);
    ADD_TABLE_TEST(tests, only_a_physical_page_states_a_unit, UNITS);
    ADD_TABLE_TEST(tests, what_is_hidden_or_lettering_is_no_piece, UNDRAWN);
    ADD_TABLE_TEST(tests, a_piece_has_the_nearest_chosen_name, NAMES);
    tcase_add_test(tests, only_an_outline_of_the_same_path_is_a_hole);
    tcase_add_test(tests, a_piece_may_lie_in_the_bay_of_another);
    ADD_TABLE_TEST(tests, a_frame_never_hides_pieces_silently, FRAMES);
    ADD_TABLE_TEST(tests, bad_files_are_refused_with_the_cause, REFUSED);
    tcase_add_test(tests, other_files_are_not_detected);
    ADD_TABLE_TEST(tests, an_editors_file_is_the_same_however_it_is_saved, SAVED);
    tcase_add_test(tests, freesewing_parts_have_their_annotations);
    tcase_add_test(tests, a_fold_without_its_arrow_gives_a_warning);
    tcase_add_test(tests, a_cut_line_follows_the_seam_where_there_is_no_allowance);
}
