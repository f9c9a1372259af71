/* What a drape's options do, and how cloth meets cloth. Lengths are in metres. */
#include "support/fitting.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <string.h>

static fitting room;

static void start(void) {
    fitting_start(&room, SV_UNIT_METRE);
}

static void finish(void) {
    fitting_clear(&room);
}

static double distance_between(sv_vec3 a, sv_vec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

static sv_transform scaled_by(double scale) {
    sv_transform transform;
    ck_assert_int_eq(sv_transform_from_parts((sv_vec3){0}, (sv_quaternion){0, 0, 0, 1},
                                             (sv_vec3){scale, scale, scale}, &transform, NULL),
                     SV_OK);
    return transform;
}

static const struct {
    sv_unit unit;
    double in_a_metre;
} UNITS[] = {{SV_UNIT_MILLIMETRE, 1000}, {SV_UNIT_INCH, 1 / 0.0254}};

/* Pinned, since a rounding error can change where cloth that slides comes to stick. */
static void lay_flap_on_cone(fitting *scene) {
    fitting_add_panel(scene, patch_data(2, 3, (sv_vec3){-0.07, 0.8, 0.12}, (sv_vec3){0.16, 0, 0},
                                        (sv_vec3){0, -0.4, 0.15}));
    fitting_pin(scene, (table_span){0, 0, 2}, SV_PIN_PLACE);
    fitting_set_body(scene, cone_data());
}

START_TEST(every_unit_gives_the_same_shape) {
    lay_flap_on_cone(&room);
    fitting_drape(&room);
    fitting other;
    double scale = UNITS[_i].in_a_metre;
    fitting_start(&other, UNITS[_i].unit);
    lay_flap_on_cone(&other);
    fitting_place(&other, scaled_by(scale));
    fitting_drape(&other);
    for (uint32_t v = 0; v < room.worn->vertex_count; v++) {
        sv_vec3 at = room.worn->vertices[v];
        ASSERT_VEC3(other.worn->vertices[v], at.x * scale, at.y * scale, at.z * scale,
                    1e-4 * scale);
        ASSERT_NEAR(sv_drape_clearances(other.drape)[v] / scale, sv_drape_clearances(room.drape)[v],
                    1e-4);
    }
    fitting_clear(&other);
}
END_TEST

/* A level square of 2 by 2 cells, which is pinned along its first row. */
static void add_flap(double x, sv_pin_hold hold) {
    fitting_add_panel(
        &room, patch_data(2, 2, (sv_vec3){x, 1, 0}, (sv_vec3){0.3, 0, 0}, (sv_vec3){0, 0, 0.3}));
    fitting_pin(&room, (table_span){room.table.panel_count - 1, 0, 2}, hold);
}

START_TEST(a_pin_holds_its_place_or_only_its_height) {
    add_flap(0, SV_PIN_PLACE);
    add_flap(1, SV_PIN_HEIGHT);
    fitting_drape(&room);
    for (uint32_t i = 0; i < 3; i++) {
        ASSERT_VEC3(fitting_vertex(&room, 0, i), 0.15 * i, 1, 0, 1e-12);
        ASSERT_VEC3(fitting_vertex(&room, 0, 6 + i), 0.15 * i, 0.7, 0, 0.01);
        ASSERT_NEAR(fitting_vertex(&room, 1, i).y, 1, 1e-12);
        /* Nothing pushes this flap sideways, so it comes to hang where its middle was. */
        ASSERT_VEC3(fitting_vertex(&room, 1, 6 + i), 1 + 0.15 * i, 0.7, 0.15, 0.02);
    }
    ck_assert_str_eq(fitting_warnings(&room), "");
    ck_assert_ptr_null(sv_drape_clearances(room.drape));
}
END_TEST

START_TEST(a_pin_on_a_seam_holds_where_its_sides_meet) {
    fitting_add_skirt(&room, 4, 2, 0.55);
    fitting_pin(&room, (table_span){0, 4, 6}, SV_PIN_PLACE);
    fitting_drape(&room);
    ASSERT_VEC3(fitting_vertex(&room, 0, 14), 0.165, 0.85, 0, 1e-12);
}
END_TEST

START_TEST(cloth_hangs_against_up) {
    add_flap(0, SV_PIN_PLACE);
    ck_assert_int_eq(sv_drape_options_set_up(room.options, (sv_vec3){0, -40, -30}, NULL), SV_OK);
    fitting_drape(&room);
    ASSERT_VEC3(fitting_vertex(&room, 0, 7), 0.15, 1 + 0.3 * 0.8, 0.3 * 0.6, 0.005);
}
END_TEST

START_TEST(a_panel_takes_its_last_fabric_or_else_the_common_one) {
    static const double STRETCHES[] = {100, 400, 200};
    for (uint32_t p = 0; p < 3; p++) {
        fitting_add_panel(&room, patch_data(1, 3, (sv_vec3){p, 0, 0}, (sv_vec3){0.2, 0, 0},
                                            (sv_vec3){0, -0.5, 0}));
        fitting_pin(&room, (table_span){p, 0, 1}, SV_PIN_PLACE);
    }
    fitting_set_fabric(&room, 1, (sv_fabric){400, 10, 2, 0});
    fitting_set_fabric(&room, 1, (sv_fabric){400, STRETCHES[1], 2, 0});
    fitting_set_fabric(&room, 2, (sv_fabric){400, STRETCHES[2], 2, 0});
    fitting_set_fabric(&room, SV_NONE, (sv_fabric){400, STRETCHES[0], 2, 0});
    fitting_drape(&room);
    for (uint32_t p = 0; p < 3; p++) {
        double growth = -(fitting_vertex(&room, p, 6).y + fitting_vertex(&room, p, 7).y) / 2 - 0.5;
        double expected = 0.4 * 9.80665 * 0.5 * 0.5 / 2 * STRETCHES[p] / 1e4;
        ASSERT_NEAR(growth / expected, 1, 0.15);
    }
}
END_TEST

/* A quarter of an upright cylinder hangs from its top edge, which is free to straighten. */
START_TEST(a_panel_that_is_curved_as_placed_stays_curved) {
    sv_mesh_data data = grid_data(6, 2);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        double angle = data.vertices[v].x / 4;
        data.vertices[v] =
            (sv_vec3){0.2 * cos(angle), -0.05 * data.vertices[v].y, 0.2 * sin(angle)};
    }
    double chord = distance_between(data.vertices[14], data.vertices[20]);
    fitting_add_panel(&room, data);
    fitting_pin(&room, (table_span){0, 0, 6}, SV_PIN_HEIGHT);
    fitting_set_fabric(&room, SV_NONE, (sv_fabric){150, 3, 15, 0});
    fitting_drape(&room);
    ASSERT_NEAR(distance_between(fitting_vertex(&room, 0, 14), fitting_vertex(&room, 0, 20)), chord,
                0.001);
}
END_TEST

START_TEST(without_a_body_or_pins_a_tube_is_filled_out_in_place) {
    fitting_add_skirt(&room, 6, 2, 0.4);
    fitting_drape(&room);
    for (uint32_t v = 0; v < room.worn->vertex_count; v++) {
        sv_vec3 at = room.worn->vertices[v];
        ASSERT_NEAR(hypot(at.x, at.z), 0.8 * (1 - 0.4 * (at.y - 0.55) / 0.3) / 6.2832, 0.02);
        ASSERT_NEAR(at.y, 0.7, 0.16);
    }
    ck_assert_str_eq(fitting_warnings(&room), "");
}
END_TEST

/* The lower layer is a hammock, so only cloth holds the upper one. */
START_TEST(one_layer_comes_to_rest_on_another) {
    fitting_add_panel(&room,
                      patch_data(4, 4, (sv_vec3){0}, (sv_vec3){0.4, 0, 0}, (sv_vec3){0, 0, 0.4}));
    fitting_add_panel(&room, patch_data(3, 3, (sv_vec3){0.11, 0.1, 0.09}, (sv_vec3){0.2, 0, 0},
                                        (sv_vec3){0, 0, 0.2}));
    fitting_pin(&room, (table_span){0, 0, 16}, SV_PIN_PLACE);
    fitting_drape(&room);
    for (uint32_t v = 0; v < 16; v++) {
        ASSERT_NEAR(fitting_vertex(&room, 1, v).y, 0, 0.02);
    }
    ck_assert_uint_eq(sv_drape_count_self_crossings(room.drape), 0);
    ck_assert(sv_drape_is_settled(room.drape));
}
END_TEST

/* The second sheet leans through the first, which its lowest row is behind. */
START_TEST(cloth_that_starts_crossed_is_untangled) {
    fitting_add_panel(&room,
                      patch_data(4, 4, (sv_vec3){0}, (sv_vec3){0.4, 0, 0}, (sv_vec3){0, -0.4, 0}));
    fitting_add_panel(&room, patch_data(3, 4, (sv_vec3){0.11, -0.03, 0.05}, (sv_vec3){0.2, 0, 0},
                                        (sv_vec3){0, -0.3, -0.06}));
    fitting_pin(&room, (table_span){0, 0, 16}, SV_PIN_PLACE);
    fitting_pin(&room, (table_span){1, 0, 3}, SV_PIN_PLACE);
    /* Gravity leans too, and pulls the second sheet further through. */
    ck_assert_int_eq(sv_drape_options_set_up(room.options, (sv_vec3){0, 1, 0.25}, NULL), SV_OK);
    fitting_drape(&room);
    ck_assert_uint_eq(sv_drape_count_self_crossings(room.drape), 0);
    ck_assert_str_eq(fitting_warnings(&room), "");
}
END_TEST

START_TEST(every_preset_is_a_valid_fabric) {
    sv_fabric fabric;
    ck_assert_str_eq(sv_fabric_name(0), "cotton");
    for (uint32_t i = 0; sv_fabric_name(i) != NULL; i++) {
        ck_assert(sv_fabric_from_name(sv_fabric_name(i), &fabric));
        fitting_set_fabric(&room, SV_NONE, fabric);
    }
    ck_assert(!sv_fabric_from_name("mail", &fabric));
}
END_TEST

static const struct {
    sv_fabric fabric;
    const char *cause;
} BAD_FABRICS[] = {
    {{0, 3, 2, 0.5}, "weight"},     {{NAN, 3, 2, 0.5}, "weight"},
    {{150, -1, 2, 0.5}, "stretch"}, {{150, 3, INFINITY, 0.5}, "bending_length"},
    {{150, 3, 2, 2.1}, "friction"},
};

START_TEST(a_bad_fabric_is_refused_by_the_name_of_its_property) {
    sv_error error;
    ck_assert_int_eq(sv_drape_options_set_fabric(room.options, 0, &BAD_FABRICS[_i].fabric, &error),
                     SV_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(error.message, BAD_FABRICS[_i].cause));
}
END_TEST

static void require_refusal(const char *cause) {
    ck_assert_int_ne(fitting_try(&room), SV_OK);
    ck_assert_ptr_null(room.drape);
    REQUIRE(strstr(room.table.error.message, cause) != NULL, "%s", room.table.error.message);
}

START_TEST(bad_options_are_refused) {
    sv_drape_options *none;
    ck_assert_int_eq(sv_drape_options_create(SV_UNIT_NONE, &none, NULL), SV_UNIT_NEEDED);
    ck_assert_int_eq(sv_drape_options_set_up(room.options, (sv_vec3){0}, NULL),
                     SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_drape_options_set_up(room.options, (sv_vec3){0, NAN, 1}, NULL),
                     SV_INVALID_ARGUMENT);
    require_refusal("panel");
    add_flap(0, SV_PIN_PLACE);
    sv_drape_options_set_max_triangles(room.options, 7);
    require_refusal("triangles");
    sv_seam_list list = {.panel = 4, .run = room.table.lists[0].run};
    ck_assert_int_eq(sv_drape_options_add_pin(room.options, &list, SV_PIN_PLACE, NULL), SV_OK);
    require_refusal("a pin is for panel 4");
    fitting_set_fabric(&room, 1, (sv_fabric){150, 3, 2, 0});
    require_refusal("a fabric is for panel 1");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, finish);
    ADD_TABLE_TEST(tests, every_unit_gives_the_same_shape, UNITS);
    tcase_add_test(tests, a_pin_holds_its_place_or_only_its_height);
    tcase_add_test(tests, a_pin_on_a_seam_holds_where_its_sides_meet);
    tcase_add_test(tests, cloth_hangs_against_up);
    tcase_add_test(tests, a_panel_takes_its_last_fabric_or_else_the_common_one);
    tcase_add_test(tests, a_panel_that_is_curved_as_placed_stays_curved);
    tcase_add_test(tests, without_a_body_or_pins_a_tube_is_filled_out_in_place);
    tcase_add_test(tests, one_layer_comes_to_rest_on_another);
    tcase_add_test(tests, cloth_that_starts_crossed_is_untangled);
    tcase_add_test(tests, every_preset_is_a_valid_fabric);
    ADD_TABLE_TEST(tests, a_bad_fabric_is_refused_by_the_name_of_its_property, BAD_FABRICS);
    tcase_add_test(tests, bad_options_are_refused);
}
