#include "geometry/outline/predicates.h"
#include "support/random.h"
#include "support/suite.h"

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

/* The example of Kettner and others (2008), where plain doubles give a ragged line. */
START_TEST(points_a_few_last_digits_from_a_line) {
    sv_vec2 b = {12, 12}, c = {24, 24};
    for (int i = 0; i < 64; i++) {
        for (int j = 0; j < 64; j++) {
            sv_vec2 a = {0.5 + i * 0x1p-53, 0.5 + j * 0x1p-53};
            int wanted = sign_of(j - i);
            REQUIRE(sign_of(orientation(a, b, c)) == wanted, "%d, %d", i, j);
            REQUIRE(sign_of(orientation(b, c, a)) == wanted, "%d, %d", i, j);
            REQUIRE(sign_of(orientation(c, b, a)) == -wanted, "%d, %d", i, j);
        }
    }
}
END_TEST

static double any_magnitude(random_source *random) {
    return ldexp(random_between(random, 1, 2), (int)random_below(random, 80) - 40);
}

/* A rectangle's corners are on one circle, whatever its coordinates. */
START_TEST(the_fourth_corner_of_a_rectangle_and_its_neighbours) {
    random_source random = {1};
    for (int i = 0; i < 5000; i++) {
        double left = -any_magnitude(&random), right = any_magnitude(&random);
        double bottom = -any_magnitude(&random), top = any_magnitude(&random);
        sv_vec2 a = {left, bottom}, b = {right, bottom}, c = {right, top};
        sv_vec2 inside = {nextafter(left, 0), top}, outside = {left, nextafter(top, INFINITY)};
        REQUIRE(in_circle(a, b, c, (sv_vec2){left, top}) == 0, "rectangle %d", i);
        REQUIRE(in_circle(a, b, c, inside) > 0, "rectangle %d", i);
        REQUIRE(in_circle(b, c, a, outside) < 0, "rectangle %d", i);
    }
}
END_TEST

/* Rounded points of a circle are all nearly on it, and swapping two must reverse the sign. */
START_TEST(the_circle_test_is_antisymmetric) {
    random_source random = {2};
    for (int i = 0; i < 5000; i++) {
        sv_vec2 p[4];
        for (int k = 0; k < 4; k++) {
            double angle = random_between(&random, 0, 2 * M_PI);
            p[k] = (sv_vec2){0.1 + cos(angle), 0.3 + sin(angle)};
        }
        int sign = sign_of(in_circle(p[0], p[1], p[2], p[3]));
        REQUIRE(sign != 0 && sign_of(in_circle(p[3], p[1], p[2], p[0])) == -sign, "circle %d", i);
        REQUIRE(sign_of(in_circle(p[2], p[3], p[0], p[1])) == sign, "circle %d", i);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, points_a_few_last_digits_from_a_line);
    tcase_add_test(tests, the_fourth_corner_of_a_rectangle_and_its_neighbours);
    tcase_add_test(tests, the_circle_test_is_antisymmetric);
}
