/* Choosing among borders that pass through the same point. */
#ifndef SELVAGE_COINCIDENT_H
#define SELVAGE_COINCIDENT_H

#include <selvage/pick.h>

typedef struct sv_border_preference {
    sv_pick_scope scope;
    uint32_t hit_panel; /* or SV_NONE */
    sv_vec3 to_pointer; /* from the snap to the hit, the query's point, or a ray that missed */
} sv_border_preference;

/* Moves a snap to the best border that passes through its point: one on the scope's own loop, then
 * one of the panel that was hit, then the one whose cloth runs most nearly toward the pointer. The
 * own loop also counts where it and the snap's border are different chords of one curve. The
 * snap keeps its `distance`. Returns its panel, which was `panel`. `job` may be NULL. */
uint32_t sv_choose_border(const sv_panel *panels, uint32_t panel_count,
                          const sv_border_preference *preference, uint32_t panel, sv_job *job,
                          sv_snap *snap);

#endif
