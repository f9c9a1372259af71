#include "support/sewn.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <string.h>

static sewing_table table;
static sv_sewn sewn;

static void tear_down(void) {
    sv_sewn_free(&sewn);
    table_clear(&table);
}

static sewn_measures bridge(int euler, uint32_t openings) {
    REQUIRE(table_sew(&table, SV_SEW_BRIDGE, &sewn) == SV_OK, "%s", table.error.message);
    sewn_measures got = measure_sewn(&sewn);
    ck_assert(got.crowded_edges == 0 && got.inconsistent_edges == 0);
    ck_assert_int_eq(got.euler, euler);
    ck_assert_uint_eq(got.opening_count, openings);
    return got;
}

START_TEST(a_strip_fills_the_gap_and_moves_nothing) {
    table_add_pair(&table, 3, 5)->name = "side";
    ASSERT_NEAR(bridge(1, 1).strip_area, 6, 1e-12);
    ASSERT_VEC3(sewn.data.vertices[sewn.vertex_map[2]], 6, 0, 0, 0);
    ASSERT_VEC3(sewn.data.vertices[sewn.vertex_map[12]], 7, 0, 0, 0);
    ck_assert_str_eq(sewn.data.parts[2].name, "side");
    ck_assert_uint_eq(sewn.data.parts[2].triangle_count, 3 + 5);
}
END_TEST

START_TEST(mid_edge_ends_are_cut) {
    table_add_pair(&table, 3, 2);
    table.seam_count = 0;
    table_join(&table, (table_span){0, 2.5, 4.5}, (table_span){1, 7.5, 6.5});
    ASSERT_NEAR(bridge(1, 1).strip_area, (4 + 3) / 2.0, 1e-12);
}
END_TEST

START_TEST(a_mirrored_panel_is_bridged_on_its_front) {
    table_add_grid(&table, 2, 3, (sv_vec2){-3, 4}, -1);
    table_add_grid(&table, 2, 2, (sv_vec2){2, 4}, 1);
    table_join(&table, (table_span){0, 10, 7}, (table_span){1, 8, 6});
    ASSERT_NEAR(bridge(1, 1).strip_area, 8, 1e-12);
}
END_TEST

START_TEST(a_dart_ends_in_one_triangle) {
    table_add_grid(&table, 2, 2, (sv_vec2){2, 2}, 0);
    table_join(&table, (table_span){0, 2, 1}, (table_span){0, 2, 3});
    ASSERT_NEAR(bridge(1, 1).strip_area, 0.5, 1e-12);
}
END_TEST

START_TEST(loop_to_loop_closes) {
    table_add_pair(&table, 3, 2);
    table.seam_count = 0;
    table_join(&table, (table_span){0, 0.5, 10.5}, (table_span){1, 9, 1});
    bridge(2, 0);
}
END_TEST

/* The tube's strip ends between the two vertices of the hem, which has a strip too. */
START_TEST(a_rung_keeps_clear_of_a_sewn_border) {
    table_add_grid(&table, 1, 1, (sv_vec2){1, 1}, 0);
    table_add_grid(&table, 1, 1, (sv_vec2){1, 1}, 3);
    table_join(&table, (table_span){0, 1, 2}, (table_span){0, 4, 3});
    table_join(&table, (table_span){0, 0, 1}, (table_span){1, 3, 2});
    ASSERT_NEAR(bridge(0, 2).panel_rim, 4, 1e-12);
}
END_TEST

START_TEST(a_side_that_runs_into_the_other_is_refused) {
    table_add_grid(&table, 2, 2, (sv_vec2){2, 2}, 0);
    table_join(&table, (table_span){0, 1, 2}, (table_span){0, 2, 3})->name = "dart";
    ck_assert_int_eq(table_sew(&table, SV_SEW_BRIDGE, &sewn), SV_CANNOT_SEW);
    ck_assert_ptr_nonnull(strstr(table.error.message, "\"dart\""));
}
END_TEST

/* Four unit squares a unit apart, in two rows of two. */
static void add_four_squares(void) {
    for (uint32_t i = 0; i < 4; i++) {
        sv_mesh_data data = grid_data(1, 1);
        for (uint32_t v = 0; v < data.vertex_count; v++) {
            data.vertices[v].x += i % 2 == 0 ? 0 : 2;
            data.vertices[v].y += i < 2 ? 0 : 2;
        }
        table_add_panel(&table, data, sv_transform_identity());
    }
    table_join(&table, (table_span){0, 1, 2}, (table_span){1, 4, 3});
    table_join(&table, (table_span){2, 1, 2}, (table_span){3, 4, 3});
}

START_TEST(four_seams_meet_without_a_hole) {
    add_four_squares();
    table_join(&table, (table_span){0, 2, 3}, (table_span){2, 1, 0});
    table_join(&table, (table_span){1, 2, 3}, (table_span){3, 1, 0});
    ASSERT_NEAR(bridge(1, 1).strip_area, 5, 1e-12);
}
END_TEST

START_TEST(sides_of_two_lists_cross_other_seams_without_a_hole) {
    add_four_squares();
    sv_seam_side below = table_side(&table, 1, 2, 3);
    table_extend(&table, &below, 0, 2, 3);
    sv_seam_side above = table_side(&table, 3, 1, 0);
    table_extend(&table, &above, 2, 1, 0);
    table_add_seam(&table, below, above);
    ASSERT_NEAR(bridge(1, 1).strip_area, 5, 1e-12);
}
END_TEST

START_TEST(a_strip_is_flat_only_where_its_sides_touch) {
    table_add_grid(&table, 1, 2, (sv_vec2){1, 1}, 0);
    table_add_grid(&table, 1, 1, (sv_vec2){1, 1}, _i == 0 ? 1 : 1.001);
    table_join(&table, (table_span){0, 1, 3}, (table_span){1, 4, 3});
    bridge(1, 1);
    ck_assert_uint_eq(sv_sewn_count_flat_triangles(&sewn, 0), 0);
    ck_assert_uint_eq(sv_sewn_count_flat_triangles(&sewn, 2), _i == 0 ? 3 : 0);
    ck_assert_uint_eq(sv_sewn_count_flat_triangles(&sewn, 3), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, a_strip_fills_the_gap_and_moves_nothing);
    tcase_add_test(tests, mid_edge_ends_are_cut);
    tcase_add_test(tests, a_mirrored_panel_is_bridged_on_its_front);
    tcase_add_test(tests, a_dart_ends_in_one_triangle);
    tcase_add_test(tests, loop_to_loop_closes);
    tcase_add_test(tests, a_rung_keeps_clear_of_a_sewn_border);
    tcase_add_test(tests, four_seams_meet_without_a_hole);
    tcase_add_test(tests, sides_of_two_lists_cross_other_seams_without_a_hole);
    tcase_add_loop_test(tests, a_strip_is_flat_only_where_its_sides_touch, 0, 2);
    tcase_add_test(tests, a_side_that_runs_into_the_other_is_refused);
}
