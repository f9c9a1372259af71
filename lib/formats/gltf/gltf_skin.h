/* Skins: where each joint takes the vertices that are bound to it. */
#ifndef SELVAGE_GLTF_SKIN_H
#define SELVAGE_GLTF_SKIN_H

#include "formats/gltf/gltf_transform.h"

typedef struct sv_gltf_skin {
    uint32_t joint_count;
    sv_gltf_transform joints[]; /* each joint's global transform times its inverse bind matrix */
} sv_gltf_skin;

/* The joints need not be in the scene. NULL when `index` is absent, or after a failure. */
const sv_gltf_skin *sv_gltf_skin_at(sv_gltf *gltf, sv_span index);

#endif
