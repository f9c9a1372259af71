/* The options of an export, and applying them to a mesh. */
#include "formats/write/export.h"

#include "formats/write/normals.h"
#include "geometry/base/job.h"
#include "geometry/base/vector.h"

#include <stdlib.h>

struct sv_write_options {
    double scale;
    sv_precision precision;
    bool normals;
    bool parts;
};

static const sv_write_options DEFAULT_OPTIONS = {.scale = 1, .parts = true};
static const double PROGRESS_AFTER_NORMALS = 0.5;

sv_status sv_write_options_create(sv_write_options **options, sv_error *error) {
    *options = malloc(sizeof **options);
    if (*options == NULL) {
        return sv_fail_out_of_memory(error);
    }
    **options = DEFAULT_OPTIONS;
    return SV_OK;
}

void sv_write_options_destroy(sv_write_options *options) {
    free(options);
}

void sv_write_options_set_normals(sv_write_options *options, bool normals) {
    options->normals = normals;
}

void sv_write_options_set_scale(sv_write_options *options, double scale) {
    options->scale = scale;
}

void sv_write_options_set_parts(sv_write_options *options, bool parts) {
    options->parts = parts;
}

void sv_write_options_set_precision(sv_write_options *options, sv_precision precision) {
    options->precision = precision;
}

static sv_status check_options(const sv_write_options *options, sv_format format, sv_error *error) {
    if (!isfinite(options->scale) || options->scale <= 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "scale must be a number above 0, not %g",
                       options->scale);
    }
    if ((unsigned)options->precision > SV_PRECISION_DOUBLE) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "%d is no precision", (int)options->precision);
    }
    bool holds_only_floats = format == SV_FORMAT_STL || format == SV_FORMAT_GLB;
    if (options->precision == SV_PRECISION_DOUBLE && holds_only_floats) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "precision cannot be double in STL or GLB, which hold 32-bit floats; "
                       "export the mesh as ply, obj or json");
    }
    return SV_OK;
}

static sv_status scale_vertices(sv_export *export, double scale, sv_error *error) {
    sv_mesh_data *data = &export->data;
    export->scaled_vertices = calloc(data->vertex_count, sizeof *export->scaled_vertices);
    if (export->scaled_vertices == NULL) {
        return sv_fail_out_of_memory(error);
    }
    double largest = 0;
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        sv_vec3 vertex = data->vertices[i];
        largest = fmax(fmax(largest, fabs(vertex.x)), fmax(fabs(vertex.y), fabs(vertex.z)));
        export->scaled_vertices[i] = vec3_scale(vertex, scale);
    }
    if (largest > 0 && !isnormal(largest * scale)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "scale %g takes the mesh's largest coordinate, %g, out of a double's range",
                       scale, largest);
    }
    data->vertices = export->scaled_vertices;
    return SV_OK;
}

sv_status sv_export_prepare(const sv_mesh *mesh, sv_format format, const sv_write_options *options,
                            sv_job *job, sv_export *export, sv_error *error) {
    options = options != NULL ? options : &DEFAULT_OPTIONS;
    *export = (sv_export){.data = *sv_mesh_get_data(mesh), .precision = options->precision};
    if (!options->parts) {
        export->data.parts = NULL;
        export->data.part_count = 0;
    }
    sv_status status = check_options(options, format, error);
    if (status == SV_OK && options->scale != 1) {
        status = scale_vertices(export, options->scale, error);
    }
    if (status != SV_OK || !options->normals || format == SV_FORMAT_STL) {
        return status;
    }
    uint64_t steps = 2 * (uint64_t) export->data.triangle_count;
    if (!job_begin_stage(job, SV_PHASE_WRITING, PROGRESS_AFTER_NORMALS, steps)) {
        return job_fail(job, error);
    }
    return sv_smooth_normals(mesh, job, &export->normals, error);
}

void sv_export_free(sv_export *export) {
    free(export->normals);
    free(export->scaled_vertices);
    *export = (sv_export){0};
}
