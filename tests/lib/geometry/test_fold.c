/* Folding flat layouts. The panels are grids, whose loops start at the bottom left. */
#include "geometry/drape/base/primitives.h"
#include "geometry/space/transform_internal.h"
#include "support/sewn.h"
#include "support/suite.h"

#include <selvage/drape.h>
#include <selvage/placing.h>

static sewing_table table;
static sv_transform folded[TABLE_ROOM];

static void clear(void) {
    table_clear(&table);
}

static bool fold(void) {
    sv_garment garment = table_garment(&table);
    bool is_folded = false;
    REQUIRE(sv_fold_garment(&garment, NULL, NULL, folded, &is_folded, &table.error) == SV_OK, "%s",
            table.error.message);
    return is_folded;
}

/* Strips of 10 by 40, side by side, each sewn to the next and the last to the first. */
static void add_ring(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        table_add_grid(&table, 2, 8, (sv_vec2){10, 40}, 15 * i);
    }
    for (uint32_t i = 0; i < count; i++) {
        table_join(&table, (table_span){i, 2, 10}, (table_span){(i + 1) % count, 20, 12});
    }
}

START_TEST(a_ring_of_many_panels_folds_in_half_in_any_plane) {
    enum {
        COUNT = 20
    };
    add_ring(COUNT);
    sv_transform tilt;
    sv_transform_from_parts((sv_vec3){0}, (sv_quaternion){_i, 2 * _i, 0, 3}, (sv_vec3){1, 1, 1},
                            &tilt, NULL);
    for (uint32_t i = 0; i < COUNT; i++) {
        sv_transform *transform = &table.panels[i].transform;
        sv_transform_from_parts(sv_transform_point(&tilt, matrix_column(transform->matrix, 3)),
                                (sv_quaternion){_i, 2 * _i, 0, 3},
                                matrix_axis_lengths(transform->matrix), transform, NULL);
    }
    ck_assert(fold());
    sv_vec3 normal = matrix_column(tilt.matrix, 2);
    int in_front = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        bool faces_front = vec3_dot(matrix_column(folded[i].matrix, 2), normal) > 0;
        in_front += faces_front;
        ASSERT_NEAR(vec3_dot(matrix_column(folded[i].matrix, 3), normal), faces_front ? 0 : -3.71,
                    0.01);
        const sv_vec3 *vertices = sv_mesh_get_data(table.panels[i].mesh)->vertices;
        sv_vec3 gap = vec3_sub(sv_transform_point(&folded[i], vertices[2]),
                               sv_transform_point(&folded[(i + 1) % COUNT], vertices[0]));
        ASSERT_NEAR(length_of(rejection_of(gap, normal)), 0, 1e-9);
    }
    ck_assert_int_eq(in_front, COUNT / 2);
}
END_TEST

/* A front, a back, and a sleeve in the upper half of their one open side. */
static void add_sleeved_top(void) {
    table_add_grid(&table, 8, 8, (sv_vec2){41, 40}, 0);
    table_add_grid(&table, 8, 8, (sv_vec2){40, 40}, 50);
    table_add_grid(&table, 8, 4, (sv_vec2){40, 20}, 100);
    table_join(&table, (table_span){0, 32, 24}, (table_span){1, 8, 16});
    table_join(&table, (table_span){0, 8, 12}, (table_span){1, 32, 28});
    table_join(&table, (table_span){0, 16, 18}, (table_span){1, 24, 22});
    table_join(&table, (table_span){2, 8, 12}, (table_span){2, 24, 20});
    table_join(&table, (table_span){0, 12, 16}, (table_span){2, 20, 16});
    table_join(&table, (table_span){1, 28, 24}, (table_span){2, 12, 16});
}

START_TEST(a_one_piece_sleeve_stands_across_the_layers) {
    add_sleeved_top();
    ck_assert(fold());
    ck_assert_mem_eq(folded[0].matrix, table.panels[0].transform.matrix, sizeof folded[0].matrix);
    ASSERT_VEC3(direction_of(matrix_column(folded[2].matrix, 1)), -1, 0, 0, 0.02);
    ASSERT_VEC3(direction_of(matrix_column(folded[2].matrix, 2)), 0, 1, 0, 0.02);
    sv_vec3 top_of_cap = sv_mesh_get_data(table.panels[2].mesh)->vertices[4 * 9 + 4];
    ASSERT_VEC3(sv_transform_point(&folded[2], top_of_cap), 41, 40, -2.6, 0.5);
}
END_TEST

START_TEST(panels_in_several_planes_stay) {
    add_ring(2);
    sv_transform_from_parts((sv_vec3){15, 0, 1}, (sv_quaternion){0, 0, 0, 1}, (sv_vec3){1, 1, 1},
                            &table.panels[1].transform, NULL);
    ck_assert(!fold());
    ck_assert_mem_eq(folded[1].matrix, table.panels[1].transform.matrix, sizeof folded[1].matrix);
}
END_TEST

/* Unfolded, the panels would meet near the middle of the table, at x = 70. */
START_TEST(a_drape_without_a_body_folds_first) {
    add_sleeved_top();
    sv_garment garment = table_garment(&table);
    sv_drape_options *options;
    sv_drape *drape;
    ck_assert(sv_drape_options_create(SV_UNIT_CENTIMETRE, &options, NULL) == SV_OK);
    ck_assert(sv_drape_garment(&garment, options, NULL, &drape, NULL) == SV_OK);
    const sv_mesh_data *data = &sv_drape_sewn(drape)->data;
    double mean_x = 0;
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        mean_x += data->vertices[v].x / data->vertex_count;
    }
    ASSERT_NEAR(mean_x, 26, 8);
    ck_assert_uint_eq(sv_drape_count_self_crossings(drape), 0);
    ck_assert(sv_drape_strain_at(drape, 0.95) < 0.1);
    sv_drape_destroy(drape);
    sv_drape_options_destroy(options);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, clear);
    tcase_add_loop_test(tests, a_ring_of_many_panels_folds_in_half_in_any_plane, 0, 2);
    tcase_add_test(tests, a_one_piece_sleeve_stands_across_the_layers);
    tcase_add_test(tests, panels_in_several_planes_stay);
    tcase_add_test(tests, a_drape_without_a_body_folds_first);
}
