#include "support/mesh_files.h"
#include "support/suite.h"

#include <stdio.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define SQUARE_JSON                                                                                \
    "{\"vertices\":[[0,0,0],[1,0,0],[1,1,0],[0,1,0]],\"triangles\":[[0,1,2],[0,2,3]],\"parts\":[]" \
    "}"
#define FACE "f 1 2 3\n"
#define PART(name, first, count)                                                                   \
    "{\"name\":\"" name "\",\"first_triangle\":" #first ",\"triangle_count\":" #count "}"

static const char *const SPELLINGS[] = {
    SQUARE "f 1 2 3 4",
    SQUARE "f 1 2 3 \r\r\nf 1 3 4 \n",
    SQUARE "f -4 -3 -2 -1\n",
    "f 1 2 3 4\n" SQUARE,
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nf -3 -2 -1\nv 0 1 0\nf -4 -2 -1\n",
    SQUARE "f 1 \\\n2\\ \r\n 3 \\\r4\n",
    SQUARE "# from C:\\cloth\\\nmtllib C:\\cloth\\\nf 1 2 3 4# square\n",
    "V 0 0 0 1\n  v +1.0E0 .0 0. # corner\nv\t1\t1\t0\t0.5 0.5 0.5\nv 0\xC2\xA0"
    "1 0\nF 1 2 3 4\n",
    "Drafted by hand\n" SQUARE
    "vn 0 0 1\nvp 0.5\ns off\nl 1 2\np 1\nstitch 1 2\nf 1//1 2//1 3// 4\n",
    SQUARE "f 1/1/1 2/2/1 3/3/1 4/4/1\n",
    SQUARE "vt 0 0\nf 1/0 2/0 3/0 4/0\n",
    SQUARE "\xEF\xBB\xBF"
           "f 1 2 3 4\x1A",
};

START_TEST(every_spelling_gives_the_same_square) {
    must_read_as(SPELLINGS[_i], SQUARE_JSON);
}
END_TEST

START_TEST(a_uv_that_is_not_finite_is_zero) {
    must_read_as(SQUARE
                 "vt nan 1\nvt -nan(ind) 1.#INF\nvt 2 -Infinity\nvt 1 1\nf 1/1 2/2 3/3 4/4\n",
                 "\"uv\":[[0,1],[0,0],[2,0],[1,1]]");
    must_refuse(SQUARE "vt none 1\n" FACE, SV_INVALID_MESH, 5, "\"none\"");
}
END_TEST

START_TEST(uvs_follow_their_corners) {
    must_read_as(SQUARE "f 1/4 2/3 3/2 4/1\nvt 0.1 0.2 0\nvt 0.3\nvt 1 1\nvt 2 2\n",
                 "\"uv\":[[2,2],[1,1],[0.3,0],[0.1,0.2]]");
    must_read_as("v 0 0 0\nv 2 3 0\nv 4 0 0\nv 2 4 0\nvt 2 4\nvt 4 0\nvt 2 3\nvt 0 0\n"
                 "f 1/-1 2/-2 3/-3 4/-4\n",
                 "\"uv\":[[0,0],[2,3],[4,0],[2,4]]");
}
END_TEST

START_TEST(faces_without_uvs_get_the_origin) {
    must_read_as(SQUARE "vt 1 2\nf 1 2 3\nf 1/1 3/1 4/1\nf 1 2 4\n",
                 "\"corner_uv\":[[0,0],[0,0],[0,0],[1,2],[1,2],[1,2],[0,0],[0,0],[0,0]]");
}
END_TEST

START_TEST(groups_and_objects_are_parts) {
    must_read_as(SQUARE FACE "g unused\ng left\t sleeve # cut 2\n" FACE FACE "o Panel #2\n" FACE,
                 "[" PART("left sleeve", 1, 2) "," PART("Panel #2", 3, 1) "]");
    must_read_as(SQUARE "g a\n" FACE "g default\ng a\n" FACE "g\n" FACE "g a\n" FACE,
                 "[" PART("a", 0, 2) "," PART("a", 3, 1) "]");
    must_read_as(SQUARE "o shirt\ng collar\n" FACE "g\n" FACE,
                 "[" PART("collar", 0, 1) "," PART("shirt", 1, 1) "]");
    must_read_as(SQUARE "g 前片\n" FACE "g \xC4rmel\x80\n" FACE,
                 "[" PART("前片", 0, 1) "," PART("Ärmel€", 1, 1) "]");
}
END_TEST

static const struct {
    const char *file;
    int line;
    const char *words;
} FAULTS[] = {
    {SQUARE FACE "f 1 2 5\nf 1 2 9\n", 6, "\"5\" names a vertex"},
    {SQUARE "f 1 2 4294967299\n", 5, "does not exist"},
    {SQUARE "f 1 2 99999999999999999999999\n", 5, "does not exist"},
    {SQUARE "f 0 1 2\n", 5, "counts from 1"},
    {SQUARE "f 1 2 \\\n-5\n", 6, "before it is 4"},
    {SQUARE "vt 0 0\nf 1/1 2/2 3/1\n", 6, "texture coordinate"},
    {SQUARE "f 1 2\n", 5, "three corners"},
    {SQUARE "f 1 2 3.5\n", 5, "\"3.5\""},
    {SQUARE "v1.5 2 3\n", 5, "space is missing"},
    {"v 0 0 0 v 1 0 0\n", 1, "share a line"},
    {"v 0 0 0\r\nv 2 nan 0\r\nf 1 2 1", 2, "coordinate \"nan\""},
    {"v 0 0 0\rv 2 1e999 0\rf 1 2 1", 2, "finite"},
    {"v 0 0 0\nv 2 3\nv 1 1 1\n", 2, "z is missing"},
    {"v 0 0 1.#INF\nf 1 1 1", 1, "\"1.#INF\""},
    {"v 0,5 1.5 2\n", 1, "decimal commas"},
    {"v 0 0 2,500\n", 1, "decimal commas"},
    {"v 0 0 \xFF\xFE\n", 1, "ÿþ"},
    {"v 0 0 前片前片前片前片前片前片\n", 1, "前片..."},
    {"v 0 0 0\n", -1, "no triangle"},
    {"# nothing selected\nmtllib empty.mtl\n", -1, "no triangle"},
};

START_TEST(a_fault_is_named_with_its_line) {
    must_refuse(FAULTS[_i].file, SV_INVALID_MESH, FAULTS[_i].line, FAULTS[_i].words);
}
END_TEST

/* The short cut for plain lines keeps away from the end of a file, so these put more after it. */
static const char *with_long_tail(const char *file) {
    static char padded[1024];
    snprintf(padded, sizeof padded, "%s\n#%300s", file, "the end");
    return padded;
}

START_TEST(spellings_are_the_same_far_from_the_end) {
    must_read_as(with_long_tail(SPELLINGS[_i]), SQUARE_JSON);
}
END_TEST

START_TEST(faults_are_the_same_far_from_the_end) {
    must_refuse(with_long_tail(FAULTS[_i].file), SV_INVALID_MESH, FAULTS[_i].line,
                FAULTS[_i].words);
}
END_TEST

START_TEST(plain_lines_keep_their_uvs) {
    must_read_as(with_long_tail(SQUARE "vt 1 2 \r\nvt 0.5 -0.123456789\r\n"
                                       "f 1/2 2/1/7 3//7 \r\nf 00000001/1 3/1 000000004/2\r\n"),
                 "\"corner_uv\":[[0.5,-0.123456789],[1,2],[0,0],[1,2],[1,2],[0.5,-0.123456789]]");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_spelling_gives_the_same_square, 0,
                        sizeof SPELLINGS / sizeof *SPELLINGS);
    tcase_add_loop_test(tests, spellings_are_the_same_far_from_the_end, 0,
                        sizeof SPELLINGS / sizeof *SPELLINGS);
    tcase_add_loop_test(tests, faults_are_the_same_far_from_the_end, 0,
                        sizeof FAULTS / sizeof *FAULTS);
    tcase_add_test(tests, plain_lines_keep_their_uvs);
    tcase_add_test(tests, a_uv_that_is_not_finite_is_zero);
    tcase_add_test(tests, uvs_follow_their_corners);
    tcase_add_test(tests, faces_without_uvs_get_the_origin);
    tcase_add_test(tests, groups_and_objects_are_parts);
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line, 0, sizeof FAULTS / sizeof *FAULTS);
}
