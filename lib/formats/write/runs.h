/* A mesh's triangles in order, cut at the ends of its parts. */
#ifndef SELVAGE_RUNS_H
#define SELVAGE_RUNS_H

#include <selvage/mesh.h>

typedef struct sv_run {
    const char *name; /* NULL between parts */
    uint32_t first_triangle;
    uint32_t triangle_count;
    uint32_t next_part; /* private */
} sv_run;

/* Moves `run`, which starts zeroed, to the next one. False after the last. None is empty. */
static inline bool sv_next_run(const sv_mesh_data *data, sv_run *run) {
    uint32_t first = run->first_triangle + run->triangle_count;
    uint32_t next = run->next_part;
    while (next < data->part_count && data->parts[next].triangle_count == 0) {
        next++;
    }
    if (next == data->part_count) {
        *run = (sv_run){NULL, first, data->triangle_count - first, next};
    } else if (data->parts[next].first_triangle > first) {
        *run = (sv_run){NULL, first, data->parts[next].first_triangle - first, next};
    } else {
        *run = (sv_run){data->parts[next].name, first, data->parts[next].triangle_count, next + 1};
    }
    return run->triangle_count > 0;
}

#endif
