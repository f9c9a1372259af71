/* Triangle meshes: the plain arrays, and the immutable, searchable mesh built from them. */
#ifndef SELVAGE_MESH_H
#define SELVAGE_MESH_H

#include <selvage/job.h>
#include <selvage/transform.h>

/* The most triangles or vertices that a mesh can hold. */
#define SV_MAX_TRIANGLES 250000000U
#define SV_MAX_VERTICES (3U * SV_MAX_TRIANGLES)

typedef struct sv_triangle {
    uint32_t v[3]; /* counter-clockwise, seen from the front */
} sv_triangle;

/* A named run of triangles. */
typedef struct sv_part {
    char *name; /* UTF-8 */
    uint32_t first_triangle;
    uint32_t triangle_count;
} sv_part;

typedef struct sv_mesh_data {
    sv_vec3 *vertices;
    sv_triangle *triangles;
    sv_vec2 *uvs;              /* NULL when there are none; the origin is bottom left */
    sv_triangle *uv_triangles; /* each corner's index in `uvs`; NULL when `uvs` is per vertex */
    sv_part *parts;            /* in triangle order, not overlapping; there may be none */
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t uv_count;
    uint32_t part_count;
} sv_mesh_data;

/* Frees the arrays and part names with free(), and zeroes `data`. */
SV_API void sv_mesh_data_free(sv_mesh_data *data);

/* Welding decides which vertices are the same for topology. It renumbers and moves nothing. */
typedef enum sv_weld_mode {
    SV_WELD_EXACT,    /* equal positions */
    SV_WELD_DISTANCE, /* within a distance (inclusive), transitively */
    SV_WELD_NONE,     /* equal indices */
} sv_weld_mode;

typedef struct sv_weld {
    sv_weld_mode mode;
    double distance; /* for SV_WELD_DISTANCE: finite and positive */
} sv_weld;

typedef struct sv_mesh_options {
    sv_weld weld;
} sv_mesh_options;

/* Exact welding. */
SV_API sv_mesh_options sv_mesh_default_options(void);

typedef struct sv_box {
    sv_vec3 min, max;
} sv_box;

/* Counts after welding. Unused vertices, and degenerate and duplicate triangles, are in none of
 * the other counts. */
typedef struct sv_topology {
    uint32_t vertices;
    uint32_t edges;
    uint32_t triangles;
    uint32_t components; /* joined through shared vertices */
    int32_t euler;
    uint32_t boundary_edges;
    uint32_t boundary_loops;
    uint32_t non_manifold_edges;   /* with three triangles or more */
    uint32_t inconsistent_edges;   /* with two triangles that run along it the same way */
    uint32_t degenerate_triangles; /* with a repeated vertex */
    uint32_t duplicate_triangles;  /* later twins, in a component whose every triangle has one */
} sv_topology;

/* An edge of exactly one triangle. Its ends are the lowest indices of their welded groups. */
typedef struct sv_edge {
    uint32_t v1, v2;
    uint32_t triangle;
} sv_edge;

/* The edges with ids first_edge .. first_edge + edge_count - 1, each ending where the next starts.
 * No loop visits a vertex twice. */
typedef struct sv_loop {
    uint32_t first_edge;
    uint32_t edge_count;
    bool closed; /* false where non-manifold edges leave dead ends */
} sv_loop;

/* All that is derived from a mesh's arrays and must not change while lists refer to it. */
typedef struct sv_mesh_analysis {
    sv_weld weld;
    sv_box bounds; /* of all triangles */
    double area;   /* likewise */
    sv_topology topology;
    /* A weld distance that would close hairline cracks in the boundary; 0 when there are none. */
    double crack_weld;
    uint32_t *groups;     /* each vertex's lowest welded index; NULL when each is its own */
    uint32_t *duplicates; /* the `topology.duplicate_triangles` indices, ascending */
    sv_edge *edges;       /* `topology.boundary_edges` of them, by id */
    sv_loop *loops;       /* `topology.boundary_loops`: most edges first, then by first vertices */
} sv_mesh_analysis;

/* Frees the arrays with free(), and zeroes `analysis`. */
SV_API void sv_mesh_analysis_free(sv_mesh_analysis *analysis);

typedef struct sv_mesh sv_mesh;

/* Validates and copies `data`, then builds everything that queries need, in n log n time.
 * `options` may be NULL. SV_INVALID_MESH for no triangles, an index out of range or a number that
 * is not finite. */
SV_API sv_status sv_mesh_create(const sv_mesh_data *data, const sv_mesh_options *options,
                                sv_mesh **mesh, sv_error *error);

/* As sv_mesh_create, without the copy: takes over the malloc'ed arrays and zeroes `data`, also
 * when it fails. */
SV_API sv_status sv_mesh_adopt(sv_mesh_data *data, const sv_mesh_options *options, sv_mesh **mesh,
                               sv_error *error);

/* Rebuilds a saved mesh with the edge ids that it had. Takes over both structs' arrays, as
 * sv_mesh_adopt does. SV_INVALID_MESH when they do not fit each other. */
SV_API sv_status sv_mesh_restore(sv_mesh_data *data, sv_mesh_analysis *analysis, sv_mesh **mesh,
                                 sv_error *error);

/* The three above, with progress and cancelling. */
SV_API sv_status sv_mesh_create_with_job(const sv_mesh_data *data, const sv_mesh_options *options,
                                         sv_job *job, sv_mesh **mesh, sv_error *error);
SV_API sv_status sv_mesh_adopt_with_job(sv_mesh_data *data, const sv_mesh_options *options,
                                        sv_job *job, sv_mesh **mesh, sv_error *error);
SV_API sv_status sv_mesh_restore_with_job(sv_mesh_data *data, sv_mesh_analysis *analysis,
                                          sv_job *job, sv_mesh **mesh, sv_error *error);

/* `mesh` may be NULL. */
SV_API void sv_mesh_destroy(sv_mesh *mesh);

/* Read-only views that live as long as the mesh. */
SV_API const sv_mesh_data *sv_mesh_get_data(const sv_mesh *mesh);
SV_API const sv_mesh_analysis *sv_mesh_get_analysis(const sv_mesh *mesh);

/* The heap bytes that the mesh holds, search trees included. */
SV_API size_t sv_mesh_memory(const sv_mesh *mesh);

/* A mesh placed in the world. Queries on a panel take and give world coordinates and lengths. */
typedef struct sv_panel {
    const sv_mesh *mesh;
    sv_transform transform;
} sv_panel;

#endif
