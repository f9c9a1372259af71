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

/* Integer attributes become floats, and are not normalised. */
typedef struct sv_draco_attribute {
    uint32_t id;
    uint8_t width;      /* at most 4 */
    const char *values; /* the result: `width` little-endian floats for each vertex */
} sv_draco_attribute;

typedef struct sv_draco_request {
    const char *bytes;
    size_t size;
    uint32_t max_triangles, max_vertices; /* checked before Draco allocates for them */
    sv_draco_attribute *attributes;       /* those to decode */
    size_t attribute_count;

    /* Gives memory for the result, which stays the caller's, or NULL. */
    void *(*allocate)(void *context, size_t size);
    void *context;
} sv_draco_request;

typedef struct sv_draco_mesh {
    uint32_t vertex_count, triangle_count;
    const char *indices; /* three little-endian uint32_t for each triangle */
} sv_draco_mesh;

sv_draco_result sv_draco_decode(const sv_draco_request *request, sv_draco_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
