/* Sewing by bridging: a strip that zips the two sides' vertices together in order of s. Each of
 * its triangles has a base along one side, and two rungs across. */
#include "geometry/base/arrays.h"
#include "geometry/sew/seam_path.h"
#include "geometry/sew/strips.h"

typedef struct rail {
    const sv_path *path;
    const sv_path_node *nodes;
    const uint32_t *vertices;
    size_t last;
} rail;

typedef struct traced_seam {
    sv_path paths[2];
    sv_array stops; /* of sv_path_stop: where the strip must have a rung */
} traced_seam;

typedef struct bridger {
    sv_cloth *cloth;
    traced_seam *seams;
    uint32_t *vertices; /* of all their nodes, in order */
    sv_strips strips;   /* not yet in the cloth */
    sv_array edges;     /* of sv_cloth_edge */
} bridger;

static bool pin_paths(bridger *work) {
    sv_cloth *cloth = work->cloth;
    const sv_garment *garment = cloth->garment;
    sv_array anchors = {0};
    bool ok = true;
    for (uint32_t seam = 0; ok && seam < garment->seam_count; seam++) {
        sv_path *paths = work->seams[seam].paths;
        ok = cloth_accept(cloth, sv_garment_trace_seam(garment, seam, cloth->seam_options,
                                                       cloth->job, paths, cloth->error)) &&
             cloth_accept(cloth, sv_paths_align_jumps(paths, cloth->job, &work->seams[seam].stops,
                                                      cloth->error));
        for (int side = 0; side < 2; side++) {
            for (size_t i = 0; ok && i < paths[side].count; i++) {
                const sv_anchor *anchor = &paths[side].nodes[i].anchor;
                ok = cloth_tick(cloth, i) &&
                     cloth_allocated(cloth, array_push(&anchors, anchor, sizeof *anchor));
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

/* Whether a step from `node` would end `side` on the vertex where `other` starts. */
static bool runs_into(const rail *side, size_t node, const rail *other) {
    return node + 1 == side->last && side->vertices[side->last] == other->vertices[0];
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
    /* A rung from a vertex to itself would pinch the strip between two of its stops. */
    bool has_stops = a->last + 1 < a->path->count || b->last + 1 < b->path->count;
    if (has_stops && j == 0 && runs_into(a, i, b)) {
        return false;
    }
    if (has_stops && i == 0 && runs_into(b, j, a)) {
        return true;
    }
    /* The step whose middle comes first keeps the rungs shortest. */
    double middle_a = a->nodes[i].seam_s + a->nodes[i + 1].seam_s;
    double middle_b = b->nodes[j].seam_s + b->nodes[j + 1].seam_s;
    return middle_a <= middle_b + sv_paths_tie(a->path, b->path, middle_b);
}

/* The last triangle's rung, if it is `rung`, turns out to lie along a sewn border. */
static void sew_last_rung(bridger *work, uint32_t rung) {
    for (int k = 0; work->strips.triangles.count > 0 && k < 3; k++) {
        strip_triangle *last =
            (strip_triangle *)work->strips.triangles.items + work->strips.triangles.count - 1;
        last->links[k] = last->links[k] == rung ? SV_NONE : last->links[k];
    }
}

/* Takes a triangle whose edge 01 is the rung so far, and sets `rung` to the next. Where the sides
 * touch, a triangle has no width and is left out: its two long edges are one. */
static bool take_step(bridger *work, strip_triangle triangle, bool on_a, bool is_jump,
                      uint32_t *rung) {
    const uint32_t *v = triangle.v;
    uint32_t base = is_jump ? work->strips.link_count++ : SV_NONE;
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
    *rung = work->strips.link_count++;
    triangle.links[on_a ? 1 : 2] = *rung;
    triangle.links[on_a ? 2 : 1] = base;
    return cloth_tick(work->cloth, work->strips.triangles.count) &&
           cloth_allocated(work->cloth,
                           array_push(&work->strips.triangles, &triangle, sizeof triangle));
}

static bool zip(bridger *work, const rail *a, const rail *b, uint32_t seam, uint32_t *rung) {
    for (size_t i = 0, j = 0; i < a->last || j < b->last;) {
        /* The strip runs along side a against that panel's triangles. */
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): pin_paths traced every seam
        bool turned = !a->nodes[i < a->last ? i + 1 : i].with_winding;
        strip_triangle triangle = {
            .v = {a->vertices[i], b->vertices[j]}, .seam = seam, .turned = turned};
        bool on_a = steps_on_a(a, b, i, j);
        const rail *side = on_a ? a : b;
        size_t node = on_a ? ++i : ++j;
        triangle.v[2] = side->vertices[node];
        if (!take_step(work, triangle, on_a, side->nodes[node].edge == SV_NONE, rung)) {
            return false;
        }
    }
    return true;
}

static rail rail_between(const rail *whole, size_t first, size_t last) {
    return (rail){whole->path, whole->nodes + first, whole->vertices + first, last - first};
}

static bool only_jumps(const rail *side) {
    for (size_t i = 1; i <= side->last; i++) {
        if (side->nodes[i].edge != SV_NONE) {
            return false;
        }
    }
    return side->last > 0;
}

/* Zips from stop to stop. Where both sides jump at once, the strip breaks off, because only the
 * other seams there tell how its two ends are to be joined. */
static bool zip_seam(bridger *work, const rail rails[2], uint32_t seam) {
    const sv_array *stops = &work->seams[seam].stops;
    uint32_t rung = work->strips.link_count++;
    sv_path_stop from = {{0, 0}};
    bool ok = true;
    for (size_t i = 0; ok && i < stops->count; i++) {
        sv_path_stop to = ((const sv_path_stop *)stops->items)[i];
        rail a = rail_between(&rails[0], from.nodes[0], to.nodes[0]);
        rail b = rail_between(&rails[1], from.nodes[1], to.nodes[1]);
        if (only_jumps(&a) && only_jumps(&b)) {
            uint32_t ends[2] = {a.vertices[0], a.vertices[a.last]};
            ok = cloth_allocated(work->cloth, array_push(&work->strips.breaks, ends, sizeof ends));
            rung = work->strips.link_count++;
        } else {
            ok = zip(work, &a, &b, seam, &rung);
        }
        from = to;
    }
    return ok;
}

/* Marks the panel edges that the strips are sewn to. Each must have `triangle_count` by now. */
static bool mark_bases(bridger *work, uint32_t triangle_count) {
    const uint32_t *vertices = work->vertices;
    for (uint32_t seam = 0; seam < work->cloth->garment->seam_count; seam++) {
        rail rails[2];
        vertices = lay_rails(work->seams[seam].paths, vertices, rails);
        for (const rail *side = rails; side < rails + 2; side++) {
            for (size_t i = 1; i <= side->last; i++) {
                if (!cloth_tick(work->cloth, i)) {
                    return false;
                }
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
    const uint32_t *v = ((const strip_triangle *)work->strips.triangles.items)[index / 3].v;
    return sv_cloth_find_edge(work->cloth, &work->edges, v[index % 3], v[(index + 1) % 3]);
}

/* A panel edge between a rung's two ends would become that rung, unless it is halved. */
static bool clear_rungs(bridger *work) {
    if (!sv_cloth_list_edges(work->cloth, &work->edges) || !mark_bases(work, 1)) {
        return false;
    }
    for (size_t i = 0; i < 3 * work->strips.triangles.count; i++) {
        if (!cloth_tick(work->cloth, i)) {
            return false;
        }
        sv_cloth_edge *edge = find_strip_edge(work, i);
        if (edge != NULL && !edge->is_sewn) {
            edge->halve = true;
        }
    }
    return sv_cloth_halve_edges(work->cloth, &work->edges);
}

static bool add_strips(bridger *work) {
    return sv_cloth_add_strips(work->cloth, &work->edges, &work->strips.triangles) &&
           sv_cloth_list_edges(work->cloth, &work->edges) && mark_bases(work, 2);
}

static bool zip_seams(bridger *work) {
    const uint32_t *vertices = work->vertices;
    for (uint32_t seam = 0; seam < work->cloth->garment->seam_count; seam++) {
        rail rails[2];
        vertices = lay_rails(work->seams[seam].paths, vertices, rails);
        if (!zip_seam(work, rails, seam)) {
            return false;
        }
    }
    return true;
}

bool sv_cloth_bridge(sv_cloth *cloth) {
    bridger work = {.cloth = cloth};
    work.seams = array_of_zeros(cloth->garment->seam_count, sizeof *work.seams);
    if (!cloth_allocated(cloth, work.seams != NULL)) {
        return false;
    }
    bool ok = pin_paths(&work) && zip_seams(&work) &&
              sv_strips_fill_junctions(cloth, &work.strips) && clear_rungs(&work) &&
              add_strips(&work);
    for (uint32_t seam = 0; seam < cloth->garment->seam_count; seam++) {
        sv_paths_free(work.seams[seam].paths);
        free(work.seams[seam].stops.items);
    }
    free(work.seams);
    free(work.vertices);
    free(work.strips.triangles.items);
    free(work.strips.breaks.items);
    free(work.edges.items);
    return ok;
}
