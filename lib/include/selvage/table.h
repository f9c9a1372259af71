/* The table: the plane z = 0, seen from +z, on which panels lie side by side to be sewn. */
#ifndef SELVAGE_TABLE_H
#define SELVAGE_TABLE_H

#include <selvage/mesh.h>

/* Finds places on the table for the panels after the first `fixed_count`, which are there already,
 * and changes their transforms. Each keeps its size and shape, and a mirrored one stays mirrored.
 *
 * Panels that lie in one plane without overlapping keep their layout, so they may touch. Others are
 * turned to face +z, with their meshes' y upwards, and set in rows. All are then moved beside the
 * fixed panels if they would overlap one, or lie far from them. Cloth overlaps when it reaches into
 * other cloth by more than a hundredth of the smaller panel's size.
 *
 * `were_flat` tells whether they lay in one plane; it and `job` may be NULL. After a
 * failure, some transforms may have changed. SV_INVALID_ARGUMENT if a place is beyond the range of
 * a double. */
SV_API sv_status sv_table_arrange(sv_panel *panels, uint32_t count, uint32_t fixed_count,
                                  sv_job *job, bool *were_flat, sv_error *error);

/* Mirrors a panel from left to right about its centre, as it is seen on the table. `transform` is
 * that panel's, on the table or elsewhere, and gets the same change of shape. */
SV_API sv_status sv_table_mirror(const sv_panel *on_table, sv_transform *transform,
                                 sv_error *error);

#endif
