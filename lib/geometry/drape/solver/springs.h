/* Relaxing springs, which is most of a drape's work. */
#ifndef SELVAGE_DRAPE_SPRINGS_H
#define SELVAGE_DRAPE_SPRINGS_H

#include "geometry/drape/base/lanes.h"

enum {
    SPRINGS_PER_PACK = 2 * LANES
};

/* Springs that share no particle. The first four are one half, and the others the second. */
typedef struct sv_spring_pack {
    /* The ends' distances in bytes from the first slot, which saves the processor a shift. */
    uint32_t from[SPRINGS_PER_PACK], to[SPRINGS_PER_PACK];
    sv_lanes base[LANES][2]; /* from anchor to anchor, by lane and then by half */
    sv_lanes squared_rest[2];
    sv_lanes pull[2], push[2]; /* the shares of its error that one step takes from each end */
} sv_spring_pack;

/* Measures the springs from anchor to anchor. */
void sv_springs_rebase(sv_spring_pack *packs, uint32_t count, sv_lanes *anchors);

/* Uses AVX where the processor has it. */
void sv_springs_relax(const sv_spring_pack *packs, uint32_t count, sv_lanes *offsets);

#endif
