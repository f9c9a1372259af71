#include "support/mesh_files.h"

#include "formats/text/ascii.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_SAMPLE_SIZE = 64 * 1024
};

sv_span load_sample(const char *name) {
    char path[200];
    snprintf(path, sizeof path, "tests/samples/%s", name);
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL, "cannot open %s; run the tests from the project's root", path);
    char *bytes = must_allocate(MAX_SAMPLE_SIZE + 1, 1);
    size_t size = fread(bytes, 1, MAX_SAMPLE_SIZE, file);
    fclose(file);
    REQUIRE(size < MAX_SAMPLE_SIZE, "%s is too large for a sample", path);
    return (sv_span){bytes, size};
}

sv_status read_exactly(sv_span file, const sv_read_options *options, sv_mesh_data *data,
                       sv_error *error) {
    char *copy = must_allocate(file.size > 0 ? file.size : 1, 1);
    memcpy(copy, file.start, file.size);
    sv_status status = sv_read(copy, file.size, options, data, error);
    free(copy);
    return status;
}

static bool write_to_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

sv_span must_write(const sv_mesh_data *data, sv_format format) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    sv_error error;
    sv_status status = sv_write(data, format, (sv_sink){write_to_stream, stream}, &error);
    fclose(stream);
    REQUIRE(status == SV_OK, "%s", error.message);
    return (sv_span){bytes, size};
}

char *json_of_file(sv_span file) {
    sv_mesh_data data;
    sv_error error;
    REQUIRE(read_exactly(file, NULL, &data, &error) == SV_OK, "%s, in %.*s", error.message,
            (int)(file.size < 300 ? file.size : 300), file.start);
    sv_span json = must_write(&data, SV_FORMAT_JSON);
    sv_mesh_data_free(&data);
    return (char *)json.start;
}

void must_read_as(const char *file, const char *wanted) {
    char *json = json_of_file(span_of(file));
    REQUIRE(strstr(json, wanted) != NULL, "%.300s gave %.900s, without %s", file, json, wanted);
    free(json);
}

void must_refuse(const char *file, sv_status status, int64_t line, const char *words) {
    sv_mesh_data data;
    sv_error error = {0};
    sv_status found = read_exactly(span_of(file), NULL, &data, &error);
    REQUIRE(found == status && error.status == status && error.line == line &&
                strstr(error.message, words) != NULL,
            "%.300s gave status %d at line %d: %s", file, found, (int)error.line, error.message);
    ck_assert_uint_eq(sv_utf8_valid_prefix(span_of(error.message)), strlen(error.message));
}
