/* Splitting a mesh that holds a whole garment into its pieces. */
#ifndef SELVAGE_PIECES_H
#define SELVAGE_PIECES_H

#include <selvage/mesh.h>

typedef struct sv_pieces sv_pieces;

/* If `data` has parts of several names, the parts of each name are one piece. All other triangles
 * are split into the patches that share vertex indices. Where faces share no vertices, as in STL or
 * a flat-shaded export, vertices at equal positions are merged first.
 *
 * The pieces come in the order of their first triangles, and do not refer to `data`. `job` may be
 * NULL. SV_INVALID_MESH as for sv_mesh_create; SV_TOO_LARGE, before any piece is copied, when there
 * are more than `max_pieces`. */
SV_API sv_status sv_pieces_split(const sv_mesh_data *data, uint32_t max_pieces, sv_job *job,
                                 sv_pieces **pieces, sv_error *error);

/* `pieces` may be NULL. */
SV_API void sv_pieces_destroy(sv_pieces *pieces);

/* At least 1. Each `index` below must be less than this, and each pointer lasts as long as
 * `pieces`. */
SV_API uint32_t sv_pieces_count(const sv_pieces *pieces);

/* The name of its part, with a number if that part was split into patches. A patch outside any
 * named part is "piece 1", "piece 2" and so on, even if a part has that name too. */
SV_API const char *sv_pieces_name(const sv_pieces *pieces, uint32_t index);

/* The piece's triangles, with the positions and UVs that they use, all in their original order. It
 * has no parts. Build its mesh with SV_WELD_NONE, so that a dart's touching legs stay open.
 * sv_mesh_adopt may take the arrays over. */
SV_API sv_mesh_data *sv_pieces_data(sv_pieces *pieces, uint32_t index);

#endif
