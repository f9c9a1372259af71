#ifndef SELVAGE_DXF_CHAINS_H
#define SELVAGE_DXF_CHAINS_H

#include "formats/patterns/dxf/paths.h"

/* Joins the open paths whose ends meet, in any order and direction, and drops those that are drawn
 * twice. Where lines branch, their outer boundary becomes a closed path. A joined path has the
 * place, the direction and the names of its first part, and is marked as a corner at each joint. */
sv_status sv_dxf_join_paths(dxf_file *file, sv_array *paths);

#endif
