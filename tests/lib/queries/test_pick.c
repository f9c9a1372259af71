#include "support/lists.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/pick.h>

static sv_transform moved_to(sv_vec3 position, double height_scale) {
    sv_transform transform;
    sv_transform_from_parts(position, (sv_quaternion){0, 0, 0, 1}, (sv_vec3){1, height_scale, 1},
                            &transform, NULL);
    return transform;
}

static sv_cursor look_down(const sv_panel *panels, uint32_t count, double x, double y,
                           double max_distance) {
    sv_pick_query query = sv_pick_by_ray((sv_ray){{x, y, 5}, {0, 0, -1}});
    query.max_distance = max_distance;
    return sv_pick(panels, count, &query);
}

/* A 90 degree camera over the panel's middle, with a picture of 1000 by 1000 pixels. */
static sv_cursor point_from(double height, double ndc_y, double max_pixels) {
    sv_pointer pointer = {moved_to((sv_vec3){2, 1.5, height}, 1),
                          {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.02, -1, 0, 0, -2.02, 0},
                          {0, ndc_y},
                          {1000, 1000}};
    sv_ray ray;
    ck_assert_int_eq(sv_ray_from_pointer(&pointer, &ray, NULL), SV_OK);
    sv_pick_query query = sv_pick_by_ray(ray);
    query.pointer = pointer;
    query.max_pixels = max_pixels;
    return sv_pick(&grid, 1, &query);
}

START_TEST(a_hit_snaps_within_an_inclusive_limit) {
    sv_cursor cursor = look_down(&grid, 1, 1.25, 0.5, 0.5);
    ck_assert(cursor.has_hit && cursor.has_snap);
    ck_assert_uint_eq(cursor.snap.edge, 1);
    ASSERT_VEC3(cursor.snap.point, 1.25, 0, 0, 1e-15);
    ASSERT_NEAR(cursor.snap.distance, 0.5, 1e-15);
    cursor = look_down(&grid, 1, 1.25, 0.5, 0.4);
    ck_assert(cursor.has_hit && !cursor.has_snap && cursor.panel == 0);
}
END_TEST

START_TEST(a_miss_snaps_only_with_a_limit) {
    sv_cursor cursor = look_down(&grid, 1, 4.25, 1.5, 1);
    ck_assert(!cursor.has_hit && cursor.has_snap);
    ASSERT_VEC3(cursor.snap.point, 4, 1.5, 0, 0);
    ASSERT_NEAR(cursor.snap.distance, 0.25, 0);
    ck_assert_uint_eq(look_down(&grid, 1, 4.25, 1.5, INFINITY).panel, SV_NONE);
    ck_assert_uint_eq(look_down(&grid, 1, 4.25, 1.5, 0.2).panel, SV_NONE);
}
END_TEST

START_TEST(nearest_is_measured_in_the_world) {
    sv_panel tall = {grid.mesh, moved_to((sv_vec3){0, 0, 0}, 10)};
    sv_pick_query query = sv_pick_by_point((sv_vec3){1, 5, 0});
    sv_cursor cursor = sv_pick(&tall, 1, &query);
    ck_assert(cursor.has_snap && !cursor.has_hit);
    ASSERT_VEC3(cursor.snap.point, 0, 5, 0, 1e-14);
}
END_TEST

START_TEST(pixels_limit_a_snap_on_and_off_the_cloth) {
    for (int is_off = 0; is_off < 2; is_off++) {
        double ndc_y = is_off ? -0.2 : -0.1; /* 25 pixels from the lower edge */
        ck_assert(point_from(10, ndc_y, 25).has_snap);
        ck_assert(!point_from(10, ndc_y, 24.9).has_snap);
        ck_assert_int_eq(point_from(10, ndc_y, 25).has_hit, !is_off);
    }
    ck_assert(!point_from(-10, 0.15, 1e9).has_snap);
}
END_TEST

START_TEST(the_first_hit_picks_the_panel_and_else_the_nearest_boundary) {
    sv_panel high = {grid.mesh, moved_to((sv_vec3){2, 0, 1}, 1)};
    sv_panel panels[] = {grid, high, high};
    ck_assert_uint_eq(look_down(panels, 3, 1.9, 1.5, 2).panel, 0);
    ck_assert_uint_eq(look_down(panels, 3, 3, 1.5, 2).panel, 1);
    ck_assert_uint_eq(look_down(panels, 3, 6.2, 1.5, 9).panel, 1);
    ck_assert_uint_eq(look_down(panels, 3, 3, -1, 9).panel, 0);
    ck_assert(!look_down(panels, 3, 4, 1.5, 0.1).has_snap); /* over the lower panel's edge */
    ck_assert_uint_eq(look_down(panels, 0, 3, 1.5, 2).panel, SV_NONE);
    sv_pick_query query = sv_pick_by_point((sv_vec3){3, 0, 0.6});
    ck_assert_uint_eq(sv_pick(panels, 3, &query).panel, 1);
}
END_TEST

START_TEST(a_ray_from_afar_keeps_a_tie_on_a_turned_panel) {
    random_source source = {7};
    for (int round = 0; round < 1000; round++) {
        sv_vec3 axis = random_point(&source, 1);
        sv_panel panel = grid;
        sv_transform_from_parts((sv_vec3){0}, (sv_quaternion){axis.x, axis.y, axis.z, 0.5},
                                (sv_vec3){1, 1, 1}, &panel.transform, NULL);
        sv_ray ray;
        sv_ray_from_points(sv_transform_point(&panel.transform, (sv_vec3){0.25, 0.25, 100}),
                           sv_transform_point(&panel.transform, (sv_vec3){0.25, 0.25, 0}), &ray,
                           NULL);
        sv_pick_query query = sv_pick_by_ray(ray);
        sv_cursor cursor = sv_pick(&panel, 1, &query);
        REQUIRE(cursor.has_snap && cursor.snap.edge == 0, "edge %u won the tie", cursor.snap.edge);
    }
}
END_TEST

START_TEST(a_closed_mesh_has_a_hit_and_no_snap) {
    sv_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sv_triangle triangles[] = {{{0, 2, 1}}, {{0, 1, 3}}, {{1, 2, 3}}, {{0, 3, 2}}};
    sv_mesh_data data = {
        .vertices = vertices, .vertex_count = 4, .triangles = triangles, .triangle_count = 4};
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_mesh_create(&data, NULL, &mesh, NULL), SV_OK);
    sv_panel panel = panel_of(mesh);
    sv_cursor cursor = look_down(&panel, 1, 0.2, 0.2, 9);
    ck_assert(cursor.has_hit && !cursor.has_snap);
    ck_assert_int_eq(sv_place_check(mesh, sv_place_on_edge(0, 0), NULL), SV_INVALID_ARGUMENT);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    add_list_fixture(tests);
    tcase_add_test(tests, a_hit_snaps_within_an_inclusive_limit);
    tcase_add_test(tests, a_miss_snaps_only_with_a_limit);
    tcase_add_test(tests, nearest_is_measured_in_the_world);
    tcase_add_test(tests, pixels_limit_a_snap_on_and_off_the_cloth);
    tcase_add_test(tests, the_first_hit_picks_the_panel_and_else_the_nearest_boundary);
    tcase_add_test(tests, a_ray_from_afar_keeps_a_tie_on_a_turned_panel);
    tcase_add_test(tests, a_closed_mesh_has_a_hit_and_no_snap);
}
