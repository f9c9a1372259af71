/* Checking a mesh's arrays, and deriving all but the search trees from them. */
#ifndef SELVAGE_MESH_ANALYSIS_H
#define SELVAGE_MESH_ANALYSIS_H

#include <selvage/mesh.h>

/* SV_OK when every index is in range and every number is finite. */
sv_status sv_mesh_check_data(const sv_mesh_data *data, sv_error *error);

/* SV_INVALID_ARGUMENT for an unknown mode or an unusable distance. */
sv_status sv_mesh_check_weld(sv_weld weld, sv_error *error);

/* The functions below take data that passed the check. */

sv_box sv_mesh_bounds(const sv_mesh_data *data);

/* Measures, welding, topology and loops. `analysis` is zeroed when it fails. */
sv_status sv_mesh_analyze(const sv_mesh_data *data, sv_weld weld, sv_mesh_analysis *analysis,
                          sv_error *error);

/* SV_OK when a stored analysis is safe to use with `data`. It does not analyse again, so that ids
 * outlive a change to the rules. Each array must be as long as its count says. */
sv_status sv_mesh_check_analysis(const sv_mesh_data *data, const sv_mesh_analysis *analysis,
                                 sv_error *error);

#endif
