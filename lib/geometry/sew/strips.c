/* Adding strips to the cloth. On coarse panels, two links may have the same ends, or those of a
 * sewn border. All but one then get a vertex at their middle, which keeps them apart. */
#include "geometry/sew/strips.h"

#include "geometry/base/arrays.h"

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
 * vertices, as where a loop closes. One that winds the same way is preferred. `first` itself when
 * the link stays open. */
static size_t find_partner(const link_use *group, size_t count, size_t first) {
    if (!is_lone(group, count, first)) {
        return first + 1;
    }
    size_t partner = first;
    for (size_t i = first + 1; i < count; i++) {
        if (!group[i].is_placed && is_lone(group, count, i)) {
            partner = i;
            if (group[i].ascends != group[first].ascends) {
                break;
            }
        }
    }
    return partner;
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

bool sv_cloth_add_strips(sv_cloth *cloth, const sv_array *edges, sv_array *strips) {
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
