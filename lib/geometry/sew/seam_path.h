/* A seam's sides as paths: their vertices and list ends, in the order in which they are sewn. */
#ifndef SELVAGE_SEAM_PATH_H
#define SELVAGE_SEAM_PATH_H

#include "geometry/base/growing_array.h"

#include <selvage/seam_options.h>

typedef struct sv_path_node {
    sv_anchor anchor;

    /* Where it is along the seam; nodes of both sides with one seam_s meet. It is the anchor's s,
     * except on side b of a seam with notches. */
    double seam_s;

    /* The piece of boundary that leads here. `edge` is SV_NONE at the path's start, and where it
     * jumps from one list to the next. */
    uint32_t edge;
    double from_t, to_t; /* as the edge's loop runs */
    bool with_winding;   /* the list runs as its panel's triangles do, seen in the world */
} sv_path_node;

typedef struct sv_path {
    const sv_panel *panels;
    sv_path_node *nodes; /* seam_s goes from 0 to 1 and never falls */
    size_t count;
    double length;
    double rounding; /* how far that of the coordinates can have moved an s */
} sv_path;

/* SV_INVALID_ARGUMENT unless both sides have lists, each of which fits its panel. */
sv_status sv_seam_check(const sv_panel *panels, uint32_t panel_count, const sv_seam *seam,
                        sv_error *error);

/* Traces both sides of a checked seam, without its options. Free them even after a failure. */
sv_status sv_seam_trace(const sv_panel *panels, const sv_seam *seam, sv_job *job, sv_path paths[2],
                        sv_error *error);
void sv_paths_free(sv_path paths[2]);

/* SV_INVALID_ARGUMENT for options that are for another number of seams. */
sv_status sv_seam_options_check(const sv_garment *garment, const sv_seam_options *options,
                                sv_error *error);

/* Checks the index, the options and the seam. */
sv_status sv_garment_check_seam(const sv_garment *garment, uint32_t seam,
                                const sv_seam_options *options, sv_error *error);

/* sv_seam_trace and then sv_paths_apply_options, for a checked seam. */
sv_status sv_garment_trace_seam(const sv_garment *garment, uint32_t seam,
                                const sv_seam_options *options, sv_job *job, sv_path paths[2],
                                sv_error *error);

/* These two change paths that have just been traced. */
sv_status sv_paths_apply_options(sv_path paths[2], const sv_seam_options *options, uint32_t seam,
                                 sv_error *error);
sv_status sv_paths_meet_at_notches(sv_path paths[2], const sv_notch *notches, uint32_t count,
                                   sv_error *error);

/* Whether a front would meet a back somewhere. */
bool sv_paths_are_twisted(const sv_path paths[2]);

/* Two spans of s, of about `size`, are equal when they differ by no more than this. */
double sv_paths_tie(const sv_path *a, const sv_path *b, double size);

/* The anchor at `seam_s` on the piece that leads to a node. */
sv_anchor sv_path_anchor_before(const sv_path *path, size_t node, double seam_s);

/* SV_CANNOT_SEW for an edge of no length, which would stay open. */
sv_status sv_paths_check_edges(const sv_path paths[2], const sv_seam *seam, sv_error *error);

/* Fills the stitches of `stitching`. Free it even after a failure. */
sv_status sv_paths_stitch(const sv_path paths[2], size_t max_stitches, sv_job *job,
                          sv_stitching *stitching, sv_error *error);

/* A node of each path. */
typedef struct sv_path_stop {
    size_t nodes[2];
} sv_path_stop;

/* Gives each jump between lists a node opposite, where its stitches end. Appends to `stops` the
 * sv_path_stop before and the one after each jump, in order, and then the paths' ends. Afterwards
 * `from_t` and `to_t` take no account of the new nodes. */
sv_status sv_paths_align_jumps(sv_path paths[2], sv_job *job, sv_array *stops, sv_error *error);

static inline const char *sv_seam_name(const sv_seam *seam) {
    return seam->name != NULL ? seam->name : "seam";
}

#endif
