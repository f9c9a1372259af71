#include "support/regions.h"
#include "support/small_meshes.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

#define DRAW(drawn, ...)                                                                           \
    draw_polygon(drawn, (sv_vec2[]){__VA_ARGS__},                                                  \
                 sizeof((sv_vec2[]){__VA_ARGS__}) / sizeof(sv_vec2))

static drawn_region *square_of(double side, double spacing) {
    drawn_region *drawn = new_region(spacing);
    DRAW(drawn, {0, 0}, {side, 0}, {side, side}, {0, side});
    return drawn;
}

static double share_of_ideal_count(mesh_measures found, double spacing) {
    return found.triangles / (found.area / (sqrt(3) / 4 * spacing * spacing));
}

/* Checks that every ring is boundary, along its whole length, and frees the region. */
static mesh_measures require_open_rings(drawn_region *drawn, int euler_characteristic) {
    mesh_measures found = mesh_and_measure(&drawn->region);
    ASSERT_NEAR(found.boundary_length, perimeter_of(&drawn->region), 1e-6 * found.boundary_length);
    REQUIRE(found.unused_vertices == 0, "%u vertices are unused", found.unused_vertices);
    REQUIRE(found.euler_characteristic == euler_characteristic, "the Euler characteristic is %d",
            found.euler_characteristic);
    free(drawn);
    return found;
}

static drawn_region *random_piece(random_source *random, uint32_t hole_count) {
    drawn_region *drawn = new_region(random_between(random, 1.2, 2.5));
    draw_star(drawn, random, (sv_vec2){0, 0}, 22, 0.4, 8 + random_below(random, 12));
    for (uint32_t hole = 0; hole < hole_count; hole++) {
        sv_vec2 centre = {hole % 2 == 0 ? -7 : 7, hole < 2 ? -7 : 7};
        draw_star(drawn, random, centre, 3, 0.5, 3 + random_below(random, 6));
    }
    return drawn;
}

START_TEST(random_pieces_with_holes_reach_the_angle) {
    random_source random = {1};
    for (uint32_t i = 0; i < 100; i++) {
        drawn_region *drawn = random_piece(&random, i % 5);
        double spacing = drawn->region.spacing, angle = drawn->region.min_angle = 20 + i % 11;
        mesh_measures found = require_open_rings(drawn, 1 - (int)(i % 5));
        REQUIRE(found.smallest_angle > angle - 1e-6, "%u: %g degrees", i, found.smallest_angle);
        REQUIRE(share_of_ideal_count(found, spacing) < 1.2, "%u: %u triangles", i, found.triangles);
    }
}
END_TEST

START_TEST(an_even_boundary_is_kept) {
    random_source random = {2};
    for (uint32_t i = 0; i < 100; i++) {
        drawn_region *drawn = random_piece(&random, i % 5);
        drawn->region.keeps_boundary = true;
        uint32_t point_count = drawn->point_count;
        mesh_measures found = require_open_rings(drawn, 1 - (int)(i % 5));
        REQUIRE(found.boundary_edges == point_count, "%u: the boundary was split", i);
        REQUIRE(found.smallest_angle > 20, "%u: %g degrees", i, found.smallest_angle);
    }
}
END_TEST

START_TEST(random_spikes_end_without_tiny_triangles) {
    random_source random = {3};
    for (uint32_t i = 0; i < 60; i++) {
        drawn_region *drawn = new_region(2);
        draw_star(drawn, &random, (sv_vec2){100, -50}, 2, 15, 5 + random_below(&random, 80));
        drawn->region.min_angle = 30;
        drawn->region.keeps_boundary = i % 2 == 0;
        mesh_measures found = require_open_rings(drawn, 1);
        REQUIRE(found.shortest_edge > 0.01, "%u: an edge of %g", i, found.shortest_edge);
    }
}
END_TEST

START_TEST(tiny_edges_are_graded) {
    random_source random = {4};
    for (uint32_t i = 0; i < 100; i++) {
        drawn_region *drawn = new_region(2);
        double x = random_between(&random, 5, 35), turn = random_between(&random, -1.5, 1.5);
        DRAW(drawn, {0, 0}, {x, 0}, {x + 0.013 * cos(turn), 0.013 * sin(turn)}, {40, 0}, {40, 40},
             {0, 40});
        drawn->region.keeps_boundary = i % 2 == 0;
        mesh_measures found = require_open_rings(drawn, 1);
        REQUIRE(found.smallest_angle > (i % 2 == 0 ? 15 : 20), "%u: %g degrees", i,
                found.smallest_angle);
        REQUIRE(share_of_ideal_count(found, 2) < 1.15, "%u: %u triangles", i, found.triangles);
    }
}
END_TEST

/* The legs' points are rounded differently, so at a width of 0 they cross in their last digits. */
START_TEST(darts_stay_open_at_any_width) {
    const double widths[] = {3, 0.01, 1e-5, 1e-7, 1e-13, 0, -1e-9};
    random_source random = {5};
    for (uint32_t i = 0; i < 10 * COUNT_OF(widths); i++) {
        drawn_region *drawn = new_region(2);
        sv_vec2 tip = {random_between(&random, 8, 22), random_between(&random, 10, 25)};
        DRAW(drawn, {0, 0}, {15, 0}, tip, {15 + widths[i % COUNT_OF(widths)], 0}, {30, 0}, {30, 30},
             {0, 30});
        drawn->region.keeps_boundary = true;
        mesh_measures found = require_open_rings(drawn, 1);
        REQUIRE(found.thin_triangles == 0, "%u: %g degrees", i, found.smallest_angle);
    }
}
END_TEST

START_TEST(coincident_legs_may_have_different_points) {
    drawn_region *drawn = new_region(2);
    DRAW(drawn, {0, 0}, {10, 0}, {13, 11}, {10 + 3 * 0.37, 11 * 0.37}, {10, 0}, {20, 0}, {20, 20},
         {0, 20});
    drawn->region.keeps_boundary = true;
    uint32_t point_count = drawn->point_count;
    ck_assert_uint_eq(require_open_rings(drawn, 1).boundary_edges, point_count);
}
END_TEST

START_TEST(a_hole_without_width_is_a_slit) {
    drawn_region *drawn = square_of(20, 2);
    DRAW(drawn, {5, 5}, {14, 12});
    require_open_rings(drawn, 0);
}
END_TEST

START_TEST(rings_that_touch_at_a_point_become_one_boundary) {
    const double places[] = {10, 10.7}; /* at a point of the outline, and between two */
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        drawn_region *drawn = square_of(20, 2);
        DRAW(drawn, {places[i], 0}, {14, 8}, {6, 8});
        DRAW(drawn, {14, 8}, {16, 14}, {10, 14});
        require_open_rings(drawn, 1);
    }
}
END_TEST

START_TEST(a_repeated_point_is_left_unused) {
    drawn_region *drawn = new_region(2);
    DRAW(drawn, {0, 0}, {9, 0}, {9, 0}, {9, 9}, {0, 9});
    ck_assert_uint_eq(mesh_and_measure(&drawn->region).unused_vertices, 1);
    free(drawn);
}
END_TEST

static double side_of(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* True only if no two edges meet, other than neighbours at their common corner. */
static bool is_clearly_simple(const sv_vec2 *p, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        sv_vec2 a = p[i], b = p[(i + 1) % count];
        if (side_of(a, b, p[(i + 2) % count]) == 0) {
            return false;
        }
        for (uint32_t j = i + 2; j < count - (i == 0); j++) {
            sv_vec2 c = p[j], d = p[(j + 1) % count];
            if (side_of(a, b, c) * side_of(a, b, d) <= 0 &&
                side_of(c, d, a) * side_of(c, d, b) <= 0) {
                return false;
            }
        }
    }
    return true;
}

/* On a small grid, rings touch, overlap and cross in every way. */
START_TEST(rings_on_a_grid_are_meshed_rightly_or_refused) {
    random_source random = {6};
    uint32_t meshed = 0, trials = 6000;
    for (uint32_t i = 0; i < trials; i++) {
        drawn_region *drawn = new_region(random_between(&random, 1, 4));
        drawn->region.min_angle = 30;
        drawn->region.keeps_boundary = i % 3 != 0;
        sv_vec2 points[9];
        uint32_t count = 3 + random_below(&random, 7);
        for (uint32_t k = 0; k < count; k++) {
            points[k] = (sv_vec2){random_below(&random, 5), random_below(&random, 5)};
        }
        if (i % 2 == 0) {
            DRAW(drawn, {0, 0}, {5, 0}, {5, 5}, {0, 5}, {0, 2});
        }
        draw_points(drawn, points, count);
        sv_mesh_data data;
        sv_status status = sv_region_mesh(&drawn->region, NULL, &data, NULL);
        if (status == SV_OK) {
            require_valid_mesh(&drawn->region, &data);
            meshed++;
        } else {
            REQUIRE(status == SV_INVALID_PATTERN && !is_clearly_simple(points, count), "%u", i);
        }
        sv_mesh_data_free(&data);
        free(drawn);
    }
    ck_assert(meshed > trials / 5 && meshed < trials / 2);
}
END_TEST

static void require_refusal(drawn_region *drawn, sv_status status, const char *words) {
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(sv_region_mesh(&drawn->region, NULL, &data, &error), status);
    REQUIRE(strstr(error.message, words) != NULL, "the message is: %s", error.message);
    ck_assert_ptr_null(data.vertices);
    free(drawn);
}

START_TEST(crossings_are_named_by_their_place) {
    const double spacings[] = {2, 1.4142}; /* between points, and at a point of both edges */
    for (uint32_t i = 0; i < COUNT_OF(spacings); i++) {
        drawn_region *drawn = new_region(spacings[i]);
        DRAW(drawn, {0, 0}, {15, 15}, {15, -5}, {0, 10});
        require_refusal(drawn, SV_INVALID_PATTERN, "near (5, 5)");
    }
    drawn_region *drawn = square_of(20, 2);
    DRAW(drawn, {30, 7}, {31, 7}, {30, 8});
    require_refusal(drawn, SV_INVALID_PATTERN, "a hole lies outside");
    drawn = square_of(20, 2);
    DRAW(drawn, {2, 2}, {18, 2}, {10, 18});
    DRAW(drawn, {9, 5}, {11, 5}, {10, 7});
    require_refusal(drawn, SV_INVALID_PATTERN, "in another hole");
}
END_TEST

START_TEST(senseless_regions_are_refused) {
    drawn_region *drawn = new_region(2);
    DRAW(drawn, {0, 0}, {10, 3});
    require_refusal(drawn, SV_INVALID_PATTERN, "encloses no area");
    drawn = new_region(2);
    DRAW(drawn, {0, 0}, {1, 0});
    require_refusal(drawn, SV_INVALID_PATTERN, "fewer than three points");
    drawn = square_of(4, 2);
    drawn->points[1].x = NAN;
    require_refusal(drawn, SV_INVALID_PATTERN, "out of range");
    drawn = new_region(2);
    DRAW(drawn, {1e12, 0}, {1e12 + 4, 0}, {1e12, 4});
    require_refusal(drawn, SV_INVALID_PATTERN, "too far from the origin");
    drawn = square_of(4, 2);
    drawn->region.min_angle = 31;
    require_refusal(drawn, SV_INVALID_ARGUMENT, "30 degrees");
}
END_TEST

START_TEST(the_limit_of_triangles_is_exact) {
    drawn_region *drawn = square_of(20, 2);
    uint32_t count = mesh_and_measure(&drawn->region).triangles;
    drawn->region.max_triangles = count;
    ck_assert_uint_eq(mesh_and_measure(&drawn->region).triangles, count);
    drawn->region.max_triangles = count - 1;
    require_refusal(drawn, SV_TOO_LARGE, "more than");
    drawn = square_of(20, 2);
    drawn->region.spacing = 1e-300;
    require_refusal(drawn, SV_TOO_LARGE, "more than 1000000 triangles");
}
END_TEST

START_TEST(any_unit_gives_a_valid_mesh) {
    const double sides[] = {1e-60, 0.02, 20000, 1e60};
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        ck_assert(require_open_rings(square_of(sides[i], sides[i] / 10), 1).smallest_angle > 25);
    }
    ck_assert_uint_eq(require_open_rings(square_of(1, 1e12), 1).triangles, 2);
}
END_TEST

static bool cancel_at_zero(void *context, sv_phase phase, double fraction) {
    (void)phase;
    (void)fraction;
    return --*(int *)context > 0;
}

START_TEST(each_report_can_cancel) {
    drawn_region *drawn = square_of(100, 1);
    sv_status status = SV_CANCELLED;
    int reports = 0;
    while (status == SV_CANCELLED) {
        sv_job *job;
        ck_assert_int_eq(sv_job_create(&job, NULL), SV_OK);
        int remaining = ++reports;
        sv_job_set_callback(job, cancel_at_zero, &remaining);
        sv_mesh_data data;
        status = sv_region_mesh(&drawn->region, job, &data, NULL);
        ck_assert_int_eq(status, remaining == 0 ? SV_CANCELLED : SV_OK);
        sv_mesh_data_free(&data);
        sv_job_destroy(job);
    }
    ck_assert_int_gt(reports, 5);
    free(drawn);
}
END_TEST

/* A deliberate change to the mesher needs a new hash here. */
START_TEST(the_mesh_is_the_same_on_every_machine) {
    drawn_region *drawn = new_region(2);
    DRAW(drawn, {0, 0}, {20, 0}, {21, 13}, {22, 0}, {40, 0}, {40.013, 0}, {37, 40}, {0, 41});
    DRAW(drawn, {10, 20}, {15, 20}, {12, 27});
    sv_mesh_data data;
    ck_assert_int_eq(sv_region_mesh(&drawn->region, NULL, &data, NULL), SV_OK);
    uint64_t hash = 0;
    for (uint32_t corner = 0; corner < 3 * data.triangle_count; corner++) {
        uint64_t bits[3];
        memcpy(bits, &data.vertices[data.triangles[corner / 3].v[corner % 3]], sizeof bits);
        hash = (hash * 31 + bits[0]) * 31 + bits[1];
    }
    ck_assert_uint_eq(hash, 9683119891703033884U);
    sv_mesh_data_free(&data);
    free(drawn);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, random_pieces_with_holes_reach_the_angle);
    tcase_add_test(tests, an_even_boundary_is_kept);
    tcase_add_test(tests, random_spikes_end_without_tiny_triangles);
    tcase_add_test(tests, tiny_edges_are_graded);
    tcase_add_test(tests, darts_stay_open_at_any_width);
    tcase_add_test(tests, coincident_legs_may_have_different_points);
    tcase_add_test(tests, a_hole_without_width_is_a_slit);
    tcase_add_test(tests, rings_that_touch_at_a_point_become_one_boundary);
    tcase_add_test(tests, a_repeated_point_is_left_unused);
    tcase_add_test(tests, rings_on_a_grid_are_meshed_rightly_or_refused);
    tcase_add_test(tests, crossings_are_named_by_their_place);
    tcase_add_test(tests, senseless_regions_are_refused);
    tcase_add_test(tests, the_limit_of_triangles_is_exact);
    tcase_add_test(tests, any_unit_gives_a_valid_mesh);
    tcase_add_test(tests, each_report_can_cancel);
    tcase_add_test(tests, the_mesh_is_the_same_on_every_machine);
}
