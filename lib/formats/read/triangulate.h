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

#endif
