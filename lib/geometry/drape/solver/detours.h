/* Leading open seams round the body. A stitch that simply shortened would drag a strap into the
 * shoulder. */
#ifndef SELVAGE_DRAPE_DETOURS_H
#define SELVAGE_DRAPE_DETOURS_H

#include "geometry/drape/base/team.h"
#include "geometry/drape/solver/particles.h"
#include "geometry/drape/solver/roles.h"

/* The straight line between two points that a seam will join. */
typedef struct sv_thread {
    uint32_t ends[2];
    uint32_t seam;      /* shared by the threads of one unbroken stretch */
    sv_vec3 outward[2]; /* at each end, across the border and in its panel's plane */
    sv_vec3 normal;     /* of the first end's panel */
    sv_vec3 roll;       /* the way round the limb, if it closes one panel into a tube; else zero */
    sv_vec3 way;        /* in which its seam gets clear of the body; may be zero */
    double distance;    /* that this thread has yet to go that way */
} sv_thread;

/* One end of a thread that has some way to go. */
typedef struct sv_tow {
    sv_lanes way;
    float speed;
    uint32_t particle;
} sv_tow;

typedef struct sv_detours {
    sv_thread *threads; /* by seam */
    uint32_t count;
    sv_tow *tows;
    uint32_t tow_count;
} sv_detours;

/* For the sheet of unjoined panels, as placed. False when memory runs out. */
bool sv_detours_prepare(sv_detours *detours, const sv_cut_panels *cut, const sv_sheet *sheet,
                        const sv_body *body, sv_pool *pool);

/* Finds the way for each seam that has the body between its sides. */
void sv_detours_plan(sv_detours *detours, const sv_sheet *sheet, const sv_role *roles,
                     const sv_body *body, sv_vec3 up, sv_team *team);

/* Moves those seams along for one step, within one patch. */
void sv_detours_follow(const sv_detours *detours, const sv_particles *particles, uint32_t patch,
                       double time_step);

#endif
