/* Placing panels for a drape: on a body, or folded into a front and a back. The same input gives
 * the same bits on every machine. */
#ifndef SELVAGE_PLACING_H
#define SELVAGE_PLACING_H

#include <selvage/seam_options.h>

/* In degrees, either way. */
#define SV_MAX_PLACING_TURN 360.0

typedef struct sv_placing_options sv_placing_options;

/* By default the grain is the mesh's y, the gap is a hundredth of the body's diagonal, there is no
 * turn, and up is whichever of +y and +z the body is longer along. The setters give
 * SV_INVALID_ARGUMENT for a value that is out of range, and then change nothing. */
SV_API sv_status sv_placing_options_create(sv_placing_options **options, sv_error *error);

/* `options` may be NULL. */
SV_API void sv_placing_options_destroy(sv_placing_options *options);

/* In the x and y of the panel's mesh; of any length but zero. */
SV_API sv_status sv_placing_options_set_grain(sv_placing_options *options, sv_vec2 grain,
                                              sv_error *error);

/* In world units; not negative. */
SV_API sv_status sv_placing_options_set_gap(sv_placing_options *options, double gap,
                                            sv_error *error);

/* In degrees, anticlockwise as seen from outside the body. */
SV_API sv_status sv_placing_options_set_turn(sv_placing_options *options, double degrees,
                                             sv_error *error);

/* From the body's feet to its head; of any length but zero. */
SV_API sv_status sv_placing_options_set_up(sv_placing_options *options, sv_vec3 up,
                                           sv_error *error);

/* Says that the panel is sewn into a tube of this girth, or with 0 that it is not. On a limb a tube
 * is set on the outer side, wherever round the limb the point is. One that is too narrow for the
 * trunk goes from a shoulder to the arm. */
SV_API sv_status sv_placing_options_set_tube(sv_placing_options *options, double girth,
                                             sv_error *error);

/* Sets `girth` to the longest stitch of the seams that close a flat panel into a tube, as a
 * one-piece sleeve's does, or to 0. A dart closes no tube. Fails as sv_seam_stitch does. */
SV_API sv_status sv_garment_measure_tube(const sv_garment *garment, uint32_t panel, sv_job *job,
                                         double *girth, sv_error *error);

/* Finds the transform that sets a panel's middle before the spot of the body that is nearest to
 * `point`. Its front faces outward, its grain points up the limb or trunk there, and all of it
 * clears the body by the gap. It is only turned and moved, so it keeps its scale and mirroring.
 *
 * The body need not be closed or wound one way. `options` may be NULL. Takes n log n time in the
 * body's triangles. SV_INVALID_ARGUMENT for a body without area, or a panel that has no front, as a
 * tube has none. */
SV_API sv_status sv_place_on_body(const sv_panel *panel, const sv_panel *body, sv_vec3 point,
                                  const sv_placing_options *options, sv_transform *transform,
                                  sv_error *error);

typedef enum sv_seam_reach {
    SV_SEAM_WITHIN_REACH,
    SV_SEAM_CROSSES_BODY, /* left to right, from a panel that faces the front or back */
    SV_SEAM_FAR_APART,    /* one side is much higher than the other */
    SV_SEAM_TURNED_ROUND, /* its sides run against each other */
} sv_seam_reach;

/* Fills `reaches`, one for each seam, going by its stitches between different
 * panels. Up is whichever of +y and +z the body is longer along. Round a body that has no front,
 * such as a ball, every seam is within reach. `job` may be NULL. Fails as sv_seam_stitch does. */
SV_API sv_status sv_garment_check_placing(const sv_garment *garment, const sv_panel *body,
                                          sv_job *job, sv_seam_reach *reaches, sv_error *error);

/* Shares panels that lie in one plane between a front and a back layer, and moves each until its
 * seams face their partners. A panel that is sewn into a tube, such as a one-piece sleeve, may
 * stand across the layers. The largest panel stays where it is.
 *
 * Fills `transforms`, one for each panel. They are the present ones, and `folded` is false, unless
 * there are several panels in one plane. `seam_options` and `job` may be NULL. Fails as a weld by
 * sv_sew does. */
SV_API sv_status sv_fold_garment(const sv_garment *garment, const sv_seam_options *seam_options,
                                 sv_job *job, sv_transform *transforms, bool *folded,
                                 sv_error *error);

#endif
