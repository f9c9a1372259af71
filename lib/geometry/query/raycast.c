/* The first hit of a ray. Rays are taken into mesh space, where their direction keeps the length
 * that the transform gives it: distances along it are then world distances. */
#include "geometry/query/raycast_steps.h"
#include "geometry/space/transform_internal.h"

#include <float.h>

/* In roundings of a projected corner: no crack is as wide. */
static const double CRACK_WIDTH = 16;

/* Relative to the crack's length. A longer step would make it another ray. */
static const double LONGEST_SIDESTEP = 1e-6;

/* Relative: how far apart in depth the two banks of a crack may seem, at a slant too. */
static const double CRACK_DEPTH = 1e-12;

sv_raycast_options sv_raycast_default_options(void) {
    return SV_DEFAULT_RAYCAST;
}

bool sv_ray_search_start(sv_ray_search *search, const sv_panel *panel, const sv_ray *ray,
                         const sv_raycast_options *options) {
    const sv_transform *transform = &panel->transform;
    /* Subtracting the position first keeps the digits of a ray beside a faraway panel. */
    sv_vec3 offset = vec3_sub(ray->origin, matrix_column(transform->matrix, 3));
    return sv_ray_search_begin(search, panel->mesh, matrix_times_vector(transform->inverse, offset),
                               matrix_times_vector(transform->inverse, ray->direction), options);
}

bool sv_ray_search_next(sv_ray_search *search, sv_ray_find *find) {
    while (!sv_ray_search_next_in_pack(search, find)) {
        if (!sv_ray_search_reach_pack(search)) {
            return false;
        }
        sv_ray_search_sift(search);
    }
    return true;
}

bool sv_ray_search_sidestep(sv_ray_search *search) {
    if (search->crack == SV_NONE) {
        return false;
    }
    const sv_vec3 *corners[3];
    sv_corners_of(&search->mesh->data, search->crack, corners);
    sv_vec3 a = sv_ray_frame_project(&search->frame, corners[0]);
    sv_vec3 b = sv_ray_frame_project(&search->frame, corners[1]);
    sv_vec3 c = sv_ray_frame_project(&search->frame, corners[2]);
    sv_vec3 span = vec3_add(vec3_magnitudes(vec3_sub(b, a)), vec3_magnitudes(vec3_sub(c, a)));
    unsigned across = search->frame.axes[span.x < span.y ? 0 : 1];
    double origin[3] = {search->origin.x, search->origin.y, search->origin.z};
    double reach = sv_largest_component(a) + sv_largest_component(span);
    double step = DBL_EPSILON * (CRACK_WIDTH * reach + fabs(origin[across]));
    if (step > LONGEST_SIDESTEP * sv_largest_component(span)) {
        return false;
    }
    origin[across] += step;
    return sv_ray_search_begin(search, search->mesh, (sv_vec3){origin[0], origin[1], origin[2]},
                               search->direction, &search->options);
}

double sv_crack_depth(const sv_mesh *mesh, uint32_t crack, const sv_ray_find *find) {
    const sv_vec3 *corners[3];
    sv_corners_of(&mesh->data, crack, corners);
    double length =
        vec3_distance(*corners[0], *corners[1]) + vec3_distance(*corners[0], *corners[2]);
    return CRACK_DEPTH * (fabs(find->crossing.depth) + length);
}

static void find_nearest(sv_ray_search *search, sv_ray_find *nearest) {
    nearest->triangle = SV_NONE;
    while (sv_ray_search_reach_pack(search)) {
        sv_ray_search_nearest_in_pack(search, nearest);
    }
}

bool sv_ray_search_conclude(sv_ray_search *search, sv_ray_find *nearest) {
    bool found = nearest->triangle != SV_NONE;
    if (search->crack == SV_NONE) {
        return found;
    }
    double doubt = found ? sv_crack_depth(search->mesh, search->crack, nearest) : 0;
    if (!sv_ray_search_sidestep(search)) {
        return found;
    }
    sv_ray_find beside;
    find_nearest(search, &beside);
    if (beside.triangle != SV_NONE &&
        (!found || beside.crossing.depth < nearest->crossing.depth - doubt)) {
        *nearest = beside;
        return true;
    }
    return found;
}

/* By the transposed inverse, which keeps the front under a mirror. */
static inline sv_vec3 turn_normal(const sv_transform *transform, sv_vec3 normal) {
    return (sv_vec3){vec3_dot(matrix_column(transform->inverse, 0), normal),
                     vec3_dot(matrix_column(transform->inverse, 1), normal),
                     vec3_dot(matrix_column(transform->inverse, 2), normal)};
}

static sv_vec3 world_normal(const sv_panel *panel, const sv_ray_find *find) {
    sv_vec3 at[3];
    sv_corners_of_find(find, at);
    const sv_vec3 *corners[3] = {&at[0], &at[1], &at[2]};
    sv_vec3 facing = sv_triangle_facing(corners);
    sv_vec3 normal = turn_normal(&panel->transform, facing);
    double squared = vec3_dot(normal, normal);
    if (squared > 1e-280 && squared < 1e280) {
        normal = vec3_divide(normal, sqrt(squared));
    } else { /* a sliver or a scale so extreme that digits were lost */
        vec3_normalize(facing, &facing);
        normal = facing;
        vec3_normalize(turn_normal(&panel->transform, facing), &normal);
    }
    return vec3_add(normal, (sv_vec3){0, 0, 0}); /* turns -0 into 0 */
}

static sv_vec2 uv_at(const sv_mesh_data *data, uint32_t triangle, const double weights[3]) {
    sv_vec2 uv = {0, 0};
    if (data->uvs == NULL) {
        return uv;
    }
    const sv_triangle *indices = data->uv_triangles != NULL ? data->uv_triangles : data->triangles;
    for (int corner = 0; corner < 3; corner++) {
        sv_vec2 at_corner = data->uvs[indices[triangle].v[corner]];
        uv.x += weights[corner] * at_corner.x;
        uv.y += weights[corner] * at_corner.y;
    }
    return uv;
}

sv_hit sv_hit_of_find(const sv_panel *panel, const sv_ray_find *find) {
    const sv_crossing *crossing = &find->crossing;
    return (sv_hit){
        .point = sv_transform_point(&panel->transform, crossing->point),
        .distance = crossing->distance,
        .triangle = find->triangle,
        .front_face = crossing->front_face,
        .barycentric = {crossing->weights[0], crossing->weights[1], crossing->weights[2]},
        .normal = world_normal(panel, find),
        .uv = uv_at(&panel->mesh->data, find->triangle, crossing->weights),
    };
}

/* Flattened, because handing its structs from call to call costs as much as the arithmetic. */
__attribute__((flatten)) bool sv_raycast(const sv_panel *panel, sv_ray ray,
                                         const sv_raycast_options *options, sv_hit *hit) {
    sv_ray_search search;
    sv_ray_find first;
    if (!sv_ray_search_start(&search, panel, &ray, options)) {
        return false;
    }
    find_nearest(&search, &first);
    if (!sv_ray_search_conclude(&search, &first)) {
        return false;
    }
    *hit = sv_hit_of_find(panel, &first);
    return true;
}
