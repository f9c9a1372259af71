/* Fetching ahead in a pass over the triangles, for meshes whose vertices come in no useful order.
 */
#ifndef SELVAGE_PREFETCH_H
#define SELVAGE_PREFETCH_H

#include <selvage/mesh.h>

enum {
    PREFETCH_TRIANGLES = 16
};

/* Always inlined, or gcc drops the call as one that has no effect. */
__attribute__((always_inline)) static inline void prefetch_corners(const sv_mesh_data *data,
                                                                   uint32_t triangle) {
    const uint32_t *v = data->triangles[triangle].v;
    __builtin_prefetch(&data->vertices[v[0]]);
    __builtin_prefetch(&data->vertices[v[1]]);
    __builtin_prefetch(&data->vertices[v[2]]);
}

__attribute__((always_inline)) static inline void prefetch_corners_after(const sv_mesh_data *data,
                                                                         uint32_t triangle) {
    if (triangle + PREFETCH_TRIANGLES < data->triangle_count) {
        prefetch_corners(data, triangle + PREFETCH_TRIANGLES);
    }
}

/* `table` has an item for each vertex. */
__attribute__((always_inline)) static inline void prefetch_by_corner(const uint32_t *table,
                                                                     sv_triangle triangle) {
    __builtin_prefetch(&table[triangle.v[0]]);
    __builtin_prefetch(&table[triangle.v[1]]);
    __builtin_prefetch(&table[triangle.v[2]]);
}

#endif
