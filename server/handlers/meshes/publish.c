#include "handlers/meshes/publish.h"

#include "state/claims.h"

#include <stdio.h>

publication publication_of_result(const call *call, bool keep, record_visitor *write) {
    return (publication){.claim = {.keep = keep, .session = call->id, .is_result = true},
                         .write = write};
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

bool publish_new_mesh(call *call, publication *publication, const char *id, const char *format,
                      sv_mesh_data *data, sv_weld weld) {
    sv_mesh *geometry = build(call, data, weld);
    if (geometry == NULL) {
        return false;
    }
    state *state = call->services->state;
    bool created = false;
    const cached_mesh *mesh = meshes_add_marked(state, call->task, id, format, geometry,
                                                publication->marks, &publication->claim, &created);
    if (mesh == NULL) {
        return false;
    }
    meshes_release(state, mesh);
    return finish(call, publication, id, created);
}

bool publish_mesh(call *call, publication *publication, const char *id, const char *format,
                  sv_mesh_data *data, sv_weld weld) {
    if (publish_known_mesh(call, publication, id)) {
        sv_mesh_data_free(data);
        return true;
    }
    return publish_new_mesh(call, publication, id, format, data, weld);
}
