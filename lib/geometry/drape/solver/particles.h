/* A sheet's particles, laid out for quick steps. They are divided into patches, which threads move
 * separately. A constraint whose particles lie in several patches belongs to the border instead,
 * which one thread relaxes afterwards. The division depends on the sheet alone, so the result does
 * not depend on the number of threads.
 *
 * A step moves resting cloth by less than a float resolves at a metre. So a position is an anchor,
 * which is fixed for a beat, plus a small offset. */
#ifndef SELVAGE_DRAPE_PARTICLES_H
#define SELVAGE_DRAPE_PARTICLES_H

#include "geometry/drape/base/lanes.h"
#include "geometry/drape/solver/sheet.h"

enum {
    MOST_PATCHES = 16
};

/* A patch's slots are a whole number of packs. Its last slot has no particle, and stands in for the
 * particles of constraints that only fill a pack. */
typedef struct sv_particles {
    uint32_t patch_count; /* which is also the index of the border */
    uint32_t patch_starts[MOST_PATCHES], patch_ends[MOST_PATCHES];
    uint32_t slot_count; /* with the unused ones that follow each patch */
    uint8_t *patches;    /* of each particle */
    uint32_t *slots;     /* of each particle */

    /* For each slot. */
    uint32_t *numbers; /* of its particle, or SV_NONE */
    sv_lanes *anchor;
    sv_lanes *offset;
    sv_lanes *previous; /* the offset one step earlier */
} sv_particles;

/* At the sheet's positions, with `previous` left zero. Points that will be welded share a patch.
 * False when memory runs out. */
bool sv_particles_start(sv_particles *particles, const sv_sheet *sheet, sv_vec3 up, sv_pool *pool);

/* Moves a patch's anchors to its particles, and writes their positions to the sheet. Gives the
 * furthest that an anchor moved. */
double sv_particles_reanchor(const sv_particles *particles, uint32_t patch, sv_sheet *sheet);

static inline sv_vec3 position_in_slot(const sv_particles *particles, uint32_t slot) {
    return vec3_add(double_of(particles->anchor[slot]), double_of(particles->offset[slot]));
}

/* The patch that has all of `count` particles, or else the border. */
static inline uint32_t owner_of(const sv_particles *particles, const uint32_t *v, int count) {
    for (int i = 1; i < count; i++) {
        if (particles->patches[v[i]] != particles->patches[v[0]]) {
            return particles->patch_count;
        }
    }
    return particles->patches[v[0]];
}

static inline uint32_t spare_slot(const sv_particles *particles, uint32_t owner) {
    return particles->patch_ends[owner < particles->patch_count ? owner : 0] - 1;
}

/* Four constraints, each on a weighted sum of four particles. The weights add up to zero. */
typedef struct sv_stencils {
    uint32_t slots[LANES][4];
    sv_lanes weights[LANES]; /* the four of each constraint */
    sv_vec3x4 base;          /* the sum over the anchors */
} sv_stencils;

/* For a lane that only fills its pack. */
static inline void stencil_make_idle(sv_stencils *stencils, unsigned lane, uint32_t spare) {
    for (int i = 0; i < 4; i++) {
        stencils->slots[lane][i] = spare;
    }
}

LANES_INLINE sv_lanes stencil_sum(const sv_stencils *stencils, unsigned lane,
                                  const sv_lanes *points) {
    const uint32_t *slots = stencils->slots[lane];
    sv_lanes weights = stencils->weights[lane];
    sv_lanes first = points[slots[0]];
    return (points[slots[1]] - first) * weights[1] + (points[slots[2]] - first) * weights[2] +
           (points[slots[3]] - first) * weights[3];
}

LANES_INLINE sv_vec3x4 stencils_sum(const sv_stencils *stencils, const sv_lanes *points) {
    return x4_from_singles(stencil_sum(stencils, 0, points), stencil_sum(stencils, 1, points),
                           stencil_sum(stencils, 2, points), stencil_sum(stencils, 3, points));
}

LANES_INLINE void stencil_push(const sv_stencils *stencils, unsigned lane, sv_lanes change,
                               sv_lanes *points) {
    const uint32_t *slots = stencils->slots[lane];
    sv_lanes weights = stencils->weights[lane];
    points[slots[0]] += change * weights[0];
    points[slots[1]] += change * weights[1];
    points[slots[2]] += change * weights[2];
    points[slots[3]] += change * weights[3];
}

/* Moves each particle by its weight times its lane's change. */
LANES_INLINE void stencils_push(const sv_stencils *stencils, sv_vec3x4 change, sv_lanes *points) {
    sv_singles changes = x4_to_singles(change);
    stencil_push(stencils, 0, changes.a, points);
    stencil_push(stencils, 1, changes.b, points);
    stencil_push(stencils, 2, changes.c, points);
    stencil_push(stencils, 3, changes.d, points);
}

/* What a contact does to a body that has just moved by `stride`: it pushes along the normal, and
 * undoes as much of the sliding as Coulomb's law allows. */
LANES_INLINE sv_vec3x4 push_with_friction(sv_vec3x4 stride, sv_vec3x4 normal, sv_lanes push,
                                          sv_lanes friction) {
    sv_vec3x4 slide = x4_moved(stride, normal, -x4_dot(stride, normal));
    sv_lanes undone = lanes_min(friction * push / x4_length(slide), lanes_of(1));
    return x4_moved(x4_scale(normal, push), slide, -undone);
}

#endif
