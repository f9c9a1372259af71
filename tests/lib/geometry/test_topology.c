#include "geometry/analysis/mesh_analysis.h"
#include "geometry/mesh_internal.h"
#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

#define REQUIRE_COUNT(field)                                                                       \
    REQUIRE(got.field == wanted.field, #field " is %d, not %d", (int)got.field, (int)wanted.field)

static void require_counts(sv_topology got, sv_topology wanted) {
    REQUIRE_COUNT(vertices);
    REQUIRE_COUNT(edges);
    REQUIRE_COUNT(triangles);
    REQUIRE_COUNT(components);
    REQUIRE_COUNT(euler);
    REQUIRE_COUNT(boundary_edges);
    REQUIRE_COUNT(boundary_loops);
    REQUIRE_COUNT(non_manifold_edges);
    REQUIRE_COUNT(inconsistent_edges);
    REQUIRE_COUNT(degenerate_triangles);
    REQUIRE_COUNT(duplicate_triangles);
}

static void require_topology(const sv_triangle *triangles, uint32_t count, sv_topology wanted) {
    sv_mesh_data data = data_of_triangles(triangles, count);
    sv_mesh_analysis analysis;
    ck_assert_int_eq(sv_mesh_analyze(&data, (sv_weld){0}, NULL, &analysis, NULL), SV_OK);
    require_counts(analysis.topology, wanted);
    sv_mesh_analysis_free(&analysis);
    sv_mesh_data_free(&data);
}

static const sv_topology QUAD = {.vertices = 4,
                                 .edges = 5,
                                 .triangles = 2,
                                 .components = 1,
                                 .euler = 1,
                                 .boundary_edges = 4,
                                 .boundary_loops = 1};

START_TEST(a_tetrahedron_is_closed) {
    const sv_triangle triangles[] = {{{0, 2, 1}}, {{0, 1, 3}}, {{1, 2, 3}}, {{0, 3, 2}}};
    require_topology(
        triangles, 4,
        (sv_topology){.vertices = 4, .edges = 6, .triangles = 4, .components = 1, .euler = 2});
}
END_TEST

START_TEST(unused_vertices_and_degenerate_triangles_do_not_count) {
    sv_topology wanted = QUAD;
    wanted.degenerate_triangles = 2;
    require_topology((sv_triangle[]){{{0, 1, 2}}, {{0, 9, 9}}, {{0, 2, 3}}, {{0, 1, 0}}}, 4,
                     wanted);
    require_topology((sv_triangle[]){{{0, 1, 1}}}, 1, (sv_topology){.degenerate_triangles = 1});
}
END_TEST

START_TEST(a_flipped_triangle_makes_an_inconsistent_edge) {
    sv_topology wanted = QUAD;
    wanted.inconsistent_edges = 1;
    require_topology((sv_triangle[]){{{0, 1, 2}}, {{0, 3, 2}}}, 2, wanted);
}
END_TEST

START_TEST(twins_are_dropped_only_where_every_triangle_has_one) {
    const sv_triangle triangles[] = {{{0, 1, 2}}, {{2, 1, 0}}, {{0, 2, 3}}, {{3, 2, 0}}};
    sv_topology wanted = QUAD;
    wanted.duplicate_triangles = 2;
    require_topology(triangles, 4, wanted);
    require_topology(triangles, 3,
                     (sv_topology){.vertices = 4,
                                   .edges = 5,
                                   .triangles = 3,
                                   .components = 1,
                                   .euler = 2,
                                   .boundary_edges = 2,
                                   .boundary_loops = 1,
                                   .non_manifold_edges = 1});
}
END_TEST

START_TEST(a_huge_fan_and_a_huge_book) {
    enum {
        N = 200000
    };
    sv_triangle *triangles = must_allocate(N, sizeof *triangles);
    for (uint32_t t = 0; t < N; t++) {
        triangles[t] = (sv_triangle){{0, t + 1, t + 2}};
    }
    sv_topology wanted = {.vertices = N + 2,
                          .edges = 2 * N + 1,
                          .triangles = N,
                          .components = 1,
                          .euler = 1,
                          .boundary_edges = N + 2,
                          .boundary_loops = 1};
    require_topology(triangles, N, wanted);

    for (uint32_t t = 0; t < N; t++) {
        triangles[t].v[1] = 1;
    }
    wanted.boundary_edges = 2 * N;
    wanted.boundary_loops = N / 2;
    wanted.non_manifold_edges = 1;
    require_topology(triangles, N, wanted);
    free(triangles);
}
END_TEST

enum {
    LIMIT = 64
}; /* above the vertices and triangles of a random soup */

/* The contract, written out slowly. A set of vertices is a bit mask. */
typedef struct oracle {
    uint64_t corners[LIMIT]; /* of each triangle; 0 when it is degenerate */
    bool duplicate[LIMIT];
    uint32_t runs[LIMIT][LIMIT]; /* how many triangles run from one vertex to another */
    sv_topology counts;
} oracle;

static uint64_t bit(uint32_t vertex) {
    return (uint64_t)1 << vertex;
}

static uint64_t component_around(const oracle *o, uint64_t vertices) {
    for (uint64_t before = 0; before != vertices;) {
        before = vertices;
        for (uint32_t t = 0; t < LIMIT; t++) {
            vertices |= (o->corners[t] & vertices) != 0 ? o->corners[t] : 0;
        }
    }
    return vertices;
}

static bool has_twin_below(const oracle *o, uint32_t triangle, uint32_t limit) {
    for (uint32_t t = 0; t < limit; t++) {
        if (t != triangle && o->corners[t] == o->corners[triangle]) {
            return true;
        }
    }
    return false;
}

static void count_components(oracle *o) {
    uint64_t seen = 0;
    for (uint32_t first = 0; first < LIMIT; first++) {
        if ((o->corners[first] & ~seen) == 0) {
            continue;
        }
        uint64_t component = component_around(o, o->corners[first]);
        seen |= component;
        o->counts.components++;
        bool doubled = true;
        for (uint32_t t = 0; t < LIMIT; t++) {
            doubled &= (o->corners[t] & component) == 0 || has_twin_below(o, t, LIMIT);
        }
        for (uint32_t t = 0; doubled && t < LIMIT; t++) {
            o->duplicate[t] |= (o->corners[t] & component) != 0 && has_twin_below(o, t, t);
        }
    }
    o->counts.vertices = (uint32_t)__builtin_popcountll(seen);
}

static void count_edges(oracle *o) {
    for (uint32_t a = 0; a < LIMIT; a++) {
        for (uint32_t b = 0; b < a; b++) {
            uint32_t uses = o->runs[a][b] + o->runs[b][a];
            o->counts.edges += uses > 0;
            o->counts.boundary_edges += uses == 1;
            o->counts.inconsistent_edges += uses == 2 && o->runs[a][b] != 1;
            o->counts.non_manifold_edges += uses > 2;
        }
    }
    o->counts.euler =
        (int32_t)(o->counts.vertices + o->counts.triangles) - (int32_t)o->counts.edges;
}

static uint32_t corner_of(const sv_mesh *mesh, uint32_t triangle, int k) {
    return sv_group_of(&mesh->analysis, mesh->data.triangles[triangle].v[k % 3]);
}

static void consult(oracle *o, const sv_mesh *mesh) {
    memset(o, 0, sizeof *o);
    for (uint32_t t = 0; t < mesh->data.triangle_count; t++) {
        uint64_t corners =
            bit(corner_of(mesh, t, 0)) | bit(corner_of(mesh, t, 1)) | bit(corner_of(mesh, t, 2));
        o->corners[t] = __builtin_popcountll(corners) == 3 ? corners : 0;
    }
    count_components(o);
    for (uint32_t t = 0; t < mesh->data.triangle_count; t++) {
        if (o->corners[t] == 0) {
            o->counts.degenerate_triangles++;
        } else if (o->duplicate[t]) {
            o->counts.duplicate_triangles++;
        } else {
            o->counts.triangles++;
            for (int k = 0; k < 3; k++) {
                o->runs[corner_of(mesh, t, k)][corner_of(mesh, t, k + 1)]++;
            }
        }
    }
    count_edges(o);
}

/* Crosses the loop's edges off in the oracle, so that none can come twice. */
static void require_sound_loop(oracle *o, const sv_edge *edges, sv_loop loop) {
    uint64_t visited = 0;
    uint32_t with_winding = 0;
    uint32_t at = edges[0].v1;
    for (uint32_t i = 0; i < loop.edge_count; i++) {
        sv_edge e = edges[i];
        uint64_t ends = bit(e.v1) | bit(e.v2);
        REQUIRE(e.v1 == at && (visited & bit(at)) == 0, "a loop breaks or repeats a vertex");
        REQUIRE(o->runs[e.v1][e.v2] + o->runs[e.v2][e.v1] == 1, "not a new boundary edge");
        REQUIRE((o->corners[e.triangle] & ends) == ends && !o->duplicate[e.triangle],
                "an edge names the wrong triangle");
        REQUIRE(!loop.closed || at >= edges[0].v1, "a loop does not start at its lowest vertex");
        with_winding += o->runs[e.v1][e.v2];
        o->runs[e.v1][e.v2] = o->runs[e.v2][e.v1] = 0;
        visited |= bit(at);
        at = e.v2;
    }
    REQUIRE(loop.closed ? at == edges[0].v1 : (visited & bit(at)) == 0, "a loop ends wrongly");
    REQUIRE(loop.closed || o->counts.non_manifold_edges > 0, "a run is open without cause");
    REQUIRE(2 * with_winding >= loop.edge_count, "a loop runs against most of its edges");
}

static void require_sound_loops(oracle *o, const sv_mesh_analysis *analysis) {
    uint32_t next_edge = 0;
    int64_t last_rank = INT64_MIN;
    for (uint32_t i = 0; i < analysis->topology.boundary_loops; i++) {
        sv_loop loop = analysis->loops[i];
        const sv_edge *edges = &analysis->edges[next_edge];
        int64_t rank = (edges->v1 - (int64_t)loop.edge_count * LIMIT) * LIMIT + edges->v2;
        REQUIRE(loop.first_edge == next_edge && rank > last_rank, "loops are out of order");
        require_sound_loop(o, edges, loop);
        next_edge += loop.edge_count;
        last_rank = rank;
    }
    REQUIRE(next_edge == o->counts.boundary_edges, "a boundary edge is in no loop");
}

START_TEST(random_soups_match_brute_force) {
    random_source source = {3};
    for (int round = 0; round < 5000; round++) {
        sv_mesh *mesh = mesh_of(random_tangle_data(&source));
        const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
        oracle o;
        consult(&o, mesh);
        o.counts.boundary_loops = analysis->topology.boundary_loops; /* checked edge by edge */
        require_counts(analysis->topology, o.counts);
        for (uint32_t t = 0, listed = 0; t < LIMIT; t++) {
            REQUIRE(!o.duplicate[t] || analysis->duplicates[listed++] == t, "a wrong duplicate");
        }
        require_sound_loops(&o, analysis);
        sv_mesh_destroy(mesh);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_tetrahedron_is_closed);
    tcase_add_test(tests, unused_vertices_and_degenerate_triangles_do_not_count);
    tcase_add_test(tests, a_flipped_triangle_makes_an_inconsistent_edge);
    tcase_add_test(tests, twins_are_dropped_only_where_every_triangle_has_one);
    tcase_add_test(tests, a_huge_fan_and_a_huge_book);
    tcase_add_test(tests, random_soups_match_brute_force);
}
