#include "support/mesh_files.h"
#include "support/suite.h"

#define VERTICES "\"vertices\":[[0,0,0],[1,0,0],[1,1,0],[0,1,0]]"
#define SQUARE "{" VERTICES ",\"triangles\":[[0,1,2],[0,2,3]]"

static const char *const SPELLINGS[] = {
    SQUARE "}",
    "{\"indices\":[0,1,2,0,2,3.0],\"vertices\":[0,0,0,1,0,0,1,1,0,0,1,0]}",
    "{" VERTICES ",\"triangles\":null,\"faces\":[[0,1,2,3]],\"uv\":null,\"parts\":null}",
    "{" VERTICES ",\"\\u0049ndices\":{\"0\":0,\"1\":1,\"2\":2,\"3\":0,\"4\":2,\"5\":3}}",
    "{\"vertices\":[{\"x\":0,\"y\":0,\"z\":0},{\"y\":0,\"x\":1},{\"X\":1,\"Y\":1,\"w\":7},"
    "{\"0\":0,\"1\":1,\"2\":0}],\"triangles\":[0,1,2,0,2,3],\"uv\":[ ],\"normals\":[]}",
    SQUARE ",\"faces\":2,\"Vertices\":4,\"extra\":{\"vertices\":[\"]\"]},\"parts\":[\"a\",{}]}",
    SQUARE ",\"name\":\"\xC4rmel\"}",
};

START_TEST(every_spelling_gives_the_same_square) {
    must_read_as(SPELLINGS[_i], SQUARE ",\"parts\":[]}");
}
END_TEST

START_TEST(uvs_come_by_vertex_or_by_corner) {
    const char *by_vertex = "\"uv\":[[1,2],[3,4],[5,6],[7,8]]";
    must_read_as(SQUARE ",\"uv\":[1,2,3,4,5,6,7,8]}", by_vertex);
    must_read_as(SQUARE ",\"uv\":[{\"x\":1,\"y\":2},[3,4],[5,6],[7,8]]}", by_vertex);
    must_read_as(SQUARE ",\"corner_uv\":[1,2,3,4,5,6,1,2,5,6,7,8]}", by_vertex);
    must_read_as(SQUARE ",\"corner_uv\":[[[1,2],[3,4],[5,6]],[[9,9],[5,6],[7,8]]]}",
                 "\"corner_uv\":[[1,2],[3,4],[5,6],[9,9],[5,6],[7,8]]");
}
END_TEST

START_TEST(part_names_stay_text) {
    must_read_as(SQUARE ",\"parts\":[{\"name\":\"\\\"\\\\\\n\\ud83e\\uddf5\",\"first_triangle\":1,"
                        "\"triangle_count\":1}]}",
                 "{\"name\":\"\\\"\\\\\\u000a🧵\",\"first_triangle\":1,\"triangle_count\":1}");
}
END_TEST

static const struct {
    const char *file;
    int line;
    const char *words;
} FAULTS[] = {
    {"{\n\"vertices\":\n[0,", 3, "cut short"},
    {"{\"vertices\":[{\"x\":1,5}]}", 1, "decimal comma"},
    {"{\"name\":\"panel\"}", 1, "no vertices"},
    {"// a panel\n" SQUARE "}", 1, "no comments"},
    {"```json\n" SQUARE "}\n```", 1, "Markdown"},
    {"[[0,0,0]]", 1, "no vertices"},
    {"{" VERTICES ",\"triangles\":[]}", 1, "no triangles"},
    {"{" VERTICES ",\"triangles\":7}", 1, "where an array belongs"},
    {"{" VERTICES ",\"triangles\":[0,1,\n4]}", 2, "from 0 to 3"},
    {"{" VERTICES ",\"triangles\":[0,1,-1]}", 1, "has -1"},
    {"{" VERTICES ",\"triangles\":[0,1,1.5]}", 1, "has 1.5"},
    {"{" VERTICES ",\"triangles\":[0,1,2,3]}", 1, "multiple of 3"},
    {"{" VERTICES ",\"faces\":[[0,1]]}", 1, "three indices"},
    {"{" VERTICES ",\"indices\":{\"0\":0,\"2\":1,\"1\":2}}", 1, "typed array"},
    {"{" VERTICES ",\"faces\":[0,0,1,2,0,0],\"metadata\":{\"formatVersion\":3}}", 1, "retired"},
    {"{\"vertices\":[0,0,0,1],\"faces\":[0,0,0]}", 1, "multiple of 3"},
    {"{\"vertices\":[[0,5,1,5,2,5]],\"faces\":[0,0,0]}", 1, "decimal commas"},
    {"{\"vertices\":[0,null,0],\"faces\":[0,0,0]}", 1, "NaN"},
    {"{\"vertices\":[0,1e999,0],\"faces\":[0,0,0]}", 1, "finite"},
    {"{\"vertices\":[{\"x\":0}],\"faces\":[0,0,0]}", 1, "\"y\""},
    {SQUARE ",\n\"uv\":[[0,0]]}", 2, "1 pairs for 4 vertices"},
    {SQUARE ",\"corner_uv\":[[0,0],[1,1]]}", 1, "2 pairs for 6 corners"},
    {SQUARE ",\"parts\":[{\"name\":\"a\",\"first_triangle\":1,\"triangle_count\":2}]}", 1,
     "within the 2 triangles"},
};

START_TEST(a_fault_is_named_with_its_line) {
    must_refuse(FAULTS[_i].file, SV_INVALID_MESH, FAULTS[_i].line, FAULTS[_i].words);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_spelling_gives_the_same_square, 0,
                        sizeof SPELLINGS / sizeof *SPELLINGS);
    tcase_add_test(tests, uvs_come_by_vertex_or_by_corner);
    tcase_add_test(tests, part_names_stay_text);
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line, 0, sizeof FAULTS / sizeof *FAULTS);
}
