/* Plain DXF drawings, and what all DXF files share. tests/oracles/dxf.py checks the curves. */
#include "formats/text/ascii.h"
#include "support/dxf_files.h"
#include "support/suite.h"

#include <stdio.h>

#define THREE_SIDES LINE(a, 0, 0, 100, 0) LINE(a, 100, 100, 100, 0) LINE(b, 0, 100, 100, 100)
#define FOUR_SIDES THREE_SIDES LINE(a, 0, 0, 0, 100)
#define SQUARE BOX(0, 0, 0, 10, 10)
#define NAMED(name) MODEL(SQUARE GROUP(8, name))
#define CODE_PAGE(name) SECTION("HEADER", GROUP(9, "$DWGCODEPAGE") GROUP(3, name))

static const struct {
    const char *file, *wanted;
} DRAWINGS[] = {
    {MODEL(FOUR_SIDES), "a: 10000;"},
    /* a small gap, lines drawn twice, a line of no length, a diagonal and a spur */
    {MODEL(THREE_SIDES LINE(a, 0, 0.01, 0, 100)), "a: 10000;"},
    {MODEL(FOUR_SIDES FOUR_SIDES LINE(a, 0, 0, 0, 0)), "a: 10000;"},
    {MODEL(LINE(c, 0, 0, 100, 100) FOUR_SIDES LINE(c, 100, 0, 90, 5)),
     "a: 10000 line of 2 line of 2;"},
    /* two pieces that touch at a corner */
    {MODEL(FOUR_SIDES LINE(c, 0, 0, -10, 0) LINE(c, -10, 0, 0, -10) LINE(c, 0, 0, 0, -10)),
     "a: 10000;c: 50;"},
    {MODEL(FOUR_SIDES BOX(11, 5, 5, 9, 9) BOX(c, 20, 20, 30, 30)), "a: 10000 hole 16 line of 5;"},
    /* paper space and invisible entities */
    {MODEL(SQUARE BOX(f, -9, -9, 99, 99) GROUP(67, "1") BOX(f, 20, 0, 30, 9) GROUP(60, "1")),
     "0: 100;"},
    /* an array of inserts, in which layer 0 takes the block's name */
    {DRAWING(BLOCK("tab", SQUARE), INSERT("tab") GROUP(41, "2") GROUP(70, "2") GROUP(44, "50")),
     "tab: 200;tab: 200;"},
    /* layer 1 alone does not make a style */
    {DRAWING(BLOCK("b", BOX(1, 0, 0, 9, 9) BOX(1, 20, 0, 28, 8)), INSERT("b")), "1: 81;1: 64;"},
    {NAMED("\\U+00c4\\U+D83D\\U+DC55 \\U+D800 \\U+12"), "Ä👕 \xEF\xBF\xBD \\U+12: 100;"},
    {CODE_PAGE("ANSI_936") NAMED("\xC7\xB0\xC6\xAC"), "前片: 100;"},
    {"\xEF\xBB\xBF" CODE_PAGE("ANSI_936") NAMED("前片"), "前片: 100;"},
    {CODE_PAGE("ansi_1258") NAMED("\xD0"
                                  "ai"),
     "Đai: 100;"},
    {CODE_PAGE("ANSI_949") NAMED("\xA2\xE8"), "\xEF\xBF\xBD: 100;"},
    {CODE_PAGE("ANSI_1252") NAMED("Ärmel"), "Ärmel: 100;"},
    {MODEL(RING(a, XY(0, 0) GROUP(10, "10,5") GROUP(20, "0") XY(0, 20))), "a: 105;"},
};

START_TEST(drawings_give_their_outermost_outlines) {
    ck_assert_str_eq(describe_dxf(span_of(DRAWINGS[_i].file), NULL), DRAWINGS[_i].wanted);
}
END_TEST

#define TEN(x) x x x x x x x x x x
#define LEVEL(name, inner) BLOCK(name, TEN(INSERT(inner)))

static const struct {
    const char *file;
    sv_status status;
    int line;
    const char *words;
} REFUSALS[] = {
    {MODEL(THREE_SIDES), SV_INVALID_PATTERN, -1, "piece \"a\" is open"},
    {CODE_PAGE("ANSI_9957") NAMED("\xC7\xB0"), SV_INVALID_PATTERN, -1, "CP9957"},
    {MODEL(""), SV_INVALID_PATTERN, -1, "no closed outline"},
    {MODEL(POINT(0, nan, 0)), SV_INVALID_PATTERN, 10, "finite number, but has \"nan\""},
    {MODEL(BOX(0, 0, 0, 1e300, 1)), SV_INVALID_PATTERN, 5, "too large"},
    {MODEL("LINE\n"), SV_INVALID_PATTERN, 5, "group code, but found \"LINE\""},
    {MODEL(ENTITY(SPLINE, 0) XY(0, 0) XY(1, 1)), SV_INVALID_PATTERN, 5, "knots"},
    {MODEL(SQUARE GROUP(10, "1,500") GROUP(20, "0")), SV_INVALID_PATTERN, 28, "thousands"},
    {"AutoCAD Binary DXF\r\n\x1A", SV_INVALID_PATTERN, -1, "binary DXF"},
    {DRAWING(BLOCK("a", INSERT("a")), INSERT("a")), SV_INVALID_PATTERN, 9, "\"a\" inserts itself"},
    {DRAWING(LEVEL("a", "b") LEVEL("b", "c") LEVEL("c", "d") LEVEL("d", "e") LEVEL("e", "f")
                 LEVEL("f", "g") LEVEL("g", "h") LEVEL("h", "i") LEVEL("i", "j") BLOCK("j", ""),
             INSERT("a")),
     SV_TOO_LARGE, -1, "100000 points"},
    {DRAWING(BLOCK("a", ""), INSERT("a") GROUP(70, "1e30") GROUP(71, "1e30")), SV_TOO_LARGE, -1,
     "100000 points"},
};

START_TEST(a_refusal_names_its_cause) {
    sv_drawing drawing;
    sv_error error;
    ck_assert_int_eq(read_dxf(span_of(REFUSALS[_i].file), NULL, &drawing, &error),
                     REFUSALS[_i].status);
    REQUIRE(strstr(error.message, REFUSALS[_i].words) != NULL, "%s", error.message);
    ck_assert_int_eq(error.status, REFUSALS[_i].status);
    ck_assert_int_eq(error.line, REFUSALS[_i].line);
    sv_drawing_free(&drawing);
}
END_TEST

START_TEST(a_dwg_file_is_recognised_and_refused) {
    sv_span dwg = {"AC1032\0\0\0\0\0", 11};
    ck_assert(sv_dxf_detect(dwg.start, dwg.size));
    ck_assert_ptr_nonnull(strstr(describe_dxf(dwg, NULL), "DWG"));
    ck_assert(!sv_dxf_detect("0\n1\n2\n", 6));
    ck_assert(!sv_dxf_detect("", 0));
}
END_TEST

#define INSUNITS(code) SECTION("HEADER", GROUP(9, "$INSUNITS") GROUP(70, #code))

static const struct {
    const char *file;
    double metres;
} UNITS[] = {
    {MODEL(SQUARE), 0},
    {INSUNITS(0) MODEL(SQUARE), 0},
    {INSUNITS(5) MODEL(SQUARE), 0.01},
    {INSUNITS(4) MODEL(SQUARE TEXT("UNITS:english")), 0.0254},
    {DRAWING(PIECE("A", "M", BOX(1, 0, 0, 9, 9) TEXT("Units: METRIC")), ""), 0.001},
};

START_TEST(the_unit_is_the_one_stated) {
    sv_drawing drawing;
    ck_assert_int_eq(read_dxf(span_of(UNITS[_i].file), NULL, &drawing, NULL), SV_OK);
    ck_assert_double_eq(drawing.metres, UNITS[_i].metres);
    sv_drawing_free(&drawing);
}
END_TEST

static const char *const SAMPLES[] = {"tests/fuzz/patterns/dxf/style.dxf",
                                      "tests/fuzz/patterns/dxf/curves.dxf"};

START_TEST(every_truncation_is_refused) {
    sv_span file = load_dxf(SAMPLES[_i]);
    for (size_t size = 0; size < file.size - strlen("\n0\nEOF\n"); size++) {
        sv_drawing drawing;
        sv_error error;
        sv_status status = read_dxf((sv_span){file.start, size}, NULL, &drawing, &error);
        REQUIRE(status == SV_INVALID_PATTERN && strstr(error.message, "truncated") != NULL &&
                    error.line > 0,
                "%zu bytes gave status %d", size, status);
        sv_drawing_free(&drawing);
    }
    free((char *)file.start);
}
END_TEST

static const struct {
    const char *start, *line_end, *end;
    bool is_lower_case, is_utf16;
} SAVINGS[] = {
    {"", "\r\n", "\x1A", false, false},      {"", "\r", "", false, false},
    {"", "\r\r\n", "", false, false},        {"\n ", " \n\t", "\n\n", false, false},
    {"\xEF\xBB\xBF", "\n", "", true, false}, {"\xFF\xFE", "\r\n", "", false, true},
};

static size_t save_again(sv_span file, int saving, char *saved) {
    size_t size = (size_t)sprintf(saved, "%s", SAVINGS[saving].start);
    for (size_t i = 0; i < file.size; i++) {
        char letter[] = {file.start[i], '\0'};
        if (SAVINGS[saving].is_lower_case) {
            letter[0] = (char)ascii_lower(letter[0]);
        }
        for (const char *c = *letter == '\n' ? SAVINGS[saving].line_end : letter; *c != '\0'; c++) {
            saved[size] = *c;
            size += SAVINGS[saving].is_utf16 ? 2 : 1;
        }
    }
    return size + (size_t)sprintf(saved + size, "%s", SAVINGS[saving].end);
}

static void copy_in_lower_case(const char *text, char *copy) {
    do {
        *copy++ = (char)ascii_lower(*text);
    } while (*text++ != '\0');
}

START_TEST(a_file_saved_another_way_gives_the_same_pieces) {
    for (size_t i = 0; i < sizeof SAMPLES / sizeof *SAMPLES; i++) {
        sv_span file = load_dxf(SAMPLES[i]);
        char saved[16384] = {0};
        char wanted[4096];
        char got[4096];
        size_t size = save_again(file, _i, saved);
        ck_assert(sv_dxf_detect(saved, size));
        copy_in_lower_case(describe_dxf(file, NULL), wanted);
        copy_in_lower_case(describe_dxf((sv_span){saved, size}, NULL), got);
        ck_assert_ptr_nonnull(strstr(wanted, "hole"));
        ck_assert_str_eq(got, wanted);
        free((char *)file.start);
    }
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, drawings_give_their_outermost_outlines, DRAWINGS);
    ADD_TABLE_TEST(tests, a_refusal_names_its_cause, REFUSALS);
    tcase_add_test(tests, a_dwg_file_is_recognised_and_refused);
    ADD_TABLE_TEST(tests, the_unit_is_the_one_stated, UNITS);
    ADD_TABLE_TEST(tests, every_truncation_is_refused, SAMPLES);
    ADD_TABLE_TEST(tests, a_file_saved_another_way_gives_the_same_pieces, SAVINGS);
}
