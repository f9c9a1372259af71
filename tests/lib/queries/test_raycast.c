/* Raycasts with answers worked out by hand. */
#include "geometry/base/vector.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <selvage/raycast.h>

#include <float.h>

static const sv_vec3 DOWN = {0, 0, -1};
static sv_vec3 rectangle_corners[] = {{0, 0, 0}, {4, 0, 0}, {4, 3, 0}, {0, 3, 0}};
static sv_triangle rectangle_halves[] = {{{0, 1, 2}}, {{0, 2, 3}}};

static sv_mesh *copy_of(sv_mesh_data data) {
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_mesh_create(&data, NULL, &mesh, NULL), SV_OK);
    return mesh;
}

static sv_mesh_data rectangle_data(void) {
    return (sv_mesh_data){.vertices = rectangle_corners,
                          .vertex_count = 4,
                          .triangles = rectangle_halves,
                          .triangle_count = 2};
}

/* Each three corners are a triangle, and no vertex is shared. */
static sv_mesh *soup_of(const sv_vec3 *corners, uint32_t triangle_count) {
    sv_mesh_data data = soup_data(triangle_count);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v] = corners[v];
    }
    return mesh_of(data);
}

static sv_ray ray_of(sv_vec3 origin, sv_vec3 direction) {
    sv_ray ray;
    REQUIRE(sv_ray_from_direction(origin, direction, &ray, NULL) == SV_OK, "bad test ray");
    return ray;
}

static sv_hit must_hit(sv_panel panel, sv_vec3 origin, sv_vec3 direction) {
    sv_hit hit;
    REQUIRE(sv_raycast(&panel, ray_of(origin, direction), NULL, &hit),
            "missed from (%.17g, %.17g, %.17g)", origin.x, origin.y, origin.z);
    return hit;
}

static size_t count_hits(sv_panel panel, sv_ray ray, sv_raycast_options options) {
    sv_hit_list list = {0};
    ck_assert_int_eq(sv_raycast_all(&panel, ray, &options, SIZE_MAX, &list, NULL), SV_OK);
    sv_hit first;
    ck_assert(sv_raycast(&panel, ray, &options, &first) == (list.count > 0));
    size_t count = list.count;
    sv_hit_list_free(&list);
    return count;
}

static sv_panel scaled_panel(const sv_mesh *mesh, sv_vec3 scale) {
    sv_panel panel = {.mesh = mesh};
    ck_assert_int_eq(sv_transform_from_parts((sv_vec3){0, 0, 0}, (sv_quaternion){0, 0, 0, 1}, scale,
                                             &panel.transform, NULL),
                     SV_OK);
    return panel;
}

START_TEST(a_hit_is_described_in_full) {
    sv_mesh_data data = rectangle_data();
    data.uvs = (sv_vec2[]){{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    data.uv_count = 4;
    data.uv_triangles = _i == 0 ? NULL : (sv_triangle[]){{{0, 3, 2}}, {{0, 2, 1}}};
    sv_mesh *mesh = copy_of(data);
    sv_hit hit = must_hit(panel_of(mesh), (sv_vec3){3, 1, 5}, DOWN);
    ck_assert(hit.triangle == 0 && hit.front_face && hit.distance == 5);
    ASSERT_VEC3(hit.point, 3, 1, 0, 0);
    ASSERT_VEC3(hit.normal, 0, 0, 1, 0);
    ASSERT_VEC3(hit.barycentric, 1 / 4.0, 5 / 12.0, 1 / 3.0, 1e-15);
    ASSERT_NEAR(_i == 0 ? hit.uv.x : hit.uv.y, 3 / 4.0, 1e-15);
    ASSERT_NEAR(_i == 0 ? hit.uv.y : hit.uv.x, 1 / 3.0, 1e-15);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(side_and_inclusive_range_filter_hits) {
    static const struct {
        double height;
        sv_raycast_options options;
        size_t hits;
    } cases[] = {
        {5, {SV_SIDE_FRONT, 0, INFINITY}, 1},     {5, {SV_SIDE_BACK, 0, INFINITY}, 0},
        {-5, {SV_SIDE_FRONT, 0, INFINITY}, 0},    {-5, {SV_SIDE_BACK, 0, INFINITY}, 1},
        {0.1, {SV_SIDE_DOUBLE, 0.1, 0.1}, 1},     {1e12, {SV_SIDE_DOUBLE, 1e12, 1e12}, 1},
        {5, {SV_SIDE_DOUBLE, 0, 5 - 0x1p-50}, 0}, {5, {SV_SIDE_DOUBLE, 5 + 0x1p-50, 9}, 0},
        {0, {SV_SIDE_DOUBLE, 0, 0}, 1},           {0, {SV_SIDE_DOUBLE, DBL_MIN, 1}, 0},
    };
    sv_mesh *mesh = copy_of(rectangle_data());
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double height = cases[i].height;
        sv_ray ray = {{3, 1, height}, {0, 0, height < 0 ? 1 : -1}};
        REQUIRE(count_hits(panel_of(mesh), ray, cases[i].options) == cases[i].hits, "case %zu", i);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(transforms_give_world_lengths_and_keep_the_front) {
    sv_mesh *mesh = soup_of((sv_vec3[]){{3, 0, 0}, {0, 3, 0}, {0, 0, 3}}, 1);
    double mirror = _i == 0 ? 1 : -1;
    sv_panel panel = scaled_panel(mesh, (sv_vec3){mirror, 2, 4});
    sv_ray ray = {{mirror, 2, 0}, {0, 0, 1}};
    sv_hit hit = must_hit(panel, ray.origin, ray.direction);
    ck_assert(hit.distance == 4 && !hit.front_face);
    ASSERT_VEC3(hit.normal, mirror * 4 / sqrt(21), 2 / sqrt(21), 1 / sqrt(21), 1e-15);
    ck_assert_uint_eq(count_hits(panel, ray, (sv_raycast_options){SV_SIDE_BACK, 4, 4}), 1);
    ck_assert_uint_eq(count_hits(panel, ray, (sv_raycast_options){SV_SIDE_BACK, 0, 3}), 0);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_ray_that_starts_on_a_slope_hits_it) {
    sv_mesh *mesh = soup_of((sv_vec3[]){{3, 0, 0}, {0, 3, 0}, {0, 0, 3}}, 1);
    random_source source = {1};
    for (int i = 0; i < 1000; i++) {
        sv_vec3 direction = vec3_add(random_point(&source, 0.8), (sv_vec3){1, 1, 1});
        ASSERT_NEAR(must_hit(panel_of(mesh), (sv_vec3){1, 0.5, 1.5}, direction).distance, 0, 0);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(every_scale_gives_the_same_answer) {
    double s = pow(10, 20 * _i);
    sv_mesh *mesh = soup_of((sv_vec3[]){{3 * s, 0, 0}, {0, 3 * s, 0}, {0, 0, 3 * s}}, 1);
    sv_hit hit = must_hit(panel_of(mesh), (sv_vec3){0, 0, 0}, (sv_vec3){2, 1, 3});
    ASSERT_NEAR(hit.distance / s, sqrt(14) / 2, 1e-14);
    ASSERT_VEC3(hit.barycentric, 1 / 3.0, 1 / 6.0, 1 / 2.0, 1e-14);
    ASSERT_VEC3(hit.normal, 1 / sqrt(3), 1 / sqrt(3), 1 / sqrt(3), 1e-14);
    sv_panel undone = scaled_panel(mesh, (sv_vec3){1 / s, 1 / s, 1 / s});
    hit = must_hit(undone, (sv_vec3){1, 0.5, 9}, DOWN);
    ASSERT_VEC3(hit.point, 1, 0.5, 1.5, 1e-14);
    ASSERT_NEAR(hit.distance, 7.5, 1e-14);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_tiny_mesh_keeps_its_layers_from_any_distance) {
    const double s = 1e-30;
    sv_mesh *mesh = soup_of((sv_vec3[]){{-s, -s, 0},
                                        {3 * s, -s, 0},
                                        {-s, 3 * s, 0},
                                        {-s, -s, s / 4},
                                        {3 * s, -s, s / 4},
                                        {-s, 3 * s, s / 4}},
                            2);
    double away = pow(10, 30 * _i);
    for (int slope = 0; slope <= 1; slope++) {
        sv_vec3 origin = {slope * away, 0, away};
        sv_hit hit = must_hit(panel_of(mesh), origin, vec3_scale(origin, -1));
        ck_assert_uint_eq(hit.triangle, 1);
        ASSERT_NEAR(hit.distance / vec3_length(origin), 1, 1e-15);
        ASSERT_VEC3(vec3_divide(hit.point, s), slope / 4.0, 0, 1 / 4.0, 1e-15);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(rays_along_box_walls_hit_the_lowest_triangle) {
    sv_mesh *mesh = mesh_of(grid_data(64, 1));
    double zero = _i == 0 ? 0.0 : -0.0;
    for (uint32_t k = 1; k <= 64; k++) {
        sv_hit hit = must_hit(panel_of(mesh), (sv_vec3){k, 0.5, 3}, (sv_vec3){zero, zero, -1});
        ck_assert(hit.distance == 3 && hit.triangle == 2 * (k - 1));
    }
    sv_ray in_plane = {{-1, 0.5, zero}, {1, zero, zero}};
    ck_assert_uint_eq(count_hits(panel_of(mesh), in_plane, sv_raycast_default_options()), 0);
    sv_mesh_destroy(mesh);
}
END_TEST

/* The triangles are split copies, in any order and winding, and uneven so that rounding shows. */
START_TEST(a_shared_edge_or_vertex_is_one_hit_on_the_lowest_triangle) {
    random_source source = {(uint64_t)_i};
    sv_vec3 hub = {0, 0, random_between(&source, -1, 1)};
    sv_vec3 rim[] = {{0.7, 0, 0}, {0.1, 1.3, 0}, {-0.9, 0.2, 0}, {0.3, -1.1, 0}};
    for (int i = 0; i < 4; i++) {
        rim[i].z = random_between(&source, -1, 1);
    }
    sv_vec3 corners[12];
    for (int t = 0; t < 4; t++) {
        uint32_t turn = random_below(&source, 3);
        uint32_t step = 1 + random_below(&source, 2);
        corners[3 * t + turn] = hub;
        corners[3 * t + (turn + step) % 3] = rim[(t + _i) % 4];
        corners[3 * t + (turn + 2 * step) % 3] = rim[(t + _i + 1) % 4];
    }
    sv_mesh *mesh = soup_of(corners, 4);
    uint32_t lowest_on_edge = _i % 4 == 0 ? 0 : 3 - _i % 4;
    for (int i = 0; i < 20; i++) {
        sv_ray ray = {{i * 0.033, 0, 2}, DOWN};
        ck_assert_uint_eq(must_hit(panel_of(mesh), ray.origin, DOWN).triangle,
                          i == 0 ? 0 : lowest_on_edge);
        ck_assert_uint_eq(count_hits(panel_of(mesh), ray, sv_raycast_default_options()), 1);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(close_layers_are_two_hits_and_twins_are_one) {
    const double gap = 1e-200;
    sv_mesh *mesh = soup_of((sv_vec3[]){{0, 0, -gap},
                                        {4, 0, -gap},
                                        {0, 4, -gap},
                                        {0, 0, 0},
                                        {4, 0, 0},
                                        {0, 4, 0},
                                        {4, 0, 0},
                                        {0, 0, 0},
                                        {0, 4, 0}},
                            3);
    sv_panel panel = panel_of(mesh);
    sv_ray ray = {{_i, _i, 5}, DOWN}; /* at a corner, inside, and on an edge */
    ck_assert_uint_eq(count_hits(panel, ray, sv_raycast_default_options()), 2);
    ck_assert_uint_eq(count_hits(panel, ray, (sv_raycast_options){SV_SIDE_BACK, 0, 9}), 1);

    sv_hit_list list = {0};
    sv_error error;
    ck_assert_int_eq(sv_raycast_all(&panel, ray, NULL, 2, &list, &error), SV_OK);
    ck_assert_int_eq(sv_raycast_all(&panel, ray, NULL, 1, &list, &error), SV_TOO_LARGE);
    ck_assert(error.status == SV_TOO_LARGE && list.count == 0);
    sv_hit_list_free(&list);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(triangles_without_area_are_never_hit) {
    sv_vec3 a = {1, 2, 3};
    sv_vec3 b = {2, 5, 10};
    sv_mesh *mesh = soup_of((sv_vec3[]){a, b, vec3_lerp(a, b, 0.25), a, a, b, a, a, a}, 3);
    sv_panel panel = panel_of(mesh);
    random_source source = {2};
    for (int i = 0; i < 5000; i++) {
        sv_vec3 origin = random_point(&source, 9);
        sv_vec3 target = vec3_lerp(a, b, i % 8 / 8.0);
        sv_hit hit;
        REQUIRE(!sv_raycast(&panel, ray_of(origin, vec3_sub(target, origin)), NULL, &hit), "hit");
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_batch_normalises_its_rays_and_misses_with_bad_ones) {
    const sv_batch_ray rays[] = {
        {{3, 1, 5}, {0, 0, -2}},   {{3, 1, 5}, {0, 0, -1e-44F}},   {{9, 9, 5}, {0, 0, -1}},
        {{3, 1, 5}, {0, 0, 0}},    {{3, 1, 5}, {0, 0, -INFINITY}}, {{3, 1, NAN}, {0, 0, -1}},
        {{3, 1, 5}, {NAN, 0, -1}}, {{3, 1, 6}, {0, 0, -1}},
    };
    sv_batch_hit hits[8];
    sv_mesh *mesh = copy_of(rectangle_data());
    sv_raycast_batch(mesh, rays, 8, &(sv_raycast_options){SV_SIDE_DOUBLE, 0, 5}, hits);
    for (int i = 0; i < 8; i++) {
        ck_assert(hits[i].distance == (i < 2 ? 5 : INFINITY));
        ck_assert_uint_eq(hits[i].triangle, i < 2 ? 0 : SV_NONE);
        ASSERT_NEAR((double)hits[i].weights[0], i < 2 ? 5 / 12.0 : 0, 1e-7);
        ASSERT_NEAR((double)hits[i].weights[1], i < 2 ? 1 / 3.0 : 0, 1e-7);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_hit_is_described_in_full, 0, 2);
    tcase_add_test(tests, side_and_inclusive_range_filter_hits);
    tcase_add_loop_test(tests, transforms_give_world_lengths_and_keep_the_front, 0, 2);
    tcase_add_test(tests, a_ray_that_starts_on_a_slope_hits_it);
    tcase_add_loop_test(tests, every_scale_gives_the_same_answer, -15, 16);
    tcase_add_loop_test(tests, a_tiny_mesh_keeps_its_layers_from_any_distance, 0, 11);
    tcase_add_loop_test(tests, rays_along_box_walls_hit_the_lowest_triangle, 0, 2);
    tcase_add_loop_test(tests, a_shared_edge_or_vertex_is_one_hit_on_the_lowest_triangle, 0, 16);
    tcase_add_loop_test(tests, close_layers_are_two_hits_and_twins_are_one, 0, 3);
    tcase_add_test(tests, triangles_without_area_are_never_hit);
    tcase_add_test(tests, a_batch_normalises_its_rays_and_misses_with_bad_ones);
}
