/* Getting a garment onto a figure with shoulders and arms. Lengths are in metres. */
#include "support/fitting.h"
#include "support/suite.h"

#include <selvage/mannequin.h>

#include <string.h>

static fitting room;

static void start(void) {
    fitting_start(&room, SV_UNIT_METRE);
    sv_mannequin_options *options;
    sv_mesh_data figure;
    ck_assert_int_eq(sv_mannequin_options_create(SV_UNIT_METRE, &options, NULL), SV_OK);
    ck_assert_int_eq(sv_mannequin_generate(options, &figure, NULL), SV_OK);
    sv_mannequin_options_destroy(options);
    fitting_set_body(&room, figure);
}

static void finish(void) {
    fitting_clear(&room);
}

/* A front at +z, and its mirror image behind. Both face away from z = 0. */
typedef struct pair {
    uint32_t columns, rows;
    sv_vec3 origin, across, along;
    uint32_t front;
} pair;

static void add_pair(pair *pair) {
    sv_vec3 origin = pair->origin;
    sv_vec3 across = pair->across;
    pair->front = room.table.panel_count;
    fitting_add_panel(&room, patch_data(pair->columns, pair->rows, origin, across, pair->along));
    sv_vec3 far_corner = {origin.x + across.x, origin.y + across.y, -origin.z};
    sv_vec3 back = {-across.x, -across.y, 0};
    fitting_add_panel(&room, patch_data(pair->columns, pair->rows, far_corner, back, pair->along));
}

static void sew_sides(const pair *pair) {
    double c = pair->columns;
    double r = pair->rows;
    for (uint32_t side = 0; side < 2; side++) {
        table_join(&room.table, (table_span){pair->front + side, c, c + r},
                   (table_span){pair->front + 1 - side, 2 * (c + r), 2 * c + r});
    }
}

static table_span top_of(const pair *pair, uint32_t side) {
    return (table_span){pair->front + side, pair->columns + pair->rows,
                        2 * pair->columns + pair->rows};
}

static table_span reversed(table_span span) {
    return (table_span){span.panel, span.to, span.from};
}

/* Its seam starts 6 cm below the top of the shoulder. */
static void add_strap(void) {
    pair strap = {2, 12, {0.1, 1.04, 0.25}, {0.05, 0, 0}, {0, 0.3, 0}, 0};
    add_pair(&strap);
    table_join(&room.table, top_of(&strap, 0), reversed(top_of(&strap, 1)));
}

START_TEST(a_strap_that_is_placed_low_goes_over_the_shoulder) {
    add_strap();
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), "");
    ck_assert_double_gt(fitting_vertex(&room, 0, 3 * 12 + 1).y, 1.39);
    ck_assert_double_lt(sv_drape_strain_at(room.drape, 1), 0.2);
}
END_TEST

START_TEST(a_skirt_that_is_placed_across_the_hands_hangs_from_the_waist) {
    pair band = {10, 1, {-0.2, 1.05, 0.25}, {0.4, 0, 0}, {0, 0.04, 0}, 0};
    pair skirt = {20, 5, {-0.6, 0.6, 0.25}, {1.2, 0, 0}, {0, 0.35, 0}, 0};
    add_pair(&band);
    add_pair(&skirt);
    sew_sides(&band);
    sew_sides(&skirt);
    for (uint32_t side = 0; side < 2; side++) {
        table_join(&room.table, (table_span){band.front + side, 0, band.columns},
                   reversed(top_of(&skirt, side)));
    }
    fitting_drape(&room);
    ck_assert_ptr_null(strstr(fitting_warnings(&room), "fell_off"));
    ck_assert_uint_eq(sv_drape_count_inside_body(room.drape), 0);
    ck_assert_double_gt(fitting_vertex(&room, band.front, 0).y, 1);
    for (uint32_t v = 0; v < room.worn->vertex_count; v++) {
        ck_assert_double_lt(fabs(room.worn->vertices[v].x), 0.4);
    }
}
END_TEST

/* Nearly a whole ring round the waist, open at the top. Its first row is the hem. */
static sv_mesh_data circle_panel_data(uint32_t columns, uint32_t rows, double z) {
    sv_mesh_data data =
        patch_data(columns, rows, (sv_vec3){0}, (sv_vec3){1, 0, 0}, (sv_vec3){0, 1, 0});
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        double angle = (data.vertices[v].x - 0.5) * (z > 0 ? 5.9 : -5.9);
        double radius = 0.6 - 0.53 * data.vertices[v].y;
        data.vertices[v] = (sv_vec3){radius * sin(angle), 1.03 - radius * cos(angle), z};
    }
    return data;
}

START_TEST(a_double_circle_skirt_does_not_close_over_the_shoulders) {
    pair skirt = {.columns = 36, .rows = 8};
    fitting_add_panel(&room, circle_panel_data(skirt.columns, skirt.rows, 0.2));
    fitting_add_panel(&room, circle_panel_data(skirt.columns, skirt.rows, -0.2));
    sew_sides(&skirt);
    fitting_drape(&room);
    ck_assert_ptr_null(strstr(fitting_warnings(&room), "fell_off"));
    for (uint32_t v = 0; v < room.worn->vertex_count; v++) {
        ck_assert_double_lt(room.worn->vertices[v].y, 1.1);
    }
    ck_assert_double_gt(fitting_vertex(&room, 0, 37 * 8 + 18).y, 0.9);
}
END_TEST

/* Placed on the arm's axis in the first run, and above the arm in the second. */
START_TEST(only_a_sleeve_that_closes_beside_its_arm_is_reported) {
    double offset = _i == 0 ? 0 : 0.11;
    double width = _i == 0 ? 0.15 : 0.07;
    sv_vec3 origin = {0.44 + offset - width / 2, 1.12 + offset - width / 2, 0.09};
    pair sleeve = {6, 8, origin, {width, width, 0}, {-0.17, 0.17, 0}, 0};
    add_strap();
    add_pair(&sleeve);
    sew_sides(&sleeve);
    fitting_pin(&room, top_of(&sleeve, 0), SV_PIN_HEIGHT);
    fitting_drape(&room);
    bool is_reported = strstr(fitting_warnings(&room), "fell_off") != NULL;
    ck_assert(is_reported == (_i == 1));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_test(tests, a_strap_that_is_placed_low_goes_over_the_shoulder);
    tcase_add_test(tests, a_skirt_that_is_placed_across_the_hands_hangs_from_the_waist);
    tcase_add_test(tests, a_double_circle_skirt_does_not_close_over_the_shoulders);
    tcase_add_loop_test(tests, only_a_sleeve_that_closes_beside_its_arm_is_reported, 0, 2);
}
