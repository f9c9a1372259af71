/* The course of a drape: closing the seams without weight, welding them, and settling. */
#ifndef SELVAGE_DRAPE_SIMULATION_H
#define SELVAGE_DRAPE_SIMULATION_H

#include "geometry/drape/options.h"
#include "geometry/drape/solver/body_contact.h"
#include "geometry/drape/solver/self_contact.h"

typedef enum sv_hold {
    HOLD_NOTHING,
    HOLD_HEIGHT,
    HOLD_PLACE,
} sv_hold;

typedef struct sv_simulation {
    /* Set by the caller. */
    const sv_drape_options *options;
    sv_job *job;
    sv_pool pool;
    sv_frame frame;
    sv_cut_panels cut;
    sv_body body;
    const uint8_t *holds;    /* an sv_hold for each welded vertex; NULL without pins */
    sv_vec3 *world_vertices; /* of the welded mesh, which previews and the result overwrite */

    sv_sheet sheet;
    bool is_welded;
    sv_probe *probes;
    sv_self_contact self_contact;
    sv_array pins;
    sv_vec3 *means;          /* scratch, one for each welded vertex */
    uint32_t *member_counts; /* the points of each welded vertex */
    bool is_settled;
    bool fell;
} sv_simulation;

/* False when memory runs out or the job is cancelled. */
bool sv_simulation_run(sv_simulation *simulation);

void sv_simulation_free(sv_simulation *simulation);

#endif
