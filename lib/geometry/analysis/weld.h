/* Welding: which vertices are the same for topology. */
#ifndef SELVAGE_WELD_H
#define SELVAGE_WELD_H

#include <selvage/mesh.h>

#include <string.h>

/* Gives each vertex's lowest welded index in a malloc'ed array, or NULL when each is its own.
 * A vertex that no triangle uses stays alone: it neither names a group nor bridges two. */
sv_status sv_weld_vertices(const sv_mesh_data *data, sv_weld weld, sv_job *job, uint32_t **groups,
                           sv_error *error);

/* Joins those groups whose lowest vertices are within `distance`, transitively. `groups` is
 * SV_NONE for a vertex that takes no part. SV_TOO_LARGE after `step_limit` steps of the search. */
sv_status sv_weld_nearby(const sv_mesh_data *data, double distance, uint64_t step_limit,
                         sv_job *job, uint32_t *groups, sv_error *error);

/* The same for equal numbers: adding zero turns -0.0 into 0.0. */
static inline uint64_t weld_bits(double coordinate) {
    double canonical = coordinate + 0.0;
    uint64_t bits;
    memcpy(&bits, &canonical, sizeof bits);
    return bits;
}

/* Folds first, because round numbers differ only in their top bits. */
static inline uint64_t weld_mix(uint64_t bits) {
    return (bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U;
}

/* Never SV_NONE. */
static inline uint32_t weld_hash(sv_vec3 point) {
    uint64_t hash = weld_mix(weld_bits(point.x));
    hash = weld_mix(hash ^ weld_bits(point.y));
    hash = weld_mix(hash ^ weld_bits(point.z));
    return (uint32_t)(weld_mix(hash) >> 33);
}

#endif
