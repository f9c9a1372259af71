#include "support/lists.h"
#include "support/shapes.h"
#include "support/suite.h"

static sv_place vertex(uint32_t index) {
    return sv_place_at_vertex(index);
}

static sv_place edge(uint32_t id, double t) {
    return sv_place_on_edge(id, t);
}

static sv_edge_list between(const sv_panel *panel, sv_place from, sv_place to, const sv_place *via,
                            const char *ids) {
    sv_edge_list list;
    sv_error error;
    REQUIRE(sv_edge_list_between(panel, from, to, via, &list, &error) == SV_OK, "%s",
            error.message);
    if (ids != NULL) {
        require_ids(panel->mesh, &list, ids);
    }
    return list;
}

static sv_status refusal(const sv_panel *panel, sv_place from, sv_place to, const sv_place *via) {
    sv_edge_list list;
    return sv_edge_list_between(panel, from, to, via, &list, NULL);
}

static void require_side(const sv_panel *panel, sv_place place, double angle, bool reverse,
                         const char *ids) {
    sv_edge_list list;
    ck_assert_int_eq(sv_edge_list_side(panel, place, angle, reverse, &list, NULL), SV_OK);
    require_ids(panel->mesh, &list, ids);
}

static sv_edge_list whole_loop(const sv_panel *panel, sv_place start, bool reverse,
                               const char *ids) {
    sv_edge_list list;
    ck_assert_int_eq(sv_edge_list_whole_loop(panel->mesh, start, reverse, &list, NULL), SV_OK);
    require_ids(panel->mesh, &list, ids);
    return list;
}

START_TEST(place_to_place_goes_the_shorter_way_or_through_via) {
    sv_place far_corner = vertex(19);
    between(&grid, vertex(3), vertex(1), NULL, "2 1");
    between(&grid, vertex(5), vertex(1), NULL, "13 0");
    between(&grid, vertex(3), vertex(1), &far_corner, "3 4 5 6 7 8 9 10 11 12 13 0");
    between(&grid, far_corner, vertex(4), &far_corner, "6 5 4");
    sv_edge_list part = between(&grid, edge(0, 0.25), edge(2, 0.5), NULL, "0 1 2");
    ck_assert(part.start_t == 0.25 && part.end_t == 0.5);
    part = between(&grid, edge(0, 1 - 5e-10), edge(3, 5e-10), NULL, "1 2");
    ck_assert(part.start_t == 0 && part.end_t == 1);
}
END_TEST

START_TEST(both_places_may_lie_on_one_edge) {
    sv_edge_list list = between(&grid, edge(1, 0.25), edge(1, 0.5), NULL, "1");
    ck_assert(!list.reversed && list.start_t == 0.25 && list.end_t == 0.5);
    list = between(&grid, edge(1, 0.5), edge(1, 0.25), NULL, "1");
    ck_assert(list.reversed && list.start_t == 0.5 && list.end_t == 0.75);
    sv_place outside = edge(1, 0.1);
    list =
        between(&grid, edge(1, 0.25), edge(1, 0.5), &outside, "1 0 13 12 11 10 9 8 7 6 5 4 3 2 1");
    ASSERT_NEAR(sv_edge_list_length(&grid, &list), 13.75, 0);
    list = between(&grid, edge(1, 0.5), edge(1, 0.5 + 1e-12), &outside,
                   "1 2 3 4 5 6 7 8 9 10 11 12 13 0 1");
    ck_assert(sv_edge_list_is_closed(grid.mesh, &list));
    ck_assert_int_eq(refusal(&grid, vertex(1), edge(0, 1), NULL), SV_INVALID_ARGUMENT);
}
END_TEST

START_TEST(a_tie_runs_with_the_loop_at_any_scale_and_place) {
    sv_transform placement = awkward_placement(_i);
    sv_mesh *mesh = moved_grid(&placement);
    sv_panel panel = panel_of(mesh);
    for (uint32_t id = 0; id < 14; id++) {
        uint32_t opposite = (id + 7) % 14;
        ck_assert(!between(&panel, edge(id, 0.3), edge(opposite, 0.3), NULL, NULL).reversed);
        ck_assert(between(&panel, edge(id, 0.3), edge(opposite, 0.301), NULL, NULL).reversed);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(an_open_run_has_one_way) {
    sv_place middle = vertex(17);
    between(&finned, vertex(6), vertex(5), NULL, "12 13 14 15");
    between(&finned, edge(15, 1), edge(12, 0.5), &middle, "15 14 13 12");
    ck_assert_int_eq(refusal(&finned, vertex(6), vertex(16), &middle), SV_NOT_CONTIGUOUS);
    ck_assert_int_eq(refusal(&finned, vertex(16), vertex(6), &middle), SV_NOT_CONTIGUOUS);
    ck_assert_int_eq(refusal(&finned, vertex(6), vertex(6), &middle), SV_NOT_CONTIGUOUS);
    ck_assert_int_eq(refusal(&finned, vertex(0), vertex(1), &middle), SV_NOT_CONTIGUOUS);
    require_side(&finned, vertex(16), 30, false, "12 13");
    require_side(&finned, vertex(5), 30, false, "15");
    whole_loop(&finned, middle, true, "15 14 13 12");
}
END_TEST

START_TEST(the_other_places_choose_the_loop_where_two_touch) {
    sv_vec3 vertices[] = {{0, 0, 0}, {4, 0, 0}, {4, 3, 0}, {-4, 0, 0}, {-4, -3, 0}, {0, 0, 0}};
    sv_triangle triangles[] = {{{0, 1, 2}}, {{5, 3, 4}}};
    sv_mesh_data data = {
        .vertices = vertices, .vertex_count = 6, .triangles = triangles, .triangle_count = 2};
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_mesh_create(&data, NULL, &mesh, NULL), SV_OK);
    sv_panel bow_tie = panel_of(mesh);
    between(&bow_tie, vertex(5), vertex(1), NULL, "0");
    between(&bow_tie, vertex(0), vertex(4), NULL, "5");
    between(&bow_tie, edge(4, 0.5), edge(0, 0), NULL, "4 3");
    sv_place via = vertex(3);
    between(&bow_tie, vertex(0), vertex(0), &via, "3 4 5");
    whole_loop(&bow_tie, edge(5, 1), false, "3 4 5");
    ck_assert_int_eq(refusal(&bow_tie, vertex(1), vertex(3), NULL), SV_NOT_CONTIGUOUS);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(places_off_the_boundary_are_refused) {
    const sv_place places[] = {vertex(6), vertex(20), edge(14, 0), edge(0, 1.1), edge(0, NAN)};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        ck_assert_int_eq(sv_place_check(grid.mesh, places[i], NULL), SV_INVALID_ARGUMENT);
        ck_assert_int_eq(refusal(&grid, vertex(0), vertex(1), &places[i]), SV_INVALID_ARGUMENT);
    }
}
END_TEST

START_TEST(a_side_runs_between_corners_found_in_the_world) {
    require_side(&grid, edge(5, 0.5), 30, false, "4 5 6");
    require_side(&grid, edge(3, 1), 30, false, "4 5 6");
    require_side(&grid, vertex(5), 30, true, "13 12 11");
    require_side(&grid, edge(5, 0.5), 90, false, "0 1 2 3 4 5 6 7 8 9 10 11 12 13");
    sv_panel sheared = grid;
    const double shear[16] = {1, 0, 0, 0, 5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    sv_transform_from_matrix(shear, &sheared.transform, NULL);
    require_side(&sheared, edge(5, 0.5), 30, false, "0 1 2 3 4 5 6");
}
END_TEST

START_TEST(a_whole_loop_starts_at_its_place) {
    whole_loop(&grid, vertex(4), false, "4 5 6 7 8 9 10 11 12 13 0 1 2 3");
    whole_loop(&grid, vertex(4), true, "3 2 1 0 13 12 11 10 9 8 7 6 5 4");
    sv_edge_list list = whole_loop(&grid, edge(0, 0.25), true, "0 13 12 11 10 9 8 7 6 5 4 3 2 1 0");
    ck_assert(sv_edge_list_is_closed(grid.mesh, &list));
    ASSERT_VEC3(sv_edge_list_point(&grid, &list, 0), 0.25, 0, 0, 0);
    ASSERT_NEAR(sv_edge_list_length(&grid, &list), 14, 0);
}
END_TEST

/* A place that lies a number of quarter edges round the grid's loop. */
static sv_place at_quarter(uint32_t quarters) {
    return edge(quarters / 4 % 14, (quarters % 4) / 4.0);
}

START_TEST(every_route_round_a_loop_has_the_length_that_counting_gives) {
    for (uint32_t from = 0; from < 56; from++) {
        for (uint32_t ahead = 1; ahead < 56; ahead++) {
            for (uint32_t via = 0; via < 56; via += 5) {
                bool is_free = via == 0 || via == ahead;
                bool forwards = is_free ? ahead <= 28 : via < ahead;
                sv_place through = at_quarter(from + via);
                sv_edge_list list =
                    between(&grid, at_quarter(from), at_quarter(from + ahead), &through, NULL);
                REQUIRE(sv_edge_list_check(grid.mesh, &list, NULL) == SV_OK, "not valid");
                REQUIRE(list.reversed != forwards, "the wrong way round");
                ASSERT_NEAR(4 * sv_edge_list_length(&grid, &list), forwards ? ahead : 56 - ahead,
                            0);
            }
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    add_list_fixture(tests);
    tcase_add_test(tests, place_to_place_goes_the_shorter_way_or_through_via);
    tcase_add_test(tests, both_places_may_lie_on_one_edge);
    tcase_add_loop_test(tests, a_tie_runs_with_the_loop_at_any_scale_and_place, 0,
                        AWKWARD_PLACEMENTS);
    tcase_add_test(tests, an_open_run_has_one_way);
    tcase_add_test(tests, the_other_places_choose_the_loop_where_two_touch);
    tcase_add_test(tests, places_off_the_boundary_are_refused);
    tcase_add_test(tests, a_side_runs_between_corners_found_in_the_world);
    tcase_add_test(tests, a_whole_loop_starts_at_its_place);
    tcase_add_test(tests, every_route_round_a_loop_has_the_length_that_counting_gives);
}
