#include "store/tables/stored_geometry.h"

#include <selvage/job.h>
#include <stdlib.h>

/* The arrays, in stored order. Ahead of them stands the number of elements in each. */
typedef enum section {
    VERTICES,
    TRIANGLES,
    UVS,
    UV_TRIANGLES,
    GROUPS,
    DUPLICATES,
    EDGES,
    LOOPS,
    SECTION_COUNT,
} section;

/* An sv_loop without its padding. */
typedef struct stored_loop {
    uint32_t first_edge;
    uint32_t edge_count;
    uint32_t closed;
} stored_loop;

static const struct {
    size_t words; /* in an element */
    size_t width;
} SHAPES[SECTION_COUNT] = {
    [VERTICES] = {3, sizeof(double)}, [TRIANGLES] = {3, sizeof(uint32_t)},
    [UVS] = {2, sizeof(double)},      [UV_TRIANGLES] = {3, sizeof(uint32_t)},
    [GROUPS] = {1, sizeof(uint32_t)}, [DUPLICATES] = {1, sizeof(uint32_t)},
    [EDGES] = {3, sizeof(uint32_t)},  [LOOPS] = {3, sizeof(uint32_t)},
};

_Static_assert(sizeof(sv_edge) == 3 * sizeof(uint32_t),
               "a change to sv_edge needs a new row version");

static void count_elements(const sv_mesh_data *data, const sv_mesh_analysis *analysis,
                           uint32_t counts[SECTION_COUNT]) {
    counts[VERTICES] = data->vertex_count;
    counts[TRIANGLES] = data->triangle_count;
    counts[UVS] = data->uvs != NULL ? data->uv_count : 0;
    counts[UV_TRIANGLES] = data->uv_triangles != NULL ? data->triangle_count : 0;
    counts[GROUPS] = analysis->groups != NULL ? data->vertex_count : 0;
    counts[DUPLICATES] = analysis->topology.duplicate_triangles;
    counts[EDGES] = analysis->topology.boundary_edges;
    counts[LOOPS] = analysis->topology.boundary_loops;
}

uint64_t geometry_stored_bytes(const sv_mesh *geometry) {
    uint32_t counts[SECTION_COUNT];
    count_elements(sv_mesh_get_data(geometry), sv_mesh_get_analysis(geometry), counts);
    uint64_t bytes = sizeof counts;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        bytes += (uint64_t)counts[i] * SHAPES[i].words * SHAPES[i].width;
    }
    return bytes;
}

bool geometry_write(chunk_stream *stream, const sv_mesh *geometry) {
    const sv_mesh_data *data = sv_mesh_get_data(geometry);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(geometry);
    uint32_t counts[SECTION_COUNT];
    count_elements(data, analysis, counts);

    stored_loop *loops = calloc((size_t)counts[LOOPS] + 1, sizeof *loops);
    if (loops == NULL) {
        return fail_out_of_memory(stream->fault);
    }
    for (uint32_t i = 0; i < counts[LOOPS]; i++) {
        sv_loop loop = analysis->loops[i];
        loops[i] = (stored_loop){loop.first_edge, loop.edge_count, loop.closed};
    }
    const void *arrays[SECTION_COUNT] = {
        data->vertices,   data->triangles,      data->uvs,       data->uv_triangles,
        analysis->groups, analysis->duplicates, analysis->edges, loops,
    };
    bool written = chunks_write(stream, counts, SECTION_COUNT, sizeof *counts);
    for (size_t i = 0; written && i < SECTION_COUNT; i++) {
        written = chunks_write(stream, arrays[i], counts[i] * SHAPES[i].words, SHAPES[i].width);
    }
    free(loops);
    return written;
}

bool geometry_verify(chunk_stream *stream) {
    uint32_t counts[SECTION_COUNT] = {0};
    bool is_sound = chunks_read(stream, counts, SECTION_COUNT, sizeof *counts);
    for (size_t i = 0; is_sound && i < SECTION_COUNT; i++) {
        is_sound = chunks_read(stream, NULL, counts[i] * SHAPES[i].words, SHAPES[i].width);
    }
    return is_sound;
}

/* Leaves NULL for an array that is empty, or was not reached. */
static bool read_arrays(chunk_stream *stream, const uint32_t *counts, void **arrays) {
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        size_t words = counts[i] * SHAPES[i].words;
        if (words == 0) {
            continue;
        }
        arrays[i] = calloc(words, SHAPES[i].width);
        if (arrays[i] == NULL) {
            return fail_out_of_memory(stream->fault);
        }
        if (!chunks_read(stream, arrays[i], words, SHAPES[i].width)) {
            return false;
        }
    }
    return true;
}

static bool unpack_loops(const stored_loop *stored, sv_mesh_analysis *analysis, fault *fault) {
    if (stored == NULL) {
        return true;
    }
    analysis->loops = calloc(analysis->topology.boundary_loops, sizeof(sv_loop));
    if (analysis->loops == NULL) {
        return fail_out_of_memory(fault);
    }
    for (uint32_t i = 0; i < analysis->topology.boundary_loops; i++) {
        analysis->loops[i] =
            (sv_loop){stored[i].first_edge, stored[i].edge_count, stored[i].closed != 0};
    }
    return true;
}

/* Fills in the arrays of structs that have the record's counts. The caller frees them. */
static bool read_into(chunk_stream *stream, sv_mesh_data *data, sv_mesh_analysis *analysis) {
    uint32_t counts[SECTION_COUNT] = {0};
    void *arrays[SECTION_COUNT] = {0};
    bool was_read = chunks_read(stream, counts, SECTION_COUNT, sizeof *counts) &&
                    read_arrays(stream, counts, arrays);
    data->vertices = arrays[VERTICES];
    data->triangles = arrays[TRIANGLES];
    data->uvs = arrays[UVS];
    data->uv_count = counts[UVS];
    data->uv_triangles = arrays[UV_TRIANGLES];
    analysis->groups = arrays[GROUPS];
    analysis->duplicates = arrays[DUPLICATES];
    analysis->edges = arrays[EDGES];

    uint32_t expected[SECTION_COUNT];
    count_elements(data, analysis, expected);
    bool fits = memcmp(counts, expected, sizeof counts) == 0;
    was_read = was_read && (fits || fail_damaged("mesh", stream->fault)) &&
               unpack_loops(arrays[LOOPS], analysis, stream->fault);
    free(arrays[LOOPS]);
    return was_read;
}

static bool fail_cancelled(fault *fault) {
    return FAIL(fault, FAULT_BUSY, "the request was cancelled; try again shortly");
}

static bool continue_job(void *task, sv_phase phase, double fraction) {
    (void)phase;
    (void)fraction;
    return !task_is_abandoned(task);
}

/* Takes over the arrays, also when it fails. */
static sv_mesh *restore(sv_mesh_data *data, sv_mesh_analysis *analysis, task *task, fault *fault) {
    sv_mesh *geometry = NULL;
    sv_job *job = NULL;
    sv_status status = sv_job_create(&job, NULL);
    if (status == SV_OK) {
        sv_job_set_callback(job, continue_job, task);
        status = sv_mesh_restore_with_job(data, analysis, job, &geometry, NULL);
        sv_job_destroy(job);
    } else {
        sv_mesh_data_free(data);
        sv_mesh_analysis_free(analysis);
    }
    if (status == SV_OUT_OF_MEMORY) {
        fail_out_of_memory(fault);
    } else if (status == SV_CANCELLED) {
        fail_cancelled(fault);
    } else if (status != SV_OK) {
        fail_damaged("mesh", fault);
    }
    return geometry;
}

sv_mesh *geometry_read(chunk_stream *stream, task *task, mesh_record *record) {
    sv_mesh_data data = {
        .vertex_count = record->vertex_count,
        .triangle_count = record->triangle_count,
        .parts = record->parts,
        .part_count = record->part_count,
    };
    sv_mesh_analysis analysis = {
        .weld = record->weld,
        .bounds = record->bounds,
        .area = record->area,
        .topology = record->topology,
        .crack_weld = record->crack_weld,
    };
    record->parts = NULL;
    record->part_count = 0;
    if (!read_into(stream, &data, &analysis)) {
        sv_mesh_data_free(&data);
        sv_mesh_analysis_free(&analysis);
        return NULL;
    }
    return restore(&data, &analysis, task, stream->fault);
}
