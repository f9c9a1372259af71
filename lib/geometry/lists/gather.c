/* Lists from edges: one pick at a time, or a set at once. */
#include "geometry/lists/edge_list_internal.h"

#include "geometry/base/fail.h"
#include "geometry/mesh_internal.h"

#include <selvage/boundary.h>

#include <stdlib.h>

/* How many edges each end of a list must grow by to hold an edge; 0 where it cannot. */
typedef struct growth {
    uint32_t at_start;
    uint32_t at_end;
} growth;

/* Zero at both ends when the list has the edge. */
static growth growth_to(const sv_loop *loop, const sv_edge_list *list, uint32_t edge) {
    int64_t index = ((int64_t)edge - list->first_edge) * (list->reversed ? -1 : 1);
    if (index < 0 && !loop->closed) {
        return (growth){.at_start = (uint32_t)-index};
    }
    uint32_t ahead = (uint32_t)(index < 0 ? index + loop->edge_count : index);
    if (ahead < list->count) {
        return (growth){0, 0};
    }
    return (growth){loop->closed ? loop->edge_count - ahead : 0, ahead - list->count + 1};
}

/* What lies between a list's end and the last of `added` edges: the rest of a trimmed edge, and
 * the edges that were skipped. */
static sv_edge_list gap_after(const sv_mesh *mesh, const sv_edge_list *list, uint32_t added) {
    sv_edge_list gap = *list;
    gap.first_edge = sv_edge_list_edge(mesh, list, list->count - 1).id;
    gap.count = added;
    gap.start_t = list->end_t;
    gap.end_t = 1;
    return gap;
}

static bool should_append(const sv_panel *panel, const sv_edge_list *list, growth needed) {
    if (needed.at_start == 1 || needed.at_end == 0) {
        return false;
    }
    if (needed.at_end == 1 || needed.at_start == 0) {
        return true;
    }
    sv_edge_list turned = sv_edge_list_reverse(panel->mesh, list);
    sv_edge_list before = gap_after(panel->mesh, &turned, needed.at_start);
    sv_edge_list after = gap_after(panel->mesh, list, needed.at_end);
    return sv_edge_list_is_shorter(panel, &after, &before);
}

sv_gather_outcome sv_edge_list_gather(const sv_panel *panel, sv_edge_list *list, uint32_t edge,
                                      sv_gather_options options) {
    uint32_t loop = sv_boundary_loop_of(panel->mesh, edge);
    if (list->count == 0) {
        *list = (sv_edge_list){
            .loop = loop, .first_edge = edge, .count = 1, .reversed = options.reverse, .end_t = 1};
        return SV_GATHER_STARTED;
    }
    if (loop != list->loop) {
        return SV_GATHER_NOT_ADJACENT;
    }
    growth needed = growth_to(&panel->mesh->analysis.loops[loop], list, edge);
    if (needed.at_start == 0 && needed.at_end == 0) {
        return SV_GATHER_ALREADY_GATHERED;
    }
    if (needed.at_start != 1 && needed.at_end != 1 && !options.fill) {
        return SV_GATHER_NOT_ADJACENT;
    }
    if (should_append(panel, list, needed)) {
        list->count += needed.at_end;
        list->end_t = 1;
        return SV_GATHER_APPENDED;
    }
    list->first_edge = edge;
    list->count += needed.at_start;
    list->start_t = 0;
    return SV_GATHER_PREPENDED;
}

static sv_status check_on_one_loop(const sv_mesh *mesh, const uint32_t *edges, size_t count,
                                   sv_error *error) {
    if (count == 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "there are no edges; give at least one");
    }
    for (size_t i = 0; i < count; i++) {
        sv_status status = sv_edge_id_check(mesh, edges[i], error);
        if (status != SV_OK) {
            return status;
        }
    }
    uint32_t loop = sv_boundary_loop_of(mesh, edges[0]);
    for (size_t i = 1; i < count; i++) {
        if (sv_boundary_loop_of(mesh, edges[i]) != loop) {
            return SV_FAIL(error, SV_NOT_CONTIGUOUS,
                           "edges %u and %u are on different loops; make a list for each loop",
                           edges[0], edges[i]);
        }
    }
    return SV_OK;
}

/* Finds the one run among a loop's chosen edges. A whole loop starts where the loop does. */
static sv_status find_run(const sv_loop *loop, const bool *chosen, uint32_t *offset,
                          uint32_t *count, sv_error *error) {
    uint32_t start = SV_NONE;
    bool follows_chosen = loop->closed && chosen[loop->edge_count - 1];
    *count = 0;
    for (uint32_t i = 0; i < loop->edge_count; i++) {
        if (chosen[i] && !follows_chosen) {
            if (start != SV_NONE) {
                return SV_FAIL(error, SV_NOT_CONTIGUOUS,
                               "the edges form separate runs, starting at edges %u and %u; add "
                               "the edges between them, or make a list for each run",
                               loop->first_edge + start, loop->first_edge + i);
            }
            start = i;
        }
        *count += chosen[i];
        follows_chosen = chosen[i];
    }
    *offset = start == SV_NONE ? 0 : start;
    return SV_OK;
}

sv_status sv_edge_list_from_edges(const sv_mesh *mesh, const uint32_t *edges, size_t count,
                                  bool reverse, sv_edge_list *list, sv_error *error) {
    sv_status status = check_on_one_loop(mesh, edges, count, error);
    if (status != SV_OK) {
        return status;
    }
    uint32_t loop_index = sv_boundary_loop_of(mesh, edges[0]);
    const sv_loop *loop = &mesh->analysis.loops[loop_index];
    bool *chosen = calloc(loop->edge_count, sizeof *chosen);
    if (chosen == NULL) {
        return sv_fail_out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        chosen[edges[i] - loop->first_edge] = true;
    }
    uint32_t offset = 0;
    uint32_t run_count = 0;
    status = find_run(loop, chosen, &offset, &run_count, error);
    free(chosen);
    if (status == SV_OK) {
        *list = sv_edge_list_of_run(mesh, loop_index, offset, run_count, reverse);
    }
    return status;
}
