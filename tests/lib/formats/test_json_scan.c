#include "formats/text/ascii.h"
#include "support/suite.h"

static sv_status validate(const char *text, unsigned max_depth, sv_error *error) {
    sv_span value;
    return sv_json_validate(span_of(text), max_depth, &value, error);
}

static void assert_span(sv_span span, const char *wanted) {
    REQUIRE(span.size == strlen(wanted) && span_starts_with(span, wanted), "%.*s is not %s",
            (int)span.size, span.start, wanted);
}

START_TEST(valid_json_passes) {
    static const char *const texts[] = {
        "0",
        " -0.5E+3\r\n",
        "[]",
        "{ }",
        "[true,false,null]",
        "1e999",
        "\"\\ud83e\\uDDF5 \\u0000 \\/ 前\"",
        "{\"a\" : {\"a\":[ 1 , 2 ]}}",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        REQUIRE(validate(texts[i], 3, NULL) == SV_OK, "%s was refused", texts[i]);
    }
}
END_TEST

START_TEST(anything_else_is_malformed) {
    static const char *const texts[] = {
        "",
        " ",
        "01",
        "1.",
        ".5",
        "+1",
        "-",
        "1e",
        "NaN",
        "tru",
        "nullx",
        "[1,]",
        "[,1]",
        "[1 2]",
        "[1}",
        "[",
        "{\"a\"}",
        "{\"a\":}",
        "{a:1}",
        "{\"a\":1,}",
        "{} {}",
        "'a'",
        "\"a",
        "\"\\",
        "\"\\x\"",
        "\"\\u12\"",
        "\"\\ud800\"",
        "\"\\udc00\"",
        "\"\\ud800\\u0041\"",
        "\"\t\"",
        "\"\xC0\x80\"",
        "\"\xE9\"",
        "[[[[]]]]",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        REQUIRE(validate(texts[i], 3, NULL) == SV_MALFORMED_JSON, "%s was accepted", texts[i]);
    }
}
END_TEST

START_TEST(a_fault_has_its_line_and_offset) {
    sv_error error;
    ck_assert_int_eq(validate("[1,\r\n2,\r3,\n?]", 3, &error), SV_MALFORMED_JSON);
    ck_assert_int_eq(error.line, 4);
    ck_assert_int_eq(error.offset, 11);
}
END_TEST

START_TEST(iteration_gives_each_member_as_written) {
    sv_json_iterator members =
        sv_json_iterate(span_of("{ \"a\\\"\" : [\"]\\\\\", {}] ,\"b\":-1.5 , \"c\":null}"));
    static const char *const wanted[][2] = {
        {"\"a\\\"\"", "[\"]\\\\\", {}]"}, {"\"b\"", "-1.5"}, {"\"c\"", "null"}};
    sv_span name;
    sv_span value;
    for (size_t i = 0; i < 3; i++) {
        ck_assert(sv_json_next(&members, &name, &value));
        assert_span(name, wanted[i][0]);
        assert_span(value, wanted[i][1]);
    }
    ck_assert(!sv_json_next(&members, &name, &value));
    sv_json_iterator empty = sv_json_iterate(span_of("[ ]"));
    ck_assert(!sv_json_next(&empty, NULL, &value));
}
END_TEST

START_TEST(utf8_is_valid_up_to_the_first_bad_sequence) {
    ck_assert_uint_eq(sv_utf8_valid_prefix(span_of("aé前🧵")), 10);
    static const char *const texts[] = {
        "a\x80",     "a\xC1\xBF",         "a\xE0\x9F\xBF",     "a\xED\xA0\x80",
        "a\xE5\x89", "a\xF0\x8F\xBF\xBF", "a\xF4\x90\x80\x80",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        ck_assert_uint_eq(sv_utf8_valid_prefix(span_of(texts[i])), 1);
    }
    for (size_t bad = 0; bad < 20; bad++) {
        char text[] = "twenty plain letters";
        text[bad] = '\x80';
        ck_assert_uint_eq(sv_utf8_valid_prefix(span_of(text)), bad);
    }
}
END_TEST

START_TEST(escaping_gives_the_same_text_in_pieces_of_any_size) {
    static const char text[] = "a\"\\\n\0\x7F/ß🧵\xFF\xE2\x82";
    for (size_t capacity = SV_JSON_ESCAPE_SIZE; capacity < 64; capacity++) {
        char escaped[128] = {0};
        size_t size = 0;
        for (sv_span rest = {text, sizeof text - 1}; rest.size > 0;) {
            size_t written = sv_json_escape(&rest, escaped + size, capacity);
            ck_assert(written > 0 && written <= capacity);
            size += written;
        }
        ck_assert_str_eq(escaped, "a\\\"\\\\\\u000a\\u0000\\u007f/ß🧵\\ufffd\\ufffd\\ufffd");
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, escaping_gives_the_same_text_in_pieces_of_any_size);
    tcase_add_test(tests, valid_json_passes);
    tcase_add_test(tests, anything_else_is_malformed);
    tcase_add_test(tests, a_fault_has_its_line_and_offset);
    tcase_add_test(tests, iteration_gives_each_member_as_written);
    tcase_add_test(tests, utf8_is_valid_up_to_the_first_bad_sequence);
}
