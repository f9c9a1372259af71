/* Finding stretches of boundary that two lists of seams both cover, by one sweep. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/growing_array.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/mesh_internal.h"
#include "geometry/sew/seam_path.h"

/* Edge ids count through the loops, so an id and a t order all places of a panel. */
typedef struct position {
    uint32_t edge;
    double t;
} position;

typedef struct stretch {
    uint32_t panel;
    uint32_t seam;
    position start, end;
} stretch;

static double edges_between(position from, position to) {
    return ((double)to.edge - (double)from.edge) + (to.t - from.t);
}

static int compare_starts(const void *left, const void *right) {
    const stretch *a = left;
    const stretch *b = right;
    int order = compare_indices(a->panel, b->panel);
    if (order == 0) {
        order = compare_indices(a->start.edge, b->start.edge);
    }
    if (order == 0) {
        order = compare_numbers(a->start.t, b->start.t);
    }
    return order != 0 ? order : compare_indices(a->seam, b->seam);
}

/* A list that passes its loop's start is two stretches. */
static bool add_list(sv_array *stretches, const sv_mesh *mesh, sv_seam_list list, uint32_t seam) {
    sv_edge_list run = list.run.reversed ? sv_edge_list_reverse(mesh, &list.run) : list.run;
    sv_loop loop = mesh->analysis.loops[run.loop];
    uint32_t last = run.first_edge + run.count - 1;
    uint32_t loop_last = loop.first_edge + loop.edge_count - 1;
    stretch head = {list.panel, seam, {run.first_edge, run.start_t}, {last, run.end_t}};
    if (last <= loop_last) {
        return array_push(stretches, &head, sizeof head);
    }
    stretch tail = {list.panel, seam, {loop.first_edge, 0}, {last - loop.edge_count, run.end_t}};
    head.end = (position){loop_last, 1};
    return array_push(stretches, &head, sizeof head) && array_push(stretches, &tail, sizeof tail);
}

static bool add_side(sv_array *stretches, const sv_panel *panels, sv_seam_side side,
                     uint32_t seam) {
    for (uint32_t i = 0; i < side.list_count; i++) {
        if (!add_list(stretches, panels[side.lists[i].panel].mesh, side.lists[i], seam)) {
            return false;
        }
    }
    return true;
}

static void sweep(const sv_panel *panels, const stretch *stretches, size_t count,
                  uint32_t *overlaps) {
    const stretch *farthest = NULL;
    for (size_t i = 0; i < count; i++) {
        const stretch *next = &stretches[i];
        double tolerance = sv_place_tolerance(&panels[next->panel], next->start.edge);
        if (edges_between(next->start, next->end) <= tolerance) {
            continue;
        }
        bool same_panel = farthest != NULL && farthest->panel == next->panel;
        if (same_panel && edges_between(next->start, farthest->end) > tolerance) {
            overlaps[next->seam] = farthest->seam;
            overlaps[farthest->seam] = next->seam;
        }
        if (!same_panel || edges_between(farthest->end, next->end) > 0) {
            farthest = next;
        }
    }
}

sv_status sv_seams_find_overlaps(const sv_panel *panels, uint32_t panel_count, const sv_seam *seams,
                                 uint32_t seam_count, uint32_t *overlaps, sv_error *error) {
    sv_array stretches = {0};
    sv_status status = SV_OK;
    for (uint32_t i = 0; i < seam_count && status == SV_OK; i++) {
        overlaps[i] = SV_NONE;
        status = sv_seam_check(panels, panel_count, &seams[i], error);
        if (status == SV_OK && !(add_side(&stretches, panels, seams[i].a, i) &&
                                 add_side(&stretches, panels, seams[i].b, i))) {
            status = sv_fail_out_of_memory(error);
        }
    }
    if (status == SV_OK) {
        array_sort(&stretches, sizeof(stretch), compare_starts);
        sweep(panels, stretches.items, stretches.count, overlaps);
    }
    free(stretches.items);
    return status;
}
