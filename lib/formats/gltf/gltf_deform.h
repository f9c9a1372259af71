/* A primitive's vertices in the rest pose: morph targets first, and then the skin. */
#ifndef SELVAGE_GLTF_DEFORM_H
#define SELVAGE_GLTF_DEFORM_H

#include "formats/gltf/gltf_mesh.h"

/* `weights` if it is an array with a number other than 0, and otherwise absent. */
sv_span sv_gltf_effective_weights(sv_gltf *gltf, sv_span weights);

/* Reads one attribute with its morph targets added. */
typedef struct sv_gltf_morph_cursor {
    sv_gltf_cursor base;
    sv_array targets;
} sv_gltf_morph_cursor;

/* `base` is the primitive's attribute called `name`. Close the cursor in any case. */
sv_gltf_morph_cursor sv_gltf_morph_open(sv_gltf *gltf, const sv_gltf_primitive *primitive,
                                        sv_span weights, const char *name,
                                        const sv_gltf_accessor *base);
void sv_gltf_morph_close(sv_gltf_morph_cursor *cursor);

/* Like sv_gltf_next. */
void sv_gltf_morph_next(sv_gltf_morph_cursor *cursor, double *element);

/* Reads the transform that a skin gives to each vertex. */
typedef struct sv_gltf_skin_cursor {
    const sv_gltf_skin *skin;
    uint32_t count;
    sv_gltf_cursor influences[SV_GLTF_MAX_INFLUENCES];
} sv_gltf_skin_cursor;

/* The primitive must have influences. */
void sv_gltf_skin_open(sv_gltf *gltf, const sv_gltf_primitive *primitive, const sv_gltf_skin *skin,
                       sv_gltf_skin_cursor *cursor);

/* Not to be called after a failure. */
sv_gltf_transform sv_gltf_skin_next(sv_gltf *gltf, sv_gltf_skin_cursor *cursor);

#endif
