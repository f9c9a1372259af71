/* A mesh for formats that give a vertex one UV: a vertex with several has a copy for each. */
#ifndef SELVAGE_SPLIT_H
#define SELVAGE_SPLIT_H

#include "formats/write/runs.h"

/* A run of triangles, with vertices of its own. */
typedef struct sv_piece {
    sv_run run;
    uint32_t first_vertex;
    uint32_t vertex_count;
} sv_piece;

/* The mesh's vertex and UV that an exported vertex stands for. */
typedef struct sv_split_vertex {
    uint32_t vertex;
    uint32_t uv; /* or SV_NONE */
} sv_split_vertex;

typedef struct sv_split {
    const sv_mesh_data *data;
    sv_split_vertex *vertices;
    sv_triangle *triangles; /* in the mesh's order; they count from their piece's first vertex */
    sv_piece *pieces;
    uint32_t vertex_count;
    uint32_t piece_count;
} sv_split;

/* Makes one piece, or with `by_part` one for each run. A lone piece keeps the mesh's vertex
 * numbers, and its copies follow them. Borrows `data`. Takes n log n time. */
sv_status sv_split_create(const sv_mesh_data *data, bool by_part, sv_split *split, sv_error *error);

void sv_split_free(sv_split *split);

static inline sv_vec3 sv_split_position(const sv_split *split, uint32_t vertex) {
    return split->data->vertices[split->vertices[vertex].vertex];
}

/* (0, 0) for a vertex without one. */
static inline sv_vec2 sv_split_uv(const sv_split *split, uint32_t vertex) {
    uint32_t uv = split->vertices[vertex].uv;
    return uv != SV_NONE ? split->data->uvs[uv] : (sv_vec2){0, 0};
}

#endif
