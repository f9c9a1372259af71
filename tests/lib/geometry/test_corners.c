/* Corners over a span, and the sides between them. */
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <selvage/edge_list.h>

enum {
    MOST_POINTS = 1000
};

static const double QUARTER_TURN = 1.57079632679489661923;

typedef struct outline {
    sv_vec3 points[MOST_POINTS];
    uint32_t count;
} outline;

/* A fan around the origin, whose loop starts at the point `start`. */
static sv_mesh *fan_of(const outline *shape, uint32_t start) {
    sv_mesh_data data = soup_data(shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        sv_vec3 *corners = &data.vertices[(size_t)3 * i];
        corners[0] = shape->points[(start + i) % shape->count];
        corners[1] = shape->points[(start + i + 1) % shape->count];
        corners[2] = (sv_vec3){0, 0, 0};
    }
    return mesh_of(data);
}

/* 40 by 60. */
static outline rounded_rectangle(double radius, uint32_t steps) {
    outline shape = {0};
    for (uint32_t corner = 0; corner < 4; corner++) {
        double x = (corner == 0 || corner == 3 ? 1 : -1) * (20 - radius);
        double y = (corner < 2 ? 1 : -1) * (30 - radius);
        for (uint32_t i = 0; i <= steps; i++) {
            double angle = QUARTER_TURN * (corner + (double)i / steps);
            shape.points[shape.count++] =
                (sv_vec3){x + radius * cos(angle), y + radius * sin(angle), 0};
        }
    }
    return shape;
}

static uint32_t find(const sv_panel *panel, double span, uint32_t *corners) {
    uint32_t count;
    sv_corner_rule rule = {SV_DEFAULT_CORNER_ANGLE, span};
    ck_assert_int_eq(sv_boundary_corners(panel, 0, rule, corners, &count, NULL), SV_OK);
    return count;
}

static uint32_t count_corners(const sv_panel *panel, double span) {
    uint32_t corners[MOST_POINTS];
    return find(panel, span, corners);
}

typedef struct rounding {
    double radius;
    uint32_t steps;
} rounding;

/* The arcs of radius 8 are longer than two spans, so their turns tie. */
static const rounding ROUNDINGS[] = {{0.5, 6}, {0.5, 7}, {3, 20}, {8, 30}, {8, 31}};

START_TEST(a_rounded_corner_is_one_corner_wherever_the_loop_starts) {
    rounding round = ROUNDINGS[_i];
    outline shape = rounded_rectangle(round.radius, round.steps);
    for (uint32_t start = 0; start <= round.steps; start++) {
        sv_mesh *mesh = fan_of(&shape, start);
        sv_panel panel = panel_of(mesh);
        uint32_t corners[MOST_POINTS];
        ck_assert_uint_eq(count_corners(&panel, 0), 0);
        ck_assert_uint_eq(find(&panel, 5, corners), 4);
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t point = (corners[i] + 2) / 3 + start;
            ck_assert_uint_eq(point % (round.steps + 1), round.steps / 2);
            ck_assert(i == 0 || corners[i - 1] < corners[i]);
        }
        sv_mesh_destroy(mesh);
    }
}
END_TEST

START_TEST(a_jagged_hem_is_one_side) {
    outline shape = {.points = {{20, 30, 0}, {-20, 30, 0}}, .count = 2};
    for (uint32_t i = 0; i <= 80; i++) {
        shape.points[shape.count++] = (sv_vec3){i * 0.5 - 20, i % 2 * 0.3 - 30, 0};
    }
    sv_mesh *mesh = fan_of(&shape, 0);
    sv_panel panel = panel_of(mesh);
    ck_assert_uint_eq(count_corners(&panel, 0), 83);
    ck_assert_uint_eq(count_corners(&panel, 5), 4);
    sv_edge_list side;
    sv_place place = sv_place_on_edge(40, 0.5);
    sv_corner_rule rule = {30, 5};
    ck_assert_int_eq(sv_edge_list_side_by_rule(&panel, place, rule, false, &side, NULL), SV_OK);
    ck_assert_uint_eq(side.first_edge, 2);
    ck_assert_uint_eq(side.count, 80);
    rule.span = -1;
    ck_assert_int_eq(sv_edge_list_side_by_rule(&panel, place, rule, false, &side, NULL),
                     SV_INVALID_ARGUMENT);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_circle_has_no_corner) {
    outline shape = {.count = 40};
    for (uint32_t i = 0; i < shape.count; i++) {
        double angle = QUARTER_TURN * i / 10;
        shape.points[i] = (sv_vec3){(float)cos(angle), (float)sin(angle), 0};
    }
    sv_mesh *mesh = fan_of(&shape, 0);
    sv_panel panel = panel_of(mesh);
    ck_assert_uint_eq(count_corners(&panel, 1), 0);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_span_is_a_world_length_below_half_the_loop) {
    sv_mesh *mesh = mesh_of(grid_data(4, 3));
    sv_panel panel = panel_of(mesh);
    ck_assert_uint_eq(count_corners(&panel, 1e-300), 4);
    ck_assert_uint_eq(count_corners(&panel, 2), 4);
    ck_assert_uint_eq(count_corners(&panel, 7), 0);
    ck_assert_uint_eq(count_corners(&panel, 1e300), 0);
    const double matrix[16] = {-10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 10, 0, 1e9, 0, 0, 1};
    ck_assert_int_eq(sv_transform_from_matrix(matrix, &panel.transform, NULL), SV_OK);
    ck_assert_uint_eq(count_corners(&panel, 7), 4);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(an_open_run_has_no_corner_at_its_ends) {
    /* Three fins on one edge. Two make a closed loop, and the third an open run. */
    const sv_vec3 tips[] = {{1, 1, 0}, {1, -1, 0}, {1, 0, 1}};
    sv_mesh_data data = soup_data(3);
    for (size_t i = 0; i < 3; i++) {
        data.vertices[3 * i] = (sv_vec3){0, 0, 0};
        data.vertices[3 * i + 1] = (sv_vec3){2, 0, 0};
        data.vertices[3 * i + 2] = tips[i];
    }
    sv_mesh *mesh = mesh_of(data);
    sv_panel panel = panel_of(mesh);
    uint32_t corners[MOST_POINTS];
    uint32_t count;
    ck_assert(!sv_mesh_get_analysis(mesh)->loops[1].closed);
    sv_corner_rule rule = {30, 2};
    ck_assert_int_eq(sv_boundary_corners(&panel, 1, rule, corners, &count, NULL), SV_OK);
    ck_assert_uint_eq(count, 1);
    ck_assert_uint_eq(corners[0] % 3, 2);
    rule.span = 100;
    ck_assert_int_eq(sv_boundary_corners(&panel, 1, rule, corners, &count, NULL), SV_OK);
    ck_assert_uint_eq(count, 0);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_side_runs_between_given_corners) {
    sv_mesh *mesh = mesh_of(grid_data(4, 3));
    sv_place place = sv_place_at_vertex(4);
    const uint32_t corners[] = {14, 6, 2, 20}; /* 6 is inside the grid, and 20 beyond it */
    sv_edge_list side;
    ck_assert_int_eq(sv_edge_list_side_by_corners(mesh, place, corners, 3, false, &side, NULL),
                     SV_OK);
    ck_assert_uint_eq(side.first_edge, 2);
    ck_assert_uint_eq(side.count, 4);
    ck_assert_int_eq(sv_edge_list_side_by_corners(mesh, place, NULL, 0, false, &side, NULL), SV_OK);
    ck_assert_uint_eq(side.count, 14);
    ck_assert_int_eq(sv_edge_list_side_by_corners(mesh, place, corners, 4, false, &side, NULL),
                     SV_INVALID_ARGUMENT);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, a_rounded_corner_is_one_corner_wherever_the_loop_starts, ROUNDINGS);
    tcase_add_test(tests, a_jagged_hem_is_one_side);
    tcase_add_test(tests, a_circle_has_no_corner);
    tcase_add_test(tests, a_span_is_a_world_length_below_half_the_loop);
    tcase_add_test(tests, an_open_run_has_no_corner_at_its_ends);
    tcase_add_test(tests, a_side_runs_between_given_corners);
}
