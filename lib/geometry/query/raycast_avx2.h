/* A shortcut to the first hit of an ordinary ray on an ordinary mesh, for processors with AVX2. */
#ifndef SELVAGE_RAYCAST_AVX2_H
#define SELVAGE_RAYCAST_AVX2_H

#include "geometry/query/raycast_search.h"

typedef enum sv_shortcut_result {
    SV_SHORTCUT_MISS,
    SV_SHORTCUT_HIT,
    SV_SHORTCUT_UNDECIDED, /* the full search must answer */
} sv_shortcut_result;

static inline bool sv_shortcut_applies(const sv_bvh *bvh) {
    return bvh->is_ordinary && bvh->engine != &SV_BVH_PORTABLE_ENGINE;
}

/* Only where the shortcut applies. A hit or a miss is the full search's, bit for bit, except that
 * `uv` is not set. The work is bounded, and `packs` is set to the number that it tested. `hit`
 * means nothing unless there is one. */
sv_shortcut_result sv_shortcut_first_hit(const sv_panel *panel, const sv_ray *ray,
                                         const sv_raycast_options *options, sv_hit *hit,
                                         unsigned *packs);

#endif
