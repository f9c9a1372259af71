/* The bytes of a glTF file: buffers, and views into them. */
#ifndef SELVAGE_GLTF_BUFFER_H
#define SELVAGE_GLTF_BUFFER_H

#include "formats/gltf/gltf_document.h"

typedef struct sv_gltf_view {
    size_t size;     /* the file has the bytes for it */
    uint32_t stride; /* 0 when tightly packed */

    /* Private. */
    const char *bytes; /* NULL until decoded */
    sv_span meshopt;   /* the extension's object */
    sv_span encoded;
} sv_gltf_view;

/* Decompresses nothing. NULL when `index` is absent, or after a failure. */
sv_gltf_view *sv_gltf_view_at(sv_gltf *gltf, sv_span index);

/* Decompresses the view on first use. NULL after a failure. */
const char *sv_gltf_view_bytes(sv_gltf *gltf, sv_gltf_view *view);

#endif
