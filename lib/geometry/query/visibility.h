/* Which parts of an edge a camera sees past the panels' triangles. */
#ifndef SELVAGE_VISIBILITY_H
#define SELVAGE_VISIBILITY_H

#include "geometry/space/screen.h"

enum {
    REMEMBERED_OCCLUDERS = 4
};

/* A range of an edge's parameter. It is empty unless low <= high. */
typedef struct sv_interval {
    double low, high;
} sv_interval;

/* Keeps the part where an affine function with these values at 0 and 1 is not negative. */
static inline void interval_clip(sv_interval *interval, double at_start, double at_end) {
    if (at_start >= 0 && at_end >= 0) {
        return;
    }
    double zero = at_start / (at_start - at_end);
    if (at_start >= 0) {
        interval->high = zero < interval->high ? zero : interval->high;
    } else if (at_end >= 0) {
        interval->low = zero > interval->low ? zero : interval->low;
    } else {
        *interval = (sv_interval){1, 0};
    }
}

typedef struct sv_drawn_edge {
    sv_vec3 world[2];
    sv_screen_point screen[2];
} sv_drawn_edge;

/* A triangle, as the planes that bound the space which it hides. */
typedef struct sv_occluder {
    sv_vec3 sides[4]; /* on (x, y, w): its three edges, and its cut by the near plane */
    sv_vec3 corner;
    sv_vec3 normal; /* away from the camera; of unit length, but longer at a silhouette */
} sv_occluder;

/* The panels, as they are drawn around the pointer. */
typedef struct sv_view {
    const sv_panel *panels;
    uint32_t panel_count;
    sv_screen screen;
    sv_job *job; /* may be NULL */
    /* The last that were found. They tend to hide the next edge too, which saves its rays. */
    sv_occluder occluders[REMEMBERED_OCCLUDERS];
    size_t found_count;
    uint32_t likeliest_panel; /* to hide the next point, so it is tried first */
    uint64_t left_out;        /* a bit for each of the first 64 panels that is drawn out of reach */
} sv_view;

/* The view answers only for points that are drawn within `max_pixels` of the pointer. */
void sv_view_init(sv_view *view, const sv_panel *panels, uint32_t panel_count,
                  const sv_pointer *pointer, double max_pixels, sv_job *job);

static inline bool view_leaves_out(const sv_view *view, uint32_t panel) {
    return panel < 64 && (view->left_out >> panel & 1) != 0;
}

/* How far behind cloth a point may be and still lie on it, given the point's w. */
double sv_view_tolerance(const sv_view *view, sv_vec3 point, double w);

/* Whether cloth hides the edge's point at `t`, which must not be clipped. If so, `shadow` is a
 * hidden part of the edge that holds `t`. The answer means nothing if the job was cancelled. */
bool sv_view_hides(sv_view *view, const sv_drawn_edge *edge, double t, sv_interval *shadow);

#endif
