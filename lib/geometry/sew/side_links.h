/* Which list of a seam's side follows which, along the border of the garment as its other seams
 * close it. */
#ifndef SELVAGE_SIDE_LINKS_H
#define SELVAGE_SIDE_LINKS_H

#include <selvage/sew.h>

typedef struct sv_side_link {
    uint32_t next; /* a list of the same side, or SV_NONE */
    double gap;    /* the length of free border before it; INFINITY if there is no next */
} sv_side_link;

/* Whether a list runs as its panel's triangles do, seen in the world. */
static inline bool runs_with_winding(const sv_panel *panels, const sv_seam_list *list) {
    return list->run.reversed == panels[list->panel].transform.mirrored;
}

/* The list, turned if need be. */
sv_seam_list sv_seam_list_directed(const sv_panel *panels, sv_seam_list list, bool with_winding);

/* Fills in a link for each list of side a (0) or b (1), with all lists taken as directed so. The
 * garment's seams must have been checked. False when cancelled. */
bool sv_side_find_links(const sv_garment *garment, uint32_t seam, int side, bool with_winding,
                        sv_job *job, sv_side_link *links);

#endif
