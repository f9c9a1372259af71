#include "support/suite.h"

#include <selvage/boundary.h>
#include <selvage/outline.h>

enum {
    MAX_POINTS = 1000
};

static const sv_vec2 RECTANGLE[] = {{0, 0}, {10, 0}, {20, 0}, {20, 10}, {0, 10}};

static sv_outline *outline_of(const sv_vec2 *points, uint32_t count, double spacing) {
    sv_outline *outline;
    ck_assert_int_eq(sv_outline_create(spacing, &outline, NULL), SV_OK);
    ck_assert_int_eq(sv_outline_add_ring(outline, points, NULL, count, NULL), SV_OK);
    return outline;
}

/* Destroys the outline. */
static sv_mesh *mesh_of(sv_outline *outline, uint32_t *vertices) {
    sv_mesh_data data;
    sv_mesh *mesh;
    sv_error error;
    REQUIRE(sv_outline_mesh(outline, 100000, NULL, &data, vertices, &error) == SV_OK, "%s",
            error.message);
    ck_assert_int_eq(sv_mesh_adopt(&data, NULL, &mesh, NULL), SV_OK);
    sv_outline_destroy(outline);
    return mesh;
}

static void fill_arc(sv_vec2 *points, int count, double radius, double start, double sweep) {
    for (int i = 0; i < count; i++) {
        double angle = start + sweep * i / count;
        points[i] = (sv_vec2){radius * cos(angle), radius * sin(angle)};
    }
}

START_TEST(corners_are_vertices_and_sides_are_even) {
    uint32_t vertices[5];
    sv_mesh *mesh = mesh_of(outline_of(RECTANGLE, 5, 2), vertices);
    ck_assert_uint_eq(vertices[1], SV_NONE);
    ASSERT_VEC3(sv_mesh_get_data(mesh)->vertices[vertices[3]], 20, 10, 0, 0);
    ck_assert_uint_eq(sv_mesh_get_analysis(mesh)->topology.boundary_edges, 30);
    ASSERT_NEAR(sv_mesh_get_analysis(mesh)->area, 200, 1e-9);
    sv_mesh_destroy(mesh);
}

static const double RADII[] = {0.1, 0.7, 2, 5, 13, 40};

START_TEST(a_ring_of_any_size_keeps_its_area_and_lengths) {
    double radius = RADII[_i];
    sv_vec2 points[MAX_POINTS];
    fill_arc(points, MAX_POINTS, radius, 0, 2 * M_PI);
    sv_outline *outline = outline_of(points, MAX_POINTS, 2);
    fill_arc(points, MAX_POINTS, radius / 3, 1, -2 * M_PI);
    ck_assert_int_eq(sv_outline_add_ring(outline, points, NULL, MAX_POINTS, NULL), SV_OK);
    sv_mesh *mesh = mesh_of(outline, NULL);
    sv_panel panel = {mesh, sv_transform_identity()};
    double first = sv_boundary_loop_length(&panel, 0) / (2 * M_PI * radius);
    double second = sv_boundary_loop_length(&panel, 1) / (2 * M_PI * radius);
    ASSERT_NEAR(fmax(first, second), 1, 0.005);
    ASSERT_NEAR(3 * fmin(first, second), 1, 0.005);
    ASSERT_NEAR(sv_mesh_get_analysis(mesh)->area / (M_PI * radius * radius * 8 / 9), 1, 0.005);
    sv_mesh_destroy(mesh);
}

START_TEST(chords_that_would_cross_give_way_to_the_curves) {
    sv_vec2 points[200];
    fill_arc(points, 200, 20, 0, 2 * M_PI);
    sv_outline *outline = outline_of(points, 200, 2);
    fill_arc(points, 200, 1, 0, 2 * M_PI);
    for (int i = 0; i < 200; i++) {
        points[i] = (sv_vec2){points[i].x + 18.995 * cos(0.05), points[i].y + 18.995 * sin(0.05)};
    }
    ck_assert_int_eq(sv_outline_add_ring(outline, points, NULL, 200, NULL), SV_OK);
    sv_mesh *mesh = mesh_of(outline, NULL);
    ck_assert_uint_eq(sv_mesh_get_analysis(mesh)->topology.boundary_loops, 2);
    ck_assert_uint_ge(sv_mesh_get_analysis(mesh)->topology.boundary_edges, 400);
    sv_mesh_destroy(mesh);
}

START_TEST(a_side_takes_the_edges_it_is_given) {
    sv_outline *outline = outline_of(RECTANGLE, 5, 2);
    ASSERT_NEAR(sv_outline_side_length(outline, 0), 20, 0);
    ck_assert_uint_eq(sv_outline_side_edges(outline, 0), 10);
    ck_assert_uint_eq(sv_outline_side_edges(outline, 1), 0);
    sv_outline_set_side_edges(outline, 0, 16);
    sv_mesh *mesh = mesh_of(outline, NULL);
    ck_assert_uint_eq(sv_mesh_get_analysis(mesh)->topology.boundary_edges, 36);
    ASSERT_VEC3(sv_mesh_get_data(mesh)->vertices[1], 1.25, 0, 0, 1e-12);
    sv_mesh_destroy(mesh);
}

START_TEST(a_tiny_edge_neither_makes_nor_doubles_a_corner) {
    const sv_vec2 points[] = {{0.001, 0}, {5, 0},  {5, 0.001}, {10, 0},
                              {10, 10},   {0, 10}, {0, 0.001}};
    bool is_corner[7];
    sv_outline_find_corners(points, 7, is_corner);
    ck_assert(is_corner[0] != is_corner[6]);
    ck_assert(!is_corner[1] && !is_corner[2]);
    ck_assert(is_corner[3] && is_corner[4] && is_corner[5]);
}

START_TEST(bad_outlines_are_refused) {
    sv_outline *outline;
    sv_mesh_data data;
    ck_assert_int_eq(sv_outline_create(NAN, &outline, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_outline_create(1, &outline, NULL), SV_OK);
    const sv_vec2 bad[][3] = {{{0, 0}, {1, NAN}, {0, 1}}, {{0, 0}, {1, 0}, {0, 0}}};
    ck_assert_int_eq(sv_outline_add_ring(outline, bad[0], NULL, 3, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_outline_add_ring(outline, bad[1], NULL, 3, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_outline_mesh(outline, 999, NULL, &data, NULL, NULL), SV_INVALID_ARGUMENT);
    const sv_vec2 bow_tie[] = {{0, 0}, {9, 9}, {9, 0}, {0, 5}};
    ck_assert_int_eq(sv_outline_add_ring(outline, bow_tie, NULL, 4, NULL), SV_OK);
    ck_assert_int_eq(sv_outline_mesh(outline, 999, NULL, &data, NULL, NULL), SV_INVALID_PATTERN);
    sv_outline_destroy(outline);

    outline = outline_of(RECTANGLE, 5, 1e-200);
    ck_assert_int_eq(sv_outline_mesh(outline, UINT32_MAX, NULL, &data, NULL, NULL), SV_TOO_LARGE);
    sv_outline_destroy(outline);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, corners_are_vertices_and_sides_are_even);
    ADD_TABLE_TEST(tests, a_ring_of_any_size_keeps_its_area_and_lengths, RADII);
    tcase_add_test(tests, chords_that_would_cross_give_way_to_the_curves);
    tcase_add_test(tests, a_side_takes_the_edges_it_is_given);
    tcase_add_test(tests, a_tiny_edge_neither_makes_nor_doubles_a_corner);
    tcase_add_test(tests, bad_outlines_are_refused);
}
