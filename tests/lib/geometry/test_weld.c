#include "geometry/analysis/weld.h"
#include "geometry/base/vector.h"
#include "geometry/mesh_internal.h"
#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/suite.h"

#include <float.h>
#include <stdlib.h>

/* Vertices at the origin, all of them used. */
static sv_mesh_data cloud_data(uint32_t count) {
    sv_mesh_data data = {.vertices = must_allocate(count, sizeof(sv_vec3)),
                         .triangles = must_allocate(count, sizeof(sv_triangle)),
                         .vertex_count = count,
                         .triangle_count = count};
    for (uint32_t v = 0; v < count; v++) {
        data.triangles[v] = (sv_triangle){{v, v, v}};
    }
    return data;
}

/* Welds exactly for a distance of 0. Checks that vertex v is in group `wanted[v]`. */
static void require_groups(const sv_mesh_data *data, double distance, const uint32_t *wanted) {
    sv_weld weld = {distance > 0 ? SV_WELD_DISTANCE : SV_WELD_EXACT, distance};
    sv_mesh_analysis found = {0};
    ck_assert_int_eq(sv_weld_vertices(data, weld, NULL, &found.groups, NULL), SV_OK);
    bool any_welded = false;
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        REQUIRE(sv_group_of(&found, v) == wanted[v], "vertex %u is in group %u, not %u, at %g", v,
                sv_group_of(&found, v), wanted[v], distance);
        any_welded |= wanted[v] != v;
    }
    ck_assert(any_welded == (found.groups != NULL));
    free(found.groups);
}

static void require_brute_force_groups(const sv_mesh_data *data, double distance) {
    uint32_t count = data->vertex_count;
    uint32_t *wanted = must_allocate(count, sizeof *wanted);
    for (uint32_t a = 0; a < count; a++) {
        wanted[a] = a;
        for (uint32_t b = 0; b < a; b++) {
            if (wanted[a] == wanted[b] ||
                !(vec3_distance(data->vertices[a], data->vertices[b]) <= distance)) {
                continue;
            }
            uint32_t lower = wanted[a] < wanted[b] ? wanted[a] : wanted[b];
            uint32_t higher = wanted[a] + wanted[b] - lower;
            for (uint32_t v = 0; v <= a; v++) {
                wanted[v] = wanted[v] == higher ? lower : wanted[v];
            }
        }
    }
    require_groups(data, distance, wanted);
    free(wanted);
}

START_TEST(exact_welding_joins_signed_zeros_and_nothing_unequal) {
    sv_mesh_data data = cloud_data(5);
    data.vertices[1] = (sv_vec3){DBL_TRUE_MIN, 0, 0};
    data.vertices[2] = (sv_vec3){-0.0, 0, -0.0};
    data.vertices[3] = (sv_vec3){1, 1, 1};
    data.vertices[4] = (sv_vec3){1, 1, 1 + DBL_EPSILON};
    require_groups(&data, 0, (uint32_t[]){0, 1, 0, 3, 4});
    sv_mesh *unwelded = welded_mesh_of(data, SV_WELD_NONE, 0);
    ck_assert_ptr_null(sv_mesh_get_analysis(unwelded)->groups);
    sv_mesh_destroy(unwelded);
}
END_TEST

START_TEST(distance_is_inclusive_and_transitive) {
    sv_mesh_data data = cloud_data(4);
    data.vertices[1] = (sv_vec3){6, 8, 0};
    data.vertices[2] = (sv_vec3){3, 4, 0};
    data.vertices[3] = (sv_vec3){-4, -4, 0};
    require_groups(&data, 5, (uint32_t[]){0, 0, 0, 3});
    require_groups(&data, nextafter(5, 0), (uint32_t[]){0, 1, 2, 3});
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(an_unused_vertex_neither_bridges_nor_names_a_group) {
    sv_mesh_data data = data_of_triangles((sv_triangle[]){{{1, 3, 4}}}, 1);
    const double x[] = {0, 0, 1, 2, 0};
    for (uint32_t v = 0; v < COUNT_OF(x); v++) {
        data.vertices[v] = (sv_vec3){x[v], 0, 0};
    }
    require_groups(&data, 0, (uint32_t[]){0, 1, 2, 3, 1});
    require_groups(&data, 1, (uint32_t[]){0, 1, 2, 3, 1});
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(clouds_match_brute_force_at_any_scale) {
    const double scales[] = {1, 1e-318, 1e-200, 1e-9, 1e200, 8e307};
    random_source source = {1};
    for (uint32_t round = 0; round < 240; round++) {
        double scale = scales[round % COUNT_OF(scales)];
        bool on_lattice = random_below(&source, 2) == 0;
        sv_mesh_data data = cloud_data(1 + random_below(&source, 300));
        for (uint32_t v = 0; v < data.vertex_count; v++) {
            sv_vec3 p = random_point(&source, 2);
            if (on_lattice) {
                p = (sv_vec3){rint(p.x * 2) / 2, rint(p.y * 2) / 2, rint(p.z) / 2};
            }
            data.vertices[v] = vec3_scale(p, scale);
        }
        require_brute_force_groups(&data, 0);
        require_brute_force_groups(&data,
                                   scale * (on_lattice ? 0.5 : random_between(&source, 0.1, 1)));
        sv_mesh_data_free(&data);
    }
}
END_TEST

START_TEST(points_of_every_magnitude_match_brute_force) {
    sv_mesh_data data = cloud_data(1000);
    for (int v = 0; v < 1000; v++) {
        data.vertices[v] = (sv_vec3){ldexp(v % 2 == 0 ? 1 : -1, 2 * v - 1000), v % 3 * 1e-30, 0};
    }
    const double distances[] = {DBL_TRUE_MIN, 1e-100, 1, 1e100, DBL_MAX};
    for (uint32_t i = 0; i < COUNT_OF(distances); i++) {
        require_brute_force_groups(&data, distances[i]);
    }
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(positions_that_collide_in_the_hash_still_weld) {
    sv_mesh_data data = cloud_data(400);
    double x = 0;
    for (uint32_t v = 0; v < 200; v++) {
        do {
            data.vertices[v].x = ++x;
        } while (weld_hash(data.vertices[v]) % 1024 != 0);
        data.vertices[399 - v] = (sv_vec3){x, -0.0, 0};
    }
    require_brute_force_groups(&data, 0);
    sv_mesh_data_free(&data);
}
END_TEST

/* Welds at a distance of 1 within `steps`, and counts the groups; 0 when the steps run out. */
static uint32_t count_groups_within(const sv_mesh_data *data, uint64_t steps) {
    uint32_t *groups = must_allocate(data->vertex_count, sizeof *groups);
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        groups[v] = v;
    }
    sv_status status = sv_weld_nearby(data, 1, steps, NULL, groups, NULL);
    ck_assert(status == SV_OK || status == SV_TOO_LARGE);
    uint32_t count = 0;
    for (uint32_t v = 0; status == SV_OK && v < data->vertex_count; v++) {
        count += groups[v] == v;
    }
    free(groups);
    return count;
}

START_TEST(dense_clusters_take_few_steps) {
    const struct {
        double radius, apart;
        uint32_t groups;
    } cases[] = {{1e-3, 1.01, 2}, {1e-3, 0.999, 1}, {1e-12, 1.000001, 2}, {0.2, 0.2, 1}};
    random_source source = {2};
    sv_mesh_data data = cloud_data(50000);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        for (uint32_t v = 0; v < data.vertex_count; v++) {
            sv_vec3 centre = vec3_scale((sv_vec3){0.6, 0.8, 0}, v % 2 * cases[i].apart);
            data.vertices[v] = vec3_add(centre, random_point(&source, cases[i].radius));
        }
        ck_assert_uint_eq(count_groups_within(&data, 20 * data.vertex_count), cases[i].groups);
    }
    ck_assert_uint_eq(count_groups_within(&data, 1000), 0);
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(many_coincident_vertices_are_one_group) {
    sv_mesh_data data = cloud_data(300000);
    uint32_t *zeros = must_allocate(data.vertex_count, sizeof *zeros);
    require_groups(&data, 0, zeros);
    require_groups(&data, 1e-3, zeros);
    free(zeros);
    sv_mesh_data_free(&data);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, exact_welding_joins_signed_zeros_and_nothing_unequal);
    tcase_add_test(tests, distance_is_inclusive_and_transitive);
    tcase_add_test(tests, an_unused_vertex_neither_bridges_nor_names_a_group);
    tcase_add_test(tests, clouds_match_brute_force_at_any_scale);
    tcase_add_test(tests, points_of_every_magnitude_match_brute_force);
    tcase_add_test(tests, positions_that_collide_in_the_hash_still_weld);
    tcase_add_test(tests, dense_clusters_take_few_steps);
    tcase_add_test(tests, many_coincident_vertices_are_one_group);
}
