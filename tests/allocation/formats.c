#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/mesh_files.h"
#include "support/shapes.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sv_status read_file(const void *input, digest *answer, sv_error *error) {
    const sv_span *file = input;
    sv_mesh_data data;
    sv_status status = sv_read(file->start, file->size, NULL, &data, error);
    if (status == SV_OK) {
        digest_add_mesh_data(answer, &data);
        sv_mesh_data_free(&data);
    }
    return status;
}

typedef struct export {
    sv_mesh_data data;
    sv_mesh *mesh;
    sv_format format;
}
export;

static bool write_to_digest(void *answer, const void *bytes, size_t size) {
    digest_add(answer, bytes, size, 1);
    return true;
}

static sv_status write_file(const void *input, digest *answer, sv_error *error) {
    const export *wanted = input;
    return sv_write(&wanted->data, wanted->format, (sv_sink){write_to_digest, answer}, error);
}

static sv_status write_with_options(const void *input, digest *answer, sv_error *error) {
    const export *wanted = input;
    sv_write_options *options = NULL;
    sv_status status = sv_write_options_create(&options, error);
    if (status == SV_OK) {
        sv_write_options_set_normals(options, true);
        sv_write_options_set_scale(options, 2);
        sv_sink sink = {write_to_digest, answer};
        status = sv_write_mesh(wanted->mesh, wanted->format, options, NULL, sink, error);
    }
    sv_write_options_destroy(options);
    return status;
}

static void sweep_reader_and_writers(sv_span file) {
    static const sv_format formats[] = {SV_FORMAT_JSON, SV_FORMAT_OBJ, SV_FORMAT_PLY, SV_FORMAT_STL,
                                        SV_FORMAT_GLB};
    sweep(read_file, &file);
    export wanted;
    ck_assert_int_eq(sv_read(file.start, file.size, NULL, &wanted.data, NULL), SV_OK);
    ck_assert_int_eq(sv_mesh_create(&wanted.data, NULL, &wanted.mesh, NULL), SV_OK);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        wanted.format = formats[i];
        sweep(write_file, &wanted);
        sweep(write_with_options, &wanted);
    }
    sv_mesh_destroy(wanted.mesh);
    sv_mesh_data_free(&wanted.data);
}

static int is_sample(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

START_TEST(every_sample) {
    struct dirent **samples = NULL;
    int count = scandir("tests/samples", &samples, is_sample, alphasort);
    ck_assert_int_gt(count, 0);
    for (int i = 0; i < count; i++) {
        sv_span file = load_sample(samples[i]->d_name);
        sweep_reader_and_writers(file);
        free((char *)file.start);
        free(samples[i]);
    }
    free((void *)samples);
}
END_TEST

static const char *const FILES[] = {
    /* parts, a UV seam, and a face without UVs */
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n"
    "o front\nf 1/1 2/2 3/3\no back\nf 1/2 3/1 4/3\nf 2 3 4\n",

    /* a name in Windows-1252 */
    "v 0 0 0\nv 1 0 0\nv 1 1 0\no \xC4rmel\nf 1 2 3\n",

    /* a buffer in percent-encoding, and a material that moves the UVs */
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0,\"name\":\"yoke\"}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},"
    "\"material\":0}]}],"
    "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0,"
    "\"extensions\":{\"KHR_texture_transform\":{\"scale\":[2,2]}}}}}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
    "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC2\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
    "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:,%41AAAAAAAAAAABBBBAAAAAAAAAAAABBBBAAAA\"}]}",
};

START_TEST(what_the_samples_lack) {
    sweep_reader_and_writers((sv_span){FILES[_i], strlen(FILES[_i])});
}
END_TEST

START_TEST(a_file_in_utf16) {
    size_t length = strlen(FILES[0]);
    char *wide = must_allocate(length + 1, 2);
    wide[0] = '\xFF';
    wide[1] = '\xFE';
    for (size_t i = 0; i < length; i++) {
        wide[2 * i + 2] = FILES[0][i];
    }
    sweep(read_file, &(sv_span){wide, 2 * length + 2});
    free(wide);
}
END_TEST

START_TEST(a_large_concave_polygon) {
    const int teeth = 300;
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    for (int i = 0; i < teeth; i++) {
        fprintf(file, "v %d %d 0\n", i, i % 2);
    }
    fprintf(file, "v %d 5 0\nv 0 5 0\nf", teeth);
    for (int i = 1; i <= teeth + 2; i++) {
        fprintf(file, " %d", i);
    }
    fputc('\n', file);
    fclose(file);
    sweep(read_file, &(sv_span){text, size});
    free(text);
}
END_TEST

void add_format_sweeps(TCase *tests) {
    tcase_add_test(tests, every_sample);
    ADD_TABLE_TEST(tests, what_the_samples_lack, FILES);
    tcase_add_test(tests, a_file_in_utf16);
    tcase_add_test(tests, a_large_concave_polygon);
}
