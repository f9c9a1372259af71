/* Rays aimed at a sheet's shared vertices and edges must each hit it exactly once. At full size:
 *   LEAK_CELLS=740 LEAK_RAYS=1000000 make check/lib/queries/test_raycast_leaks */
#include "geometry/base/vector.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/raycast.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t setting(const char *name, uint32_t fallback) {
    const char *text = getenv(name);
    uint32_t value = text != NULL ? (uint32_t)strtoul(text, NULL, 10) : fallback;
    REQUIRE(value >= 2, "%s must be a number, 2 or more", name);
    return value;
}

static bool *find_boundary_vertices(const sv_mesh *mesh) {
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    bool *on_boundary = must_allocate(sv_mesh_get_data(mesh)->vertex_count, sizeof *on_boundary);
    for (uint32_t e = 0; e < analysis->topology.boundary_edges; e++) {
        on_boundary[analysis->edges[e].v1] = true;
    }
    return on_boundary;
}

/* An inner vertex half the time, else a point on one of its edges. */
static sv_vec3 shared_target(random_source *source, const sv_mesh_data *data,
                             const bool *on_boundary) {
    for (;;) {
        const uint32_t *v = data->triangles[random_below(source, data->triangle_count)].v;
        uint32_t corner = random_below(source, 3);
        if (!on_boundary[v[corner]]) {
            double t = fmax(0, random_between(source, -0.9, 0.9));
            return vec3_lerp(data->vertices[v[corner]], data->vertices[v[(corner + 1) % 3]], t);
        }
    }
}

/* Steeper than the sheet, so that it crosses once. Straight down meets a vertex exactly. */
static sv_ray ray_at(random_source *source, sv_vec3 target) {
    sv_vec3 back = random_point(source, random_below(source, 4) == 0 ? 0 : 0.5);
    back.z = 1;
    sv_vec3 start = vec3_add(target, vec3_scale(back, random_between(source, 1, 1000)));
    sv_ray ray;
    REQUIRE(sv_ray_from_points(start, target, &ray, NULL) == SV_OK, "bad test ray");
    return ray;
}

START_TEST(no_ray_slips_through_or_hits_twice) {
    double offset = _i * 1e6;
    sv_mesh_data sheet = wavy_sheet_data(setting("LEAK_CELLS", 60));
    for (uint32_t v = 0; v < sheet.vertex_count; v++) {
        sheet.vertices[v] = vec3_add(sheet.vertices[v], (sv_vec3){offset, offset, offset});
    }
    sv_mesh *mesh = mesh_of(sheet);
    sv_panel panel = panel_of(mesh);
    bool *on_boundary = find_boundary_vertices(mesh);
    random_source source = {(uint64_t)_i};
    sv_hit_list list = {0};
    uint32_t ray_count = setting("LEAK_RAYS", 30000);
    for (uint32_t i = 0; i < ray_count; i++) {
        sv_vec3 target = shared_target(&source, sv_mesh_get_data(mesh), on_boundary);
        sv_ray ray = ray_at(&source, target);
        sv_hit hit;
        REQUIRE(sv_raycast(&panel, ray, NULL, &hit), "ray %u leaked", i);
        ASSERT_NEAR(vec3_distance(hit.point, target), 0, 1e-9);
        REQUIRE(sv_raycast_all(&panel, ray, NULL, 1, &list, NULL) == SV_OK, "ray %u hit twice", i);
        REQUIRE(list.count == 1 && list.hits[0].triangle == hit.triangle, "ray %u differs", i);
    }
    printf("%u rays at %u triangles, %g from the origin: one hit each\n", ray_count,
           sv_mesh_get_data(mesh)->triangle_count, offset);
    sv_hit_list_free(&list);
    free(on_boundary);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_t_junction_plugged_without_area_is_hit_once) {
    sv_vec3 vertices[] = {{0, 0, 0}, {4, 8, 4}, {-2, 5, 0}, {1, 2, 1}, {5, 1, 1}};
    sv_triangle triangles[] = {{{0, 1, 2}}, {{0, 4, 3}}, {{3, 4, 1}}, {{0, 3, 1}}};
    sv_mesh_data data = {.vertices = must_allocate(1, sizeof vertices),
                         .vertex_count = 5,
                         .triangles = must_allocate(1, sizeof triangles),
                         .triangle_count = 4};
    memcpy(data.vertices, vertices, sizeof vertices);
    memcpy(data.triangles, triangles, sizeof triangles);
    sv_mesh *mesh = mesh_of(data);
    sv_panel panel = panel_of(mesh);
    random_source source = {1};
    sv_hit_list list = {0};
    for (uint32_t i = 0; i < 5000; i++) {
        sv_vec3 target = vec3_scale(vertices[1], random_between(&source, 0.1, 0.9));
        sv_ray ray = ray_at(&source, target);
        sv_hit hit;
        REQUIRE(sv_raycast(&panel, ray, NULL, &hit), "ray %u leaked", i);
        ASSERT_NEAR(vec3_distance(hit.point, target), 0, 1e-9);
        REQUIRE(sv_raycast_all(&panel, ray, NULL, 9, &list, NULL) == SV_OK && list.count == 1,
                "ray %u hit %zu times", i, list.count);
    }
    sv_hit_list_free(&list);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_t_junction_plugged_without_area_is_hit_once);
    tcase_add_loop_test(tests, no_ray_slips_through_or_hits_twice, 0, 2);
}
