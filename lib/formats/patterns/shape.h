/* A drawn piece, made ready for meshing: in the caller's unit, cleaned, unfolded, and with its
 * corners and notches on the outline. */
#ifndef SELVAGE_PATTERNS_SHAPE_H
#define SELVAGE_PATTERNS_SHAPE_H

#include "formats/patterns/drawing.h"

typedef struct sv_shape_point {
    sv_vec2 at;
    uint32_t drawn; /* in a stitched piece, the first point of the drawn outline that it replaces */
    bool is_corner;
    bool is_notch;
    bool is_kept; /* becomes a vertex, even if it is neither */
    bool ends_slit;
} sv_shape_point;

/* A zeroed shape is empty. */
typedef struct sv_shape {
    sv_array rings;   /* of sv_array of sv_shape_point: the outline, and then the holes */
    sv_array lines;   /* likewise */
    sv_array notches; /* of sv_vec2, as drawn */
    bool is_clockwise;
    bool ignored_fold;     /* no part of the outline runs along it */
    size_t stray_notches;  /* too far from the outline to be placed */
    uint32_t drawn_ending; /* the drawn outline's points from here on repeat its first */
} sv_shape;

typedef struct sv_shape_request {
    double scale;      /* from the file's numbers to the caller's unit */
    double millimetre; /* in the caller's unit */
    bool is_stitched;  /* the outline must keep its order, and each of its corners */
    sv_job *job;
} sv_shape_request;

/* An error's message does not name the piece. The caller frees the shape, also after a failure. */
sv_status sv_shape_make(const sv_drawn_piece *piece, const sv_shape_request *request,
                        sv_shape *shape, sv_error *error);
void sv_shape_free(sv_shape *shape);

/* Where a point of a stitched piece's drawn outline is in the shape's. */
uint32_t sv_shape_find_drawn(const sv_shape *shape, uint32_t drawn);

/* Removes repeated points and spikes. Returns the `drawn` from which the ring only repeated its
 * first point, or SV_NONE. */
uint32_t sv_shape_clean_ring(sv_array *ring, bool is_outline, const sv_shape_request *request);

/* Mirrors the rings, lines and notches in the line through `fold`, and joins the halves. False when
 * memory runs out. */
bool sv_shape_unfold(sv_shape *shape, const sv_vec2 fold[2], double millimetre);

/* Marks the outline's point nearest to each notch, adding points where there are none. False when
 * memory runs out or the job is cancelled. */
bool sv_shape_place_notches(sv_shape *shape, double millimetre, sv_job *job);

/* Signed: positive when the ring runs anticlockwise. */
double sv_shape_ring_area(const sv_array *ring);

/* Appends an empty ring or line to `rings`. NULL when memory runs out. */
sv_array *sv_shape_add_ring(sv_array *rings);
void sv_shape_free_rings(sv_array *rings);

#endif
