#include "support/lists.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

static const sv_gather_options PLAIN = {0};
static const sv_gather_options FILL = {.fill = true};

#define ASSERT_GATHER(panel, list, edge, options, outcome)                                         \
    ck_assert_int_eq(sv_edge_list_gather(&(panel), &(list), edge, options), SV_GATHER_##outcome)

START_TEST(a_list_grows_at_either_end) {
    sv_edge_list list = {0};
    ASSERT_GATHER(grid, list, 0, PLAIN, STARTED);
    ASSERT_GATHER(grid, list, 1, PLAIN, APPENDED);
    ASSERT_GATHER(grid, list, 13, PLAIN, PREPENDED);
    ASSERT_GATHER(grid, list, 0, PLAIN, ALREADY_GATHERED);
    ASSERT_GATHER(grid, list, 3, PLAIN, NOT_ADJACENT);
    require_ids(grid.mesh, &list, "13 0 1");
}
END_TEST

START_TEST(later_picks_follow_a_reversed_start) {
    sv_edge_list list = {0};
    ASSERT_GATHER(grid, list, 2, (sv_gather_options){.reverse = true}, STARTED);
    ASSERT_GATHER(grid, list, 1, PLAIN, APPENDED);
    ASSERT_GATHER(grid, list, 3, PLAIN, PREPENDED);
    ASSERT_GATHER(grid, list, 12, FILL, APPENDED);
    require_ids(grid.mesh, &list, "3 2 1 0 13 12");
}
END_TEST

START_TEST(the_last_edge_of_a_loop_is_prepended) {
    sv_edge_list list = {.first_edge = 1, .count = 13, .end_t = 1};
    ASSERT_GATHER(grid, list, 0, PLAIN, PREPENDED);
    ck_assert(sv_edge_list_is_closed(grid.mesh, &list));
    ASSERT_GATHER(grid, list, 13, FILL, ALREADY_GATHERED);
}
END_TEST

START_TEST(growing_past_a_trim_makes_only_that_edge_whole) {
    sv_edge_list list = {.first_edge = 1, .count = 12, .start_t = 0.25, .end_t = 0.5};
    ASSERT_GATHER(grid, list, 1, PLAIN, ALREADY_GATHERED);
    ASSERT_GATHER(grid, list, 13, PLAIN, APPENDED);
    ck_assert(list.start_t == 0.25 && list.end_t == 1);
    ASSERT_GATHER(grid, list, 0, PLAIN, PREPENDED);
    ASSERT_NEAR(sv_edge_list_length(&grid, &list), 14, 0);
}
END_TEST

START_TEST(fill_takes_the_nearer_end_by_world_length_and_trims) {
    sv_edge_list list = {.first_edge = 0, .count = 1, .start_t = 0.5, .end_t = 0.6};
    ASSERT_GATHER(grid, list, 7, FILL, APPENDED); /* 6.4 ahead and 6.5 behind */
    list = (sv_edge_list){.first_edge = 0, .count = 1, .start_t = 0.3, .end_t = 0.6};
    ASSERT_GATHER(grid, list, 7, FILL, PREPENDED);

    sv_panel tall = grid;
    sv_transform_from_parts((sv_vec3){0}, (sv_quaternion){0, 0, 0, 1}, (sv_vec3){1, 10, 1},
                            &tall.transform, NULL);
    list = (sv_edge_list){.first_edge = 0, .count = 1, .end_t = 1};
    ASSERT_GATHER(tall, list, 11, FILL, PREPENDED);
    list = (sv_edge_list){.first_edge = 13, .count = 1, .end_t = 1};
    ASSERT_GATHER(tall, list, 6, FILL, PREPENDED); /* 24 either way */
    list = (sv_edge_list){.first_edge = 11, .count = 4, .end_t = 1};
    ASSERT_GATHER(tall, list, 5, FILL, APPENDED); /* 13 against 14 */
    list = (sv_edge_list){.first_edge = 11, .count = 7, .end_t = 1};
    ASSERT_GATHER(tall, list, 6, FILL, PREPENDED); /* two long edges against four short ones */
}
END_TEST

START_TEST(a_fill_that_ties_prepends_at_any_scale_and_place) {
    sv_transform placement = awkward_placement(_i);
    sv_mesh *mesh = moved_grid(&placement);
    sv_panel panel = panel_of(mesh);
    for (uint32_t edge = 0; edge < 28; edge++) {
        sv_edge_list list = {0, edge % 14, 1, edge >= 14, 0.1, 0.9};
        ASSERT_GATHER(panel, list, (edge + 7) % 14, FILL, PREPENDED);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(an_open_run_does_not_wrap_and_other_loops_stay_out) {
    sv_edge_list list = {0};
    ASSERT_GATHER(finned, list, 12, PLAIN, STARTED);
    ASSERT_GATHER(finned, list, 11, FILL, NOT_ADJACENT);
    ASSERT_GATHER(finned, list, 15, PLAIN, NOT_ADJACENT);
    ASSERT_GATHER(finned, list, 15, FILL, APPENDED);
    require_ids(finned.mesh, &list, "12 13 14 15");
    list = (sv_edge_list){1, 12, 1, true, 0, 1};
    ASSERT_GATHER(finned, list, 15, FILL, PREPENDED);
    require_ids(finned.mesh, &list, "15 14 13 12");
}
END_TEST

/* A bit for each edge of a list that must be one unbroken run. */
static uint32_t edges_of_run(const sv_mesh *mesh, const sv_edge_list *list) {
    REQUIRE(sv_edge_list_check(mesh, list, NULL) == SV_OK, "the list is not valid");
    uint32_t held = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        sv_listed_edge edge = sv_edge_list_edge(mesh, list, i);
        REQUIRE(i == 0 || sv_edge_list_edge(mesh, list, i - 1).v2 == edge.v1, "the run is broken");
        held |= 1U << edge.id;
    }
    return held;
}

static void pick_at_random(const sv_panel *panel, sv_edge_list *list, random_source *source) {
    uint32_t edge = random_below(source, 16);
    sv_gather_options options = {.fill = random_below(source, 4) == 0};
    uint32_t before = edges_of_run(panel->mesh, list);
    double length = sv_edge_list_length(panel, list);
    sv_gather_outcome outcome = sv_edge_list_gather(panel, list, edge, options);
    uint32_t after = edges_of_run(panel->mesh, list);
    REQUIRE((outcome == SV_GATHER_ALREADY_GATHERED) == ((before >> edge) & 1), "wrong outcome");
    if (outcome == SV_GATHER_PREPENDED || outcome == SV_GATHER_APPENDED) {
        uint32_t end = outcome == SV_GATHER_PREPENDED ? 0 : list->count - 1;
        REQUIRE(sv_edge_list_edge(panel->mesh, list, end).id == edge, "added at the wrong end");
        REQUIRE(options.fill ? (after & before) == before : after == (before | 1U << edge),
                "other edges changed");
    } else {
        REQUIRE(after == before && sv_edge_list_length(panel, list) == length, "the list changed");
    }
}

START_TEST(any_sequence_of_picks_leaves_one_unbroken_run) {
    random_source source = {6};
    for (int round = 0; round < 2000; round++) {
        sv_panel panel = {finned.mesh, random_transform(&source)};
        sv_edge_list list = {0};
        sv_edge_list_gather(&panel, &list, random_below(&source, 16), PLAIN);
        list.start_t = 0.2 * random_below(&source, 3);
        list.end_t = 1 - 0.25 * random_below(&source, 3);
        for (int pick = 0; pick < 30; pick++) {
            if (random_below(&source, 5) == 0) {
                list = sv_edge_list_reverse(panel.mesh, &list);
            }
            pick_at_random(&panel, &list, &source);
        }
    }
}
END_TEST

START_TEST(unordered_edges_are_sorted_into_a_run) {
    sv_edge_list list;
    const uint32_t across_the_start[] = {1, 13, 0, 2, 13};
    ck_assert_int_eq(sv_edge_list_from_edges(grid.mesh, across_the_start, 5, false, &list, NULL),
                     SV_OK);
    require_ids(grid.mesh, &list, "13 0 1 2");
    const uint32_t open[] = {14, 12, 15, 13};
    ck_assert_int_eq(sv_edge_list_from_edges(finned.mesh, open, 4, true, &list, NULL), SV_OK);
    require_ids(finned.mesh, &list, "15 14 13 12");
    const uint32_t all[] = {5, 11, 3, 9, 1, 7, 0, 2, 4, 6, 8, 10};
    ck_assert_int_eq(sv_edge_list_from_edges(finned.mesh, all, 12, false, &list, NULL), SV_OK);
    require_ids(finned.mesh, &list, "0 1 2 3 4 5 6 7 8 9 10 11");
}
END_TEST

static sv_status status_of_pair(uint32_t first, uint32_t second) {
    sv_edge_list list;
    return sv_edge_list_from_edges(finned.mesh, (uint32_t[]){first, second}, 2, false, &list, NULL);
}

START_TEST(edges_that_form_no_run_are_refused) {
    ck_assert_int_eq(status_of_pair(0, 2), SV_NOT_CONTIGUOUS);
    ck_assert_int_eq(status_of_pair(11, 12), SV_NOT_CONTIGUOUS);
    ck_assert_int_eq(status_of_pair(15, 12), SV_NOT_CONTIGUOUS);
    ck_assert_int_eq(status_of_pair(15, 16), SV_INVALID_ARGUMENT);
    sv_edge_list list;
    ck_assert_int_eq(sv_edge_list_from_edges(grid.mesh, (uint32_t[]){0}, 0, false, &list, NULL),
                     SV_INVALID_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests) {
    add_list_fixture(tests);
    tcase_add_test(tests, a_list_grows_at_either_end);
    tcase_add_test(tests, later_picks_follow_a_reversed_start);
    tcase_add_test(tests, the_last_edge_of_a_loop_is_prepended);
    tcase_add_test(tests, growing_past_a_trim_makes_only_that_edge_whole);
    tcase_add_test(tests, fill_takes_the_nearer_end_by_world_length_and_trims);
    tcase_add_loop_test(tests, a_fill_that_ties_prepends_at_any_scale_and_place, 0,
                        AWKWARD_PLACEMENTS);
    tcase_add_test(tests, an_open_run_does_not_wrap_and_other_loops_stay_out);
    tcase_add_test(tests, any_sequence_of_picks_leaves_one_unbroken_run);
    tcase_add_test(tests, unordered_edges_are_sorted_into_a_run);
    tcase_add_test(tests, edges_that_form_no_run_are_refused);
}
