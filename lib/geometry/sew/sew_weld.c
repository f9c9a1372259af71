/* Sewing by welding. After the cuts, each stretch between two stitches is an edge on both sides:
 * a facing pair. Merging the stitches' ends must lay those two together, and nothing else. On
 * coarse panels it would also collapse edges, or lay others on each other, so those are halved
 * until it does not. */
#include "geometry/base/arrays.h"
#include "geometry/base/sets.h"
#include "geometry/sew/cloth.h"
#include "geometry/sew/seam_path.h"

/* The first 100,000 garments of tests/lib/sewing/test_sew_random.c need at most four. */
enum {
    MAX_ROUNDS = 16
};

/* a[0] merges with b[0], and a[1] with b[1]. */
typedef struct facing_pair {
    uint32_t a[2], b[2];
    uint32_t seam;
    sv_cloth_edge *edges[2]; /* in this round's table */
} facing_pair;

typedef struct welder {
    sv_cloth *cloth;
    sv_array anchors;  /* of sv_anchor, two a stitch */
    size_t *seam_ends; /* where each seam's anchors end */
    sv_array pairs;    /* of facing_pair */
    sv_array edges;    /* of sv_cloth_edge */
} welder;

static bool add_stitches(welder *work, uint32_t index) {
    sv_cloth *cloth = work->cloth;
    const sv_seam *seam = &cloth->garment->seams[index];
    sv_path paths[2];
    sv_stitching stitching = {0};
    bool ok =
        cloth_accept(cloth, sv_garment_trace_seam(cloth->garment, index, cloth->seam_options,
                                                  cloth->job, paths, cloth->error)) &&
        cloth_accept(cloth, sv_paths_check_edges(paths, seam, cloth->error)) &&
        cloth_accept(cloth, sv_paths_stitch(paths, SIZE_MAX, cloth->job, &stitching, cloth->error));
    for (size_t i = 0; ok && i < stitching.stitch_count; i++) {
        const sv_stitch *stitch = &stitching.stitches[i];
        ok = cloth_tick(cloth, i) &&
             cloth_allocated(cloth, array_push(&work->anchors, &stitch->a, sizeof(sv_anchor)) &&
                                        array_push(&work->anchors, &stitch->b, sizeof(sv_anchor)));
    }
    sv_stitching_free(&stitching);
    sv_paths_free(paths);
    return ok;
}

static bool add_pair(welder *work, facing_pair pair) {
    return cloth_tick(work->cloth, work->pairs.count) &&
           cloth_allocated(work->cloth, array_push(&work->pairs, &pair, sizeof pair));
}

static bool join_stitches(welder *work, const uint32_t *vertices) {
    const sv_anchor *anchors = work->anchors.items;
    size_t i = 0;
    for (uint32_t seam = 0; seam < work->cloth->garment->seam_count; seam++) {
        for (size_t first = i; i < work->seam_ends[seam]; i += 2) {
            sets_join(work->cloth->merges.items, vertices[i], vertices[i + 1]);
            /* The stitches where two lists meet all have one s. */
            if (i == first || anchors[i].s == anchors[i - 2].s) {
                continue;
            }
            facing_pair pair = {.a = {vertices[i - 2], vertices[i]},
                                .b = {vertices[i - 1], vertices[i + 1]},
                                .seam = seam};
            if (!add_pair(work, pair)) {
                return false;
            }
        }
    }
    return true;
}

static bool stitch_seams(welder *work) {
    sv_cloth *cloth = work->cloth;
    for (uint32_t seam = 0; seam < cloth->garment->seam_count; seam++) {
        if (!add_stitches(work, seam)) {
            return false;
        }
        work->seam_ends[seam] = work->anchors.count;
    }
    uint32_t *vertices = array_of_none(work->anchors.count);
    bool ok = cloth_allocated(cloth, vertices != NULL) &&
              sv_cloth_pin_anchors(cloth, work->anchors.items, work->anchors.count, vertices) &&
              join_stitches(work, vertices);
    free(vertices);
    return ok;
}

/* Fails only when stitches lie closer than rounding can keep apart. */
static bool find_facing_edges(welder *work) {
    for (size_t i = 0; i < work->pairs.count; i++) {
        facing_pair *pair = (facing_pair *)work->pairs.items + i;
        if (!cloth_tick(work->cloth, i)) {
            return false;
        }
        for (int side = 0; side < 2; side++) {
            const uint32_t *ends = side == 0 ? pair->a : pair->b;
            sv_cloth_edge *edge = sv_cloth_find_edge(work->cloth, &work->edges, ends[0], ends[1]);
            if (edge == NULL || edge->triangle_count != 1 || edge->is_sewn) {
                return sv_cloth_refuse(work->cloth, pair->seam,
                                       "two of its stitches are too close together to cut apart; "
                                       "end its lists on vertices, or well away from them");
            }
            edge->is_sewn = true;
            pair->edges[side] = edge;
        }
    }
    return true;
}

/* Edges that merging would make one. Only a lone edge, or one facing pair, may stay whole. */
static bool mark_group(sv_cloth_edge *edges, size_t count) {
    bool collapses = edges[0].merged >> 32 == (uint32_t)edges[0].merged;
    size_t sewn_count = 0;
    for (size_t i = 0; i < count; i++) {
        sewn_count += edges[i].is_sewn;
    }
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        edges[i].halve = collapses || (edges[i].is_sewn ? sewn_count > 2 : count > 1);
        any = any || edges[i].halve;
    }
    return any;
}

static bool mark_faults(sv_array *table) {
    sv_cloth_edge *edges = table->items;
    bool any = false;
    for (size_t first = 0, end = 0; first < table->count; first = end) {
        while (end < table->count && edges[end].merged == edges[first].merged) {
            end++;
        }
        any = mark_group(edges + first, end - first) || any;
    }
    return any;
}

/* A pair's two edges are in one group, so both were halved or neither. */
static bool halve_pairs(welder *work) {
    size_t count = work->pairs.count;
    for (size_t i = 0; i < count; i++) {
        facing_pair *pair = (facing_pair *)work->pairs.items + i;
        if (!pair->edges[0]->halve) {
            continue;
        }
        facing_pair second_half = *pair;
        pair->a[1] = second_half.a[0] = pair->edges[0]->middle;
        pair->b[1] = second_half.b[0] = pair->edges[1]->middle;
        cloth_vertices(work->cloth)[pair->a[1]].on_seam = true;
        cloth_vertices(work->cloth)[pair->b[1]].on_seam = true;
        sets_join(work->cloth->merges.items, pair->a[1], pair->b[1]);
        if (!add_pair(work, second_half)) {
            return false;
        }
    }
    return true;
}

/* The first seam that has an end in common with an edge at fault. */
static uint32_t seam_at_fault(const welder *work) {
    const sv_cloth_edge *edge = work->edges.items;
    while (!edge->halve) {
        edge++;
    }
    const facing_pair *pairs = work->pairs.items;
    for (size_t i = 0; i < work->pairs.count; i++) {
        uint64_t ends = pairs[i].edges[0]->merged;
        uint32_t low = (uint32_t)(edge->merged >> 32);
        uint32_t high = (uint32_t)edge->merged;
        if (ends >> 32 == low || ends >> 32 == high || (uint32_t)ends == low ||
            (uint32_t)ends == high) {
            return pairs[i].seam;
        }
    }
    return 0;
}

static bool refine(welder *work) {
    sv_cloth *cloth = work->cloth;
    for (int round = 0;; round++) {
        if (!sv_cloth_list_edges(cloth, &work->edges) || !find_facing_edges(work)) {
            return false;
        }
        if (!mark_faults(&work->edges)) {
            return true;
        }
        if (round == MAX_ROUNDS) {
            return sv_cloth_refuse(cloth, seam_at_fault(work),
                                   "it folds its panel flat however finely that is cut");
        }
        if (!sv_cloth_halve_edges(cloth, &work->edges) || !halve_pairs(work)) {
            return false;
        }
    }
}

bool sv_cloth_weld(sv_cloth *cloth) {
    welder work = {.cloth = cloth};
    work.seam_ends = array_of_zeros(cloth->garment->seam_count, sizeof *work.seam_ends);
    bool ok =
        cloth_allocated(cloth, work.seam_ends != NULL) && stitch_seams(&work) && refine(&work);
    free(work.anchors.items);
    free(work.seam_ends);
    free(work.pairs.items);
    free(work.edges.items);
    return ok;
}
