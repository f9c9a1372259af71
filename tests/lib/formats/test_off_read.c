#include "support/mesh_files.h"
#include "support/suite.h"

#define POINTS "0 0 0\n4 0 0\n0 3 0\n"
#define BODY POINTS "3 0 1 2\n"

static const char *const ONE_TRIANGLE[] = {
    "OFF\n3 1 0\n" BODY,
    "OFF 3 1 3\n" BODY "0 1\n1 2\n2 0\n",
    "OFF3 1 0\n" BODY,
    "off\n3 1\n" BODY,
    "3 1 0\n" BODY,
    "OFF\n3\n1\n3\n" BODY,
    "OFF\n3 1\n0\n" BODY,
    "3\n3 1 3\n" BODY,
    "nOFF\n3\n3 1 0\n" BODY,
    "# 前片\n\n  OFF # keyword\n# counts\n3 1 0# note\n\n" POINTS "# faces\n3 0 1 2 255 0 0",
    "OFF 3 1 0 0 0 0 4 0 0 0 3 0 3 0 1 2",
    "OFF\n3 3 0\n" POINTS "1 0\n2 0 1 0.5 0.5 0.5\n3 0 1 2\n",
    "COFF\n3 1 0\n0 0 0 1 1 1 1\n4 0 0 1 1 1\n0 3 0 7\n3 0 1 2\n",
    "CNOFF\n3 1 0\n0 0 0 nan 0 1 9 9 9 9\n4 0 0 0 0 1 9 9 9 9\n0 3 0 0 0 1 9 9 9 9\n3 0 1 2\n",
};

START_TEST(every_variant_is_read) {
    must_read_as(ONE_TRIANGLE[_i], "[[0,0,0],[4,0,0],[0,3,0]],\"triangles\":[[0,1,2]]");
}
END_TEST

START_TEST(uvs_follow_normals_and_colours) {
    must_read_as("STCNOFF\n3 1 0\n0 0 0 0 0 1 9 9 9 9 0.25 0\n4 0 0 0 0 1 9 9 9 1 0 # note\n"
                 "0 3 0 0 0 1 9 9 9 9 0 0.5\n3 0 1 2\n",
                 "\"uv\":[[0.25,0],[1,0],[0,0.5]]");
}
END_TEST

START_TEST(a_broken_file_says_where) {
    must_refuse("OFF\n3 1 0\n0 0 0,5,\n", SV_INVALID_MESH, 3, "decimal commas");
    must_refuse("OFF\n3 1 0\n" POINTS "3 1 2 3\n", SV_INVALID_MESH, 6, "count from 0");
    must_refuse("OFF\n3 1 0\n" BODY "3 2 1 0\n", SV_INVALID_MESH, 7, "past what the header");
    must_refuse("OFF\n4 1 0\n" BODY, SV_INVALID_MESH, 7, "face 1 of 1");
    must_refuse("OFF\n2 1 0\n" BODY, SV_INVALID_MESH, 6, "past what the header");
    must_refuse("OFF\n4000000000 1 0\n" POINTS, SV_INVALID_MESH, 6, "4 of 4000000000");
    must_refuse("OFF\n3 -1 0\n", SV_INVALID_MESH, 2, "number of faces");
    must_refuse("STOFF\n3 1 0\n" BODY, SV_INVALID_MESH, 3, "a number is missing");
}
END_TEST

START_TEST(other_dimensions_and_binary_are_refused_by_name) {
    must_refuse("4OFF\n3 1 0\n", SV_UNKNOWN_FORMAT, -1, "4OFF");
    must_refuse("nOFF\n5\n3 1 0\n", SV_UNKNOWN_FORMAT, -1, "nOFF");
    must_refuse("OFF BINARY\n", SV_UNKNOWN_FORMAT, -1, "binary OFF");
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, every_variant_is_read, ONE_TRIANGLE);
    tcase_add_test(tests, uvs_follow_normals_and_colours);
    tcase_add_test(tests, a_broken_file_says_where);
    tcase_add_test(tests, other_dimensions_and_binary_are_refused_by_name);
}
