/* Delaunay refinement, after Ruppert, "A Delaunay refinement algorithm for quality 2-dimensional
 * mesh generation" (1995): a triangle that is too large or too thin gets a new vertex inside its
 * circumcircle, unless that would crowd a boundary edge, which is then split instead.
 *
 * Cloth wants even triangles, so the first vertices are moved to the nearest point of a lattice of
 * equilateral triangles. Only a band along the boundary is left to be filled, smoothed and refined.
 *
 * It always ends. A boundary edge is split only if it is long, or twice as long as a neighbour, so
 * there are finitely many splits. Any other new vertex is no nearer to the rest than two of them
 * already are to each other, or than a fixed share of the spacing. */
#include "geometry/outline/refine.h"

#include "geometry/outline/predicates.h"
#include "geometry/outline/smooth.h"

/* Lengths, in spacings. */
#define LATTICE_ROW_HEIGHT 0.8660254037844386
#define LATTICE_CLEARANCE 0.65
#define LONGEST_INNER_EDGE 1.5
#define LONGEST_KEPT_EDGE 1.99
#define SHORTEST_SPLIT_EDGE 0.25

/* A right triangle whose legs have this ratio has an angle of 20 degrees. */
#define MUCH_SHORTER 2.75

typedef struct refiner {
    sv_triangulation *mesh;
    double spacing;
    bool keeps_boundary;
    double squared_sine;      /* of the smallest angle allowed */
    double off_centre_height; /* over an edge of length 1 */
    sv_array pending;         /* uint32_t: triangles to look at */
} refiner;

typedef struct triangle_shape {
    uint32_t shortest_edge;
    double shortest, longest_inner; /* squared lengths */
    bool is_large, is_thin;
} triangle_shape;

typedef bool triangle_step(refiner *work, uint32_t triangle);

static double square(double value) {
    return value * value;
}

/* A Taylor series for angles up to 30 degrees, because libm's last digit varies by machine. */
static double sine_of_degrees(double degrees) {
    double angle = degrees * (3.141592653589793 / 180);
    double term = angle, sum = 0;
    for (int power = 1; power < 15; power += 2) {
        sum += term;
        term *= -angle * angle / ((power + 1) * (power + 2));
    }
    return sum;
}

static bool exceeds_spacings(const refiner *work, double squared_length, double spacings) {
    return squared_length > square(spacings * work->spacing);
}

/* Fills the cavity, if it can be filled, and queues the new triangles. */
static bool insert_vertex(refiner *work) {
    sv_triangulation *mesh = work->mesh;
    const sv_cavity *cavity = &mesh->cavity;
    if (!cavity->can_be_filled) {
        return true;
    }
    bool ok = sv_triangulation_add_vertex(mesh, cavity->point, cavity->splits_boundary) &&
              sv_cavity_fill(mesh, (uint32_t)mesh->vertices.count - 1);
    const uint32_t *fan = cavity->triangles.items;
    for (size_t i = 0; ok && i < cavity->triangles.count; i++) {
        ok = push_index(&work->pending, fan[i]);
    }
    return ok;
}

/* Takes the step on every triangle, and on those that it makes. Newest first stays in the cache. */
static bool visit_triangles(refiner *work, triangle_step *step) {
    bool ok = true;
    for (uint32_t t = (uint32_t)work->mesh->triangles.count; ok && t-- > 0;) {
        ok = step(work, t) && job_tick(work->mesh->job, t);
        while (ok && work->pending.count > 0) {
            ok = step(work, pop_index(&work->pending));
        }
    }
    return ok;
}

static bool split_edge(refiner *work, uint32_t edge, double share) {
    sv_triangulation *mesh = work->mesh;
    sv_vec2 point = point_along(start_point(mesh, edge), end_point(mesh, edge), share);
    return sv_cavity_find_on_boundary(mesh, edge, point) && insert_vertex(work);
}

/* Splits near the middle, at a place that leads to equal parts of about one spacing. */
static bool split_long_boundary_edge(refiner *work, uint32_t triangle) {
    double longest = work->keeps_boundary ? LONGEST_KEPT_EDGE : LONGEST_INNER_EDGE;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        double length = squared_edge_length(work->mesh, edge);
        if (twin_of(work->mesh, edge) == NO_INDEX && exceeds_spacings(work, length, longest)) {
            double parts = fmax(2, round(sqrt(length) / work->spacing));
            return split_edge(work, edge, floor(parts / 2) / parts);
        }
    }
    return true;
}

/* How far the circumcentre is from the middle of the edge from `a` to `b`, in lengths of it. */
static double circumcentre_height(sv_vec2 a, sv_vec2 b, sv_vec2 apex) {
    return dot_at(apex, a, b) / (2 * cross_at(apex, a, b));
}

static sv_vec2 point_on_bisector(sv_vec2 a, sv_vec2 b, double height) {
    return (sv_vec2){(a.x + b.x) / 2 - (b.y - a.y) * height,
                     (a.y + b.y) / 2 + (b.x - a.x) * height};
}

/* False for a point so far away that only a triangle without area can have given it. */
static bool is_in_range(sv_vec2 point) {
    return fabs(point.x) < 1e15 && fabs(point.y) < 1e15;
}

/* A boundary edge of the cavity that its point sees under an obtuse angle whose cosine has at least
 * this square, or NO_INDEX. */
static uint32_t encroached_edge(const sv_triangulation *mesh, double squared_cosine) {
    const sv_rim_edge *rim = mesh->cavity.rim.items;
    sv_vec2 point = mesh->cavity.point;
    for (size_t i = 0; i < mesh->cavity.rim.count; i++) {
        if (rim[i].twin != NO_INDEX) {
            continue;
        }
        sv_vec2 a = start_point(mesh, rim[i].edge), b = end_point(mesh, rim[i].edge);
        double dot = dot_at(point, a, b);
        double lengths = squared_distance(point, a) * squared_distance(point, b);
        if (dot < 0 && square(dot) >= squared_cosine * lengths) {
            return rim[i].edge;
        }
    }
    return NO_INDEX;
}

static int64_t nearest_integer(double value) {
    return (int64_t)(value + copysign(0.5, value));
}

/* The nearest point in the nearest row. It is shifted by up to a millionth of the spacing, since
 * points on common circles would need the slow, exact predicates. */
static sv_vec2 lattice_point_near(sv_vec2 point, double spacing) {
    int64_t row = nearest_integer(point.y / (spacing * LATTICE_ROW_HEIGHT));
    double indent = row % 2 == 0 ? 0 : 0.5;
    int64_t column = nearest_integer(point.x / spacing - indent);
    uint64_t hash = ((uint64_t)row << 32 ^ (uint64_t)column) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    double shift_x = (double)(hash >> 48) * 0x1p-36;
    double shift_y = (double)(hash >> 32 & 0xffff) * 0x1p-36;
    return (sv_vec2){((double)column + indent + shift_x) * spacing,
                     ((double)row * LATTICE_ROW_HEIGHT + shift_y) * spacing};
}

static bool insert_lattice_point(refiner *work, uint32_t triangle) {
    sv_triangulation *mesh = work->mesh;
    sv_vec2 a = start_point(mesh, 3 * triangle), b = start_point(mesh, 3 * triangle + 1);
    sv_vec2 c = start_point(mesh, 3 * triangle + 2);
    sv_vec2 centre = point_on_bisector(a, b, circumcentre_height(a, b, c));
    if (!exceeds_spacings(work, squared_distance(centre, a), LATTICE_CLEARANCE) ||
        !is_in_range(centre)) {
        return true;
    }
    sv_vec2 point = lattice_point_near(centre, work->spacing);
    if (in_circle(a, b, c, point) <= 0) {
        return true;
    }
    uint32_t blocking_edge;
    uint32_t holder = sv_triangulation_locate(mesh, triangle, point, &blocking_edge);
    if (holder == NO_INDEX) {
        return true;
    }
    if (!sv_cavity_find(mesh, holder, point)) {
        return false;
    }
    bool has_room =
        exceeds_spacings(work, mesh->cavity.nearest_squared_distance, LATTICE_CLEARANCE) &&
        encroached_edge(mesh, 0) == NO_INDEX;
    return !has_room || insert_vertex(work);
}

/* The squared length of the shorter of the two boundary edges that adjoin this one. */
static double shorter_neighbour(const sv_triangulation *mesh, uint32_t edge) {
    uint32_t after = boundary_edge_leaving(mesh, next_edge(edge));
    uint32_t before = boundary_edge_arriving(mesh, edge);
    return fmin(squared_edge_length(mesh, after), squared_edge_length(mesh, before));
}

static bool may_split(const refiner *work, uint32_t edge, triangle_shape to_replace) {
    double length = squared_edge_length(work->mesh, edge);
    bool is_needed = length > square(MUCH_SHORTER) * to_replace.shortest ||
                     exceeds_spacings(work, to_replace.longest_inner, LONGEST_KEPT_EDGE);
    if (work->keeps_boundary && !is_needed) {
        return false;
    }
    return exceeds_spacings(work, length, SHORTEST_SPLIT_EDGE) ||
           length >= square(2) * shorter_neighbour(work->mesh, edge);
}

/* Replaces a triangle by inserting a point on the bisector of its shortest edge, at most as high as
 * the circumcentre, or by splitting the boundary edge in the way. */
static bool replace_triangle(refiner *work, triangle_shape shape) {
    uint32_t shortest = shape.shortest_edge;
    double max_height = shape.is_large ? INFINITY : work->off_centre_height;
    sv_triangulation *mesh = work->mesh;
    sv_vec2 a = start_point(mesh, shortest), b = end_point(mesh, shortest);
    sv_vec2 apex = apex_point(mesh, shortest);
    sv_vec2 point =
        point_on_bisector(a, b, fmin(fabs(circumcentre_height(a, b, apex)), max_height));
    if (!is_in_range(point) || in_circle(a, b, apex, point) <= 0) {
        return true;
    }
    uint32_t in_the_way = NO_INDEX;
    uint32_t holder = sv_triangulation_locate(mesh, shortest / 3, point, &in_the_way);
    if (holder != NO_INDEX) {
        if (!sv_cavity_find(mesh, holder, point)) {
            return false;
        }
        /* A triangle with a larger angle than 180 degrees less twice the minimum is too thin. */
        in_the_way = encroached_edge(mesh, square(1 - 2 * work->squared_sine));
        if (in_the_way == NO_INDEX) {
            return insert_vertex(work);
        }
    }
    if (!may_split(work, in_the_way, shape)) {
        return true;
    }
    /* The triangle may outlast the split, and then needs another turn. */
    return split_edge(work, in_the_way, 0.5) &&
           (!mesh->cavity.can_be_filled || push_index(&work->pending, shortest / 3));
}

static triangle_shape shape_of(const refiner *work, uint32_t triangle) {
    const sv_triangulation *mesh = work->mesh;
    triangle_shape shape = {.shortest = INFINITY};
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        double length = squared_edge_length(mesh, edge);
        if (length < shape.shortest) {
            shape.shortest = length;
            shape.shortest_edge = edge;
        }
        if (length > shape.longest_inner && twin_of(mesh, edge) != NO_INDEX) {
            shape.longest_inner = length;
        }
    }
    shape.is_large = exceeds_spacings(work, shape.longest_inner, LONGEST_INNER_EDGE);
    uint32_t edge = shape.shortest_edge;
    sv_vec2 a = start_point(mesh, edge), b = end_point(mesh, edge), apex = apex_point(mesh, edge);
    double legs = squared_distance(apex, a) * squared_distance(apex, b);
    bool is_tip = twin_of(mesh, next_edge(edge)) == NO_INDEX &&
                  twin_of(mesh, previous_edge(edge)) == NO_INDEX;
    shape.is_thin = !is_tip && square(cross_at(apex, a, b)) < work->squared_sine * legs;
    return shape;
}

static bool replace_if_large(refiner *work, uint32_t triangle) {
    triangle_shape shape = shape_of(work, triangle);
    return !shape.is_large || replace_triangle(work, shape);
}

static bool replace_if_large_or_thin(refiner *work, uint32_t triangle) {
    triangle_shape shape = shape_of(work, triangle);
    return !(shape.is_large || shape.is_thin) || replace_triangle(work, shape);
}

bool sv_refine(sv_triangulation *mesh, sv_mesh_quality quality) {
    refiner work = {.mesh = mesh,
                    .spacing = quality.spacing,
                    .keeps_boundary = quality.keeps_boundary,
                    .squared_sine = square(sine_of_degrees(quality.min_angle))};
    /* Üngör's off-centre (2004) makes a triangle on the shortest edge that is just good enough,
     * which takes fewer vertices than the circumcentre does. */
    double half_sine = sine_of_degrees(fmax(quality.min_angle, 1) / 2);
    work.off_centre_height = 0.95 * sqrt(1 - square(half_sine)) / (2 * half_sine);

    bool ok = visit_triangles(&work, split_long_boundary_edge) &&
              visit_triangles(&work, insert_lattice_point) &&
              visit_triangles(&work, replace_if_large) && sv_smooth(mesh, quality.spacing) &&
              visit_triangles(&work, replace_if_large_or_thin);
    free(work.pending.items);
    return ok;
}
