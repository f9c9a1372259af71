/* Carrying edge lists to another mesh of the same piece: a new size, a finer mesh, or moved
 * vertices. */
#ifndef SELVAGE_CARRY_H
#define SELVAGE_CARRY_H

#include <selvage/edge_list.h>
#include <selvage/job.h>

/* A mesh with the vertices that its pattern marks, in any order. Either array may be empty. Without
 * marked corners, corners are found by SV_DEFAULT_CORNER_ANGLE. */
typedef struct sv_marked_mesh {
    const sv_mesh *mesh;
    const uint32_t *corners;
    const uint32_t *notches;
    uint32_t corner_count;
    uint32_t notch_count;
} sv_marked_mesh;

/* Writes to `carried` the list on `to` that corresponds to each of the `count` lists on `from`. The
 * two arrays must not overlap.
 *
 * Where both meshes have the same triangles, lists keep their edges, less any that a wider weld
 * has closed. Otherwise loops are paired by
 * their places in the meshes' bounds, and their corners in order. Each end of a list keeps its
 * share of its side. An end on a corner, or on a notch that both meshes have, lands on it, and ends
 * close to that notch move with it so that they keep their order. Lists that touched still touch.
 * A piece is taken as turned or mirrored only if it fits much better so; a symmetric one never is.
 *
 * SV_NO_CORRESPONDENCE when a list's loop has no counterpart, or fits it in more than one way.
 * SV_INVALID_ARGUMENT for a list that does not fit `from`, or a mark that is out of range.
 * `failed` gets the index of the list at fault, or SV_NONE. It and `job` may be NULL; the job
 * counts the work as it does a pick's. */
SV_API sv_status sv_edge_lists_carry(const sv_marked_mesh *from, const sv_marked_mesh *to,
                                     const sv_edge_list *lists, uint32_t count, sv_job *job,
                                     sv_edge_list *carried, uint32_t *failed, sv_error *error);

#endif
