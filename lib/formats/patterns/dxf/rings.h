/* Measures of a closed ring of sv_drawn_points, and the places on it in another size. */
#ifndef SELVAGE_DXF_RINGS_H
#define SELVAGE_DXF_RINGS_H

#include "formats/patterns/dxf/paths.h"
#include "formats/patterns/polyline.h"
#include "geometry/base/vector2.h"

/* Counts `passes` visits to every point of the ring against the limit. */
sv_status sv_dxf_spend_passes(dxf_file *file, const sv_array *ring, size_t passes);

bool sv_dxf_ring_contains(const sv_array *ring, sv_vec2 point);

/* Removes each point that equals the one before it, and a repeated first point. */
void sv_dxf_remove_repeats(sv_array *ring);

/* Whether the ring turns at that point by more than a curve of few points does. */
bool sv_dxf_is_sharp(const sv_array *ring, size_t index);

size_t sv_dxf_nearest_vertex(const sv_array *ring, sv_vec2 point);

/* Pairs of places that correspond on the same line in two sizes. */
typedef struct dxf_grading {
    const sv_array *from, *to;
    sv_array from_places, to_places; /* of double: lengths along each ring, from 0 to the whole */
    bool is_matched;                 /* false when only the rings' first points correspond */
} dxf_grading;

/* Pairs the rings' points, or else their joints, or else their sharp turns: whichever they have
 * equally many of. The caller frees the grading, also when memory runs out and this gives false. */
bool sv_dxf_match_sizes(const sv_array *from, const sv_array *to, dxf_grading *grading);
void sv_dxf_free_grading(dxf_grading *grading);

/* The point of `to` for the point of `from` that is nearest to `point`. */
sv_vec2 sv_dxf_grade_point(const dxf_grading *grading, sv_vec2 point);

#endif
