/* Keeping layers of cloth apart, at the contacts that a search found. */
#ifndef SELVAGE_DRAPE_SELF_CONTACT_H
#define SELVAGE_DRAPE_SELF_CONTACT_H

#include "geometry/drape/solver/particles.h"

/* The weighted sum of four particles is drawn gently up to `gap` along `normal`, and is kept above
 * `least_gap` by force. */
typedef struct sv_contact {
    uint32_t v[4];
    float weights[4];
    float normal[3];
    float gap, least_gap;
} sv_contact;

static inline sv_contact contact_of(const uint32_t v[4], const double weights[4], sv_vec3 normal,
                                    double gap, double least_gap) {
    return (sv_contact){
        {v[0], v[1], v[2], v[3]},
        {(float)weights[0], (float)weights[1], (float)weights[2], (float)weights[3]},
        {(float)normal.x, (float)normal.y, (float)normal.z},
        (float)gap,
        (float)least_gap,
    };
}

/* A zeroed one has no contacts. */
typedef struct sv_self_contact {
    const sv_contact *contacts;
    sv_array order; /* of their indices, by owner */
    sv_array packs;
    uint32_t contact_starts[MOST_PATCHES + 2];
    uint32_t pack_starts[MOST_PATCHES + 2];
    bool is_packed;
} sv_self_contact;

/* Replaces the contacts, which must last through the next beat. False when memory runs out. */
bool sv_self_contact_set(sv_self_contact *self, const sv_particles *particles,
                         const sv_array *contacts);

/* Resolves the contacts of one owner once. `step` counts from the last move of the anchors. Set
 * `is_packed` once every owner has had a step. */
void sv_self_contact_resolve(const sv_self_contact *self, const sv_particles *particles,
                             uint32_t owner, uint32_t step, double time_step);

void sv_self_contact_free(sv_self_contact *self);

#endif
