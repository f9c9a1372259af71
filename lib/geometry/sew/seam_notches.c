/* Making notches meet. Both paths get a node at each notch, and side b's seam_s is then stretched
 * from notch to notch onto side a's. Stitching and sewing need know nothing more of notches. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/sew/seam_path.h"

#include <math.h>

/* A share of an edge. A notch that is this near a node moves onto it, so that it cuts no sliver. */
static const double SNAP_SHARE = 0.01;

/* Copies a path's nodes, and adds those of its notches. */
typedef struct notcher {
    const sv_path *path;
    size_t next;         /* the first node that is not yet copied */
    sv_path_node *nodes; /* the copy */
    size_t count;
} notcher;

static double *share_of(sv_notch *notch, int side) {
    return side == 0 ? &notch->a : &notch->b;
}

/* Returns where a notch at `share` ends up, which is strictly between `low` and `high`. */
static double place_notch(notcher *work, double share, double low, double high) {
    const sv_path_node *nodes = work->path->nodes;
    while (nodes[work->next].seam_s < share) {
        work->nodes[work->count++] = nodes[work->next++];
    }
    double before = nodes[work->next - 1].seam_s;
    double after = nodes[work->next].seam_s;
    double reach = SNAP_SHARE * (after - before);
    if (after - share <= reach && after < high) {
        return after;
    }
    if (share - before <= reach && before > low) {
        return before;
    }
    sv_path_node node = nodes[work->next];
    node.anchor = sv_path_anchor_before(work->path, work->next, share);
    node.seam_s = share;
    node.to_t = node.from_t + (share - before) / (after - before) * (node.to_t - node.from_t);
    work->nodes[work->count++] = node;
    return share;
}

/* Moves each notch to the node that it gets. False when memory runs out. */
static bool add_notch_nodes(sv_path *path, int side, sv_notch *notches, uint32_t count) {
    notcher work = {.path = path, .nodes = array_of_zeros(path->count + count, sizeof *work.nodes)};
    if (work.nodes == NULL) {
        return false;
    }
    double low = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* Half the gap stays free, so that two notches never come to one node. */
        double high = (i + 1 < count ? *share_of(&notches[i + 1], side) : 1) - SV_MIN_NOTCH_GAP / 2;
        double *share = share_of(&notches[i], side);
        *share = place_notch(&work, *share, low + SV_MIN_NOTCH_GAP / 2, high);
        low = *share;
    }
    while (work.next < path->count) {
        work.nodes[work.count++] = path->nodes[work.next++];
    }
    /* The piece after a new node starts there. */
    for (size_t i = 1; i < work.count; i++) {
        const sv_path_node *previous = &work.nodes[i - 1];
        if (previous->anchor.edge != SV_NONE && !previous->anchor.ends_list) {
            work.nodes[i].from_t = previous->to_t;
        }
    }
    free(path->nodes);
    path->nodes = work.nodes;
    path->count = work.count;
    return true;
}

static void ease_side_b(sv_path *path, const sv_notch *notches, uint32_t count) {
    sv_notch from = {0, 0};
    double steepest = 1;
    size_t node = 0;
    for (size_t i = 0; i <= count; i++) {
        sv_notch to = i < count ? notches[i] : (sv_notch){1, 1};
        double slope = (to.a - from.a) / (to.b - from.b);
        for (; node < path->count && path->nodes[node].anchor.s <= to.b; node++) {
            double s = path->nodes[node].anchor.s;
            path->nodes[node].seam_s = s == to.b ? to.a : fmin(from.a + (s - from.b) * slope, to.a);
        }
        steepest = fmax(steepest, slope);
        from = to;
    }
    path->rounding *= steepest;
}

sv_status sv_paths_meet_at_notches(sv_path paths[2], const sv_notch *notches, uint32_t count,
                                   sv_error *error) {
    sv_notch *placed = array_of_zeros(count, sizeof *placed);
    if (placed == NULL) {
        return sv_fail_out_of_memory(error);
    }
    memcpy(placed, notches, count * sizeof *placed);
    bool added = add_notch_nodes(&paths[0], 0, placed, count) &&
                 add_notch_nodes(&paths[1], 1, placed, count);
    if (added) {
        ease_side_b(&paths[1], placed, count);
    }
    free(placed);
    return added ? SV_OK : sv_fail_out_of_memory(error);
}
