/* The boundary loops of all panels in the world, and which stretches of them are sewn.
 *
 * A place on a border is a number of edges from the loop's start, so 2.5 is the middle of its third
 * edge. On a closed border, places go on past the end and before the start. */
#ifndef SELVAGE_BORDERS_H
#define SELVAGE_BORDERS_H

#include "geometry/base/growing_array.h"

#include <selvage/sew.h>

typedef struct sv_border_edge {
    uint32_t border;
    double start; /* the length of the border before it */
    double length;
    sv_vec3 direction; /* a unit vector, or zero on an edge of no length */
    sv_vec3 inward;    /* likewise, at a right angle to the edge and into its triangle */
    double height;     /* of its triangle */
} sv_border_edge;

typedef struct sv_border {
    uint32_t panel, loop;
    uint32_t first_edge, edge_count; /* among all borders' edges */
    bool closed;
    double length;
    sv_array sewn; /* of sv_stretch: in order, without overlap, from 0 to edge_count */
} sv_border;

typedef struct sv_borders {
    const sv_panel *panels;
    sv_border *items;
    sv_border_edge *edges;
    sv_edge *ends; /* each edge's indices in `points` */
    sv_vec3 *points;
    uint32_t count, edge_count;
} sv_borders;

typedef struct sv_stretch {
    double from, to;
    bool is_sewn;
    uint32_t partner; /* the border that it is sewn to, or SV_NONE */
} sv_stretch;

/* The garment's seams count as sewn, and so do edges of no length, which no seam may hold. Free the
 * borders even after a failure. */
sv_status sv_borders_create(const sv_garment *garment, sv_job *job, sv_borders *borders,
                            sv_error *error);
void sv_borders_free(sv_borders *borders);

/* The index of the edge that starts at a whole place; SV_NONE beyond the ends of an open border. */
uint32_t sv_border_edge_at(const sv_border *border, double place);

/* The length in the world between two places, in either order. */
double sv_border_length(const sv_borders *borders, const sv_border *border, double from, double to);

/* The sewn stretch, or the whole unsewn one, that holds a place. An unsewn closed border is one
 * stretch without ends. */
sv_stretch sv_border_stretch_at(const sv_border *border, double place);

/* Records a stretch that was unsewn. False when out of memory. */
bool sv_border_mark_sewn(sv_border *border, sv_stretch stretch);

/* The stretch as a list. It goes round at most once. */
sv_seam_list sv_border_list(const sv_borders *borders, const sv_border *border, sv_stretch stretch);

#endif
