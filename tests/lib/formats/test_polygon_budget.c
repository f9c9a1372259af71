/* The limit on the work of triangulating a whole file. */
#include "formats/read/builder.h"
#include "support/suite.h"

#include <string.h>

enum {
    CORNERS = 2000
};

/* Copies of a wavy outline that goes round `turns` times, with next to no spare steps. */
static sv_status finish_outlines(uint32_t copies, double turns, double wave, sv_error *error) {
    sv_read_options options = sv_read_default_options();
    options.spare_polygon_steps = 1;
    sv_builder builder = sv_builder_start(&options, error);
    for (int i = 0; i < CORNERS; i++) {
        double angle = 2 * acos(-1) * turns * i / CORNERS;
        double radius = 1 + wave * sin(7 * angle);
        sv_vec3 point = {radius * cos(angle), radius * sin(angle), 0};
        REQUIRE(sv_builder_add_vertex(&builder, point) == SV_OK, "no vertex");
    }
    for (uint32_t copy = 0; copy < copies; copy++) {
        for (uint32_t i = 0; i < CORNERS; i++) {
            REQUIRE(sv_builder_add_corner(&builder, (sv_corner){i, SV_NONE}) == SV_OK, "no corner");
        }
        ck_assert_int_eq(sv_builder_end_polygon(&builder), SV_OK);
    }
    sv_mesh_data data = {0};
    sv_status status = sv_builder_finish(&builder, &data);
    sv_mesh_data_free(&data);
    sv_builder_clear(&builder);
    return status;
}

START_TEST(concave_outlines_pay_their_way) {
    ck_assert_int_eq(finish_outlines(30, 1, 0.3, NULL), SV_OK);
}
END_TEST

START_TEST(one_tangle_passes_and_many_do_not) {
    sv_error error;
    ck_assert_int_eq(finish_outlines(1, 37, 0, &error), SV_OK);
    ck_assert_int_eq(finish_outlines(30, 37, 0, &error), SV_TOO_LARGE);
    ck_assert_ptr_nonnull(strstr(error.message, "export the mesh triangulated"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, concave_outlines_pay_their_way);
    tcase_add_test(tests, one_tangle_passes_and_many_do_not);
}
