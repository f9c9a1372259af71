#include "formats/text/ascii.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

static bool are_identical(double a, double b) {
    return a == b && !signbit(a) == !signbit(b);
}

START_TEST(numbers_are_written_short) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0, "-0.0"},
        {-7, "-7"},
        {1000000, "1000000"},
        {0.1, "0.1"},
        {1e15, "1e+15"},
        {5e-324, "5e-324"},
        {1e15 - 1, "999999999999999"},
        {0.1 + 0.2, "0.30000000000000004"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[SV_DOUBLE_TEXT_SIZE + 1];
        text[sv_double_to_text(cases[i].value, text)] = '\0';
        ck_assert_str_eq(text, cases[i].text);
    }
}
END_TEST

START_TEST(reading_stops_where_the_number_does) {
    static const struct {
        const char *text;
        size_t size;
        double value;
    } cases[] = {
        {"+1", 2, 1},
        {".5,", 2, 0.5},
        {"2.E3", 4, 2000},
        {"1e", 1, 1},
        {"1e+x", 1, 1},
        {"-0", 2, -0.0},
        {"0x10", 1, 0},
        {"1e999", 5, INFINITY},
        {"-1e-999", 7, -0.0},
        {"0e999", 5, 0},
        {"0.001e312", 9, INFINITY},
        {"1e-99999999999999999999", 23, 0},
        {"1e+99999999999999999999", 23, INFINITY},
        {"1000e-330", 9, 0},
        {"5e-324", 6, 5e-324},
        {"-.e1", 0, 9},
        {"", 0, 9},
        {".", 0, 9},
        {"-", 0, 9},
        {"nan", 0, 9},
        {"inf", 0, 9},
        {" 1", 0, 9},
        {"+-1", 0, 9},
        {"18446744073709551617", 20, 18446744073709551616.0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double value = 9;
        size_t size = sv_double_from_text(span_of(cases[i].text), &value);
        REQUIRE(size == cases[i].size && are_identical(value, cases[i].value),
                "%s gave %g in %zu bytes", cases[i].text, value, size);
    }
}
END_TEST

START_TEST(every_double_survives_as_json) {
    random_source random = {1};
    for (int i = 0; i < 100000; i++) {
        uint64_t bits = random_bits(&random);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value)) {
            continue;
        }
        char text[SV_DOUBLE_TEXT_SIZE];
        sv_span written = {text, sv_double_to_text(value, text)};
        double again = 0;
        REQUIRE(sv_json_validate(written, 1, &written, NULL) == SV_OK &&
                    sv_double_from_text(written, &again) == written.size &&
                    are_identical(value, again),
                "%.17g came back as %.17g", value, again);
    }
}
END_TEST

START_TEST(decimals_round_as_strtod_does) {
    random_source random = {2};
    for (int i = 0; i < 100000; i++) {
        char text[64];
        snprintf(text, sizeof text, "%.*fe%d", (int)random_below(&random, 22),
                 random_between(&random, -1000, 1000), (int)random_below(&random, 61) - 30);
        double value = 0;
        sv_double_from_text(span_of(text), &value);
        REQUIRE(are_identical(value, strtod(text, NULL)), "%s gave %.17g", text, value);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, numbers_are_written_short);
    tcase_add_test(tests, reading_stops_where_the_number_does);
    tcase_add_test(tests, every_double_survives_as_json);
    tcase_add_test(tests, decimals_round_as_strtod_does);
}
