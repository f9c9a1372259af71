#include "formats/gltf/gltf_hierarchy.h"

#include <inttypes.h>

/* What a node's item holds once its global transform has been asked for. */
typedef struct placed_node {
    sv_gltf_transform transform; /* local until `is_global` */
    bool is_global;
    struct placed_node *child; /* the way back down, while its ancestors are climbed */
} placed_node;

void sv_gltf_fail_cycle(sv_gltf *gltf, const sv_gltf_item *node) {
    sv_gltf_fail(gltf, node->json,
                 "node %" PRIu32 " is its own descendant, which makes a cycle; export the file "
                 "again",
                 gltf_index_of_node(gltf, node));
}

static uint32_t *find_parents(sv_gltf *gltf) {
    const sv_gltf_item *nodes = gltf->tables[SV_GLTF_NODES].items;
    uint32_t count = (uint32_t)gltf->tables[SV_GLTF_NODES].count;
    uint32_t *parents = sv_gltf_allocate(gltf, count * sizeof *parents);
    if (parents == NULL) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = SV_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        sv_json_iterator children =
            sv_gltf_elements(gltf, sv_gltf_member(gltf, nodes[i].json, "children"));
        for (sv_span index; sv_json_next(&children, NULL, &index);) {
            const sv_gltf_item *child = sv_gltf_item_at(gltf, SV_GLTF_NODES, index);
            if (child != NULL && parents[gltf_index_of_node(gltf, child)] == SV_NONE) {
                parents[gltf_index_of_node(gltf, child)] = i;
            }
        }
    }
    return parents;
}

const uint32_t *sv_gltf_parents(sv_gltf *gltf) {
    if (gltf->parents == NULL) {
        gltf->parents = find_parents(gltf);
    }
    return gltf_ok(gltf) ? gltf->parents : NULL;
}

/* Climbs to a root or to a node that is placed already, and then composes on the way down. So each
 * node is read once, and a deep tree needs no recursion. */
sv_gltf_transform sv_gltf_global_transform(sv_gltf *gltf, sv_span index) {
    sv_gltf_item *nodes = gltf->tables[SV_GLTF_NODES].items;
    const uint32_t *parents = sv_gltf_parents(gltf);
    sv_gltf_item *node = parents != NULL ? sv_gltf_item_at(gltf, SV_GLTF_NODES, index) : NULL;
    sv_gltf_transform global = gltf_identity();
    placed_node *highest = NULL;
    while (node != NULL && node->parsed == NULL) {
        placed_node *placed = node->parsed = sv_gltf_allocate(gltf, sizeof *placed);
        if (placed == NULL) {
            return global;
        }
        *placed = (placed_node){sv_gltf_transform_of_node(gltf, node->json), false, highest};
        highest = placed;
        uint32_t parent = parents[gltf_index_of_node(gltf, node)];
        node = parent != SV_NONE ? &nodes[parent] : NULL;
    }
    if (node != NULL) {
        const placed_node *ancestor = node->parsed;
        if (!ancestor->is_global) {
            sv_gltf_fail_cycle(gltf, node);
        }
        global = ancestor->transform;
    }
    for (placed_node *placed = highest; placed != NULL; placed = placed->child) {
        global = placed->transform = sv_gltf_compose(&global, &placed->transform);
        placed->is_global = true;
    }
    return global;
}
