#include "geometry/base/vector.h"
#include "geometry/space/ray_internal.h"
#include "support/random.h"
#include "support/suite.h"

#include <string.h>

static const double PERSPECTIVES[][16] = {
    /* 90 degrees, near 1, far 101 */
    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.02, -1, 0, 0, -2.02, 0},
    /* no far plane */
    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0},
    /* reversed depth, no far plane */
    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0},
    /* near 1e-9 */
    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.02, -1, 0, 0, -2.02e-9, 0},
};

/* x from -2 to 6 and y from -1 to 3, near 1, far 101 */
static const double ORTHOGRAPHIC[16] = {.25, 0, 0,    0, 0,   .5,  0,     0,
                                        0,   0, -.02, 0, -.5, -.5, -1.02, 1};

static sv_pointer pointer_at(const double projection[16], double x, double y) {
    sv_pointer pointer = {.ndc = {x, y}, .viewport = {800, 600}};
    memcpy(pointer.projection, projection, sizeof pointer.projection);
    sv_transform_from_parts((sv_vec3){2, 1.5, 10}, (sv_quaternion){0, 0, 0, 1}, (sv_vec3){1, 1, 1},
                            &pointer.camera, NULL);
    return pointer;
}

static sv_ray ray_of(const sv_pointer *pointer) {
    sv_ray ray;
    sv_error error;
    REQUIRE(sv_ray_from_pointer(pointer, &ray, &error) == SV_OK, "%s", error.message);
    return ray;
}

static sv_vec3 point_along(sv_ray ray, double distance) {
    return vec3_add(ray.origin, vec3_scale(ray.direction, distance));
}

START_TEST(directions_are_normalised_at_any_length) {
    sv_vec3 start = {1, 2, 3};
    sv_ray ray;
    ck_assert_int_eq(sv_ray_from_direction(start, (sv_vec3){0, 3e-200, 4e-200}, &ray, NULL), SV_OK);
    ASSERT_VEC3(ray.direction, 0, 0.6, 0.8, 1e-15);
    ck_assert_int_eq(sv_ray_from_points(start, (sv_vec3){4, 2, -1}, &ray, NULL), SV_OK);
    ASSERT_VEC3(point_along(ray, 10), 7, 2, -5, 1e-14);
    ck_assert_int_eq(
        sv_ray_from_points((sv_vec3){-1e308, 0, 0}, (sv_vec3){1e308, 0, 0}, &ray, NULL), SV_OK);
    ASSERT_VEC3(ray.direction, 1, 0, 0, 0);
}
END_TEST

START_TEST(rays_without_a_direction_are_refused) {
    sv_vec3 point = {1, 2, 3};
    sv_ray ray;
    ck_assert_int_eq(sv_ray_from_direction(point, (sv_vec3){0}, &ray, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_ray_from_points(point, point, &ray, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_ray_from_points(point, (sv_vec3){NAN, 0, 0}, &ray, NULL),
                     SV_INVALID_ARGUMENT);
    sv_pointer blind = pointer_at((double[16]){0}, 0, 0);
    ck_assert_int_eq(sv_ray_from_pointer(&blind, &ray, NULL), SV_INVALID_ARGUMENT);
    sv_pointer lost = pointer_at(PERSPECTIVES[0], INFINITY, 0);
    ck_assert_int_eq(sv_ray_from_pointer(&lost, &ray, NULL), SV_INVALID_ARGUMENT);
}
END_TEST

START_TEST(a_perspective_ray_starts_at_the_camera_whatever_the_depth_range) {
    sv_pointer pointer = pointer_at(PERSPECTIVES[_i], 0.1, -0.05);
    sv_ray ray = ray_of(&pointer);
    ASSERT_VEC3(ray.origin, 2, 1.5, 10, 0);
    ASSERT_VEC3(point_along(ray, sqrt(101.25)), 3, 1, 0, 1e-13);
}
END_TEST

START_TEST(an_off_centre_frustum_and_a_scaled_camera_tilt_the_ray) {
    sv_pointer pointer = pointer_at(PERSPECTIVES[0], 0, 0);
    pointer.projection[8] = 0.75;
    ASSERT_VEC3(ray_of(&pointer).direction, 0.6, 0, -0.8, 1e-15);
    sv_transform_from_parts((sv_vec3){1e7, 0, 0}, (sv_quaternion){0, 0, 0, 1}, (sv_vec3){16, 1, 9},
                            &pointer.camera, NULL);
    ASSERT_VEC3(ray_of(&pointer).direction, 0.8, 0, -0.6, 1e-15);
}
END_TEST

START_TEST(an_orthographic_ray_starts_in_the_plane_of_the_camera) {
    sv_pointer pointer = pointer_at(ORTHOGRAPHIC, 1, -1);
    sv_ray ray = ray_of(&pointer);
    ASSERT_VEC3(ray.origin, 8, 0.5, 10, 1e-14);
    ASSERT_VEC3(ray.direction, 0, 0, -1, 0);
}
END_TEST

START_TEST(a_ray_is_drawn_at_its_pointer_and_nothing_behind_it_is) {
    random_source source = {2};
    for (int round = 0; round < 400; round++) {
        sv_vec3 at = random_point(&source, 1);
        sv_pointer pointer = pointer_at(round % 2 ? ORTHOGRAPHIC : PERSPECTIVES[0], at.x, at.y);
        pointer.camera = random_transform(&source);
        sv_ray ray = ray_of(&pointer);
        ASSERT_NEAR(sv_pixels_from_pointer(&pointer, point_along(ray, 7)), 0, 1e-8);
        REQUIRE(isinf(sv_pixels_from_pointer(&pointer, point_along(ray, -7))), "seen from behind");
        pointer.ndc.x += 30.0 / 400;
        pointer.ndc.y += 40.0 / 300;
        ASSERT_NEAR(sv_pixels_from_pointer(&pointer, point_along(ray, 7)), 50, 1e-8);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, directions_are_normalised_at_any_length);
    tcase_add_test(tests, rays_without_a_direction_are_refused);
    tcase_add_loop_test(tests, a_perspective_ray_starts_at_the_camera_whatever_the_depth_range, 0,
                        sizeof PERSPECTIVES / sizeof *PERSPECTIVES);
    tcase_add_test(tests, an_off_centre_frustum_and_a_scaled_camera_tilt_the_ray);
    tcase_add_test(tests, an_orthographic_ray_starts_in_the_plane_of_the_camera);
    tcase_add_test(tests, a_ray_is_drawn_at_its_pointer_and_nothing_behind_it_is);
}
