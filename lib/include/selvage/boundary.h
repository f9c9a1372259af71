/* Measures of a mesh's boundary loops. The edges and loops themselves are in sv_mesh_analysis.
 * `loop` and `edge` arguments must be in range. */
#ifndef SELVAGE_BOUNDARY_H
#define SELVAGE_BOUNDARY_H

#include <selvage/mesh.h>

#define SV_DEFAULT_CORNER_ANGLE 30.0

/* The loop that holds a boundary edge. */
SV_API uint32_t sv_boundary_loop_of(const sv_mesh *mesh, uint32_t edge);

SV_API double sv_boundary_loop_length(const sv_panel *panel, uint32_t loop);

/* Whether the loop turns by more than `corner_angle` degrees at the vertex where `edge` starts.
 * The ends of an open run are no corners. */
SV_API bool sv_boundary_is_corner(const sv_panel *panel, uint32_t edge, double corner_angle);

typedef struct sv_corner_rule {
    double angle; /* a corner turns by more than this: from 0 to 180 degrees */
    double span;  /* a length in the world; 0 gives the corners of sv_boundary_is_corner */
} sv_corner_rule;

/* Writes the vertices of a loop's corners to `corners`, in the loop's order and in linear time.
 * `corners` needs room for as many as the loop has edges.
 *
 * A turn is measured between the chords to the points a span along the loop either way, and only
 * the sharpest within a span is a corner. An even arc has one corner, at its middle. There is none
 * on a circle, on a closed loop of two spans or less, or within half a span of an open run's ends.
 * SV_INVALID_ARGUMENT for an angle out of range or a negative span. */
SV_API sv_status sv_boundary_corners(const sv_panel *panel, uint32_t loop, sv_corner_rule rule,
                                     uint32_t *corners, uint32_t *count, sv_error *error);

/* How many boundary vertices lie inside another boundary edge, with the surface going on across
 * it. Borders of different parts, layers of cloth and meshes with SV_WELD_NONE touch on purpose,
 * and do not count. It takes n log n time in the boundary edges; where heaps of them overlap, it
 * keeps to that by stopping early, and may count too few. */
SV_API uint32_t sv_boundary_count_t_junctions(const sv_mesh *mesh);

#endif
