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

bool handle_mesh_export(call *call) {
    const char *name = EXPORT_NAMES[query_keyword(call, "format", EXPORT_NAMES)];
    if (!call_ok(call) || caching_answered_for_mesh(call)) {
        return call_ok(call);
    }
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    if (mesh == NULL || !call_expect_work(call, (uint64_t)mesh->record.triangle_count +
                                                    mesh->record.vertex_count)) {
        return false;
    }
    sv_format format = sv_format_from_name(name);
    call->response->content_type = CONTENT_TYPES[format];
    if (format != SV_FORMAT_JSON) {
        suggest_file_name(call, mesh->record.id, name);
    }
    sv_error error;
    sv_status status = sv_write(sv_mesh_get_data(mesh->geometry), format,
                                (sv_sink){write_to_buffer, call->out}, &error);
    return library_succeeded(call->fault, status, &error);
}
