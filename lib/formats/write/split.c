/* A vertex keeps the first UV that it meets. The corners that disagree are few, and are sorted to
 * find which can share a copy: searching each vertex's copies would be quadratic at a pole. */
#include "formats/write/split.h"

#include "geometry/base/fail.h"

#include <stdlib.h>

typedef struct seam_corner {
    sv_vec2 uv;
    sv_split_vertex source;
    uint32_t *index; /* where its copy's number goes */
} seam_corner;

typedef struct splitter {
    sv_split *split;
    uint32_t *latest; /* for each of the mesh's vertices, 1 + its place in the last piece with it */
    seam_corner *seam;
    size_t seam_count;
} splitter;

static int compare_seam_corners(const void *left, const void *right) {
    const seam_corner *a = left;
    const seam_corner *b = right;
    if (a->source.vertex != b->source.vertex) {
        return a->source.vertex < b->source.vertex ? -1 : 1;
    }
    if (a->uv.x != b->uv.x) {
        return a->uv.x < b->uv.x ? -1 : 1;
    }
    return (a->uv.y > b->uv.y) - (a->uv.y < b->uv.y);
}

static void add_vertex(splitter *work, uint32_t vertex) {
    sv_split *split = work->split;
    bool has_own_uv = split->data->uvs != NULL && split->data->uv_triangles == NULL;
    split->vertices[split->vertex_count++] =
        (sv_split_vertex){vertex, has_own_uv ? vertex : SV_NONE};
    work->latest[vertex] = split->vertex_count;
}

static void place_corner(splitter *work, const sv_piece *piece, uint32_t triangle, int corner) {
    sv_split *split = work->split;
    const sv_mesh_data *data = split->data;
    uint32_t vertex = data->triangles[triangle].v[corner];
    if (work->latest[vertex] <= piece->first_vertex) {
        add_vertex(work, vertex);
    }
    uint32_t place = work->latest[vertex] - 1;
    uint32_t *index = &split->triangles[triangle].v[corner];
    *index = place - piece->first_vertex;
    if (data->uv_triangles == NULL) {
        return;
    }
    sv_split_vertex source = {vertex, data->uv_triangles[triangle].v[corner]};
    if (split->vertices[place].uv == SV_NONE) {
        split->vertices[place] = source;
    }
    sv_vec2 kept = sv_split_uv(split, place);
    sv_vec2 uv = data->uvs[source.uv];
    if (uv.x != kept.x || uv.y != kept.y) {
        work->seam[work->seam_count++] = (seam_corner){uv, source, index};
    }
}

static void copy_seam_vertices(splitter *work, const sv_piece *piece) {
    sv_split *split = work->split;
    qsort(work->seam, work->seam_count, sizeof *work->seam, compare_seam_corners);
    for (size_t i = 0; i < work->seam_count; i++) {
        if (i == 0 || compare_seam_corners(&work->seam[i - 1], &work->seam[i]) != 0) {
            split->vertices[split->vertex_count++] = work->seam[i].source;
        }
        *work->seam[i].index = split->vertex_count - 1 - piece->first_vertex;
    }
    work->seam_count = 0;
}

static void add_piece(splitter *work, sv_run run) {
    sv_split *split = work->split;
    sv_piece piece = {.run = run, .first_vertex = split->vertex_count};
    if (run.triangle_count == split->data->triangle_count) {
        for (uint32_t i = 0; i < split->data->vertex_count; i++) {
            add_vertex(work, i);
        }
    }
    for (uint32_t i = 0; i < run.triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            place_corner(work, &piece, run.first_triangle + i, k);
        }
    }
    copy_seam_vertices(work, &piece);
    piece.vertex_count = split->vertex_count - piece.first_vertex;
    split->pieces[split->piece_count++] = piece;
}

sv_status sv_split_create(const sv_mesh_data *data, bool by_part, sv_split *split,
                          sv_error *error) {
    /* Room for the worst case costs nothing until it is touched. */
    size_t corner_count = 3 * (size_t)data->triangle_count;
    *split = (sv_split){
        .data = data,
        .vertices = calloc(data->vertex_count + corner_count, sizeof *split->vertices),
        .triangles = calloc(data->triangle_count, sizeof *split->triangles),
        .pieces = calloc(2 * (size_t)data->part_count + 1, sizeof *split->pieces),
    };
    splitter work = {
        .split = split,
        .latest = calloc(data->vertex_count, sizeof *work.latest),
        .seam = calloc(data->uv_triangles != NULL ? corner_count : 1, sizeof *work.seam),
    };
    bool allocated = split->vertices != NULL && split->triangles != NULL && split->pieces != NULL &&
                     work.latest != NULL && work.seam != NULL;
    if (!allocated) {
        sv_split_free(split);
    } else if (by_part) {
        for (sv_run run = {0}; sv_next_run(data, &run);) {
            add_piece(&work, run);
        }
    } else {
        add_piece(&work, (sv_run){.triangle_count = data->triangle_count});
    }
    free(work.latest);
    free(work.seam);
    return allocated ? SV_OK : sv_fail_out_of_memory(error);
}

void sv_split_free(sv_split *split) {
    free(split->vertices);
    free(split->triangles);
    free(split->pieces);
    *split = (sv_split){0};
}
