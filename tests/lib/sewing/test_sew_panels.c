/* Sewing on holes and open runs, and on panels that are not one clean sheet. */
#include "support/lists.h"
#include "support/sewn.h"
#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <string.h>

static const sv_sew_method METHODS[] = {SV_SEW_WELD, SV_SEW_BRIDGE};

static sewing_table table;
static sv_sewn sewn;

static void tear_down(void) {
    sv_sewn_free(&sewn);
    table_clear(&table);
}

static sewn_measures sew(sv_sew_method method) {
    REQUIRE(table_sew(&table, method, &sewn) == SV_OK, "%s", table.error.message);
    return measure_sewn(&sewn);
}

static void add_mesh(sv_mesh *mesh) {
    table.meshes[table.panel_count] = mesh;
    table.panels[table.panel_count++] = panel_of(mesh);
}

/* All of the panel's second loop. */
static sv_seam_side second_loop(uint32_t panel) {
    sv_loop loop = sv_mesh_get_analysis(table.panels[panel].mesh)->loops[1];
    sv_seam_list *list = &table.lists[table.list_count++];
    *list = (sv_seam_list){
        panel, {.loop = 1, .first_edge = loop.first_edge, .count = loop.edge_count, .end_t = 1}};
    return (sv_seam_side){list, 1};
}

START_TEST(a_patch_closes_a_hole) {
    sv_mesh_data holed = grid_data(3, 3);
    /* The last cell's triangles take the place of the middle cell's. */
    holed.triangle_count -= 2;
    memcpy(holed.triangles + 8, holed.triangles + holed.triangle_count, 2 * sizeof(sv_triangle));
    add_mesh(mesh_of(holed));
    table_add_grid(&table, 2, 3, (sv_vec2){1, 1}, 5);
    sv_seam_side hole = second_loop(0);
    table_add_seam(&table, hole, table_side(&table, 1, 10.4, 0.4));
    sewn_measures got = sew(METHODS[_i]);
    ck_assert(got.crowded_edges == 0 && got.inconsistent_edges == 0);
    ck_assert(got.euler == 1 && got.opening_count == 1);
    ASSERT_NEAR(got.openings[0], 12, 1e-12);
    ASSERT_NEAR(got.panel_area, 9, 1e-12);
}
END_TEST

START_TEST(an_open_run_is_sewn_to_its_dead_ends) {
    table.panels[table.panel_count] = finned;
    table.meshes[table.panel_count++] = NULL;
    table_add_grid(&table, 1, 3, (sv_vec2){1, 5}, 5);
    sv_seam_side fin = second_loop(0);
    table_add_seam(&table, fin, table_side(&table, 1, 8, 5));
    sewn_measures got = sew(METHODS[_i]);
    ck_assert_uint_eq(got.crowded_edges, 1);
    ASSERT_NEAR(got.panel_rim, 12 + 7, 1e-12);
}
END_TEST

/* Sews the right side of panel 0, a 2 by 2 grid, to a finer grid, and checks the shape. */
static sewn_measures sew_to_a_sheet(sv_sew_method method, double tolerance) {
    table_add_grid(&table, 1, 5, (sv_vec2){1, 2}, 3);
    table_join(&table, (table_span){0, 2, 4}, (table_span){1, 12, 7});
    sewn_measures got = sew(method);
    ck_assert(got.crowded_edges == 0 && got.euler == 1 && got.opening_count == 1);
    ASSERT_NEAR(got.panel_rim, 10, tolerance);
    ASSERT_NEAR(got.panel_area, 6, tolerance);
    return got;
}

START_TEST(a_turned_triangle_on_the_seam_stays_turned) {
    sv_mesh_data data = grid_data(2, 2);
    data.triangles[2] = (sv_triangle){{5, 2, 1}};
    add_mesh(mesh_of(data));
    /* Its inner edge, and its edge on the seam, which a weld cuts in three. */
    uint32_t turned_edges = METHODS[_i] == SV_SEW_WELD ? 1 + 3 : 1 + 1;
    ck_assert_uint_eq(sew_to_a_sheet(METHODS[_i], 1e-12).inconsistent_edges, turned_edges);
}
END_TEST

START_TEST(a_soup_welded_by_distance_holds_together) {
    sv_mesh_data whole = grid_data(2, 2);
    sv_mesh_data soup = soup_data(whole.triangle_count);
    for (uint32_t v = 0; v < soup.vertex_count; v++) {
        soup.vertices[v] = whole.vertices[whole.triangles[v / 3].v[v % 3]];
        soup.vertices[v].x += 1e-8 * v;
    }
    sv_mesh_data_free(&whole);
    add_mesh(welded_mesh_of(soup, SV_WELD_DISTANCE, 1e-4));
    ck_assert_uint_eq(sew_to_a_sheet(METHODS[_i], 1e-5).inconsistent_edges, 0);
}
END_TEST

void add_tests(TCase *tests) {
    add_list_fixture(tests);
    tcase_add_checked_fixture(tests, NULL, tear_down);
    ADD_TABLE_TEST(tests, a_patch_closes_a_hole, METHODS);
    ADD_TABLE_TEST(tests, an_open_run_is_sewn_to_its_dead_ends, METHODS);
    ADD_TABLE_TEST(tests, a_turned_triangle_on_the_seam_stays_turned, METHODS);
    ADD_TABLE_TEST(tests, a_soup_welded_by_distance_holds_together, METHODS);
}
