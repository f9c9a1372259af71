/* Meshing the figure. */
#ifndef SELVAGE_SURFACE_NET_H
#define SELVAGE_SURFACE_NET_H

#include <selvage/mesh.h>

/* A closed mesh whose two halves are exact mirror images. False, with `data` zeroed, when out of
 * memory. */
bool sv_figure_mesh(sv_mesh_data *data);

#endif
