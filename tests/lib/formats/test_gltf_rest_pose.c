/* Skins, morph targets, and what a glTF file may require. tests/http/meshes/check_rest_pose.js
 * compares ordinary rigs with three.js; these are the cases that three.js does not decide. */
#include "support/mesh_files.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Accessors: 0 a triangle, 1 and 2 joint 0 and joint 1, 3 weights of 1, 4 UVs, 5 one matrix of
 * zeros, 6 too few positions, and 7 many positions. Apostrophes stand for quotes. */
#define BYTES(offset, type)                                                                        \
    "{'bufferView':0,'byteOffset':" #offset ",'componentType':5121,'count':3,'type':'" type "'},"
#define ZEROS(count, type) "{'componentType':5126,'count':" #count ",'type':'" type "'}"
static const char DATA[] =
    "'buffers':[{'byteLength':33,'uri':'data:,%00%00%00%01%00%00%00%01%00"
    "%00%00%00%00%00%00%00%00%00%00%00%00%01%00%00%00%01%00%00%00%01%00%00%00'}],"
    "'bufferViews':[{'buffer':0,'byteLength':33}],'accessors':[" BYTES(0, "VEC3") BYTES(9, "VEC4")
        BYTES(21, "VEC4") BYTES(21, "VEC4") BYTES(3, "VEC2")
            ZEROS(1, "MAT4") "," ZEROS(2, "VEC3") "," ZEROS(60000, "VEC3") "]";

#define MESH(attributes, more)                                                                     \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" more "}]}]"
#define ON_JOINT_0 MESH(",'JOINTS_0':1,'WEIGHTS_0':3", "")
#define RIG(nodes, skin)                                                                           \
    "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'skin':0,'scale':[-7,7,7]}," nodes                \
    "],'skins':[{" skin "}],"
#define WEIGHTS(list) "'nodes':[{'mesh':0,'weights':[" list "]}],"

static char *document(const char *members) {
    size_t size = sizeof DATA + strlen(members) + 3;
    char *text = must_allocate(size, 1);
    snprintf(text, size, "{%s,%s}", DATA, members);
    for (char *at = strchr(text, '\''); at != NULL; at = strchr(at, '\'')) {
        *at = '"';
    }
    return text;
}

static const char *const READABLE[][2] = {
    /* A joint outside the scene, under a parent. The mesh's own node neither moves nor mirrors. */
    {RIG("{'translation':[1,0,0]},{'scale':[2,2,2],'children':[1]}", "'joints':[1]") ON_JOINT_0,
     "[[2,0,0],[4,0,0],[2,2,0]],\"triangles\":[[0,1,2]]"},
    {RIG("{'scale':[1,1,-1]}", "'joints':[1]") ON_JOINT_0, "\"triangles\":[[0,2,1]]"},
    {RIG("{},{'translation':[0,0,4]}", "'joints':[1,2]")
         MESH(",'JOINTS_0':1,'WEIGHTS_0':3,'JOINTS_1':2,'WEIGHTS_1':3", ""),
     "[[0,0,2],[1,0,2],[0,1,2]]"},
    {RIG("{}", "'joints':[1]") MESH("", ""), "[-7,0,0],[0,7,0]]"},
    {WEIGHTS("2") MESH(",'TEXCOORD_0':4", ",'targets':[{'TEXCOORD_0':4}]"),
     "\"uv\":[[3,1],[0,1],[3,1]]"},
    {WEIGHTS("1,0") MESH("", ",'targets':[{'POSITION':0},{'POSITION':99}]"), "[2,0,0],[0,2,0]]"},
    /* Primitives over the same positions, of which only one is morphed. */
    {WEIGHTS("1") MESH("", ",'targets':[{'POSITION':0}]},{'attributes':{'POSITION':0}"),
     "[0,2,0],[0,0,0],[1,0,0],[0,1,0]]"},
    {"'asset':{'version':'2.1','minVersion':'2.0'}," MESH("", ""), "[[0,1,2]]"},
};

START_TEST(the_rest_pose_is_read) {
    char *text = document(READABLE[_i][0]);
    must_read_as(text, READABLE[_i][1]);
    free(text);
}
END_TEST

static void must_fail(const char *members, sv_status status, const char *words) {
    char *text = document(members);
    sv_read_options options = sv_read_default_options();
    options.max_triangles = 100000;
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(sv_read(text, strlen(text), &options, &data, &error), status);
    REQUIRE(strstr(error.message, words) != NULL, "no \"%s\" in: %s", words, error.message);
    free(text);
}

static const char *const REFUSED[][2] = {
    {"'nodes':[{'mesh':0,'skin':0}]," ON_JOINT_0, "skins[0]"},
    {RIG("{}", "'joints':[5]") ON_JOINT_0, "nodes[5]"},
    {RIG("{}", "") ON_JOINT_0, "lacks \"joints\""},
    {RIG("{'children':[2]},{'children':[1]}", "'joints':[1]") ON_JOINT_0, "cycle"},
    {RIG("{}", "'joints':[1]") MESH(",'JOINTS_0':2,'WEIGHTS_0':3", ""), "bound to joint 1"},
    {RIG("{}", "'joints':[1]") MESH(",'JOINTS_0':1", ""), "only one of JOINTS_0"},
    {RIG("{},{}", "'joints':[1,2],'inverseBindMatrices':5") ON_JOINT_0, "matrices for 2 joints"},
    {RIG("{}", "'joints':[1],'inverseBindMatrices':0") ON_JOINT_0, "wrong type"},
    {WEIGHTS("0,5") MESH("", ",'targets':[{'POSITION':0}]"), "decimal commas"},
    {WEIGHTS("1") MESH("", ",'targets':[{},{}]"), "fewer weights"},
    {WEIGHTS("1") MESH("", ",'targets':[{'POSITION':6}]"), "2 morph displacements for 3"},
    {"'extensionsRequired':['ACME_lightweight_mesh']," MESH("", ""), "ACME_lightweight_mesh"},
    {"'extensionsRequired':['KHR_lights_punctual2']," MESH("", ""), "KHR_lights_punctual2"},
    {"'asset':{'version':'2.1','minVersion':'2.1'}," MESH("", ""), "minVersion"},
};

START_TEST(a_fault_is_named) {
    must_fail(REFUSED[_i][0], SV_INVALID_MESH, REFUSED[_i][1]);
}
END_TEST

START_TEST(targets_that_repeat_one_accessor_are_limited) {
    const int count = 1000;
    char *members = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&members, &size);
    fputs("'meshes':[{'primitives':[{'attributes':{'POSITION':7},'targets':[{}", file);
    for (int i = 0; i < count; i++) {
        fputs(",{'POSITION':7}", file);
    }
    fputs("]}],'weights':[1", file);
    for (int i = 0; i < count; i++) {
        fputs(",1", file);
    }
    fputs("]}]", file);
    fclose(file);
    must_fail(members, SV_TOO_LARGE, "morph targets");
    free(members);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, the_rest_pose_is_read, READABLE);
    ADD_TABLE_TEST(tests, a_fault_is_named, REFUSED);
    tcase_add_test(tests, targets_that_repeat_one_accessor_are_limited);
}
