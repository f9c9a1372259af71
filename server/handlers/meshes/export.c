/* A stored mesh as a file. */
#include "handlers/call/caching.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"

#include <selvage/io.h>

#include <stdio.h>

static const char *const EXPORT_NAMES[] = {"json", "obj", "ply", "stl", "glb", NULL};

static const char *const CONTENT_TYPES[] = {
    [SV_FORMAT_JSON] = "application/json",        [SV_FORMAT_OBJ] = "model/obj",
    [SV_FORMAT_PLY] = "application/octet-stream", [SV_FORMAT_STL] = "model/stl",
    [SV_FORMAT_GLB] = "model/gltf-binary",
};

enum {
    NORMALS_WORK_FACTOR = 3, /* of an export with normals, over one without */
};

typedef struct export_query {
    const char *format_name;
    double scale;
    sv_precision precision;
    bool normals;
    bool parts;
} export_query;

static double read_scale(call *call) {
    char text[NAME_SIZE];
    double scale = 1;
    if (query_text(call, "scale", text, sizeof text) &&
        (!text_to_number(text, &scale) || scale <= 0)) {
        fault_set(call->fault, FAULT_INVALID_FIELD,
                  "the query's scale must be a number above 0, not \"%s\"", text);
    }
    return scale;
}

static sv_precision read_precision(call *call) {
    static const char *const names[] = {"single", "double", NULL};
    char text[NAME_SIZE];
    if (!query_text(call, "precision", text, sizeof text)) {
        return SV_PRECISION_DEFAULT;
    }
    return query_keyword(call, "precision", names) == 0 ? SV_PRECISION_SINGLE : SV_PRECISION_DOUBLE;
}

static export_query read_query(call *call) {
    static const char *const false_first[] = {"false", "true", NULL};
    static const char *const true_first[] = {"true", "false", NULL};
    export_query query;
    query.format_name = EXPORT_NAMES[query_keyword(call, "format", EXPORT_NAMES)];
    query.normals = query_keyword(call, "normals", false_first) == 1;
    query.scale = read_scale(call);
    query.parts = query_keyword(call, "parts", true_first) == 0;
    query.precision = read_precision(call);
    return query;
}

static bool answered_from_cache(call *call, const export_query *query) {
    char variant[CACHING_VARIANT_SIZE] = "";
    if (query->normals || !query->parts || query->scale != 1 ||
        query->precision != SV_PRECISION_DEFAULT) {
        snprintf(variant, sizeof variant, "-%d%d%d-%.17g", query->normals, query->parts,
                 (int)query->precision, query->scale);
    }
    return caching_answered_for_mesh_variant(call, variant);
}

static bool write_to_buffer(void *context, const void *bytes, size_t size) {
    buffer *out = context;
    buffer_append(out, bytes, size);
    return !out->failed;
}

static void suggest_file_name(call *call, const char *id, const char *extension) {
    char disposition[64];
    snprintf(disposition, sizeof disposition, "attachment; filename=\"%.12s.%s\"", id, extension);
    response_add_header(call->response, "Content-Disposition", disposition);
}

static bool write_file(call *call, const sv_mesh *mesh, sv_format format,
                       const export_query *query) {
    sv_job *job = call_job(call);
    if (job == NULL) {
        return false;
    }
    sv_error error;
    sv_write_options *options = NULL;
    sv_status status = sv_write_options_create(&options, &error);
    if (status == SV_OK) {
        sv_write_options_set_normals(options, query->normals);
        sv_write_options_set_scale(options, query->scale);
        sv_write_options_set_parts(options, query->parts);
        sv_write_options_set_precision(options, query->precision);
        sv_sink sink = {write_to_buffer, call->out};
        status = sv_write_mesh(mesh, format, options, job, sink, &error);
    }
    sv_write_options_destroy(options);
    return library_succeeded(call->fault, status, &error);
}

bool handle_mesh_export(call *call) {
    export_query query = read_query(call);
    if (!call_ok(call) || answered_from_cache(call, &query)) {
        return call_ok(call);
    }
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    if (mesh == NULL) {
        return false;
    }
    uint64_t work = (uint64_t)mesh->record.triangle_count + mesh->record.vertex_count;
    if (!call_expect_work(call, query.normals ? NORMALS_WORK_FACTOR * work : work)) {
        return false;
    }
    sv_format format = sv_format_from_name(query.format_name);
    call->response->content_type = CONTENT_TYPES[format];
    if (format != SV_FORMAT_JSON) {
        suggest_file_name(call, mesh->record.id, query.format_name);
    }
    return write_file(call, mesh->geometry, format, &query);
}
