/* Every few steps, a search finds the vertices near triangles and the edges near edges. Each pair
 * becomes a plane constraint that keeps the two on their present sides, and is cheap to enforce.
 *
 * That alone would preserve a tangle. So wherever an edge passes through a triangle, contacts are
 * dropped, and the two layers are moved so as to shorten the line along which they intersect
 * (Volino and Magnenat-Thalmann, "Resolving Surface Collisions through Intersection Contour
 * Minimization"). */
#include "geometry/drape/solver/self_contact.h"

#include "geometry/base/sets.h"

/* In metres. */
static const double THICKNESS = 0.003;
static const double REACH = 0.008;
static const double STALE_DISTANCE = 0.004; /* that a particle moves before the next search */
static const double RETREAT = 0.002;        /* of a crossing, between two searches */

static const double FRICTION = 0.2;
static const double SEPARATION_SPEED = 0.3; /* metres a second, for layers that are too close */

/* A vertex that projects this far outside a triangle, in its weights, may soon be over it. */
static const double OVERHANG = 0.1;

/* Ends a search in cloth that has collapsed into a knot, where all pairs are close. */
enum {
    MOST_PAIRS_PER_TRIANGLE = 200
};

typedef struct search {
    sv_self_contact *self;
    sv_job *job;
    uint64_t pairs;
    uint32_t crossings;
    bool has_failed;
} search;

bool sv_self_contact_prepare(sv_self_contact *self, sv_sheet *sheet, sv_pool *pool) {
    self->sheet = sheet;
    self->owned = pool_take(pool, sheet->triangle_count, sizeof *self->owned);
    self->normals = pool_take(pool, sheet->triangle_count, sizeof *self->normals);
    self->layers = pool_take(pool, sheet->count, sizeof *self->layers);
    self->retreats = pool_take(pool, sheet->count, sizeof *self->retreats);
    self->searched_at = pool_take(pool, sheet->count, sizeof *self->searched_at);
    bool *has_owner = pool_take(pool, sheet->count, sizeof *has_owner);
    if (pool->has_failed) {
        return false;
    }
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        for (int i = 0; i < 3; i++) {
            uint32_t vertex = sheet->triangles[t].v[i];
            self->owned[t] |= (has_owner[vertex] ? 0 : 1) << i;
            self->owned[t] |= (t < sheet->neighbours[t].v[i] ? 8 : 0) << i;
            has_owner[vertex] = true;
        }
    }
    self->tree = (sv_box_tree){.points = sheet->position,
                               .triangles = sheet->triangles,
                               .triangle_count = sheet->triangle_count};
    return sv_box_tree_build(&self->tree, pool, NULL);
}

void sv_self_contact_free(sv_self_contact *self) {
    free(self->contacts.items);
    free(self->crossings.items);
}

static bool owns_corner(const sv_self_contact *self, uint32_t triangle, int corner) {
    return (self->owned[triangle] & 1 << corner) != 0;
}

static bool owns_edge(const sv_self_contact *self, uint32_t triangle, int corner) {
    return (self->owned[triangle] & 8 << corner) != 0;
}

static sv_vec3 weighted_sum(const sv_contact *contact, const sv_vec3 *points) {
    sv_vec3 sum = vec3_scale(points[contact->v[0]], contact->weights[0]);
    for (int i = 1; i < 4; i++) {
        sum = moved(sum, points[contact->v[i]], contact->weights[i]);
    }
    return sum;
}

static double mobility_of(const sv_contact *contact) {
    const double *w = contact->weights;
    return 1 / (w[0] * w[0] + w[1] * w[1] + w[2] * w[2] + w[3] * w[3]);
}

/* Contacts */

/* `axis` is the normal, or its opposite. */
static void add_contact(search *search, sv_contact contact, sv_vec3 axis) {
    const sv_sheet *sheet = search->self->sheet;
    double distance = vec3_dot(weighted_sum(&contact, sheet->position), axis);
    if (fabs(distance) > REACH) {
        return;
    }
    contact.normal = vec3_scale(axis, distance < 0 ? -1 : 1);
    contact.mobility = mobility_of(&contact);
    contact.gap = THICKNESS;
    for (int i = 0; i < 4; i++) {
        contact.gap = smaller(contact.gap, sheet->traits[contact.v[i]].size / 3);
    }
    search->has_failed |= !array_push(&search->self->contacts, &contact, sizeof contact);
}

static void try_vertex(search *search, uint32_t vertex, uint32_t triangle) {
    const sv_sheet *sheet = search->self->sheet;
    sv_triangle face = sheet->triangles[triangle];
    sv_corners corners = corners_of(sheet->position, face);
    double w[3];
    if (triangle_has(face, vertex) || !project_on_triangle(sheet->position[vertex], &corners, w) ||
        smaller(w[0], smaller(w[1], w[2])) < -OVERHANG) {
        return;
    }
    sv_contact contact = {.v = {vertex, face.v[0], face.v[1], face.v[2]},
                          .weights = {1, -w[0], -w[1], -w[2]}};
    add_contact(search, contact, search->self->normals[triangle]);
}

static void try_edges(search *search, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    if (a == c || a == d || b == c || b == d) {
        return;
    }
    const sv_vec3 *position = search->self->sheet->position;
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
    sv_contact contact = {.v = {a, b, c, d}, .weights = {1 - s, s, t - 1, -t}};
    add_contact(search, contact, direction_of(vec3_cross(first, second)));
}

/* Crossings */

static bool edge_crosses(const sv_self_contact *self, uint32_t triangle, int corner, uint32_t other,
                         double *share) {
    const sv_sheet *sheet = self->sheet;
    uint32_t a = sheet->triangles[triangle].v[corner];
    uint32_t b = sheet->triangles[triangle].v[(corner + 1) % 3];
    sv_triangle face = sheet->triangles[other];
    if (!owns_edge(self, triangle, corner) || triangle_has(face, a) || triangle_has(face, b)) {
        return false;
    }
    sv_corners corners = corners_of(sheet->position, face);
    return segment_crosses(sheet->position[a], sheet->position[b], &corners, share);
}

/* The way to move an edge, at `point`, that shortens the intersection of one of its triangles with
 * the plane of `normal`. */
static sv_vec3 shortening_of(const sv_self_contact *self, uint32_t triangle, sv_vec3 point,
                             sv_vec3 edge, sv_vec3 normal) {
    if (triangle == SV_NONE) {
        return (sv_vec3){0};
    }
    sv_corners corners = corners_of(self->sheet->position, self->sheet->triangles[triangle]);
    sv_vec3 inward = rejection_of(vec3_sub(centre_of(&corners), point), edge);
    sv_vec3 line = direction_of(vec3_cross(normal, self->normals[triangle]));
    line = vec3_scale(line, vec3_dot(line, inward) < 0 ? -1 : 1);
    double steepness = vec3_dot(edge, normal);
    steepness = steepness < 0 ? smaller(steepness, -0.05) : larger(steepness, 0.05);
    return moved(line, normal, -vec3_dot(edge, line) / steepness);
}

static void add_crossing(search *search, uint32_t triangle, int corner, uint32_t other,
                         double share) {
    sv_self_contact *self = search->self;
    const sv_sheet *sheet = self->sheet;
    uint32_t a = sheet->triangles[triangle].v[corner];
    uint32_t b = sheet->triangles[triangle].v[(corner + 1) % 3];
    sv_triangle face = sheet->triangles[other];
    sv_corners corners = corners_of(sheet->position, face);
    sv_vec3 point = vec3_lerp(sheet->position[a], sheet->position[b], share);
    double w[3] = {1, 1, 1};
    project_on_triangle(point, &corners, w);
    int far = w[0] <= w[1] && w[0] <= w[2] ? 0 : w[1] <= w[2] ? 1 : 2;
    double near = w[(far + 1) % 3] + w[far] / 2;
    sv_vec3 edge = direction_of(vec3_sub(sheet->position[b], sheet->position[a]));
    uint32_t neighbour = sheet->neighbours[triangle].v[corner];
    sv_crossing crossing = {
        .contact.v = {a, b, face.v[(far + 1) % 3], face.v[(far + 2) % 3]},
        .contact.weights = {1 - share, share, -near, near - 1},
        .contact.normal =
            vec3_add(shortening_of(self, triangle, point, edge, self->normals[other]),
                     shortening_of(self, neighbour, point, edge, self->normals[other])),
        .third = face.v[far],
    };
    search->has_failed |= !array_push(&self->crossings, &crossing, sizeof crossing);
}

static void join_layer(uint32_t *layers, uint32_t a, uint32_t b) {
    layers[a] = layers[a] == SV_NONE ? a : layers[a];
    layers[b] = layers[b] == SV_NONE ? b : layers[b];
    sets_join(layers, a, b);
}

/* Sums the crossings' directions over each layer, so that a whole intersection moves one way. */
static void find_retreats(sv_self_contact *self) {
    const sv_crossing *crossings = self->crossings.items;
    memset(self->layers, 0xFF, self->sheet->count * sizeof *self->layers);
    memset(self->retreats, 0, self->sheet->count * sizeof *self->retreats);
    for (size_t i = 0; i < self->crossings.count; i++) {
        const uint32_t *v = crossings[i].contact.v;
        join_layer(self->layers, v[0], v[1]);
        join_layer(self->layers, v[2], v[3]);
        join_layer(self->layers, v[2], crossings[i].third);
    }
    sets_flatten(self->layers, self->sheet->count);
    for (size_t i = 0; i < self->crossings.count; i++) {
        const sv_contact *contact = &crossings[i].contact;
        sv_vec3 *of_edge = &self->retreats[self->layers[contact->v[0]]];
        sv_vec3 *of_face = &self->retreats[self->layers[contact->v[2]]];
        *of_edge = vec3_add(*of_edge, contact->normal);
        *of_face = vec3_sub(*of_face, contact->normal);
    }
}

static void drop_tangled_contacts(sv_self_contact *self) {
    sv_contact *contacts = self->contacts.items;
    size_t kept = 0;
    for (size_t i = 0; i < self->contacts.count; i++) {
        bool is_tangled[2] = {false, false};
        for (int end = 0; end < 4; end++) {
            is_tangled[contacts[i].weights[end] > 0] |= self->layers[contacts[i].v[end]] != SV_NONE;
        }
        if (!is_tangled[0] || !is_tangled[1]) {
            contacts[kept++] = contacts[i];
        }
    }
    self->contacts.count = kept;
}

static bool untangle(sv_self_contact *self) {
    find_retreats(self);
    drop_tangled_contacts(self);
    for (size_t i = 0; i < self->crossings.count; i++) {
        sv_contact contact = ((sv_crossing *)self->crossings.items)[i].contact;
        uint32_t of_edge = self->layers[contact.v[0]];
        uint32_t of_face = self->layers[contact.v[2]];
        if (of_edge != of_face) {
            contact.normal = vec3_sub(self->retreats[of_edge], self->retreats[of_face]);
        }
        contact.normal = direction_of(contact.normal);
        contact.gap =
            vec3_dot(weighted_sum(&contact, self->sheet->position), contact.normal) + RETREAT;
        contact.mobility = mobility_of(&contact);
        if (!array_push(&self->contacts, &contact, sizeof contact)) {
            return false;
        }
    }
    return true;
}

/* The search */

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

/* Most pairs are neighbours in smooth cloth, and end here. */
static bool may_touch(const sv_self_contact *self, uint32_t first, uint32_t second) {
    sv_triangle a = self->sheet->triangles[first];
    sv_triangle b = self->sheet->triangles[second];
    if (triangle_has(a, b.v[0]) || triangle_has(a, b.v[1]) || triangle_has(a, b.v[2])) {
        return vec3_dot(self->normals[first], self->normals[second]) < 0.2;
    }
    sv_corners of_a = corners_of(self->sheet->position, a);
    sv_corners of_b = corners_of(self->sheet->position, b);
    return !lie_apart(&of_a, &of_b, vec3_sub(centre_of(&of_b), centre_of(&of_a))) &&
           !lie_apart(&of_a, &of_b, self->normals[first]);
}

static void try_against_face(search *search, uint32_t triangle, uint32_t other) {
    for (int corner = 0; corner < 3; corner++) {
        double share;
        if (owns_corner(search->self, triangle, corner)) {
            try_vertex(search, search->self->sheet->triangles[triangle].v[corner], other);
        }
        if (edge_crosses(search->self, triangle, corner, other, &share)) {
            add_crossing(search, triangle, corner, other, share);
        }
    }
}

static bool try_pair(void *context, uint32_t first, uint32_t second) {
    search *search = context;
    const sv_self_contact *self = search->self;
    if (may_touch(self, first, second)) {
        try_against_face(search, first, second);
        try_against_face(search, second, first);
        const uint32_t *a = self->sheet->triangles[first].v;
        const uint32_t *b = self->sheet->triangles[second].v;
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3 && owns_edge(self, first, i); j++) {
                if (owns_edge(self, second, j)) {
                    try_edges(search, a[i], a[(i + 1) % 3], b[j], b[(j + 1) % 3]);
                }
            }
        }
    }
    return !search->has_failed &&
           ++search->pairs < (uint64_t)MOST_PAIRS_PER_TRIANGLE * self->sheet->triangle_count;
}

static bool contacts_are_fresh(const sv_self_contact *self) {
    double furthest = 0;
    for (uint32_t v = 0; v < self->sheet->count; v++) {
        sv_vec3 change = vec3_sub(self->sheet->position[v], self->searched_at[v]);
        furthest = larger(furthest, vec3_dot(change, change));
    }
    return self->has_searched && self->crossings.count == 0 &&
           furthest < STALE_DISTANCE * STALE_DISTANCE;
}

bool sv_self_contact_search(sv_self_contact *self, sv_job *job) {
    const sv_sheet *sheet = self->sheet;
    if (contacts_are_fresh(self)) {
        return true;
    }
    self->has_searched = true;
    memcpy(self->searched_at, sheet->position, sheet->count * sizeof *sheet->position);
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        sv_corners corners = corners_of(sheet->position, sheet->triangles[t]);
        self->normals[t] = direction_of(area_vector(&corners));
    }
    self->contacts.count = 0;
    self->crossings.count = 0;
    sv_box_tree_refit(&self->tree, REACH / 2);
    search search = {.self = self, .job = job};
    sv_box_tree_visit_pairs(&self->tree, try_pair, &search);
    return !search.has_failed && (self->crossings.count == 0 || untangle(self));
}

static bool count_pair(void *context, uint32_t first, uint32_t second) {
    search *search = context;
    for (int corner = 0; corner < 3; corner++) {
        double share;
        search->crossings += edge_crosses(search->self, first, corner, second, &share);
        search->crossings += edge_crosses(search->self, second, corner, first, &share);
    }
    return job_tick(search->job, search->pairs++);
}

bool sv_self_contact_count_crossings(sv_self_contact *self, sv_job *job, uint32_t *count) {
    sv_box_tree_refit(&self->tree, 0);
    search search = {.self = self, .job = job};
    bool is_complete = sv_box_tree_visit_pairs(&self->tree, count_pair, &search);
    *count = search.crossings;
    return is_complete;
}

void sv_self_contact_resolve(const sv_self_contact *self) {
    sv_sheet *sheet = self->sheet;
    const sv_contact *contacts = self->contacts.items;
    double gentle = SEPARATION_SPEED * sheet->time_step;
    for (size_t i = 0; i < self->contacts.count; i++) {
        const sv_contact *contact = &contacts[i];
        sv_vec3 span = weighted_sum(contact, sheet->position);
        double depth = contact->gap - vec3_dot(span, contact->normal);
        if (depth <= 0) {
            continue;
        }
        sv_vec3 stride = vec3_sub(span, weighted_sum(contact, sheet->previous));
        double push = clamped(gentle - vec3_dot(stride, contact->normal), 0, depth);
        sv_vec3 slide = rejection_of(stride, contact->normal);
        double undone = smaller(FRICTION * push / (length_of(slide) + 1e-30), 1);
        sv_vec3 change = moved(vec3_scale(contact->normal, push), slide, -undone);
        for (int end = 0; end < 4; end++) {
            sv_vec3 *point = &sheet->position[contact->v[end]];
            *point = moved(*point, change, contact->weights[end] * contact->mobility);
        }
    }
}
