#include "handlers/meshes/publish.h"

#include "base/crypto.h"
#include "state/claims.h"

#include <stdio.h>

publication publication_of_result(const call *call, bool keep, record_visitor *write) {
    return (publication){.claim = {.keep = keep, .session = call->id, .is_result = true},
                         .write = write};
}

static void append_hash(call *call, buffer *recipe, const void *array, size_t size) {
    char hash[SHA256_HEX_SIZE] = "";
    sha256_hex(array, array != NULL ? size : 0, hash, call->fault);
    buffer_append_text(recipe, hash);
}

static void append_marks(call *call, buffer *recipe, const mesh_marks *marks) {
    append_hash(call, recipe, marks->corners, marks->corner_count * sizeof(uint32_t));
    append_hash(call, recipe, marks->notches, marks->notch_count * sizeof(uint32_t));
    append_hash(call, recipe, &marks->grain, sizeof marks->grain);
    append_hash(call, recipe, marks->line_sizes, marks->line_count * sizeof(uint32_t));
    append_hash(call, recipe, marks->points, marks->point_count * sizeof(sv_vec3));
}

bool mesh_id_of_content(call *call, const char *format, const sv_mesh_data *data,
                        const mesh_marks *marks, char id[MESH_ID_SIZE]) {
    buffer recipe = {0};
    buffer_append_text(&recipe, "selvage ");
    buffer_append_text(&recipe, format);
    buffer_append_text(&recipe, " ");
    append_hash(call, &recipe, data->vertices, data->vertex_count * sizeof(sv_vec3));
    append_hash(call, &recipe, data->triangles, data->triangle_count * sizeof(sv_triangle));
    append_hash(call, &recipe, data->uvs, data->uv_count * sizeof(sv_vec2));
    append_hash(call, &recipe, data->uv_triangles, data->triangle_count * sizeof(sv_triangle));
    for (uint32_t i = 0; i < data->part_count; i++) {
        json_write_string(&recipe, NULL, data->parts[i].name);
        json_write_integer(&recipe, NULL, data->parts[i].triangle_count);
    }
    if (marks != NULL) {
        append_marks(call, &recipe, marks);
    }
    if (recipe.failed) {
        fail_out_of_memory(call->fault);
    }
    bool hashed = call_ok(call) && sha256_hex(recipe.bytes, recipe.size, id, call->fault);
    buffer_free(&recipe);
    return hashed;
}

static void add_location(call *call, const char *id) {
    char location[sizeof "/v1/meshes/" + MESH_ID_SIZE];
    snprintf(location, sizeof location, "/v1/meshes/%s", id);
    response_add_header(call->response, "Location", location);
}

/* The record is read from the store, which alone knows whether the mesh is kept. */
static bool finish(call *call, const publication *publication, const char *id, bool created) {
    state *state = call->services->state;
    claims_collect_displaced(state, &publication->claim);
    if (publication->write == NULL) {
        return true;
    }
    if (!meshes_describe(state, call->task, id, publication->write, call->out)) {
        return fault_dismiss(call->fault, FAULT_NOT_FOUND) &&
               FAIL(call->fault, FAULT_STALE, "the mesh was deleted meanwhile");
    }
    call->response->status = created ? 201 : 200;
    add_location(call, id);
    return true;
}

bool publish_known_mesh(call *call, publication *publication, const char *id) {
    state *state = call->services->state;
    if (!meshes_verify(state, call->task, id)) {
        /* A damaged mesh counts as unknown, so that storing it again repairs it. */
        fault_dismiss(call->fault, FAULT_STORE_DAMAGED);
        fault_dismiss(call->fault, FAULT_NOT_FOUND);
        return false;
    }
    if (claims_add(state, call->task, id, &publication->claim) &&
        finish(call, publication, id, false)) {
        return true;
    }
    /* So does a mesh that has just been deleted. */
    fault_dismiss(call->fault, FAULT_STALE);
    return false;
}

/* What cannot be answered is not built. */
static sv_job *job_for_building(call *call) {
    if (call->out->failed) {
        fail_out_of_memory(call->fault);
    }
    return call_job(call);
}

static sv_mesh_options options_with(sv_weld weld) {
    sv_mesh_options options = sv_mesh_default_options();
    options.weld = weld;
    return options;
}

/* Takes over `geometry`. */
static bool store_built(call *call, publication *publication, const char *id, const char *format,
                        sv_mesh *geometry, const mesh_marks *marks) {
    if (!task_require_client(call->task)) {
        sv_mesh_destroy(geometry);
        return false;
    }
    state *state = call->services->state;
    bool created = false;
    const cached_mesh *mesh = meshes_add_marked(state, call->task, id, format, geometry, marks,
                                                &publication->claim, &created);
    if (mesh == NULL) {
        return false;
    }
    meshes_release(state, mesh);
    return finish(call, publication, id, created);
}

bool publish_new_mesh(call *call, publication *publication, const char *id, const char *format,
                      sv_mesh_data *data, sv_weld weld) {
    sv_job *job = job_for_building(call);
    if (job == NULL) {
        sv_mesh_data_free(data);
        return false;
    }
    sv_mesh_options options = options_with(weld);
    sv_mesh *geometry = NULL;
    sv_error error;
    sv_status status = sv_mesh_adopt_with_job(data, &options, job, &geometry, &error);
    return library_succeeded(call->fault, status, &error) &&
           store_built(call, publication, id, format, geometry, NULL);
}

bool publish_marked_mesh(call *call, publication *publication, const char *id, const char *format,
                         const sv_mesh_data *data, sv_weld weld, const mesh_marks *marks) {
    if (publish_known_mesh(call, publication, id)) {
        return true;
    }
    sv_job *job = job_for_building(call);
    if (job == NULL) {
        return false;
    }
    sv_mesh_options options = options_with(weld);
    sv_mesh *geometry = NULL;
    sv_error error;
    sv_status status = sv_mesh_create_with_job(data, &options, job, &geometry, &error);
    return library_succeeded(call->fault, status, &error) &&
           store_built(call, publication, id, format, geometry, marks);
}

bool publish_mesh(call *call, publication *publication, const char *id, const char *format,
                  sv_mesh_data *data, sv_weld weld) {
    if (publish_known_mesh(call, publication, id)) {
        sv_mesh_data_free(data);
        return true;
    }
    return publish_new_mesh(call, publication, id, format, data, weld);
}
