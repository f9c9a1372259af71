#include "support/lists.h"
#include "support/suite.h"

START_TEST(trims_shape_the_points_and_length_in_the_world) {
    sv_panel wide = grid;
    sv_transform_from_parts((sv_vec3){0, 0, 7}, (sv_quaternion){0, 0, 0, 1}, (sv_vec3){-2, 1, 1},
                            &wide.transform, NULL);
    sv_edge_list list = {.first_edge = 13, .count = 3, .start_t = 0.25, .end_t = 0.5};
    require_ids(grid.mesh, &list, "13 0 1");
    ASSERT_NEAR(sv_edge_list_length(&wide, &list), 3.75, 0);
    ASSERT_VEC3(sv_edge_list_point(&wide, &list, 0), 0, 0.75, 7, 0);
    ASSERT_VEC3(sv_edge_list_point(&wide, &list, 2), -2, 0, 7, 0);
    ASSERT_VEC3(sv_edge_list_point(&wide, &list, 3), -3, 0, 7, 0);
}
END_TEST

START_TEST(reversing_swaps_the_ends_of_the_list_and_of_each_edge) {
    sv_edge_list list = {.first_edge = 0, .count = 3, .start_t = 0.25, .end_t = 0.5};
    sv_edge_list turned = sv_edge_list_reverse(grid.mesh, &list);
    require_ids(grid.mesh, &turned, "2 1 0");
    ck_assert(turned.reversed && turned.start_t == 0.5 && turned.end_t == 0.75);
    sv_listed_edge first = sv_edge_list_edge(grid.mesh, &turned, 0);
    ck_assert(first.v1 == 3 && first.v2 == 2 && first.triangle == 4);
    ASSERT_VEC3(sv_edge_list_point(&grid, &turned, 3), 0.25, 0, 0, 0);
}
END_TEST

START_TEST(reversing_twice_gives_the_trims_as_they_were_written) {
    for (int thousandths = 1; thousandths < 1000; thousandths++) {
        double t = thousandths / 1000.0;
        sv_edge_list list = {.count = 2, .start_t = t, .end_t = t};
        sv_edge_list turned = sv_edge_list_reverse(grid.mesh, &list);
        ASSERT_NEAR(turned.start_t, (1000 - thousandths) / 1000.0, 0);
        sv_edge_list back = sv_edge_list_reverse(grid.mesh, &turned);
        ASSERT_NEAR(back.start_t, t, 0);
        ASSERT_NEAR(back.end_t, t, 0);
    }
}
END_TEST

START_TEST(closed_means_right_round) {
    const sv_edge_list closed[] = {{0, 5, 14, true, 0, 1}, {0, 5, 15, false, 0.3, 0.3}};
    const sv_edge_list open[] = {
        {0, 5, 13, false, 0, 1}, {0, 5, 14, false, 0.1, 1}, {0, 5, 15, false, 0.3, 0.2}};
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(sv_edge_list_check(grid.mesh, &closed[i], NULL), SV_OK);
        ck_assert(sv_edge_list_is_closed(grid.mesh, &closed[i]));
        ASSERT_NEAR(sv_edge_list_length(&grid, &closed[i]), 14, 1e-14);
    }
    for (size_t i = 0; i < 3; i++) {
        ck_assert_int_eq(sv_edge_list_check(grid.mesh, &open[i], NULL), SV_OK);
        ck_assert(!sv_edge_list_is_closed(grid.mesh, &open[i]));
    }
    ck_assert(!sv_edge_list_is_closed(finned.mesh, &(sv_edge_list){1, 12, 4, false, 0, 1}));
}
END_TEST

static const sv_edge_list INVALID[] = {
    {0, 0, 0, false, 0, 1},          /* empty */
    {0, 16, 1, false, 0, 1},         /* no such edge */
    {1, 0, 1, false, 0, 1},          /* the wrong loop */
    {9, 0, 1, false, 0, 1},          /* no such loop */
    {0, 0, 13, false, 0, 1},         /* an edge twice */
    {0, 0, 13, false, 0.4, 0.5},     /* a stretch twice */
    {0, 0, 14, false, 0.5, 0.4},     /* past its first edge */
    {0, 0, UINT32_MAX, false, 0, 1}, /* far too many */
    {0, 0, 1, false, 0.5, 0.5},      /* no length */
    {0, 0, 2, false, 1, 1},          /* none of its first edge */
    {0, 0, 2, false, 0, 1e-30},      /* none of its last, once reversed */
    {0, 0, 2, false, NAN, 1},        {0, 0, 2, false, 0, 1.5},
    {1, 14, 3, false, 0, 1}, /* off the end of an open run */
    {1, 13, 3, true, 0, 1},  /* off its start */
};

START_TEST(a_list_that_is_no_run_is_refused) {
    ck_assert_int_eq(sv_edge_list_check(finned.mesh, &INVALID[_i], NULL), SV_INVALID_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests) {
    add_list_fixture(tests);
    tcase_add_test(tests, trims_shape_the_points_and_length_in_the_world);
    tcase_add_test(tests, reversing_swaps_the_ends_of_the_list_and_of_each_edge);
    tcase_add_test(tests, reversing_twice_gives_the_trims_as_they_were_written);
    tcase_add_test(tests, closed_means_right_round);
    tcase_add_loop_test(tests, a_list_that_is_no_run_is_refused, 0,
                        sizeof INVALID / sizeof *INVALID);
}
