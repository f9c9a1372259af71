/* Arms are found as a rising water line would find them: as islands that appear above the floor,
 * and join an older one much higher up. That is the merge tree of the height function (Carr,
 * Snoeyink and Axen, "Computing Contour Trees in All Dimensions"). */
#include "geometry/drape/body/body.h"

#include "geometry/base/sets.h"
#include "geometry/mesh_internal.h"

/* Shares of the body's height, and of its triangles' area. */
static const double LEAST_ARM_LENGTH = 0.1;
static const double LEAST_ARM_ELEVATION = 0.15;
static const double MOST_ARM_AREA = 0.2;

/* Diagonals in metres. People measure from 0.5 to 3, so a tenth or ten times that lies outside. */
static const double SMALLEST_FIGURE = 0.3;
static const double LARGEST_FIGURE = 5;

/* A doll or a statue lies outside too, but within this factor of its cloth. */
static const double MOST_DISPROPORTION = 4;

/* Metres. A body that is further from the cloth can never touch it. */
static const double FURTHEST_BODY = 1e4;

typedef struct ranked_triangle {
    double height; /* of its highest corner */
    uint32_t index;
} ranked_triangle;

/* Kept at the root of each set of vertices. Its triangles form a list through `next`. */
typedef struct island {
    double bottom;
    double area;
    uint32_t first, last;
} island;

typedef struct flood {
    sv_body *body;
    sv_job *job;
    double area;
    uint32_t *parents;
    island *islands;
    uint32_t *next;
    bool *is_arm;
} flood;

static int compare_heights(const void *first, const void *second) {
    const ranked_triangle *a = first;
    const ranked_triangle *b = second;
    int order = compare_numbers(a->height, b->height);
    return order != 0 ? order : compare_indices(a->index, b->index);
}

static void mark_if_arm(flood *flood, const island *island, double level) {
    sv_body *body = flood->body;
    double height = body->top - body->bottom;
    if (level - island->bottom < LEAST_ARM_LENGTH * height ||
        island->bottom - body->bottom < LEAST_ARM_ELEVATION * height ||
        island->area > MOST_ARM_AREA * flood->area || island->first == SV_NONE) {
        return;
    }
    for (uint32_t t = island->first; t != SV_NONE; t = flood->next[t]) {
        flood->is_arm[t] = true;
    }
    if (island->bottom < body->fingertips) {
        body->fingertips = island->bottom;
        body->armpits = level;
    }
}

static void append(flood *flood, island *to, const island *more) {
    if (more->first == SV_NONE) {
        return;
    }
    if (to->first == SV_NONE) {
        to->first = more->first;
    } else {
        flood->next[to->last] = more->first;
    }
    to->last = more->last;
    to->area += more->area;
}

static void join_islands(flood *flood, uint32_t a, uint32_t b, double level) {
    a = sets_find(flood->parents, a);
    b = sets_find(flood->parents, b);
    if (a == b) {
        return;
    }
    bool a_is_older = flood->islands[a].bottom <= flood->islands[b].bottom;
    island older = flood->islands[a_is_older ? a : b];
    const island *younger = &flood->islands[a_is_older ? b : a];
    mark_if_arm(flood, younger, level);
    append(flood, &older, younger);
    sets_join(flood->parents, a, b);
    flood->islands[lower_of(a, b)] = older;
}

static double area_of(const sv_vec3 *points, sv_triangle triangle) {
    sv_corners corners = corners_of(points, triangle);
    return length_of(area_vector(&corners)) / 2;
}

static bool rank_triangles(flood *flood, const sv_mesh_data *data, const sv_vec3 *points,
                           ranked_triangle *ranks) {
    sv_body *body = flood->body;
    body->bottom = body->fingertips = INFINITY;
    body->top = -INFINITY;
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        ranks[t] = (ranked_triangle){-INFINITY, t};
        for (int corner = 0; corner < 3; corner++) {
            double height = flood->islands[data->triangles[t].v[corner]].bottom;
            ranks[t].height = larger(ranks[t].height, height);
            body->bottom = smaller(body->bottom, height);
        }
        body->top = larger(body->top, ranks[t].height);
        flood->area += area_of(points, data->triangles[t]);
    }
    return sv_job_sort(flood->job, ranks, data->triangle_count, sizeof *ranks, compare_heights);
}

static void raise_water(flood *flood, const sv_mesh *mesh, const sv_vec3 *points,
                        const ranked_triangle *ranks) {
    for (uint32_t rank = 0; rank < mesh->data.triangle_count && job_tick(flood->job, rank);
         rank++) {
        uint32_t t = ranks[rank].index;
        sv_triangle triangle = mesh->data.triangles[t];
        uint32_t vertex = sv_group_of(&mesh->analysis, triangle.v[0]);
        for (int corner = 1; corner < 3; corner++) {
            uint32_t other = sv_group_of(&mesh->analysis, triangle.v[corner]);
            join_islands(flood, vertex, other, ranks[rank].height);
        }
        flood->next[t] = SV_NONE;
        append(flood, &flood->islands[sets_find(flood->parents, vertex)],
               &(island){.area = area_of(points, triangle), .first = t, .last = t});
    }
}

static bool find_arms(sv_body *body, const sv_mesh *mesh, const sv_vec3 *points, sv_vec3 up,
                      bool *is_arm, sv_job *job) {
    const sv_mesh_data *data = &mesh->data;
    sv_pool scratch = {0};
    flood flood = {.body = body, .job = job, .is_arm = is_arm};
    flood.parents = pool_take(&scratch, data->vertex_count, sizeof *flood.parents);
    flood.islands = pool_take(&scratch, data->vertex_count, sizeof *flood.islands);
    flood.next = pool_take(&scratch, data->triangle_count, sizeof *flood.next);
    ranked_triangle *ranks = pool_take(&scratch, data->triangle_count, sizeof *ranks);
    bool has_memory = !scratch.has_failed;
    if (has_memory) {
        for (uint32_t v = 0; v < data->vertex_count; v++) {
            flood.parents[v] = v;
            flood.islands[v] = (island){.bottom = vec3_dot(points[v], up), .first = SV_NONE};
        }
        if (rank_triangles(&flood, data, points, ranks)) {
            raise_water(&flood, mesh, points, ranks);
        }
    }
    pool_free(&scratch);
    return has_memory && job_continues(job);
}

static sv_vec3 world_point(const sv_panel *figure, uint32_t vertex) {
    return sv_transform_point(&figure->transform, figure->mesh->data.vertices[vertex]);
}

static void choose_frame(sv_body *body, const sv_panel *figure, sv_unit unit, sv_vec3 up) {
    const sv_mesh_data *data = &figure->mesh->data;
    sv_box box = {0};
    for (size_t i = 0; i < 3 * (size_t)data->triangle_count; i++) {
        sv_vec3 point = world_point(figure, data->triangles[i / 3].v[i % 3]);
        box = i == 0 ? box_around(point) : box;
        box_include(&box, point);
    }
    body->frame = (sv_frame){vec3_lerp(box.min, box.max, 0.5), sv_unit_metres(unit), up};
    body->box =
        (sv_box){frame_from_world(&body->frame, box.min), frame_from_world(&body->frame, box.max)};
}

sv_body_extent sv_body_measure(const sv_body *body, sv_vec3 cloth_middle) {
    sv_box box = body->box;
    sv_vec3 middle = frame_from_world(&body->frame, cloth_middle);
    return (sv_body_extent){vec3_distance(box.min, box.max),
                            vec3_distance(middle, nearest_in_box(&box, middle))};
}

/* A body of a person's size suits any cloth, from a glove to a train. A hat is no larger than a
 * body that is ten times too small, but is placed far above it. */
bool sv_body_suits_cloth(sv_body_extent extent, double cloth_size) {
    double least =
        smaller(SMALLEST_FIGURE, larger(cloth_size, extent.distance) / MOST_DISPROPORTION);
    double most = larger(LARGEST_FIGURE, cloth_size * MOST_DISPROPORTION);
    return extent.size >= least && extent.size <= most && extent.distance <= FURTHEST_BODY;
}

static bool build_trees(sv_body *body, const sv_panel *figure, sv_job *job) {
    const sv_mesh_data *data = &figure->mesh->data;
    const sv_frame *frame = &body->frame;
    sv_pool *pool = &body->pool;
    sv_vec3 *points = pool_take(pool, data->vertex_count, sizeof *points);
    sv_triangle *triangles = pool_take(pool, data->triangle_count, sizeof *triangles);
    bool *is_arm = pool_take(pool, data->triangle_count, sizeof *is_arm);
    if (pool->has_failed) {
        return false;
    }
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        points[v] = frame_from_world(frame, world_point(figure, v));
    }
    if (!find_arms(body, figure->mesh, points, frame->up, is_arm, job)) {
        return false;
    }
    uint32_t trunk_count = 0;
    uint32_t arms_start = data->triangle_count;
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        triangles[is_arm[t] ? --arms_start : trunk_count++] = data->triangles[t];
    }
    body->trunk =
        (sv_box_tree){.points = points, .triangles = triangles, .triangle_count = trunk_count};
    body->arms = (sv_box_tree){.points = points,
                               .triangles = triangles + arms_start,
                               .triangle_count = data->triangle_count - arms_start};
    return sv_box_tree_build(&body->trunk, pool, job) && sv_box_tree_build(&body->arms, pool, job);
}

bool sv_body_prepare(sv_body *body, const sv_panel *figure, sv_unit unit, sv_vec3 up, sv_job *job) {
    choose_frame(body, figure, unit, up);
    bool may_suit =
        vec3_distance(body->box.min, body->box.max) <= LARGEST_CLOTH * MOST_DISPROPORTION;
    return !may_suit || build_trees(body, figure, job);
}

sv_nearest sv_body_find_nearest(const sv_body *body, sv_vec3 point, double reach, bool with_arms) {
    sv_nearest nearest = {.squared_distance = reach * reach};
    sv_box_tree_find_nearest(&body->trunk, point, &nearest);
    if (with_arms) {
        sv_box_tree_find_nearest(&body->arms, point, &nearest);
    }
    return nearest;
}

bool sv_body_arm_is_nearest(const sv_body *body, sv_vec3 point) {
    sv_nearest nearest = sv_body_find_nearest(body, point, INFINITY, false);
    return sv_box_tree_find_nearest(&body->arms, point, &nearest);
}

typedef struct crossings {
    uint32_t count;
    double last; /* as a share of the way */
} crossings;

static crossings find_crossings(const sv_body *body, sv_vec3 from, sv_vec3 to, bool with_arms) {
    crossings found = {0};
    found.count = sv_box_tree_count_crossings(&body->trunk, from, to, &found.last);
    if (with_arms) {
        found.count += sv_box_tree_count_crossings(&body->arms, from, to, &found.last);
    }
    return found;
}

bool sv_body_blocks(const sv_body *body, sv_vec3 from, sv_vec3 to, bool with_arms) {
    return find_crossings(body, from, to, with_arms).count > 0;
}

enum {
    RAYS = 14,
    MOST_DISSENTING_RAYS = 4
};

/* The directions are askew, to keep clear of a model's planes of symmetry. */
static sv_vec3 end_of_ray(sv_vec3 start, int ray) {
    static const sv_vec3 DIRECTIONS[RAYS / 2] = {
        {0.07, 0.11, 0.99},  {0.98, -0.13, 0.09}, {-0.12, 0.99, 0.05}, {0.61, 0.53, 0.59},
        {-0.56, 0.62, 0.55}, {0.54, -0.58, 0.61}, {0.63, 0.57, -0.52},
    };
    static const double FAR = 1e3;
    return moved(start, DIRECTIONS[ray / 2], ray % 2 == 0 ? FAR : -FAR);
}

/* Rays vote, so that a hole or a doubled face is outvoted. A point is inside if few rays cross the
 * surface an even number of times, or if none escapes, as where two closed parts overlap. */
bool sv_body_holds(const sv_body *body, sv_vec3 point) {
    int even = 0;
    int escaped = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        uint32_t count = find_crossings(body, point, end_of_ray(point, ray), true).count;
        even += count % 2 == 0;
        escaped += count == 0;
        if (even > MOST_DISSENTING_RAYS && escaped > 0) {
            return false;
        }
    }
    return true;
}

/* Where parts overlap, the nearest surface may be buried. A ray's last crossing never is. */
sv_nearest sv_body_find_exit(const sv_body *body, sv_vec3 point, bool with_arms) {
    static const double JUST_BEYOND = 1e-4;
    sv_nearest nearest = sv_body_find_nearest(body, point, INFINITY, with_arms);
    sv_vec3 outwards = direction_of(vec3_sub(nearest.point, point));
    if (!sv_body_holds(body, moved(nearest.point, outwards, JUST_BEYOND))) {
        return nearest;
    }
    sv_nearest best = {.squared_distance = INFINITY};
    for (int ray = 0; ray < RAYS; ray++) {
        sv_vec3 end = end_of_ray(point, ray);
        crossings found = find_crossings(body, point, end, with_arms);
        sv_vec3 way = vec3_scale(vec3_sub(end, point), found.last);
        if (found.count > 0 && vec3_dot(way, way) < best.squared_distance) {
            best = (sv_nearest){vec3_add(point, way), vec3_dot(way, way)};
        }
    }
    return best.squared_distance < INFINITY ? best : nearest;
}
