/* Hairline cracks: boundary edges that would be shared but for rounding. */
#ifndef SELVAGE_CRACKS_H
#define SELVAGE_CRACKS_H

#include <selvage/mesh.h>

/* Sets `crack_weld` from the rest of `analysis`, in n log n time. False when out of memory. */
bool sv_find_cracks(const sv_mesh_data *data, sv_mesh_analysis *analysis);

#endif
