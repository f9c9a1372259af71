#include "geometry/base/vector.h"
#include "geometry/query/snap.h"
#include "support/lists.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

static sv_snap snap_to(const sv_panel *panel, sv_snap_target target, double max_distance) {
    sv_nearest nearest;
    REQUIRE(sv_snap_nearest(panel, target, max_distance, NULL, &nearest), "no snap");
    return nearest.snap;
}

static double distance_to_target(sv_snap_target target, sv_vec3 point) {
    sv_vec3 offset = vec3_sub(point, target.origin);
    double ahead = fmax(0, vec3_dot(offset, target.direction));
    return vec3_distance(offset, vec3_scale(target.direction, ahead));
}

static sv_vec3 point_on_edge(const sv_panel *panel, uint32_t id, double t) {
    const sv_vec3 *vertices = sv_mesh_get_data(panel->mesh)->vertices;
    sv_edge edge = sv_mesh_get_analysis(panel->mesh)->edges[id];
    return sv_transform_point(&panel->transform,
                              vec3_lerp(vertices[edge.v1], vertices[edge.v2], t));
}

/* Distance is convex along an edge, so a ternary search finds it without sharing a formula with
 * the library. */
static double brute_force(const sv_panel *panel, sv_snap_target target) {
    double least = INFINITY;
    for (uint32_t id = 0; id < sv_mesh_get_analysis(panel->mesh)->topology.boundary_edges; id++) {
        sv_vec3 a = point_on_edge(panel, id, 0);
        sv_vec3 b = point_on_edge(panel, id, 1);
        if (distance_to_target(target, a) - vec3_distance(a, b) > least) {
            continue;
        }
        for (int step = 0; step < 70; step++) {
            sv_vec3 first = vec3_lerp(a, b, 1.0 / 3);
            sv_vec3 second = vec3_lerp(a, b, 2.0 / 3);
            if (distance_to_target(target, first) < distance_to_target(target, second)) {
                b = second;
            } else {
                a = first;
            }
        }
        least = fmin(least, distance_to_target(target, a));
    }
    return least;
}

static sv_mesh_data scattered_triangles(random_source *source, uint32_t count) {
    sv_mesh_data data = {.vertex_count = 3 * count, .triangle_count = count};
    data.vertices = must_allocate(data.vertex_count, sizeof *data.vertices);
    data.triangles = must_allocate(count, sizeof *data.triangles);
    for (uint32_t t = 0; t < count; t++) {
        sv_vec3 centre = random_point(source, 20);
        for (uint32_t corner = 0; corner < 3; corner++) {
            data.triangles[t].v[corner] = 3 * t + corner;
            data.vertices[3 * t + corner] = vec3_add(centre, random_point(source, 3));
        }
    }
    return data;
}

START_TEST(agrees_with_brute_force_under_random_transforms) {
    random_source source = {5};
    sv_mesh *mesh = mesh_of(_i == 0 ? wavy_sheet_data(40) : scattered_triangles(&source, 150));
    for (int round = 0; round < 1000; round++) {
        sv_panel panel = {mesh, random_transform(&source)};
        sv_snap_target target = {
            .origin = sv_transform_point(&panel.transform, random_point(&source, 40))};
        if (round % 2 == 1) {
            vec3_normalize(random_point(&source, 1), &target.direction);
        }
        double least = brute_force(&panel, target);
        sv_snap snap = snap_to(&panel, target, round % 4 < 2 ? INFINITY : least + 1e-6);
        ASSERT_NEAR(snap.distance, least, 1e-9);
        ASSERT_NEAR(distance_to_target(target, snap.point), least, 1e-9);
        ASSERT_NEAR(vec3_distance(point_on_edge(&panel, snap.edge, snap.t), snap.point), 0, 1e-11);
        sv_loop loop = sv_mesh_get_analysis(mesh)->loops[snap.loop];
        REQUIRE(snap.edge - loop.first_edge < loop.edge_count, "the edge is on another loop");
        sv_nearest beyond;
        REQUIRE(!sv_snap_nearest(&panel, target, least - 1e-6, NULL, &beyond), "snapped too far");
    }
    sv_mesh_destroy(mesh);
}
END_TEST

/* Every shape of a small tree, at scales where a squared distance leaves the range of a double. */
START_TEST(trees_of_any_size_give_the_same_edge_at_any_scale) {
    random_source source = {(uint64_t)_i};
    sv_mesh *mesh = mesh_of(scattered_triangles(&source, (uint32_t)_i));
    sv_panel plain = panel_of(mesh);
    for (int exponent = -900; exponent <= 900; exponent += 150) {
        double scale = ldexp(1, exponent);
        const double matrix[16] = {[0] = scale, [5] = scale, [10] = scale, [15] = 1};
        sv_panel scaled = {.mesh = mesh};
        ck_assert_int_eq(sv_transform_from_matrix(matrix, &scaled.transform, NULL), SV_OK);
        sv_snap_target target = {.origin = random_point(&source, 30)};
        sv_snap wanted = snap_to(&plain, target, INFINITY);
        ASSERT_NEAR(wanted.distance, brute_force(&plain, target), 1e-9);
        target.origin = vec3_scale(target.origin, scale);
        ck_assert_uint_eq(snap_to(&scaled, target, INFINITY).edge, wanted.edge);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

typedef struct snap_case {
    sv_vec3 from;
    uint32_t edge;
    double t, distance;
} snap_case;

static const snap_case TIES[] = {
    {{2.5, 1.5, 0}, 2, 0.5, 1.5},  /* the bottom, the top and the right */
    {{0.5, 2.5, 0}, 10, 0.5, 0.5}, /* the top and the left */
    {{2, -1, 0}, 1, 1, 1},         /* straight out from a vertex */
    {{3, 3, 0}, 7, 1, 0},          /* on a vertex */
    {{7, 7, 0}, 6, 1, 5},          /* off a corner */
    {{-3, -4, 0}, 0, 0, 5},        /* off the corner where the ids wrap */
    {{2.0001, -9, 0}, 2, 1e-4, 9}, /* no tie, though the vertex is hardly farther */
};

/* The first half of the runs move the panel, and the second half the mesh's own vertices. */
START_TEST(ties_go_to_the_lowest_edge_at_any_scale_and_place) {
    sv_transform placement = awkward_placement(_i % AWKWARD_PLACEMENTS);
    sv_transform identity = sv_transform_identity();
    bool is_baked = _i >= AWKWARD_PLACEMENTS;
    sv_mesh *mesh = moved_grid(is_baked ? &placement : &identity);
    sv_panel panel = {mesh, is_baked ? identity : placement};
    double unit = vec3_distance(point_on_edge(&panel, 0, 0), point_on_edge(&panel, 0, 1));
    for (size_t i = 0; i < sizeof TIES / sizeof *TIES; i++) {
        sv_snap_target target = {.origin = sv_transform_point(&placement, TIES[i].from)};
        sv_snap snap = snap_to(&panel, target, INFINITY);
        REQUIRE(snap.edge == TIES[i].edge, "case %zu gives edge %u", i, snap.edge);
        ASSERT_NEAR(snap.t, TIES[i].t, 1e-6);
        ASSERT_NEAR(snap.distance / unit, TIES[i].distance, 1e-6);
    }
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_ray_along_an_edge_or_pointing_away_snaps_nearest_to_its_origin) {
    sv_mesh *mesh = mesh_of(grid_data(1, 1));
    sv_panel panel = panel_of(mesh);
    sv_snap along = snap_to(&panel, (sv_snap_target){{5, -1, 0}, {-1, 0, 0}, 0}, INFINITY);
    ASSERT_VEC3(along.point, 1, 0, 0, 0);
    ASSERT_NEAR(along.distance, 1, 0);
    sv_snap away = snap_to(&panel, (sv_snap_target){{0.5, -3, 4}, {0, 0, 1}, 0}, INFINITY);
    ASSERT_VEC3(away.point, 0.5, 0, 0, 0);
    ASSERT_NEAR(away.distance, 5, 0);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, agrees_with_brute_force_under_random_transforms, 0, 2);
    tcase_add_loop_test(tests, trees_of_any_size_give_the_same_edge_at_any_scale, 1, 70);
    tcase_add_loop_test(tests, ties_go_to_the_lowest_edge_at_any_scale_and_place, 0,
                        2 * AWKWARD_PLACEMENTS);
    tcase_add_test(tests, a_ray_along_an_edge_or_pointing_away_snaps_nearest_to_its_origin);
}
