#include <selvage/boundary.h>

#include "geometry/base/vector.h"
#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

/* Takes over `data`. Loops are written by their vertices: "(0 1 2)" is closed, "[0 1 2]" open. */
static void require_loops(sv_mesh_data data, const char *wanted) {
    sv_mesh *mesh = mesh_of(data);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    char text[400] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    for (uint32_t i = 0; i < analysis->topology.boundary_loops; i++) {
        sv_loop loop = analysis->loops[i];
        fprintf(out, "%c%u", loop.closed ? '(' : '[', analysis->edges[loop.first_edge].v1);
        for (uint32_t e = loop.first_edge; e < loop.first_edge + loop.edge_count - loop.closed;
             e++) {
            ck_assert_uint_eq(sv_boundary_loop_of(mesh, e), i);
            fprintf(out, " %u", analysis->edges[e].v2);
        }
        fputc(loop.closed ? ')' : ']', out);
    }
    fclose(out);
    ck_assert_str_eq(text, wanted);
    sv_mesh_destroy(mesh);
}

/* A grid with a hole for each '.' among its cells, which come row by row. */
static sv_mesh_data pattern_data(uint32_t columns, const char *cells) {
    sv_mesh_data data = grid_data(columns, (uint32_t)strlen(cells) / columns);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < data.triangle_count; t++) {
        if (cells[t / 2] != '.') {
            data.triangles[kept++] = data.triangles[t];
        }
    }
    data.triangle_count = kept;
    return data;
}

static void flip(sv_triangle *triangle) {
    *triangle = (sv_triangle){{triangle->v[2], triangle->v[1], triangle->v[0]}};
}

START_TEST(an_outline_and_a_hole_run_with_the_winding) {
    require_loops(pattern_data(4, "#####.######"),
                  "(0 1 2 3 4 9 14 19 18 17 16 15 10 5)(6 11 12 7)");
}
END_TEST

START_TEST(holes_that_touch_are_separate_loops) {
    require_loops(pattern_data(4, "#####.####.#####"),
                  "(0 1 2 3 4 9 14 19 24 23 22 21 20 15 10 5)(6 11 12 7)(12 17 18 13)");
    require_loops(pattern_data(3, ".###.####"), "(1 2 3 7 11 15 14 13 12 8 4 5)(5 9 10 6)");
}
END_TEST

START_TEST(patches_that_touch_are_separate_loops) {
    require_loops(data_of_triangles((sv_triangle[]){{{0, 5, 6}}, {{0, 3, 4}}, {{0, 1, 2}}}, 3),
                  "(0 1 2)(0 3 4)(0 5 6)");
    require_loops(pattern_data(3, ".#.#.#.#."), "(1 2 6 5)(4 5 9 8)(6 7 11 10)(9 10 14 13)");
    require_loops(pattern_data(3, ".###.###."), "(1 2 3 7 11 10 6 5)(4 5 9 10 14 13 12 8)");
}
END_TEST

START_TEST(a_loop_runs_with_most_of_its_edges) {
    sv_mesh_data data = grid_data(2, 1);
    flip(&data.triangles[0]);
    require_loops(data, "(0 1 2 5 4 3)");
    data = grid_data(2, 1);
    for (uint32_t t = 1; t < data.triangle_count; t++) {
        flip(&data.triangles[t]);
    }
    require_loops(data, "(0 3 4 5 2 1)");
    require_loops(data_of_triangles((sv_triangle[]){{{0, 3, 2}}, {{0, 1, 2}}}, 2), "(0 3 2 1)");
}
END_TEST

START_TEST(a_moebius_strip_has_one_loop) {
    const sv_triangle strip[] = {{{0, 1, 2}}, {{1, 2, 3}}, {{2, 3, 4}}, {{3, 4, 0}}, {{4, 0, 1}}};
    require_loops(data_of_triangles(strip, 5), "(0 3 1 4 2)");
}
END_TEST

START_TEST(a_fin_is_an_open_run_beside_the_outline) {
    require_loops(data_of_triangles((sv_triangle[]){{{0, 1, 2}}, {{0, 1, 4}}, {{1, 0, 3}}}, 3),
                  "(0 3 1 2)[1 4 0]");
    const sv_triangle on_closed[] = {
        {{0, 2, 1}}, {{0, 1, 3}}, {{1, 2, 3}}, {{0, 3, 2}}, {{0, 1, 4}}};
    require_loops(data_of_triangles(on_closed, 5), "[1 4 0]");
}
END_TEST

static uint64_t loop_sizes_hash(sv_mesh_data data) {
    sv_mesh *mesh = mesh_of(data);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < analysis->topology.boundary_loops; i++) {
        hash = hash * 1000003 + analysis->loops[i].edge_count;
    }
    sv_mesh_destroy(mesh);
    return hash;
}

START_TEST(loops_do_not_depend_on_triangle_order_or_winding) {
    random_source source = {4};
    for (int round = 0; round < 300; round++) {
        char cells[65] = "#";
        for (int i = 1; i < 64; i++) {
            cells[i] = random_below(&source, 3) == 0 ? '.' : '#';
        }
        sv_mesh_data shuffled = pattern_data(8, cells);
        for (uint32_t t = 1; t < shuffled.triangle_count; t++) {
            sv_triangle moved = shuffled.triangles[t];
            uint32_t place = random_below(&source, t + 1);
            shuffled.triangles[t] = shuffled.triangles[place];
            shuffled.triangles[place] = moved;
            flip(&shuffled.triangles[random_below(&source, t)]);
        }
        ck_assert_uint_eq(loop_sizes_hash(shuffled), loop_sizes_hash(pattern_data(8, cells)));
    }
}
END_TEST

/* A bit for each vertex that is a corner. */
static uint32_t corners_of(const sv_panel *panel, double angle) {
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(panel->mesh);
    uint32_t corners = 0;
    for (uint32_t e = 0; e < analysis->topology.boundary_edges; e++) {
        corners |= (uint32_t)sv_boundary_is_corner(panel, e, angle) << analysis->edges[e].v1;
    }
    return corners;
}

START_TEST(rounding_decides_no_corner) {
    const uint32_t rectangle = 1U << 0 | 1U << 4 | 1U << 15 | 1U << 19;
    const double scales[] = {1e-300, 1e-9, 0.1, 1e9, 1e300};
    random_source source = {5};
    for (uint32_t round = 0; round < 200; round++) {
        sv_vec3 axis = random_point(&source, 1);
        sv_transform turn;
        ck_assert_int_eq(sv_transform_from_parts(random_point(&source, round % 2 == 0 ? 1 : 1e7),
                                                 (sv_quaternion){axis.x, axis.y, axis.z, 0.5},
                                                 (sv_vec3){1, 1, 1}, &turn, NULL),
                         SV_OK);
        sv_mesh_data data = grid_data(4, 3);
        for (uint32_t v = 0; v < data.vertex_count; v++) {
            sv_vec3 turned = sv_transform_point(&turn, data.vertices[v]);
            data.vertices[v] = vec3_scale(turned, scales[round % COUNT_OF(scales)]);
        }
        sv_mesh *mesh = mesh_of(data);
        sv_panel panel = {mesh, turn};
        ck_assert_uint_eq(corners_of(&panel, 0), rectangle);
        ck_assert_uint_eq(corners_of(&panel, 89.9999), rectangle);
        ck_assert_uint_eq(corners_of(&panel, 90), 0);
        sv_mesh_destroy(mesh);
    }
}
END_TEST

START_TEST(lengths_and_corners_are_in_the_world) {
    sv_mesh_data data = grid_data(1, 1);
    data.triangle_count = 1;
    sv_mesh *mesh = mesh_of(data);
    sv_panel panel = panel_of(mesh);
    ASSERT_NEAR(sv_boundary_loop_length(&panel, 0), 2 + sqrt(2), 1e-15);
    ck_assert_uint_eq(corners_of(&panel, 130), 1U << 0 | 1U << 3);
    ck_assert_int_eq(sv_transform_from_parts((sv_vec3){1e20, 0, 0}, (sv_quaternion){0, 0, 0, 1},
                                             (sv_vec3){-4, 3, 1}, &panel.transform, NULL),
                     SV_OK);
    ASSERT_NEAR(sv_boundary_loop_length(&panel, 0), 12, 0);
    ck_assert_uint_eq(corners_of(&panel, 130), 1U << 0);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(an_edge_of_no_length_neither_hides_nor_makes_a_corner) {
    sv_mesh_data data = grid_data(4, 1);
    data.vertices[1] = data.vertices[0];
    data.vertices[7] = data.vertices[8];
    sv_mesh *mesh = welded_mesh_of(data, SV_WELD_NONE, 0);
    sv_panel panel = panel_of(mesh);
    ck_assert_uint_eq(corners_of(&panel, 0), 1U << 1 | 1U << 4 | 1U << 9 | 1U << 5);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(the_ends_of_an_open_run_are_no_corners) {
    sv_mesh *mesh =
        mesh_of(data_of_triangles((sv_triangle[]){{{0, 1, 2}}, {{2, 1, 0}}, {{0, 1, 3}}}, 3));
    sv_panel panel = panel_of(mesh);
    ck_assert_uint_eq(corners_of(&panel, 0), 1U << 3);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_outline_and_a_hole_run_with_the_winding);
    tcase_add_test(tests, holes_that_touch_are_separate_loops);
    tcase_add_test(tests, patches_that_touch_are_separate_loops);
    tcase_add_test(tests, a_loop_runs_with_most_of_its_edges);
    tcase_add_test(tests, a_moebius_strip_has_one_loop);
    tcase_add_test(tests, a_fin_is_an_open_run_beside_the_outline);
    tcase_add_test(tests, loops_do_not_depend_on_triangle_order_or_winding);
    tcase_add_test(tests, rounding_decides_no_corner);
    tcase_add_test(tests, lengths_and_corners_are_in_the_world);
    tcase_add_test(tests, an_edge_of_no_length_neither_hides_nor_makes_a_corner);
    tcase_add_test(tests, the_ends_of_an_open_run_are_no_corners);
}
