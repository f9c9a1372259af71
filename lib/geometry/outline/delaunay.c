/* Checks a region, has it triangulated (constrain.c) and refined (refine.c), and copies the result.
 * The work is done in coordinates scaled by a power of two, which is exact, so that the spacing is
 * about 1 and nothing overflows in any unit. */
#include "geometry/outline/delaunay.h"

#include "geometry/outline/constrain.h"
#include "geometry/outline/refine.h"

#include <math.h>

/* Every half-edge has an index of 32 bits, even with twice as many triangles outside the region. */
#define MOST_TRIANGLES (1U << 29)

#define UNIT_TRIANGLE_AREA 0.4330127018922193
#define LARGEST_COORDINATE 1e100

/* In spacings. Further out, doubles are too coarse for SV_TOUCHING_DISTANCE. */
#define FURTHEST_POINT 1e8

static uint32_t point_count_of(const sv_region *region) {
    return region->ring_ends[region->ring_count - 1];
}

static sv_status check_region(const sv_region *region, sv_error *error) {
    if (!(region->spacing > 0) || !(region->min_angle >= 0 && region->min_angle <= 30)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the spacing must be positive, and the smallest angle from 0 to 30 degrees");
    }
    if (region->ring_count == 0) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "there is no outline");
    }
    for (uint32_t ring = 0; ring < region->ring_count; ring++) {
        uint64_t start = ring == 0 ? 0 : region->ring_ends[ring - 1];
        if (region->ring_ends[ring] < start + 3) {
            return SV_FAIL(error, SV_INVALID_PATTERN, "%s has fewer than three points",
                           ring == 0 ? "the outline" : "a hole");
        }
    }
    for (uint32_t i = 0; i < point_count_of(region); i++) {
        sv_vec2 point = region->points[i];
        if (!(fabs(point.x) < LARGEST_COORDINATE && fabs(point.y) < LARGEST_COORDINATE)) {
            return SV_FAIL(error, SV_INVALID_PATTERN, "the point (%g, %g) is out of range", point.x,
                           point.y);
        }
    }
    return SV_OK;
}

/* How many equilateral triangles with edges of one spacing have the region's area. */
static double ideal_triangle_count(const sv_region *region) {
    double area = fabs(sv_region_ring_area(region, 0));
    for (uint32_t ring = 1; ring < region->ring_count; ring++) {
        area -= fabs(sv_region_ring_area(region, ring));
    }
    return fmax(area, 0) / region->spacing / region->spacing / UNIT_TRIANGLE_AREA;
}

/* The spacing to work with, which is never far larger than the region. */
static sv_status choose_spacing(const sv_region *region, double *spacing, sv_error *error) {
    sv_vec2 first = region->points[0];
    double extent = 0;
    for (uint32_t i = 1; i < point_count_of(region); i++) {
        sv_vec2 point = region->points[i];
        extent = fmax(extent, fabs(point.x - first.x) + fabs(point.y - first.y));
    }
    *spacing = fmin(region->spacing, 8 * extent);
    if (extent < 1 / LARGEST_COORDINATE) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "the outline encloses no area near (%g, %g)",
                       first.x, first.y);
    }
    if (fabs(first.x) + fabs(first.y) + extent > FURTHEST_POINT * *spacing) {
        return SV_FAIL(error, SV_INVALID_PATTERN,
                       "the outline reaches too far from the origin for edges of %g", *spacing);
    }
    return SV_OK;
}

static bool copy_mesh(const sv_triangulation *mesh, const sv_region *region, double scale,
                      sv_mesh_data *data) {
    data->vertex_count = (uint32_t)mesh->vertices.count;
    data->triangle_count = (uint32_t)mesh->triangles.count;
    data->vertices = malloc(data->vertex_count * sizeof *data->vertices);
    data->triangles = malloc(data->triangle_count * sizeof *data->triangles);
    if (data->vertices == NULL || data->triangles == NULL) {
        sv_mesh_data_free(data);
        return false;
    }
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        sv_vec2 scaled = flat_vertex(mesh, v)->point;
        sv_vec2 point = v < point_count_of(region) ? region->points[v]
                                                   : (sv_vec2){scaled.x / scale, scaled.y / scale};
        data->vertices[v] = (sv_vec3){point.x, point.y, 0};
    }
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        data->triangles[t] = (sv_triangle){
            {origin_of(mesh, 3 * t), origin_of(mesh, 3 * t + 1), origin_of(mesh, 3 * t + 2)}};
    }
    return true;
}

static sv_status build_mesh(const sv_region *region, sv_triangulation *mesh, sv_mesh_data *data,
                            sv_error *error) {
    /* No edge is longer than two spacings, so there is at least a quarter of the ideal count. */
    if (ideal_triangle_count(region) / 4 > mesh->max_triangles ||
        point_count_of(region) > mesh->max_triangles + 2) {
        mesh->is_too_large = true;
        return sv_triangulation_fail(mesh, error);
    }
    double spacing;
    sv_status status = choose_spacing(region, &spacing, error);
    if (status != SV_OK) {
        return status;
    }
    double scale = ldexp(1, -ilogb(spacing));
    status = sv_triangulate_rings(region, scale, mesh, error);
    if (status != SV_OK) {
        return status;
    }
    sv_mesh_quality quality = {spacing * scale, region->min_angle, region->keeps_boundary};
    bool ok = sv_refine(mesh, quality) && copy_mesh(mesh, region, scale, data);
    return ok ? SV_OK : sv_triangulation_fail(mesh, error);
}

sv_status sv_region_mesh(const sv_region *region, sv_job *job, sv_mesh_data *data,
                         sv_error *error) {
    *data = (sv_mesh_data){0};
    sv_status status = check_region(region, error);
    if (status != SV_OK) {
        return status;
    }
    uint32_t limit = region->max_triangles;
    sv_triangulation mesh = {.max_triangles = limit < MOST_TRIANGLES ? limit : MOST_TRIANGLES,
                             .job = job};
    status = build_mesh(region, &mesh, data, error);
    sv_triangulation_free(&mesh);
    return status;
}
