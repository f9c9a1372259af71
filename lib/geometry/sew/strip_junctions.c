/* Closing the gaps where strips meet. A junction is a set of vertices that a weld would merge into
 * one. In a bridge, they are joined by open links: the strips' ends, and the jumps between lists.
 *
 * One chain of open links is only part of an opening's rim, and stays as it is. A ring of them is
 * a hole, and several chains are cloth that the weld holds together at one point. Both get a fan
 * of triangles about a centre, which stands for the weld's vertex. */
#include "geometry/base/arrays.h"
#include "geometry/base/sets.h"
#include "geometry/sew/strips.h"

typedef enum member_role {
    LINK_START,
    LINK_END,
    BREAK_END /* of a break between vertices that no chain joins */
} member_role;

/* One reason why a vertex is in a junction. */
typedef struct member {
    uint32_t junction;
    uint32_t vertex;
    member_role role;
    size_t edge; /* a link's: three times its triangle, plus its first corner */
} member;

typedef struct filler {
    sv_cloth *cloth;
    sv_strips *strips;
    uint32_t *junctions; /* the sets of base/sets.h, over the cloth's vertices */
    sv_array members;    /* of member */
    sv_array vertices;   /* of uint32_t: those of the junction at hand */
} filler;

static strip_triangle triangle_at(const filler *work, size_t edge) {
    return ((const strip_triangle *)work->strips->triangles.items)[edge / 3];
}

static bool add_member(filler *work, member added) {
    return cloth_allocated(work->cloth, array_push(&work->members, &added, sizeof added));
}

static bool join_members(filler *work, member a, member b) {
    sets_join(work->junctions, a.vertex, b.vertex);
    return add_member(work, a) && add_member(work, b);
}

static bool join_open_links(filler *work) {
    uint8_t *use_counts = array_of_zeros(work->strips->link_count, sizeof *use_counts);
    if (use_counts == NULL) {
        return cloth_allocated(work->cloth, false);
    }
    size_t edge_count = 3 * work->strips->triangles.count;
    for (size_t edge = 0; edge < edge_count; edge++) {
        uint32_t link = triangle_at(work, edge).links[edge % 3];
        if (link != SV_NONE) {
            use_counts[link]++;
        }
    }
    bool ok = true;
    for (size_t edge = 0; ok && edge < edge_count; edge++) {
        strip_triangle triangle = triangle_at(work, edge);
        uint32_t link = triangle.links[edge % 3];
        ok = cloth_tick(work->cloth, edge);
        if (ok && link != SV_NONE && use_counts[link] == 1) {
            member start = {.vertex = triangle.v[edge % 3], .role = LINK_START, .edge = edge};
            member end = {.vertex = triangle.v[(edge + 1) % 3], .role = LINK_END, .edge = edge};
            ok = join_members(work, start, end);
        }
    }
    free(use_counts);
    return ok;
}

static bool join_breaks(filler *work) {
    const uint32_t *ends = work->strips->breaks.items;
    for (size_t i = 0; i < work->strips->breaks.count; i++) {
        member before = {.vertex = ends[2 * i], .role = BREAK_END};
        member after = {.vertex = ends[2 * i + 1], .role = BREAK_END};
        if (sets_find(work->junctions, before.vertex) != sets_find(work->junctions, after.vertex) &&
            !join_members(work, before, after)) {
            return false;
        }
    }
    return true;
}

static int compare_members(const void *left, const void *right) {
    const member *a = left;
    const member *b = right;
    int order = compare_indices(a->junction, b->junction);
    order = order != 0 ? order : compare_indices(a->vertex, b->vertex);
    order = order != 0 ? order : compare_indices(a->role, b->role);
    return order != 0 ? order : compare_keys(a->edge, b->edge);
}

static bool sort_members(filler *work) {
    member *members = work->members.items;
    for (size_t i = 0; i < work->members.count; i++) {
        members[i].junction = sets_find(work->junctions, members[i].vertex);
    }
    return cloth_sort(work->cloth, &work->members, sizeof(member), compare_members);
}

/* Each spoke is a link of its own, which sv_cloth_add_strips pairs with its neighbour's. */
static bool add_fan_triangle(filler *work, size_t edge, uint32_t centre) {
    sv_strips *strips = work->strips;
    strip_triangle beside = triangle_at(work, edge);
    strip_triangle triangle = {
        .v = {beside.v[(edge + 1) % 3], beside.v[edge % 3], centre},
        .links = {beside.links[edge % 3], strips->link_count, strips->link_count + 1},
        .seam = beside.seam,
        .turned = beside.turned};
    strips->link_count += 2;
    return cloth_allocated(work->cloth, array_push(&strips->triangles, &triangle, sizeof triangle));
}

typedef struct junction {
    size_t link_count;
    bool has_several_chains;
    uint32_t tip; /* a vertex with no open link, as at a dart's tip, or SV_NONE */
} junction;

/* Also lists the junction's vertices. */
static bool describe_junction(filler *work, const member *members, size_t count, junction *found) {
    *found = (junction){.tip = SV_NONE};
    work->vertices.count = 0;
    for (const member *at = members; at < members + count; at++) {
        found->link_count += at->role == LINK_START;
        found->has_several_chains = found->has_several_chains || at->role == BREAK_END;
        if (at > members && at->vertex == at[-1].vertex) {
            continue;
        }
        if (at->role == BREAK_END) {
            found->tip = at->vertex;
        }
        if (!cloth_allocated(work->cloth,
                             array_push(&work->vertices, &at->vertex, sizeof at->vertex))) {
            return false;
        }
    }
    return true;
}

static bool fill_junction(filler *work, const member *members, size_t count) {
    junction found;
    if (!describe_junction(work, members, count, &found)) {
        return false;
    }
    /* A ring of two links closes by itself: they become one edge. */
    bool is_hole = found.link_count >= work->vertices.count && found.link_count > 2;
    if (!is_hole && !found.has_several_chains) {
        return true;
    }
    /* A new centre could not reach a tip, which has no link to build on. */
    uint32_t centre = found.tip;
    if (centre == SV_NONE) {
        centre = sv_cloth_add_mean(work->cloth, work->vertices.items, (int)work->vertices.count);
    }
    bool ok = centre != SV_NONE;
    for (size_t i = 0; ok && i < count; i++) {
        ok = members[i].role != LINK_START || add_fan_triangle(work, members[i].edge, centre);
    }
    return ok;
}

bool sv_strips_fill_junctions(sv_cloth *cloth, sv_strips *strips) {
    filler work = {.cloth = cloth, .strips = strips};
    work.junctions = array_of_none(cloth->vertices.count);
    if (work.junctions == NULL) {
        return cloth_allocated(cloth, false);
    }
    for (uint32_t v = 0; v < cloth->vertices.count; v++) {
        work.junctions[v] = v;
    }
    bool ok = join_open_links(&work) && join_breaks(&work) && sort_members(&work);
    const member *members = work.members.items;
    for (size_t first = 0, end = 0; ok && first < work.members.count; first = end) {
        while (end < work.members.count && members[end].junction == members[first].junction) {
            end++;
        }
        ok = fill_junction(&work, members + first, end - first) &&
             cloth_continues(cloth, job_advance(cloth->job, end - first));
    }
    free(work.junctions);
    free(work.members.items);
    free(work.vertices.items);
    return ok;
}
