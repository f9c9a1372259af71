/* Keeping the cloth out of the body, with friction. */
#ifndef SELVAGE_DRAPE_BODY_CONTACT_H
#define SELVAGE_DRAPE_BODY_CONTACT_H

#include "geometry/drape/body/body.h"
#include "geometry/drape/solver/sheet.h"

/* Metres between the cloth's vertices and the skin, which keeps its edges clear too. */
#define BODY_GAP 0.004

/* What a particle last learnt of the body. */
typedef struct sv_probe {
    sv_vec3 origin;       /* where it was then */
    sv_vec3 normal;       /* away from the body; zero when that was far */
    double distance;      /* negative inside */
    double squared_range; /* how far it may move before it asks again */
    bool passes_arms;
    bool is_sleeve;
    bool is_tangled; /* and so has no friction, which lets it out from under a tight band */
} sv_probe;

/* Over the plane that stands for the body. */
static inline double probe_height(const sv_probe *probe, sv_vec3 point) {
    return probe->distance + vec3_dot(probe->normal, vec3_sub(point, probe->origin));
}

/* One for each particle, at its present position. Keeps the flags. */
void sv_probes_start(sv_probe *probes, const sv_sheet *sheet, const sv_body *body);

/* Sets `passes_arms` on the points of skirts and trousers. They are often placed across the hands,
 * and would hang from them. Also sets `is_sleeve`. False when memory runs out. */
bool sv_probes_exempt_skirts(sv_probe *probes, const sv_cut_panels *cut, const sv_body *body,
                             sv_vec3 up);

/* Ends one step. `grip` is the share of its friction that the cloth has. */
void sv_body_contact_resolve(sv_probe *probes, sv_sheet *sheet, const sv_body *body, double grip);

#endif
