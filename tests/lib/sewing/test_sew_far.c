/* Seams far from the origin, where a coordinate's rounding is more than 1e-9 of an edge. */
#include "support/sewn.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/pick.h>

#define FAR 1e7

static sewing_table table;

static void tear_down(void) {
    table_clear(&table);
}

/* A unit square of one column, with its offset in the vertices or else in the transform. */
static void add_square(uint32_t rows, sv_vec3 offset, bool is_baked) {
    sv_transform placement;
    ck_assert_int_eq(sv_transform_from_parts(offset, (sv_quaternion){0, 0, 0, 1},
                                             (sv_vec3){1, 1.0 / rows, 1}, &placement, NULL),
                     SV_OK);
    sv_mesh_data data = grid_data(1, rows);
    for (uint32_t i = 0; is_baked && i < data.vertex_count; i++) {
        data.vertices[i] = sv_transform_point(&placement, data.vertices[i]);
    }
    table_add_panel(&table, data, is_baked ? sv_transform_identity() : placement);
}

static void add_squares(const uint32_t rows[2], double offset, bool is_baked) {
    add_square(rows[0], (sv_vec3){offset, offset, offset}, is_baked);
    add_square(rows[1], (sv_vec3){offset + 2, offset, offset}, is_baked);
}

/* Where a place on panel 0 is found again from its world point, in edges from the loop's start. */
static double through_world_point(double place) {
    sv_seam_side side = table_side(&table, 0, 1, place);
    const sv_edge_list *run = &side.lists[0].run;
    sv_pick_query query = sv_pick_by_point(sv_edge_list_point(&table.panels[0], run, run->count));
    sv_cursor cursor = sv_pick(table.panels, 1, &query);
    ck_assert(cursor.has_snap);
    return cursor.snap.edge + cursor.snap.t;
}

START_TEST(two_seams_meet_at_a_notch_given_by_its_point) {
    add_squares((const uint32_t[]){100, 100}, FAR, _i % 2 == 0);
    double notch = 40.3 + 0.0137 * _i;
    table_join(&table, (table_span){0, 1, notch}, (table_span){1, 202, 150});
    table_join(&table, (table_span){0, through_world_point(notch), 101}, (table_span){1, 150, 102});
    for (sv_sew_method method = SV_SEW_WELD; method <= SV_SEW_BRIDGE; method++) {
        sv_sewn sewn;
        REQUIRE(table_sew(&table, method, &sewn) == SV_OK, "%s", table.error.message);
        ck_assert_uint_eq(measure_sewn(&sewn).opening_count, 1);
        sv_sewn_free(&sewn);
    }
}
END_TEST

START_TEST(a_place_is_the_same_as_its_point) {
    add_squares((const uint32_t[]){100, 100}, FAR, _i % 2 == 0);
    double t = 0.3 + 0.0137 * _i;
    sv_place again = sv_place_on_edge(40, through_world_point(40 + t) - 40);
    sv_edge_list list;
    ck_assert_int_eq(
        sv_edge_list_between(&table.panels[0], sv_place_on_edge(40, t), again, NULL, &list, NULL),
        SV_INVALID_ARGUMENT);
}
END_TEST

typedef struct outcome {
    sv_stitching stitching;
    sv_sewn bridged;
} outcome;

static outcome join_squares(const uint32_t rows[2], double offset) {
    add_squares(rows, offset, true);
    sv_seam *seam = table_join(&table, (table_span){0, 1, 1 + rows[0]},
                               (table_span){1, 2 + 2 * rows[1], 2 + rows[1]});
    outcome got;
    ck_assert_int_eq(sv_seam_stitch(table.panels, 2, seam, SIZE_MAX, &got.stitching, NULL), SV_OK);
    ck_assert_int_eq(table_sew(&table, SV_SEW_BRIDGE, &got.bridged), SV_OK);
    table_clear(&table);
    return got;
}

/* 4:5 puts vertices exactly a quarter of an edge apart, 1:2 halfway, and 1:3 ties a strip's steps.
 */
static const uint32_t TIED_ROWS[][2] = {{80, 100}, {40, 50}, {50, 100}, {300, 900}};

START_TEST(ties_fall_as_they_do_at_the_origin) {
    outcome near = join_squares(TIED_ROWS[_i], 0);
    outcome far = join_squares(TIED_ROWS[_i], FAR);
    ck_assert_uint_eq(far.stitching.stitch_count, near.stitching.stitch_count);
    ck_assert_uint_eq(far.stitching.pair_count, near.stitching.pair_count);
    ck_assert_mem_eq(far.stitching.pairs, near.stitching.pairs,
                     near.stitching.pair_count * sizeof(sv_particle_pair));
    ck_assert_uint_eq(far.bridged.data.triangle_count, near.bridged.data.triangle_count);
    ck_assert_mem_eq(far.bridged.data.triangles, near.bridged.data.triangles,
                     near.bridged.data.triangle_count * sizeof(sv_triangle));
    sv_stitching_free(&near.stitching);
    sv_stitching_free(&far.stitching);
    sv_sewn_free(&near.bridged);
    sv_sewn_free(&far.bridged);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, two_seams_meet_at_a_notch_given_by_its_point, 0, 12);
    tcase_add_loop_test(tests, a_place_is_the_same_as_its_point, 0, 12);
    ADD_TABLE_TEST(tests, ties_fall_as_they_do_at_the_origin, TIED_ROWS);
}
