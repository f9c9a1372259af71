/* A glTF mesh: described once from the JSON, then added to the builder once for each instance. */
#ifndef SELVAGE_GLTF_MESH_H
#define SELVAGE_GLTF_MESH_H

#include "formats/gltf/gltf_accessor.h"
#include "formats/gltf/gltf_skin.h"
#include "formats/read/builder.h"

typedef enum sv_gltf_mode {
    SV_GLTF_TRIANGLES = 4,
    SV_GLTF_STRIP,
    SV_GLTF_FAN,
} sv_gltf_mode;

/* Takes (u, v) to origin + u * along_u + v * along_v. */
typedef struct sv_gltf_uv_map {
    sv_vec2 along_u, along_v, origin;
} sv_gltf_uv_map;

/* Quantised UVs get their range back from the primitive's material. For other UVs, its transform
 * only places a texture, and the map is the identity. `uvs` may be NULL. */
sv_gltf_uv_map sv_gltf_uv_map_of(sv_gltf *gltf, sv_span primitive, const sv_gltf_accessor *uvs);

enum {
    SV_GLTF_MAX_INFLUENCES = 16 /* accessors: eight sets of joints and weights */
};

/* The attribute at `place` in the order JOINTS_0, WEIGHTS_0, JOINTS_1 and so on, or absent. */
sv_span sv_gltf_influence(sv_gltf *gltf, sv_span attributes, uint32_t place);

/* One with at least one triangle. */
typedef struct sv_gltf_primitive {
    struct sv_gltf_primitive *next;
    const sv_gltf_accessor *positions;
    const sv_gltf_accessor *uvs, *indices; /* or NULL */
    const sv_gltf_accessor **influences;   /* in the order of sv_gltf_influence */
    uint32_t influence_count;
    sv_span attributes, targets; /* JSON; `targets` may be absent */
    sv_gltf_uv_map uv_map;
    sv_span draco; /* the extension's object, until it is decoded */
    sv_gltf_mode mode;
    uint32_t triangle_count;
    bool shares_vertices;          /* with the primitive before it */
    bool shares_deformed_vertices; /* even under a skin or morph targets */
} sv_gltf_primitive;

typedef struct sv_gltf_mesh {
    sv_gltf_primitive *first;
    sv_span name;    /* a JSON value, or absent */
    sv_span weights; /* of its morph targets; absent when all are 0 */
    uint64_t vertex_count, deformed_vertex_count, triangle_count;
} sv_gltf_mesh;

/* How a node places one instance of its mesh. */
typedef struct sv_gltf_placement {
    sv_gltf_transform node;     /* global; a skinned primitive ignores it */
    sv_gltf_transform instance; /* from EXT_mesh_gpu_instancing, or the identity */
    const sv_gltf_skin *skin;   /* or NULL */
    sv_span weights;            /* of the morph targets; absent when all are 0 */
} sv_gltf_placement;

static inline bool gltf_deforms(const sv_gltf_placement *placement) {
    return placement->skin != NULL || placement->weights.start != NULL;
}

/* Decompresses nothing. NULL when `item` is, or after a failure. */
sv_gltf_mesh *sv_gltf_mesh_of(sv_gltf *gltf, sv_gltf_item *item);

/* Points the primitive's accessors at its decoded Draco data. */
void sv_gltf_decode_draco(sv_gltf *gltf, sv_gltf_primitive *primitive);

void sv_gltf_add_mesh(sv_gltf *gltf, sv_gltf_mesh *mesh, const sv_gltf_placement *placement,
                      sv_builder *builder);

/* Counts the default scene against the builder's limits, and then adds it. */
void sv_gltf_add_scene(sv_gltf *gltf, sv_builder *builder);

#endif
