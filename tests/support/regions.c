#include "support/regions.h"

#include "support/shapes.h"
#include "support/suite.h"

#include <stdlib.h>

drawn_region *new_region(double spacing) {
    drawn_region *drawn = must_allocate(1, sizeof *drawn);
    drawn->region = (sv_region){.points = drawn->points,
                                .ring_ends = drawn->ring_ends,
                                .spacing = spacing,
                                .min_angle = 25,
                                .max_triangles = 1000000};
    return drawn;
}

static void add_point(drawn_region *drawn, sv_vec2 point) {
    REQUIRE(drawn->point_count < MOST_DRAWN_POINTS, "too many points");
    drawn->points[drawn->point_count++] = point;
}

static double distance(sv_vec2 a, sv_vec2 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static double doubled_area(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

void draw_points(drawn_region *drawn, const sv_vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        add_point(drawn, points[i]);
    }
    drawn->ring_ends[drawn->region.ring_count++] = drawn->point_count;
}

void draw_polygon(drawn_region *drawn, const sv_vec2 *corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        sv_vec2 a = corners[i], b = corners[(i + 1) % count];
        int parts = (int)fmax(1, round(distance(a, b) / drawn->region.spacing));
        for (int k = 0; k < parts; k++) {
            double share = (double)k / parts;
            add_point(drawn, (sv_vec2){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share});
        }
    }
    drawn->ring_ends[drawn->region.ring_count++] = drawn->point_count;
}

void draw_star(drawn_region *drawn, random_source *random, sv_vec2 centre, double radius,
               double roughness, uint32_t corner_count) {
    sv_vec2 *corners = must_allocate(corner_count, sizeof *corners);
    double step = (random_below(random, 2) == 0 ? 2 : -2) * M_PI / corner_count;
    double start = random_between(random, 0, 2 * M_PI);
    for (uint32_t i = 0; i < corner_count; i++) {
        double angle = start + step * (i + random_between(random, -0.2, 0.2));
        double reach = radius * (1 + random_between(random, 0, roughness));
        corners[i] = (sv_vec2){centre.x + reach * cos(angle), centre.y + reach * sin(angle)};
    }
    draw_polygon(drawn, corners, corner_count);
    free(corners);
}

static uint32_t start_of_ring(const sv_region *region, uint32_t ring) {
    return ring == 0 ? 0 : region->ring_ends[ring - 1];
}

static sv_vec2 point_after(const sv_region *region, uint32_t ring, uint32_t i) {
    return region->points[i + 1 < region->ring_ends[ring] ? i + 1 : start_of_ring(region, ring)];
}

double perimeter_of(const sv_region *region) {
    double length = 0;
    for (uint32_t ring = 0; ring < region->ring_count; ring++) {
        for (uint32_t i = start_of_ring(region, ring); i < region->ring_ends[ring]; i++) {
            length += distance(region->points[i], point_after(region, ring, i));
        }
    }
    return length;
}

static double area_of(const sv_region *region) {
    double area = 0;
    for (uint32_t ring = 0; ring < region->ring_count; ring++) {
        double sum = 0;
        for (uint32_t i = start_of_ring(region, ring); i < region->ring_ends[ring]; i++) {
            sum += doubled_area(region->points[0], region->points[i], point_after(region, ring, i));
        }
        area += ring == 0 ? fabs(sum) / 2 : -fabs(sum) / 2;
    }
    return area;
}

static bool lies_between(sv_vec2 point, sv_vec2 a, sv_vec2 b, double tolerance) {
    double length = distance(a, b);
    return fabs(doubled_area(a, b, point)) <= tolerance * length &&
           fmax(distance(a, point), distance(b, point)) <= length + tolerance;
}

static bool lies_on_a_ring(const sv_region *region, sv_vec2 from, sv_vec2 to) {
    double tolerance = 1e-5 * fmin(region->spacing, distance(from, to) * 1e3);
    for (uint32_t ring = 0; ring < region->ring_count; ring++) {
        for (uint32_t i = start_of_ring(region, ring); i < region->ring_ends[ring]; i++) {
            sv_vec2 a = region->points[i], b = point_after(region, ring, i);
            if (lies_between(from, a, b, tolerance) && lies_between(to, a, b, tolerance)) {
                return true;
            }
        }
    }
    return false;
}

typedef struct directed_edge {
    uint32_t from, to;
    double opposite_angle;
} directed_edge;

static int compare_edges(const void *first, const void *second) {
    const directed_edge *a = first, *b = second;
    if (a->from != b->from) {
        return a->from < b->from ? -1 : 1;
    }
    return (a->to > b->to) - (a->to < b->to);
}

static sv_vec2 flat(const sv_mesh_data *data, uint32_t vertex) {
    return (sv_vec2){data->vertices[vertex].x, data->vertices[vertex].y};
}

static void measure_triangle(const sv_mesh_data *data, uint32_t t, directed_edge edges[3],
                             mesh_measures *found) {
    const uint32_t *corners = data->triangles[t].v;
    double smallest = 180;
    for (int k = 0; k < 3; k++) {
        sv_vec2 a = flat(data, corners[k]), b = flat(data, corners[(k + 1) % 3]);
        sv_vec2 c = flat(data, corners[(k + 2) % 3]);
        double cross = doubled_area(c, a, b);
        REQUIRE(cross > 0, "triangle %u is not anticlockwise", t);
        double dot = (a.x - c.x) * (b.x - c.x) + (a.y - c.y) * (b.y - c.y);
        edges[k] =
            (directed_edge){corners[k], corners[(k + 1) % 3], atan2(cross, dot) * 180 / M_PI};
        smallest = fmin(smallest, edges[k].opposite_angle);
        found->area += cross / 6;
        found->longest_edge = fmax(found->longest_edge, distance(a, b));
        found->shortest_edge = fmin(found->shortest_edge, distance(a, b));
    }
    found->smallest_angle = fmin(found->smallest_angle, smallest);
    found->thin_triangles += smallest < 20;
}

/* An edge is locally Delaunay if the two angles opposite it add up to at most 180 degrees. */
static void check_edges(const sv_region *region, const sv_mesh_data *data, directed_edge *edges,
                        mesh_measures *found) {
    size_t count = 3 * (size_t)data->triangle_count;
    qsort(edges, count, sizeof *edges, compare_edges);
    uint32_t last_on_boundary = UINT32_MAX;
    found->unused_vertices = data->vertex_count;
    for (size_t i = 0; i < count; i++) {
        directed_edge edge = edges[i], reversed = {edge.to, edge.from, 0};
        REQUIRE(i == 0 || compare_edges(&edges[i - 1], &edge) != 0, "an edge is used twice");
        found->unused_vertices -= i == 0 || edges[i - 1].from != edge.from;
        const directed_edge *twin = bsearch(&reversed, edges, count, sizeof *edges, compare_edges);
        sv_vec2 from = flat(data, edge.from), to = flat(data, edge.to);
        if (twin != NULL) {
            bool is_delaunay = edge.opposite_angle + twin->opposite_angle < 180.001;
            REQUIRE(is_delaunay || lies_on_a_ring(region, from, to), "an edge is not Delaunay");
            continue;
        }
        REQUIRE(lies_on_a_ring(region, from, to), "a boundary from (%.9g, %.9g) to (%.9g, %.9g)",
                from.x, from.y, to.x, to.y);
        REQUIRE(edge.from != last_on_boundary, "vertex %u has two fans", edge.from);
        last_on_boundary = edge.from;
        found->boundary_edges++;
        found->boundary_length += distance(from, to);
    }
    int edge_count = (int)(count + found->boundary_edges) / 2;
    found->euler_characteristic =
        (int)(data->vertex_count - found->unused_vertices + data->triangle_count) - edge_count;
}

mesh_measures require_valid_mesh(const sv_region *region, const sv_mesh_data *data) {
    for (uint32_t i = 0; i < region->ring_ends[region->ring_count - 1]; i++) {
        ASSERT_VEC3(data->vertices[i], region->points[i].x, region->points[i].y, 0, 0);
    }
    mesh_measures found = {
        .smallest_angle = 180, .triangles = data->triangle_count, .shortest_edge = INFINITY};
    directed_edge *edges = must_allocate(data->triangle_count, sizeof(directed_edge[3]));
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        measure_triangle(data, t, &edges[3 * t], &found);
    }
    check_edges(region, data, edges, &found);
    free(edges);
    ASSERT_NEAR(found.area, area_of(region), 1e-7 * found.area);
    REQUIRE(found.longest_edge <= 2 * region->spacing, "an edge of %g", found.longest_edge);
    return found;
}

mesh_measures mesh_and_measure(const sv_region *region) {
    sv_mesh_data data;
    sv_error error;
    REQUIRE(sv_region_mesh(region, NULL, &data, &error) == SV_OK, "%s", error.message);
    mesh_measures found = require_valid_mesh(region, &data);
    sv_mesh_data_free(&data);
    return found;
}
