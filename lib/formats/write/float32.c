#include "formats/write/float32.h"

#include "geometry/base/fail.h"
#include "geometry/base/vector.h"

/* Nearer than this many times its size, a model loses at most four bits to its position. */
static const double FAR_AWAY = 16;
static const double MAX_ROUNDING_PER_EDGE = 0.1;

typedef struct survey {
    sv_box bounds;
    double rounding; /* the farthest that a corner moves; infinite beyond a float's range */
    double mean_edge;
} survey;

static double rounding_of(sv_vec3 point) {
    if (!float32_has_range_for_vector(point)) {
        return INFINITY;
    }
    sv_vec3 moved = vec3_sub(float32_round(point), point);
    return fabs(moved.x) + fabs(moved.y) + fabs(moved.z);
}

static survey survey_corners(const sv_mesh_data *data, sv_vec3 origin) {
    survey found = {.bounds = box_around(data->vertices[data->triangles[0].v[0]])};
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        const uint32_t *corners = data->triangles[i].v;
        for (int k = 0; k < 3; k++) {
            sv_vec3 point = data->vertices[corners[k]];
            double rounding = rounding_of(vec3_sub(point, origin));
            found.rounding = rounding > found.rounding ? rounding : found.rounding;
            found.mean_edge += vec3_distance(point, data->vertices[corners[(k + 1) % 3]]);
            box_include(&found.bounds, point);
        }
    }
    found.mean_edge /= 3.0 * data->triangle_count;
    return found;
}

static double origin_on_axis(double min, double max, double size) {
    double middle = min / 2 + max / 2;
    return fabs(middle) > FAR_AWAY * size && float32_has_range_for(middle) ? middle : 0;
}

sv_vec3 sv_float32_origin(const sv_mesh_data *data) {
    sv_vec3 zero = {0, 0, 0};
    survey found = survey_corners(data, zero);
    if (found.rounding == 0) {
        return zero;
    }
    sv_box box = found.bounds;
    double size = vec3_distance(box.min, box.max);
    return (sv_vec3){origin_on_axis(box.min.x, box.max.x, size),
                     origin_on_axis(box.min.y, box.max.y, size),
                     origin_on_axis(box.min.z, box.max.z, size)};
}

static sv_status fail_range(const char *format, const char *what, sv_error *error) {
    return SV_FAIL(error, SV_INVALID_ARGUMENT,
                   "%s holds 32-bit floats, and %s of this mesh is beyond their range of 3.4e38; "
                   "export it as ply, obj or json in double precision",
                   format, what);
}

sv_status sv_float32_check(const sv_mesh_data *data, sv_vec3 origin, const char *format,
                           sv_error *error) {
    survey found = survey_corners(data, origin);
    if (isinf(found.rounding)) {
        return fail_range(format, "a coordinate", error);
    }
    if (found.mean_edge > 0 && found.rounding > MAX_ROUNDING_PER_EDGE * found.mean_edge) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "%s holds 32-bit floats, which would move vertices by %.2g where the mean "
                       "edge is %.2g long: the mesh is too small, or too far from the origin; "
                       "export it as ply, obj or json in double precision",
                       format, found.rounding, found.mean_edge);
    }
    return SV_OK;
}

sv_status sv_float32_check_split(const sv_split *split, sv_vec3 origin, const char *format,
                                 sv_error *error) {
    for (uint32_t i = 0; i < split->vertex_count; i++) {
        sv_vec2 uv = sv_split_uv(split, i);
        if (!float32_has_range_for(uv.x) || !float32_has_range_for(uv.y)) {
            return fail_range(format, "a UV", error);
        }
        if (!float32_has_range_for_vector(vec3_sub(sv_split_position(split, i), origin))) {
            return fail_range(format, "a coordinate", error);
        }
    }
    return sv_float32_check(split->data, origin, format, error);
}
