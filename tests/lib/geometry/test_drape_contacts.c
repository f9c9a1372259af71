/* The solver's contacts, a step at a time. Lengths are in metres. */
#include "geometry/drape/solver/contact_search.h"
#include "geometry/drape/solver/stepper.h"
#include "support/fitting.h"
#include "support/suite.h"

static const sv_material COTTON[2] = {{0.15, 3000, 1e-5, 0}, {0.15, 3000, 1e-5, 0}};
static const double TIME_STEP = 2e-4;

static sv_pool pool;
static sv_cut_panels cut;
static sv_sheet sheet;
static sv_team team;
static sv_body body;
static sv_stepper stepper;
static sv_contact_search search;

/* Two panels of one triangle each. `numbers` says which of their six points are welded. */
static void start_two_triangles(const sv_vec3 points[6], const uint32_t numbers[6]) {
    static const uint32_t PANELS[6] = {0, 0, 0, 1, 1, 1};
    static const sv_triangle TRIANGLES[2] = {{{0, 1, 2}}, {{3, 4, 5}}};
    static const sv_role ROLES[6];
    static const sv_array NO_PINS;
    cut = (sv_cut_panels){points,    points, PANELS, numbers, 6,
                          TRIANGLES, 2,      COTTON, 2,       numbers[5] + 1};
    ck_assert(sv_sheet_build(&sheet, &cut, true, &pool));
    for (int i = 0; i < 6; i++) {
        sheet.position[numbers[i]] = points[i];
    }
    stepper = (sv_stepper){.sheet = &sheet,
                           .body = &body,
                           .roles = ROLES,
                           .pins = &NO_PINS,
                           .up = {0, 1, 0},
                           .team = &team};
    ck_assert(sv_stepper_start(&stepper, TIME_STEP));
    sv_stepper_find_body(&stepper);
    ck_assert(sv_contact_search_prepare(&search, &sheet, &pool));
    ck_assert(sv_contact_search_run(&search, &team));
}

static void finish(void) {
    sv_stepper_free(&stepper);
    sv_contact_search_free(&search);
    pool_free(&pool);
    pool_free(&body.pool);
    search = (sv_contact_search){0};
    body = (sv_body){0};
}

static const uint32_t APART[6] = {0, 1, 2, 3, 4, 5};

/* A gentle push would give way to a taut band, and let it sink through the layer beneath. */
START_TEST(layers_that_nearly_touch_are_parted_within_a_step) {
    static const sv_vec3 POINTS[6] = {{0, 0, 0},          {0.1, 0, 0},       {0, 0, 0.1},
                                      {0.02, 1e-4, 0.02}, {0.02, 0.1, 0.02}, {0.1, 0.1, 0.02}};
    start_two_triangles(POINTS, APART);
    ck_assert(sv_self_contact_set(&stepper.self_contact, &stepper.particles, &search.contacts));
    sv_self_contact_resolve(&stepper.self_contact, &stepper.particles, 0, 0, TIME_STEP);
    sv_particles_reanchor(&stepper.particles, 0, &sheet);
    sv_vec3 span =
        weighted_sum(sheet.position, (uint32_t[]){3, 0, 1, 2}, (double[]){1, -0.6, -0.2, -0.2});
    ASSERT_NEAR(span.y, 7e-4, 1e-5);
}
END_TEST

/* A collar that is sewn right side to wrong side, and folded back, faces the way that its bodice
 * does. */
START_TEST(a_flap_is_kept_off_its_panel_whichever_way_it_is_wound) {
    static const sv_vec3 POINTS[2][6] = {
        {{0, 0, 0}, {0.1, 0, 0}, {0.05, 0, 0.1}, {0, 0, 0}, {0.1, 0, 0}, {0.05, 0.002, 0.05}},
        {{0, 0, 0}, {0.1, 0, 0}, {0.05, 0, 0.1}, {0.1, 0, 0}, {0, 0, 0}, {0.05, 0.002, 0.05}},
    };
    static const uint32_t NUMBERS[2][6] = {{0, 1, 2, 0, 1, 3}, {0, 1, 2, 1, 0, 3}};
    start_two_triangles(POINTS[_i], NUMBERS[_i]);
    ck_assert_uint_eq(search.contacts.count, 1);
    ck_assert_uint_eq(((const sv_contact *)search.contacts.items)->v[0], 3);
}
END_TEST

/* The crease is 2 cm wide and 20 cm deep, and a great force pulls the cloth into it. */
START_TEST(cloth_is_not_wedged_into_a_crease_of_the_body) {
    static const sv_vec3 POINTS[6] = {{0, 0.15, 0},    {0, 0.15, 0.02}, {0, 0.17, 0},
                                      {0, 0.15, 0.05}, {0, 0.15, 0.07}, {0, 0.17, 0.05}};
    sv_vec3 corner = {0, -0.1, -0.2};
    sv_mesh_data data = patch_data(1, 1, corner, (sv_vec3){0, 0, 0.4}, (sv_vec3){0.01, 0.2, 0});
    append_data(&data, patch_data(1, 1, corner, (sv_vec3){0, 0, 0.4}, (sv_vec3){-0.01, 0.2, 0}),
                (sv_vec3){0, 0, 0});
    sv_mesh *crease;
    ck_assert_int_eq(sv_mesh_adopt(&data, NULL, &crease, NULL), SV_OK);
    ck_assert(sv_body_prepare(&body, &(sv_panel){crease, sv_transform_identity()}, SV_UNIT_METRE,
                              (sv_vec3){0, 1, 0}, NULL));
    start_two_triangles(POINTS, APART);
    for (int beat = 0; beat < 100; beat++) {
        sv_stepper_run_beat(&stepper, &(sv_forces){.gravity = {0, -1e4, 0}});
    }
    for (uint32_t v = 0; v < sheet.count; v++) {
        sv_nearest nearest = sv_body_find_nearest(&body, sheet.position[v], INFINITY, true);
        ck_assert_double_gt(sqrt(nearest.squared_distance), 3e-4);
        ck_assert_double_gt(sheet.position[v].y, -0.1);
    }
    sv_mesh_destroy(crease);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, finish);
    tcase_add_test(tests, layers_that_nearly_touch_are_parted_within_a_step);
    tcase_add_loop_test(tests, a_flap_is_kept_off_its_panel_whichever_way_it_is_wound, 0, 2);
    tcase_add_test(tests, cloth_is_not_wedged_into_a_crease_of_the_body);
}
