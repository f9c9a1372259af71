/* The life of a mesh: building, restoring and freeing. */
#include "geometry/analysis/mesh_analysis.h"
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/job.h"
#include "geometry/bvh/bvh.h"
#include "geometry/bvh/edge_tree.h"
#include "geometry/mesh_internal.h"

void sv_mesh_data_free(sv_mesh_data *data) {
    for (uint32_t p = 0; data->parts != NULL && p < data->part_count; p++) {
        free(data->parts[p].name);
    }
    free(data->vertices);
    free(data->triangles);
    free(data->uvs);
    free(data->uv_triangles);
    free(data->parts);
    *data = (sv_mesh_data){0};
}

void sv_mesh_analysis_free(sv_mesh_analysis *analysis) {
    free(analysis->groups);
    free(analysis->duplicates);
    free(analysis->edges);
    free(analysis->loops);
    *analysis = (sv_mesh_analysis){0};
}

sv_mesh_options sv_mesh_default_options(void) {
    return (sv_mesh_options){.weld = {.mode = SV_WELD_EXACT}};
}

/* NULL for an absent array. Sets `failed` when out of memory. */
static void *copy_array(const void *source, size_t count, size_t size, bool *failed) {
    if (source == NULL || count == 0) {
        return NULL;
    }
    void *copy = malloc(count * size);
    if (copy == NULL) {
        *failed = true;
        return NULL;
    }
    return memcpy(copy, source, count * size);
}

static bool copy_data(const sv_mesh_data *data, sv_mesh_data *copy) {
    bool failed = false;
    *copy = *data;
    copy->vertices = copy_array(data->vertices, data->vertex_count, sizeof(sv_vec3), &failed);
    copy->triangles =
        copy_array(data->triangles, data->triangle_count, sizeof(sv_triangle), &failed);
    copy->uvs = copy_array(data->uvs, data->uv_count, sizeof(sv_vec2), &failed);
    copy->uv_triangles =
        copy_array(data->uv_triangles, data->triangle_count, sizeof(sv_triangle), &failed);
    copy->parts = copy_array(data->parts, data->part_count, sizeof(sv_part), &failed);
    for (uint32_t p = 0; copy->parts != NULL && p < copy->part_count; p++) {
        const char *name = data->parts[p].name;
        copy->parts[p].name = copy_array(name, strlen(name) + 1, 1, &failed);
    }
    if (failed) {
        sv_mesh_data_free(copy);
    }
    return !failed;
}

static bool build_search_trees(sv_mesh *mesh, sv_job *job) {
    uint32_t edge_count = mesh->analysis.topology.boundary_edges;
    uint64_t steps = (uint64_t)SV_BVH_STEPS_PER_TRIANGLE * mesh->data.triangle_count +
                     (uint64_t)EDGE_TREE_STEPS_PER_EDGE * edge_count;
    if (!job_begin_stage(job, SV_PHASE_SEARCH_TREES, 1, steps)) {
        return false;
    }
    mesh->bvh = sv_bvh_create(&mesh->data, mesh->analysis.bounds, job);
    if (mesh->bvh == NULL || edge_count == 0) {
        return mesh->bvh != NULL;
    }
    mesh->edge_tree =
        sv_edge_tree_create(mesh->data.vertices, mesh->analysis.edges, edge_count, job);
    return mesh->edge_tree != NULL;
}

/* Takes over both structs. Makes a mesh of them if `status` is SV_OK, and else frees them. */
static sv_status assemble(sv_status status, sv_mesh_data *data, sv_mesh_analysis *analysis,
                          sv_job *job, sv_mesh **mesh, sv_error *error) {
    *mesh = NULL;
    sv_mesh *built = status == SV_OK ? malloc(sizeof *built) : NULL;
    if (built == NULL) {
        sv_mesh_data_free(data);
        sv_mesh_analysis_free(analysis);
        return status == SV_OK ? sv_fail_out_of_memory(error) : status;
    }
    *built = (sv_mesh){.data = *data, .analysis = *analysis};
    *data = (sv_mesh_data){0};
    *analysis = (sv_mesh_analysis){0};
    if (!build_search_trees(built, job)) {
        sv_mesh_destroy(built);
        return job_fail(job, error);
    }
    *mesh = built;
    return SV_OK;
}

/* Starts the job with a stage of checks, which ends at the fraction `end`. */
static sv_status check_data(const sv_mesh_data *data, sv_job *job, double end, sv_error *error) {
    job_start(job);
    if (!job_begin_stage(job, SV_PHASE_CHECKING, end, 0)) {
        return job_fail(job, error);
    }
    return sv_mesh_check_data(data, error);
}

sv_status sv_mesh_create_with_job(const sv_mesh_data *data, const sv_mesh_options *options,
                                  sv_job *job, sv_mesh **mesh, sv_error *error) {
    *mesh = NULL;
    sv_status status = sv_mesh_check_data(data, error);
    if (status != SV_OK) {
        return status;
    }
    sv_mesh_data copy;
    if (!copy_data(data, &copy)) {
        return sv_fail_out_of_memory(error);
    }
    return sv_mesh_adopt_with_job(&copy, options, job, mesh, error);
}

sv_status sv_mesh_adopt_with_job(sv_mesh_data *data, const sv_mesh_options *options, sv_job *job,
                                 sv_mesh **mesh, sv_error *error) {
    sv_weld weld = options != NULL ? options->weld : sv_mesh_default_options().weld;
    sv_mesh_analysis analysis = {0};
    sv_status status = sv_mesh_check_weld(weld, error);
    if (status == SV_OK) {
        status = check_data(data, job, 0.02, error);
    }
    if (status == SV_OK) {
        status = sv_mesh_analyze(data, weld, job, &analysis, error);
    }
    return assemble(status, data, &analysis, job, mesh, error);
}

sv_status sv_mesh_restore_with_job(sv_mesh_data *data, sv_mesh_analysis *analysis, sv_job *job,
                                   sv_mesh **mesh, sv_error *error) {
    sv_status status = check_data(data, job, 0.1, error);
    if (status == SV_OK) {
        status = sv_mesh_check_analysis(data, analysis, error);
    }
    return assemble(status, data, analysis, job, mesh, error);
}

sv_status sv_mesh_create(const sv_mesh_data *data, const sv_mesh_options *options, sv_mesh **mesh,
                         sv_error *error) {
    return sv_mesh_create_with_job(data, options, NULL, mesh, error);
}

sv_status sv_mesh_adopt(sv_mesh_data *data, const sv_mesh_options *options, sv_mesh **mesh,
                        sv_error *error) {
    return sv_mesh_adopt_with_job(data, options, NULL, mesh, error);
}

sv_status sv_mesh_restore(sv_mesh_data *data, sv_mesh_analysis *analysis, sv_mesh **mesh,
                          sv_error *error) {
    return sv_mesh_restore_with_job(data, analysis, NULL, mesh, error);
}

void sv_mesh_destroy(sv_mesh *mesh) {
    if (mesh == NULL) {
        return;
    }
    sv_edge_tree_destroy(mesh->edge_tree);
    sv_bvh_destroy(mesh->bvh);
    sv_mesh_analysis_free(&mesh->analysis);
    sv_mesh_data_free(&mesh->data);
    free(mesh);
}

const sv_mesh_data *sv_mesh_get_data(const sv_mesh *mesh) {
    return &mesh->data;
}

const sv_mesh_analysis *sv_mesh_get_analysis(const sv_mesh *mesh) {
    return &mesh->analysis;
}

static size_t data_memory(const sv_mesh_data *data) {
    size_t triangle_arrays = data->uv_triangles != NULL ? 2 : 1;
    size_t bytes = data->vertex_count * sizeof(sv_vec3) + data->uv_count * sizeof(sv_vec2) +
                   triangle_arrays * data->triangle_count * sizeof(sv_triangle);
    for (uint32_t p = 0; p < data->part_count; p++) {
        bytes += sizeof(sv_part) + strlen(data->parts[p].name) + 1;
    }
    return bytes;
}

size_t sv_mesh_memory(const sv_mesh *mesh) {
    const sv_topology *topology = &mesh->analysis.topology;
    size_t groups = mesh->analysis.groups != NULL ? mesh->data.vertex_count : 0;
    size_t analysis = (groups + topology->duplicate_triangles) * sizeof(uint32_t) +
                      topology->boundary_edges * sizeof(sv_edge) +
                      topology->boundary_loops * sizeof(sv_loop);
    return sizeof *mesh + data_memory(&mesh->data) + analysis + sv_bvh_memory(mesh->bvh) +
           sv_edge_tree_memory(mesh->edge_tree);
}
