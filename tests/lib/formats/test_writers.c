/* The OBJ, PLY, STL and GLB exports. */
#include "formats/write/split.h"
#include "support/mesh_files.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

static const sv_format FORMATS[] = {SV_FORMAT_OBJ, SV_FORMAT_PLY, SV_FORMAT_GLB, SV_FORMAT_STL};

static sv_mesh_data data_of(sv_span file) {
    sv_mesh_data data;
    sv_error error;
    REQUIRE(read_exactly(file, NULL, &data, &error) == SV_OK, "%s", error.message);
    free((char *)file.start);
    return data;
}

static sv_vec2 uv_at(const sv_mesh_data *data, uint32_t triangle, int corner) {
    return data->uvs[(data->uv_triangles != NULL ? data->uv_triangles : data->triangles)[triangle]
                         .v[corner]];
}

static void require_same_corners(const sv_mesh_data *a, const sv_mesh_data *b, double tolerance) {
    ck_assert_uint_eq(a->triangle_count, b->triangle_count);
    for (uint32_t t = 0; t < a->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            sv_vec3 wanted = a->vertices[a->triangles[t].v[k]];
            ASSERT_VEC3(b->vertices[b->triangles[t].v[k]], wanted.x, wanted.y, wanted.z, tolerance);
            if (b->uvs != NULL) {
                ASSERT_NEAR(uv_at(b, t, k).x, uv_at(a, t, k).x, tolerance);
                ASSERT_NEAR(uv_at(b, t, k).y, uv_at(a, t, k).y, tolerance);
            }
        }
    }
}

START_TEST(the_pocket_reads_back_corner_for_corner) {
    sv_format format = FORMATS[_i];
    sv_mesh_data data = data_of(load_sample("pocket.obj"));
    sv_mesh_data again = data_of(must_write(&data, format));
    require_same_corners(&data, &again, 0);
    ck_assert_int_eq(again.uvs != NULL, format != SV_FORMAT_STL);
    if (format == SV_FORMAT_OBJ || format == SV_FORMAT_GLB) {
        ck_assert_uint_eq(again.part_count, 2);
        ck_assert_str_eq(again.parts[1].name, "flap");
        ck_assert_uint_eq(again.parts[1].first_triangle, 3);
    }
    sv_mesh_data_free(&again);
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(a_far_model_keeps_its_digits_or_is_refused) {
    sv_format format = FORMATS[_i];
    sv_mesh_data data = wavy_sheet_data(20);
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        data.vertices[i].y += 1e9;
    }
    if (format == SV_FORMAT_STL) {
        sv_error error;
        ck_assert_int_eq(sv_write(&data, format, (sv_sink){0}, &error), SV_INVALID_ARGUMENT);
        ck_assert_ptr_nonnull(strstr(error.message, "too far from the origin"));
    } else {
        sv_mesh_data again = data_of(must_write(&data, format));
        require_same_corners(&data, &again, format == SV_FORMAT_GLB ? 2e-6 : 0);
        sv_mesh_data_free(&again);
    }
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(what_a_float_cannot_hold_is_refused_before_any_byte) {
    static const double sizes[] = {1e39, 1e-60};
    sv_vec3 vertices[] = {{0, 0, 0}, {sizes[_i], 0, 0}, {0, sizes[_i], 0}};
    sv_mesh_data data = {.vertices = vertices,
                         .vertex_count = 3,
                         .triangles = &(sv_triangle){{0, 1, 2}},
                         .triangle_count = 1};
    sv_error error;
    ck_assert_int_eq(sv_write(&data, SV_FORMAT_STL, (sv_sink){0}, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(sv_write(&data, SV_FORMAT_GLB, (sv_sink){0}, &error), SV_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(error.message, "ply, obj or json"));
}
END_TEST

START_TEST(obj_names_stay_text_and_gaps_stay_unnamed) {
    sv_mesh_data grid = grid_data(2, 1);
    sv_part parts[] = {{(char[]){"a\nv 9 9 9\r# 前\u2028\\"}, 1, 1},
                       {(char[]){"empty"}, 2, 0},
                       {(char[]){"b"}, 3, 1}};
    sv_mesh_data data = grid;
    data.parts = parts;
    data.part_count = 3;
    sv_span file = must_write(&data, SV_FORMAT_OBJ);
    must_read_as(file.start,
                 "[{\"name\":\"a_v 9 9 9__ 前__\",\"first_triangle\":1,\"triangle_count\":1},"
                 "{\"name\":\"b\",\"first_triangle\":3,\"triangle_count\":1}]");
    free((char *)file.start);
    sv_mesh_data_free(&grid);
}
END_TEST

START_TEST(only_vertices_on_a_uv_seam_are_copied) {
    sv_mesh_data data = data_of(load_sample("pocket.obj"));
    sv_split split;
    ck_assert_int_eq(sv_split_create(&data, false, &split, NULL), SV_OK);
    static const uint32_t wanted[] = {0, 1, 2, 3, 4, 5, 6, 3, 4};
    ck_assert_uint_eq(split.vertex_count, 9);
    for (uint32_t i = 0; i < split.vertex_count; i++) {
        ck_assert_uint_eq(split.vertices[i].vertex, wanted[i]);
    }
    sv_split_free(&split);
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(a_vertex_number_beyond_a_float_is_a_pair) {
    /* Only two pages of these vertices are ever touched. */
    uint32_t last = (1U << 24) + 1; /* the first whole number that a float cannot hold */
    sv_triangle triangles[] = {{{0, 1, 2}}, {{0, 1, last}}};
    sv_mesh_data data = {.vertices = must_allocate(last + 1, sizeof(sv_vec3)),
                         .vertex_count = last + 1,
                         .triangles = triangles,
                         .triangle_count = 2,
                         .parts = &(sv_part){(char[]){"a"}, 0, 1},
                         .part_count = 1};
    sv_span file = must_write(&data, SV_FORMAT_GLB);
    const float wanted[] = {0, 0, 1, 0, 1, 1};
    ck_assert_mem_eq(file.start + file.size - sizeof wanted, wanted, sizeof wanted);
    free((char *)file.start);
    free(data.vertices);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, the_pocket_reads_back_corner_for_corner, FORMATS);
    ADD_TABLE_TEST(tests, a_far_model_keeps_its_digits_or_is_refused, FORMATS);
    tcase_add_loop_test(tests, what_a_float_cannot_hold_is_refused_before_any_byte, 0, 2);
    tcase_add_test(tests, obj_names_stay_text_and_gaps_stay_unnamed);
    tcase_add_test(tests, only_vertices_on_a_uv_seam_are_copied);
    tcase_add_test(tests, a_vertex_number_beyond_a_float_is_a_pair);
}
