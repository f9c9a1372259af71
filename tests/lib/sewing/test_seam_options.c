/* Notches, marks and the choice of flip. */
#include "support/sewn.h"
#include "support/small_meshes.h"
#include "support/suite.h"

#include <math.h>

static sewing_table table;
static sv_stitching got;

static void tear_down(void) {
    sv_stitching_free(&got);
    table_clear(&table);
}

static void stitch_first_seam(void) {
    sv_stitching_free(&got);
    REQUIRE(table_stitch(&table, 0, &got) == SV_OK, "%s", table.error.message);
}

/* The sides of table_add_pair are 6 long. */
static void require_heights(const double (*heights)[2], size_t count) {
    ck_assert_uint_eq(got.stitch_count, count);
    for (size_t i = 0; i < count; i++) {
        ASSERT_NEAR(got.stitches[i].a.point.y, heights[i][0], 1e-12);
        ASSERT_NEAR(got.stitches[i].b.point.y, heights[i][1], 1e-12);
        ASSERT_NEAR(got.stitches[i].a.s, heights[i][0] / 6, 1e-12);
        ASSERT_NEAR(got.stitches[i].b.s, heights[i][1] / 6, 1e-12);
    }
}

START_TEST(notches_meet_and_the_rest_is_eased_evenly) {
    table_add_pair(&table, 3, 2);
    table.notches[0] = (table_notches){{{0.5, 0.25}}, 1};
    stitch_first_seam();
    const double heights[][2] = {{0, 0}, {2, 1}, {3, 1.5}, {4, 3}, {6, 6}};
    require_heights(heights, COUNT_OF(heights));
    const uint32_t pairs[][2] = {{2, 0}, {5, 0}, {8, 3}, {11, 6}};
    ck_assert_uint_eq(got.pair_count, COUNT_OF(pairs));
    for (size_t i = 0; i < got.pair_count; i++) {
        ck_assert(got.pairs[i].a.vertex == pairs[i][0] && got.pairs[i].b.vertex == pairs[i][1]);
    }
}
END_TEST

START_TEST(a_notch_beside_a_vertex_moves_onto_it_but_not_onto_an_end) {
    table_add_pair(&table, 3, 2);
    table.notches[0] = (table_notches){{{0.001, 0.25}, {0.333, 0.501}, {0.334, 0.75}}, 3};
    stitch_first_seam();
    const double eased = 4.5 + 1.5 * (4 - 2.004) / (6 - 2.004);
    const double heights[][2] = {{0, 0}, {0.006, 1.5}, {2, 3}, {2.004, 4.5}, {4, eased}, {6, 6}};
    require_heights(heights, COUNT_OF(heights));
}
END_TEST

static bool has_edge_between(const sv_mesh_data *data, sv_vec2 from, sv_vec2 to) {
    for (uint32_t i = 0; i < 3 * data->triangle_count; i++) {
        const uint32_t *v = data->triangles[i / 3].v;
        sv_vec3 start = data->vertices[v[i % 3]];
        sv_vec3 end = data->vertices[v[(i + 1) % 3]];
        if (hypot(start.x - from.x, start.y - from.y) + hypot(end.x - to.x, end.y - to.y) < 1e-9) {
            return true;
        }
    }
    return false;
}

START_TEST(a_weld_merges_notches_and_a_bridge_joins_them) {
    table_add_pair(&table, 3, 2);
    table.notches[0] = (table_notches){{{0.75, 0.25}}, 1};
    sv_sewn sewn;
    ck_assert_int_eq(table_sew(&table, SV_SEW_WELD, &sewn), SV_OK);
    ck_assert(has_edge_between(&sewn.data, (sv_vec2){6.5, 3}, (sv_vec2){6.5, 4}));
    sv_sewn_free(&sewn);
    ck_assert_int_eq(table_sew(&table, SV_SEW_BRIDGE, &sewn), SV_OK);
    ck_assert(has_edge_between(&sewn.data, (sv_vec2){6, 4.5}, (sv_vec2){7, 1.5}));
    sv_sewn_free(&sewn);
}
END_TEST

static const sv_notch BAD_NOTCHES[][2] = {
    {{0, 0.2}, {0.5, 0.5}},   {{0.2, 0.2}, {0.5, 1}},   {{0.2, 0.5}, {0.5, 0.2}},
    {{0.2, 0.2}, {0.2, 0.5}}, {{NAN, 0.2}, {0.5, 0.5}},
};

START_TEST(notches_must_rise_inside_the_sides) {
    sv_seam_options *options = NULL;
    ck_assert_int_eq(sv_seam_options_create(1, &options, NULL), SV_OK);
    ck_assert_int_eq(sv_seam_options_set_notches(options, 0, BAD_NOTCHES[_i], 2, NULL),
                     SV_INVALID_ARGUMENT);
    sv_seam_options_destroy(options);
}
END_TEST

START_TEST(options_must_fit_the_garment) {
    table_add_pair(&table, 1, 1);
    sv_garment garment = table_garment(&table);
    sv_seam_options *options = NULL;
    sv_sewn sewn;
    ck_assert_int_eq(sv_seam_options_create(0, &options, NULL), SV_OK);
    ck_assert_int_eq(sv_seam_options_set_notches(options, 0, NULL, 0, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_sew_with_seam_options(&garment, NULL, options, NULL, &sewn, NULL),
                     SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_seam_stitch_with_options(&garment, 0, options, SIZE_MAX, NULL, &got, NULL),
                     SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_seam_stitch_with_options(&garment, 1, NULL, SIZE_MAX, NULL, &got, NULL),
                     SV_INVALID_ARGUMENT);
    sv_seam_options_destroy(options);
}
END_TEST

START_TEST(marks_pair_in_order_without_those_at_the_ends) {
    sv_seam *seam = table_add_pair(&table, 3, 4);
    sv_garment garment = table_garment(&table);
    sv_marked_vertices marks[] = {{(const uint32_t[]){8, 2, 5, 0}, 4},
                                  {(const uint32_t[]){12, 3, 6}, 3}};
    sv_notch notches[2];
    uint32_t counts[2];
    for (int flip = 0; flip < 2; flip++) {
        seam->flip = flip;
        ck_assert_int_eq(sv_seam_match_marks(&garment, 0, marks, notches, 2, counts, NULL), SV_OK);
        ck_assert(counts[0] == 2 && counts[1] == 2);
        for (int i = 0; i < 2; i++) {
            ASSERT_NEAR(notches[i].a, (i + 1) / 3.0, 1e-12);
            ASSERT_NEAR(notches[i].b, (i + 1 + flip) / 4.0, 1e-12);
        }
    }
    marks[1].count = 2;
    ck_assert_int_eq(sv_seam_match_marks(&garment, 0, marks, NULL, 0, counts, NULL), SV_OK);
    ck_assert(counts[0] == 2 && counts[1] == 1);
    marks[0] = (sv_marked_vertices){(const uint32_t[]){12}, 1};
    ck_assert_int_eq(sv_seam_match_marks(&garment, 0, marks, NULL, 0, counts, NULL),
                     SV_INVALID_ARGUMENT);
}
END_TEST

static bool chosen_flip(void) {
    sv_garment garment = table_garment(&table);
    bool flip = false;
    ck_assert_int_eq(sv_seam_choose_flip(&garment, table.seam_count - 1, NULL, &flip, NULL), SV_OK);
    return flip;
}

/* Panel 0 is plain, and panel 1 is mirrored. Each has 8 edges. */
static const struct {
    table_span a, b;
    bool flip;
} DIRECTIONS[] = {
    {{0, 2, 4}, {1, 2, 4}, false}, {{0, 2, 4}, {1, 4, 2}, true},
    {{0, 0, 1}, {0, 1, 2}, true},  {{0, 0, 1}, {0, 2, 1}, false}, /* darts */
    {{0, 0, 8}, {1, 0, 8}, false}, {{0, 0, 8}, {1, 8, 0}, true},  /* rings */
};

START_TEST(the_chosen_flip_is_not_twisted) {
    table_add_grid(&table, 2, 2, (sv_vec2){6, 6}, 0);
    table_add_grid(&table, 2, 2, (sv_vec2){-6, 6}, 13);
    sv_seam *seam = table_join(&table, DIRECTIONS[_i].a, DIRECTIONS[_i].b);
    seam->flip = chosen_flip();
    ck_assert(seam->flip == DIRECTIONS[_i].flip && chosen_flip() == seam->flip);
    stitch_first_seam();
    ck_assert(!got.twisted);
}
END_TEST

START_TEST(nearer_ends_decide_when_both_directions_are_twisted) {
    table_add_grid(&table, 2, 2, (sv_vec2){6, 6}, 0);
    table_add_grid(&table, 2, 2, (sv_vec2){6, 6}, 7);
    sv_seam_side a = table_side(&table, 0, 2, 3);
    table_extend(&table, &a, 0, 4, 3);
    table_add_seam(&table, a, table_side(&table, 1, 6, 8));
    ck_assert(chosen_flip());
    table_add_seam(&table, a, table_side(&table, 1, 8, 6));
    ck_assert(!chosen_flip());
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, notches_meet_and_the_rest_is_eased_evenly);
    tcase_add_test(tests, a_notch_beside_a_vertex_moves_onto_it_but_not_onto_an_end);
    tcase_add_test(tests, a_weld_merges_notches_and_a_bridge_joins_them);
    ADD_TABLE_TEST(tests, notches_must_rise_inside_the_sides, BAD_NOTCHES);
    tcase_add_test(tests, options_must_fit_the_garment);
    tcase_add_test(tests, marks_pair_in_order_without_those_at_the_ends);
    ADD_TABLE_TEST(tests, the_chosen_flip_is_not_twisted, DIRECTIONS);
    tcase_add_test(tests, nearer_ends_decide_when_both_directions_are_twisted);
}
