/* server/state/meshes.h for the meshes that the host has copied from the daemon.
 *
 * An earlier release may have numbered a stored mesh's edges in another way, so the edges and loops
 * are the daemon's. Only the welded groups are computed here. A mesh is refused unless they give
 * the daemon's counts, and sv_mesh_restore finds that the daemon's edges fit them. */
#include "state/meshes.h"

#include "geometry/analysis/mesh_analysis.h"
#include "geometry/mesh_internal.h"
#include "module.h"
#include "requests.h"
#include "state/permits.h"
#include "store/encoding/mesh_encoding.h"
#include "json/reader.h"

#include <stdlib.h>

typedef struct copied_mesh {
    cached_mesh cached;
    sv_mesh *geometry;
    mesh_marks marks; /* only the corners and notches */
    struct copied_mesh *next;
} copied_mesh;

typedef struct staged_loop {
    uint32_t edge_count;
    uint32_t closed;
} staged_loop;

static copied_mesh *meshes;

static struct {
    void *bytes;
    size_t size;
} staged[ARRAY_COUNT];

void *stage_array(mesh_array array, size_t bytes) {
    free(staged[array].bytes);
    staged[array].bytes = malloc(bytes);
    staged[array].size = staged[array].bytes != NULL ? bytes : 0;
    return staged[array].bytes;
}

/* Hands over a staged array, which is NULL if it is empty. */
static void *take_array(mesh_array array, size_t element_size, uint32_t *count) {
    void *bytes = staged[array].bytes;
    *count = staged[array].size / element_size;
    staged[array].bytes = NULL;
    staged[array].size = 0;
    return bytes;
}

static sv_mesh_data take_data(void) {
    sv_mesh_data data = {0};
    uint32_t uv_triangle_count;
    data.vertices = take_array(ARRAY_VERTICES, sizeof(sv_vec3), &data.vertex_count);
    data.triangles = take_array(ARRAY_TRIANGLES, sizeof(sv_triangle), &data.triangle_count);
    data.uvs = take_array(ARRAY_UVS, sizeof(sv_vec2), &data.uv_count);
    data.uv_triangles = take_array(ARRAY_UV_TRIANGLES, sizeof(sv_triangle), &uv_triangle_count);
    return data;
}

static sv_weld read_weld(const json_value *value) {
    if (json_is_text(value, "exact")) {
        return (sv_weld){SV_WELD_EXACT, 0};
    }
    if (json_is_text(value, "none")) {
        return (sv_weld){SV_WELD_NONE, 0};
    }
    return (sv_weld){SV_WELD_DISTANCE, json_number(value)};
}

static bool welds_alike(const sv_topology *own, const json_value *daemons) {
    return own->vertices == json_index(JSON_AT(daemons, "vertices")) &&
           own->edges == json_index(JSON_AT(daemons, "edges")) &&
           own->triangles == json_index(JSON_AT(daemons, "triangles")) &&
           own->boundary_edges == json_index(JSON_AT(daemons, "boundary_edges"));
}

static bool take_boundary(sv_mesh_analysis *analysis, fault *fault) {
    sv_topology *counts = &analysis->topology;
    free(analysis->edges);
    free(analysis->loops);
    analysis->edges = take_array(ARRAY_EDGES, sizeof(sv_edge), &counts->boundary_edges);
    staged_loop *loops = take_array(ARRAY_LOOPS, sizeof *loops, &counts->boundary_loops);
    analysis->loops = calloc((size_t)counts->boundary_loops + 1, sizeof(sv_loop));
    uint32_t first_edge = 0;
    for (uint32_t i = 0; analysis->loops != NULL && i < counts->boundary_loops; i++) {
        analysis->loops[i] = (sv_loop){first_edge, loops[i].edge_count, loops[i].closed != 0};
        first_edge += loops[i].edge_count;
    }
    free(loops);
    return analysis->loops != NULL || fail_out_of_memory(fault);
}

static bool analyze(const sv_mesh_data *data, const json_value *record, sv_mesh_analysis *analysis,
                    fault *fault) {
    sv_error error;
    sv_weld weld = read_weld(JSON_AT(record, "weld"));
    if (!library_succeeded(fault, sv_mesh_check_weld(weld, &error), &error) ||
        !library_succeeded(fault, sv_mesh_check_data(data, &error), &error) ||
        !library_succeeded(fault, sv_mesh_analyze(data, weld, NULL, analysis, &error), &error)) {
        return false;
    }
    if (!welds_alike(&analysis->topology, JSON_AT(record, "topology"))) {
        return FAIL(fault, FAULT_INVALID_MESH, "the daemon has welded it in another way");
    }
    return take_boundary(analysis, fault);
}

static sv_mesh *build_geometry(const json_value *record, fault *fault) {
    sv_mesh_data data = take_data();
    sv_mesh_analysis analysis = {0};
    sv_mesh *geometry = NULL;
    sv_error error;
    if (analyze(&data, record, &analysis, fault)) {
        library_succeeded(fault, sv_mesh_restore(&data, &analysis, &geometry, &error), &error);
    }
    sv_mesh_data_free(&data);
    sv_mesh_analysis_free(&analysis);
    return geometry;
}

static bool keep_mesh(const json_value *record, fault *fault) {
    sv_mesh *geometry = build_geometry(record, fault);
    copied_mesh *mesh = geometry != NULL ? calloc(1, sizeof *mesh) : NULL;
    if (mesh == NULL) {
        sv_mesh_destroy(geometry);
        return fail_out_of_memory(fault);
    }
    mesh->geometry = geometry;
    mesh->cached.geometry = geometry;
    mesh->cached.record = mesh_record_of(json_string(JSON_AT(record, "id")), "", geometry);
    mesh_marks *marks = &mesh->marks;
    marks->corners = take_array(ARRAY_CORNERS, sizeof(uint32_t), &marks->corner_count);
    marks->notches = take_array(ARRAY_NOTCHES, sizeof(uint32_t), &marks->notch_count);
    mesh->cached.record.marks = json_has(record, "marks") ? marks : NULL;
    mesh->next = meshes;
    meshes = mesh;
    return true;
}

void clear_staged_arrays(void) {
    for (mesh_array array = 0; array < ARRAY_COUNT; array++) {
        uint32_t count;
        free(take_array(array, 1, &count));
    }
}

unsigned add_mesh(const char *record) {
    fault fault = {.code = FAULT_NONE};
    json_document document;
    if (json_document_open(&document, (sv_span){record, strlen(record)}, &fault)) {
        json_value root = json_root(&document);
        keep_mesh(&root, &fault);
    }
    json_document_close(&document);
    return fault.code == FAULT_NONE ? 201 : answer_with_problem(&fault);
}

/* The link that points to the mesh, or else the last one, which is NULL. */
static copied_mesh **find_link(const char *id) {
    copied_mesh **link = &meshes;
    while (*link != NULL && strcmp((*link)->cached.record.id, id) != 0) {
        link = &(*link)->next;
    }
    return link;
}

void remove_mesh(const char *id) {
    copied_mesh **link = find_link(id);
    copied_mesh *mesh = *link;
    if (mesh != NULL) {
        *link = mesh->next;
        sv_mesh_destroy(mesh->geometry);
        free(mesh->marks.corners);
        free(mesh->marks.notches);
        free(mesh);
    }
}

const cached_mesh *meshes_borrow(state *state, task *task, const char *id) {
    (void)state;
    const copied_mesh *mesh = *find_link(id);
    if (mesh == NULL) {
        fault_set(&task->fault, FAULT_INTERNAL, "the mesh %.64s has not been copied", id);
        return NULL;
    }
    return &mesh->cached;
}

void meshes_release(state *state, const cached_mesh *mesh) {
    (void)state;
    (void)mesh;
}

/* The daemon checked the token when it handed out the mesh. */
bool permits_check_mesh(state *state, task *task, const char *session, const char *mesh) {
    (void)session;
    return meshes_borrow(state, task, mesh) != NULL;
}
