/* A bridge's new triangles, before they go into the cloth. A link is an edge of theirs that does
 * not lie along a sewn border. Failures are reported as in cloth.h. */
#ifndef SELVAGE_STRIPS_H
#define SELVAGE_STRIPS_H

#include "geometry/sew/cloth.h"

typedef struct strip_triangle {
    uint32_t v[3];
    /* For edges 01, 12 and 20: SV_NONE along a sewn border, and otherwise a number that is shared
     * only with the triangle across that edge. */
    uint32_t links[3];
    uint32_t middles[3]; /* set by sv_cloth_add_strips */
    uint32_t seam;
    bool turned; /* its front is the side from which `v` runs clockwise */
} strip_triangle;

typedef struct sv_strips {
    sv_array triangles; /* of strip_triangle */
    uint32_t link_count;
    /* Of uint32_t[2]. Where both sides of a seam jump to their next lists at one stitch, the strip
     * breaks off. These are a vertex before and a vertex after, which a weld would merge. */
    sv_array breaks;
} sv_strips;

/* Adds triangles that close the gaps where strips meet, so that the topology is a weld's. */
bool sv_strips_fill_junctions(sv_cloth *cloth, sv_strips *strips);

/* Adds the strip_triangles, split so that no edge gets a third. Of the cloth's edges, only those
 * that `edges` marks as sewn may have both ends in common with a link. */
bool sv_cloth_add_strips(sv_cloth *cloth, const sv_array *edges, sv_array *strips);

#endif
