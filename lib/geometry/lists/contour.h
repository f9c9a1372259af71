/* A boundary loop measured for carrying lists. A position is a share of the loop's length. On a
 * closed loop, positions from 1 on go round again. */
#ifndef SELVAGE_CONTOUR_H
#define SELVAGE_CONTOUR_H

#include <selvage/carry.h>

/* Positions this near are the same. */
#define SV_SAME_POSITION 1e-11

/* The bits of a vertex's marks. */
enum {
    SV_MARK_CORNER = 1,
    SV_MARK_NOTCH = 2,
    SV_MARK_KINK = 4, /* a lone turn, which may be a corner in another size */
};

typedef struct sv_contour_vertex {
    sv_vec3 point;
    double position;
    double turn; /* in degrees */
    uint8_t marks;
} sv_contour_vertex;

typedef struct sv_contour {
    sv_contour_vertex *vertices; /* edge_count + 1 of them; a closed loop repeats its first */
    uint32_t edge_count;
    bool closed;
    double length;
    sv_box bounds;
} sv_contour;

/* The marks of each welded group, to be freed with free(). NULL when memory runs out. */
uint8_t *sv_contour_marks(const sv_marked_mesh *mesh);

/* `backwards` runs against the loop. Free `vertices` with free(). False when memory runs out. */
bool sv_contour_measure(const sv_marked_mesh *mesh, const uint8_t *marks, uint32_t loop,
                        bool backwards, sv_contour *contour);

typedef struct sv_contour_place {
    uint32_t edge; /* counted along the contour; edge_count at the end of an open one */
    double t;      /* below 1, and exactly 0 at a vertex */
} sv_contour_place;

sv_contour_place sv_contour_locate(const sv_contour *contour, double position);

sv_vec3 sv_contour_point(const sv_contour *contour, double position);

sv_box sv_loop_bounds(const sv_mesh *mesh, uint32_t loop);

/* A point relative to the middle of a box, in units of the box's size along each axis. */
sv_vec3 sv_point_in_box(sv_box box, sv_vec3 point);

#endif
