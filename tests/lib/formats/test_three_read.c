/* The JSON of three.js and Unity. The three.js samples are what its toJSON() wrote. */
#include "support/mesh_files.h"
#include "support/suite.h"

#include <stdlib.h>

#define GEOMETRY(position, more) "{\"data\":{\"attributes\":{\"position\":" position "}" more "}}"
#define PLAIN(numbers) "{\"itemSize\":3,\"type\":\"Float32Array\",\"array\":[" numbers "]}"
#define SIX_CORNERS PLAIN("0,0,0, 1,0,0, 0,1,0, 0,0,1, 1,0,1, 0,1,1")
#define INTERLEAVED(type, stride, words)                                                           \
    GEOMETRY("{\"itemSize\":2,\"data\":\"a\",\"offset\":0}",                                       \
             ",\"interleavedBuffers\":{\"a\":{\"buffer\":\"b\",\"type\":\"" type                   \
             "\",\"stride\":" stride "}},\"arrayBuffers\":{\"b\":[" words "]}")

static const char *const SAMPLES[] = {"panel-unity.json", "panel-three.json",
                                      "panel-three-interleaved.json"};

START_TEST(each_sample_is_the_panel) {
    sv_span file = load_sample(SAMPLES[_i]);
    must_read_as(file.start, "\"vertices\":[[-2,1.5,0],[2,1.5,0],[-2,-1.5,0],[2,-1.5,0]],"
                             "\"triangles\":[[0,2,1],[2,3,1]],\"uv\":[[0,1],[1,1],[0,0],[1,0]]");
    must_read_as(file.start,
                 _i == 0 ? "\"parts\":[]"
                         : "{\"name\":\"material_0\",\"first_triangle\":0,\"triangle_count\":1},"
                           "{\"name\":\"material_2\",\"first_triangle\":1,\"triangle_count\":1}");
    free((char *)file.start);
}
END_TEST

static const char *const READABLE[][2] = {
    {GEOMETRY(SIX_CORNERS, ""), "\"triangles\":[[0,1,2],[3,4,5]]"},
    {GEOMETRY(SIX_CORNERS ",\"index\":{\"type\":\"Uint16Array\",\"array\":[5,1,2]}", ""),
     "\"triangles\":[[5,1,2]]"},
    {GEOMETRY(SIX_CORNERS, ",\"groups\":[{\"start\":0,\"count\":6},{\"start\":0,\"count\":6}]"),
     "\"parts\":[]"},
    {GEOMETRY(SIX_CORNERS, ",\"groups\":[{\"start\":1,\"count\":3}]"), "\"parts\":[]"},
    {GEOMETRY("{\"itemSize\":2,\"type\":\"Int8Array\",\"normalized\":true,\"array\":[-128,0,127,0,"
              "0,127]}",
              ""),
     "[[-1,0,0],[1,0,0],[0,1,0]]"},
    {GEOMETRY(SIX_CORNERS ",\"uv\":{\"itemSize\":2,\"array\":[null,1,2,3,4,5,6,7,8,9,0,0]}", ""),
     "\"uv\":[[0,1],[2,3],"},
    {GEOMETRY(SIX_CORNERS, ",\"groups\":[{\"start\":3,\"count\":3,\"materialIndex\":1},"
                           "{\"start\":0,\"count\":3,\"materialIndex\":2}]"),
     "\"parts\":[{\"name\":\"material_2\",\"first_triangle\":0,\"triangle_count\":1},"
     "{\"name\":\"material_1\",\"first_triangle\":1,"},
    {INTERLEAVED("Int16Array", "2", "65535,2,196608"), "[[-1,0,0],[2,0,0],[0,3,0]]"},
    {INTERLEAVED("Float16Array", "2", "48128,15872,939524096"), "[[-1,0,0],[1.5,0,0],[0,0.5,0]]"},
    {GEOMETRY("{\"itemSize\":2,\"type\":\"Float16Array\",\"array\":[0,0,1.5,0,0,0.5]}", ""),
     "[[0,0,0],[1.5,0,0],[0,0.5,0]]"},
    {INTERLEAVED("Float64Array", "2", "0,0,0,0, 0,1072693248,0,0, 0,0,0,1073741824"),
     "[[0,0,0],[1,0,0],[0,2,0]]"},
};

START_TEST(attributes_are_read_as_three_reads_them) {
    must_read_as(READABLE[_i][0], READABLE[_i][1]);
}
END_TEST

static const char *const REFUSED[][2] = {
    {"{\"type\":\"PlaneGeometry\",\"width\":1}", "new BufferGeometry().copy(g)"},
    {"{\"type\":\"PolyhedronGeometry\",\"vertices\":[0,0,0,1,0,0,0,1,0],\"indices\":[0,1,2]}",
     "new BufferGeometry().copy(g)"},
    {"{\"geometries\":[],\"object\":{\"type\":\"Scene\"}}", "mesh.geometry.toJSON()"},
    {"{\"type\":\"BufferGeometry\",\"data\":{\"attributes\":{}}}", "no \"position\""},
    {GEOMETRY(PLAIN("0,0,0,1"), ""), "multiple of its itemSize"},
    {GEOMETRY(PLAIN("0,0,0,1,0,0"), ""), "multiple of 3"},
    {GEOMETRY(PLAIN("0,null,0, 1,0,0, 0,1,0"), ""), "NaN"},
    {GEOMETRY(SIX_CORNERS ",\"uv\":{\"itemSize\":2,\"array\":[0,\"1\"]}", ""), "a number belongs"},
    {GEOMETRY("[0,0,0]", ""), "itemSize"},
    {GEOMETRY(SIX_CORNERS, ",\"index\":{\"array\":[0,1,6]}"), "below 6"},
    {GEOMETRY(SIX_CORNERS ",\"uv\":{\"itemSize\":2,\"array\":[0,0]}", ""), "1 items for 6"},
    {GEOMETRY("{\"itemSize\":3,\"data\":\"a\",\"offset\":0}", ""), "no buffer"},
    {INTERLEAVED("Int16Array", "1", "0"), "stride"},
    {INTERLEAVED("Int16Array", "2", "-1"), "unsigned 32-bit"},
    {INTERLEAVED("Float32Array", "2", "4294967295,0,0,0,0,0"), "not finite"},
};

START_TEST(a_refusal_names_the_mend) {
    must_refuse(REFUSED[_i][0], SV_INVALID_MESH, 1, REFUSED[_i][1]);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, each_sample_is_the_panel, SAMPLES);
    ADD_TABLE_TEST(tests, attributes_are_read_as_three_reads_them, READABLE);
    ADD_TABLE_TEST(tests, a_refusal_names_the_mend, REFUSED);
}
