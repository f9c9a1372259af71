/* Polygons into triangles. */
#ifndef SELVAGE_TRIANGULATE_H
#define SELVAGE_TRIANGULATE_H

#include <selvage/mesh.h>

/* Writes `count` - 2 triangles, as indices into `corners`, wound as the polygon is. They cover it
 * exactly unless it crosses itself, and are the fan from the first corner wherever that covers it
 * without a flat triangle. `count` is at least 3. At worst quadratic: `steps` grows by the work, in
 * comparisons of a corner or a box. False when out of memory. */
bool sv_triangulate(const sv_vec3 *corners, uint32_t count, sv_triangle *triangles,
                    uint64_t *steps);

/* The back of a double-sided polygon must be cut along the same diagonals as its front. Otherwise
 * their triangles are no twins, and the panel is a closed shell without an outline. */

/* The polygons seen so far. Release it with free. */
typedef struct sv_front_faces sv_front_faces;

/* For at most this many polygons over `vertices`, which it borrows. NULL when out of memory. */
sv_front_faces *sv_front_faces_create(const sv_vec3 *vertices, uint32_t polygon_count);

/* When the polygon with these vertices is an earlier one backwards, by position, the corner where
 * that one started. Otherwise SV_NONE, and the polygon is remembered. */
uint32_t sv_front_faces_match(sv_front_faces *fronts, const uint32_t *corners, uint32_t count);

/* As sv_triangulate, but with the triangles of the front that starts at corner `start`, turned
 * over. Reorders `corners`. */
bool sv_triangulate_back(sv_vec3 *corners, uint32_t count, uint32_t start, sv_triangle *triangles,
                         uint64_t *steps);

#endif
