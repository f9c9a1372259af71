/* The first hit of a ray, alone or among many. A search walks the tree (bvh/bvh_walk.c), tests the
 * triangles that each leaf's prefilter keeps (bvh/ray_triangle.c), and shortens the ray at each
 * hit. Where it can, raycast_avx2.c gives the same answer sooner.
 *
 * Rays are taken into mesh space, where their direction keeps the length that the transform gives
 * it: distances along it are then world distances. */
#include "geometry/base/job.h"
#include "geometry/query/raycast_avx2.h"
#include "geometry/query/raycast_search.h"
#include "geometry/space/transform_internal.h"

#include <float.h>

static const sv_raycast_options DEFAULT_OPTIONS = {
    .side = SV_SIDE_DOUBLE, .near = 0, .far = INFINITY};

/* sv_ray_search_start for a ray in mesh space, whose direction may have any length. */
static inline bool search_begin(sv_ray_search *search, const sv_mesh *mesh, sv_vec3 origin,
                                sv_vec3 direction, const sv_raycast_options *options) {
    options = options != NULL ? options : &DEFAULT_OPTIONS;
    search->mesh = mesh;
    search->options = *options;
    search->origin = origin;
    search->direction = direction;
    search->crack = SV_NONE;
    search->candidates = 0;
    return sv_bvh_walk_start(&search->walk, &search->frame, mesh->bvh, &origin, &direction,
                             options->near, options->far);
}

static inline bool is_wanted(const sv_crossing *crossing, const sv_raycast_options *options) {
    sv_side unwanted = crossing->front_face ? SV_SIDE_BACK : SV_SIDE_FRONT;
    return options->side != unwanted && crossing->distance >= options->near &&
           crossing->distance <= options->far;
}

static inline void corners_of_find(const sv_ray_find *find, sv_vec3 corners[3]) {
#pragma GCC unroll 3
    for (unsigned corner = 0; corner < 3; corner++) {
        unsigned rank = sv_bvh_pack_rank(find->pack, find->slot, corner);
        corners[corner] =
            sv_bvh_pack_vertex(find->pack, sv_bvh_pack_ranked_vertex(find->pack, find->slot, rank));
    }
}

/* False at the end, or at a pause of a walk that takes turns. */
static inline bool search_reach_pack(sv_ray_search *search) {
    search->pack = sv_bvh_walk_next(&search->walk);
    return search->pack != NULL;
}

/* Returns the steps that the pack will take. */
static inline unsigned search_prefilter(sv_ray_search *search) {
    search->candidates = sv_bvh_walk_prefilter(&search->walk, search->pack, &search->frame);
    unsigned steps = RAY_STEPS_PER_PACK;
    for (unsigned left = search->candidates; left != 0; left &= left - 1) {
        steps += RAY_STEPS_PER_TRIANGLE;
    }
    return steps;
}

static inline bool search_next_in_pack(sv_ray_search *search, sv_ray_find *find) {
    while (search->candidates != 0) {
        find->pack = search->pack;
        find->slot = (unsigned)__builtin_ctz(search->candidates);
        find->triangle = search->pack->triangles[find->slot];
        search->candidates &= search->candidates - 1;
        sv_vec3 at[3];
        corners_of_find(find, at);
        const sv_vec3 *corners[3] = {&at[0], &at[1], &at[2]};
        if (sv_cross_triangle(&search->frame, corners, &find->crossing) &&
            is_wanted(&find->crossing, &search->options)) {
            return true;
        }
        if (find->crossing.in_crack) {
            search->crack = find->triangle;
        }
    }
    return false;
}

/* Prefilters and searches the pack that was reached. `nearest` has the triangle SV_NONE until there
 * is a find. Returns the steps taken. */
static inline unsigned search_nearest_in_pack(sv_ray_search *search, sv_ray_find *nearest) {
    unsigned steps = search_prefilter(search);
    for (sv_ray_find find; search_next_in_pack(search, &find);) {
        if (nearest->triangle == SV_NONE || sv_compare_finds(&find, nearest) < 0) {
            *nearest = find;
            sv_bvh_walk_shorten(&search->walk, find.crossing.depth);
        }
    }
    return steps;
}

/* In roundings of a projected corner: no crack is as wide. */
static const double CRACK_WIDTH = 16;

/* Relative to the crack's length. A longer step would make it another ray. */
static const double LONGEST_SIDESTEP = 1e-6;

/* Relative: how far apart in depth the two banks of a crack may seem, at a slant too. */
static const double CRACK_DEPTH = 1e-12;

sv_raycast_options sv_raycast_default_options(void) {
    return DEFAULT_OPTIONS;
}

bool sv_ray_search_start(sv_ray_search *search, const sv_panel *panel, const sv_ray *ray,
                         const sv_raycast_options *options) {
    const sv_transform *transform = &panel->transform;
    /* Subtracting the position first keeps the digits of a ray beside a faraway panel. */
    sv_vec3 offset = vec3_sub(ray->origin, matrix_column(transform->matrix, 3));
    return search_begin(search, panel->mesh, matrix_times_vector(transform->inverse, offset),
                        matrix_times_vector(transform->inverse, ray->direction), options);
}

bool sv_ray_search_next(sv_ray_search *search, sv_job *job, sv_ray_find *find) {
    while (!search_next_in_pack(search, find)) {
        if (!search_reach_pack(search) || !job_advance(job, search_prefilter(search))) {
            return false;
        }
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
    return search_begin(search, search->mesh, (sv_vec3){origin[0], origin[1], origin[2]},
                        search->direction, &search->options);
}

double sv_crack_depth(const sv_mesh *mesh, uint32_t crack, const sv_ray_find *find) {
    const sv_vec3 *corners[3];
    sv_corners_of(&mesh->data, crack, corners);
    double length =
        vec3_distance(*corners[0], *corners[1]) + vec3_distance(*corners[0], *corners[2]);
    return CRACK_DEPTH * (fabs(find->crossing.depth) + length);
}

static void find_nearest(sv_ray_search *search, sv_job *job, sv_ray_find *nearest) {
    nearest->triangle = SV_NONE;
    while (search_reach_pack(search)) {
        if (!job_advance(job, search_nearest_in_pack(search, nearest))) {
            return;
        }
    }
}

/* After the last pack: looks beside a crack, if the ray fell into one. False on a miss. */
static bool search_conclude(sv_ray_search *search, sv_job *job, sv_ray_find *nearest) {
    bool found = nearest->triangle != SV_NONE;
    if (search->crack == SV_NONE) {
        return found;
    }
    double error_bound = found ? sv_crack_depth(search->mesh, search->crack, nearest) : 0;
    if (!sv_ray_search_sidestep(search)) {
        return found;
    }
    sv_ray_find beside;
    find_nearest(search, job, &beside);
    if (beside.triangle != SV_NONE &&
        (!found || beside.crossing.depth < nearest->crossing.depth - error_bound)) {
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
    corners_of_find(find, at);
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

static sv_vec2 uv_at(const sv_mesh_data *data, uint32_t triangle, sv_vec3 barycentric) {
    sv_vec2 uv = {0, 0};
    if (data->uvs == NULL) {
        return uv;
    }
    const double weights[3] = {barycentric.x, barycentric.y, barycentric.z};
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
    sv_vec3 barycentric = {crossing->weights[0], crossing->weights[1], crossing->weights[2]};
    return (sv_hit){
        .point = sv_transform_point(&panel->transform, crossing->point),
        .distance = crossing->distance,
        .triangle = find->triangle,
        .front_face = crossing->front_face,
        .barycentric = barycentric,
        .normal = world_normal(panel, find),
        .uv = uv_at(&panel->mesh->data, find->triangle, barycentric),
    };
}

/* Flattened, because handing structs from call to call costs as much as the arithmetic. */
__attribute__((flatten, noinline)) static bool search_first_hit(const sv_panel *panel,
                                                                const sv_ray *ray,
                                                                const sv_raycast_options *options,
                                                                sv_job *job, sv_hit *hit) {
    sv_ray_search search;
    sv_ray_find first = {0};
    if (!sv_ray_search_start(&search, panel, ray, options)) {
        return false;
    }
    find_nearest(&search, job, &first);
    if (!search_conclude(&search, job, &first)) {
        return false;
    }
    *hit = sv_hit_of_find(panel, &first);
    return true;
}

static inline unsigned shortcut_steps(sv_shortcut_result result, unsigned packs) {
    return packs * RAY_STEPS_PER_PACK + (result == SV_SHORTCUT_HIT ? RAY_STEPS_PER_TRIANGLE : 0);
}

static inline bool first_hit(const sv_panel *panel, const sv_ray *ray,
                             const sv_raycast_options *options, sv_job *job, sv_hit *hit) {
    options = options != NULL ? options : &DEFAULT_OPTIONS;
    unsigned packs = 0;
    sv_shortcut_result result = sv_shortcut_applies(panel->mesh->bvh)
                                    ? sv_shortcut_first_hit(panel, ray, options, hit, &packs)
                                    : SV_SHORTCUT_UNDECIDED;
    if (!job_advance(job, RAY_STEPS_PER_START + shortcut_steps(result, packs))) {
        return false;
    }
    if (result == SV_SHORTCUT_UNDECIDED) {
        return search_first_hit(panel, ray, options, job, hit);
    }
    if (result == SV_SHORTCUT_HIT) {
        hit->uv = uv_at(&panel->mesh->data, hit->triangle, hit->barycentric);
    }
    return result == SV_SHORTCUT_HIT;
}

__attribute__((flatten)) bool sv_raycast(const sv_panel *panel, sv_ray ray,
                                         const sv_raycast_options *options, sv_hit *hit) {
    return first_hit(panel, &ray, options, NULL, hit);
}

bool sv_ray_first_hit(const sv_panel *panel, const sv_ray *ray, const sv_raycast_options *options,
                      sv_job *job, sv_hit *hit) {
    return first_hit(panel, ray, options, job, hit);
}

sv_status sv_raycast_with_job(const sv_panel *panel, sv_ray ray, const sv_raycast_options *options,
                              sv_job *job, bool *found, sv_hit *hit, sv_error *error) {
    job_start_query(job);
    *found = sv_ray_first_hit(panel, &ray, options, job, hit) && job_continues(job);
    return job_continues(job) ? SV_OK : job_fail(job, error);
}

/* A run's rays take turns in a few lanes, so that one works while the others wait for memory.
 * Each still takes the steps that it would take alone, and so gets the same answer. */

enum {
    LANES = 8
};

static const sv_batch_hit MISS = {.distance = INFINITY, .triangle = SV_NONE};

/* A ray that waits for a pack or a twig. */
typedef struct lane {
    sv_batch_hit *hit; /* NULL when there is no ray left */
    sv_ray_find nearest;
    sv_ray_search search;
} lane;

/* False once the run is to end early, after which no more rays start. */
static bool run_continues(sv_ray_run *run) {
    if (++run->steps < JOB_STEPS_PER_REPORT) {
        return true;
    }
    if (!run->was_ended && run->report(run)) {
        run->steps = 0;
        return true;
    }
    run->was_ended = true;
    return false;
}

static sv_batch_hit batch_hit_of(double distance, uint32_t triangle, double second, double third) {
    return (sv_batch_hit){
        .distance = distance < FLT_MAX ? (float)distance : FLT_MAX,
        .triangle = triangle,
        .weights = {(float)second, (float)third},
    };
}

/* On a small mesh there is little waiting for lanes to hide. False if the ray still needs one. */
static bool answer_at_once(sv_ray_run *run, const sv_ray *ray, sv_batch_hit *answer) {
    const sv_bvh *bvh = run->panel->mesh->bvh;
    if (!sv_bvh_is_small(bvh) || !sv_shortcut_applies(bvh)) {
        return false;
    }
    const sv_raycast_options *options = run->options != NULL ? run->options : &DEFAULT_OPTIONS;
    sv_hit hit;
    unsigned packs;
    sv_shortcut_result result = sv_shortcut_first_hit(run->panel, ray, options, &hit, &packs);
    run->steps += shortcut_steps(result, packs);
    if (result == SV_SHORTCUT_HIT) {
        *answer = batch_hit_of(hit.distance, hit.triangle, hit.barycentric.y, hit.barycentric.z);
    }
    return result != SV_SHORTCUT_UNDECIDED;
}

/* Starts the run's next ray that needs a search. False when there is none. */
static bool fill_lane(sv_ray_run *run, lane *lane) {
    while (run->next < run->end && run_continues(run)) {
        const sv_batch_ray *ray = &run->rays[run->next];
        sv_vec3 origin = {ray->origin[0], ray->origin[1], ray->origin[2]};
        sv_vec3 direction = {ray->direction[0], ray->direction[1], ray->direction[2]};
        lane->hit = &run->hits[run->next++];
        run->steps += RAY_STEPS_PER_START;
        *lane->hit = MISS;
        lane->nearest.triangle = SV_NONE;
        if (vec3_normalize(direction, &direction) &&
            !answer_at_once(run, &(sv_ray){origin, direction}, lane->hit) &&
            search_begin(&lane->search, run->panel->mesh, origin, direction, run->options)) {
            lane->search.walk.takes_turns = true;
            search_reach_pack(&lane->search);
            return true;
        }
    }
    lane->hit = NULL;
    return false;
}

/* Moves the lane's ray on to its next wait. False when there is no ray left. */
static bool take_turn(sv_ray_run *run, lane *lane) {
    if (lane->search.pack != NULL) {
        run->steps += search_nearest_in_pack(&lane->search, &lane->nearest);
    }
    if (search_reach_pack(&lane->search) || lane->search.walk.pending > 0) {
        return true;
    }
    if (search_conclude(&lane->search, run->job, &lane->nearest)) {
        const sv_crossing *at = &lane->nearest.crossing;
        *lane->hit =
            batch_hit_of(at->distance, lane->nearest.triangle, at->weights[1], at->weights[2]);
    }
    return fill_lane(run, lane);
}

__attribute__((flatten)) void sv_cast_run(sv_ray_run *run) {
    lane lanes[LANES];
    int busy = 0;
    for (int i = 0; i < LANES; i++) {
        busy += fill_lane(run, &lanes[i]);
    }
    for (unsigned i = 0; busy > 0 && run_continues(run); i = (i + 1) % LANES) {
        if (lanes[i].hit != NULL && !take_turn(run, &lanes[i])) {
            busy--;
        }
    }
}
