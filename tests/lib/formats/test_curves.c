#include "formats/patterns/curves.h"
#include "geometry/base/vector2.h"
#include "support/suite.h"

/* The signed area between a curve from the origin and its chord. Frees the ring. */
static double area_of(sv_array ring, sv_vec2 end) {
    const sv_drawn_point *points = ring.items;
    ck_assert_uint_le(ring.count, CURVE_MAX_POINTS);
    ASSERT_NEAR(vec2_distance(points[ring.count - 1].at, end), 0, 0);
    double area = 0;
    for (size_t i = 1; i < ring.count; i++) {
        area += vec2_cross(points[i - 1].at, points[i].at) / 2;
    }
    free(ring.items);
    return area;
}

START_TEST(bezier_curves_enclose_their_exact_areas) {
    const sv_vec2 end = {10, 0};
    sv_array ring = {0};
    ck_assert(sv_ring_add_quadratic(&ring, (sv_vec2){0, 0}, (sv_vec2){2, -6}, end));
    double area = area_of(ring, end);
    ASSERT_NEAR(area, 20, 0.02);
    sv_array cubic = {0};
    ck_assert(sv_ring_add_cubic(&cubic, (sv_vec2){0, 0}, (sv_vec2){0, 5}, (sv_vec2){10, 5}, end));
    area = area_of(cubic, end);
    ASSERT_NEAR(area, -30, 0.03);
}

static const struct {
    sv_endpoint_arc arc;
    double area;
} ARCS[] = {
    {{.end = {1, 1}, .radii = {1, 1}, .angle_rises = true}, M_PI / 4 - 0.5},
    {{.end = {1, 1}, .radii = {1, 1}}, 0.5 - M_PI / 4},
    {{.end = {1, 1}, .radii = {1, 1}, .is_large = true, .angle_rises = true}, 0.75 * M_PI + 0.5},
    {{.end = {1, 1}, .radii = {-1, 1}, .is_large = true}, -0.75 * M_PI - 0.5},
    {{.end = {2, 0}, .radii = {0.1, 0.1}, .angle_rises = true}, M_PI / 2},
    {{.end = {0, 4}, .radii = {2, 1}, .rotation = M_PI / 2, .angle_rises = true}, M_PI},
    {{.end = {2, 0}, .radii = {0, 1}}, 0},
    {{.end = {0, 0}, .radii = {1, 1}, .is_large = true}, 0},
};

START_TEST(an_arc_follows_its_flags) {
    sv_array ring = {0};
    ck_assert(sv_ring_add_endpoint_arc(&ring, &ARCS[_i].arc));
    double area = area_of(ring, ARCS[_i].arc.end);
    ASSERT_NEAR(area, ARCS[_i].area, 0.001);
}

START_TEST(a_curve_that_overflows_still_ends) {
    const sv_vec2 end = {1, 0};
    sv_array ring = {0};
    ck_assert(sv_ring_add_cubic(&ring, end, (sv_vec2){1e308, 0}, (sv_vec2){-1e308, 0}, end));
    ck_assert_uint_le(ring.count, CURVE_MAX_POINTS);
    free(ring.items);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, bezier_curves_enclose_their_exact_areas);
    ADD_TABLE_TEST(tests, an_arc_follows_its_flags, ARCS);
    tcase_add_test(tests, a_curve_that_overflows_still_ends);
}
