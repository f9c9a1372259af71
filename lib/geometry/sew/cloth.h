/* The mesh while it is being sewn: all panels in one numbering, cut as the seams need, with the
 * vertices that will merge kept apart until the end.
 *
 * A function that returns false, or SV_NONE, has set the cloth's status and error. */
#ifndef SELVAGE_CLOTH_H
#define SELVAGE_CLOTH_H

#include "geometry/base/fail.h"
#include "geometry/base/growing_array.h"
#include "geometry/base/job.h"

#include <selvage/seam_options.h>

typedef struct sv_cloth_vertex {
    /* In the world, less the panel's position, which would add rounding to rest lengths. */
    sv_vec3 offset;
    uint32_t panel;
    bool on_seam;
} sv_cloth_vertex;

typedef struct sv_cloth_triangle {
    uint32_t v[3];
    uint32_t uv[3];  /* SV_NONE without UVs */
    uint32_t part;   /* its panel, or the panel count plus its seam */
    uint32_t source; /* its panel's triangle, or SV_NONE */
} sv_cloth_triangle;

/* The sewn mesh just before its vertices merge, which is where a drape starts. */
typedef struct sv_unwelded {
    sv_vec3 *points;   /* in the world */
    uint32_t *panels;  /* of each point */
    uint32_t *numbers; /* each point's vertex in the sewn mesh, numbered by their first points */
    uint32_t point_count;
    sv_triangle *triangles; /* in the sewn mesh's order */
} sv_unwelded;

typedef struct sv_cloth {
    const sv_garment *garment;
    const sv_seam_options *seam_options; /* may be NULL */
    uint32_t max_triangles;
    sv_status status;
    sv_error *error;
    sv_job *job;

    sv_array vertices;  /* of sv_cloth_vertex */
    sv_array merges;    /* of uint32_t, one a vertex: the sets of base/sets.h */
    sv_array triangles; /* of sv_cloth_triangle */
    sv_array uvs;       /* of sv_vec2 */

    uint32_t *vertex_map; /* as in sv_sewn, but to the cloth's vertices */
    size_t *map_starts;   /* where each panel starts in it, and then its length */
} sv_cloth;

static inline sv_cloth_vertex *cloth_vertices(const sv_cloth *cloth) {
    return cloth->vertices.items;
}

static inline sv_cloth_triangle *cloth_triangles(const sv_cloth *cloth) {
    return cloth->triangles.items;
}

/* Names an edge whichever way it runs: its lower vertex in the high half. */
static inline uint64_t edge_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* Takes on a status whose error is already filled. True for SV_OK. */
static inline bool cloth_accept(sv_cloth *cloth, sv_status status) {
    if (status != SV_OK) {
        cloth->status = status;
    }
    return status == SV_OK;
}

/* Passes on whether an allocation succeeded. */
static inline bool cloth_allocated(sv_cloth *cloth, bool allocated) {
    if (!allocated) {
        cloth->status = sv_fail_out_of_memory(cloth->error);
    }
    return allocated;
}

/* Passes on what a function of the job returned. */
static inline bool cloth_continues(sv_cloth *cloth, bool continues) {
    if (!continues) {
        cloth->status = job_fail(cloth->job, cloth->error);
    }
    return continues;
}

/* One step of a loop, as in job_tick. */
static inline bool cloth_tick(sv_cloth *cloth, size_t index) {
    return cloth_continues(cloth, job_tick(cloth->job, index));
}

static inline bool cloth_sort(sv_cloth *cloth, sv_array *array, size_t size,
                              int (*compare)(const void *, const void *)) {
    return cloth_continues(cloth,
                           sv_job_sort(cloth->job, array->items, array->count, size, compare));
}

/* cloth.c */

/* Lays out the garment's panels, in a cloth with just its first six fields set. */
bool sv_cloth_assemble(sv_cloth *cloth);
void sv_cloth_free(sv_cloth *cloth);

/* SV_CANNOT_SEW, with the seam's name before the reason. */
bool sv_cloth_refuse(sv_cloth *cloth, uint32_t seam, const char *reason);

uint32_t sv_cloth_add_vertex(sv_cloth *cloth, sv_vec3 offset, uint32_t panel);
uint32_t sv_cloth_add_uv(sv_cloth *cloth, sv_vec2 uv);
bool sv_cloth_add_triangle(sv_cloth *cloth, sv_cloth_triangle triangle);

/* Adds a vertex at the mean of some others. */
uint32_t sv_cloth_add_mean(sv_cloth *cloth, const uint32_t *vertices, int count);

/* Merges the vertices and writes the result. Free it even after a failure. `unwelded` may be NULL.
 */
bool sv_cloth_finish(sv_cloth *cloth, bool maps, sv_sewn *sewn, sv_unwelded *unwelded);

/* cloth_cut.c */

typedef struct sv_cloth_edge {
    uint64_t merged; /* the key that it will have */
    uint64_t key;
    uint32_t triangle_count;
    bool is_sewn; /* this and `halve` are for the caller, and start false */
    bool halve;
    uint32_t middle; /* set by sv_cloth_halve_edges */
} sv_cloth_edge;

/* Replaces `edges` with those that touch a seam, sorted by `merged` and then by `key`. */
bool sv_cloth_list_edges(sv_cloth *cloth, sv_array *edges);

/* NULL when there is none. Valid until more vertices merge. */
sv_cloth_edge *sv_cloth_find_edge(sv_cloth *cloth, const sv_array *edges, uint32_t a, uint32_t b);

/* Finds the vertex of each anchor, splitting boundary triangles where there is none yet, and marks
 * it as on a seam. The new vertices do not depend on the anchors' order. */
bool sv_cloth_pin_anchors(sv_cloth *cloth, const sv_anchor *anchors, size_t count,
                          uint32_t *vertices);

/* Splits each edge whose `halve` is set, and its triangles. */
bool sv_cloth_halve_edges(sv_cloth *cloth, sv_array *edges);

/* Splits each triangle that will have the same vertices as an earlier one. */
bool sv_cloth_split_twins(sv_cloth *cloth);

/* sew.c */

/* As sv_sew_with_seam_options. `unwelded` is NULL or zeroed; free it even after a failure. */
sv_status sv_sew_with_unwelded(const sv_garment *garment, const sv_sew_options *options,
                               const sv_seam_options *seam_options, sv_job *job, sv_sewn *sewn,
                               sv_unwelded *unwelded, sv_error *error);
void sv_unwelded_free(sv_unwelded *unwelded);

/* sew_weld.c and sew_bridge.c, for seams that are checked and do not overlap. */
bool sv_cloth_weld(sv_cloth *cloth);
bool sv_cloth_bridge(sv_cloth *cloth);

#endif
