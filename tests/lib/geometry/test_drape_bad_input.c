/* Drapes of flawed, extreme and misplaced input. Lengths are in metres. Each drape is also checked
 * for numbers that are not finite. */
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

static sv_transform placement(sv_vec3 position, double scale) {
    sv_transform transform;
    ck_assert_int_eq(sv_transform_from_parts(position, (sv_quaternion){0, 0, 0, 1},
                                             (sv_vec3){scale, scale, scale}, &transform, NULL),
                     SV_OK);
    return transform;
}

/* The skirt's hem is 1.1 round, as the cone is at a height of about 0.5. */
static void require_skirt_on_cone(void) {
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), "");
    ck_assert_uint_eq(sv_drape_count_inside_body(room.drape), 0);
    for (uint32_t v = 0; v < 5; v++) {
        sv_vec3 hem = fitting_vertex(&room, 0, v);
        ASSERT_NEAR(hem.y, 0.5, 0.06);
        ASSERT_NEAR(hypot(hem.x, hem.z), 0.3 - 0.25 * hem.y, 0.02);
    }
}

/* Bodies */

static void open_both_ends(sv_mesh_data *body) {
    memmove(body->triangles, body->triangles + 16, 16 * sizeof *body->triangles);
    body->triangle_count = 16;
}

static void turn_some_inside_out(sv_mesh_data *body) {
    for (uint32_t t = 0; t < body->triangle_count; t += 3) {
        const uint32_t *v = body->triangles[t].v;
        body->triangles[t] = (sv_triangle){{v[0], v[2], v[1]}};
    }
}

static void double_every_face(sv_mesh_data *body) {
    append_data(body, cone_data(), (sv_vec3){0});
}

static void add_overlapping_part(sv_mesh_data *body) {
    append_data(body, turned_data((sv_vec2[]){{0.08, 0.3}, {0.08, 1.2}}, 2), (sv_vec3){0});
}

static void add_far_unused_vertices(sv_mesh_data *data) {
    sv_mesh_data more = grid_data(1, 1);
    more.triangle_count = 0;
    append_data(data, more, (sv_vec3){1e9, -1e9, 0});
}

typedef void flaw(sv_mesh_data *data);

static flaw *const BODY_FLAWS[] = {open_both_ends, turn_some_inside_out, double_every_face,
                                   add_overlapping_part, add_far_unused_vertices};

START_TEST(a_flawed_body_is_dressed) {
    sv_mesh_data body = cone_data();
    BODY_FLAWS[_i](&body);
    fitting_set_body(&room, body);
    fitting_add_skirt(&room, 4, 2, 0.55);
    require_skirt_on_cone();
}
END_TEST

/* A flap hangs from a line outside the cone, and starts with its other end well inside. */
START_TEST(cloth_that_starts_inside_the_body_comes_out) {
    sv_mesh_data body = cone_data();
    BODY_FLAWS[_i](&body);
    fitting_set_body(&room, body);
    fitting_add_panel(&room, patch_data(2, 3, (sv_vec3){-0.08, 0.8, 0.14}, (sv_vec3){0.16, 0, 0},
                                        (sv_vec3){0, -0.4, -0.08}));
    fitting_pin(&room, (table_span){0, 0, 2}, SV_PIN_PLACE);
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), "");
    sv_vec3 hem = fitting_vertex(&room, 0, 10);
    ASSERT_NEAR(hypot(hem.x, hem.z), 0.3 - 0.25 * hem.y, 0.015);
}
END_TEST

START_TEST(a_skirt_that_is_wholly_inside_the_body_is_reported) {
    fitting_set_body(&room, turned_data((sv_vec2[]){{0.6, 0}, {0.6, 1.5}}, 2));
    fitting_add_skirt(&room, 2, 1, 0.4);
    fitting_drape(&room);
    ck_assert_uint_gt(sv_drape_warning_count(room.drape), 0);
}
END_TEST

static const struct {
    double cloth, height; /* a level square's side, and how high it is placed */
    double body_scale;
    bool is_left_out;
} SIZES[] =
    {
        {0.08, 1.9, 1, false},   /* a glove or a collar */
        {12, 1.9, 1, false},     /* a train */
        {0.2, 0.25, 0.1, false}, /* a doll */
        {8, 9, 5, false},        /* a statue */
        {0.8, 1.9, 0.01, true},  /* a body in metres, with cloth in centimetres */
        {0.08, 0, 0.01, true},    {0.8, 1.9, 100, true},
        {0.8, 1.9, 0.1, true}, /* a body in centimetres, with cloth in millimetres */
        {0.2, 1.9, 0.1, true}, /* the same for a hat */
        {1.5, 1.9, 10, true},     {0.8, 1.9, 1e100, true},
        {0.8, 1.9, 1e-100, true}, {0.8, 1e6, 1, true},
};

START_TEST(body_size_tells_a_wrong_unit_from_a_small_or_large_garment) {
    double side = SIZES[_i].cloth;
    fitting_add_panel(&room, patch_data(1, 1, (sv_vec3){-side / 2, SIZES[_i].height, -side / 2},
                                        (sv_vec3){side, 0, 0}, (sv_vec3){0, 0, side}));
    fitting_pin(&room, (table_span){0, 0, 4}, SV_PIN_PLACE);
    fitting_set_body(&room, turned_data((sv_vec2[]){{0.25, 0}, {0.25, 1.75}}, 2));
    sv_panel body = {room.body, placement((sv_vec3){0}, SIZES[_i].body_scale)};
    sv_drape_options_set_body(room.options, &body);
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), SIZES[_i].is_left_out ? "body_size" : "");
    ck_assert((sv_drape_clearances(room.drape) == NULL) == SIZES[_i].is_left_out);
}
END_TEST

/* Cloth. Each flaw is in a panel of 3 by 3 cells, whose inner vertices are 5, 6, 9 and 10. */

static void add_triangle(sv_mesh_data *data, sv_vec3 apex, sv_triangle triangle) {
    sv_mesh_data more = grid_data(1, 1);
    more.vertex_count = more.triangle_count = 1;
    append_data(data, more, apex);
    data->triangles[data->triangle_count - 1] = triangle;
}

static void add_degenerate_and_duplicate_triangles(sv_mesh_data *data) {
    add_triangle(data, data->vertices[5], (sv_triangle){{5, 5, 6}});
    add_triangle(data, data->vertices[5], data->triangles[8]);
    add_triangle(data, data->vertices[5], (sv_triangle){{5, 10, 6}});
}

static void add_fin(sv_mesh_data *data) {
    add_triangle(data, (sv_vec3){0.15, 1.1, 0.1}, (sv_triangle){{5, 6, 16}});
}

static void make_needles(sv_mesh_data *data) {
    data->vertices[6].x = data->vertices[5].x + 1e-7;
}

static void make_cap(sv_mesh_data *data) {
    data->vertices[6] = (sv_vec3){0.15 + 1e-7, 1, 0.15 - 1e-7};
}

static void make_flat_cap(sv_mesh_data *data) {
    data->vertices[6] = (sv_vec3){0.15, 1, 0.15};
}

static flaw *const CLOTH_FLAWS[] = {add_degenerate_and_duplicate_triangles,
                                    add_fin,
                                    add_far_unused_vertices,
                                    turn_some_inside_out,
                                    make_needles,
                                    make_cap,
                                    make_flat_cap};

static sv_mesh_data flap_data(void) {
    return patch_data(3, 3, (sv_vec3){0, 1, 0}, (sv_vec3){0.3, 0, 0}, (sv_vec3){0, 0, 0.3});
}

START_TEST(flawed_cloth_hangs_like_sound_cloth) {
    sv_mesh_data data = flap_data();
    CLOTH_FLAWS[_i](&data);
    fitting_add_panel(&room, data);
    fitting_pin(&room, (table_span){0, 0, 3}, SV_PIN_PLACE);
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), "");
    ASSERT_NEAR(fitting_vertex(&room, 0, 15).y, 0.7, 0.02);
}
END_TEST

START_TEST(cloth_without_area_ends_with_finite_numbers) {
    fitting_add_panel(&room,
                      patch_data(2, 1, (sv_vec3){0}, (sv_vec3){1, 0, 0}, (sv_vec3){0.25, 0, 0}));
    sv_status status = fitting_try(&room);
    ck_assert(status == SV_OK || status == SV_INVALID_ARGUMENT);
}
END_TEST

static const sv_fabric EXTREME_FABRICS[] = {
    {SV_MIN_FABRIC_WEIGHT, 0, SV_MAX_BENDING_LENGTH, SV_MAX_FABRIC_FRICTION},
    {SV_MAX_FABRIC_WEIGHT, 0, SV_MIN_BENDING_LENGTH, 0},
    {SV_MIN_FABRIC_WEIGHT, SV_MAX_FABRIC_STRETCH, SV_MIN_BENDING_LENGTH, 0},
    {SV_MAX_FABRIC_WEIGHT, SV_MAX_FABRIC_STRETCH, SV_MAX_BENDING_LENGTH, SV_MAX_FABRIC_FRICTION},
};

START_TEST(an_extreme_fabric_stays_out_of_the_body_and_is_worn_or_reported) {
    fitting_add_skirt(&room, 4, 2, 0.55);
    fitting_set_body(&room, cone_data());
    fitting_set_fabric(&room, SV_NONE, EXTREME_FABRICS[_i]);
    fitting_drape(&room);
    ck_assert_uint_eq(sv_drape_count_inside_body(room.drape), 0);
    ck_assert(fitting_vertex(&room, 0, 12).y > 0.55 || sv_drape_warning_count(room.drape) > 0);
}
END_TEST

/* Transforms */

START_TEST(a_scene_far_from_the_origin_is_dressed) {
    fitting_add_skirt(&room, 4, 2, 0.55);
    fitting_set_body(&room, cone_data());
    fitting_place(&room, placement((sv_vec3){1e9, -1e9, 1e9}, 1));
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), "");
    ASSERT_NEAR(fitting_vertex(&room, 0, 2).y + 1e9, 0.5, 0.06);
}
END_TEST

static const struct {
    double offset, scale;
} IMPOSSIBLE_PLACEMENTS[] = {{0, 1e-100}, {0, 0.01}, {0, 1000}, {0, 1e100}, {1e30, 1}};

START_TEST(cloth_of_an_impossible_size_is_refused) {
    double offset = IMPOSSIBLE_PLACEMENTS[_i].offset;
    fitting_add_panel(&room, flap_data());
    fitting_place(&room,
                  placement((sv_vec3){offset, offset, offset}, IMPOSSIBLE_PLACEMENTS[_i].scale));
    ck_assert_int_eq(fitting_try(&room), SV_INVALID_ARGUMENT);
    REQUIRE(strstr(room.table.error.message, "check the unit") != NULL, "%s",
            room.table.error.message);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, finish);
    ADD_TABLE_TEST(tests, a_flawed_body_is_dressed, BODY_FLAWS);
    ADD_TABLE_TEST(tests, cloth_that_starts_inside_the_body_comes_out, BODY_FLAWS);
    tcase_add_test(tests, a_skirt_that_is_wholly_inside_the_body_is_reported);
    ADD_TABLE_TEST(tests, body_size_tells_a_wrong_unit_from_a_small_or_large_garment, SIZES);
    ADD_TABLE_TEST(tests, flawed_cloth_hangs_like_sound_cloth, CLOTH_FLAWS);
    tcase_add_test(tests, cloth_without_area_ends_with_finite_numbers);
    ADD_TABLE_TEST(tests, an_extreme_fabric_stays_out_of_the_body_and_is_worn_or_reported,
                   EXTREME_FABRICS);
    tcase_add_test(tests, a_scene_far_from_the_origin_is_dressed);
    ADD_TABLE_TEST(tests, cloth_of_an_impossible_size_is_refused, IMPOSSIBLE_PLACEMENTS);
}
