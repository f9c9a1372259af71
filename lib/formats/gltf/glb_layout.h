/* Where things lie in an exported GLB, for its JSON and its binary chunk alike. */
#ifndef SELVAGE_GLB_LAYOUT_H
#define SELVAGE_GLB_LAYOUT_H

#include "formats/write/output.h"
#include "formats/write/split.h"

/* glTF has no 32-bit integer attributes, and a float counts only this far. In a mesh with more
 * vertices, _VERTEX is the pair (remainder, quotient) of the index by it. */
#define SV_GLB_INDEX_BASE (1U << 24)

/* The buffer views in their order. Each piece has an accessor into each. */
typedef enum sv_glb_view {
    SV_GLB_TRIANGLES,
    SV_GLB_POSITIONS,
    SV_GLB_VERTEX_NUMBERS,
    SV_GLB_UVS, /* only when the mesh has them */
} sv_glb_view;

typedef struct sv_glb_layout {
    sv_split split;
    sv_vec3 origin; /* every node's translation: one for all, so that shared vertices stay equal */
} sv_glb_layout;

static inline unsigned glb_view_count(const sv_glb_layout *layout) {
    return layout->split.data->uvs != NULL ? SV_GLB_UVS + 1 : SV_GLB_UVS;
}

static inline bool glb_numbers_are_pairs(const sv_glb_layout *layout) {
    return layout->split.data->vertex_count > SV_GLB_INDEX_BASE;
}

/* The bytes of one triangle or vertex. */
static inline uint64_t glb_item_size(const sv_glb_layout *layout, unsigned view) {
    if (view == SV_GLB_VERTEX_NUMBERS) {
        return glb_numbers_are_pairs(layout) ? 8 : 4;
    }
    return view == SV_GLB_UVS ? 8 : 12;
}

/* For the view after the last, the size of the buffer. */
static inline uint64_t glb_view_offset(const sv_glb_layout *layout, unsigned view) {
    const sv_split *split = &layout->split;
    uint64_t offset = 0;
    for (unsigned i = 0; i < view; i++) {
        uint32_t count = i == SV_GLB_TRIANGLES ? split->data->triangle_count : split->vertex_count;
        offset += count * glb_item_size(layout, i);
    }
    return offset;
}

/* Without padding. */
void sv_glb_write_json(const sv_glb_layout *layout, sv_output *output);

#endif
