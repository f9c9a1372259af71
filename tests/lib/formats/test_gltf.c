/* The glTF and GLB reader. */
#include "formats/text/ascii.h"
#include "geometry/base/vector.h"
#include "support/mesh_files.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

/* Each holds a square from (0, 0) to (2, 2) that faces +z, with UVs of half its positions. */
static const char *const SAMPLES[] = {"patch.glb",
                                      "patch_sparse.gltf",
                                      "patch_rigged.gltf",
                                      "patch_draco_rigged.glb",
                                      "patch_draco.glb",
                                      "patch_draco_sequential.glb",
                                      "patch_draco_fallback.gltf",
                                      "patch_meshopt.glb"};

static sv_mesh_data must_read(sv_span file) {
    sv_mesh_data data;
    sv_error error;
    REQUIRE(read_exactly(file, NULL, &data, &error) == SV_OK, "%s", error.message);
    return data;
}

static sv_error must_fail(sv_span file, sv_status status, const char *words) {
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(read_exactly(file, NULL, &data, &error), status);
    REQUIRE(strstr(error.message, words) != NULL, "no \"%s\" in: %s", words, error.message);
    REQUIRE(status != SV_INVALID_MESH || error.offset >= 0, "no offset: %s", error.message);
    return error;
}

static sv_vec3 corner_of(const sv_mesh_data *data, uint32_t triangle, int corner) {
    return data->vertices[data->triangles[triangle].v[corner]];
}

START_TEST(every_sample_is_the_same_square) {
    sv_span file = load_sample(SAMPLES[_i]);
    sv_mesh_data data = must_read(file);
    ck_assert_uint_eq(data.vertex_count, 4);
    ck_assert_uint_eq(data.triangle_count, 2);
    ck_assert_str_eq(data.parts[0].name, "patch");
    const sv_triangle *uv_triangles = data.uv_triangles ? data.uv_triangles : data.triangles;
    for (uint32_t i = 0; i < 2; i++) {
        sv_vec3 a = corner_of(&data, i, 0);
        sv_vec3 normal =
            vec3_cross(vec3_sub(corner_of(&data, i, 1), a), vec3_sub(corner_of(&data, i, 2), a));
        ASSERT_VEC3(normal, 0, 0, 4, 1e-6);
        for (int corner = 0; corner < 3; corner++) {
            sv_vec2 uv = data.uvs[uv_triangles[i].v[corner]];
            ASSERT_VEC3(corner_of(&data, i, corner), 2 * uv.x, 2 * uv.y, 0, 1e-6);
        }
    }
    sv_mesh_data_free(&data);
    free((char *)file.start);
}
END_TEST

START_TEST(a_truncated_sample_is_refused_with_an_offset) {
    sv_span file = load_sample(SAMPLES[_i]);
    for (size_t size = 4; size < file.size - 1; size += 7) {
        must_fail((sv_span){file.start, size}, SV_INVALID_MESH, "");
    }
    free((char *)file.start);
}
END_TEST

/* Overwrites the bytes at `distance` from the first `mark`. */
typedef struct damage {
    const char *sample, *mark;
    size_t distance;
    const char *bytes, *words;
} damage;

static const damage DAMAGES[] = {
    {"patch.glb", "glTF", 4, "\1", "glTF 1.0"},
    {"patch.glb", "glTF", 15, "\x7F", "past the end"},
    {"patch.glb", "\"count\":4", 8, "5", "need 92 bytes"},
    {"patch.glb", "\"byteLength\":12", 13, "99", "ends at byte 179"},
    {"patch_sparse.gltf", "\"count\": 4", 9, "3", "sparse"},
    {"patch_sparse.gltf", "base64,", 9, "!", "base64"},
    {"patch_sparse.gltf", "data:", 0, "file:", "export as GLB"},
    {"patch_draco.glb", "DRACO", 5, "\3", "Draco codec version"},
    {"patch_draco.glb", "DRACO", 13, "\xFF\xFF\xFF\x7F", "declares more"},
    {"patch_draco_sequential.glb", "DRACO", 11, "\xFF\xFF\xFF\x7F", "declares more"},
    {"patch_draco.glb", "DRACO", 0, "X", "Draco data is damaged"},
    {"patch_draco.glb", "DRACO", 107, "\x7F", "Draco data is damaged"}, /* 2 billion orientations */
    {"patch_draco.glb", "DRACO", 47, "\x08", "Draco data is damaged"},  /* no such predictor */
    {"patch_draco.glb", "DRACO", 48, "\x40", "Draco data is damaged"},  /* no such transform */
    {"patch_meshopt.glb", "BIN", 4, "\xA7", "meshopt codec version 7"},
    {"patch_meshopt.glb", "BIN", 4, "\x10", "meshopt data is damaged"},
    {"patch_meshopt.glb", "\"byteStride\":2", 13, "3", "do not go together"},
};

START_TEST(damage_is_named) {
    const damage *row = &DAMAGES[_i];
    sv_span file = load_sample(row->sample);
    char *at = memmem(file.start, file.size, row->mark, strlen(row->mark));
    REQUIRE(at != NULL, "no %s in the sample", row->mark);
    for (size_t i = 0; row->bytes[i] != '\0'; i++) {
        at[row->distance + i] = row->bytes[i];
    }
    must_fail(file, SV_INVALID_MESH, row->words);
    free((char *)file.start);
}
END_TEST

/* The buffer holds the points (0,0,0), (1,0,0), (0,1,0) and (1,1,0), then the bytes 0, 1, 2, 9.
 * Accessors: 0 three points, 1 four points, 2 good indices, 3 bad indices, 4 and 5 zeros, 6 UVs. */
static const char GEOMETRY[] =
    "'buffers':[{'uri':'data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8A"
    "AAAAAAECCQ\\u003d='},{'uri':'animation.bin'}],"
    "'bufferViews':[{'buffer':0,'byteLength':52},{'buffer':1,'byteLength':8}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
    "{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
    "{'bufferView':0,'byteOffset':48,'componentType':5121,'type':'SCALAR','count':3},"
    "{'bufferView':0,'byteOffset':49,'componentType':5121,'type':'SCALAR','count':3},"
    "{'componentType':5126,'type':'VEC3','count':60000},"
    "{'componentType':5126,'type':'VEC3','count':3000000000},"
    "{'bufferView':0,'byteOffset':46,'componentType':5121,'type':'VEC2','count':3}]";

#define MESH_OF(primitives) "'meshes':[{'name':'piece','primitives':[" primitives "]}]"
#define TRIANGLE MESH_OF("{'attributes':{'POSITION':0}}")
#define INSTANCED(accessor)                                                                        \
    "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':" #accessor "}}}"

/* A file of GEOMETRY and these members, whose single quotes become double. */
static sv_span file_with(const char *members) {
    size_t capacity = strlen(members) + sizeof GEOMETRY + 3;
    char *text = must_allocate(capacity, 1);
    snprintf(text, capacity, "{%s,%s}", members, GEOMETRY);
    for (char *at = text; *at != '\0'; at++) {
        *at = (char)(*at == '\'' ? '"' : *at);
    }
    return span_of(text);
}

static const struct {
    const char *members;
    uint32_t vertex_count, triangle_count;
    sv_vec3 last_triangle[3];
    const char *last_part;
} SCENES[] = {
    {TRIANGLE, 3, 1, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, "piece"},
    {"'extensionsRequired':['KHR_texture_basisu','KHR_lights_punctual']," TRIANGLE,
     3,
     1,
     {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
     "piece"},
    {MESH_OF("{'mode':5,'attributes':{'POSITION':1}}"),
     4,
     2,
     {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
     "piece"},
    {MESH_OF("{'mode':6,'attributes':{'POSITION':1}},{'mode':1,'attributes':{'POSITION':1}}"),
     4,
     2,
     {{0, 1, 0}, {1, 1, 0}, {0, 0, 0}},
     "piece"},
    {MESH_OF("{'indices':2,'attributes':{'POSITION':1}},{'indices':2,'attributes':{'POSITION':1}}"),
     4,
     2,
     {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
     "piece"},
    {"'nodes':[{'mesh':0,'name':'l\\u00e9','scale':[-2,1,1]}]," TRIANGLE,
     3,
     1,
     {{0, 0, 0}, {0, 1, 0}, {-2, 0, 0}},
     "l\xC3\xA9"},
    {"'nodes':[{'mesh':0,'scale':[-1,1,1]},{'children':[0],'scale':[1,-1,1]}]," TRIANGLE,
     3,
     1,
     {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}},
     "piece"},
    {"'nodes':[{'mesh':0,'scale':[0,0,0],'translation':[1,2,3]}]," TRIANGLE,
     3,
     1,
     {{1, 2, 3}, {1, 2, 3}, {1, 2, 3}},
     "piece"},
    {"'nodes':[{'children':[1],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,5,6,7,1]},"
     "{'mesh':0,'rotation':[0,0,0.7071,0.7071],'scale':[2,1,1]}]," TRIANGLE,
     3,
     1,
     {{5, 6, 7}, {5, 8, 7}, {4, 6, 7}},
     "piece"},
    {"'scene':1,'scenes':[{},{'nodes':[2,0]}],'nodes':[{'mesh':0,'name':'last'},"
     "{'mesh':0},{'mesh':0,'children':[1]},{'mesh':0}]," TRIANGLE,
     9,
     3,
     {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
     "last"},
    {"'nodes':[{'mesh':0,'scale':[2,2,2]," INSTANCED(1) "}]," TRIANGLE,
     12,
     4,
     {{2, 2, 0}, {4, 2, 0}, {2, 4, 0}},
     "piece"},
};

START_TEST(a_scene_is_placed_and_numbered) {
    sv_span file = file_with(SCENES[_i].members);
    sv_mesh_data data = must_read(file);
    ck_assert_uint_eq(data.vertex_count, SCENES[_i].vertex_count);
    ck_assert_uint_eq(data.triangle_count, SCENES[_i].triangle_count);
    for (int corner = 0; corner < 3; corner++) {
        sv_vec3 wanted = SCENES[_i].last_triangle[corner];
        ASSERT_VEC3(corner_of(&data, data.triangle_count - 1, corner), wanted.x, wanted.y, wanted.z,
                    1e-12);
    }
    ck_assert_str_eq(data.parts[data.part_count - 1].name, SCENES[_i].last_part);
    sv_mesh_data_free(&data);
    free((char *)file.start);
}
END_TEST

#define TEXTURE(scale) "{'index':0,'extensions':{'KHR_texture_transform':{'scale':[" scale "]}}}"

/* The last vertex has the stored UV (2, 9). */
static const struct {
    const char *material;
    sv_vec2 last_uv;
} QUANTISED_UVS[] = {
    {"", {2, -8}},
    {"'pbrMetallicRoughness':{'baseColorTexture':" TEXTURE("0.25,0.125") "}", {0.5, -0.125}},
    {"'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},'normalTexture':" TEXTURE("20,20"),
     {2, -8}},
    {"'occlusionTexture':{'index':0,'texCoord':1},'normalTexture':" TEXTURE("2,2"), {4, -17}},
    {"'extensions':{'KHR_materials_unlit':{},'KHR_materials_sheen':{'sheenColorFactor':[1,1,1],"
     "'sheenColorTexture':" TEXTURE("0.5,1") "}}",
     {1, -8}},
};

START_TEST(quantised_uvs_take_the_range_of_the_leading_texture) {
    char members[600];
    snprintf(members, sizeof members,
             "'extensionsUsed':['KHR_mesh_quantization'],'materials':[{%s}]," MESH_OF(
                 "{'material':0,'attributes':{'POSITION':0,'TEXCOORD_0':6}}"),
             QUANTISED_UVS[_i].material);
    sv_span file = file_with(members);
    sv_mesh_data data = must_read(file);
    ck_assert_double_eq(data.uvs[2].x, QUANTISED_UVS[_i].last_uv.x);
    ck_assert_double_eq(data.uvs[2].y, QUANTISED_UVS[_i].last_uv.y);
    sv_mesh_data_free(&data);
    free((char *)file.start);
}
END_TEST

START_TEST(a_file_without_names_has_no_parts) {
    sv_span file = file_with("'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]");
    sv_mesh_data data = must_read(file);
    ck_assert_uint_eq(data.part_count, 0);
    sv_mesh_data_free(&data);
    free((char *)file.start);
}
END_TEST

static const struct {
    const char *members;
    sv_status status;
    const char *words;
} REFUSALS[] = {
    {"'asset':{'version':'1.0'}", SV_INVALID_MESH, "glTF 1.0"},
    {"'meshes':{'box':{}}", SV_INVALID_MESH, "glTF 1.0"},
    {"'extensionsRequired':['ACME_packing']," TRIANGLE, SV_INVALID_MESH, "ACME_packing"},
    {"'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'children':[0]}]", SV_INVALID_MESH,
     "cycle"},
    {"'nodes':[{'mesh':1}]," TRIANGLE, SV_INVALID_MESH, "meshes[1]"},
    {"'nodes':[{'mesh':0,'scale':[1,5,1,1]}]," TRIANGLE, SV_INVALID_MESH, "decimal commas"},
    {MESH_OF("{'indices':3,'attributes':{'POSITION':1}}"), SV_INVALID_MESH, "index 9"},
    {MESH_OF("{'attributes':{'POSITION':1}}"), SV_INVALID_MESH, "multiple of 3"},
    {MESH_OF("{'attributes':{'POSITION':2}}"), SV_INVALID_MESH, "wrong type"},
    {MESH_OF("{'attributes':{'POSITION':5}}"), SV_INVALID_MESH, "no bufferView"},
    {"'nodes':[{'mesh':0," INSTANCED(4) "}]," MESH_OF("{'attributes':{'POSITION':4}}"),
     SV_TOO_LARGE, "triangles"},
};

START_TEST(a_bad_scene_is_refused) {
    sv_span file = file_with(REFUSALS[_i].members);
    sv_error error = must_fail(file, REFUSALS[_i].status, REFUSALS[_i].words);
    ck_assert_int_eq(error.line, REFUSALS[_i].status == SV_INVALID_MESH ? 1 : -1);
    free((char *)file.start);
}
END_TEST

/* A chain of nodes that ends in a triangle. Each names the next once, or twice. */
static sv_span chain_of(unsigned depth, bool doubled) {
    size_t capacity = (size_t)depth * 40 + 200;
    char *members = must_allocate(capacity, 1);
    size_t size = (size_t)snprintf(members, capacity, "'nodes':[");
    for (unsigned i = 1; i <= depth; i++) {
        size +=
            (size_t)(doubled
                         ? snprintf(members + size, capacity - size, "{'children':[%u,%u]},", i, i)
                         : snprintf(members + size, capacity - size, "{'children':[%u]},", i));
    }
    snprintf(members + size, capacity - size, "{'mesh':0}]," TRIANGLE);
    sv_span file = file_with(members);
    free(members);
    return file;
}

START_TEST(deep_and_shared_trees_stay_within_bounds) {
    sv_span files[] = {chain_of(100000, false), chain_of(3, true), chain_of(60, true)};
    for (size_t i = 0; i < 2; i++) {
        sv_mesh_data data = must_read(files[i]);
        ck_assert_uint_eq(data.triangle_count, i == 0 ? 1 : 8);
        sv_mesh_data_free(&data);
    }
    must_fail(files[2], SV_TOO_LARGE, "several parents");
    for (size_t i = 0; i < 3; i++) {
        free((char *)files[i].start);
    }
}
END_TEST

START_TEST(other_json_with_an_asset_is_not_gltf) {
    must_read_as("{\"asset\":{},\"vertices\":[0,0,0,1,0,0,0,1,0],\"triangles\":[0,1,2]}",
                 "[0,1,2]");
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, every_sample_is_the_same_square, SAMPLES);
    ADD_TABLE_TEST(tests, a_truncated_sample_is_refused_with_an_offset, SAMPLES);
    ADD_TABLE_TEST(tests, damage_is_named, DAMAGES);
    ADD_TABLE_TEST(tests, a_scene_is_placed_and_numbered, SCENES);
    ADD_TABLE_TEST(tests, a_bad_scene_is_refused, REFUSALS);
    ADD_TABLE_TEST(tests, quantised_uvs_take_the_range_of_the_leading_texture, QUANTISED_UVS);
    tcase_add_test(tests, a_file_without_names_has_no_parts);
    tcase_add_test(tests, deep_and_shared_trees_stay_within_bounds);
    tcase_add_test(tests, other_json_with_an_asset_is_not_gltf);
}
