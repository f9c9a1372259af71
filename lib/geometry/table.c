/* Laying panels on the table. A layout is kept where it can be, and rows are the last resort. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/job.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/transform_internal.h"

#include <selvage/raycast.h>
#include <selvage/table.h>

enum {
    PROBES = 256 /* of one panel's border, against another panel */
};

/* Each is a share of a diagonal. */
static const double FLAT_THICKNESS = 0.005;
static const double OVERLAP_DEPTH = 0.01;
static const double GAP = 0.06;
static const double FAR_AWAY = 2;

static const double ROW_WIDTH = 1.6; /* times the side of a square with all panels' area */
static const sv_vec3 UP = {0, 1, 0};
static const sv_vec3 TOWARD_VIEWER = {0, 0, 1};

/* Some panels, each with the box around it. */
typedef struct group {
    sv_panel *panels;
    sv_box *boxes;
    uint32_t count;
} group;

static sv_box measure_box(const sv_mesh *mesh, const sv_transform *transform) {
    const sv_mesh_data *data = &mesh->data;
    sv_box box = box_around(sv_transform_point(transform, data->vertices[data->triangles[0].v[0]]));
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            sv_vec3 vertex = data->vertices[data->triangles[i].v[corner]];
            box_include(&box, sv_transform_point(transform, vertex));
        }
    }
    return box;
}

static double diagonal(sv_box box) {
    return vec3_distance(box.min, box.max);
}

static sv_box box_of_group(group some) {
    sv_box box = some.boxes[0];
    for (uint32_t i = 1; i < some.count; i++) {
        box_include(&box, some.boxes[i].min);
        box_include(&box, some.boxes[i].max);
    }
    return box;
}

static double gap_for(group some) {
    double largest = 0;
    for (uint32_t i = 0; i < some.count; i++) {
        largest = fmax(largest, diagonal(some.boxes[i]));
    }
    return GAP * largest;
}

/* Applies `motion` after the transform. */
static sv_status apply_motion(const double motion[16], sv_transform *transform, sv_error *error) {
    double product[16] = {0};
    for (size_t i = 0; i < 16; i++) {
        for (size_t k = 0; k < 4; k++) {
            product[i] += motion[4 * k + i % 4] * transform->matrix[i - i % 4 + k];
        }
    }
    return sv_transform_from_matrix(product, transform, error);
}

static sv_status shift_group(group some, sv_vec3 by, sv_error *error) {
    double motion[16] = {[0] = 1, [5] = 1, [10] = 1, [12] = by.x, by.y, by.z, 1};
    sv_status status = SV_OK;
    for (uint32_t i = 0; status == SV_OK && i < some.count; i++) {
        status = apply_motion(motion, &some.panels[i].transform, error);
        some.boxes[i] = (sv_box){vec3_add(some.boxes[i].min, by), vec3_add(some.boxes[i].max, by)};
    }
    return status;
}

/* Turning to face the viewer */

/* The mean direction of a panel's front. A tube or a double-sided panel has none, and is seen
 * along the axis on which it is thinnest. */
static sv_vec3 front_of(const sv_panel *panel, sv_box box) {
    const sv_mesh_data *data = &panel->mesh->data;
    sv_vec3 sum = {0, 0, 0};
    double area = 0;
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        const uint32_t *v = data->triangles[i].v;
        sv_vec3 first = vec3_sub(data->vertices[v[1]], data->vertices[v[0]]);
        sv_vec3 second = vec3_sub(data->vertices[v[2]], data->vertices[v[0]]);
        sv_vec3 normal = vec3_cross(matrix_times_vector(panel->transform.matrix, first),
                                    matrix_times_vector(panel->transform.matrix, second));
        sum = vec3_add(sum, normal);
        area += vec3_length(normal);
    }
    sv_vec3 front;
    if (vec3_length(sum) > 0.1 * area && vec3_normalize(sum, &front)) {
        return panel->transform.mirrored ? vec3_scale(front, -1) : front;
    }
    sv_vec3 size = vec3_sub(box.max, box.min);
    if (size.z <= fmin(size.x, size.y)) {
        return TOWARD_VIEWER;
    }
    return size.x < size.y ? (sv_vec3){1, 0, 0} : UP;
}

/* Turns `front` to +z, and `up` as near to +y as that allows. */
static sv_status turn_group(group some, sv_vec3 front, sv_vec3 up, sv_error *error) {
    const sv_vec3 candidates[] = {up, {0, 0, -1}, UP};
    sv_vec3 x = {0, 0, 0};
    for (size_t i = 0; i < 3 && vec3_length(x) < 0.3; i++) {
        x = vec3_cross(candidates[i], front);
    }
    vec3_normalize(x, &x);
    sv_vec3 y = vec3_cross(front, x);
    double motion[16] = {x.x, y.x, front.x, 0, x.y, y.y, front.y, 0,
                         x.z, y.z, front.z, 0, 0,   0,   0,       1};
    sv_status status = SV_OK;
    for (uint32_t i = 0; status == SV_OK && i < some.count; i++) {
        status = apply_motion(motion, &some.panels[i].transform, error);
        some.boxes[i] = measure_box(some.panels[i].mesh, &some.panels[i].transform);
    }
    return status;
}

/* The side from which the first panel's plane is seen does not depend on its winding, so that the
 * files of one layout are all turned alike. */
static sv_status turn_as_one(group some, bool *is_flat, sv_error *error) {
    sv_vec3 front = front_of(&some.panels[0], some.boxes[0]);
    bool is_behind = vec3_dot(front, (sv_vec3){1, 2, 4}) < 0;
    sv_status status = turn_group(some, is_behind ? vec3_scale(front, -1) : front, UP, error);
    sv_box box = box_of_group(some);
    *is_flat = box.max.z - box.min.z <= FLAT_THICKNESS * diagonal(box);
    return status == SV_OK ? shift_group(some, (sv_vec3){0, 0, -box.min.z}, error) : status;
}

/* Overlaps, as they are seen from above */

static bool covers(const sv_panel *panel, sv_box box, sv_vec3 point) {
    sv_ray down = {{point.x, point.y, box.max.z + diagonal(box)}, {0, 0, -1}};
    sv_hit hit;
    return sv_raycast(panel, down, NULL, &hit);
}

/* A point `depth` inside the cloth from `t` along a boundary edge. */
static sv_vec3 point_inside(const sv_panel *panel, uint32_t id, double t, double depth) {
    const sv_mesh_data *data = &panel->mesh->data;
    sv_edge edge = panel->mesh->analysis.edges[id];
    const uint32_t *v = data->triangles[edge.triangle].v;
    sv_vec3 on_edge = vec3_lerp(data->vertices[edge.v1], data->vertices[edge.v2], t);
    sv_vec3 centre = vec3_lerp(vec3_lerp(data->vertices[v[0]], data->vertices[v[1]], 0.5),
                               data->vertices[v[2]], 1.0 / 3);
    const double *matrix = panel->transform.matrix;
    sv_vec3 along =
        matrix_times_vector(matrix, vec3_sub(data->vertices[edge.v2], data->vertices[edge.v1]));
    sv_vec3 across = {0, 0, 0};
    vec3_normalize(vec3_cross(TOWARD_VIEWER, along), &across);
    bool is_inward = vec3_dot(across, matrix_times_vector(matrix, vec3_sub(centre, on_edge))) > 0;
    return vec3_add(sv_transform_point(&panel->transform, on_edge),
                    vec3_scale(across, is_inward ? depth : -depth));
}

/* Each group is of one panel. */
static bool reaches_into(group one, group other, sv_job *job) {
    double depth = OVERLAP_DEPTH * fmin(diagonal(*one.boxes), diagonal(*other.boxes));
    uint32_t edges = one.panels->mesh->analysis.topology.boundary_edges;
    for (uint32_t probe = 0; edges > 0 && probe < PROBES && job_advance(job, 1); probe++) {
        double along = (probe + 0.5) * edges / PROBES;
        sv_vec3 point = point_inside(one.panels, (uint32_t)along, along - floor(along), depth);
        if (covers(other.panels, *other.boxes, point) && covers(one.panels, *one.boxes, point)) {
            return true;
        }
    }
    /* A closed surface has no border to probe. */
    return edges == 0;
}

/* Negative where they overlap. */
static double distance_between(sv_box a, sv_box b) {
    return fmax(fmax(a.min.x - b.max.x, b.min.x - a.max.x),
                fmax(a.min.y - b.max.y, b.min.y - a.max.y));
}

static group part_of(group some, uint32_t first, uint32_t count) {
    return (group){some.panels + first, some.boxes + first, count};
}

static bool overlaps_any(group one, group others, sv_job *job) {
    for (uint32_t i = 0; i < others.count; i++) {
        group other = part_of(others, i, 1);
        if (distance_between(*one.boxes, *other.boxes) < 0 &&
            (reaches_into(one, other, job) || reaches_into(other, one, job))) {
            return true;
        }
    }
    return false;
}

static bool overlaps_itself(group some, sv_job *job) {
    for (uint32_t i = 1; i < some.count; i++) {
        if (overlaps_any(part_of(some, i, 1), part_of(some, 0, i), job)) {
            return true;
        }
    }
    return false;
}

/* Finding room */

static sv_status turn_each(group some, sv_error *error) {
    sv_status status = SV_OK;
    for (uint32_t i = 0; status == SV_OK && i < some.count; i++) {
        sv_vec3 up = UP;
        vec3_normalize(matrix_column(some.panels[i].transform.matrix, 1), &up);
        sv_vec3 front = front_of(&some.panels[i], some.boxes[i]);
        status = turn_group(part_of(some, i, 1), front, up, error);
    }
    return status;
}

/* Rows run to the right, and each lies below the one before. */
static sv_status set_in_rows(group some, sv_error *error) {
    sv_status status = turn_each(some, error);
    double gap = gap_for(some);
    double area = 0;
    for (uint32_t i = 0; i < some.count; i++) {
        sv_vec3 size = vec3_sub(some.boxes[i].max, some.boxes[i].min);
        area += (size.x + gap) * (size.y + gap);
    }
    sv_vec3 next = {0, 0, 0};
    double bottom = 0;
    for (uint32_t i = 0; status == SV_OK && i < some.count; i++) {
        const sv_box *box = &some.boxes[i];
        if (next.x > 0 && next.x + box->max.x - box->min.x > ROW_WIDTH * sqrt(area)) {
            next = (sv_vec3){0, bottom - gap, 0};
        }
        sv_vec3 top_left = {box->min.x, box->max.y, box->min.z};
        status = shift_group(part_of(some, i, 1), vec3_sub(next, top_left), error);
        next.x = box->max.x + gap;
        bottom = fmin(bottom, box->min.y);
    }
    return status;
}

static sv_status clear_of(group some, group fixed, sv_job *job, sv_error *error) {
    sv_box box = box_of_group(some);
    sv_box taken = box_of_group(fixed);
    bool moves = distance_between(box, taken) > FAR_AWAY * fmax(diagonal(box), diagonal(taken));
    for (uint32_t i = 0; i < some.count && !moves; i++) {
        moves = overlaps_any(part_of(some, i, 1), fixed, job);
    }
    double gap = fmax(gap_for(some), gap_for(fixed));
    sv_vec3 beside = {taken.max.x + gap - box.min.x, taken.max.y - box.max.y, 0};
    return moves ? shift_group(some, beside, error) : SV_OK;
}

static sv_status arrange(group some, group fixed, sv_job *job, bool *is_flat, sv_error *error) {
    sv_status status = turn_as_one(some, is_flat, error);
    if (status == SV_OK && (!*is_flat || overlaps_itself(some, job))) {
        status = set_in_rows(some, error);
    }
    if (status == SV_OK && fixed.count > 0) {
        status = clear_of(some, fixed, job, error);
    }
    return status == SV_OK && !job_continues(job) ? job_fail(job, error) : status;
}

sv_status sv_table_arrange(sv_panel *panels, uint32_t count, uint32_t fixed_count, sv_job *job,
                           bool *were_flat, sv_error *error) {
    if (fixed_count > count) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "%u of only %u panels are to be fixed",
                       fixed_count, count);
    }
    group all = {panels, array_of_zeros(count, sizeof(sv_box)), count};
    if (all.boxes == NULL) {
        return sv_fail_out_of_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        all.boxes[i] = measure_box(panels[i].mesh, &panels[i].transform);
    }
    job_start_query(job);
    bool is_flat = true;
    group some = part_of(all, fixed_count, count - fixed_count);
    sv_status status =
        some.count > 0 ? arrange(some, part_of(all, 0, fixed_count), job, &is_flat, error) : SV_OK;
    free(all.boxes);
    if (were_flat != NULL) {
        *were_flat = is_flat;
    }
    return status;
}

sv_status sv_table_mirror(const sv_panel *on_table, sv_transform *transform, sv_error *error) {
    sv_box box = measure_box(on_table->mesh, &on_table->transform);
    double mirror[16] = {[0] = -1, [5] = 1, [10] = 1, [12] = box.min.x + box.max.x, [15] = 1};
    const double *motions[] = {mirror, on_table->transform.inverse, transform->matrix};
    sv_transform mirrored = on_table->transform;
    sv_status status = SV_OK;
    for (size_t i = 0; status == SV_OK && i < 3; i++) {
        status = apply_motion(motions[i], &mirrored, error);
    }
    if (status == SV_OK) {
        *transform = mirrored;
    }
    return status;
}
