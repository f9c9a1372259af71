/* Keeping the cloth out of the body, with friction. */
#ifndef SELVAGE_DRAPE_BODY_CONTACT_H
#define SELVAGE_DRAPE_BODY_CONTACT_H

#include "geometry/drape/solver/particles.h"
#include "geometry/drape/solver/roles.h"

/* Metres between the cloth's vertices and the skin, which keeps its edges clear too. */
#define BODY_GAP 0.004

/* What the particles of one pack of slots last learnt of the body. */
typedef struct sv_probes {
    sv_vec3x4 origin;       /* where each was then, from its anchor */
    sv_vec3x4 normal;       /* away from the body; zero when that was far */
    sv_lanes distance;      /* negative inside */
    sv_lanes squared_range; /* how far each may move before it asks again */
    sv_lanes friction;
} sv_probes;

typedef struct sv_body_contact {
    const sv_body *body; /* may be absent */
    const sv_role *roles;
    const sv_sheet *sheet;
    const sv_particles *particles;
    sv_probes *probes; /* for each pack of slots */
} sv_body_contact;

/* Lets a patch's particles find the body, from wherever they are. */
void sv_body_contact_start(const sv_body_contact *contact, uint32_t patch);

/* `grip` is the share of its friction that the cloth has. `tangles` may be NULL; a particle whose
 * entry is not SV_NONE has no friction, which lets it out from under a tight band. */
void sv_body_contact_set_grip(const sv_body_contact *contact, uint32_t patch, double grip,
                              const uint32_t *tangles);

/* Ends one step. */
void sv_body_contact_resolve(const sv_body_contact *contact, uint32_t patch, double time_step);

/* Call it just before the patch's anchors move. */
void sv_body_contact_reanchor(const sv_body_contact *contact, uint32_t patch);

/* Over the planes that stand for the body. */
LANES_INLINE sv_lanes probe_heights(const sv_probes *probes, sv_vec3x4 offsets) {
    return probes->distance + x4_dot(probes->normal, x4_sub(offsets, probes->origin));
}

#endif
