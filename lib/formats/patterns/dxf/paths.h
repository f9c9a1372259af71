/* The entities of a DXF file as polylines, with inserts expanded. */
#ifndef SELVAGE_DXF_PATHS_H
#define SELVAGE_DXF_PATHS_H

#include "formats/patterns/dxf/file.h"

typedef struct dxf_path {
    sv_array points; /* of sv_drawn_point; at least one, and all finite */
    bool is_closed;
    const dxf_entity *entity; /* the first one that it was made from */
    sv_span layer;            /* for layer 0 of a block, that of the insert */
    const dxf_block *block;   /* NULL in model space */
} dxf_path;

static inline sv_drawn_point *dxf_points(const sv_array *points) {
    return points->items;
}

static inline dxf_path *dxf_paths(const sv_array *paths) {
    return paths->items;
}

/* Each appends to `paths`, which the caller frees, also after a failure. A block is placed by
 * `insert`, unless that is NULL. */
sv_status sv_dxf_expand_model(dxf_file *file, sv_array *paths);
sv_status sv_dxf_expand_block(dxf_file *file, const dxf_block *block, const dxf_entity *insert,
                              sv_array *paths);

/* Moves `path` to the end of `paths`, or frees its points if memory runs out. */
sv_status sv_dxf_add_path(const dxf_file *file, sv_array *paths, dxf_path path);

/* Joins paths as sv_join_polylines does, and removes those that are left without points. */
sv_status sv_dxf_join_paths(dxf_file *file, sv_array *paths);

void sv_dxf_free_paths(sv_array *paths);

#endif
