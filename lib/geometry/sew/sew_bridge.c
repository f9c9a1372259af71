/* Sewing by bridging: a strip that zips the two sides' vertices together in order of s. Each of
 * its triangles has a base along one side, and two rungs across. */
#include "geometry/base/arrays.h"
#include "geometry/sew/cloth.h"
#include "geometry/sew/seam_path.h"

/* Adding strips to the cloth. On coarse panels, two links may have the same ends, or those of a
 * sewn border. All but one then get a vertex at their middle, which keeps them apart. */

typedef struct strip_triangle {
    uint32_t v[3];
    /* For edges 01, 12 and 20: SV_NONE along a sewn border, and otherwise a number that is shared
     * only with the triangle across that edge in the same strip. */
    uint32_t links[3];
    uint32_t middles[3]; /* set by cloth_add_strips */
    uint32_t seam;
    bool turned; /* its front is the side from which `v` runs clockwise */
} strip_triangle;

/* A link, as an edge of one triangle. */
typedef struct link_use {
    uint64_t key;
    uint32_t link;
    bool ascends;
    bool is_placed;
    uint32_t *middle;
} link_use;

static int compare_uses(const void *left, const void *right) {
    const link_use *a = left;
    const link_use *b = right;
    int order = compare_keys(a->key, b->key);
    return order != 0 ? order : compare_indices(a->link, b->link);
}

static bool list_uses(sv_cloth *cloth, const sv_array *strips, sv_array *uses) {
    for (size_t i = 0; i < 3 * strips->count; i++) {
        strip_triangle *triangle = (strip_triangle *)strips->items + i / 3;
        uint32_t from = triangle->v[i % 3];
        uint32_t to = triangle->v[(i + 1) % 3];
        link_use use = {edge_key(from, to), triangle->links[i % 3], (from < to) != triangle->turned,
                        false, &triangle->middles[i % 3]};
        *use.middle = SV_NONE;
        if (!cloth_tick(cloth, i)) {
            return false;
        }
        if (use.link != SV_NONE && !cloth_allocated(cloth, array_push(uses, &use, sizeof use))) {
            return false;
        }
    }
    return cloth_sort(cloth, uses, sizeof(link_use), compare_uses);
}

static bool is_lone(const link_use *group, size_t count, size_t i) {
    return (i == 0 || group[i - 1].link != group[i].link) &&
           (i + 1 == count || group[i + 1].link != group[i].link);
}

/* The triangle across a link: its strip's next, or else one at a strip's end that has the same
 * vertices, as where a loop closes. `first` itself when the link stays open. */
static size_t find_partner(const link_use *group, size_t count, size_t first) {
    if (!is_lone(group, count, first)) {
        return first + 1;
    }
    for (size_t i = first + 1; i < count; i++) {
        if (!group[i].is_placed && is_lone(group, count, i) &&
            (count == 2 || group[i].ascends != group[first].ascends)) {
            return i;
        }
    }
    return first;
}

static void separate_group(sv_cloth *cloth, const sv_array *edges, link_use *group, size_t count) {
    uint32_t ends[2] = {(uint32_t)(group->key >> 32), (uint32_t)group->key};
    const sv_cloth_edge *border = sv_cloth_find_edge(cloth, edges, ends[0], ends[1]);
    bool is_taken = border != NULL && border->is_sewn;
    for (size_t i = 0; i < count; i++) {
        if (!group[i].is_placed) {
            link_use *partner = &group[find_partner(group, count, i)];
            partner->is_placed = true;
            *group[i].middle = is_taken ? sv_cloth_add_mean(cloth, ends, 2) : SV_NONE;
            *partner->middle = *group[i].middle;
            is_taken = true;
        }
    }
}

static bool add_piece(sv_cloth *cloth, const strip_triangle *whole, uint32_t a, uint32_t b,
                      uint32_t c) {
    sv_cloth_triangle piece = {.v = {a, whole->turned ? c : b, whole->turned ? b : c},
                               .uv = {SV_NONE, SV_NONE, SV_NONE},
                               .part = cloth->garment->panel_count + whole->seam,
                               .source = SV_NONE};
    return sv_cloth_add_triangle(cloth, piece);
}

/* A triangle with a middle becomes a fan about its centre, whose spokes no other can have. */
static bool add_strip_triangle(sv_cloth *cloth, const strip_triangle *whole) {
    uint32_t outline[6];
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        outline[count++] = whole->v[corner];
        if (whole->middles[corner] != SV_NONE) {
            outline[count++] = whole->middles[corner];
        }
    }
    if (count == 3) {
        return add_piece(cloth, whole, outline[0], outline[1], outline[2]);
    }
    uint32_t centre = sv_cloth_add_mean(cloth, whole->v, 3);
    bool ok = centre != SV_NONE;
    for (int i = 0; ok && i < count; i++) {
        ok = add_piece(cloth, whole, outline[i], outline[(i + 1) % count], centre);
    }
    return ok;
}

/* Adds the triangles, split so that no edge gets a third. Of the cloth's edges, only those that
 * `edges` marks as sewn may have both ends in common with a link. */
static bool cloth_add_strips(sv_cloth *cloth, const sv_array *edges, sv_array *strips) {
    sv_array array = {0};
    bool ok = list_uses(cloth, strips, &array);
    link_use *uses = array.items;
    for (size_t first = 0, end = 0; ok && first < array.count; first = end) {
        while (end < array.count && uses[end].key == uses[first].key) {
            end++;
        }
        separate_group(cloth, edges, uses + first, end - first);
        ok = cloth->status == SV_OK && cloth_continues(cloth, job_advance(cloth->job, end - first));
    }
    free(uses);
    for (size_t i = 0; ok && i < strips->count; i++) {
        ok = add_strip_triangle(cloth, (const strip_triangle *)strips->items + i);
    }
    return ok;
}

/* Zipping the strips. */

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
    sv_array strips;     /* of strip_triangle, not yet in the cloth */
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
        ok = cloth_accept(cloth, sv_seam_trace(garment->panels, &garment->seams[seam], cloth->job,
                                               paths, cloth->error));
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
        strip_triangle *last = (strip_triangle *)work->strips.items + work->strips.count - 1;
        last->links[k] = last->links[k] == rung ? SV_NONE : last->links[k];
    }
}

/* Takes a triangle whose edge 01 is the rung so far, and sets `rung` to the next. Where the sides
 * touch, a triangle has no width and is left out: its two long edges are one. */
static bool take_step(bridger *work, strip_triangle triangle, bool on_a, bool is_jump,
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
    return cloth_tick(work->cloth, work->strips.count) &&
           cloth_allocated(work->cloth, array_push(&work->strips, &triangle, sizeof triangle));
}

static bool zip(bridger *work, const rail *a, const rail *b, uint32_t seam) {
    uint32_t rung = work->link_count++;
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
    const uint32_t *v = ((const strip_triangle *)work->strips.items)[index / 3].v;
    return sv_cloth_find_edge(work->cloth, &work->edges, v[index % 3], v[(index + 1) % 3]);
}

/* A panel edge between a rung's two ends would become that rung, unless it is halved. */
static bool clear_rungs(bridger *work) {
    if (!sv_cloth_list_edges(work->cloth, &work->edges) || !mark_bases(work, 1)) {
        return false;
    }
    for (size_t i = 0; i < 3 * work->strips.count; i++) {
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
    return cloth_add_strips(work->cloth, &work->edges, &work->strips) &&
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
