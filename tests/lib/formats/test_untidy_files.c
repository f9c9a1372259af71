/* Unused NaN vertices, flat vertices, decimal commas and stray bytes, in each format. */
#include "support/mesh_files.h"
#include "support/suite.h"

#include <stdio.h>

#define PLY_HEADER(format, count)                                                                  \
    "ply\nformat " format " 1.0\nelement vertex " count "\nproperty float x\nproperty float y\n"   \
    "property float z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
/* Far enough from the end of the file, OBJ lines take the fast path. */
#define OBJ_TAIL "#%300s"
#define WITH_ORIGIN "[[1,0,0],[0,0,0],[4,0,0],[0,3,0]]"

static const char *const NON_FINITE[] = {
    "nan", "-nan",      "NaN",    "1.#QNAN", "-1.#IND00", "-nan(ind)",
    "inf", "-Infinity", "1.#INF", "1e999",   "1,#QNAN0",  "-∞",
};

static const char *const JSON_NON_FINITE[] = {"null", "NaN", "-Infinity", "\"NaN\"", "1e999"};

static void check_text_formats(const char *word, int corner, void (*check)(const char *, int)) {
    char file[1024];
    snprintf(file, sizeof file, "v 1 0 0\nv 7 %s 7\nv 4 0 0\nv 0 3 0\nf %d 3 4\n" OBJ_TAIL, word,
             corner + 1, "");
    check(file, 2);
    snprintf(file, sizeof file, "OFF\n4 1 0\n1 0 0\n%s 7 7\n4 0 0\n0 3 0\n3 %d 2 3\n", word,
             corner);
    check(file, 4);
    snprintf(file, sizeof file, PLY_HEADER("ascii", "4") "1 0 0\n7 7 %s\n4 0 0\n0 3 0\n3 %d 2 3\n",
             word, corner);
    check(file, 11);
}

static void check_json_forms(const char *word, int corner, void (*check)(const char *, int)) {
    char file[1024];
    snprintf(file, sizeof file, "{\"vertices\":[1,0,0,\n7,%s,7,4,0,0,0,3,0],\"faces\":[%d,2,3]}",
             word, corner);
    check(file, 2);
    snprintf(file, sizeof file,
             "{\"vertices\":[[1,0,0],\n[7,7,%s],[4,0,0],[0,3,0]],\"faces\":[%d,2,3]}", word,
             corner);
    check(file, 2);
    snprintf(file, sizeof file,
             "{\"vertices\":[[1,0,0],\n{\"x\":%s,\"y\":7},[4,0,0],[0,3,0]],\"faces\":[%d,2,3]}",
             word, corner);
    check(file, 2);
}

static void must_have_origin(const char *file, int line) {
    (void)line;
    must_read_as(file, WITH_ORIGIN);
}

static void must_name_vertex(const char *file, int line) {
    must_refuse(file, SV_INVALID_MESH, line, "a face uses vertex 1 ");
}

START_TEST(only_a_used_vertex_must_be_finite) {
    check_text_formats(NON_FINITE[_i], 0, must_have_origin);
    check_text_formats(NON_FINITE[_i], 1, must_name_vertex);
}
END_TEST

START_TEST(only_a_used_json_vertex_must_be_finite) {
    check_json_forms(JSON_NON_FINITE[_i], 0, must_have_origin);
    check_json_forms(JSON_NON_FINITE[_i], 1, must_name_vertex);
}
END_TEST

#define THREE_GEOMETRY(index)                                                                      \
    "{\"data\":{\"attributes\":{\"position\":{\"itemSize\":3,\"array\":[1,0,0,\n7,null,7,4,0,0,0," \
    "3,0]}},"                                                                                      \
    "\"index\":{\"array\":[" index ",2,3]}}}"

START_TEST(only_a_used_three_js_vertex_must_be_finite) {
    must_read_as(THREE_GEOMETRY("0"), WITH_ORIGIN);
    must_name_vertex(THREE_GEOMETRY("1"), 2);
}
END_TEST

/* Four positions, the second with a NaN, and then the indices 0 2 3 at byte 48 and 1 2 3 at 52. */
#define GLTF(index_offset)                                                                         \
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"                                   \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],"             \
    "\"buffers\":[{\"byteLength\":56,\"uri\":\"data:;base64,"                                      \
    "AACAPwAAAAAAAAAAAADgQAAAwH8AAOBAAACAQAAAAAAAAAAAAAAAAAAAQEAAAAAAAAIDAAECAwA=\"}],"            \
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":56}],\"accessors\":[\n"                         \
    "{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},\n"                   \
    "{\"bufferView\":0,\"componentType\":5121,\"count\":3,\"type\":\"SCALAR\","                    \
    "\"byteOffset\":" index_offset "}]}"

START_TEST(only_a_used_gltf_vertex_must_be_finite) {
    must_read_as(GLTF("48"), WITH_ORIGIN);
    must_name_vertex(GLTF("52"), 2);
}
END_TEST

START_TEST(only_a_used_binary_vertex_must_be_finite) {
    static const char header[] = PLY_HEADER("binary_little_endian", "4");
    char file[sizeof header - 1 + 48 + 4] = {0};
    size_t body = sizeof header - 1;
    memcpy(file, header, body);
    memset(file + body + 16, 0xFF, 4);
    memcpy(file + body + 48, (const char[]){3, 0, 2, 3}, 4);
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(read_exactly((sv_span){file, sizeof file}, NULL, &data, &error), SV_OK);
    ck_assert(data.vertex_count == 4 && data.vertices[1].x == 0 && data.vertices[1].y == 0);
    sv_mesh_data_free(&data);
    file[body + 49] = 1;
    ck_assert_int_eq(read_exactly((sv_span){file, sizeof file}, NULL, &data, &error),
                     SV_INVALID_MESH);
    ck_assert_int_eq(error.offset, (int64_t)body + 16);
}
END_TEST

START_TEST(obj_vertices_are_all_flat_or_none) {
    must_read_as("v 1 2\nv 4 0 # hem\nv 0 3\nf 1 2 3\n", "[[1,2,0],[4,0,0],[0,3,0]]");
    must_refuse("v 1 2\nv 4 0 0\nv 0 3 0\nf 1 2 3\n", SV_INVALID_MESH, 1, "z is missing");
    must_refuse("f 1 2 3\nv 1 2 0\nv 4 0 0\nv 0 3", SV_INVALID_MESH, 4, "z is missing");
    must_refuse("f 1 2 3\nv 1 2\nv 4 0\nv 0", SV_INVALID_MESH, 4, "y is missing");
}
END_TEST

static const struct {
    const char *second, *third; /* vertices */
    const char *wanted;
    bool opens;
} COMMAS[] = {
    {"1,500 0 0", "0 -2,25e1 0", "[1.5,0,0],[0,-22.5,0]", true},
    {"1,500 0 0", "0 0,250 0", "[1.5,0,0],[0,0.25,0]", true},
    {"1234,500 0 0", "0 3 0", "[1234.5,0,0],[0,3,0]", true},
    {"1,500 0 0", "0 -22,250 0", "\"1,500\" may mark decimals or thousands", false},
    {"1,5 0 0", "0 2.25 0", "\"1,5\" has a comma, but \"2.25\"", false},
    {"1,500.25 0 0", "0 3 0", "\"1,500.25\"", false},
    {"1.500,25 0 0", "0 3 0", "\"1.500,25\"", false},
    {"1,0,0", "0,3,0", "only spaces between numbers", false},
    {"1, 0, 0", "0, 3, 0", "only spaces between numbers", false},
};

static void check_commas(int row, const char *file, int line) {
    if (COMMAS[row].opens) {
        must_read_as(file, COMMAS[row].wanted);
    } else {
        must_refuse(file, SV_INVALID_MESH, line, COMMAS[row].wanted);
    }
}

START_TEST(decimal_commas_are_read_where_they_have_one_reading) {
    const char *second = COMMAS[_i].second;
    const char *third = COMMAS[_i].third;
    char file[1024];
    snprintf(file, sizeof file, "v 0 0 0\nv %s\nv %s\nf 1 2 3\n" OBJ_TAIL, second, third, "");
    check_commas(_i, file, 2);
    snprintf(file, sizeof file, "OFF\n3 1 0\n0 0 0\n%s\n%s\n3 0 1 2\n", second, third);
    check_commas(_i, file, 4);
    snprintf(file, sizeof file, PLY_HEADER("ascii", "3") "0 0 0\n%s\n%s\n3 0 1 2\n", second, third);
    check_commas(_i, file, 11);
    snprintf(file, sizeof file,
             "solid\nfacet\nvertex 0 0 0\nvertex %s\nvertex %s\nendfacet\nendsolid", second, third);
    check_commas(_i, file, 4);
}
END_TEST

START_TEST(a_point_on_a_plain_obj_line_conflicts_with_a_later_comma) {
    char file[1024];
    snprintf(file, sizeof file, "v 0 0 0\nv 1.5 0 0\nv 0 2,5 0\nf 1 2 3\n" OBJ_TAIL, "");
    must_refuse(file, SV_INVALID_MESH, 3, "\"1.5\" on line 2");
}
END_TEST

static const struct {
    const char *written, *read;
} NAMES[] = {
    {"Ärmel 袖", "\"Ärmel 袖\""},      {"Ärmel 袖\xFF", "\"Ärmel 袖\uFFFD\""},
    {"Ärmel\xA0", "\"Ärmel\uFFFD\""},  {"\xC4rmel", "\"Ärmel\""},
    {"\x84wei\xDF\x93", "\"„weiß“\""}, {"\xAB\xA0\xE9t\xE9\xA0\xBB", "\"«\u00A0été\u00A0»\""},
};

START_TEST(a_stray_byte_changes_only_itself) {
    const char *name = NAMES[_i].written;
    char file[1024];
    snprintf(file, sizeof file, "# \xFF\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng %s\nf 1 2 3\n", name);
    must_read_as(file, NAMES[_i].read);
    snprintf(file, sizeof file,
             "solid %s\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid", name);
    must_read_as(file, NAMES[_i].read);
    snprintf(file, sizeof file,
             "{\"by\":\"M\xFCller\",\"vertices\":[0,0,0,1,0,0,0,1,0],\"faces\":[0,1,2],"
             "\"parts\":[{\"name\":\"%s\",\"first_triangle\":0,\"triangle_count\":1}]}",
             name);
    must_read_as(file, NAMES[_i].read);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, only_a_used_vertex_must_be_finite, NON_FINITE);
    ADD_TABLE_TEST(tests, only_a_used_json_vertex_must_be_finite, JSON_NON_FINITE);
    tcase_add_test(tests, only_a_used_three_js_vertex_must_be_finite);
    tcase_add_test(tests, only_a_used_gltf_vertex_must_be_finite);
    tcase_add_test(tests, only_a_used_binary_vertex_must_be_finite);
    tcase_add_test(tests, obj_vertices_are_all_flat_or_none);
    ADD_TABLE_TEST(tests, decimal_commas_are_read_where_they_have_one_reading, COMMAS);
    tcase_add_test(tests, a_point_on_a_plain_obj_line_conflicts_with_a_later_comma);
    ADD_TABLE_TEST(tests, a_stray_byte_changes_only_itself, NAMES);
}
