/* Meshes the region on standard input, and prints the mean processor seconds of a run and the
 * number of triangles. The input is binary: a `request`, the ends of the rings, and the points. */
#include "geometry/outline/delaunay.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct request {
    double spacing, min_angle;
    uint32_t ring_count, runs;
} request;

static void *read_items(size_t count, size_t size) {
    void *items = calloc(count, size);
    if (items == NULL || fread(items, size, count, stdin) != count) {
        fputs("cannot read the region\n", stderr);
        abort();
    }
    return items;
}

int main(void) {
    request *wanted = read_items(1, sizeof *wanted);
    uint32_t *ring_ends = read_items(wanted->ring_count, sizeof *ring_ends);
    sv_vec2 *points = read_items(ring_ends[wanted->ring_count - 1], sizeof *points);
    sv_region region = {.points = points,
                        .ring_ends = ring_ends,
                        .ring_count = wanted->ring_count,
                        .spacing = wanted->spacing,
                        .min_angle = wanted->min_angle,
                        .max_triangles = UINT32_MAX};
    uint32_t triangle_count = 0;
    clock_t start = clock();
    for (uint32_t run = 0; run < wanted->runs; run++) {
        sv_mesh_data data;
        sv_error error;
        if (sv_region_mesh(&region, NULL, &data, &error) != SV_OK) {
            fprintf(stderr, "%s\n", error.message);
            abort();
        }
        triangle_count = data.triangle_count;
        sv_mesh_data_free(&data);
    }
    printf("%.9f %u\n", (double)(clock() - start) / CLOCKS_PER_SEC / wanted->runs, triangle_count);
    free(points);
    free(ring_ends);
    free(wanted);
    return 0;
}
