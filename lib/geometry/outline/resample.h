/* Choosing the vertices along one side of an outline. */
#ifndef SELVAGE_OUTLINE_RESAMPLE_H
#define SELVAGE_OUTLINE_RESAMPLE_H

#include "geometry/base/growing_array.h"

#include <selvage/transform.h>

/* A polyline's point, with sums from the polyline's start that make measuring a chord cheap. */
typedef struct sv_station {
    sv_vec2 at;
    double distance;
    double area; /* signed, swept as seen from the side's start */
} sv_station;

typedef struct sv_side {
    const sv_station *stations; /* at least two */
    size_t count;
    double spacing;
    double mean_deviation; /* by how much the edges may lie to one side of the polyline */
} sv_side;

/* The fewest equal edges that are about the spacing long and follow the side closely enough. It
 * stops at a few times what a straight side needs. */
uint32_t sv_side_even_edges(const sv_side *side);

/* Each appends the side's start and the vertices after it to `points`, an array of sv_vec2, but not
 * the side's end. False when memory runs out. */
bool sv_side_divide_evenly(const sv_side *side, uint32_t edge_count, sv_array *points);

/* Evenly at the spacing, with edges halved where the side curves tightly. */
bool sv_side_divide_by_shape(const sv_side *side, sv_array *points);

/* Keeps every station, and divides the long stretches between them. */
bool sv_side_divide_exactly(const sv_side *side, sv_array *points);

#endif
