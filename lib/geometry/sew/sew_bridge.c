/* Sewing by bridging: a strip that zips the two sides' vertices together in order of s. Each of
 * its triangles has a base along one side, and two rungs across. */
#include "geometry/base/arrays.h"
#include "geometry/sew/cloth.h"
#include "geometry/sew/seam_path.h"

typedef struct rail {
    const sv_path *path;
    const sv_path_node *nodes;
    const uint32_t *vertices;
    size_t last;
} rail;

typedef struct bridger {
    sv_cloth *cloth;
    sv_path (*paths)[2]; /* of each seam */
    uint32_t *vertices;  /* of all their nodes, in order */
    sv_array strips;     /* of sv_strip_triangle, not yet in the cloth */
    sv_array edges;      /* of sv_cloth_edge */
    uint32_t link_count;
} bridger;

static bool pin_paths(bridger *work) {
    sv_cloth *cloth = work->cloth;
    const sv_garment *garment = cloth->garment;
    sv_array anchors = {0};
    bool ok = true;
    for (uint32_t seam = 0; ok && seam < garment->seam_count; seam++) {
        sv_path *paths = work->paths[seam];
        ok = cloth_accept(
            cloth, sv_seam_trace(garment->panels, &garment->seams[seam], paths, cloth->error));
        for (int side = 0; side < 2; side++) {
            for (size_t i = 0; ok && i < paths[side].count; i++) {
                const sv_anchor *anchor = &paths[side].nodes[i].anchor;
                ok = cloth_allocated(cloth, array_push(&anchors, anchor, sizeof *anchor));
            }
        }
    }
    work->vertices = array_of_none(anchors.count);
    ok = ok && cloth_allocated(cloth, work->vertices != NULL) &&
         sv_cloth_pin_anchors(cloth, anchors.items, anchors.count, work->vertices);
    free(anchors.items);
    return ok;
}

/* Returns the vertices of the next seam. */
static const uint32_t *lay_rails(const sv_path paths[2], const uint32_t *vertices, rail rails[2]) {
    for (int side = 0; side < 2; side++) {
        rails[side] = (rail){&paths[side], paths[side].nodes, vertices, paths[side].count - 1};
        vertices += paths[side].count;
    }
    return vertices;
}

/* Where the sides share an end, as at a dart's tip, the triangle there has an edge on each. */
static bool steps_on_a(const rail *a, const rail *b, size_t i, size_t j) {
    if (i == a->last || j == b->last) {
        return j == b->last;
    }
    if (a->vertices[0] == b->vertices[0] && i + j < 2) {
        return i == 0;
    }
    if (a->vertices[a->last] == b->vertices[b->last] && (i + 1 == a->last) != (j + 1 == b->last)) {
        return j + 1 == b->last;
    }
    /* The step whose middle comes first keeps the rungs shortest. */
    double middle_a = a->nodes[i].anchor.s + a->nodes[i + 1].anchor.s;
    double middle_b = b->nodes[j].anchor.s + b->nodes[j + 1].anchor.s;
    return middle_a <= middle_b + sv_paths_tie(a->path, b->path, middle_b);
}

/* The last triangle's rung, if it is `rung`, turns out to lie along a sewn border. */
static void sew_last_rung(bridger *work, uint32_t rung) {
    for (int k = 0; work->strips.count > 0 && k < 3; k++) {
        sv_strip_triangle *last = (sv_strip_triangle *)work->strips.items + work->strips.count - 1;
        last->links[k] = last->links[k] == rung ? SV_NONE : last->links[k];
    }
}

/* Takes a triangle whose edge 01 is the rung so far, and sets `rung` to the next. Where the sides
 * touch, a triangle has no width and is left out: its two long edges are one. */
static bool take_step(bridger *work, sv_strip_triangle triangle, bool on_a, bool is_jump,
                      uint32_t *rung) {
    const uint32_t *v = triangle.v;
    uint32_t base = is_jump ? work->link_count++ : SV_NONE;
    if (v[0] == v[1]) {
        *rung = base;
        return true;
    }
    if (v[2] == v[0] || v[2] == v[1]) {
        if (!is_jump) {
            sew_last_rung(work, *rung);
        }
        return true;
    }
    triangle.links[0] = *rung;
    *rung = work->link_count++;
    triangle.links[on_a ? 1 : 2] = *rung;
    triangle.links[on_a ? 2 : 1] = base;
    return cloth_allocated(work->cloth, array_push(&work->strips, &triangle, sizeof triangle));
}

static bool zip(bridger *work, const rail *a, const rail *b, uint32_t seam) {
    uint32_t rung = work->link_count++;
    for (size_t i = 0, j = 0; i < a->last || j < b->last;) {
        /* The strip runs along side a against that panel's triangles. */
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): pin_paths traced every seam
        bool turned = !a->nodes[i < a->last ? i + 1 : i].with_winding;
        sv_strip_triangle triangle = {
            .v = {a->vertices[i], b->vertices[j]}, .seam = seam, .turned = turned};
        bool on_a = steps_on_a(a, b, i, j);
        const rail *side = on_a ? a : b;
        size_t node = on_a ? ++i : ++j;
        triangle.v[2] = side->vertices[node];
        if (!take_step(work, triangle, on_a, side->nodes[node].edge == SV_NONE, &rung)) {
            return false;
        }
    }
    return true;
}

/* Marks the panel edges that the strips are sewn to. Each must have `triangle_count` by now. */
static bool mark_bases(bridger *work, uint32_t triangle_count) {
    const uint32_t *vertices = work->vertices;
    for (uint32_t seam = 0; seam < work->cloth->garment->seam_count; seam++) {
        rail rails[2];
        vertices = lay_rails(work->paths[seam], vertices, rails);
        for (const rail *side = rails; side < rails + 2; side++) {
            for (size_t i = 1; i <= side->last; i++) {
                if (side->nodes[i].edge == SV_NONE) {
                    continue;
                }
                sv_cloth_edge *edge = sv_cloth_find_edge(work->cloth, &work->edges,
                                                         side->vertices[i - 1], side->vertices[i]);
                if (edge == NULL || edge->triangle_count != triangle_count) {
                    return sv_cloth_refuse(work->cloth, seam,
                                           "one side runs on into the other, which leaves no room "
                                           "for a strip; check its flip, or use the weld method");
                }
                edge->is_sewn = true;
            }
        }
    }
    return true;
}

static sv_cloth_edge *find_strip_edge(bridger *work, size_t index) {
    const uint32_t *v = ((const sv_strip_triangle *)work->strips.items)[index / 3].v;
    return sv_cloth_find_edge(work->cloth, &work->edges, v[index % 3], v[(index + 1) % 3]);
}

/* A panel edge between a rung's two ends would become that rung, unless it is halved. */
static bool clear_rungs(bridger *work) {
    if (!sv_cloth_list_edges(work->cloth, &work->edges) || !mark_bases(work, 1)) {
        return false;
    }
    for (size_t i = 0; i < 3 * work->strips.count; i++) {
        sv_cloth_edge *edge = find_strip_edge(work, i);
        if (edge != NULL && !edge->is_sewn) {
            edge->halve = true;
        }
    }
    return sv_cloth_halve_edges(work->cloth, &work->edges);
}

static bool add_strips(bridger *work) {
    return sv_cloth_add_strips(work->cloth, &work->edges, &work->strips) &&
           sv_cloth_list_edges(work->cloth, &work->edges) && mark_bases(work, 2);
}

static bool zip_seams(bridger *work) {
    const uint32_t *vertices = work->vertices;
    for (uint32_t seam = 0; seam < work->cloth->garment->seam_count; seam++) {
        rail rails[2];
        vertices = lay_rails(work->paths[seam], vertices, rails);
        if (!zip(work, &rails[0], &rails[1], seam)) {
            return false;
        }
    }
    return true;
}

bool sv_cloth_bridge(sv_cloth *cloth) {
    bridger work = {.cloth = cloth};
    work.paths = array_of_zeros(cloth->garment->seam_count, sizeof *work.paths);
    if (!cloth_allocated(cloth, work.paths != NULL)) {
        return false;
    }
    bool ok = pin_paths(&work) && zip_seams(&work) && clear_rungs(&work) && add_strips(&work);
    for (uint32_t seam = 0; seam < cloth->garment->seam_count; seam++) {
        sv_paths_free(work.paths[seam]);
    }
    free(work.paths);
    free(work.vertices);
    free(work.strips.items);
    free(work.edges.items);
    return ok;
}
