/* Dividing points into compact groups of given sizes. */
#ifndef SELVAGE_DRAPE_BISECT_H
#define SELVAGE_DRAPE_BISECT_H

#include "geometry/drape/base/lanes.h"

typedef struct sv_numbered_point {
    float at[3];
    uint32_t number;
} sv_numbered_point;

static inline sv_numbered_point numbered_point(sv_vec3 at, uint32_t number) {
    return (sv_numbered_point){{(float)at.x, (float)at.y, (float)at.z}, number};
}

/* Reorders the points so that the first `low_count`, which is below `count`, are those that lie
 * lowest along the longest side of their box. */
void sv_bisect(sv_numbered_point *points, uint32_t count, uint32_t low_count);

#endif
