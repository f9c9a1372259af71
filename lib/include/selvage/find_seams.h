/* Finding the seams of a garment whose pieces touch. */
#ifndef SELVAGE_FIND_SEAMS_H
#define SELVAGE_FIND_SEAMS_H

#include <selvage/sew.h>

/* As `max_gap`: a quarter of the longer of the two boundary edges at each place. */
#define SV_GAP_FROM_EDGES (-1.0)

typedef struct sv_found_seams sv_found_seams;

/* Finds the stretches of boundary that are in none of the garment's seams, and run along each other
 * within `max_gap` in the world. Where several borders could be joined, the nearest are. Borders
 * that touch at one point, the two sides of a strap, and stacked layers make no seam.
 *
 * Takes n log n time in the boundary edges. `job` may be NULL. SV_INVALID_ARGUMENT for another
 * negative gap, or a seam that does not fit its panels; SV_CANNOT_SEW for a panel that is placed
 * beyond the range of a double; SV_TOO_LARGE for more than `max_seams`, or when so many borders
 * lie within the gap of each other that the search would take longer. */
SV_API sv_status sv_seams_find(const sv_garment *garment, double max_gap, uint32_t max_seams,
                               sv_job *job, sv_found_seams **found, sv_error *error);

/* The seams last as long as `found`, and overlap neither each other nor the garment's. Each has no
 * name, and one list on each side, which runs as its loop does. They are ordered by where side `a`
 * starts. NULL when there are none. */
SV_API const sv_seam *sv_found_seams_get(const sv_found_seams *found, uint32_t *count);

/* `found` may be NULL. */
SV_API void sv_found_seams_destroy(sv_found_seams *found);

#endif
