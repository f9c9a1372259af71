#include "geometry/space/screen.h"

#include "geometry/space/transform_internal.h"

static sv_vec3 matrix_row(const double matrix[16], size_t row) {
    return (sv_vec3){matrix[row], matrix[row + 4], matrix[row + 8]};
}

/* The row that does to a vector what `row` does after `matrix`. */
static sv_vec3 row_times_matrix(sv_vec3 row, const double matrix[16]) {
    return (sv_vec3){vec3_dot(row, matrix_column(matrix, 0)),
                     vec3_dot(row, matrix_column(matrix, 1)),
                     vec3_dot(row, matrix_column(matrix, 2))};
}

static sv_screen_map map_after(const sv_screen_map *map, const double matrix[16], sv_vec3 shift) {
    return (sv_screen_map){row_times_matrix(map->x, matrix), row_times_matrix(map->y, matrix),
                           row_times_matrix(map->w, matrix), row_times_matrix(map->depth, matrix),
                           screen_map_apply(map, shift)};
}

/* The near plane is where the depth in clip space is -w, or w with a reversed depth buffer. It is
 * never taken to be behind the camera, where the pointer's ray does not reach. */
static double near_distance(const double p[16]) {
    double sign = p[10] * p[15] - p[14] * p[11] > 0 ? -1 : 1;
    double near = (p[14] + sign * p[15]) / (p[10] + sign * p[11]);
    return isfinite(near) && near > 0 ? near : 0;
}

static sv_screen_map map_from_camera_space(const sv_pointer *pointer) {
    const double *p = pointer->projection;
    sv_vec2 ndc = pointer->ndc;
    sv_vec2 half = {pointer->viewport.x / 2, pointer->viewport.y / 2};
    sv_vec3 w = matrix_row(p, 3);
    return (sv_screen_map){
        .x = vec3_scale(vec3_sub(matrix_row(p, 0), vec3_scale(w, ndc.x)), half.x),
        .y = vec3_scale(vec3_sub(matrix_row(p, 1), vec3_scale(w, ndc.y)), half.y),
        .w = w,
        .depth = {0, 0, -1},
        .at_origin = {(p[12] - ndc.x * p[15]) * half.x, (p[13] - ndc.y * p[15]) * half.y, p[15],
                      -near_distance(p)},
    };
}

sv_screen sv_screen_of(const sv_pointer *pointer) {
    const sv_transform *camera = &pointer->camera;
    sv_screen_map local = map_from_camera_space(pointer);
    sv_vec3 ndc_y = row_times_matrix(matrix_row(pointer->projection, 1), camera->inverse);
    sv_screen screen = {
        .eye = matrix_column(camera->matrix, 3),
        .from_eye = map_after(&local, camera->inverse, (sv_vec3){0, 0, 0}),
        .is_orthographic = projection_is_orthographic(pointer->projection),
        .height = 2 / vec3_length(ndc_y),
    };
    vec3_normalize(matrix_column(camera->matrix, 2), &screen.backward);
    return screen;
}

sv_screen_map sv_screen_map_of(const sv_screen *screen, const sv_transform *transform) {
    sv_vec3 shift = vec3_sub(matrix_column(transform->matrix, 3), screen->eye);
    return map_after(&screen->from_eye, transform->matrix, shift);
}

/* Widened by more than a box's rounding. */
static sv_vec3 spread_of(sv_vec3 row) {
    return vec3_scale(vec3_magnitudes(row), 1 + 64 * DBL_EPSILON);
}

sv_screen_map sv_screen_spread_of(const sv_screen_map *map) {
    return (sv_screen_map){.x = spread_of(map->x),
                           .y = spread_of(map->y),
                           .w = spread_of(map->w),
                           .depth = spread_of(map->depth)};
}
