/* The search for a folded layout, in the plane. */
#ifndef SELVAGE_DRAPE_FOLD_LAYOUT_H
#define SELVAGE_DRAPE_FOLD_LAYOUT_H

#include "geometry/base/job.h"
#include "geometry/base/vector2.h"
#include "geometry/drape/base/pool.h"

/* A place in a piece's own coordinates, from which it is seen from its front. */
typedef struct sv_flat_point {
    uint32_t piece;
    sv_vec2 at;
} sv_flat_point;

/* A stitch between two pieces. */
typedef struct sv_fold_link {
    sv_flat_point from, to;
} sv_fold_link;

typedef struct sv_flat_pose {
    sv_vec2 origin;
    sv_vec2 turn;    /* the cosine and the sine */
    double facing;   /* 1 in the front layer, and -1 in the back, where x is negated first */
    bool is_doubled; /* folded along its y axis, with the half of the sign `facing` in front */
} sv_flat_pose;

typedef struct sv_flat_piece {
    double area;
    sv_vec2 min, max;
    bool is_tube; /* it is sewn to itself, round its y axis */
    sv_flat_pose pose;
    bool is_moved;                   /* false for the first of the pieces that are sewn together */
    uint32_t first_link, link_count; /* those that run from it */
} sv_flat_piece;

typedef struct sv_flat_layout {
    sv_flat_piece *pieces;
    uint32_t piece_count;
    const sv_fold_link *links; /* each stitch, from either end */
    double size;               /* the largest piece's diagonal */
} sv_flat_layout;

static inline sv_vec2 turned_by(sv_vec2 turn, sv_vec2 vector) {
    return (sv_vec2){turn.x * vector.x - turn.y * vector.y, turn.y * vector.x + turn.x * vector.y};
}

/* Replaces the pieces' poses, and sets `is_moved`. False when memory runs out or the job is
 * cancelled. */
bool sv_flat_layout_fold(sv_flat_layout *layout, sv_pool *pool, sv_job *job);

#endif
