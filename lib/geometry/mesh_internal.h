/* The inside of sv_mesh, and the checks on what it is made of. */
#ifndef SELVAGE_MESH_INTERNAL_H
#define SELVAGE_MESH_INTERNAL_H

#include <selvage/mesh.h>

struct sv_mesh {
    sv_mesh_data data;
    sv_mesh_analysis analysis;
    struct sv_bvh *bvh;             /* over all triangles */
    struct sv_edge_tree *edge_tree; /* over the boundary edges; NULL on a closed mesh */
};

/* The lowest index of a vertex's welded group. */
static inline uint32_t sv_group_of(const sv_mesh_analysis *analysis, uint32_t vertex) {
    return analysis->groups != NULL ? analysis->groups[vertex] : vertex;
}

/* SV_OK when every index is in range and every number is finite. */
sv_status sv_mesh_check_data(const sv_mesh_data *data, sv_error *error);

/* SV_INVALID_ARGUMENT for an unknown mode or an unusable distance. */
sv_status sv_mesh_check_weld(sv_weld weld, sv_error *error);

/* SV_OK when a stored analysis is safe to use with `data`. It does not analyse again, so that ids
 * outlive a change to the rules. Each array must be as long as its count says. */
sv_status sv_mesh_check_analysis(const sv_mesh_data *data, const sv_mesh_analysis *analysis,
                                 sv_error *error);

#endif
