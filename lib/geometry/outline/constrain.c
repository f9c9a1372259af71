/* 1. The points are inserted into a triangle that encloses them all. Those that touch become one.
 * 2. Each ring's edges are made edges of the triangulation by flips, as in Sloan, "A fast algorithm
 *    for generating constrained Delaunay triangulations" (1993). An edge that touches a vertex is
 *    led through it, so the two legs of a closed dart become the same edges.
 * 3. Winding numbers tell the inside from the outside, and show rings that cross at a vertex.
 * 4. The mesh is cut open along the rings, which parts the legs again. The outside is dropped,
 *    and so are the vertices that one leg got from the other. */
#include "geometry/outline/constrain.h"

#include "geometry/outline/predicates.h"

#define UNKNOWN_WINDING INT32_MIN

/* A ring's edge, or a part of one, with the inside on its left. */
typedef struct segment {
    uint32_t from, to;
    uint32_t point; /* the region's point that it starts at; NO_INDEX in the middle of an edge */
    uint32_t next;  /* another segment with the same `from` */
    uint32_t edge;  /* its half-edge, once all flips are done */
    bool bounds_inside;
} segment;

typedef struct point_links {
    uint32_t vertex;        /* the point itself, or one that it touches */
    uint32_t first_segment; /* that starts at this vertex */
} point_links;

typedef struct vertex_pair {
    uint32_t low, high;
} vertex_pair;

typedef struct builder {
    const sv_region *region;
    double scale;
    sv_triangulation *mesh;
    uint32_t point_count;
    point_links *links;
    sv_array segments;  /* segment */
    sv_array crossed;   /* vertex_pair: the edges in the way of a segment */
    sv_array unvisited; /* uint32_t: triangles whose neighbours need winding numbers */
    int32_t *windings;  /* of each triangle */
    const char *defect; /* what is wrong with the rings, or NULL */
    sv_vec2 defect_place;
} builder;

static uint32_t ring_start(const sv_region *region, uint32_t ring) {
    return ring == 0 ? 0 : region->ring_ends[ring - 1];
}

double sv_region_ring_area(const sv_region *region, uint32_t ring) {
    uint32_t start = ring_start(region, ring);
    double doubled = 0;
    for (uint32_t i = start + 2; i < region->ring_ends[ring]; i++) {
        doubled += cross_at(region->points[start], region->points[i - 1], region->points[i]);
    }
    return doubled / 2;
}

static sv_vec2 position(const builder *build, uint32_t vertex) {
    return flat_vertex(build->mesh, vertex)->point;
}

static bool reject(builder *build, const char *defect, sv_vec2 place) {
    build->defect = defect;
    build->defect_place = place;
    return false;
}

static bool reject_crossing(builder *build, sv_vec2 place) {
    bool has_holes = build->region->ring_count > 1;
    return reject(build,
                  has_holes ? "the outline or a hole crosses itself or another"
                            : "the outline crosses itself",
                  place);
}

/* Products of smaller coordinates could underflow in the predicates. */
static double flush_to_zero(double coordinate) {
    return fabs(coordinate) < 1e-20 ? 0 : coordinate;
}

/* Adds the region's points as vertices, and then the enclosing triangle. */
static bool add_vertices(builder *build) {
    sv_triangulation *mesh = build->mesh;
    double reach = 0;
    for (uint32_t i = 0; i < build->point_count; i++) {
        sv_vec2 given = build->region->points[i];
        sv_vec2 point = {flush_to_zero(given.x * build->scale),
                         flush_to_zero(given.y * build->scale)};
        if (!sv_triangulation_add_vertex(mesh, point, true)) {
            return false;
        }
        reach = fmax(reach, 8 * (1 + fabs(point.x) + fabs(point.y)));
        build->links[i] = (point_links){i, NO_INDEX};
    }
    const sv_vec2 corners[3] = {{-reach, -reach}, {reach, -reach}, {0, reach}};
    sv_half_edge edges[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t vertex = build->point_count + k;
        edges[k] = (sv_half_edge){vertex, NO_INDEX};
        build->links[vertex] = (point_links){vertex, NO_INDEX};
        if (!sv_triangulation_add_vertex(mesh, corners[k], true)) {
            return false;
        }
    }
    return array_push(&mesh->triangles, edges, sizeof edges);
}

static bool insert_point(builder *build, uint32_t vertex, uint32_t near_triangle) {
    sv_triangulation *mesh = build->mesh;
    sv_vec2 point = position(build, vertex);
    uint32_t blocking_edge;
    uint32_t triangle = sv_triangulation_locate(mesh, near_triangle, point, &blocking_edge);
    if (!sv_cavity_find(mesh, triangle, point)) {
        return false;
    }
    if (mesh->cavity.nearest_squared_distance > SV_TOUCHING_DISTANCE * SV_TOUCHING_DISTANCE) {
        return sv_cavity_fill(mesh, vertex);
    }
    build->links[vertex].vertex = mesh->cavity.nearest_vertex;
    flat_vertex(mesh, vertex)->point = position(build, mesh->cavity.nearest_vertex);
    return true;
}

/* Each round inserts the points halfway between those of the rounds before. That keeps cavities
 * small, and gives each walk a start nearby. */
static bool insert_points(builder *build) {
    bool ok = insert_point(build, 0, 0);
    for (uint32_t stride = 1U << 30; stride > 0; stride /= 2) {
        for (uint32_t i = stride; ok && i < build->point_count; i += 2 * stride) {
            uint32_t neighbour = build->links[i - stride].vertex;
            ok = insert_point(build, i, flat_vertex(build->mesh, neighbour)->edge / 3);
        }
    }
    return ok;
}

static int32_t count_segments(const builder *build, uint32_t from, uint32_t to) {
    const segment *segments = build->segments.items;
    int32_t count = 0;
    for (uint32_t s = build->links[from].first_segment; s != NO_INDEX; s = segments[s].next) {
        count += segments[s].to == to;
        job_advance(build->mesh->job, 1);
    }
    return count;
}

/* The edge must exist, and `from` must not be a corner of the enclosing triangle. */
static uint32_t find_edge(const sv_triangulation *mesh, uint32_t from, uint32_t to) {
    uint32_t edge = flat_vertex(mesh, from)->edge;
    while (origin_of(mesh, next_edge(edge)) != to) {
        edge = next_spoke(mesh, edge);
        job_advance(mesh->job, 1);
    }
    return edge;
}

/* Whether `point` is on the segment, and not one of its ends. */
static bool touches_segment(sv_vec2 point, sv_vec2 from, sv_vec2 to) {
    double length = squared_distance(from, to);
    double cross = cross_at(from, to, point);
    return cross * cross <= SV_TOUCHING_DISTANCE * SV_TOUCHING_DISTANCE * length &&
           squared_distance(from, point) < length && squared_distance(point, to) < length;
}

/* Looks round `from` for the way to `*to`. Returns the first edge to cross, or NO_INDEX if there is
 * none. If a neighbour is on the way, it becomes `*to`. */
static uint32_t first_crossed_edge(const builder *build, uint32_t from, uint32_t *to) {
    const sv_triangulation *mesh = build->mesh;
    sv_vec2 start = position(build, from), end = position(build, *to);
    uint32_t first = flat_vertex(mesh, from)->edge, spoke = first, crossed = NO_INDEX;
    bool is_neighbour = false;
    do {
        sv_vec2 neighbour = end_point(mesh, spoke);
        if (origin_of(mesh, next_edge(spoke)) == *to || touches_segment(neighbour, start, end)) {
            *to = origin_of(mesh, next_edge(spoke));
            end = neighbour;
            is_neighbour = true;
        } else if (orientation(start, neighbour, end) > 0 &&
                   orientation(start, apex_point(mesh, spoke), end) < 0) {
            crossed = next_edge(spoke);
        }
        spoke = next_spoke(mesh, spoke);
        job_advance(mesh->job, 1);
    } while (spoke != first);
    return is_neighbour ? NO_INDEX : crossed;
}

static vertex_pair ends_of(const sv_triangulation *mesh, uint32_t edge) {
    uint32_t a = origin_of(mesh, edge), b = origin_of(mesh, next_edge(edge));
    return a < b ? (vertex_pair){a, b} : (vertex_pair){b, a};
}

/* Lists the edges between `from` and `*to`, which becomes the first vertex on the way. */
static bool list_crossed_edges(builder *build, uint32_t from, uint32_t *to) {
    const sv_triangulation *mesh = build->mesh;
    build->crossed.count = 0;
    uint32_t edge = first_crossed_edge(build, from, to);
    while (edge != NO_INDEX && job_advance(mesh->job, 1)) {
        vertex_pair ends = ends_of(mesh, edge);
        if (!array_push(&build->crossed, &ends, sizeof ends)) {
            return false;
        }
        uint32_t entry = twin_of(mesh, edge);
        uint32_t apex = origin_of(mesh, previous_edge(entry));
        sv_vec2 start = position(build, from), end = position(build, *to);
        if (apex == *to) {
            break;
        }
        if (touches_segment(position(build, apex), start, end)) {
            *to = apex;
            build->crossed.count = 0;
            edge = first_crossed_edge(build, from, to);
        } else {
            bool is_left = orientation(start, end, position(build, apex)) > 0;
            edge = is_left ? next_edge(entry) : previous_edge(entry);
        }
    }
    return job_continues(mesh->job);
}

static bool check_no_ring_is_crossed(builder *build, sv_vec2 start, sv_vec2 end) {
    const vertex_pair *crossed = build->crossed.items;
    for (size_t i = 0; i < build->crossed.count; i++) {
        uint32_t a = crossed[i].low, b = crossed[i].high;
        if (count_segments(build, a, b) + count_segments(build, b, a) > 0) {
            double a_side = orientation(start, end, position(build, a));
            double b_side = orientation(start, end, position(build, b));
            sv_vec2 place =
                point_along(position(build, a), position(build, b), a_side / (a_side - b_side));
            return reject_crossing(build, place);
        }
    }
    return true;
}

static bool line_separates(sv_vec2 start, sv_vec2 end, sv_vec2 a, sv_vec2 b) {
    double a_side = orientation(start, end, a), b_side = orientation(start, end, b);
    return (a_side > 0 && b_side < 0) || (a_side < 0 && b_side > 0);
}

/* An edge that cannot be flipped yet, or still crosses afterwards, waits for the next round. */
static bool flip_crossed_edges(builder *build, sv_vec2 start, sv_vec2 end) {
    sv_triangulation *mesh = build->mesh;
    vertex_pair *crossed = build->crossed.items;
    while (build->crossed.count > 0 && job_advance(mesh->job, build->crossed.count)) {
        size_t waiting = 0;
        for (size_t i = 0; i < build->crossed.count; i++) {
            uint32_t edge = find_edge(mesh, crossed[i].low, crossed[i].high);
            sv_vec2 left = apex_point(mesh, edge), right = apex_point(mesh, twin_of(mesh, edge));
            if (!line_separates(left, right, start_point(mesh, edge), end_point(mesh, edge))) {
                crossed[waiting++] = crossed[i];
                continue;
            }
            sv_triangulation_flip(mesh, edge);
            if (line_separates(start, end, left, right)) {
                crossed[waiting++] = ends_of(mesh, previous_edge(edge));
            }
        }
        build->crossed.count = waiting;
    }
    return job_continues(mesh->job);
}

static bool insert_ring_edge(builder *build, uint32_t from_point, uint32_t to_point) {
    uint32_t last = build->links[to_point].vertex;
    segment part = {.from = build->links[from_point].vertex, .point = from_point};
    while (part.from != last) {
        part.to = last;
        if (!list_crossed_edges(build, part.from, &part.to)) {
            return false;
        }
        sv_vec2 start = position(build, part.from), end = position(build, part.to);
        part.next = build->links[part.from].first_segment;
        if (!check_no_ring_is_crossed(build, start, end) ||
            !flip_crossed_edges(build, start, end) ||
            !array_push(&build->segments, &part, sizeof part)) {
            return false;
        }
        build->links[part.from].first_segment = (uint32_t)build->segments.count - 1;
        part = (segment){.from = part.to, .point = NO_INDEX};
    }
    return true;
}

static bool insert_rings(builder *build) {
    const sv_region *region = build->region;
    bool ok = true;
    for (uint32_t ring = 0; ok && ring < region->ring_count; ring++) {
        bool has_inside_on_left = (sv_region_ring_area(region, ring) > 0) == (ring == 0);
        uint32_t start = ring_start(region, ring), end = region->ring_ends[ring];
        for (uint32_t i = start; ok && i < end; i++) {
            uint32_t next = i + 1 < end ? i + 1 : start;
            ok = has_inside_on_left ? insert_ring_edge(build, i, next)
                                    : insert_ring_edge(build, next, i);
        }
    }
    return ok;
}

/* Gives a winding number to the triangle beyond `edge`. */
static bool wind_across(builder *build, uint32_t edge) {
    const sv_triangulation *mesh = build->mesh;
    uint32_t twin = twin_of(mesh, edge);
    if (twin == NO_INDEX || build->windings[twin / 3] != UNKNOWN_WINDING) {
        return true;
    }
    uint32_t from = origin_of(mesh, edge), to = origin_of(mesh, twin);
    build->windings[twin / 3] = build->windings[edge / 3] + count_segments(build, to, from) -
                                count_segments(build, from, to);
    return push_index(&build->unvisited, twin / 3);
}

static bool find_windings(builder *build) {
    const sv_triangulation *mesh = build->mesh;
    build->windings = malloc(mesh->triangles.count * sizeof *build->windings);
    if (build->windings == NULL) {
        return false;
    }
    for (size_t t = 0; t < mesh->triangles.count; t++) {
        build->windings[t] = UNKNOWN_WINDING;
    }
    uint32_t outside = flat_vertex(mesh, build->point_count)->edge / 3;
    build->windings[outside] = 0;
    bool ok = push_index(&build->unvisited, outside);
    while (ok && build->unvisited.count > 0) {
        uint32_t first = 3 * pop_index(&build->unvisited);
        ok = wind_across(build, first) && wind_across(build, first + 1) &&
             wind_across(build, first + 2) && job_advance(mesh->job, 1);
    }
    return ok;
}

/* Rings that cross at a vertex leave it twice, beside a winding number other than 0 or 1. */
static bool check_windings(builder *build) {
    const sv_triangulation *mesh = build->mesh;
    const segment *segments = build->segments.items;
    for (uint32_t edge = 0; edge < 3 * mesh->triangles.count; edge++) {
        if (build->windings[edge / 3] == 0 || build->windings[edge / 3] == 1) {
            continue;
        }
        uint32_t first = build->links[origin_of(mesh, edge)].first_segment;
        if (first != NO_INDEX && segments[first].next != NO_INDEX) {
            return reject_crossing(build, start_point(mesh, edge));
        }
        reject(build, "a hole lies outside the outline or in another hole",
               start_point(mesh, edge));
    }
    return build->defect == NULL;
}

/* Gives the fan of triangles that starts at a segment a vertex of its own. */
static bool separate_fan(builder *build, const segment *start) {
    sv_triangulation *mesh = build->mesh;
    uint32_t vertex = start->point;
    if (vertex == NO_INDEX) {
        vertex = (uint32_t)mesh->vertices.count;
        if (!sv_triangulation_add_vertex(mesh, position(build, start->from), true)) {
            return false;
        }
    }
    for (uint32_t spoke = start->edge; spoke != NO_INDEX; spoke = next_spoke(mesh, spoke)) {
        half_edge(mesh, spoke)->origin = vertex;
    }
    return true;
}

/* Cuts either the segments that start at the region's points, or the others. Where rings run along
 * each other, only the first segment to be cut gets the half-edge. */
static void cut_segments(builder *build, bool at_points) {
    segment *segments = build->segments.items;
    for (size_t s = 0; s < build->segments.count; s++) {
        if ((segments[s].point != NO_INDEX) == at_points) {
            sv_half_edge *edge = half_edge(build->mesh, segments[s].edge);
            bool is_inside = build->windings[segments[s].edge / 3] == 1;
            segments[s].bounds_inside = is_inside && edge->twin != NO_INDEX;
            edge->twin = NO_INDEX;
        }
    }
}

static bool cut_along_rings(builder *build) {
    sv_triangulation *mesh = build->mesh;
    segment *segments = build->segments.items;
    for (size_t s = 0; s < build->segments.count; s++) {
        segments[s].edge = find_edge(mesh, segments[s].from, segments[s].to);
        if (!job_continues(mesh->job)) {
            return false;
        }
    }
    cut_segments(build, true);
    cut_segments(build, false);
    mesh->vertices.count = build->point_count;
    bool ok = true;
    for (size_t s = 0; ok && s < build->segments.count; s++) {
        ok = !segments[s].bounds_inside || separate_fan(build, &segments[s]);
    }
    return ok;
}

/* Moves the inside triangles to the front. */
static bool drop_outside(builder *build) {
    sv_triangulation *mesh = build->mesh;
    uint32_t kept = 0;
    for (uint32_t edge = 0; edge < 3 * mesh->triangles.count; edge++) {
        if (build->windings[edge / 3] == 0) {
            continue;
        }
        sv_half_edge moved = *half_edge(mesh, edge);
        *half_edge(mesh, kept) = moved;
        flat_vertex(mesh, moved.origin)->edge = kept;
        if (moved.twin != NO_INDEX) {
            half_edge(mesh, moved.twin)->twin = kept;
        }
        kept++;
    }
    mesh->triangles.count = kept / 3;
    return kept > 0 || reject(build, "the outline encloses no area", position(build, 0));
}

/* They could lie very near to a leg's own points, which would call for many tiny triangles. */
static bool remove_borrowed_vertices(builder *build) {
    sv_triangulation *mesh = build->mesh;
    for (uint32_t v = (uint32_t)mesh->vertices.count; v-- > build->point_count;) {
        uint32_t leaving = boundary_edge_leaving(mesh, flat_vertex(mesh, v)->edge);
        uint32_t arriving = boundary_edge_arriving(mesh, leaving);
        if (touches_segment(position(build, v), start_point(mesh, arriving),
                            end_point(mesh, leaving))) {
            sv_triangulation_remove_vertex(mesh, v);
        }
    }
    return job_continues(mesh->job);
}

static bool make_delaunay(sv_triangulation *mesh) {
    for (uint32_t edge = 0; edge < 3 * mesh->triangles.count; edge++) {
        if (twin_of(mesh, edge) < edge && !push_index(&mesh->unchecked, edge)) {
            return false;
        }
    }
    return sv_triangulation_restore_delaunay(mesh);
}

sv_status sv_triangulate_rings(const sv_region *region, double scale, sv_triangulation *mesh,
                               sv_error *error) {
    builder build = {.region = region, .scale = scale, .mesh = mesh};
    build.point_count = region->ring_ends[region->ring_count - 1];
    build.links = calloc((size_t)build.point_count + 3, sizeof *build.links);

    /* The triangles outside the region do not count against the limit. */
    uint32_t max_triangles = mesh->max_triangles;
    mesh->max_triangles = 2 * build.point_count + 1;
    bool ok = build.links != NULL && add_vertices(&build) && insert_points(&build) &&
              insert_rings(&build) && find_windings(&build) && check_windings(&build) &&
              cut_along_rings(&build) && drop_outside(&build) && remove_borrowed_vertices(&build) &&
              make_delaunay(mesh);
    mesh->max_triangles = max_triangles;
    mesh->is_too_large = ok && mesh->triangles.count > max_triangles;

    free(build.links);
    free(build.segments.items);
    free(build.crossed.items);
    free(build.unvisited.items);
    free(build.windings);
    if (build.defect != NULL) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "%s near (%g, %g)", build.defect,
                       build.defect_place.x / scale, build.defect_place.y / scale);
    }
    return ok && !mesh->is_too_large ? SV_OK : sv_triangulation_fail(mesh, error);
}
