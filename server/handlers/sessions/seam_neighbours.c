#include "handlers/sessions/seam_neighbours.h"

#include "handlers/sessions/lists.h"

#include <stdlib.h>

enum {
    /* Writing one edge takes about as long as this many comparisons of lists or names. */
    COMPARISONS_PER_WORK_ITEM = 32
};

/* A list of the seam whose neighbours are sought. */
typedef struct own_list {
    const list_item *list;
    int64_t loop_edges;
} own_list;

typedef struct sorted_names {
    const char **names;
    size_t count;
} sorted_names;

static uint32_t count_lists(const item *seam) {
    return seam->seam.sides[0].count + seam->seam.sides[1].count;
}

/* Counts through side a, and then through side b. */
static const char *list_name(const item *seam, uint32_t index) {
    const seam_side *sides = seam->seam.sides;
    return index < sides[0].count ? sides[0].lists[index] : sides[1].lists[index - sides[0].count];
}

static const own_list *find_own_lists(call *call, const item *seam) {
    own_list *own = call_allocate(call, count_lists(seam), sizeof *own);
    for (uint32_t i = 0; own != NULL && i < count_lists(seam); i++) {
        const item *list = session_find(call->session, ITEM_LIST, list_name(seam, i));
        if (list == NULL) {
            fault_set(call->fault, FAULT_INTERNAL, "a stored seam has lost its list \"%s\"",
                      list_name(seam, i));
            return NULL;
        }
        sv_panel panel;
        if (!place_list_panel(call, &list->list, &panel)) {
            return NULL;
        }
        const sv_loop *loop = &sv_mesh_get_analysis(panel.mesh)->loops[list->list.run.loop];
        own[i] = (own_list){&list->list, loop->edge_count};
    }
    return own;
}

/* The run's first edge in its loop's direction, give or take a whole turn of the loop. */
static int64_t forward_start(const sv_edge_list *run) {
    return run->reversed ? (int64_t)run->first_edge - run->count + 1 : run->first_edge;
}

static bool shares_an_edge(const own_list *own, const list_item *other) {
    const sv_edge_list *run = &own->list->run;
    if (run->loop != other->run.loop) {
        return false;
    }
    int64_t ahead = (forward_start(&other->run) - forward_start(run)) % own->loop_edges;
    if (ahead < 0) {
        ahead += own->loop_edges;
    }
    bool runs_meet = ahead < run->count || own->loop_edges - ahead < other->run.count;
    return runs_meet && strcmp(own->list->panel, other->panel) == 0;
}

/* The session's lists that share an edge with one of the seam's. */
static bool find_near_lists(call *call, const item *seam, sorted_names *near) {
    uint32_t count = session_count(call->session, ITEM_LIST);
    uint32_t own_count = count_lists(seam);
    const own_list *own = find_own_lists(call, seam);
    *near = (sorted_names){call_allocate(call, count, sizeof *near->names), 0};
    if (own == NULL || near->names == NULL ||
        !call_expect_work(call, (uint64_t)count * own_count / COMPARISONS_PER_WORK_ITEM)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const item *list = session_item_at(call->session, ITEM_LIST, i);
        bool is_near = false;
        for (uint32_t k = 0; k < own_count && !is_near; k++) {
            is_near = shares_an_edge(&own[k], &list->list);
        }
        if (is_near) {
            near->names[near->count++] = list->name;
        }
    }
    return true;
}

static int compare_with_name(const void *name, const void *element) {
    return strcmp(name, *(const char *const *)element);
}

static bool uses_any(const item *seam, const sorted_names *lists) {
    for (uint32_t i = 0; i < count_lists(seam); i++) {
        if (bsearch(list_name(seam, i), lists->names, lists->count, sizeof *lists->names,
                    compare_with_name) != NULL) {
            return true;
        }
    }
    return false;
}

const bool *find_seam_neighbours(call *call, const item *seam) {
    uint32_t count = session_count(call->session, ITEM_SEAM);
    bool *is_neighbour = call_allocate(call, count, sizeof *is_neighbour);
    sorted_names near;
    if (is_neighbour == NULL || !find_near_lists(call, seam, &near)) {
        return NULL;
    }
    uint64_t comparisons = 0;
    for (uint32_t i = 0; i < count; i++) {
        const item *other = session_item_at(call->session, ITEM_SEAM, i);
        is_neighbour[i] = uses_any(other, &near);
        comparisons += count_lists(other);
    }
    return call_expect_work(call, comparisons / COMPARISONS_PER_WORK_ITEM) ? is_neighbour : NULL;
}
