/* A glTF mesh: described once from the JSON, then added to the builder once for each instance. */
#ifndef SELVAGE_GLTF_MESH_H
#define SELVAGE_GLTF_MESH_H

#include "formats/gltf/gltf_accessor.h"
#include "formats/gltf/gltf_transform.h"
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

/* One with at least one triangle. */
typedef struct sv_gltf_primitive {
    struct sv_gltf_primitive *next;
    const sv_gltf_accessor *positions;
    const sv_gltf_accessor *uvs, *indices; /* or NULL */
    sv_gltf_uv_map uv_map;
    sv_span draco; /* the extension's object, until it is decoded */
    sv_gltf_mode mode;
    uint32_t triangle_count;
    bool shares_vertices; /* with the primitive before it */
} sv_gltf_primitive;

typedef struct sv_gltf_mesh {
    sv_gltf_primitive *first;
    sv_span name; /* a JSON value, or absent */
    uint64_t vertex_count, triangle_count;
} sv_gltf_mesh;

/* Decompresses nothing. NULL when `item` is, or after a failure. */
sv_gltf_mesh *sv_gltf_mesh_of(sv_gltf *gltf, sv_gltf_item *item);

/* Points the primitive's accessors at its decoded Draco data. */
void sv_gltf_decode_draco(sv_gltf *gltf, sv_gltf_primitive *primitive);

void sv_gltf_add_mesh(sv_gltf *gltf, sv_gltf_mesh *mesh, const sv_gltf_transform *transform,
                      sv_builder *builder);

/* Counts the default scene against the builder's limits, and then adds it. */
void sv_gltf_add_scene(sv_gltf *gltf, sv_builder *builder);

#endif
