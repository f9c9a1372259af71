#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/pieces.h>

#include <stdlib.h>

/* Two squares that touch without sharing vertices, and a vertex that nothing uses. */
static sv_vec3 vertices[] = {{9, 9, 9}, {0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                             {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}};
static sv_vec2 uvs[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}, {8, 0}};
static sv_triangle triangles[] = {{{1, 2, 3}}, {{5, 6, 7}}, {{1, 3, 4}}, {{5, 7, 8}}};
static const sv_mesh_data SQUARES = {vertices, triangles, uvs, NULL, NULL, 9, 4, 9, 0};

static sv_pieces *split(const sv_mesh_data *data, uint32_t wanted_count) {
    sv_pieces *pieces = NULL;
    ck_assert_int_eq(sv_pieces_split(data, wanted_count, NULL, &pieces, NULL), SV_OK);
    ck_assert_uint_eq(sv_pieces_count(pieces), wanted_count);
    return pieces;
}

START_TEST(patches_keep_their_places_and_uvs) {
    sv_pieces *pieces = split(&SQUARES, 2);
    const sv_mesh_data *second = sv_pieces_data(pieces, 1);
    ck_assert_str_eq(sv_pieces_name(pieces, 1), "piece 2");
    ck_assert_uint_eq(second->vertex_count, 4);
    ck_assert_mem_eq(second->vertices, &vertices[5], 4 * sizeof *vertices);
    ck_assert_mem_eq(second->uvs, &uvs[5], 4 * sizeof *uvs);
    ck_assert_mem_eq(second->triangles, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 2 * sizeof *triangles);
    ck_assert_ptr_null(second->uv_triangles);
    sv_pieces_destroy(pieces);
    ck_assert_int_eq(sv_pieces_split(&SQUARES, 1, NULL, &pieces, NULL), SV_TOO_LARGE);
    ck_assert_int_eq(sv_pieces_split(&(sv_mesh_data){0}, 1, NULL, &pieces, NULL), SV_INVALID_MESH);
}
END_TEST

static struct {
    sv_part parts[3];
    uint32_t part_count, piece_count;
    const char *names[3];
} PARTS[] = {
    {{{"a", 0, 1}, {"b", 1, 2}, {"a", 3, 1}}, 3, 2, {"a", "b"}},
    {{{"a", 0, 1}, {"b", 2, 1}}, 2, 3, {"a", "piece 1", "b"}},
    {{{"dress", 0, 2}, {"empty", 2, 0}, {"dress", 2, 2}}, 3, 2, {"dress 1", "dress 2"}},
    {{{"", 0, 1}, {"cuff", 1, 1}}, 2, 2, {"piece 1", "cuff"}},
};

START_TEST(parts_give_pieces_their_names) {
    sv_mesh_data data = SQUARES;
    data.parts = PARTS[_i].parts;
    data.part_count = PARTS[_i].part_count;
    sv_pieces *pieces = split(&data, PARTS[_i].piece_count);
    uint32_t triangle_count = 0;
    for (uint32_t i = 0; i < PARTS[_i].piece_count; i++) {
        ck_assert_str_eq(sv_pieces_name(pieces, i), PARTS[_i].names[i]);
        triangle_count += sv_pieces_data(pieces, i)->triangle_count;
    }
    ck_assert_uint_eq(triangle_count, 4);
    sv_pieces_destroy(pieces);
}
END_TEST

START_TEST(triangles_that_share_no_vertices_are_joined_by_position) {
    sv_mesh_data data = SQUARES;
    data.triangles = (sv_triangle[]){{{1, 2, 3}}, {{5, 6, 8}}};
    data.triangle_count = 2;
    sv_pieces *pieces = split(&data, 1);
    const sv_mesh_data *piece = sv_pieces_data(pieces, 0);
    ck_assert_uint_eq(piece->vertex_count, 4);
    ck_assert_double_eq(piece->uvs[piece->uv_triangles[1].v[2]].x, 8);
    sv_pieces_destroy(pieces);
}
END_TEST

START_TEST(a_flat_shaded_strip_of_quads_is_one_piece) {
    sv_mesh_data data = {.vertices = must_allocate(400, sizeof(sv_vec3)),
                         .triangles = must_allocate(200, sizeof(sv_triangle))};
    for (uint32_t quad = 0; quad < 100; quad++) {
        uint32_t v = data.vertex_count;
        for (int k = 1; k <= 4; k++) {
            data.vertices[data.vertex_count++] = (sv_vec3){vertices[k].x + quad, vertices[k].y, 0};
        }
        data.triangles[data.triangle_count++] = (sv_triangle){{v, v + 1, v + 2}};
        data.triangles[data.triangle_count++] = (sv_triangle){{v, v + 2, v + 3}};
    }
    sv_pieces *pieces = split(&data, 1);
    ck_assert_uint_eq(sv_pieces_data(pieces, 0)->vertex_count, 202);
    sv_pieces_destroy(pieces);
    sv_mesh_data_free(&data);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, patches_keep_their_places_and_uvs);
    ADD_TABLE_TEST(tests, parts_give_pieces_their_names, PARTS);
    tcase_add_test(tests, triangles_that_share_no_vertices_are_joined_by_position);
    tcase_add_test(tests, a_flat_shaded_strip_of_quads_is_one_piece);
}
