/* Points are inserted as Bowyer and Watson (1981) do, which lets a caller look at the cavity and
 * decide against the point. Edges are flipped as Lawson (1977) does. */
#include "geometry/outline/triangulation.h"

#include "geometry/outline/predicates.h"

void sv_triangulation_free(sv_triangulation *mesh) {
    free(mesh->vertices.items);
    free(mesh->triangles.items);
    free(mesh->unchecked.items);
    free(mesh->cavity.triangles.items);
    free(mesh->cavity.rim.items);
}

sv_status sv_triangulation_fail(const sv_triangulation *mesh, sv_error *error) {
    if (mesh->is_too_large) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "the mesh would have more than %u triangles; use a larger spacing",
                       mesh->max_triangles);
    }
    return job_fail(mesh->job, error);
}

bool sv_triangulation_add_vertex(sv_triangulation *mesh, sv_vec2 point, bool is_on_boundary) {
    sv_flat_vertex vertex = {.point = point, .edge = NO_INDEX, .is_on_boundary = is_on_boundary};
    return array_push(&mesh->vertices, &vertex, sizeof vertex);
}

static uint32_t edge_facing_away(const sv_triangulation *mesh, uint32_t triangle, sv_vec2 point) {
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        if (orientation(start_point(mesh, edge), end_point(mesh, edge), point) < 0) {
            return edge;
        }
    }
    return NO_INDEX;
}

uint32_t sv_triangulation_locate(sv_triangulation *mesh, uint32_t triangle, sv_vec2 point,
                                 uint32_t *blocking_edge) {
    for (;;) {
        uint32_t exit_edge = edge_facing_away(mesh, triangle, point);
        if (exit_edge == NO_INDEX) {
            return triangle;
        }
        if (twin_of(mesh, exit_edge) == NO_INDEX) {
            *blocking_edge = exit_edge;
            return NO_INDEX;
        }
        triangle = twin_of(mesh, exit_edge) / 3;
        /* The caller's next step notices a cancellation. */
        job_advance(mesh->job, 1);
    }
}

static void link_twins(sv_triangulation *mesh, uint32_t edge, uint32_t twin) {
    half_edge(mesh, edge)->twin = twin;
    if (twin != NO_INDEX) {
        half_edge(mesh, twin)->twin = edge;
    }
}

static void set_origin(sv_triangulation *mesh, uint32_t edge, uint32_t vertex) {
    half_edge(mesh, edge)->origin = vertex;
    flat_vertex(mesh, vertex)->edge = edge;
}

/* The half-edges before `edge` and its twin become the diagonal, and the other four the sides. */
void sv_triangulation_flip(sv_triangulation *mesh, uint32_t edge) {
    uint32_t twin = twin_of(mesh, edge);
    uint32_t before_edge = previous_edge(edge), before_twin = previous_edge(twin);
    flat_vertex(mesh, origin_of(mesh, edge))->edge = next_edge(twin);
    flat_vertex(mesh, origin_of(mesh, twin))->edge = next_edge(edge);
    set_origin(mesh, edge, origin_of(mesh, before_twin));
    set_origin(mesh, twin, origin_of(mesh, before_edge));
    link_twins(mesh, edge, twin_of(mesh, before_twin));
    link_twins(mesh, twin, twin_of(mesh, before_edge));
    link_twins(mesh, before_edge, before_twin);
}

/* An inner edge at a boundary vertex that can be flipped away from it, or NO_INDEX. The last inner
 * edge may leave a flat triangle at the vertex. */
static uint32_t removable_spoke(sv_triangulation *mesh, uint32_t leaving) {
    uint32_t spoke = next_spoke(mesh, leaving);
    bool is_last = spoke != NO_INDEX && next_spoke(mesh, spoke) == NO_INDEX;
    for (; spoke != NO_INDEX && job_advance(mesh->job, 1); spoke = next_spoke(mesh, spoke)) {
        sv_vec2 right = apex_point(mesh, twin_of(mesh, spoke)), left = apex_point(mesh, spoke);
        if (orientation(right, end_point(mesh, spoke), left) > 0 &&
            (is_last || orientation(start_point(mesh, spoke), right, left) > 0)) {
            return spoke;
        }
    }
    return NO_INDEX;
}

/* Removes the triangle of `inner_edge`, which is its only edge with a twin. */
static void remove_ear(sv_triangulation *mesh, uint32_t inner_edge) {
    uint32_t twin = twin_of(mesh, inner_edge);
    half_edge(mesh, twin)->twin = NO_INDEX;
    flat_vertex(mesh, origin_of(mesh, twin))->edge = twin;
    flat_vertex(mesh, origin_of(mesh, inner_edge))->edge = next_edge(twin);
    uint32_t triangle = inner_edge / 3, last = (uint32_t)--mesh->triangles.count;
    for (uint32_t k = 0; k < 3 && triangle != last; k++) {
        set_origin(mesh, 3 * triangle + k, origin_of(mesh, 3 * last + k));
        link_twins(mesh, 3 * triangle + k, twin_of(mesh, 3 * last + k));
    }
}

void sv_triangulation_remove_vertex(sv_triangulation *mesh, uint32_t vertex) {
    uint32_t leaving = boundary_edge_leaving(mesh, flat_vertex(mesh, vertex)->edge);
    for (uint32_t spoke; (spoke = removable_spoke(mesh, leaving)) != NO_INDEX;) {
        sv_triangulation_flip(mesh, spoke);
        leaving = boundary_edge_leaving(mesh, flat_vertex(mesh, vertex)->edge);
    }
    if (next_spoke(mesh, leaving) != NO_INDEX || twin_of(mesh, next_edge(leaving)) == NO_INDEX) {
        return;
    }
    remove_ear(mesh, next_edge(leaving));
    uint32_t last = (uint32_t)--mesh->vertices.count;
    if (last == vertex) {
        return;
    }
    *flat_vertex(mesh, vertex) = *flat_vertex(mesh, last);
    uint32_t spoke = boundary_edge_leaving(mesh, flat_vertex(mesh, vertex)->edge);
    for (; spoke != NO_INDEX; spoke = next_spoke(mesh, spoke)) {
        half_edge(mesh, spoke)->origin = vertex;
    }
}

static bool circumcircle_contains(const sv_triangulation *mesh, uint32_t triangle, sv_vec2 point) {
    uint32_t first = 3 * triangle;
    return in_circle(start_point(mesh, first), start_point(mesh, first + 1),
                     start_point(mesh, first + 2), point) > 0;
}

bool sv_triangulation_restore_delaunay(sv_triangulation *mesh) {
    sv_array *unchecked = &mesh->unchecked;
    while (unchecked->count > 0 && job_advance(mesh->job, 1)) {
        uint32_t edge = pop_index(unchecked);
        uint32_t twin = twin_of(mesh, edge);
        if (twin == NO_INDEX || !circumcircle_contains(mesh, twin / 3, apex_point(mesh, edge))) {
            continue;
        }
        sv_triangulation_flip(mesh, edge);
        if (!push_index(unchecked, edge) || !push_index(unchecked, next_edge(edge)) ||
            !push_index(unchecked, twin) || !push_index(unchecked, next_edge(twin))) {
            return false;
        }
    }
    return job_continues(mesh->job);
}

/* Adds the triangle of `edge`. Its other two edges will be checked in anticlockwise order. */
static inline bool enter_triangle(sv_triangulation *mesh, uint32_t edge) {
    return push_index(&mesh->cavity.triangles, edge / 3) &&
           push_index(&mesh->unchecked, previous_edge(edge)) &&
           push_index(&mesh->unchecked, next_edge(edge));
}

static bool add_to_rim(sv_triangulation *mesh, uint32_t edge) {
    sv_cavity *cavity = &mesh->cavity;
    sv_rim_edge rim = {edge, origin_of(mesh, edge), origin_of(mesh, next_edge(edge)),
                       twin_of(mesh, edge)};
    double distance = squared_distance(start_point(mesh, edge), cavity->point);
    if (distance < cavity->nearest_squared_distance) {
        cavity->nearest_squared_distance = distance;
        cavity->nearest_vertex = rim.from;
    }
    return array_push(&cavity->rim, &rim, sizeof rim);
}

/* The cavity's triangles form a tree, so a depth-first search meets the rim in order. */
static bool grow_cavity(sv_triangulation *mesh, uint32_t first_edge, sv_vec2 point) {
    sv_cavity *cavity = &mesh->cavity;
    cavity->point = point;
    cavity->triangles.count = cavity->rim.count = 0;
    cavity->can_be_filled = true;
    cavity->nearest_squared_distance = INFINITY;
    bool ok = enter_triangle(mesh, first_edge);
    while (ok && mesh->unchecked.count > 0) {
        uint32_t edge = pop_index(&mesh->unchecked);
        uint32_t twin = twin_of(mesh, edge);
        sv_vec2 from = start_point(mesh, edge), to = end_point(mesh, edge);
        double side = orientation(from, to, point);
        if (twin != NO_INDEX && side >= 0 &&
            in_circle(to, from, apex_point(mesh, twin), point) > 0) {
            ok = enter_triangle(mesh, twin);
        } else {
            cavity->can_be_filled &= side > 0;
            ok = add_to_rim(mesh, edge);
        }
    }
    return ok && job_advance(mesh->job, cavity->triangles.count);
}

bool sv_cavity_find(sv_triangulation *mesh, uint32_t triangle, sv_vec2 point) {
    mesh->cavity.splits_boundary = false;
    return push_index(&mesh->unchecked, 3 * triangle) && grow_cavity(mesh, 3 * triangle, point);
}

bool sv_cavity_find_on_boundary(sv_triangulation *mesh, uint32_t edge, sv_vec2 point) {
    mesh->cavity.splits_boundary = true;
    bool ok = grow_cavity(mesh, edge, point);
    /* Rounding puts the point beside the edge, and so perhaps outside a very flat triangle's
     * circumcircle. */
    mesh->cavity.can_be_filled &= circumcircle_contains(mesh, edge / 3, point);
    return ok;
}

/* Appends a triangle for the cavity to use. */
static bool add_triangle(sv_triangulation *mesh) {
    sv_array *triangles = &mesh->triangles;
    if (triangles->count >= mesh->max_triangles) {
        mesh->is_too_large = true;
        return false;
    }
    if (triangles->count == triangles->capacity) {
        size_t wanted = triangles->count + triangles->count / 2 + 16;
        wanted = wanted < mesh->max_triangles ? wanted : mesh->max_triangles;
        if (!array_reserve(triangles, wanted, sizeof(sv_half_edge[3]))) {
            return false;
        }
    }
    return push_index(&mesh->cavity.triangles, (uint32_t)triangles->count++);
}

bool sv_cavity_fill(sv_triangulation *mesh, uint32_t vertex) {
    sv_cavity *cavity = &mesh->cavity;
    size_t count = cavity->rim.count;
    while (cavity->triangles.count < count) {
        if (!add_triangle(mesh)) {
            return false;
        }
    }
    const sv_rim_edge *rim = cavity->rim.items;
    const uint32_t *fan = cavity->triangles.items;
    uint32_t last_spoke = 3 * fan[count - 1] + 1;
    uint32_t spoke_before = cavity->splits_boundary ? NO_INDEX : last_spoke;
    half_edge(mesh, last_spoke)->twin = NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        uint32_t base = 3 * fan[i];
        set_origin(mesh, base, rim[i].from);
        set_origin(mesh, base + 1, rim[i].to);
        set_origin(mesh, base + 2, vertex);
        link_twins(mesh, base, rim[i].twin);
        link_twins(mesh, base + 2, spoke_before);
        spoke_before = base + 1;
    }
    return true;
}
