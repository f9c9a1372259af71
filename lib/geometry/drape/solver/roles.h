/* Telling skirts and sleeves from the rest of a garment, by where their panels are placed. */
#ifndef SELVAGE_DRAPE_ROLES_H
#define SELVAGE_DRAPE_ROLES_H

#include "geometry/drape/body/body.h"
#include "geometry/drape/solver/sheet.h"

/* Of a particle. */
typedef struct sv_role {
    /* Skirts and trousers are often placed across the hands, and would hang from them. */
    bool passes_arms;
    bool is_sleeve;
} sv_role;

/* One for each of the panels' points; they start zeroed. False when memory runs out. */
bool sv_roles_assign(sv_role *roles, const sv_cut_panels *cut, const sv_body *body, sv_vec3 up);

#endif
