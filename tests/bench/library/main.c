/* Times the library and Embree on the files of work/files.h in the current folder. Each line of
 * input is a command, and is answered by a line of JSON:
 *
 *   cast ENGINE FILE   casts the rays, and writes their sv_batch_hit to the file
 *   leaks ENGINE       casts rays at shared vertices and edges
 *   boundary           finds the loops
 *   embree-memory
 *
 * An ENGINE is single, batch or embree. */
#include "bench/library/embree.h"
#include "bench/library/leaks.h"
#include "bench/work/files.h"
#include "geometry/analysis/topology.h"
#include "support/shapes.h"

#include <math.h>
#include <time.h>

typedef struct workload {
    sv_mesh_data data;
    sv_batch_ray *rays;
    sv_batch_hit *hits;
    size_t ray_count;
    sv_mesh *mesh;       /* built at first use */
    embree_scene *scene; /* likewise */
} workload;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void *read_array(const char *name, size_t size, size_t *count) {
    FILE *file = must_open(name, "rb");
    fseek(file, 0, SEEK_END);
    size_t capacity = (size_t)ftell(file) / size;
    fseek(file, 0, SEEK_SET);
    void *items = must_allocate(capacity, size);
    *count = fread(items, size, capacity, file);
    must_close(file);
    return items;
}

static workload read_workload(void) {
    workload work = {0};
    size_t count;
    work.data.vertices = read_array(VERTICES_FILE, sizeof(sv_vec3), &count);
    work.data.vertex_count = (uint32_t)count;
    work.data.triangles = read_array(TRIANGLES_FILE, sizeof(sv_triangle), &count);
    work.data.triangle_count = (uint32_t)count;
    work.rays = read_array(RAYS_FILE, sizeof(sv_batch_ray), &work.ray_count);
    work.hits = must_allocate(work.ray_count, sizeof(sv_batch_hit));
    return work;
}

static const sv_mesh *built_mesh(workload *work) {
    sv_error error;
    if (work->mesh == NULL && sv_mesh_create(&work->data, NULL, &work->mesh, &error) != SV_OK) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    return work->mesh;
}

static void cast_singly(const sv_mesh *mesh, const sv_batch_ray *rays, size_t count,
                        sv_batch_hit *hits) {
    sv_panel panel = panel_of(mesh);
    for (size_t i = 0; i < count; i++) {
        sv_vec3 origin = {rays[i].origin[0], rays[i].origin[1], rays[i].origin[2]};
        sv_vec3 direction = {rays[i].direction[0], rays[i].direction[1], rays[i].direction[2]};
        sv_ray ray;
        sv_hit hit;
        hits[i] = (sv_batch_hit){.distance = INFINITY, .triangle = SV_NONE};
        if (sv_ray_from_direction(origin, direction, &ray, NULL) == SV_OK &&
            sv_raycast(&panel, ray, NULL, &hit)) {
            hits[i] = (sv_batch_hit){.distance = (float)hit.distance, .triangle = hit.triangle};
        }
    }
}

static bool is_embree(const char *engine) {
    return strcmp(engine, "embree") == 0;
}

/* Fills the workload's hits, and gives the seconds that this took, without the build. */
static double cast(workload *work, const char *engine, const sv_batch_ray *rays) {
    if (is_embree(engine) && work->scene == NULL) {
        work->scene = embree_create(&work->data);
    }
    const sv_mesh *mesh = built_mesh(work);
    double start = now();
    if (is_embree(engine)) {
        embree_cast(work->scene, rays, work->ray_count, work->hits);
    } else if (strcmp(engine, "batch") == 0) {
        sv_raycast_batch(mesh, rays, work->ray_count, NULL, work->hits);
    } else {
        cast_singly(mesh, rays, work->ray_count, work->hits);
    }
    return now() - start;
}

static void answer_cast(workload *work, const char *engine, const char *path) {
    double seconds = cast(work, engine, work->rays);
    FILE *file = must_open(path, "wb");
    fwrite(work->hits, sizeof *work->hits, work->ray_count, file);
    must_close(file);
    printf("{\"seconds\":%.9f}\n", seconds);
}

static void answer_leaks(workload *work, const char *engine) {
    sv_batch_ray *rays = must_allocate(work->ray_count, sizeof *rays);
    aim_at_joints(built_mesh(work), is_embree(engine), rays, work->ray_count);
    cast(work, engine, rays);
    printf("{\"leaks\":%zu}\n", count_leaks(work->hits, work->ray_count));
    free(rays);
}

/* Without welding, which the peer does not do either. */
static void answer_boundary(const workload *work) {
    sv_mesh_analysis analysis = {0};
    double start = now();
    if (!sv_topology_analyze(&work->data, NULL, &analysis)) {
        abort();
    }
    printf("{\"seconds\":%.9f,\"loops\":[", now() - start);
    for (uint32_t l = 0; l < analysis.topology.boundary_loops; l++) {
        sv_loop loop = analysis.loops[l];
        fputs(l > 0 ? ",[" : "[", stdout);
        for (uint32_t e = 0; e < loop.edge_count; e++) {
            printf("%s%u", e > 0 ? "," : "", analysis.edges[loop.first_edge + e].v1);
        }
        putchar(']');
    }
    puts("]}");
    sv_mesh_analysis_free(&analysis);
}

static bool answer(workload *work, const char *line) {
    char engine[16];
    char path[4096];
    if (sscanf(line, "cast %15s %4095[^\n]", engine, path) == 2) {
        answer_cast(work, engine, path);
    } else if (sscanf(line, "leaks %15s", engine) == 1) {
        answer_leaks(work, engine);
    } else if (strcmp(line, "boundary\n") == 0) {
        answer_boundary(work);
    } else if (strcmp(line, "embree-memory\n") == 0) {
        printf("{\"bytes\":%zu}\n", embree_memory(&work->data));
    } else {
        fprintf(stderr, "unknown command: %s", line);
        return false;
    }
    return fflush(stdout) == 0;
}

int main(void) {
    workload work = read_workload();
    printf("{\"versions\":\"Embree %s\"}\n", embree_version());
    bool going = fflush(stdout) == 0;
    char line[4200];
    while (going && fgets(line, sizeof line, stdin) != NULL) {
        going = answer(&work, line);
    }
    embree_destroy(work.scene);
    sv_mesh_destroy(work.mesh);
    sv_mesh_data_free(&work.data);
    free(work.rays);
    free(work.hits);
    return going ? EXIT_SUCCESS : EXIT_FAILURE;
}
