/* The table of formats, and the public functions that go through it. */
#include "formats/codec/codec.h"
#include "formats/read/invalid_vertices.h"
#include "formats/text/ascii.h"
#include "formats/text/decimal_marks.h"
#include "geometry/base/job.h"

typedef struct format_entry {
    sv_format format;
    const char *name;
    sv_detector *detect;
    sv_reader *read;
    sv_writer *write; /* NULL when there is none */
} format_entry;

/* In the order of detection. A binary STL may start with any other format's signature, so it is
 * first. OBJ has no signature, so it is last. */
static const format_entry FORMATS[] = {
    {SV_FORMAT_STL, "stl", sv_stl_detect, sv_stl_read, sv_stl_write},
    {SV_FORMAT_PLY, "ply", sv_ply_detect, sv_ply_read, sv_ply_write},
    {SV_FORMAT_OFF, "off", sv_off_detect, sv_off_read, NULL},
    {SV_FORMAT_GLB, "glb", sv_glb_detect, sv_gltf_read, sv_glb_write},
    {SV_FORMAT_GLTF, "gltf", sv_gltf_detect, sv_gltf_read, NULL}, /* before any other JSON */
    {SV_FORMAT_JSON, "json", sv_json_detect, sv_json_read, sv_json_write},
    {SV_FORMAT_OBJ, "obj", sv_obj_detect, sv_obj_read, sv_obj_write},
};

enum {
    FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS,
    USUAL_BYTES_PER_STEP = 24, /* of a file, for each vertex or triangle */
};

static const format_entry *entry_of(sv_format format) {
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (FORMATS[i].format == format) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

const char *sv_format_name(sv_format format) {
    const format_entry *entry = entry_of(format);
    return entry != NULL ? entry->name : "unknown";
}

sv_format sv_format_from_name(const char *name) {
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (span_is_keyword(span_of(name), FORMATS[i].name)) {
            return FORMATS[i].format;
        }
    }
    return SV_FORMAT_UNKNOWN;
}

typedef struct name_list {
    char text[100];
} name_list;

static name_list format_names(bool writable_only) {
    name_list names = {{0}};
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (!writable_only || FORMATS[i].write != NULL) {
            size_t used = strlen(names.text);
            snprintf(names.text + used, sizeof names.text - used, "%s%s", used > 0 ? ", " : "",
                     FORMATS[i].name);
        }
    }
    return names;
}

static sv_status detect(const sv_source *source, sv_format *format) {
    sv_status status = sv_stl_detect(source) ? SV_OK : sv_refuse_foreign(source);
    if (status != SV_OK) {
        return status;
    }
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (FORMATS[i].detect(source)) {
            *format = FORMATS[i].format;
            return SV_OK;
        }
    }
    name_list names = format_names(false);
    return SV_FAIL(source->error, SV_UNKNOWN_FORMAT, "%s; send a mesh file in one of: %s",
                   source->bytes.size == 0 ? "the file is empty"
                                           : "the content is in no format that can be read",
                   names.text);
}

sv_status sv_format_detect(const void *bytes, size_t size, sv_format *format, sv_error *error) {
    sv_source source;
    sv_status status = sv_source_open(bytes, size, error, &source);
    if (status == SV_OK) {
        status = detect(&source, format);
        sv_source_close(&source);
    }
    return status;
}

sv_read_options sv_read_default_options(void) {
    return (sv_read_options){
        .format = SV_FORMAT_UNKNOWN, .max_triangles = 20000000, .max_polygon_corners = 10000};
}

/* Runs the reader, and then the checks that need the whole file. */
static sv_status read_mesh(const format_entry *entry, sv_source *source, sv_builder *builder) {
    sv_decimal_marks marks = {0};
    source->marks = &marks;
    sv_status status = entry->read(source, builder);
    source->marks = NULL;
    if (status == SV_OK) {
        status = sv_check_decimal_marks(source, &marks);
    }
    return status == SV_OK ? sv_resolve_invalid_vertices(source, &builder->data) : status;
}

static sv_status read_source(sv_source *source, sv_read_options options, sv_job *job,
                             sv_mesh_data *data) {
    sv_status status =
        options.format == SV_FORMAT_UNKNOWN ? detect(source, &options.format) : SV_OK;
    if (status != SV_OK) {
        return status;
    }
    const format_entry *entry = entry_of(options.format);
    if (entry == NULL) {
        return SV_FAIL(source->error, SV_INVALID_ARGUMENT, "%d is no format", (int)options.format);
    }
    sv_builder builder = sv_builder_start(&options, source->error);
    builder.job = job;
    status = read_mesh(entry, source, &builder);
    if (status == SV_OK) {
        status = sv_builder_finish(&builder, data);
    }
    sv_builder_clear(&builder);
    /* A reader that tries a file in two ways keeps the error of the first. */
    return job_continues(job) ? status : job_fail(job, source->error);
}

sv_status sv_read_with_job(const void *bytes, size_t size, const sv_read_options *options,
                           sv_job *job, sv_mesh_data *data, sv_error *error) {
    *data = (sv_mesh_data){0};
    job_start(job);
    if (!job_begin_stage(job, SV_PHASE_READING, 1, size / USUAL_BYTES_PER_STEP)) {
        return job_fail(job, error);
    }
    sv_source source;
    sv_status status = sv_source_open(bytes, size, error, &source);
    if (status == SV_OK) {
        status =
            read_source(&source, options != NULL ? *options : sv_read_default_options(), job, data);
        sv_source_close(&source);
    }
    return status;
}

sv_status sv_read(const void *bytes, size_t size, const sv_read_options *options,
                  sv_mesh_data *data, sv_error *error) {
    return sv_read_with_job(bytes, size, options, NULL, data, error);
}

static sv_status find_writer(sv_format format, sv_writer **writer, sv_error *error) {
    const format_entry *entry = entry_of(format);
    if (entry == NULL || entry->write == NULL) {
        name_list names = format_names(true);
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "there is no export as %s; choose one of: %s",
                       sv_format_name(format), names.text);
    }
    *writer = entry->write;
    return SV_OK;
}

static sv_status run_writer(sv_writer *writer, const sv_export *export, sv_job *job, sv_sink sink,
                            sv_error *error) {
    uint64_t steps = (uint64_t) export->data.vertex_count + export->data.triangle_count;
    if (!job_begin_stage(job, SV_PHASE_WRITING, 1, steps)) {
        return job_fail(job, error);
    }
    sv_output output = {.sink = sink, .job = job};
    sv_status status = writer(export, &output, error);
    if (status != SV_OK || sv_output_flush(&output)) {
        return status;
    }
    if (!job_continues(job)) {
        return job_fail(job, error);
    }
    return SV_FAIL(error, SV_WRITE_FAILED, "the export could not be written to its end");
}

sv_status sv_write(const sv_mesh_data *data, sv_format format, sv_sink sink, sv_error *error) {
    sv_writer *writer = NULL;
    sv_status status = find_writer(format, &writer, error);
    if (status != SV_OK) {
        return status;
    }
    return run_writer(writer, &(sv_export){.data = *data}, NULL, sink, error);
}

sv_status sv_write_mesh(const sv_mesh *mesh, sv_format format, const sv_write_options *options,
                        sv_job *job, sv_sink sink, sv_error *error) {
    sv_writer *writer = NULL;
    sv_status status = find_writer(format, &writer, error);
    if (status != SV_OK) {
        return status;
    }
    job_start(job);
    sv_export export;
    status = sv_export_prepare(mesh, format, options, job, &export, error);
    if (status == SV_OK) {
        status = run_writer(writer, &export, job, sink, error);
    }
    sv_export_free(&export);
    return status;
}
