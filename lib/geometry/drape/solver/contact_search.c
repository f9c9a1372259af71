/* A search finds the vertices near triangles and the edges near edges. Each pair becomes a plane
 * constraint that keeps the two on their present sides, and is cheap to enforce for many steps. */
#include "geometry/drape/solver/contact_search.h"

/* In metres. */
static const double THICKNESS = 0.003;
static const double REACH = 2 * CONTACTS_LAST_FOR;
static const double LARGEST_JOLT = 0.0006; /* by which layers that are too close part at once */

/* A vertex that projects this far outside a triangle, in its weights, may soon be over it. */
static const double OVERHANG = 0.1;

/* Two triangles lie side by side in smooth cloth if their normals have more than this cosine, and
 * they either meet or keep more than this share of their squared distance at rest. */
static const float SMOOTH_COSINE = 0.2F;
static const float SMOOTH_SPREAD = 0.6F;

/* Ends a search in cloth that has collapsed into a knot, where all pairs are close. */
enum {
    MOST_PAIRS_PER_TRIANGLE = 200
};

/* The triangles of one leaf. */
typedef struct sv_facets {
    sv_vec3x4 normal, centre, rest_centre;
    sv_lanes facing; /* 1 or -1, which makes the normals agree across seams */
    sv_lane_mask panel;
} sv_facets;

/* One task's part of a search. */
typedef struct finder {
    const sv_contact_search *search;
    sv_findings *findings;
    uint64_t pairs_left;
} finder;

static uint32_t count_leaves(const sv_contact_search *search) {
    return packs_for(search->sheet->triangle_count);
}

static bool describe_rest(sv_contact_search *search) {
    const sv_cut_panels *cut = search->sheet->cut;
    int8_t *facings = sv_sheet_find_facings(search->sheet);
    if (facings == NULL) {
        return false;
    }
    for (uint32_t place = 0; place < cut->triangle_count; place++) {
        sv_triangle triangle = cut->triangles[search->tree.order[place]];
        sv_corners corners = corners_of(cut->points, triangle);
        sv_facets *facets = &search->facets[place / LANES];
        x4_set_lane(&facets->rest_centre, place % LANES, single_of(centre_of(&corners)));
        facets->panel[place % LANES] = (int32_t)cut->panels[triangle.v[0]];
        facets->facing[place % LANES] = facings[search->tree.order[place]];
    }
    free(facings);
    return true;
}

bool sv_contact_search_prepare(sv_contact_search *search, const sv_sheet *sheet, sv_pool *pool) {
    search->sheet = sheet;
    search->tree = (sv_box_tree){.points = sheet->position,
                                 .triangles = sheet->triangles,
                                 .triangle_count = sheet->triangle_count};
    search->facets = pool_take(pool, count_leaves(search), sizeof *search->facets);
    search->owned = pool_take(pool, sheet->triangle_count, sizeof *search->owned);
    search->tangles.layers = pool_take(pool, sheet->count, sizeof(uint32_t));
    search->tangles.retreats = pool_take(pool, sheet->count, sizeof(sv_vec3));
    bool *has_owner = pool_take(pool, sheet->count, sizeof *has_owner);
    if (pool->has_failed || !sv_box_tree_build(&search->tree, pool, NULL)) {
        return false;
    }
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        for (int i = 0; i < 3; i++) {
            uint32_t vertex = sheet->triangles[t].v[i];
            search->owned[t] |= (has_owner[vertex] ? 0 : 1) << i;
            search->owned[t] |= (t < sheet->neighbours[t].v[i] ? 8 : 0) << i;
            has_owner[vertex] = true;
        }
    }
    return describe_rest(search);
}

void sv_contact_search_free(sv_contact_search *search) {
    for (int i = 0; i < MOST_TASKS; i++) {
        free(search->findings[i].contacts.items);
        free(search->findings[i].crossings.items);
    }
    free(search->contacts.items);
    free(search->crossings.items);
}

/* Two triangles */

/* A triangle of a pair that is being tried. */
typedef struct facet {
    uint32_t index;
    sv_triangle triangle;
    sv_corners corners;
    sv_vec3 normal;
    unsigned owned;
} facet;

static facet facet_at(const sv_contact_search *search, uint32_t leaf, unsigned lane) {
    uint32_t index = search->tree.order[LANES * leaf + lane];
    sv_triangle triangle = search->sheet->triangles[index];
    return (facet){index, triangle, corners_of(search->sheet->position, triangle),
                   double_of(x4_lane(&search->facets[leaf].normal, lane)), search->owned[index]};
}

static bool owns_corner(const facet *facet, uint32_t corner) {
    return (facet->owned & 1U << corner) != 0;
}

static bool owns_edge(const facet *facet, uint32_t corner) {
    return (facet->owned & 8U << corner) != 0;
}

/* A task may not allocate, so it only counts what does not fit. */
static void note(sv_array *array, const void *item, size_t size) {
    if (array->count < array->capacity) {
        memcpy((char *)array->items + array->count * size, item, size);
    }
    array->count++;
}

/* `axis` is the normal, or its opposite. */
static void add_contact(const finder *finder, const uint32_t v[4], const double weights[4],
                        sv_vec3 axis) {
    const sv_sheet *sheet = finder->search->sheet;
    double distance = vec3_dot(weighted_sum(sheet->position, v, weights), axis);
    if (fabs(distance) > REACH) {
        return;
    }
    double gap = THICKNESS;
    for (int i = 0; i < 4; i++) {
        gap = smaller(gap, sheet->traits[v[i]].size / 3);
    }
    double least_gap = smaller(gap / 2, fabs(distance) + LARGEST_JOLT);
    sv_contact contact =
        contact_of(v, weights, vec3_scale(axis, distance < 0 ? -1 : 1), gap, least_gap);
    note(&finder->findings->contacts, &contact, sizeof contact);
}

static void try_vertex(const finder *finder, uint32_t vertex, const facet *face) {
    const uint32_t *v = face->triangle.v;
    double w[3];
    if (!triangle_has(face->triangle, vertex) &&
        project_on_triangle(finder->search->sheet->position[vertex], &face->corners, w) &&
        smaller(w[0], smaller(w[1], w[2])) >= -OVERHANG) {
        add_contact(finder, (uint32_t[]){vertex, v[0], v[1], v[2]},
                    (double[]){1, -w[0], -w[1], -w[2]}, face->normal);
    }
}

static void try_edges(const finder *finder, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    if (a == c || a == d || b == c || b == d) {
        return;
    }
    const sv_vec3 *position = finder->search->sheet->position;
    sv_vec3 first = vec3_sub(position[b], position[a]);
    sv_vec3 second = vec3_sub(position[d], position[c]);
    sv_vec3 offset = vec3_sub(position[c], position[a]);
    double ff = vec3_dot(first, first);
    double fs = vec3_dot(first, second);
    double ss = vec3_dot(second, second);
    double determinant = ff * ss - fs * fs;
    double s = ss * vec3_dot(offset, first) - fs * vec3_dot(offset, second);
    double t = fs * vec3_dot(offset, first) - ff * vec3_dot(offset, second);
    if (smaller(s, t) < 0 || larger(s, t) > determinant || determinant <= 1e-3 * ff * ss) {
        return;
    }
    s /= determinant;
    t /= determinant;
    add_contact(finder, (uint32_t[]){a, b, c, d}, (double[]){1 - s, s, t - 1, -t},
                direction_of(vec3_cross(first, second)));
}

static bool edge_crosses(const facet *own, uint32_t corner, const facet *other, double *share) {
    uint32_t next = (corner + 1) % 3;
    return owns_edge(own, corner) && !triangle_has(other->triangle, own->triangle.v[corner]) &&
           !triangle_has(other->triangle, own->triangle.v[next]) &&
           segment_crosses(own->corners.at[corner], own->corners.at[next], &other->corners, share);
}

static void try_against_face(const finder *finder, const facet *own, const facet *other) {
    for (uint32_t corner = 0; corner < 3; corner++) {
        sv_crossing crossing = {own->index, corner, other->index, 0};
        if (owns_corner(own, corner)) {
            try_vertex(finder, own->triangle.v[corner], other);
        }
        if (edge_crosses(own, corner, other, &crossing.share)) {
            note(&finder->findings->crossings, &crossing, sizeof crossing);
        }
    }
}

static bool lie_apart(const sv_corners *a, const sv_corners *b, sv_vec3 axis) {
    double a0 = vec3_dot(a->at[0], axis);
    double a1 = vec3_dot(a->at[1], axis);
    double a2 = vec3_dot(a->at[2], axis);
    double b0 = vec3_dot(b->at[0], axis);
    double b1 = vec3_dot(b->at[1], axis);
    double b2 = vec3_dot(b->at[2], axis);
    double gap = larger(smaller(b0, smaller(b1, b2)) - larger(a0, larger(a1, a2)),
                        smaller(a0, smaller(a1, a2)) - larger(b0, larger(b1, b2)));
    return gap > 0 && gap * gap > REACH * REACH * vec3_dot(axis, axis);
}

static bool may_touch(const facet *a, const facet *b) {
    const uint32_t *v = b->triangle.v;
    if (triangle_has(a->triangle, v[0]) || triangle_has(a->triangle, v[1]) ||
        triangle_has(a->triangle, v[2])) {
        return vec3_dot(a->normal, b->normal) < SMOOTH_COSINE;
    }
    sv_vec3 between = vec3_sub(centre_of(&b->corners), centre_of(&a->corners));
    return !lie_apart(&a->corners, &b->corners, between) &&
           !lie_apart(&a->corners, &b->corners, a->normal);
}

static void try_pair(const finder *finder, const facet *a, const facet *b) {
    if (!may_touch(a, b)) {
        return;
    }
    try_against_face(finder, a, b);
    try_against_face(finder, b, a);
    const uint32_t *of_a = a->triangle.v;
    const uint32_t *of_b = b->triangle.v;
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < 3 && owns_edge(a, i); j++) {
            if (owns_edge(b, j)) {
                try_edges(finder, of_a[i], of_a[(i + 1) % 3], of_b[j], of_b[(j + 1) % 3]);
            }
        }
    }
}

/* Two leaves */

/* The triangles of `other` whose boxes overlap that of one triangle, and that come after it. */
LANES_INLINE unsigned lanes_near(const sv_box_tree *tree, uint32_t leaf, unsigned lane,
                                 uint32_t other) {
    const sv_boxes *own = &tree->nodes[leaf];
    unsigned bits = boxes_overlapping(&tree->nodes[other], x4_of(x4_lane(&own->min, lane)),
                                      x4_of(x4_lane(&own->max, lane)));
    return leaf == other ? bits & ~1U << lane : bits;
}

/* Most pairs end here. */
LANES_INLINE unsigned lanes_side_by_side(const sv_facets *own, unsigned lane,
                                         const sv_facets *others) {
    sv_vec3x4 span = x4_sub(others->centre, x4_of(x4_lane(&own->centre, lane)));
    sv_vec3x4 rest = x4_sub(others->rest_centre, x4_of(x4_lane(&own->rest_centre, lane)));
    sv_lanes cosine = x4_dot(others->normal, x4_of(x4_lane(&own->normal, lane)));
    return lanes_bits((others->panel == own->panel[lane]) & (cosine > SMOOTH_COSINE) &
                      (x4_dot(span, span) > SMOOTH_SPREAD * x4_dot(rest, rest)));
}

static bool try_leaves(void *context, uint32_t leaf, uint32_t other) {
    finder *finder = context;
    const sv_contact_search *search = finder->search;
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned bits = lanes_near(&search->tree, leaf, lane, other) &
                        ~lanes_side_by_side(&search->facets[leaf], lane, &search->facets[other]);
        if (bits == 0) {
            continue;
        }
        facet own = facet_at(search, leaf, lane);
        while (bits != 0) {
            facet second = facet_at(search, other, take_lane(&bits));
            try_pair(finder, &own, &second);
            finder->pairs_left -= finder->pairs_left > 0;
        }
    }
    finder->pairs_left -= finder->pairs_left > 0;
    return finder->pairs_left > 0;
}

/* The search */

static void fit_leaves(void *context, uint32_t task) {
    sv_contact_search *search = context;
    const sv_sheet *sheet = search->sheet;
    uint32_t end = share_start(count_leaves(search), MOST_TASKS, task + 1);
    for (uint32_t leaf = share_start(count_leaves(search), MOST_TASKS, task); leaf < end; leaf++) {
        sv_lanes points[3][LANES] = {0};
        for (unsigned lane = 0; lane < LANES && LANES * leaf + lane < sheet->triangle_count;
             lane++) {
            const uint32_t *v = sheet->triangles[search->tree.order[LANES * leaf + lane]].v;
            for (int corner = 0; corner < 3; corner++) {
                points[corner][lane] = single_of(sheet->position[v[corner]]);
            }
        }
        sv_vec3x4 a = x4_load(points[0]);
        sv_vec3x4 b = x4_load(points[1]);
        sv_vec3x4 c = x4_load(points[2]);
        sv_vec3x4 area = x4_cross(x4_sub(b, a), x4_sub(c, a));
        search->facets[leaf].normal = x4_scale(area, search->facets[leaf].facing / x4_length(area));
        search->facets[leaf].centre = x4_scale(x4_add(x4_add(a, b), c), lanes_of(1.0F / 3));
        sv_box_tree_fit_leaf(&search->tree, leaf, REACH / 2);
    }
    search->findings[task].is_complete = false;
}

static void find_pairs(void *context, uint32_t task) {
    sv_contact_search *search = context;
    sv_findings *findings = &search->findings[task];
    if (findings->is_complete) {
        return;
    }
    uint32_t leaf = share_start(count_leaves(search), MOST_TASKS, task);
    uint32_t end = share_start(count_leaves(search), MOST_TASKS, task + 1);
    finder finder = {search, findings, (uint64_t)MOST_PAIRS_PER_TRIANGLE * LANES * (end - leaf)};
    findings->contacts.count = 0;
    findings->crossings.count = 0;
    while (leaf < end && sv_box_tree_visit_near(&search->tree, leaf, try_leaves, &finder)) {
        leaf++;
    }
    findings->is_complete = findings->contacts.count <= findings->contacts.capacity &&
                            findings->crossings.count <= findings->crossings.capacity;
}

/* With room to spare, since the next search will find about as many. */
static bool make_room(sv_array *array, size_t count, size_t size) {
    return count <= array->capacity || array_reserve(array, 2 * count, size);
}

static bool append(sv_array *all, const sv_array *more, size_t size) {
    if (!make_room(all, all->count + more->count, size)) {
        return false;
    }
    if (more->count > 0) {
        memcpy((char *)all->items + all->count * size, more->items, more->count * size);
        all->count += more->count;
    }
    return true;
}

static bool find_all_pairs(sv_contact_search *search, sv_team *team) {
    for (bool is_complete = false; !is_complete;) {
        sv_team_run(team, MOST_TASKS, find_pairs, search);
        is_complete = true;
        for (sv_findings *part = search->findings; part < search->findings + MOST_TASKS; part++) {
            is_complete = is_complete && part->is_complete;
            if (!make_room(&part->contacts, part->contacts.count, sizeof(sv_contact)) ||
                !make_room(&part->crossings, part->crossings.count, sizeof(sv_crossing))) {
                return false;
            }
        }
    }
    return true;
}

bool sv_contact_search_run(sv_contact_search *search, sv_team *team) {
    sv_team_run(team, MOST_TASKS, fit_leaves, search);
    sv_box_tree_fit_branches(&search->tree);
    bool has_memory = find_all_pairs(search, team);
    search->contacts.count = 0;
    search->crossings.count = 0;
    for (int i = 0; has_memory && i < MOST_TASKS; i++) {
        has_memory =
            append(&search->contacts, &search->findings[i].contacts, sizeof(sv_contact)) &&
            append(&search->crossings, &search->findings[i].crossings, sizeof(sv_crossing));
    }
    return has_memory &&
           (search->crossings.count == 0 || sv_tangles_undo(&search->tangles, search->sheet,
                                                            &search->crossings, &search->contacts));
}

/* Counting */

typedef struct counter {
    const sv_contact_search *search;
    sv_job *job;
    uint32_t crossings;
} counter;

static bool count_in_leaves(void *context, uint32_t leaf, uint32_t other) {
    counter *counter = context;
    for (unsigned lane = 0; lane < LANES; lane++) {
        for (unsigned bits = lanes_near(&counter->search->tree, leaf, lane, other); bits != 0;) {
            facet a = facet_at(counter->search, leaf, lane);
            facet b = facet_at(counter->search, other, take_lane(&bits));
            for (uint32_t corner = 0; corner < 3; corner++) {
                double share;
                counter->crossings += edge_crosses(&a, corner, &b, &share);
                counter->crossings += edge_crosses(&b, corner, &a, &share);
            }
        }
    }
    return job_advance(counter->job, LANES);
}

bool sv_contact_search_count_crossings(sv_contact_search *search, sv_job *job, uint32_t *count) {
    for (uint32_t leaf = 0; leaf < count_leaves(search); leaf++) {
        sv_box_tree_fit_leaf(&search->tree, leaf, 0);
    }
    sv_box_tree_fit_branches(&search->tree);
    counter counter = {search, job, 0};
    for (uint32_t leaf = 0; leaf < count_leaves(search) && job_continues(job); leaf++) {
        sv_box_tree_visit_near(&search->tree, leaf, count_in_leaves, &counter);
    }
    *count = counter.crossings;
    return job_continues(job);
}
