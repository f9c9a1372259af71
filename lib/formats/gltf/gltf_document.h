/* The JSON of a glTF file, read in place.
 *
 * The first failure stays in `status`. After it, every function of the glTF reader may still be
 * called and gives a harmless value, so callers check once, before they act on what they read. */
#ifndef SELVAGE_GLTF_DOCUMENT_H
#define SELVAGE_GLTF_DOCUMENT_H

#include "formats/json/json_value.h"
#include "geometry/base/growing_array.h"

typedef enum sv_gltf_table {
    SV_GLTF_SCENES,
    SV_GLTF_NODES,
    SV_GLTF_MESHES,
    SV_GLTF_MATERIALS,
    SV_GLTF_ACCESSORS,
    SV_GLTF_VIEWS,
    SV_GLTF_BUFFERS,
    SV_GLTF_SKINS,
    SV_GLTF_TABLE_COUNT,
} sv_gltf_table;

/* An element of one of the top-level arrays. */
typedef struct sv_gltf_item {
    sv_span json;
    void *parsed; /* NULL until first used; from sv_gltf_allocate */
} sv_gltf_item;

typedef struct sv_gltf {
    sv_source *source; /* its text is the JSON */
    sv_span binary;    /* a GLB's BIN chunk, or absent */
    sv_status status;
    sv_array tables[SV_GLTF_TABLE_COUNT]; /* of sv_gltf_item */
    sv_span scene;                        /* the index of the default scene, or absent */
    bool is_quantized;
    uint64_t scan_budget;    /* bytes of JSON that may still be searched */
    uint64_t expand_budget;  /* bytes that meshopt may still decode to */
    uint64_t deform_budget;  /* elements of skins and morph targets that may still be read */
    uint32_t joint_count;    /* of the skins that have been read */
    const uint32_t *parents; /* NULL until sv_gltf_parents is called */
    sv_array allocations;
} sv_gltf;

/* Checks the version and the required extensions, and indexes the tables. Close it in any case. */
sv_gltf sv_gltf_open(sv_source *source, sv_span binary, uint32_t max_triangles);
void sv_gltf_close(sv_gltf *gltf);

static inline bool gltf_ok(const sv_gltf *gltf) {
    return gltf->status == SV_OK;
}

/* Fails with SV_INVALID_MESH at the JSON value `at`, which must be present. */
__attribute__((format(printf, 3, 4))) void sv_gltf_fail(sv_gltf *gltf, sv_span at,
                                                        const char *format, ...);
void sv_gltf_fail_too_large(sv_gltf *gltf, const char *message);
void sv_gltf_fail_out_of_memory(sv_gltf *gltf);

/* Zeroed memory that lasts until the document is closed, or NULL after a failure. */
void *sv_gltf_allocate(sv_gltf *gltf, size_t size);

/* Counts a pass over `value` against the budget, which keeps reading linear in the file's size
 * however often one object is referred to. False after a failure. */
bool sv_gltf_charge(sv_gltf *gltf, sv_span value);

/* Counts elements of skins or morph targets against their budget, because many targets and
 * instances can refer to one accessor. */
void sv_gltf_charge_deformation(sv_gltf *gltf, uint32_t count);

/* Absent when `object` is none or lacks the member. */
sv_span sv_gltf_member(sv_gltf *gltf, sv_span object, const char *name);
sv_span sv_gltf_extension(sv_gltf *gltf, sv_span object, const char *name);

/* Like sv_gltf_member, but fails when it is absent. */
sv_span sv_gltf_require(sv_gltf *gltf, sv_span object, const char *name);

/* Walks an array; an absent one is empty. */
sv_json_iterator sv_gltf_elements(sv_gltf *gltf, sv_span array);

/* `fallback` when `value` is absent. */
uint32_t sv_gltf_integer(sv_gltf *gltf, sv_span value, uint32_t fallback);

/* Fails unless `value`, which must be present, is a finite number. */
double sv_gltf_number(sv_gltf *gltf, sv_span value);

/* Reads an array of exactly `count` finite numbers. Leaves `numbers` alone when it is absent. */
void sv_gltf_numbers(sv_gltf *gltf, sv_span array, double *numbers, size_t count);

bool sv_gltf_is_string(sv_span value, const char *text);

/* The item that the JSON number `index` names. NULL when `index` is absent, or after a failure. */
sv_gltf_item *sv_gltf_item_at(sv_gltf *gltf, sv_gltf_table table, sv_span index);

static inline uint32_t gltf_little_endian(const void *start, size_t size) {
    const unsigned char *bytes = start;
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint32_t)bytes[i] << (8 * i);
    }
    return value;
}

#endif
