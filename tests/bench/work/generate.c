/* usage: generate SHAPE TRIANGLES
 * Writes the files of work/files.h into the current folder. */
#include "bench/work/files.h"
#include "bench/work/shapes.h"
#include "geometry/analysis/mesh_analysis.h"
#include "geometry/base/vector.h"
#include "support/random.h"
#include "support/shapes.h"

#include <selvage/raycast.h>

#include <stdlib.h>

enum {
    RAY_COUNT = 500000,
    BODY_COUNT = 250000
};

static void write_array(const char *name, const void *items, size_t size, size_t count) {
    FILE *file = must_open(name, "wb");
    fwrite(items, size, count, file);
    must_close(file);
}

/* Six decimals, as modelling tools write. The arrays then hold what a reader of the OBJ gets. */
static void round_vertices(sv_mesh_data *data) {
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        sv_vec3 point = vec3_scale(data->vertices[v], 1e6);
        data->vertices[v] =
            (sv_vec3){round(point.x) / 1e6, round(point.y) / 1e6, round(point.z) / 1e6};
    }
}

static void write_obj(const sv_mesh_data *data) {
    FILE *file = must_open(OBJ_FILE, "w");
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        sv_vec3 point = data->vertices[v];
        fprintf(file, "v %.6f %.6f %.6f\n", point.x, point.y, point.z);
    }
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        const uint32_t *v = data->triangles[t].v;
        fprintf(file, "f %u %u %u\n", v[0] + 1, v[1] + 1, v[2] + 1);
    }
    must_close(file);
}

/* From either side, at least 17 degrees off the horizontal, through a point within the bounds. */
static sv_batch_ray random_ray(random_source *source, sv_box bounds) {
    sv_vec3 target = {random_between(source, bounds.min.x, bounds.max.x),
                      random_between(source, bounds.min.y, bounds.max.y),
                      (bounds.min.z + bounds.max.z) / 2};
    double rise = random_between(source, 0.3, 1) * (random_below(source, 2) ? 1 : -1);
    double turn = random_between(source, 0, 2 * M_PI);
    double run = sqrt(1 - rise * rise);
    sv_vec3 direction = {run * cos(turn), run * sin(turn), rise};
    double reach = vec3_length(vec3_sub(bounds.max, bounds.min));
    sv_vec3 origin = vec3_sub(target, vec3_scale(direction, reach));
    return (sv_batch_ray){{(float)origin.x, (float)origin.y, (float)origin.z},
                          {(float)direction.x, (float)direction.y, (float)direction.z}};
}

static void write_bodies(const sv_batch_ray *rays) {
    FILE *file = must_open(BODIES_FILE, "w");
    for (size_t i = 0; i < BODY_COUNT; i++) {
        const float *origin = rays[i].origin;
        const float *direction = rays[i].direction;
        /* All the digits, as JSON.stringify sends them. */
        fprintf(file,
                "{\"ray\":{\"origin\":[%.17g,%.17g,%.17g],\"direction\":[%.17g,%.17g,%.17g]}}\n",
                origin[0], origin[1], origin[2], direction[0], direction[1], direction[2]);
    }
    must_close(file);
}

static void write_rays(const sv_mesh_data *data) {
    random_source source = {1};
    sv_box bounds = sv_mesh_bounds(data);
    sv_batch_ray *rays = must_allocate(RAY_COUNT, sizeof *rays);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rays[i] = random_ray(&source, bounds);
    }
    write_array(RAYS_FILE, rays, sizeof *rays, RAY_COUNT);
    write_bodies(rays);
    free(rays);
}

int main(int argc, char **argv) {
    sv_mesh_data data;
    if (argc != 3 || !make_shape(argv[1], strtod(argv[2], NULL), &data)) {
        fputs("usage: generate sheet|shuffled|layers TRIANGLES\n", stderr);
        return 2;
    }
    round_vertices(&data);
    write_obj(&data);
    write_array(VERTICES_FILE, data.vertices, sizeof *data.vertices, data.vertex_count);
    write_array(TRIANGLES_FILE, data.triangles, sizeof *data.triangles, data.triangle_count);
    write_rays(&data);
    sv_mesh_data_free(&data);
    return EXIT_SUCCESS;
}
