#include "handlers/meshes/publish.h"

#include <stdio.h>

static void add_location(call *call, const char *id) {
    char location[sizeof "/v1/meshes/" + MESH_ID_SIZE];
    snprintf(location, sizeof location, "/v1/meshes/%s", id);
    response_add_header(call->response, "Location", location);
}

bool publish_known_mesh(call *call, const char *id, record_visitor *write) {
    state *state = call->services->state;
    if (meshes_verify(state, call->task, id) &&
        meshes_describe(state, call->task, id, write, call->out)) {
        add_location(call, id);
        return true;
    }
    /* A damaged mesh counts as unknown, so that storing it again repairs it. */
    fault_dismiss(call->fault, FAULT_STORE_DAMAGED);
    fault_dismiss(call->fault, FAULT_NOT_FOUND);
    return false;
}

static sv_mesh *build(call *call, sv_mesh_data *data, sv_weld weld) {
    /* What cannot be answered is not stored. */
    if (call->out->failed) {
        fail_out_of_memory(call->fault);
    }
    sv_job *job = call_job(call);
    if (job == NULL) {
        sv_mesh_data_free(data);
        return NULL;
    }
    sv_mesh_options options = sv_mesh_default_options();
    options.weld = weld;
    sv_mesh *mesh = NULL;
    sv_error error;
    sv_status status = sv_mesh_adopt_with_job(data, &options, job, &mesh, &error);
    if (library_succeeded(call->fault, status, &error) && !task_require_client(call->task)) {
        sv_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

bool publish_new_mesh(call *call, const char *id, const char *format, sv_mesh_data *data,
                      sv_weld weld, record_visitor *write) {
    sv_mesh *geometry = build(call, data, weld);
    if (geometry == NULL) {
        return false;
    }
    state *state = call->services->state;
    bool created = false;
    const cached_mesh *mesh = meshes_add(state, call->task, id, format, geometry, &created);
    if (mesh == NULL) {
        return false;
    }
    call->response->status = created ? 201 : 200;
    add_location(call, id);
    write(call->out, &mesh->record);
    meshes_release(state, mesh);
    return true;
}
