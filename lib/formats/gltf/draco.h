/* Draco's mesh decoder, for C. */
#ifndef SELVAGE_DRACO_H
#define SELVAGE_DRACO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sv_draco_result {
    SV_DRACO_OK,
    SV_DRACO_DAMAGED,
    SV_DRACO_UNKNOWN_VERSION,
    SV_DRACO_OVERSIZED, /* it declares more than the request allows, or than its bytes can hold */
    SV_DRACO_OUT_OF_MEMORY,
} sv_draco_result;

typedef struct sv_draco_request {
    const char *bytes;
    size_t size;
    uint32_t max_triangles, max_vertices; /* checked before Draco allocates for them */
    uint32_t position_id;
    uint32_t uv_id; /* UINT32_MAX for none */

    /* Gives memory for the result, which stays the caller's, or NULL. */
    void *(*allocate)(void *context, size_t size);
    void *context;
} sv_draco_request;

/* Little-endian arrays. Integer attributes become floats, and are not normalised. */
typedef struct sv_draco_mesh {
    uint32_t vertex_count, triangle_count;
    const char *positions; /* three floats a vertex */
    const char *uvs;       /* two floats a vertex, when asked for */
    const char *indices;   /* three uint32_t a triangle */
} sv_draco_mesh;

sv_draco_result sv_draco_decode(const sv_draco_request *request, sv_draco_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
