/* Every crossing of a ray, once. Finds are merged by where they are, and by a
 * tolerance only where the ray has met a triangle without area. */
#include "geometry/base/job.h"
#include "geometry/query/raycast_search.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 8,
    STEPS_PER_FIND = 16, /* of a job, mostly for sorting */
};

typedef struct candidate {
    sv_ray_find find;
    /* The same for one crossing: inside a face its corners in order, so that the twins of a
     * double-sided panel are one; on an outline the point, three times. */
    sv_vec3 place[3];
} candidate;

typedef struct candidate_list {
    candidate *items;
    size_t count;
    size_t capacity;
} candidate_list;

static candidate candidate_of(const sv_mesh *mesh, const sv_ray_find *find) {
    sv_vec3 point = find->crossing.point;
    if (find->crossing.on_outline) {
        return (candidate){*find, {point, point, point}};
    }
    const sv_vec3 *corners[3];
    sv_corners_of(&mesh->data, find->triangle, corners);
    int order[3] = {0};
    sv_order_corners(corners, order);
    return (candidate){*find, {*corners[order[0]], *corners[order[1]], *corners[order[2]]}};
}

static int compare_places(const candidate *a, const candidate *b) {
    int order = 0;
    for (int i = 0; i < 3 && order == 0; i++) {
        order = sv_compare_positions(&a->place[i], &b->place[i]);
    }
    return order;
}

static int by_depth(const void *a, const void *b) {
    return sv_compare_finds(&((const candidate *)a)->find, &((const candidate *)b)->find);
}

static int by_place_then_depth(const void *a, const void *b) {
    int order = compare_places(a, b);
    return order != 0 ? order : by_depth(a, b);
}

/* Keeps the first find at each place. */
static void merge(candidate_list *list) {
    if (list->count < 2) {
        return;
    }
    qsort(list->items, list->count, sizeof *list->items, by_place_then_depth);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (compare_places(&list->items[kept - 1], &list->items[i]) != 0) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

/* Merges before it grows, so that memory follows the crossings and not a vertex's valence. */
static bool make_room(candidate_list *list) {
    merge(list);
    if (list->count < list->capacity / 2) {
        return true;
    }
    size_t capacity = list->capacity > 0 ? 2 * list->capacity : FIRST_CAPACITY;
    candidate *items = realloc(list->items, capacity * sizeof *items);
    if (items == NULL) {
        return false;
    }
    list->items = items;
    list->capacity = capacity;
    return true;
}

/* The two sides of a T-junction share no edge, so their finds differ by rounding. */
static void merge_across_crack(const sv_ray_search *search, candidate_list *list) {
    if (search->crack == SV_NONE || list->count < 2) {
        return;
    }
    qsort(list->items, list->count, sizeof *list->items, by_depth);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        const sv_ray_find *last = &list->items[kept - 1].find;
        double apart = list->items[i].find.crossing.depth - last->crossing.depth;
        if (apart > sv_crack_depth(search->mesh, search->crack, last)) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

static sv_status collect(sv_ray_search *search, size_t max_hits, sv_job *job, candidate_list *list,
                         sv_error *error) {
    sv_ray_find find;
    while (sv_ray_search_next(search, job, &find) && job_advance(job, STEPS_PER_FIND)) {
        if (list->count == list->capacity) {
            if (!make_room(list)) {
                return sv_fail_out_of_memory(error);
            }
            if (list->count > max_hits) {
                break;
            }
        }
        list->items[list->count++] = candidate_of(search->mesh, &find);
    }
    if (!job_continues(job)) {
        return job_fail(job, error);
    }
    merge(list);
    if (list->count > max_hits) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "the ray crosses the mesh more than %zu times; narrow it with near and far",
                       max_hits);
    }
    merge_across_crack(search, list);
    return SV_OK;
}

/* A crack may lie along the outline, so what was found stays unless there is more beside it. */
static sv_status collect_beside_crack(sv_ray_search *search, size_t max_hits, sv_job *job,
                                      candidate_list *list, sv_error *error) {
    candidate_list beside = {0};
    sv_status status = collect(search, max_hits, job, &beside, error);
    if (beside.count <= list->count) {
        free(beside.items);
        return status;
    }
    free(list->items);
    *list = beside;
    return status;
}

static sv_status list_hits(const sv_panel *panel, candidate_list *found, sv_hit_list *list,
                           sv_error *error) {
    if (found->count > list->capacity) {
        sv_hit *hits = realloc(list->hits, found->count * sizeof *hits);
        if (hits == NULL) {
            return sv_fail_out_of_memory(error);
        }
        list->hits = hits;
        list->capacity = found->count;
    }
    if (found->count > 1) {
        qsort(found->items, found->count, sizeof *found->items, by_depth);
    }
    for (size_t i = 0; i < found->count; i++) {
        list->hits[i] = sv_hit_of_find(panel, &found->items[i].find);
    }
    list->count = found->count;
    return SV_OK;
}

sv_status sv_raycast_all_with_job(const sv_panel *panel, sv_ray ray,
                                  const sv_raycast_options *options, size_t max_hits, sv_job *job,
                                  sv_hit_list *list, sv_error *error) {
    job_start_query(job);
    list->count = 0;
    sv_ray_search search;
    if (!sv_ray_search_start(&search, panel, &ray, options)) {
        return SV_OK;
    }
    candidate_list found = {0};
    sv_status status = collect(&search, max_hits, job, &found, error);
    if (status == SV_OK && sv_ray_search_sidestep(&search)) {
        status = collect_beside_crack(&search, max_hits, job, &found, error);
    }
    if (status == SV_OK) {
        status = list_hits(panel, &found, list, error);
    }
    free(found.items);
    return status;
}

sv_status sv_raycast_all(const sv_panel *panel, sv_ray ray, const sv_raycast_options *options,
                         size_t max_hits, sv_hit_list *list, sv_error *error) {
    return sv_raycast_all_with_job(panel, ray, options, max_hits, NULL, list, error);
}

void sv_hit_list_free(sv_hit_list *list) {
    free(list->hits);
    *list = (sv_hit_list){0};
}
