/* Meshing a flat region: constrained Delaunay triangulation with refinement. */
#ifndef SELVAGE_OUTLINE_DELAUNAY_H
#define SELVAGE_OUTLINE_DELAUNAY_H

#include <selvage/mesh.h>

/* Closed rings, one after another, each without a repeated first point and running either way. The
 * first is the outline, and the others are holes. The points are already about `spacing` apart, or
 * closer where the outline needs it.
 *
 * Rings may touch themselves and each other, at a point or along a line, as the legs of a closed
 * dart do. The mesh stays open there. Points within a millionth of the spacing count as touching.
 */
typedef struct sv_region {
    const sv_vec2 *points;
    const uint32_t *ring_ends; /* where each ring ends in `points` */
    uint32_t ring_count;
    double spacing;
    double min_angle;    /* in degrees, at most 30; a sharper tip of the outline stays as it is */
    bool keeps_boundary; /* splits a boundary edge only beside a much shorter one, so that the two
                            sides of a seam keep equal numbers of vertices; but an edge of two
                            spacings or more is always split */
    uint32_t max_triangles;
} sv_region;

enum {
    SV_MESHING_STEPS_PER_TRIANGLE = 8,
};

/* Fills the vertices, in z = 0, and the anticlockwise triangles. The first vertices are the
 * region's points, in order; a point that borders no area, such as a repeated one, is in no
 * triangle. No edge is longer than two spacings. Gaps much narrower than a quarter of the spacing
 * keep thin triangles, since cloth is better off without many tiny ones. The result is the same on
 * every machine.
 *
 * SV_INVALID_PATTERN, with the place, when rings cross or a hole is not inside the outline;
 * SV_TOO_LARGE when `max_triangles` would be exceeded. `job` may be NULL; its caller begins the
 * stage, which takes about SV_MESHING_STEPS_PER_TRIANGLE. */
sv_status sv_region_mesh(const sv_region *region, sv_job *job, sv_mesh_data *data, sv_error *error);

#endif
