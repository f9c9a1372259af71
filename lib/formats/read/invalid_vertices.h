/* Vertices that are NaN or infinite, as scanners and simulations leave them. Whether a face uses
 * one is known only at the end of the file, so until then a placeholder stands in the mesh. */
#ifndef SELVAGE_INVALID_VERTICES_H
#define SELVAGE_INVALID_VERTICES_H

#include "formats/text/source.h"

#include <selvage/mesh.h>

/* The placeholder for a vertex whose invalid coordinate is at `at` in the source's text. */
sv_vec3 sv_invalid_vertex_in_text(const sv_source *source, const char *at);

/* The same for a coordinate in the source's bytes. */
sv_vec3 sv_invalid_vertex_in_bytes(const sv_source *source, const char *at);

/* Moves every placeholder to the origin. SV_INVALID_MESH, with the place in the file, when a
 * triangle uses one. */
sv_status sv_resolve_invalid_vertices(const sv_source *source, sv_mesh_data *data);

#endif
