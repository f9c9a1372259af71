#include "geometry/space/transform_internal.h"
#include "support/random.h"
#include "support/suite.h"

#include <string.h>

static const double SCALES[] = {1, 1e-9, 1e9, 1e-150, 1e150};
static const sv_quaternion NO_TURN = {0, 0, 0, 1};

static sv_status status_of(const double matrix[16]) {
    sv_transform transform;
    return sv_transform_from_matrix(matrix, &transform, NULL);
}

START_TEST(scales_then_rotates_then_moves) {
    sv_transform transform;
    sv_quaternion quarter_turn = {0, 0, 7, 7};
    ck_assert_int_eq(sv_transform_from_parts((sv_vec3){10, 0, 0}, quarter_turn, (sv_vec3){2, 3, -4},
                                             &transform, NULL),
                     SV_OK);
    ASSERT_VEC3(sv_transform_point(&transform, (sv_vec3){1, 1, 1}), 7, 2, -4, 0);
    ck_assert(transform.mirrored);
}
END_TEST

START_TEST(two_mirrors_are_none_at_very_uneven_scale) {
    sv_transform transform;
    ck_assert_int_eq(sv_transform_from_parts((sv_vec3){0, 0, 0}, (sv_quaternion){1, 2, 3, 4},
                                             (sv_vec3){-1e-9, -1, 1e9}, &transform, NULL),
                     SV_OK);
    ck_assert(!transform.mirrored);
}
END_TEST

START_TEST(the_inverse_undoes_the_matrix_at_any_scale) {
    random_source source = {1};
    for (int round = 0; round < 200; round++) {
        sv_transform unscaled = random_transform(&source);
        for (size_t i = 0; i < 15; i++) {
            unscaled.matrix[i] *= SCALES[_i];
        }
        sv_transform transform;
        REQUIRE(sv_transform_from_matrix(unscaled.matrix, &transform, NULL) == SV_OK, "refused");
        REQUIRE(transform.mirrored == unscaled.mirrored, "scaling changed the handedness");
        sv_vec3 point = random_point(&source, 5);
        sv_vec3 world = sv_transform_point(&transform, point);
        sv_vec3 back = vec3_add(matrix_times_vector(transform.inverse, world),
                                matrix_column(transform.inverse, 3));
        ASSERT_VEC3(back, point.x, point.y, point.z, 1e-11);
    }
}
END_TEST

START_TEST(flat_and_row_major_matrices_are_refused_at_any_scale) {
    double s = SCALES[_i];
    double flat[16] = {.1 * s, .2 * s, .3 * s, 0, .4 * s, .5 * s, .6 * s, 0,
                       .7 * s, .8 * s, .9 * s, 0, 0,      0,      0,      1};
    ck_assert_int_eq(status_of(flat), SV_INVALID_ARGUMENT);
    double row_major[16] = {s, 0, 0, s / 2, 0, s, 0, 0, 0, 0, s, 0, 0, 0, 0, 1};
    sv_transform transform;
    sv_error error;
    ck_assert_int_eq(sv_transform_from_matrix(row_major, &transform, &error), SV_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(error.message, "column-major"));
}
END_TEST

START_TEST(a_last_row_off_by_rounding_is_affine_and_kept) {
    double matrix[16] = {1, 0, 0, 1e-17, 0, 1, 0, -0.0, 0, 0, 1, 0, 5, 0, 0, 0.9999999999999999};
    sv_transform transform;
    ck_assert_int_eq(sv_transform_from_matrix(matrix, &transform, NULL), SV_OK);
    ck_assert_mem_eq(transform.matrix, matrix, sizeof matrix);
    ASSERT_VEC3(sv_transform_point(&transform, (sv_vec3){1, 2, 3}), 6, 2, 3, 0);
    matrix[15] = 2;
    ck_assert_int_eq(status_of(matrix), SV_INVALID_ARGUMENT);
}
END_TEST

START_TEST(bad_parts_are_refused) {
    sv_vec3 one = {1, 1, 1};
    sv_transform out;
    const sv_status statuses[] = {
        sv_transform_from_parts(one, (sv_quaternion){0, 0, 0, 0}, one, &out, NULL),
        sv_transform_from_parts(one, (sv_quaternion){NAN, 0, 0, 1}, one, &out, NULL),
        sv_transform_from_parts(one, NO_TURN, (sv_vec3){1, 0, 1}, &out, NULL),
        sv_transform_from_parts((sv_vec3){INFINITY, 0, 0}, NO_TURN, one, &out, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        ck_assert_int_eq(statuses[i], SV_INVALID_ARGUMENT);
    }
}
END_TEST

void add_tests(TCase *tests) {
    int scales = sizeof SCALES / sizeof *SCALES;
    tcase_add_test(tests, scales_then_rotates_then_moves);
    tcase_add_test(tests, two_mirrors_are_none_at_very_uneven_scale);
    tcase_add_loop_test(tests, the_inverse_undoes_the_matrix_at_any_scale, 0, scales);
    tcase_add_loop_test(tests, flat_and_row_major_matrices_are_refused_at_any_scale, 0, scales);
    tcase_add_test(tests, a_last_row_off_by_rounding_is_affine_and_kept);
    tcase_add_test(tests, bad_parts_are_refused);
}
