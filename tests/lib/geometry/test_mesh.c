#include <selvage/mesh.h>

#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/suite.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* One cell with UVs by corner and two parts. */
static sv_mesh_data dressed_data(void) {
    sv_mesh_data data = grid_data(1, 1);
    data.uvs = must_copy((sv_vec2[]){{0, 0}, {1, 0}, {1, 1}}, 3, sizeof(sv_vec2));
    data.uv_count = 3;
    data.uv_triangles =
        must_copy((sv_triangle[]){{{0, 1, 2}}, {{2, 1, 0}}}, 2, sizeof(sv_triangle));
    const sv_part parts[] = {{strdup("front"), 0, 1}, {strdup("back"), 1, 1}};
    data.parts = must_copy(parts, 2, sizeof *parts);
    data.part_count = 2;
    return data;
}

START_TEST(create_copies_every_array) {
    sv_mesh_data data = dressed_data();
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_mesh_create(&data, NULL, &mesh, NULL), SV_OK);
    sv_mesh_data_free(&data);
    const sv_mesh_data *kept = sv_mesh_get_data(mesh);
    ASSERT_VEC3(kept->vertices[3], 1, 1, 0, 0);
    ck_assert_uint_eq(kept->triangles[1].v[2], 2);
    ASSERT_NEAR(kept->uvs[kept->uv_triangles[1].v[0]].y, 1, 0);
    ck_assert_str_eq(kept->parts[1].name, "back");
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(bounds_and_area_cover_all_triangles_and_no_unused_vertex) {
    sv_mesh_data data = grid_data(2, 1);
    data.triangles[2] = data.triangles[0];
    data.triangles[3] = data.triangles[1];
    sv_mesh *mesh = mesh_of(data);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    ASSERT_VEC3(analysis->bounds.min, 0, 0, 0, 0);
    ASSERT_VEC3(analysis->bounds.max, 1, 1, 0, 0);
    ASSERT_NEAR(analysis->area, 2, 0);
    sv_mesh_destroy(mesh);
}
END_TEST

static double area_of(sv_vec3 a, sv_vec3 b, sv_vec3 c) {
    sv_mesh_data data = data_of_triangles((sv_triangle[]){{{0, 1, 2}}}, 1);
    memcpy(data.vertices, (sv_vec3[]){a, b, c}, 3 * sizeof(sv_vec3));
    sv_mesh *mesh = mesh_of(data);
    double area = sv_mesh_get_analysis(mesh)->area;
    sv_mesh_destroy(mesh);
    return area;
}

START_TEST(area_survives_extreme_scales) {
    const sv_vec3 origin = {0, 0, 0};
    ASSERT_NEAR(area_of(origin, (sv_vec3){4e-150, 0, 0}, (sv_vec3){0, 3e-150, 0}), 6e-300, 1e-314);
    ASSERT_NEAR(area_of(origin, (sv_vec3){4e150, 0, 0}, (sv_vec3){0, 3e150, 0}), 6e300, 1e286);
    ASSERT_NEAR(area_of(origin, (sv_vec3){1e200, 1e200, 0}, (sv_vec3){2e200, 2e200, 0}), 0, 0);
    ck_assert(isinf(
        area_of((sv_vec3){-DBL_MAX, 0, 0}, (sv_vec3){DBL_MAX, 0, 0}, (sv_vec3){0, DBL_MAX, 0})));
}
END_TEST

START_TEST(memory_counts_the_arrays_and_the_trees) {
    sv_mesh *mesh = mesh_of(grid_data(100, 100));
    size_t arrays = 101 * 101 * sizeof(sv_vec3) + 20000 * sizeof(sv_triangle);
    ck_assert_uint_gt(sv_mesh_memory(mesh), arrays + 20000 * sizeof(uint32_t));
    ck_assert_uint_lt(sv_mesh_memory(mesh), 20000 * 100);
    sv_mesh_destroy(mesh);
}
END_TEST

/* Spoils the data in one of several ways, and returns words that the refusal must hold. */
static const char *spoil(sv_mesh_data *data, int way) {
    switch (way) {
    case 0:
        data->triangle_count = 0;
        return "no triangles";
    case 1:
        data->triangles[1].v[2] = 4;
        return "triangle 1 uses vertex 4";
    case 2:
        data->vertices[2].z = NAN;
        return "vertex 2";
    case 3:
        data->uvs[1].y = INFINITY;
        return "UV 1";
    case 4:
        data->uv_triangles[0].v[0] = 3;
        return "triangle 0 uses UV 3";
    case 5:
        free(data->uv_triangles);
        data->uv_triangles = NULL;
        return "3 UVs for 4 vertices";
    case 6:
        data->parts[1].first_triangle = 0;
        return "part 1 starts";
    case 7:
        data->parts[1].triangle_count = UINT32_MAX;
        return "part 1 runs past";
    default:
        free(data->vertices);
        data->vertices = NULL;
        return "NULL";
    }
}

START_TEST(bad_data_is_refused_by_name_and_freed) {
    sv_mesh_data data = dressed_data();
    const char *words = spoil(&data, _i);
    sv_mesh *mesh = NULL;
    sv_error error;
    ck_assert_int_eq(sv_mesh_create(&data, NULL, &mesh, NULL), SV_INVALID_MESH);
    ck_assert_int_eq(sv_mesh_adopt(&data, NULL, &mesh, &error), SV_INVALID_MESH);
    ck_assert_msg(strstr(error.message, words) != NULL, "the message is: %s", error.message);
    ck_assert_ptr_null(mesh);
    ck_assert_ptr_null(data.triangles);
}
END_TEST

START_TEST(an_unusable_weld_distance_is_refused) {
    const double distances[] = {0, -1, NAN, INFINITY};
    sv_mesh_options options = {.weld = {SV_WELD_DISTANCE, distances[_i]}};
    sv_mesh_data data = grid_data(1, 1);
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_mesh_adopt(&data, &options, &mesh, NULL), SV_INVALID_ARGUMENT);
    ck_assert_ptr_null(data.vertices);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, create_copies_every_array);
    tcase_add_test(tests, bounds_and_area_cover_all_triangles_and_no_unused_vertex);
    tcase_add_test(tests, area_survives_extreme_scales);
    tcase_add_test(tests, memory_counts_the_arrays_and_the_trees);
    tcase_add_loop_test(tests, bad_data_is_refused_by_name_and_freed, 0, 9);
    tcase_add_loop_test(tests, an_unusable_weld_distance_is_refused, 0, 4);
}
