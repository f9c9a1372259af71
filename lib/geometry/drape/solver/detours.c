/* A blocked seam tries shifting sideways in twelve directions, and takes the one in which all its
 * threads get clear soonest. It decides as a whole, since a seam that passed a limb on both sides
 * could never close. A flat sleeve's seam goes round the far side of the arm, blocked or not, which
 * rolls the sleeve. */
#include "geometry/drape/solver/detours.h"

#include "geometry/base/sets.h"

/* The shifts that are tried, in metres. */
static const double SHIFTS[] = {0.005, 0.012, 0.02, 0.03, 0.045, 0.06, 0.08, 0.1, 0.13};
static const double DETOUR_SPEED = 0.6; /* metres a second */
static const double DETOUR_PULL = 1500; /* m/s², enough for two straps to lift a dress */
static const double SLOWING_DISTANCE = 0.03;
static const double UPWARD_COSINE = 0.8;

enum {
    SHIFT_COUNT = sizeof SHIFTS / sizeof *SHIFTS,
    WAY_COUNT = 12,
    PLANNING_TASKS = 12,
};

/* Finding the threads */

typedef struct border {
    uint64_t key;     /* of the welded edge */
    uint32_t ends[2]; /* the one with the lower number first */
    sv_vec3 outward, normal;
} border;

static int compare_borders(const void *first, const void *second) {
    const border *a = first;
    const border *b = second;
    int order = compare_keys(a->key, b->key);
    return order != 0 ? order : compare_indices(a->ends[0], b->ends[0]);
}

static uint32_t list_borders(const sv_cut_panels *cut, const sv_sheet *sheet, border *borders) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * sheet->triangle_count; i++) {
        if (sheet->neighbours[i / 3].v[i % 3] != SV_NONE) {
            continue;
        }
        sv_corners corners = corners_of(cut->points, cut->triangles[i / 3]);
        sv_vec3 normal = direction_of(area_vector(&corners));
        uint32_t from = cut->triangles[i / 3].v[i % 3];
        uint32_t to = cut->triangles[i / 3].v[(i + 1) % 3];
        sv_vec3 outward =
            vec3_cross(direction_of(vec3_sub(cut->points[to], cut->points[from])), normal);
        uint32_t low = cut->numbers[from] < cut->numbers[to] ? from : to;
        uint32_t high = low == from ? to : from;
        borders[count++] = (border){
            (uint64_t)cut->numbers[low] << 32 | cut->numbers[high], {low, high}, outward, normal};
    }
    qsort(borders, count, sizeof *borders, compare_borders);
    return count;
}

static int compare_ends(const void *first, const void *second) {
    const sv_thread *a = first;
    const sv_thread *b = second;
    int order = compare_indices(a->ends[0], b->ends[0]);
    order = order != 0 ? order : compare_indices(a->ends[1], b->ends[1]);
    return order != 0 ? order : compare_indices(a->seam, b->seam);
}

static int compare_seams(const void *first, const void *second) {
    int order =
        compare_indices(((const sv_thread *)first)->seam, ((const sv_thread *)second)->seam);
    return order != 0 ? order : compare_ends(first, second);
}

/* Two for each pair of borders that will be one edge. Each pair starts as a seam of its own. */
static void list_threads(sv_detours *detours, const border *borders, uint32_t count) {
    for (uint32_t i = 0; i + 1 < count; i++) {
        for (int end = 0; end < 2 && borders[i].key == borders[i + 1].key; end++) {
            bool in_order = borders[i].ends[end] < borders[i + 1].ends[end];
            const border *a = &borders[in_order ? i : i + 1];
            const border *b = &borders[in_order ? i + 1 : i];
            detours->threads[detours->count++] = (sv_thread){.ends = {a->ends[end], b->ends[end]},
                                                             .seam = i,
                                                             .outward = {a->outward, b->outward},
                                                             .normal = a->normal};
        }
    }
}

/* Neighbouring edges have a thread in common, which is kept once and joins their seams. */
static void join_seams(sv_detours *detours, uint32_t *parents) {
    sv_thread *threads = detours->threads;
    qsort(threads, detours->count, sizeof *threads, compare_ends);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < detours->count; i++) {
        if (kept > 0 &&
            memcmp(threads[i].ends, threads[kept - 1].ends, sizeof threads->ends) == 0) {
            sets_join(parents, threads[i].seam, threads[kept - 1].seam);
        } else {
            threads[kept++] = threads[i];
        }
    }
    detours->count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        threads[i].seam = sets_find(parents, threads[i].seam);
    }
    qsort(threads, kept, sizeof *threads, compare_seams);
}

/* Whether the thread runs across the cloth of its own panel. A dart's runs across the gap. */
static bool rolls_tube(const sv_thread *thread, const sv_cut_panels *cut) {
    sv_vec3 across =
        direction_of(vec3_sub(cut->points[thread->ends[1]], cut->points[thread->ends[0]]));
    return cut->panels[thread->ends[0]] == cut->panels[thread->ends[1]] &&
           vec3_dot(vec3_sub(thread->outward[1], thread->outward[0]), across) > 0.5;
}

/* Towards the body or, without one, towards the panel's back. */
static sv_vec3 way_to_roll(const sv_thread *thread, const sv_cut_panels *cut, const sv_body *body) {
    sv_vec3 middle = vec3_lerp(cut->points[thread->ends[0]], cut->points[thread->ends[1]], 0.5);
    bool faces_body = false;
    if (body_is_present(body)) {
        sv_vec3 nearest = sv_body_find_nearest(body, middle, INFINITY, true).point;
        faces_body = vec3_dot(vec3_sub(nearest, middle), thread->normal) > 0;
    }
    return vec3_scale(thread->normal, faces_body ? 1 : -1);
}

bool sv_detours_prepare(sv_detours *detours, const sv_cut_panels *cut, const sv_sheet *sheet,
                        const sv_body *body, sv_pool *pool) {
    size_t most = 2 * (size_t)sheet->spring_count - 3 * (size_t)sheet->triangle_count;
    *detours = (sv_detours){.threads = pool_take(pool, most, 2 * sizeof(sv_thread))};
    detours->tows = pool_take(pool, most, 2 * sizeof(sv_tow));
    border *borders = pool_take(pool, most, sizeof *borders);
    uint32_t *parents = pool_take(pool, most, sizeof *parents);
    if (pool->has_failed) {
        return false;
    }
    uint32_t count = list_borders(cut, sheet, borders);
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
    }
    list_threads(detours, borders, count);
    join_seams(detours, parents);
    for (sv_thread *thread = detours->threads; thread < detours->threads + detours->count;
         thread++) {
        thread->roll = rolls_tube(thread, cut) ? way_to_roll(thread, cut, body) : (sv_vec3){0};
    }
    return true;
}

/* Planning */

typedef struct seam_view {
    sv_thread *threads;
    uint32_t count;
    const sv_vec3 *position;
    const sv_role *roles;
    const sv_body *body;
    sv_vec3 up;
    uint32_t suspect; /* the thread that was last found blocked, and likely is again */
} seam_view;

static bool is_blocked(const seam_view *seam, const sv_thread *thread, sv_vec3 shift) {
    bool with_arms =
        !seam->roles[thread->ends[0]].passes_arms && !seam->roles[thread->ends[1]].passes_arms;
    sv_vec3 start = seam->position[thread->ends[0]];
    sv_vec3 from = vec3_add(start, shift);
    sv_vec3 to = vec3_add(seam->position[thread->ends[1]], shift);
    /* The second test catches a thread that is shifted wholly into the body. */
    return sv_body_blocks(seam->body, from, to, with_arms) ||
           (vec3_dot(shift, shift) > 0 && sv_body_blocks(seam->body, start, from, with_arms));
}

static bool is_clear(seam_view *seam, sv_vec3 shift) {
    for (uint32_t i = 0; i < seam->count; i++) {
        uint32_t index = (seam->suspect + i) % seam->count;
        if (is_blocked(seam, &seam->threads[index], shift)) {
            seam->suspect = index;
            return false;
        }
    }
    return true;
}

/* Two unit vectors at right angles to the threads. The first leads away from the panels' edges. */
static void find_sideways(const seam_view *seam, sv_vec3 sideways[2]) {
    sv_vec3 along = {0};
    sv_vec3 outward = {0};
    for (const sv_thread *thread = seam->threads; thread < seam->threads + seam->count; thread++) {
        sv_vec3 span = vec3_sub(seam->position[thread->ends[1]], seam->position[thread->ends[0]]);
        along = moved(along, span, vec3_dot(along, span) < 0 ? -1 : 1);
        outward = vec3_add(outward, vec3_add(thread->outward[0], thread->outward[1]));
    }
    along = direction_of(along);
    /* A sloping shoulder seam goes straight up, and not off the shoulder. */
    bool leads_up = vec3_dot(direction_of(outward), seam->up) > UPWARD_COSINE;
    outward = leads_up ? seam->up : outward;
    sv_vec3 askew = {1e-3, 2e-3, 3e-3}; /* for edges that face each other */
    sideways[0] = direction_of(rejection_of(vec3_add(outward, askew), along));
    sideways[1] = vec3_cross(along, sideways[0]);
}

/* Gives the index of the shift, or -1. Going outwards is preferred, and so is going on. */
static int choose_way(seam_view *seam, sv_vec3 *way) {
    static const double COSINES[WAY_COUNT] = {1,  0.866,  0.5,  0, -0.5, -0.866,
                                              -1, -0.866, -0.5, 0, 0.5,  0.866};
    sv_vec3 sideways[2];
    find_sideways(seam, sideways);
    double least_cost = INFINITY;
    int chosen = -1;
    for (int turn = 0; turn < WAY_COUNT; turn++) {
        sv_vec3 tried = moved(vec3_scale(sideways[0], COSINES[turn]), sideways[1],
                              COSINES[(turn + 3) % WAY_COUNT]);
        double price = (2 - COSINES[turn]) * (2 - vec3_dot(tried, seam->threads->way));
        for (int i = 0; i < SHIFT_COUNT && SHIFTS[i] * price < least_cost; i++) {
            if (is_clear(seam, vec3_scale(tried, SHIFTS[i]))) {
                least_cost = SHIFTS[i] * price;
                chosen = i;
                *way = tried;
            }
        }
    }
    return chosen;
}

/* A thread goes on until it has the last obstacle on the seam's way behind it. */
static void plan_seam(seam_view *seam) {
    sv_vec3 way = seam->threads->way;
    int chosen = is_clear(seam, (sv_vec3){0}) ? -1 : choose_way(seam, &way);
    for (sv_thread *thread = seam->threads; thread < seam->threads + seam->count; thread++) {
        int i = chosen;
        while (i >= 0 && !is_blocked(seam, thread, vec3_scale(way, i > 0 ? SHIFTS[i - 1] : 0))) {
            i--;
        }
        thread->way = way;
        thread->distance = i >= 0 ? SHIFTS[i] : 0;
    }
}

/* A task plans the seams that start in its share of the threads. `context` views them all. */
static void plan_some_seams(void *context, uint32_t task) {
    const seam_view *all = context;
    uint32_t end = share_start(all->count, PLANNING_TASKS, task + 1);
    for (uint32_t first = share_start(all->count, PLANNING_TASKS, task); first < end; first++) {
        seam_view seam = *all;
        seam.threads += first;
        if ((first > 0 && seam.threads[-1].seam == seam.threads->seam) ||
            length_of(seam.threads->roll) > 0) {
            continue;
        }
        seam.count = 1;
        while (first + seam.count < all->count &&
               seam.threads[seam.count].seam == seam.threads->seam) {
            seam.count++;
        }
        plan_seam(&seam);
    }
}

void sv_detours_plan(sv_detours *detours, const sv_sheet *sheet, const sv_role *roles,
                     const sv_body *body, sv_vec3 up, sv_team *team) {
    if (!body_is_present(body)) {
        return;
    }
    seam_view all = {detours->threads, detours->count, sheet->position, roles, body, up, 0};
    sv_team_run(team, PLANNING_TASKS, plan_some_seams, &all);
    detours->tow_count = 0;
    for (const sv_thread *thread = all.threads; thread < all.threads + all.count; thread++) {
        float speed = (float)(DETOUR_SPEED * smaller(thread->distance / SLOWING_DISTANCE, 1));
        for (int end = 0; end < 2 && speed > 0; end++) {
            detours->tows[detours->tow_count++] =
                (sv_tow){single_of(thread->way), speed, thread->ends[end]};
        }
    }
}

void sv_detours_follow(const sv_detours *detours, const sv_particles *particles, uint32_t patch,
                       double time_step) {
    double strongest = DETOUR_PULL * time_step * time_step;
    for (const sv_tow *tow = detours->tows; tow < detours->tows + detours->tow_count; tow++) {
        if (particles->patches[tow->particle] == patch) {
            uint32_t slot = particles->slots[tow->particle];
            float gone = single_dot(particles->offset[slot] - particles->previous[slot], tow->way);
            double lacking = tow->speed * time_step - gone;
            particles->offset[slot] += tow->way * (float)clamped(lacking, 0, strongest);
        }
    }
}
