/* Fuzzes the reader of the format that this program is named after. Whatever it accepts must build
 * into a mesh, answer a pick, and come back whole from each export. */
#include "base/buffer.h"
#include "fuzz/fuzz.h"

#include <selvage/io.h>
#include <selvage/pick.h>

#include <errno.h>

static const sv_format EXPORTS[] = {SV_FORMAT_JSON, SV_FORMAT_OBJ, SV_FORMAT_PLY, SV_FORMAT_STL,
                                    SV_FORMAT_GLB};

static sv_span message_of(const sv_error *error) {
    return (sv_span){error->message, strlen(error->message)};
}

static bool write_to_buffer(void *context, const void *bytes, size_t size) {
    buffer_append(context, bytes, size);
    return true;
}

static void check_export(const sv_mesh_data *data, sv_format format) {
    buffer file = {0};
    sv_error error = {0};
    /* The float formats refuse what a float cannot hold. */
    if (sv_write(data, format, (sv_sink){write_to_buffer, &file}, &error) == SV_OK) {
        sv_mesh_data again;
        sv_status status = sv_read(file.bytes, file.size, NULL, &again, &error);
        fuzz_require(status == SV_OK, "an export can be read", message_of(&error));
        fuzz_require(again.triangle_count == data->triangle_count, "an export keeps its triangles",
                     (sv_span){0});
        sv_mesh_data_free(&again);
    }
    buffer_free(&file);
}

/* The file's size chooses the weld and the export, so that the fuzzer can vary them. */
static void use_mesh(sv_mesh_data *data, size_t size) {
    sv_mesh_options options = sv_mesh_default_options();
    options.weld = (sv_weld){(sv_weld_mode)(size % 3), 0.25};
    sv_mesh *mesh = NULL;
    sv_error error = {0};
    sv_status status = sv_mesh_adopt(data, &options, &mesh, &error);
    fuzz_require(status == SV_OK, "what was read is a valid mesh", message_of(&error));

    sv_panel panel = {mesh, sv_transform_identity()};
    sv_pick_query query = sv_pick_by_ray((sv_ray){{0.3, 0.2, 9}, {0, 0, -1}});
    query.max_distance = 1;
    sv_cursor cursor = sv_pick(&panel, 1, &query);
    fuzz_require(!cursor.has_snap ||
                     cursor.snap.edge < sv_mesh_get_analysis(mesh)->topology.boundary_edges,
                 "a snap is on the boundary", (sv_span){0});
    check_export(sv_mesh_get_data(mesh), EXPORTS[size % (sizeof EXPORTS / sizeof *EXPORTS)]);
    sv_mesh_destroy(mesh);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    sv_read_options options = sv_read_default_options();
    options.format = sv_format_from_name(program_invocation_short_name);
    options.max_triangles = 5000;
    fuzz_require(options.format != SV_FORMAT_UNKNOWN, "a format has this name", (sv_span){0});

    sv_format shown;
    sv_format_detect(bytes, size, &shown, NULL);
    sv_mesh_data data;
    sv_error error;
    sv_status status = sv_read(bytes, size, &options, &data, &error);
    if (status == SV_OK) {
        use_mesh(&data, size);
        return 0;
    }
    sv_span message = message_of(&error);
    fuzz_require(status == SV_INVALID_MESH || status == SV_TOO_LARGE || status == SV_UNKNOWN_FORMAT,
                 "a refusal blames the file", message);
    fuzz_require(error.status == status && message.size > 0 &&
                     sv_utf8_valid_prefix(message) == message.size,
                 "a refusal has a message in UTF-8", message);
    return 0;
}
