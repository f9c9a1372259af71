/* Fitting a mesh into the single precision of STL, glTF and PLY. */
#ifndef SELVAGE_FLOAT32_H
#define SELVAGE_FLOAT32_H

#include "formats/write/split.h"

#include <float.h>
#include <math.h>

static inline bool float32_has_range_for(double value) {
    return fabs(value) <= FLT_MAX;
}

static inline bool float32_has_range_for_vector(sv_vec3 a) {
    return float32_has_range_for(a.x) && float32_has_range_for(a.y) && float32_has_range_for(a.z);
}

/* Without `volatile`, gcc 12 at -O2 leaves x and y unrounded. */
static inline sv_vec3 float32_round(sv_vec3 a) {
    volatile float rounded[3] = {(float)a.x, (float)a.y, (float)a.z};
    return (sv_vec3){rounded[0], rounded[1], rounded[2]};
}

/* The point to measure positions from: zero, but for a model that lies many times its size from
 * there and would lose digits. */
sv_vec3 sv_float32_origin(const sv_mesh_data *data);

/* SV_INVALID_ARGUMENT, naming `format`, when the triangles' corners, measured from `origin`, are
 * beyond a float's range or would be rounded by more than a tenth of the mean edge. */
sv_status sv_float32_check(const sv_mesh_data *data, sv_vec3 origin, const char *format,
                           sv_error *error);

/* The same, and also when a UV or an unused vertex of `split` is beyond a float's range. */
sv_status sv_float32_check_split(const sv_split *split, sv_vec3 origin, const char *format,
                                 sv_error *error);

#endif
