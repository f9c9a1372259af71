/* Deriving all but the search trees from a mesh's arrays, which must be valid. */
#ifndef SELVAGE_MESH_ANALYSIS_H
#define SELVAGE_MESH_ANALYSIS_H

#include <selvage/mesh.h>

/* The widest gap that counts as rounding, in a crack or a T-junction. */
#define MAX_GAP_PER_DIAGONAL 1e-4
#define MAX_GAP_PER_EDGE 1e-3

sv_box sv_mesh_bounds(const sv_mesh_data *data);

/* Measures, welding, topology and loops. They take a started job to the fraction 0.4. `analysis` is
 * zeroed when it fails. */
sv_status sv_mesh_analyze(const sv_mesh_data *data, sv_weld weld, sv_job *job,
                          sv_mesh_analysis *analysis, sv_error *error);

/* Sets `crack_weld` from the rest of `analysis`, in n log n time. False when out of memory or
 * cancelled. */
bool sv_find_cracks(const sv_mesh_data *data, sv_job *job, sv_mesh_analysis *analysis);

#endif
