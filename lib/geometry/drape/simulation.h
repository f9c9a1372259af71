/* The course of a drape: closing the seams without weight, welding them, and settling. */
#ifndef SELVAGE_DRAPE_SIMULATION_H
#define SELVAGE_DRAPE_SIMULATION_H

#include "geometry/drape/options.h"
#include "geometry/drape/solver/contact_search.h"
#include "geometry/drape/solver/stepper.h"

typedef enum sv_hold {
    HOLD_NOTHING,
    HOLD_HEIGHT,
    HOLD_PLACE,
} sv_hold;

/* It must not move, and lives on the stack for the sake of its alignment. */
typedef struct sv_simulation {
    sv_team team;
    sv_stepper stepper;
    sv_contact_search search;

    /* Set by the caller. */
    const sv_drape_options *options;
    sv_job *job;
    sv_pool pool;
    sv_frame frame;
    sv_cut_panels cut;
    const sv_body *body;     /* may be absent, but not NULL */
    const uint8_t *holds;    /* an sv_hold for each welded vertex; NULL without pins */
    sv_vec3 *world_vertices; /* of the welded mesh, which previews and the result overwrite */

    sv_sheet sheet;
    sv_role *roles;          /* of each particle */
    sv_array pins;           /* of sv_pin */
    sv_vec3 *means;          /* scratch, one for each welded vertex */
    uint32_t *member_counts; /* the points of each welded vertex */
    bool is_settled;
    bool fell;
} sv_simulation;

/* False when memory runs out or the job is cancelled. */
bool sv_simulation_run(sv_simulation *simulation);

void sv_simulation_free(sv_simulation *simulation);

#endif
