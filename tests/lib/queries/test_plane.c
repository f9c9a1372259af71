#include "geometry/base/vector.h"
#include "support/lists.h"
#include "support/random.h"
#include "support/suite.h"

#include <selvage/ray.h>

static sv_plane_hit cast(sv_plane plane, sv_vec3 start, sv_vec3 end) {
    sv_ray ray;
    REQUIRE(sv_ray_from_points(start, end, &ray, NULL) == SV_OK, "no ray");
    return sv_plane_raycast_through(plane, ray, end);
}

static sv_vec3 placed(const sv_transform *transform, double x, double y, double z) {
    return sv_transform_point(transform, (sv_vec3){x, y, z});
}

START_TEST(every_form_gives_the_same_plane) {
    sv_plane planes[3];
    ck_assert_int_eq(sv_plane_from_points((sv_vec3){3, 0, 0}, (sv_vec3){0, 3, 0},
                                          (sv_vec3){0, 0, 3}, &planes[0], NULL),
                     SV_OK);
    ck_assert_int_eq(sv_plane_from_normal((sv_vec3){1, 1, 1}, (sv_vec3){2, 2, 2}, &planes[1], NULL),
                     SV_OK);
    ck_assert_int_eq(sv_plane_from_coefficients((double[]){2, 2, 2, -6}, &planes[2], NULL), SV_OK);
    for (size_t i = 0; i < 3; i++) {
        sv_plane_hit hit = cast(planes[i], (sv_vec3){0, 0, 0}, (sv_vec3){0.1, 0.1, 0.1});
        ck_assert_int_eq(hit.relation, SV_PLANE_HIT);
        ASSERT_NEAR(hit.distance, sqrt(3), 1e-14);
        ASSERT_VEC3(hit.point, 1, 1, 1, 1e-14);
        ASSERT_VEC3(vec3_scale(planes[i].normal, sqrt(3)), 1, 1, 1, 1e-14);
    }
}
END_TEST

START_TEST(a_plane_needs_a_finite_normal) {
    sv_plane plane;
    ck_assert_int_eq(sv_plane_from_normal((sv_vec3){1, 1, 1}, (sv_vec3){0}, &plane, NULL),
                     SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_plane_from_coefficients((double[]){0, 0, 0, 1}, &plane, NULL),
                     SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_plane_from_coefficients((double[]){0, 0, 1, NAN}, &plane, NULL),
                     SV_INVALID_ARGUMENT);
}
END_TEST

START_TEST(the_normal_stays_on_the_front_under_uneven_scale_and_a_mirror) {
    sv_plane plane;
    sv_transform transform;
    sv_plane_from_coefficients((double[]){1, 1, 1, -3}, &plane, NULL);
    sv_transform_from_parts((sv_vec3){0}, (sv_quaternion){0, 0, 0, 1}, (sv_vec3){-1, 2, 4},
                            &transform, NULL);
    plane = sv_plane_transform(plane, &transform);
    ASSERT_VEC3(vec3_scale(plane.normal, sqrt(21)), -4, 2, 1, 1e-14);
    ASSERT_NEAR(cast(plane, (sv_vec3){-1, 2, 0}, (sv_vec3){-1, 2, 1}).distance, 4, 1e-14);
}
END_TEST

START_TEST(a_plane_behind_has_a_negative_distance_and_a_grazing_ray_hits) {
    sv_plane ground = {.normal = {0, 0, 1}};
    sv_plane_hit behind = cast(ground, (sv_vec3){1, 2, 5}, (sv_vec3){1, 2, 12});
    ck_assert_int_eq(behind.relation, SV_PLANE_BEHIND);
    ASSERT_NEAR(behind.distance, -5, 0);
    ASSERT_VEC3(behind.point, 1, 2, 0, 0);
    sv_plane_hit grazing = cast(ground, (sv_vec3){0, 0, 1}, (sv_vec3){1e12, 0, 0});
    ck_assert_int_eq(grazing.relation, SV_PLANE_HIT);
    ASSERT_NEAR(grazing.distance, 1e12, 1e-3);
}
END_TEST

START_TEST(relations_are_the_same_at_any_scale_and_place) {
    sv_transform t = awkward_placement(_i);
    sv_plane plane;
    ck_assert_int_eq(sv_plane_from_points(placed(&t, 0, 0, 0), placed(&t, 4, 0, 0),
                                          placed(&t, 0, 3, 0), &plane, NULL),
                     SV_OK);
    random_source source = {3};
    for (int round = 0; round < 200; round++) {
        sv_vec3 r = random_point(&source, 2);
        sv_vec3 on = placed(&t, r.x, r.y, 0);
        sv_vec3 above = placed(&t, r.x, r.y, 1e-3);
        ck_assert_int_eq(cast(plane, on, placed(&t, 5, r.z, 0)).relation, SV_PLANE_COPLANAR);
        ck_assert_int_eq(cast(plane, above, placed(&t, 5, r.z, 1e-3)).relation, SV_PLANE_PARALLEL);
        ck_assert_int_eq(cast(plane, on, above).relation, SV_PLANE_HIT);
        ck_assert_int_eq(cast(plane, above, placed(&t, 5, r.z, 0)).relation, SV_PLANE_HIT);
        ck_assert_int_eq(cast(plane, above, placed(&t, 5, r.z, 2e-3)).relation, SV_PLANE_BEHIND);
    }
}
END_TEST

START_TEST(collinear_points_are_refused_and_slivers_kept_at_any_scale_and_place) {
    sv_transform t = awkward_placement(_i);
    random_source source = {4};
    for (int round = 0; round < 200; round++) {
        sv_vec3 r = random_point(&source, 2);
        sv_vec3 a = placed(&t, r.x, 1, 0);
        sv_vec3 b = placed(&t, r.y + 5, 1, 0);
        sv_plane plane;
        ck_assert_int_eq(sv_plane_from_points(a, b, placed(&t, r.z, 1, 0), &plane, NULL),
                         SV_INVALID_ARGUMENT);
        ck_assert_int_eq(sv_plane_from_points(a, b, a, &plane, NULL), SV_INVALID_ARGUMENT);
        ck_assert_int_eq(sv_plane_from_points(a, b, placed(&t, r.z, 1.0001, 0), &plane, NULL),
                         SV_OK);
    }
}
END_TEST

START_TEST(a_point_projects_onto_a_segment_at_any_scale) {
    double s = (const double[]){1, 1e-9, 1e-180, 1e180}[_i];
    sv_vec3 a = {0, 0, 0};
    sv_vec3 b = {4 * s, 0, 0};
    sv_segment_projection past = sv_segment_project((sv_vec3){7 * s, 4 * s, 0}, a, b);
    ASSERT_VEC3(past.point, b.x, 0, 0, 0);
    ASSERT_NEAR(past.t, 1, 0);
    ASSERT_NEAR(past.distance / s, 5, 1e-14);
    ASSERT_NEAR(past.line_distance / s, 4, 1e-14);
    ASSERT_NEAR(past.length / s, 4, 1e-14);
    sv_segment_projection beside = sv_segment_project((sv_vec3){s, 0, 2 * s}, a, b);
    ASSERT_NEAR(beside.t, 0.25, 1e-15);
    ASSERT_NEAR(beside.distance / s, 2, 1e-14);
    sv_segment_projection dot = sv_segment_project((sv_vec3){3 * s, 4 * s, 0}, a, a);
    ASSERT_NEAR(dot.t, 0, 0);
    ASSERT_NEAR(dot.distance / s, 5, 1e-14);
    ASSERT_NEAR(dot.line_distance / s, 5, 1e-14);
}
END_TEST

START_TEST(rounding_of_faraway_points_tilts_neither_plane_nor_ray) {
    const double far = 1e7;
    sv_plane plane;
    sv_plane_from_points((sv_vec3){far + 0.1, far, far}, (sv_vec3){far, far + 0.2, far},
                         (sv_vec3){far, far, far + 0.3}, &plane, NULL);
    sv_ray ray;
    sv_ray_from_direction((sv_vec3){far, far, far + 500}, (sv_vec3){-1, 0, 3}, &ray, NULL);
    ck_assert_int_eq(sv_plane_raycast(plane, ray).relation, SV_PLANE_PARALLEL);
    ray.origin = (sv_vec3){far + 100, far - 199.8, far};
    ck_assert_int_eq(sv_plane_raycast(plane, ray).relation, SV_PLANE_COPLANAR);
    sv_ray_from_direction((sv_vec3){far, far, far + 500}, (sv_vec3){-1, 0, 2.9999}, &ray, NULL);
    ck_assert_int_eq(sv_plane_raycast(plane, ray).relation, SV_PLANE_HIT);

    sv_plane_from_coefficients((double[]){6, 3, 2, 0}, &plane, NULL);
    sv_plane_hit hit = cast(plane, (sv_vec3){far + 0.1, far, far}, (sv_vec3){far, far, far + 0.3});
    ck_assert_int_eq(hit.relation, SV_PLANE_PARALLEL);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_form_gives_the_same_plane);
    tcase_add_test(tests, a_plane_needs_a_finite_normal);
    tcase_add_test(tests, the_normal_stays_on_the_front_under_uneven_scale_and_a_mirror);
    tcase_add_test(tests, a_plane_behind_has_a_negative_distance_and_a_grazing_ray_hits);
    tcase_add_loop_test(tests, relations_are_the_same_at_any_scale_and_place, 0,
                        AWKWARD_PLACEMENTS);
    tcase_add_loop_test(tests, collinear_points_are_refused_and_slivers_kept_at_any_scale_and_place,
                        0, AWKWARD_PLACEMENTS);
    tcase_add_loop_test(tests, a_point_projects_onto_a_segment_at_any_scale, 0, 4);
    tcase_add_test(tests, rounding_of_faraway_points_tilts_neither_plane_nor_ray);
}
