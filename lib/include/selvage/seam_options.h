/* Seams as a tailor makes them: notches that meet, and the direction that is not twisted. */
#ifndef SELVAGE_SEAM_OPTIONS_H
#define SELVAGE_SEAM_OPTIONS_H

#include <selvage/sew.h>

/* The least share of a side between two notches, or between a notch and an end. */
#define SV_MIN_NOTCH_GAP 1e-6

/* Two places that meet. Each is a share of its own side's length, measured from the seam's start,
 * so `b` counts from the end of side b if the seam is flipped. */
typedef struct sv_notch {
    double a, b;
} sv_notch;

/* What a garment's seams have beyond the fields of sv_seam. Wherever a function takes these
 * options, NULL gives the defaults. Several threads may use them while none changes them. */
typedef struct sv_seam_options sv_seam_options;

/* Options for a garment of `seam_count` seams, none of which has notches. A function that gets
 * them with a garment of another count fails with SV_INVALID_ARGUMENT. */
SV_API sv_status sv_seam_options_create(uint32_t seam_count, sv_seam_options **options,
                                        sv_error *error);

/* `options` may be NULL. */
SV_API void sv_seam_options_destroy(sv_seam_options *options);

/* Whether `share` may be the next notch of a side. `previous` is 0 for the first. */
SV_API bool sv_notch_can_follow(double previous, double share);

/* Replaces a seam's notches with a copy of `notches`. Each gets a stitch, and the sides are eased
 * evenly between them. A notch within a hundredth of an edge of a vertex moves onto that vertex.
 * SV_INVALID_ARGUMENT unless the shares of both sides pass sv_notch_can_follow. A failure changes
 * nothing. */
SV_API sv_status sv_seam_options_set_notches(sv_seam_options *options, uint32_t seam,
                                             const sv_notch *notches, uint32_t count,
                                             sv_error *error);

/* As sv_seam_stitch_with_job, for the garment's seam of that index. An anchor's s is its share of
 * its own side, so with notches the two anchors of a stitch differ in s. */
SV_API sv_status sv_seam_stitch_with_options(const sv_garment *garment, uint32_t seam,
                                             const sv_seam_options *options, size_t max_stitches,
                                             sv_job *job, sv_stitching *stitching, sv_error *error);

/* As sv_sew_with_job. */
SV_API sv_status sv_sew_with_seam_options(const sv_garment *garment, const sv_sew_options *options,
                                          const sv_seam_options *seam_options, sv_job *job,
                                          sv_sewn *sewn, sv_error *error);

/* Finds the `flip` with which a seam is not twisted, whichever it has now. If both directions are
 * twisted or neither is, it takes the one whose ends have less far to go to meet, and false on a
 * tie. Fails as sv_seam_stitch does. */
SV_API sv_status sv_seam_choose_flip(const sv_garment *garment, uint32_t seam,
                                     const sv_seam_options *options, bool *flip, sv_error *error);

/* Whether the lists of each side all run one way round their panels, so that a flip can untwist the
 * seam. The lists' panels must be in range. */
SV_API bool sv_seam_sides_are_directed(const sv_panel *panels, const sv_seam *seam);

typedef struct sv_ordered_list {
    uint32_t index; /* in its side, as given */
    bool reverse;
} sv_ordered_list;

/* Orders and directs the lists of each side by how they connect, along their loops and through the
 * garment's other seams, and finds the `flip` with which they are not twisted. `lists` gets side a
 * and then side b. Lists that nothing connects keep their order, and so does a second call.
 *
 * A side that forms a ring is opened where the other side is. Against one list, that is at the
 * longest seam that runs into the ring, and a sleeve's cap gets the underarm even before the
 * armhole is closed. Against several, the first list of a meets the first of b, or its last if the
 * seam is given flipped. `job` may be NULL, and counts the work as it does a pick's. */
SV_API sv_status sv_seam_order(const sv_garment *garment, uint32_t seam, sv_job *job,
                               sv_ordered_list *lists, bool *flip, sv_error *error);

/* The vertices of one panel that are marked as notches, in any order. */
typedef struct sv_marked_vertices {
    const uint32_t *vertices;
    uint32_t count;
} sv_marked_vertices;

/* Counts the marked vertices on sides a and b of a seam. If the counts are equal and at most
 * `capacity`, `notches` holds them, paired in order; otherwise ignore it. `marks` has an element
 * for each panel. Marks at a side's two ends are left out, because the ends meet anyway, and marks
 * less than SV_MIN_NOTCH_GAP apart count once, as where two lists join. */
SV_API sv_status sv_seam_match_marks(const sv_garment *garment, uint32_t seam,
                                     const sv_marked_vertices *marks, sv_notch *notches,
                                     uint32_t capacity, uint32_t counts[2], sv_error *error);

#endif
