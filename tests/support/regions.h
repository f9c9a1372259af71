/* Flat regions for the mesher, and checks of its meshes that share no code with it. */
#ifndef TESTS_REGIONS_H
#define TESTS_REGIONS_H

#include "geometry/outline/delaunay.h"
#include "support/random.h"

enum {
    MOST_DRAWN_POINTS = 4096,
    MOST_DRAWN_RINGS = 8,
};

/* A region with its own storage. */
typedef struct drawn_region {
    sv_region region;
    sv_vec2 points[MOST_DRAWN_POINTS];
    uint32_t ring_ends[MOST_DRAWN_RINGS];
    uint32_t point_count;
} drawn_region;

/* No rings yet, and a smallest angle of 25 degrees. Release it with free(). */
drawn_region *new_region(double spacing);

/* Adds a ring of exactly these points. */
void draw_points(drawn_region *drawn, const sv_vec2 *points, uint32_t count);

/* Adds a ring through these corners, with each side divided into parts of about the spacing. */
void draw_polygon(drawn_region *drawn, const sv_vec2 *corners, uint32_t count);

/* Adds a ring that runs either way, from `radius` to (1 + `roughness`) times it from the centre. */
void draw_star(drawn_region *drawn, random_source *random, sv_vec2 centre, double radius,
               double roughness, uint32_t corner_count);

typedef struct mesh_measures {
    double area, boundary_length;
    double smallest_angle; /* in degrees */
    double longest_edge, shortest_edge;
    uint32_t triangles;
    uint32_t thin_triangles; /* with an angle under 20 degrees */
    uint32_t boundary_edges, unused_vertices;
    int euler_characteristic;
} mesh_measures;

/* Fails the test unless the mesh keeps the region's points and area, is a manifold of anticlockwise
 * triangles with its boundary on the rings, is constrained Delaunay, and has no edge longer than
 * two spacings. */
mesh_measures require_valid_mesh(const sv_region *region, const sv_mesh_data *data);

/* Meshes the region, which must succeed, and checks it as above. */
mesh_measures mesh_and_measure(const sv_region *region);

double perimeter_of(const sv_region *region);

#endif
