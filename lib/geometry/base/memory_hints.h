/* Hints to the processor and the kernel about memory that is about to be used. They change no
 * result. */
#ifndef SELVAGE_MEMORY_HINTS_H
#define SELVAGE_MEMORY_HINTS_H

#include <selvage/mesh.h>

#include <stddef.h>

/* Hints that a large block, not yet written, will be used all over. Huge pages then save most of
 * its page faults and address look-ups. Does nothing for a small block, or outside Linux. */
void sv_prefer_huge_pages(void *block, size_t size);

/* Fetching ahead in a pass over the triangles, for meshes whose vertices come in no useful order.
 */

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
