#include "formats/text/ascii.h"
#include "support/mesh_files.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define START "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define INDICES "property list uchar int vertex_indices\n"
#define VERTICES "element vertex 3\n" XYZ
#define FACES "element face 1\n" INDICES
#define HEADER START VERTICES FACES "end_header\n"
#define POINTS "0 0 0\n4 0 0\n0 3 0\n"
#define TRIANGLE "[[0,0,0],[4,0,0],[0,3,0]],\"triangles\":[[0,1,2]]"

static const char *const ONE_TRIANGLE[] = {
    HEADER POINTS "3 0 1 2",
    HEADER "\n0 0 0 255\n\n4 0 0 255\n0 3 0 255\n3.0 0.0 1.0 2e0 7\n\n",
    HEADER "0 0 0 4 0\n0 0 3 0 3\n0 1 2\n",
    START FACES VERTICES "end_header\n3 0 1 2\n" POINTS,
    START
    "Created by hand\ncomment 前片 end_header\nelement none 99999999999999999999\n" VERTICES FACES
    "end_header\n" POINTS "3 0 1 2\n",
    START VERTICES "element face 3\n" INDICES "end_header\n" POINTS "0\n2 0 1\n3 0 1 2\n",
    "PLY\nFORMAT ASCII 1.0\nELEMENT VERTEX 3\nPROPERTY FLOAT NX\nPROPERTY FLOAT Z\nPROPERTY FLOAT "
    "Y\nPROPERTY FLOAT X\nELEMENT FACE 1\nPROPERTY LIST UINT8 INT32 VERTEX_INDEX\nEND_HEADER\n"
    "NAN 0 0 0\nNAN 0 0 4\nNAN 0 3 0\n3 0 1 2\n",
};

START_TEST(text_is_read_as_exporters_write_it) {
    must_read_as(ONE_TRIANGLE[_i], TRIANGLE);
}
END_TEST

static const char *const UV_NAMES[][2] = {
    {"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}};

START_TEST(vertex_uvs_go_by_several_names) {
    char file[400];
    snprintf(file, sizeof file,
             START VERTICES "property float %s\nproperty float %s\n" FACES
                            "end_header\n0 0 0 -nan inf\n4 0 0 1 -1.#IND\n0 3 0 0 0.5\n3 0 1 2\n",
             UV_NAMES[_i][0], UV_NAMES[_i][1]);
    must_read_as(file, "\"uv\":[[0,0],[1,0],[0,0.5]]");
}
END_TEST

START_TEST(a_lone_name_is_no_part_of_a_uv) {
    must_read_as(START VERTICES "property float t\nproperty float u\nproperty float v\n" FACES
                                "end_header\n0 0 0 7 0 0\n4 0 0 8 1 0\n0 3 0 9 0 1\n3 0 1 2\n",
                 "\"uv\":[[0,0],[1,0],[0,1]]");
}
END_TEST

START_TEST(corner_uvs_may_come_first_or_be_empty) {
    must_read_as(START VERTICES "element face 2\nproperty list uchar float texcoord\n" INDICES
                                "end_header\n" POINTS "0 3 2 1 0\n6 1 2 3 4 5 6 3 0 1 2\n",
                 "\"corner_uv\":[[0,0],[0,0],[0,0],[1,2],[3,4],[5,6]]");
}
END_TEST

START_TEST(strips_keep_their_winding) {
    sv_span sample = load_sample("pocket_strips.ply");
    must_read_as(sample.start, "\"triangles\":[[0,1,4],[4,1,3],[4,3,5],[5,3,6],[1,2,3]]");
    free((char *)sample.start);
}
END_TEST

static const char *const SAMPLES[] = {"pocket.ply", "pocket_little_endian.ply",
                                      "pocket_big_endian.ply"};

START_TEST(each_sample_is_the_mesh_of_the_obj) {
    sv_span obj = load_sample("pocket.obj");
    sv_span sample = load_sample(SAMPLES[_i]);
    char *wanted = json_of_file(obj);
    char *found = json_of_file(sample);
    ck_assert_int_eq(strncmp(found, wanted, (size_t)(strstr(wanted, "\"parts\"") - wanted)), 0);
    free(found);
    free(wanted);
    free((char *)sample.start);
    free((char *)obj.start);
}
END_TEST

/* Most start with a line feed's byte, which must not be taken for part of the header. */
static const struct {
    const char *names[2];
    sv_span bytes;
    double value;
} SCALARS[] = {
    {{"char", "int8"}, {"\xF6", 1}, -10},
    {{"uchar", "uint8"}, {"\n", 1}, 10},
    {{"short", "int16"}, {"\n\xFF", 2}, -246},
    {{"ushort", "uint16"}, {"\n\xFF", 2}, 65290},
    {{"int", "int32"}, {"\n\xFF\xFF\xFF", 4}, -246},
    {{"uint", "uint32"}, {"\n\xFF\xFF\xFF", 4}, 4294967050.0},
    {{"long", "int64"}, {"\n\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 8}, -246},
    {{"float", "float32"}, {"\n\0\0\x4B", 4}, 8388618},
    {{"double", "float64"}, {"\n\0\0\0\0\0\x30\x43", 8}, 4503599627370506.0},
};

START_TEST(binary_has_every_type_and_line_ending) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", " \n", "\r\r\n"};
    for (int way = 0; way < 10; way++) {
        const char *end = line_ends[way % 5];
        char file[400];
        int size =
            snprintf(file, sizeof file,
                     "ply%sformat binary_little_endian 1.0%selement vertex 1%sproperty %s "
                     "x%sproperty char y%sproperty char z%selement face 1%sproperty list "
                     "uchar uchar vertex_indices%send_header%s",
                     end, end, end, SCALARS[_i].names[way % 2], end, end, end, end, end, end);
        sv_span x = SCALARS[_i].bytes;
        memcpy(file + size, x.start, x.size);
        memcpy(file + size + x.size, (char[]){1, 2, 3, 0, 0, 0}, 6);
        sv_mesh_data data;
        sv_span whole = {file, (size_t)size + x.size + 6};
        ck_assert_int_eq(read_exactly(whole, NULL, &data, NULL), SV_OK);
        ASSERT_VEC3(data.vertices[0], SCALARS[_i].value, 1, 2, 0);
        sv_mesh_data_free(&data);
    }
}
END_TEST

static const struct {
    const char *file;
    int line;
    const char *words;
} BROKEN[] = {
    {HEADER "0 0 0\n4,500 0 0\n0 3 0\n3 0 1 2\n", 11, "decimal commas"},
    {HEADER "0 0 0\n4 0\n0 3 0\n3 0 1 2\n", 11, "line ends before vertex 2 of 3"},
    {HEADER "0 0 0\n4 inf 0\n0 3 0\n3 0 1 2\n", 11, "finite"},
    {HEADER POINTS "3 1 2 3\n", 13, "names vertex 3"},
    {HEADER POINTS "3 0 1 1.5\n", 13, "whole number"},
    {HEADER POINTS "-3 0 1 2\n", 13, "negative"},
    {HEADER POINTS "4000000000 0 1 2\n", 13, "cut short"},
    {HEADER POINTS "3 0 1 2\n3 2 1 0\n", 14, "past what the header declares"},
    {START "element vertex 4000000000\n" XYZ FACES "end_header\n0 0 0", 10, "2 of 4000000000"},
    {"ply\nformat binary_big_endian 1.0\nelement vertex 4000000000\n" XYZ FACES "end_header\nabcd",
     -1, "1 of 4000000000"},
    {START VERTICES FACES "property list uchar float texcoord\nend_header\n" POINTS
                          "3 0 1 2 2 0 0\n",
     14, "texcoord"},
    {START VERTICES FACES POINTS, 9, "end_header"},
    {START "element vertex -1\n", 3, "count"},
    {START "element vertex 1\nproperty real x\n", 4, "\"real\""},
    {START "element vertex 1\nproprety float x\n", 4, "\"proprety\""},
    {START "element vertex 1\nproperty float x\nend_header\n", 3, "x, y and z"},
    {START VERTICES VERTICES "end_header\n", 7, "twice"},
    {START XYZ, 3, "before any element"},
    {"ply\n" VERTICES "end_header\n", 6, "format line"},
    {START VERTICES "end_header\n" POINTS, 1, "point cloud"},
    {START VERTICES "element face 0\n" INDICES "end_header\n0 0 0\nnan nan nan\n0 3 0\n", 1,
     "point cloud"},
};

START_TEST(a_broken_file_says_where) {
    must_refuse(BROKEN[_i].file, SV_INVALID_MESH, BROKEN[_i].line, BROKEN[_i].words);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, text_is_read_as_exporters_write_it, ONE_TRIANGLE);
    ADD_TABLE_TEST(tests, vertex_uvs_go_by_several_names, UV_NAMES);
    tcase_add_test(tests, a_lone_name_is_no_part_of_a_uv);
    tcase_add_test(tests, corner_uvs_may_come_first_or_be_empty);
    tcase_add_test(tests, strips_keep_their_winding);
    ADD_TABLE_TEST(tests, each_sample_is_the_mesh_of_the_obj, SAMPLES);
    ADD_TABLE_TEST(tests, binary_has_every_type_and_line_ending, SCALARS);
    ADD_TABLE_TEST(tests, a_broken_file_says_where, BROKEN);
}
