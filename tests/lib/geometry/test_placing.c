/* Setting panels on a body. The mannequin's arms are 45 degrees out. */
#include "geometry/base/vector.h"
#include "geometry/drape/base/primitives.h"
#include "geometry/space/transform_internal.h"
#include "support/sewn.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/mannequin.h>
#include <selvage/placing.h>

static const double HALF_ROOT = 0.7071067811865476;

static sewing_table table; /* the panel, and then the body */
static sv_placing_options *options;
static sv_transform placed;

typedef enum flaw {
    SOUND,
    INSIDE_OUT_IN_PLACES,
    FULL_OF_HOLES,
    Z_UP,
    FLAW_COUNT,
} flaw;

static flaw body_flaw;

static sv_vec3 to_body(sv_vec3 v) {
    return body_flaw == Z_UP ? (sv_vec3){v.x, -v.z, v.y} : v;
}

static void set_up(sv_vec2 panel_size, flaw flaw) {
    sv_mannequin_options *measurements;
    sv_mesh_data data;
    ck_assert(sv_mannequin_options_create(SV_UNIT_CENTIMETRE, &measurements, NULL) == SV_OK);
    ck_assert(sv_mannequin_generate(measurements, &data, NULL) == SV_OK);
    sv_mannequin_options_destroy(measurements);
    body_flaw = flaw;
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v] = to_body(data.vertices[v]);
    }
    for (uint32_t t = 0; t < data.triangle_count; t++) {
        sv_triangle was = data.triangles[t];
        if (flaw == INSIDE_OUT_IN_PLACES && t % 3 != 0) {
            data.triangles[t] = (sv_triangle){{was.v[0], was.v[2], was.v[1]}};
        } else if (flaw == FULL_OF_HOLES && t % 23 == 0) {
            data.triangles[t] = data.triangles[1];
        }
    }
    table_add_grid(&table, 12, 12, panel_size, 0);
    table_add_panel(&table, data, sv_transform_identity());
    ck_assert(sv_placing_options_create(&options, NULL) == SV_OK);
}

static void clear(void) {
    sv_placing_options_destroy(options);
    table_clear(&table);
}

static void place_at(sv_vec3 point) {
    REQUIRE(sv_place_on_body(&table.panels[0], &table.panels[1], to_body(point), options, &placed,
                             &table.error) == SV_OK,
            "%s", table.error.message);
}

/* The cosine between an axis of the placed mesh and a direction of the upright body. */
static double agreement(size_t axis, sv_vec3 direction) {
    sv_vec3 column = direction_of(matrix_column(placed.matrix, axis));
    return vec3_dot(column, direction_of(to_body(direction)));
}

/* From the placed panel's vertices to the body's. */
static double clearance(void) {
    const sv_mesh_data *panel = sv_mesh_get_data(table.panels[0].mesh);
    const sv_mesh_data *body = sv_mesh_get_data(table.panels[1].mesh);
    double least = INFINITY;
    for (uint32_t p = 0; p < panel->vertex_count; p++) {
        sv_vec3 point = sv_transform_point(&placed, panel->vertices[p]);
        for (uint32_t v = 0; v < body->vertex_count; v++) {
            least = smaller(least, vec3_distance(point, body->vertices[v]));
        }
    }
    return least;
}

START_TEST(a_panel_is_square_to_the_trunk) {
    static const sv_vec3 SPOTS[] = {{0, 135, 12}, {7, 126, 14}, {-5, 100, 12}, {4, 138, -11}};
    set_up((sv_vec2){50, 60}, (flaw)_i);
    ck_assert(sv_placing_options_set_gap(options, 3, NULL) == SV_OK);
    for (size_t i = 0; i < sizeof SPOTS / sizeof *SPOTS; i++) {
        place_at(SPOTS[i]);
        ASSERT_NEAR(agreement(1, (sv_vec3){0, 1, 0}), 1, 1e-9);
        ASSERT_NEAR(agreement(2, (sv_vec3){0, 0, SPOTS[i].z}), 1, 1e-4);
    }
    ASSERT_NEAR(clearance(), 3.5, 0.5);
}
END_TEST

START_TEST(a_sleeve_lies_along_the_arm) {
    set_up((sv_vec2){36, 22}, (flaw)_i);
    for (int side = -1; side <= 1; side += 2) {
        for (int step = 0; step < 3; step++) {
            place_at((sv_vec3){side * (30 + 8 * step), 136 - 8 * step, -1});
            ASSERT_NEAR(agreement(1, (sv_vec3){-side, 1, 0}), 1, 0.02);
            ASSERT_NEAR(agreement(2, (sv_vec3){side, 1, 0}), 1, 0.1);
        }
    }
}
END_TEST

/* The points are before the arm, behind it, under it, and on the shoulder. */
START_TEST(a_tube_goes_to_the_outer_side_of_the_limb) {
    static const sv_vec3 SPOTS[] = {{28, 128, 8}, {36, 120, -12}, {31, 117, -2}, {16, 140, 6}};
    set_up((sv_vec2){36, 22}, (flaw)_i);
    ck_assert(sv_placing_options_set_tube(options, 36, NULL) == SV_OK);
    for (int side = -1; side <= 1; side += 2) {
        for (size_t i = 0; i < sizeof SPOTS / sizeof *SPOTS; i++) {
            place_at((sv_vec3){side * SPOTS[i].x, SPOTS[i].y, SPOTS[i].z});
            ASSERT_NEAR(agreement(2, (sv_vec3){side, 1, 0}), 1, 0.05);
        }
        place_at((sv_vec3){side * 10, 60, 9});
        ASSERT_NEAR(agreement(2, (sv_vec3){side, 0, 0}), 1, 0.02);
    }
    place_at((sv_vec3){0, 100, 12});
    ASSERT_NEAR(agreement(2, (sv_vec3){0, 0, 1}), 1, 1e-4);
}
END_TEST

static double girth_of(uint32_t panel) {
    sv_garment garment = table_garment(&table);
    double girth = -1;
    ck_assert(sv_garment_measure_tube(&garment, panel, NULL, &girth, NULL) == SV_OK);
    return girth;
}

START_TEST(a_dart_closes_no_tube) {
    set_up((sv_vec2){36, 22}, SOUND);
    table_join(&table, (table_span){0, 6, 2}, (table_span){0, 6, 10});
    ASSERT_NEAR(girth_of(0), 0, 0);
    table_join(&table, (table_span){0, 12, 24}, (table_span){0, 48, 36});
    ASSERT_NEAR(girth_of(0), 36, 1e-9);
    ASSERT_NEAR(girth_of(1), 0, 0);
}
END_TEST

/* Of the first seam, with panel 0 at one point and panel 2, which is like it, at another. */
static sv_seam_reach reach_between(sv_vec3 first, sv_vec3 second) {
    place_at(second);
    table.panels[2].transform = placed;
    place_at(first);
    table.panels[0].transform = placed;
    sv_garment garment = table_garment(&table);
    sv_seam_reach reach = SV_SEAM_WITHIN_REACH;
    ck_assert(sv_garment_check_placing(&garment, &table.panels[1], NULL, &reach, NULL) == SV_OK);
    return reach;
}

START_TEST(seams_that_cannot_close_are_found) {
    set_up((sv_vec2){50, 40}, (flaw)_i);
    table_add_grid(&table, 12, 12, (sv_vec2){50, 40}, 0);
    table_join(&table, (table_span){0, 12, 24}, (table_span){2, 48, 36});
    sv_vec3 chest = {0, 130, 12};
    ck_assert(reach_between(chest, (sv_vec3){0, 115, -12}) == SV_SEAM_WITHIN_REACH);
    ck_assert(reach_between(chest, chest) == SV_SEAM_CROSSES_BODY);
    ck_assert(reach_between(chest, (sv_vec3){0, 92, -14}) == SV_SEAM_FAR_APART);
    /* One-piece trouser legs meet across the body. */
    ck_assert(reach_between((sv_vec3){-20, 60, 0}, (sv_vec3){20, 60, 0}) == SV_SEAM_WITHIN_REACH);
    table.seams[0].flip = true;
    ck_assert(reach_between(chest, (sv_vec3){0, 130, -12}) == SV_SEAM_TURNED_ROUND);
}
END_TEST

START_TEST(a_panel_fits_between_the_legs) {
    set_up((sv_vec2){8, 10}, SOUND);
    ck_assert(sv_placing_options_set_gap(options, 1, NULL) == SV_OK);
    place_at((sv_vec3){3, 30, -1});
    ASSERT_NEAR(agreement(1, (sv_vec3){0, 1, 0}), 1, 0.03);
    ASSERT_NEAR(agreement(2, (sv_vec3){-1, 0, 0}), 1, 0.1);
    ck_assert(placed.matrix[12] > 0 && clearance() >= 1);
}
END_TEST

START_TEST(grain_turn_scale_and_mirroring) {
    set_up((sv_vec2){10, 10}, SOUND);
    sv_transform_from_parts((sv_vec3){5, 6, 7}, (sv_quaternion){1, 2, 3, 4}, (sv_vec3){-2, 3, 1},
                            &table.panels[0].transform, NULL);
    ck_assert(sv_placing_options_set_grain(options, (sv_vec2){4, 0}, NULL) == SV_OK);
    ck_assert(sv_placing_options_set_turn(options, -225, NULL) == SV_OK);
    place_at((sv_vec3){0, 120, 20});
    ck_assert(placed.mirrored);
    ASSERT_VEC3(matrix_column(placed.matrix, 0), -2 * HALF_ROOT, -2 * HALF_ROOT, 0, 1e-6);
    ASSERT_VEC3(matrix_axis_lengths(placed.matrix), 2, 3, 1, 1e-12);
    ASSERT_NEAR(agreement(2, (sv_vec3){0, 0, 1}), 1, 1e-6);
}
END_TEST

START_TEST(what_cannot_be_placed_is_refused) {
    set_up((sv_vec2){10, 10}, SOUND);
    const sv_panel *body = &table.panels[1];
    ck_assert(sv_place_on_body(body, body, (sv_vec3){0}, NULL, &placed, NULL) ==
              SV_INVALID_ARGUMENT);
    ck_assert(sv_place_on_body(table.panels, body, (sv_vec3){NAN, 0, 0}, NULL, &placed, NULL) ==
              SV_INVALID_ARGUMENT);
    ck_assert(sv_placing_options_set_gap(options, -1, NULL) == SV_INVALID_ARGUMENT);
    ck_assert(sv_placing_options_set_tube(options, -1, NULL) == SV_INVALID_ARGUMENT);
    ck_assert(sv_placing_options_set_turn(options, 361, NULL) == SV_INVALID_ARGUMENT);
    ck_assert(sv_placing_options_set_up(options, (sv_vec3){0}, NULL) == SV_INVALID_ARGUMENT);
    ck_assert(sv_placing_options_set_grain(options, (sv_vec2){0}, NULL) == SV_INVALID_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, clear);
    tcase_add_loop_test(tests, a_panel_is_square_to_the_trunk, 0, FLAW_COUNT);
    tcase_add_loop_test(tests, a_sleeve_lies_along_the_arm, 0, FLAW_COUNT);
    tcase_add_loop_test(tests, a_tube_goes_to_the_outer_side_of_the_limb, 0, FLAW_COUNT);
    tcase_add_test(tests, a_dart_closes_no_tube);
    tcase_add_loop_test(tests, seams_that_cannot_close_are_found, 0, FLAW_COUNT);
    tcase_add_test(tests, a_panel_fits_between_the_legs);
    tcase_add_test(tests, grain_turn_scale_and_mirroring);
    tcase_add_test(tests, what_cannot_be_placed_is_refused);
}
