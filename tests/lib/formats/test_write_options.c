/* Smooth normals, and the options and the job of sv_write_mesh. */
#include "formats/write/normals.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/io.h>

#include <stdlib.h>
#include <string.h>

#define TRIANGLE_FACING_X "v 0 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n"
#define HALF_ROOT_2 0.70710678118654752

static const struct {
    const char *obj;
    uint32_t vertex;
    sv_vec3 normal;
} NORMALS[] = {
    /* a right-angled fold to a larger panel with vertices of its own */
    {TRIANGLE_FACING_X "v 0 0 0\nv 9 0 0\nv 0 1 0\nf 4 5 6\n", 3, {HALF_ROOT_2, 0, HALF_ROOT_2}},
    /* an unused vertex, and one of a triangle without area */
    {TRIANGLE_FACING_X "v 5 5 5\n", 3, {0, 0, 1}},
    {TRIANGLE_FACING_X "v 0 2 0\nf 1 2 4\n", 3, {0, 0, 1}},
    /* a sliver, which does not count */
    {TRIANGLE_FACING_X "v 1e-9 -1 0\nf 2 1 4\n", 0, {1, 0, 0}},
    /* two triangles that cancel */
    {TRIANGLE_FACING_X "v 0 -1 0\nf 1 4 3\n", 0, {1, 0, 0}},
    /* a double-sided triangle whose sides share their vertices, and one whose sides do not */
    {TRIANGLE_FACING_X "f 3 2 1\n", 0, {1, 0, 0}},
    {TRIANGLE_FACING_X "v 0 0 0\nv 0 1 0\nv 0 0 1\nf 6 5 4\n", 3, {-1, 0, 0}},
    /* a triangle whose area is too small for a double */
    {"v 0 0 0\nv 0 1e-200 0\nv 0 0 1e-200\nf 1 2 3\n", 0, {1, 0, 0}},
};

static sv_mesh *mesh_of_obj(const char *obj) {
    sv_mesh_data data;
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_read(obj, strlen(obj), NULL, &data, NULL), SV_OK);
    ck_assert_int_eq(sv_mesh_adopt(&data, NULL, &mesh, NULL), SV_OK);
    return mesh;
}

START_TEST(every_vertex_has_a_unit_normal) {
    sv_mesh *mesh = mesh_of_obj(NORMALS[_i].obj);
    sv_vec3 *normals = NULL;
    ck_assert_int_eq(sv_smooth_normals(mesh, NULL, &normals, NULL), SV_OK);
    sv_vec3 wanted = NORMALS[_i].normal;
    ASSERT_VEC3(normals[NORMALS[_i].vertex], wanted.x, wanted.y, wanted.z, 1e-12);
    for (uint32_t i = 0; i < sv_mesh_get_data(mesh)->vertex_count; i++) {
        ASSERT_NEAR(hypot(hypot(normals[i].x, normals[i].y), normals[i].z), 1, 1e-12);
    }
    free(normals);
    sv_mesh_destroy(mesh);
}
END_TEST

static bool count_bytes(void *total, const void *bytes, size_t size) {
    (void)bytes;
    *(size_t *)total += size;
    return true;
}

static const double BAD_SCALES[] = {0, -1, NAN, INFINITY};

START_TEST(a_bad_scale_is_refused_before_any_byte) {
    sv_mesh *mesh = mesh_of_obj(TRIANGLE_FACING_X);
    sv_write_options *options = NULL;
    ck_assert_int_eq(sv_write_options_create(&options, NULL), SV_OK);
    sv_write_options_set_scale(options, BAD_SCALES[_i]);
    size_t size = 0;
    sv_sink sink = {count_bytes, &size};
    sv_error error;
    ck_assert_int_eq(sv_write_mesh(mesh, SV_FORMAT_OBJ, options, NULL, sink, &error),
                     SV_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(error.message, "scale"));
    ck_assert_uint_eq(size, 0);
    sv_write_options_destroy(options);
    sv_mesh_destroy(mesh);
}
END_TEST

static sv_mesh *long_strip(uint32_t triangle_count) {
    sv_mesh_data data = {.vertices = must_allocate(triangle_count + 2, sizeof(sv_vec3)),
                         .vertex_count = triangle_count + 2,
                         .triangles = must_allocate(triangle_count, sizeof(sv_triangle)),
                         .triangle_count = triangle_count};
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        data.vertices[i] = (sv_vec3){i, i % 2, 0};
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        data.triangles[i] = (sv_triangle){{i + i % 2, i + 1 - i % 2, i + 2}};
    }
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_mesh_adopt(&data, NULL, &mesh, NULL), SV_OK);
    return mesh;
}

static bool count_down(void *reports_left, sv_phase phase, double fraction) {
    REQUIRE(phase == SV_PHASE_WRITING && fraction >= 0 && fraction <= 1, "a wrong report");
    return --*(int *)reports_left > 0;
}

START_TEST(writing_can_be_cancelled_at_each_report) {
    sv_mesh *mesh = long_strip(20000);
    sv_write_options *options = NULL;
    sv_job *job = NULL;
    ck_assert_int_eq(sv_write_options_create(&options, NULL), SV_OK);
    ck_assert_int_eq(sv_job_create(&job, NULL), SV_OK);
    sv_write_options_set_normals(options, true);
    int reports = 0;
    for (sv_status status = SV_CANCELLED; status != SV_OK;) {
        int left = ++reports;
        size_t size = 0;
        sv_sink sink = {count_bytes, &size};
        sv_job_set_callback(job, count_down, &left);
        status = sv_write_mesh(mesh, SV_FORMAT_PLY, options, job, sink, NULL);
        ck_assert_int_eq(status, left == 0 ? SV_CANCELLED : SV_OK);
    }
    ck_assert_int_gt(reports, 6);
    sv_job_destroy(job);
    sv_write_options_destroy(options);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, every_vertex_has_a_unit_normal, NORMALS);
    ADD_TABLE_TEST(tests, a_bad_scale_is_refused_before_any_byte, BAD_SCALES);
    tcase_add_test(tests, writing_can_be_cancelled_at_each_report);
}
