/* Moving a sheet through time, a beat at once. Between beats, the sheet has the positions. */
#ifndef SELVAGE_DRAPE_STEPPER_H
#define SELVAGE_DRAPE_STEPPER_H

#include "geometry/drape/base/team.h"
#include "geometry/drape/solver/body_contact.h"
#include "geometry/drape/solver/closing.h"
#include "geometry/drape/solver/elasticity.h"
#include "geometry/drape/solver/self_contact.h"

/* Simulated seconds. A beat does the costly searches once, and then many cheap steps. */
#define BEAT 0.008

typedef struct sv_pin {
    uint32_t particle;
    bool holds_only_height;
    sv_vec3 place;
} sv_pin;

/* What acts on the cloth during one beat. Accelerations are in m/s². */
typedef struct sv_forces {
    double damping; /* the share of its speed that cloth loses in a second */
    double grip;    /* as for sv_body_contact_set_grip */
    const uint32_t *tangles;
    sv_vec3 gravity;
    const sv_vec3 *pressures;  /* more gravity for each particle; may be NULL */
    double cushion;            /* off the skin, fading with height */
    const sv_closing *closing; /* may be NULL */
    double time;               /* at the beat's start, for the closing */
} sv_forces;

typedef struct sv_patch_progress {
    _Alignas(SHARING_DISTANCE) uint32_t step;
    double furthest;
} sv_patch_progress;

typedef struct sv_stepper {
    sv_patch_progress progress[MOST_PATCHES];

    /* Set by the caller. */
    sv_sheet *sheet;
    const sv_body *body;
    const sv_role *roles;
    const sv_array *pins;
    sv_vec3 up;
    sv_team *team;

    sv_pool pool;
    uint32_t steps_per_beat;
    double time_step;
    sv_particles particles;
    sv_vec3x4 *loads; /* for each pack of slots, the displacement that forces add in each step */
    sv_elasticity elasticity;
    sv_body_contact body_contact;
    sv_self_contact self_contact;
    sv_forces forces;
} sv_stepper;

/* Starts with a new sheet, which has no contacts yet. False when memory runs out. */
bool sv_stepper_start(sv_stepper *stepper, double time_step);

/* Brings the cloth to rest, and takes the sheet's stiffness anew. Steps are then at most that long.
 * False when memory runs out. */
bool sv_stepper_set_time_step(sv_stepper *stepper, double time_step);

/* Call it after starting, and whenever the roles change. */
void sv_stepper_find_body(sv_stepper *stepper);

/* Gives the furthest that a particle moved. */
double sv_stepper_run_beat(sv_stepper *stepper, const sv_forces *forces);

void sv_stepper_free(sv_stepper *stepper);

#endif
