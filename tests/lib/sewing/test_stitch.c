#include "support/sewn.h"
#include "support/small_meshes.h"
#include "support/suite.h"

static sewing_table table;
static sv_stitching got;

static void tear_down(void) {
    sv_stitching_free(&got);
    table_clear(&table);
}

static sv_status try_stitch(const sv_seam *seam, size_t limit) {
    sv_stitching_free(&got);
    return sv_seam_stitch(table.panels, table.panel_count, seam, limit, &got, &table.error);
}

static void stitch(const sv_seam *seam) {
    REQUIRE(try_stitch(seam, SIZE_MAX) == SV_OK, "%s", table.error.message);
}

static void require_heights(const double *a, const double *b, size_t count) {
    ck_assert_uint_eq(got.stitch_count, count);
    for (size_t i = 0; i < count; i++) {
        ASSERT_NEAR(got.stitches[i].a.point.y, a[i], 1e-12);
        ASSERT_NEAR(got.stitches[i].b.point.y, b[i], 1e-12);
    }
}

START_TEST(thirds_meet_fifths) {
    stitch(table_add_pair(&table, 3, 5));
    const double heights[] = {0, 1.2, 2, 2.4, 3.6, 4, 4.8, 6};
    require_heights(heights, heights, COUNT_OF(heights));
    sv_stitch second = got.stitches[1];
    ck_assert(second.a.v1 == 2 && second.a.v2 == 5 && second.a.edge == 2);
    ck_assert(second.b.v1 == 3 && second.b.v2 == 3 && second.b.t == 0 && second.b.panel == 1);
    ASSERT_NEAR(second.a.t, 0.6, 1e-12);
    ASSERT_NEAR(second.a.s, 0.2, 1e-12);
    ck_assert(!got.twisted && !got.length_mismatch);

    const uint32_t pairs[][2] = {{2, 0}, {5, 3}, {5, 6}, {8, 9}, {8, 12}, {11, 15}};
    ck_assert_uint_eq(got.pair_count, COUNT_OF(pairs));
    for (size_t i = 0; i < got.pair_count; i++) {
        ck_assert(got.pairs[i].a.vertex == pairs[i][0] && got.pairs[i].b.vertex == pairs[i][1]);
    }
}
END_TEST

START_TEST(close_vertices_share_a_stitch) {
    stitch(table_add_pair(&table, 5, 6));
    const double a[] = {0, 1.2, 2, 2.4, 3, 3.6, 4, 4.8, 6};
    const double b[] = {0, 1, 2, 2.4, 3, 3.6, 4, 5, 6};
    require_heights(a, b, COUNT_OF(a));
}
END_TEST

START_TEST(flip_and_mirror_each_twist) {
    sv_seam *seam = table_add_pair(&table, 1, 2);
    seam->flip = true;
    stitch(seam);
    require_heights((const double[]){0, 3, 6}, (const double[]){6, 3, 0}, 3);
    ck_assert(got.twisted);

    table_add_grid(&table, 2, 2, (sv_vec2){-6, 6}, 13);
    seam = table_join(&table, (table_span){0, 2, 3}, (table_span){2, 2, 4});
    stitch(seam);
    ck_assert(!got.twisted);
    seam->flip = true;
    stitch(seam);
    ck_assert(got.twisted);
}
END_TEST

START_TEST(mid_edge_ends_and_the_length_tolerance) {
    table_add_pair(&table, 3, 2);
    sv_seam *seam = table_join(&table, (table_span){0, 2.5, 4.5}, (table_span){1, 8, 7});
    stitch(seam);
    require_heights((const double[]){1, 2, 4, 5}, (const double[]){0, 0.75, 2.25, 3}, 4);
    ASSERT_NEAR(got.length_a, 4, 1e-12);
    ASSERT_NEAR(got.length_b, 3, 1e-12);
    seam->length_tolerance = 0.33;
    stitch(seam);
    ck_assert(got.length_mismatch);
    seam->length_tolerance = 1.0 / 3;
    stitch(seam);
    ck_assert(!got.length_mismatch);

    stitch(table_join(&table, (table_span){0, 2.25, 2.75}, (table_span){1, 8, 6}));
    ck_assert(got.stitch_count == 3 && got.pair_count == 0);
}
END_TEST

START_TEST(both_ends_of_a_junction_go_to_one_place) {
    sv_seam *seam = table_add_pair(&table, 1, 6);
    seam->b = table_side(&table, 1, 16, 15);
    table_extend(&table, &seam->b, 1, 12, 10);
    stitch(seam);
    require_heights((const double[]){0, 2, 2, 4, 6}, (const double[]){0, 1, 4, 5, 6}, 5);
}
END_TEST

/* Both sides change direction at a junction, at 0.5 and at 0.49, and those share a stitch. */
START_TEST(junctions_that_share_a_stitch_do_not_twist) {
    table_add_pair(&table, 2, 2);
    sv_seam_side a = table_side(&table, 0, 0, 1);
    table_extend(&table, &a, 0, 4, 3);
    sv_seam_side b = table_side(&table, 1, 1, 0.04);
    table_extend(&table, &b, 1, 3, 4);
    stitch(table_add_seam(&table, a, b));
    ck_assert(got.stitch_count == 5 && !got.twisted);
}
END_TEST

START_TEST(closed_loops_repeat_no_pair) {
    table_add_pair(&table, 2, 2);
    stitch(table_join(&table, (table_span){0, 0, 8}, (table_span){1, 8, 0}));
    ck_assert(got.stitch_count == 9 && got.pair_count == 8 && !got.twisted);
}
END_TEST

START_TEST(bad_seams_are_refused) {
    sv_seam *seam = table_add_pair(&table, 3, 5);
    ck_assert_int_eq(try_stitch(seam, 8), SV_OK);
    ck_assert_int_eq(try_stitch(seam, 7), SV_TOO_LARGE);
    ck_assert_ptr_null(got.stitches);
    table.lists[1].panel = 2;
    ck_assert_int_eq(try_stitch(seam, 8), SV_INVALID_ARGUMENT);
    seam->b.list_count = 0;
    ck_assert_int_eq(try_stitch(seam, 8), SV_INVALID_ARGUMENT);
}
END_TEST

static const struct {
    double from, to; /* against 7.5 to 9.5, which passes the start of a loop of 8 */
    bool overlaps;
} neighbours[] = {{1.5, 3, false}, {7.5, 6, false}, {1.5 - 1e-12, 3, false},
                  {1.4, 3, true},  {7.6, 6, true},  {0.2, 0.3, true},
                  {7, 10, true}};

START_TEST(touching_is_no_overlap) {
    table_add_pair(&table, 2, 2);
    table.seam_count = 0;
    table_span other = {0, neighbours[_i].from, neighbours[_i].to};
    table_join(&table, (table_span){0, 7.5, 9.5}, (table_span){1, 0, 1});
    table_join(&table, other, (table_span){1, 1, 2});
    const sv_seam *alone = table_join(&table, (table_span){0, 7.5, 9.5}, other);
    uint32_t found[2];
    ck_assert_int_eq(sv_seams_find_overlaps(table.panels, 2, table.seams, 2, found, NULL), SV_OK);
    ck_assert_uint_eq(found[0], neighbours[_i].overlaps ? 1 : SV_NONE);
    ck_assert_uint_eq(found[1], neighbours[_i].overlaps ? 0 : SV_NONE);
    ck_assert_int_eq(sv_seams_find_overlaps(table.panels, 2, alone, 1, found, NULL), SV_OK);
    ck_assert_uint_eq(found[0], neighbours[_i].overlaps ? 0 : SV_NONE);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, thirds_meet_fifths);
    tcase_add_test(tests, close_vertices_share_a_stitch);
    tcase_add_test(tests, flip_and_mirror_each_twist);
    tcase_add_test(tests, mid_edge_ends_and_the_length_tolerance);
    tcase_add_test(tests, both_ends_of_a_junction_go_to_one_place);
    tcase_add_test(tests, junctions_that_share_a_stitch_do_not_twist);
    tcase_add_test(tests, closed_loops_repeat_no_pair);
    tcase_add_test(tests, bad_seams_are_refused);
    ADD_TABLE_TEST(tests, touching_is_no_overlap, neighbours);
}
