/* A sheet's springs and hinges, packed four at a time for the particles' patches. */
#ifndef SELVAGE_DRAPE_ELASTICITY_H
#define SELVAGE_DRAPE_ELASTICITY_H

#include "geometry/drape/solver/particles.h"

enum {
    /* Bending is slow beside stretching, so hinges are relaxed only every few steps. */
    LONGEST_HINGE_PERIOD = 8
};

/* The packs are ordered by owner, and the starts end with the border's start and end. */
typedef struct sv_elasticity {
    struct sv_spring_pack *springs;
    struct sv_hinge_pack *hinges;
    uint32_t spring_starts[MOST_PATCHES + 2];
    uint32_t hinge_starts[MOST_PATCHES + 2];
    uint32_t hinge_period; /* a power of two */
} sv_elasticity;

/* False when memory runs out. */
bool sv_elasticity_prepare(sv_elasticity *elasticity, const sv_sheet *sheet,
                           const sv_particles *particles, double time_step, sv_pool *pool);

/* Relaxes the constraints of one owner once. `step` counts from the last move of the anchors. */
void sv_elasticity_relax(const sv_elasticity *elasticity, const sv_particles *particles,
                         uint32_t owner, uint32_t step);

#endif
