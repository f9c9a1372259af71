#include "support/lists.h"
#include "support/sewn.h"
#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <string.h>

static sewing_table table;
static sv_sewn sewn;

static void tear_down(void) {
    sv_sewn_free(&sewn);
    table_clear(&table);
}

static sewn_measures weld(void) {
    REQUIRE(table_sew(&table, SV_SEW_WELD, &sewn) == SV_OK, "%s", table.error.message);
    return measure_sewn(&sewn);
}

static void require_welded(int euler, uint32_t openings, double rim, double area) {
    sewn_measures got = weld();
    ck_assert(got.crowded_edges == 0 && got.inconsistent_edges == 0);
    ck_assert_int_eq(got.euler, euler);
    ck_assert_uint_eq(got.opening_count, openings);
    ASSERT_NEAR(got.panel_rim, rim, 1e-12 * rim);
    ASSERT_NEAR(got.panel_area, area, 1e-12 * area);
}

static void require_refusal(sv_status status, const char *words) {
    ck_assert_int_eq(table_sew(&table, SV_SEW_WELD, &sewn), status);
    REQUIRE(strstr(table.error.message, words) != NULL, "%s", table.error.message);
    ck_assert_ptr_null(sewn.data.vertices);
}

START_TEST(unequal_sides_meet_halfway) {
    table_add_pair(&table, 3, 5);
    require_welded(1, 1, 36, 72);
    ck_assert_uint_eq(sewn.vertex_map[2], sewn.vertex_map[12]);
    ASSERT_VEC3(sewn.data.vertices[sewn.vertex_map[2]], 6.5, 0, 0, 1e-12);
    ck_assert_uint_eq(sewn.data.part_count, 2);
    ck_assert_uint_eq(sewn.data.parts[0].triangle_count, 12 + 4);
    ck_assert_uint_eq(sewn.data.parts[1].triangle_count, 20 + 2);
}
END_TEST

/* Panel 0 has the given unit cells, and panel 1 is one unit cell. */
static const struct {
    uint32_t columns, rows, seam_count;
    table_span seams[2][2];
    int euler;
    uint32_t openings;
    double rim;
} shapes[] = {
    {2, 1, 1, {{{0, 2, 3}, {0, 6, 5}}}, 1, 3, 8},             /* a tube two cells round */
    {1, 1, 1, {{{0, 1, 2}, {0, 4, 3}}}, 1, 3, 6},             /* and one cell round */
    {2, 2, 1, {{{0, 2, 1}, {0, 2, 3}}}, 2, 2, 10},            /* a dart across one triangle */
    {1, 1, 1, {{{0, 0.5, 0.25}, {0, 0.5, 0.75}}}, 2, 2, 7.5}, /* a dart inside one edge */
    {3, 2, 1, {{{0, 0, 10}, {1, 4, 0}}}, 2, 0, 0},            /* loop to loop */
    {3, 2, 1, {{{0, 0.3, 10.3}, {1, 5.5, 1.5}}}, 2, 0, 0},    /* likewise, from mid-edge */
    {1, 1, 2, {{{0, 0, 1}, {0, 3, 2}}, {{0, 1, 2}, {0, 4, 3}}}, 1, 1, 4}, /* a torus */
    /* two seams that meet in mid-edge, but for rounding */
    {1, 1, 2, {{{0, 1, 1.3}, {1, 4, 3.5}}, {{0, 1.3 + 1e-13, 2}, {1, 3.5, 3}}}, 1, 1, 6},
};

START_TEST(coarse_shapes_keep_their_cloth) {
    uint32_t columns = shapes[_i].columns;
    uint32_t rows = shapes[_i].rows;
    table_add_grid(&table, columns, rows, (sv_vec2){columns, rows}, 0);
    table_add_grid(&table, 1, 1, (sv_vec2){1, 1}, 5);
    for (uint32_t i = 0; i < shapes[_i].seam_count; i++) {
        table_join(&table, shapes[_i].seams[i][0], shapes[_i].seams[i][1]);
    }
    require_welded(shapes[_i].euler, shapes[_i].openings, shapes[_i].rim, columns * rows + 1);
}
END_TEST

START_TEST(one_side_takes_two_panels) {
    table_add_grid(&table, 3, 3, (sv_vec2){6, 6}, 0);
    table_add_grid(&table, 2, 2, (sv_vec2){3, 3}, 7);
    table_add_grid(&table, 2, 2, (sv_vec2){3, 3}, 11);
    sv_seam *seam = table_join(&table, (table_span){0, 3, 6}, (table_span){1, 8, 6});
    table_extend(&table, &seam->b, 2, 8, 6);
    require_welded(1, 1, 36, 54);
    ck_assert_uint_eq(sewn.vertex_map[16 + 6], sewn.vertex_map[25]);
    ASSERT_VEC3(sewn.data.vertices[sewn.vertex_map[25]], 8, 2, 0, 1e-12);
}
END_TEST

START_TEST(seven_seams_meet_at_a_corner) {
    for (uint32_t i = 0; i < 7; i++) {
        table_add_grid(&table, 1, 1, (sv_vec2){1, 1}, i);
    }
    for (uint32_t i = 0; i < 7; i++) {
        table_join(&table, (table_span){i, 0, 1}, (table_span){(i + 1) % 7, 4, 3});
    }
    require_welded(1, 1, 14, 7);
    ASSERT_VEC3(sewn.data.vertices[sewn.vertex_map[24]], 3, 0, 0, 1e-12);
}
END_TEST

START_TEST(a_mirrored_panel_keeps_its_front) {
    table_add_grid(&table, 2, 2, (sv_vec2){2, 4}, 1);
    table_add_grid(&table, 2, 3, (sv_vec2){-3, 4}, -1);
    table_join(&table, (table_span){0, 8, 6}, (table_span){1, 10, 7});
    require_welded(1, 1, 18, 20);
}
END_TEST

START_TEST(placement_changes_no_cut) {
    table_add_panel(&table, grid_data(2, 3), awkward_placement(_i));
    table_add_panel(&table, grid_data(2, 5), awkward_placement(_i));
    table_join(&table, (table_span){0, 2, 5}, (table_span){1, 14, 9});
    const double *m = table.panels[0].transform.matrix;
    double scale = sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
    require_welded(1, 1, 16 * scale, 16 * scale * scale);
    ck_assert_uint_eq(sewn.data.triangle_count, 38);
}
END_TEST

START_TEST(two_triangles_make_a_pillow) {
    for (int i = 0; i < 2; i++) {
        sv_mesh_data data = soup_data(1);
        data.vertices[1].x = 3;
        data.vertices[2].y = 4;
        table_add_panel(&table, data, sv_transform_identity());
    }
    table_join(&table, (table_span){0, 0, 3}, (table_span){1, 3, 0});
    require_welded(2, 0, 0, 12);
}
END_TEST

/* A grid whose triangles share no vertex, with (x + 1, y + 1) for UVs. */
static sv_mesh_data textured_soup(uint32_t columns, uint32_t rows) {
    sv_mesh_data whole = grid_data(columns, rows);
    sv_mesh_data soup = soup_data(whole.triangle_count);
    soup.uv_count = soup.vertex_count;
    soup.uvs = must_allocate(soup.uv_count, sizeof *soup.uvs);
    for (uint32_t v = 0; v < soup.vertex_count; v++) {
        soup.vertices[v] = whole.vertices[whole.triangles[v / 3].v[v % 3]];
        soup.uvs[v] = (sv_vec2){soup.vertices[v].x + 1, soup.vertices[v].y + 1};
    }
    sv_mesh_data_free(&whole);
    return soup;
}

static double uv_area(sv_part part) {
    double area = 0;
    for (uint32_t t = part.first_triangle; t < part.first_triangle + part.triangle_count; t++) {
        const uint32_t *corners = sewn.data.uv_triangles[t].v;
        for (int k = 0; k < 3; k++) {
            sv_vec2 a = sewn.data.uvs[corners[k]];
            sv_vec2 b = sewn.data.uvs[corners[(k + 1) % 3]];
            area += (a.x * b.y - a.y * b.x) / 2;
        }
    }
    return area;
}

START_TEST(soups_hold_together_and_keep_their_uvs) {
    table_add_panel(&table, grid_data(1, 1), sv_transform_identity());
    table_add_panel(&table, textured_soup(2, 2), sv_transform_identity());
    table_add_panel(&table, textured_soup(2, 3), sv_transform_identity());
    table_join(&table, (table_span){1, 2, 4}, (table_span){2, 10, 7});
    table_join(&table, (table_span){0, 1, 2}, (table_span){1, 8, 6});
    require_welded(1, 1, 14, 11);
    ASSERT_NEAR(uv_area(sewn.data.parts[0]), 0, 0);
    ASSERT_NEAR(uv_area(sewn.data.parts[1]), 4, 1e-12);
    ASSERT_NEAR(uv_area(sewn.data.parts[2]), 6, 1e-12);
}
END_TEST

START_TEST(back_faces_and_degenerate_triangles_are_left_out) {
    sv_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    sv_triangle triangles[] = {{{0, 1, 2}}, {{0, 2, 3}}, {{1, 1, 2}}, {{2, 1, 0}}, {{3, 2, 0}}};
    sv_mesh_data data = {.vertices = must_copy(vertices, 4, sizeof *vertices),
                         .triangles = must_copy(triangles, 5, sizeof *triangles),
                         .vertex_count = 4,
                         .triangle_count = 5};
    table_add_panel(&table, data, sv_transform_identity());
    table_add_grid(&table, 1, 2, (sv_vec2){1, 1}, 2);
    table_join(&table, (table_span){0, 1, 2}, (table_span){1, 6, 4});
    require_welded(1, 1, 6, 2);
}
END_TEST

START_TEST(a_fin_stays_on_its_panel) {
    table_add_grid(&table, 1, 1, (sv_vec2){1, 1}, 5);
    table.panels[table.panel_count] = finned;
    table.meshes[table.panel_count++] = NULL;
    table_join(&table, (table_span){0, 4, 3}, (table_span){1, 3, 6});
    sewn_measures got = weld();
    ck_assert_uint_eq(got.crowded_edges, 1);
    ASSERT_NEAR(got.panel_rim, 3 + 9 + 5, 1e-12);
}
END_TEST

START_TEST(overlap_names_both_seams) {
    table_add_pair(&table, 2, 2)->name = "side";
    table_join(&table, (table_span){0, 3.5, 5}, (table_span){1, 1, 0})->name = "yoke";
    require_refusal(SV_OVERLAPPING_SEAMS, "\"side\" and \"yoke\"");
}
END_TEST

START_TEST(an_edge_of_no_length_is_refused) {
    sv_mesh_data data = grid_data(1, 2);
    data.vertices[3] = data.vertices[1];
    table.meshes[0] = welded_mesh_of(data, SV_WELD_NONE, 0);
    table.panels[table.panel_count++] = panel_of(table.meshes[0]);
    table_join(&table, (table_span){0, 1, 3}, (table_span){0, 6, 4})->name = "side";
    require_refusal(SV_CANNOT_SEW, "\"side\" cannot be sewn: edge 1");
}
END_TEST

START_TEST(the_limit_counts_split_triangles) {
    require_refusal(SV_CANNOT_SEW, "no cloth");
    table_add_pair(&table, 3, 5);
    sv_garment garment = {table.panels, NULL, 2, table.seams, 1};
    sv_sew_options options = {.max_triangles = 37};
    ck_assert_int_eq(sv_sew(&garment, &options, &sewn, NULL), SV_TOO_LARGE);
    options.max_triangles = 38;
    ck_assert_int_eq(sv_sew(&garment, &options, &sewn, NULL), SV_OK);
    ck_assert_ptr_null(sewn.vertex_map);
}
END_TEST

void add_tests(TCase *tests) {
    add_list_fixture(tests);
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, unequal_sides_meet_halfway);
    ADD_TABLE_TEST(tests, coarse_shapes_keep_their_cloth, shapes);
    tcase_add_test(tests, one_side_takes_two_panels);
    tcase_add_test(tests, seven_seams_meet_at_a_corner);
    tcase_add_test(tests, a_mirrored_panel_keeps_its_front);
    tcase_add_loop_test(tests, placement_changes_no_cut, 0, AWKWARD_PLACEMENTS);
    tcase_add_test(tests, two_triangles_make_a_pillow);
    tcase_add_test(tests, soups_hold_together_and_keep_their_uvs);
    tcase_add_test(tests, back_faces_and_degenerate_triangles_are_left_out);
    tcase_add_test(tests, a_fin_stays_on_its_panel);
    tcase_add_test(tests, overlap_names_both_seams);
    tcase_add_test(tests, an_edge_of_no_length_is_refused);
    tcase_add_test(tests, the_limit_counts_split_triangles);
}
