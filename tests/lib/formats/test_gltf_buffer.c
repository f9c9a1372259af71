/* The ways that a glTF file can spell its buffers. */
#include "support/mesh_files.h"
#include "support/suite.h"

#include <stdio.h>

/* The points (0,0,0), (1,0,0) and (0,1.9375,0) as float32. */
#define ZERO "%00%00%00%00"
#define PERCENTS ZERO ZERO ZERO "%00%00%80?" ZERO ZERO ZERO "%00%00%f8%3F" ZERO
#define BASE64(plus) "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAA" plus "D8AAAAA"

typedef struct gltf_text {
    char text[1000];
} gltf_text;

static gltf_text triangle_in(const char *buffer) {
    gltf_text file;
    snprintf(file.text, sizeof file.text,
             "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
             "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,"
             "\"type\":\"VEC3\"}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{%s}]}",
             buffer);
    return file;
}

static const char *const SPELLINGS[] = {
    "\"uri\":\"data:application/octet-stream," PERCENTS "\"",
    "\"uri\":\"data:;base64," BASE64("+") "\"",
    "\"uri\":\"data:;base64," BASE64("-") "\"",
    "\"uri\":\"data:;base64," BASE64("%2b") "\"",
    "\"uri\":\"DATA:;BASE64," BASE64("\\n\\u002B") "\"",
};

START_TEST(each_spelling_gives_the_same_points) {
    must_read_as(triangle_in(SPELLINGS[_i]).text, "[[0,0,0],[1,0,0],[0,1.9375,0]]");
}
END_TEST

static const struct {
    const char *buffer, *words;
} REFUSALS[] = {
    {"\"uri\":\"data:;base64\"", "no comma"},
    {"\"uri\":\"data:;base64," BASE64("%zz") "\"", "not valid base64"},
    {"\"byteLength\":36", "neither a data URI nor a BIN chunk"},
};

START_TEST(a_buffer_without_usable_data_is_refused) {
    must_refuse(triangle_in(REFUSALS[_i].buffer).text, SV_INVALID_MESH, 1, REFUSALS[_i].words);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, each_spelling_gives_the_same_points, SPELLINGS);
    ADD_TABLE_TEST(tests, a_buffer_without_usable_data_is_refused, REFUSALS);
}
