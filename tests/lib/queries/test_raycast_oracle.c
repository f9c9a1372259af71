/* Random rays at transformed soups, against brute force by another method in world space:
 * Moller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997). */
#include "geometry/base/vector.h"
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <selvage/raycast.h>

static const double TOLERANCE = 1e-8;

static bool oracle_hit(const sv_panel *panel, uint32_t triangle, sv_ray ray,
                       sv_raycast_options options, sv_hit *hit) {
    const sv_vec3 *corners = &sv_mesh_get_data(panel->mesh)->vertices[3 * triangle];
    sv_vec3 a = sv_transform_point(&panel->transform, corners[0]);
    sv_vec3 ab = vec3_sub(sv_transform_point(&panel->transform, corners[1]), a);
    sv_vec3 ac = vec3_sub(sv_transform_point(&panel->transform, corners[2]), a);
    sv_vec3 normal = vec3_cross(ab, ac);
    sv_vec3 offset = vec3_sub(ray.origin, a);
    double facing = -vec3_dot(normal, ray.direction);
    double u = vec3_dot(offset, vec3_cross(ray.direction, ac)) / facing;
    double v = vec3_dot(ray.direction, vec3_cross(offset, ab)) / facing;
    hit->distance = vec3_dot(offset, normal) / facing;
    hit->point = vec3_add(ray.origin, vec3_scale(ray.direction, hit->distance));
    hit->barycentric = (sv_vec3){1 - u - v, u, v};
    hit->normal = vec3_scale(normal, (panel->transform.mirrored ? -1 : 1) / vec3_length(normal));
    hit->front_face = vec3_dot(hit->normal, ray.direction) < 0;
    return u >= 0 && v >= 0 && u + v <= 1 && hit->distance >= options.near &&
           hit->distance <= options.far &&
           options.side != (hit->front_face ? SV_SIDE_BACK : SV_SIDE_FRONT);
}

static void check_hits(const sv_panel *panel, sv_ray ray, sv_raycast_options options,
                       const sv_hit_list *list) {
    sv_hit wanted;
    size_t count = 0;
    for (uint32_t t = 0; t < sv_mesh_get_data(panel->mesh)->triangle_count; t++) {
        count += oracle_hit(panel, t, ray, options, &wanted);
    }
    REQUIRE(list->count == count, "%zu hits, not %zu", list->count, count);
    for (size_t i = 0; i < count; i++) {
        const sv_hit *hit = &list->hits[i];
        REQUIRE(oracle_hit(panel, hit->triangle, ray, options, &wanted), "a false hit");
        REQUIRE(i == 0 || hit[-1].distance < hit->distance, "hits are out of order");
        REQUIRE(hit->front_face == wanted.front_face, "the wrong side");
        ASSERT_NEAR(hit->distance, wanted.distance, TOLERANCE);
        ASSERT_NEAR(vec3_distance(hit->point, wanted.point), 0, TOLERANCE);
        ASSERT_NEAR(vec3_distance(hit->normal, wanted.normal), 0, TOLERANCE);
        ASSERT_NEAR(vec3_distance(hit->barycentric, wanted.barycentric), 0, TOLERANCE);
    }
}

START_TEST(hits_agree_with_another_method) {
    random_source source = {(uint64_t)_i};
    sv_mesh *mesh = mesh_of(random_soup_data(&source, SOUP_SCATTERED, 400));
    sv_hit_list list = {0};
    size_t total = 0;
    for (int i = 0; i < 300; i++) {
        sv_panel panel = {mesh, random_transform(&source)};
        sv_vec3 start = sv_transform_point(&panel.transform, random_point(&source, 2));
        sv_vec3 end = sv_transform_point(&panel.transform, random_point(&source, 1));
        sv_ray ray;
        REQUIRE(sv_ray_from_points(start, end, &ray, NULL) == SV_OK, "bad test ray");
        sv_raycast_options options = {(sv_side)(i % 3), 0, INFINITY};
        if (i % 2 == 0) {
            options.near = random_between(&source, 0, 3);
            options.far = random_between(&source, 2, 8);
        }
        REQUIRE(sv_raycast_all(&panel, ray, &options, SIZE_MAX, &list, NULL) == SV_OK, "failed");
        check_hits(&panel, ray, options, &list);
        sv_hit first;
        REQUIRE(sv_raycast(&panel, ray, &options, &first) == (list.count > 0), "hit or miss");
        REQUIRE(list.count == 0 || first.triangle == list.hits[0].triangle, "the first differs");
        total += list.count;
    }
    ck_assert_uint_gt(total, 300);
    sv_hit_list_free(&list);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, hits_agree_with_another_method, 0, 6);
}
