/* Seams: two borders, with any numbers of vertices, paired into stitches by arc length. */
#ifndef SELVAGE_SEAM_H
#define SELVAGE_SEAM_H

#include <selvage/edge_list.h>

#define SV_DEFAULT_LENGTH_TOLERANCE 0.05

typedef struct sv_seam_list {
    uint32_t panel; /* an index into the panels that come with the seam */
    sv_edge_list run;
} sv_seam_list;

/* Lists laid end to end, from any panels. */
typedef struct sv_seam_side {
    const sv_seam_list *lists;
    uint32_t list_count;
} sv_seam_side;

/* The start of `a` meets the start of `b`, or its end if `flip`. */
typedef struct sv_seam {
    const char *name; /* for errors, and for a bridge's part; may be NULL */
    sv_seam_side a, b;
    bool flip;
    double length_tolerance; /* a share of the shorter side */
} sv_seam;

/* One end of a stitch. */
typedef struct sv_anchor {
    uint32_t panel;
    uint32_t edge;   /* the boundary edge; SV_NONE on a vertex */
    uint32_t v1, v2; /* that edge's, as its loop runs; on a vertex, both are the vertex */
    bool ends_list;  /* a list of the side starts or ends here */
    double t;        /* from v1 to v2; 0 on a vertex */
    double s;        /* along its side, from 0 at the seam's start to 1 */
    sv_vec3 point;
} sv_anchor;

typedef struct sv_stitch {
    sv_anchor a, b;
} sv_stitch;

typedef struct sv_particle {
    uint32_t panel;
    uint32_t vertex;
} sv_particle;

typedef struct sv_particle_pair {
    sv_particle a, b;
} sv_particle_pair;

typedef struct sv_stitching {
    double length_a, length_b;

    /* In order along the seam. Every vertex and list end of both sides is in one, across from the
     * same s. Two share a stitch when their s differ by less than a quarter of the shortest seam
     * edge beside either. Where two lists meet, both ends go to the same place opposite.
     * With notches (seam_options.h), side b's s is first eased so that they meet. */
    sv_stitch *stitches;
    size_t stitch_count;

    /* Each vertex of either side with the other side's nearest in s, in order and without repeats.
     * There are none when a side lies inside one edge. */
    sv_particle_pair *pairs;
    size_t pair_count;

    bool length_mismatch; /* the longer side is longer by more than the seam's tolerance */
    bool twisted;         /* somewhere, front would meet back */
} sv_stitching;

/* Takes n log n time in the seam's edges. SV_INVALID_ARGUMENT for an empty side, or a list that
 * does not fit its panel; SV_CANNOT_SEW for a side of no length; SV_TOO_LARGE when `max_stitches`
 * is exceeded. */
SV_API sv_status sv_seam_stitch(const sv_panel *panels, uint32_t panel_count, const sv_seam *seam,
                                size_t max_stitches, sv_stitching *stitching, sv_error *error);

/* The same, with progress and cancelling. */
SV_API sv_status sv_seam_stitch_with_job(const sv_panel *panels, uint32_t panel_count,
                                         const sv_seam *seam, size_t max_stitches, sv_job *job,
                                         sv_stitching *stitching, sv_error *error);

/* Leaves `stitching` zeroed. */
SV_API void sv_stitching_free(sv_stitching *stitching);

/* Sets `overlaps[i]` to a seam that has a stretch of boundary in common with seam i (i itself when
 * its own lists do), or to SV_NONE. Lists that only touch do not overlap. */
SV_API sv_status sv_seams_find_overlaps(const sv_panel *panels, uint32_t panel_count,
                                        const sv_seam *seams, uint32_t seam_count,
                                        uint32_t *overlaps, sv_error *error);

#endif
