#include "formats/text/ascii.h"
#include "support/mesh_files.h"
#include "support/suite.h"

#include <stdlib.h>

#define CORNERS "vertex 0 0 0\nvertex 4 0 0\nvertex 0 3 0.5\n"
#define FACET "facet normal 0 0 1\nouter loop\n" CORNERS "endloop\nendfacet\n"

static const char *const ONE_FACET[] = {
    "solid\n" FACET "endsolid\n",
    FACET "endsolid\n",
    "solid\nfacet\nouter loop\n" CORNERS "endloop 1\nendfacet no. 1\nendsolidPart",
    "solidPart\n" FACET "end solid",
    "# by a script\n\nsolid a\ncolor 1 0 0\n" FACET "endsolid b\nsolid empty\nendsolid\n",
    "SOLID A\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX +4.0E+000 0 0\nVERTEX 0 3 .5\n"
    "END LOOP\nEND FACET\nENDSOLID A\n",
    "solid\nfacet normal -1.#IND -nan(ind) NaN\nouter loop\n" CORNERS "endloop\nendfacet\nendsolid",
    "solid\nfacet\nouter loop\n" CORNERS "endloop\nendfacet\nendsolid",
    "solid a facet normal 0 0 1 outer loop vertex 0 0 0 vertex 4 0 0 vertex 0 3 0.5 endloop "
    "endfacet endsolid a",
};

START_TEST(text_is_read_as_exporters_write_it) {
    must_read_as(ONE_FACET[_i], "[[0,0,0],[4,0,0],[0,3,0.5]],\"triangles\":[[0,1,2]]");
}
END_TEST

START_TEST(named_solids_are_parts) {
    must_read_as("solid 前片\t#2\n" FACET "endsolid\nsolid\n" FACET "solid M\xFCtze\n" FACET FACET
                 "endsolid",
                 "[{\"name\":\"前片 #2\",\"first_triangle\":0,\"triangle_count\":1},"
                 "{\"name\":\"Mütze\",\"first_triangle\":2,\"triangle_count\":2}]");
}
END_TEST

START_TEST(broken_text_says_where) {
    must_refuse("solid\nfacet normal 0 0 1,0\nouter loop\nvertex 0,5, 0 0\n", SV_INVALID_MESH, 4,
                "decimal commas");
    must_refuse("solid\nfacet\nouter loop\nvertex 0 0\nvertex 1 0 0\n", SV_INVALID_MESH, 4,
                "z is missing");
    must_refuse("solid\nfacet\nouter loop\nvertex 0 nan 0\n", SV_INVALID_MESH, 4, "finite");
    must_refuse("solid\nfacet\nouter loop\nvertex 0 0 0\nendloop\n", SV_INVALID_MESH, 5, "vertex");
    must_refuse("solid\n" FACET CORNERS, SV_INVALID_MESH, 9, "\"facet\"");
    must_refuse("solid\n" FACET, SV_INVALID_MESH, 9, "without \"endsolid\"");
    must_refuse("solid\nendsolid", SV_INVALID_MESH, 2, "no triangle");
}
END_TEST

enum {
    BINARY_SIZE = 84 + 5 * 50
};

typedef struct binary_case {
    const char *header;
    const char *trailer;
    uint32_t count;
    bool is_readable;
} binary_case;

#define LONG_TRAILER "1234567890 1234567890 1234567890 1234567890 123456"

static const binary_case BINARY_CASES[] = {
    {"", "", 5, true},
    {"solid a\nfacet normal 0 0 1\n", "", 5, true},
    {"ply\nformat ascii 1.0\n", "", 5, true},
    {"{\"units\":\"mm\"}", "", 5, true},
    {"BLENDER", "", 5, true},
    {"glTF", "", 5, true},
    {"\xFF\xFES", "", 5, true},
    {"solid", "\r\n", 5, true},
    {"mesh", LONG_TRAILER, 5, true},
    {"solid", "", 0, true},
    {"mesh", "", 2, true},
    {"mesh", "", UINT32_MAX, true},
    {"mesh", "abc", 0, false},
    {"mesh", "", 6, false},
    {"solid", "", 4000000000U, false},
};

START_TEST(binary_is_told_by_its_facets) {
    binary_case variant = BINARY_CASES[_i];
    sv_span sample = load_sample("pocket_binary.stl");
    char bytes[BINARY_SIZE + sizeof LONG_TRAILER] = {0};
    memcpy(bytes, variant.header, strlen(variant.header));
    for (int i = 0; i < 4; i++) {
        bytes[80 + i] = (char)(variant.count >> (8 * i));
    }
    memcpy(bytes + 84, sample.start + 84, BINARY_SIZE - 84);
    sv_span file = span_between(bytes, stpcpy(bytes + BINARY_SIZE, variant.trailer));
    free((char *)sample.start);

    sv_mesh_data data;
    sv_error error;
    sv_status status = read_exactly(file, NULL, &data, &error);
    ck_assert_int_eq(status, variant.is_readable ? SV_OK : SV_INVALID_MESH);
    if (status == SV_OK) {
        ck_assert_uint_eq(data.vertex_count, 15);
        ASSERT_VEC3(data.vertices[14], 0.5, 4.25, -0.5, 0);
        sv_mesh_data_free(&data);
    } else {
        ck_assert_int_eq(error.offset, BINARY_SIZE);
    }
}
END_TEST

START_TEST(only_a_corner_must_be_finite) {
    sv_span sample = load_sample("pocket_binary.stl");
    sv_mesh_data data;
    sv_error error;
    memset((char *)sample.start + 84, 0xFF, 12);
    ck_assert_int_eq(read_exactly(sample, NULL, &data, &error), SV_OK);
    sv_mesh_data_free(&data);
    memset((char *)sample.start + 100, 0xFF, 4);
    ck_assert_int_eq(read_exactly(sample, NULL, &data, &error), SV_INVALID_MESH);
    ck_assert_int_eq(error.offset, 100);
    free((char *)sample.start);
}
END_TEST

START_TEST(joined_binary_files_are_refused) {
    sv_span sample = load_sample("pocket_binary.stl");
    char bytes[2 * BINARY_SIZE];
    memcpy(bytes, sample.start, BINARY_SIZE);
    memcpy(bytes + BINARY_SIZE, sample.start, BINARY_SIZE);
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(sv_read(bytes, sizeof bytes, NULL, &data, &error), SV_INVALID_MESH);
    ck_assert_int_eq(error.offset, BINARY_SIZE);
    free((char *)sample.start);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, text_is_read_as_exporters_write_it, ONE_FACET);
    tcase_add_test(tests, named_solids_are_parts);
    tcase_add_test(tests, broken_text_says_where);
    ADD_TABLE_TEST(tests, binary_is_told_by_its_facets, BINARY_CASES);
    tcase_add_test(tests, only_a_corner_must_be_finite);
    tcase_add_test(tests, joined_binary_files_are_refused);
}
