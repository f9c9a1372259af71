/* Meshing a flat piece from its outline. The outline is resampled at a spacing, and filled with
 * well-shaped triangles. To read outlines from a file, see <selvage/pattern.h>. */
#ifndef SELVAGE_OUTLINE_H
#define SELVAGE_OUTLINE_H

#include <selvage/mesh.h>

/* Closed polylines: the outer ring, and then the holes. Points are numbered through all rings. A
 * side runs from one kept point to the next. */
typedef struct sv_outline sv_outline;

/* `spacing` is the length that the mesh's edges should have, and must be finite and positive. */
SV_API sv_status sv_outline_create(double spacing, sv_outline **outline, sv_error *error);

/* `outline` may be NULL. */
SV_API void sv_outline_destroy(sv_outline *outline);

/* Copies a ring, which may run either way. Give curves as fine polylines. The points for which
 * `is_kept` is true become vertices, or the first point when there are none; NULL keeps the
 * corners. SV_INVALID_ARGUMENT for fewer than 3 points, a point that equals the next (the last is
 * followed by the first), or a coordinate that is not within 1e30 of zero. */
SV_API sv_status sv_outline_add_ring(sv_outline *outline, const sv_vec2 *points,
                                     const bool *is_kept, uint32_t count, sv_error *error);

/* Marks the points at which a ring turns by more than SV_DEFAULT_CORNER_ANGLE. Of turns that lie
 * within 1/4000 of the ring's length, only the sharpest counts. */
SV_API void sv_outline_find_corners(const sv_vec2 *points, uint32_t count, bool *is_corner);

/* For the side that starts at a kept point: its length, and how many equal edges it needs. Both are
 * 0 for any other point. */
SV_API double sv_outline_side_length(const sv_outline *outline, uint32_t point);
SV_API uint32_t sv_outline_side_edges(const sv_outline *outline, uint32_t point);

/* Divides that side into `count` equal edges, so that it can match the other side of a seam. The
 * mesher still splits an edge that lies beside a much shorter one. 0 frees the side again. */
SV_API void sv_outline_set_side_edges(sv_outline *outline, uint32_t point, uint32_t count);

/* About the fewest triangles that the mesh can have, found without making any. */
SV_API double sv_outline_estimate_triangles(const sv_outline *outline);

/* Fills `data` with anticlockwise triangles in z = 0. Sides are divided evenly, and more finely on
 * tight curves, so that their lengths and the area hold to 0.5%. `vertices` may be NULL, or has
 * room for all points, and gets the vertex of each kept point and SV_NONE for the others. `job` may
 * be NULL. SV_INVALID_PATTERN when rings cross or a hole is not inside the outer ring;
 * SV_TOO_LARGE when `max_triangles` would be exceeded. */
SV_API sv_status sv_outline_mesh(const sv_outline *outline, uint32_t max_triangles, sv_job *job,
                                 sv_mesh_data *data, uint32_t *vertices, sv_error *error);

#endif
