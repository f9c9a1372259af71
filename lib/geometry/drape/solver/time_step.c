#include "geometry/drape/solver/time_step.h"

/* At the usual spacing. The step goes with the square root of the spacing, so that a fine mesh
 * does most of its moving softly, and quickly. */
static const double USUAL_STEP = 4e-4;
static const double USUAL_SPACING = 0.02;
static const double SMALL_MESH_TRIANGLES = 2000; /* a smaller one can afford finer steps */

/* At the usual spacing, this is enough for cotton. */
static const double MOST_SHORTENING = 3;

static const double LONGEST_STEP = 5e-4;
static const double SHORTEST_STEP = 2e-5;

static const double LEAST_STEP_PER_TRIANGLE = 1e-9; /* bounds the work on a fine mesh */

double sv_time_step_for_moving(const sv_sheet *sheet) {
    double step = smaller(USUAL_STEP * sqrt(sheet->spacing / USUAL_SPACING), LONGEST_STEP) *
                  smaller(sqrt(sheet->triangle_count / SMALL_MESH_TRIANGLES), 1);
    /* Vertices of no triangle take time too. */
    double work = larger(sheet->triangle_count, sheet->cut->point_count);
    return clamped(step, larger(SHORTEST_STEP, LEAST_STEP_PER_TRIANGLE * work), LONGEST_STEP);
}

double sv_time_step_for_resting(const sv_sheet *sheet) {
    double moving = sv_time_step_for_moving(sheet);
    return clamped(sheet->spacing / sheet->wave_speed, moving / MOST_SHORTENING, moving);
}
