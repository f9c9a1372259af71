#include "support/lists.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/list_ends.h>

enum {
    /* The grid's outline, in half edges. */
    HALVES = 28
};

static const sv_edge_lists NO_OTHERS = {NULL, 0};

static sv_place half(uint32_t index) {
    uint32_t edge = index % HALVES / 2;
    return sv_place_on_edge(edge, index % 2 * 0.5);
}

/* With the loop, unless reversed. */
static sv_edge_list run_of_halves(uint32_t first, uint32_t count, bool reversed) {
    sv_place via = sv_place_on_edge(half(first).edge, half(first).t + 0.25);
    sv_edge_list list;
    ck_assert_int_eq(
        sv_edge_list_between(&grid, half(first), half(first + count), &via, &list, NULL), SV_OK);
    return reversed ? sv_edge_list_reverse(grid.mesh, &list) : list;
}

static void move_end(const sv_panel *panel, sv_place place, sv_edge_list *list, const char *ids) {
    ck_assert_int_eq(sv_edge_list_move_end(panel, place, NO_OTHERS, list, NULL), SV_OK);
    require_ids(panel->mesh, list, ids);
}

START_TEST(an_end_moves_along_an_open_run_and_never_round_it) {
    sv_edge_list list = {0};
    move_end(&finned, sv_place_on_edge(15, 1), &list, "15");
    ck_assert(list.reversed);
    move_end(&finned, sv_place_on_edge(12, 0), &list, "15 14 13 12");
    move_end(&finned, sv_place_on_edge(14, 0.5), &list, "15 14");
    list = (sv_edge_list){0};
    move_end(&finned, sv_place_on_edge(13, 0.5), &list, "13");
    move_end(&finned, sv_place_on_edge(12, 0), &list, "13 12");
    ck_assert_int_eq(sv_edge_list_move_end(&finned, half(1), NO_OTHERS, &list, NULL),
                     SV_NOT_CONTIGUOUS);
    require_ids(finned.mesh, &list, "13 12");
}

/* The outline's free part round each place, beside another list in each position. `_i` gives the
 * directions of both. */
START_TEST(the_free_part_is_what_another_list_leaves) {
    const uint32_t covered = 5;
    for (uint32_t first = 0; first < HALVES; first++) {
        sv_edge_list other = run_of_halves(first, covered, _i % 2 == 1);
        for (uint32_t ahead = 0; ahead < HALVES; ahead++) {
            sv_edge_list list = run_of_halves(3, HALVES, _i >= 2);
            sv_status status = sv_edge_list_keep_free_part(grid.mesh, half(first + ahead),
                                                           (sv_edge_lists){&other, 1}, &list, NULL);
            if (ahead > 0 && ahead < covered) {
                ck_assert_int_eq(status, SV_NOT_CONTIGUOUS);
                continue;
            }
            sv_edge_list rest = run_of_halves(first + covered, HALVES - covered, _i >= 2);
            ck_assert_int_eq(status, SV_OK);
            ck_assert(list.first_edge == rest.first_edge && list.count == rest.count &&
                      list.start_t == rest.start_t && list.end_t == rest.end_t);
        }
    }
}

START_TEST(every_list_is_found_again_from_its_waypoints) {
    for (uint32_t first = 0; first < HALVES; first++) {
        for (uint32_t count = 1; count <= HALVES; count++) {
            sv_edge_list saved = run_of_halves(first, count, _i == 1);
            sv_vec3 waypoints[3];
            sv_edge_list_waypoints(grid.mesh, &saved, waypoints);
            sv_edge_list list = {0};
            ck_assert_int_eq(sv_edge_list_restore(grid.mesh, waypoints, &list, NULL), SV_OK);
            ck_assert(list.first_edge == saved.first_edge && list.count == saved.count &&
                      list.reversed == saved.reversed);
        }
    }
}

void add_tests(TCase *tests) {
    add_list_fixture(tests);
    tcase_add_test(tests, an_end_moves_along_an_open_run_and_never_round_it);
    tcase_add_loop_test(tests, the_free_part_is_what_another_list_leaves, 0, 4);
    tcase_add_loop_test(tests, every_list_is_found_again_from_its_waypoints, 0, 2);
}
