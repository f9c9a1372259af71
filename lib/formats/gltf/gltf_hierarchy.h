/* The ancestors of glTF nodes, whichever scene they are in. */
#ifndef SELVAGE_GLTF_HIERARCHY_H
#define SELVAGE_GLTF_HIERARCHY_H

#include "formats/gltf/gltf_transform.h"

static inline uint32_t gltf_index_of_node(const sv_gltf *gltf, const sv_gltf_item *node) {
    return (uint32_t)(node - (const sv_gltf_item *)gltf->tables[SV_GLTF_NODES].items);
}

/* Each node's first parent, or SV_NONE. NULL after a failure. */
const uint32_t *sv_gltf_parents(sv_gltf *gltf);

/* The transform of the node that `index` names, with those of all its ancestors. */
sv_gltf_transform sv_gltf_global_transform(sv_gltf *gltf, sv_span index);

void sv_gltf_fail_cycle(sv_gltf *gltf, const sv_gltf_item *node);

#endif
