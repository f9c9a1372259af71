#include "geometry/mesh_internal.h"
#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

typedef struct saved_mesh {
    sv_mesh_data data;
    sv_mesh_analysis analysis;
} saved_mesh;

static saved_mesh save(const sv_mesh *mesh) {
    saved_mesh saved = {mesh->data, mesh->analysis};
    sv_mesh_data *d = &saved.data;
    sv_mesh_analysis *a = &saved.analysis;
    d->vertices = must_copy(d->vertices, d->vertex_count, sizeof(sv_vec3));
    d->triangles = must_copy(d->triangles, d->triangle_count, sizeof(sv_triangle));
    a->groups = must_copy(a->groups, d->vertex_count, sizeof(uint32_t));
    a->duplicates = must_copy(a->duplicates, a->topology.duplicate_triangles, sizeof(uint32_t));
    a->edges = must_copy(a->edges, a->topology.boundary_edges, sizeof(sv_edge));
    a->loops = must_copy(a->loops, a->topology.boundary_loops, sizeof(sv_loop));
    return saved;
}

START_TEST(every_analysis_is_restored_as_it_was) {
    const sv_weld_mode modes[] = {SV_WELD_EXACT, SV_WELD_DISTANCE, SV_WELD_NONE};
    random_source source = {6};
    for (uint32_t round = 0; round < 2000; round++) {
        sv_mesh *mesh = welded_mesh_of(random_tangle_data(&source), modes[round % 3], 0.4);
        saved_mesh saved = save(mesh);
        sv_mesh *restored = NULL;
        sv_error error;
        REQUIRE(sv_mesh_restore(&saved.data, &saved.analysis, &restored, &error) == SV_OK, "%s",
                error.message);
        size_t bytes = mesh->analysis.topology.boundary_edges * sizeof(sv_edge);
        REQUIRE(bytes == 0 || memcmp(restored->analysis.edges, mesh->analysis.edges, bytes) == 0,
                "the edges changed");
        REQUIRE(sv_mesh_memory(restored) == sv_mesh_memory(mesh), "the search trees differ");
        REQUIRE(saved.data.vertices == NULL && saved.analysis.edges == NULL, "not taken over");
        sv_mesh_destroy(restored);
        sv_mesh_destroy(mesh);
    }
}
END_TEST

/* A double-sided quad and a triangle, with vertex 7 welded to 4: loops (0 1 2 3) and (4 5 6). */
static saved_mesh saved_sample(void) {
    const sv_triangle triangles[] = {{{0, 1, 2}}, {{0, 2, 3}}, {{2, 1, 0}},
                                     {{3, 2, 0}}, {{7, 5, 6}}, {{4, 4, 4}}};
    sv_mesh_data data = data_of_triangles(triangles, COUNT_OF(triangles));
    data.vertices[7] = data.vertices[4];
    sv_mesh *mesh = mesh_of(data);
    saved_mesh saved = save(mesh);
    sv_mesh_destroy(mesh);
    return saved;
}

START_TEST(stored_ids_are_kept_where_a_new_analysis_would_differ) {
    saved_mesh saved = saved_sample();
    memcpy(&saved.analysis.edges[4], (sv_edge[]){{5, 6, 4}, {6, 4, 4}, {4, 5, 4}},
           3 * sizeof(sv_edge));
    sv_mesh *mesh = NULL;
    ck_assert_int_eq(sv_mesh_restore(&saved.data, &saved.analysis, &mesh, NULL), SV_OK);
    ck_assert_uint_eq(mesh->analysis.edges[4].v1, 5);
    sv_mesh_destroy(mesh);
}
END_TEST

static void require_refusal(saved_mesh *saved, const char *words) {
    sv_mesh *mesh = NULL;
    sv_error error;
    ck_assert_int_eq(sv_mesh_restore(&saved->data, &saved->analysis, &mesh, &error),
                     SV_INVALID_MESH);
    ck_assert_msg(strstr(error.message, words) != NULL, "the message is: %s", error.message);
    ck_assert(mesh == NULL && saved->data.vertices == NULL && saved->analysis.loops == NULL);
}

#define REQUIRE_REFUSAL(field, value, words)                                                       \
    do {                                                                                           \
        saved_mesh saved = saved_sample();                                                         \
        saved.field = (value);                                                                     \
        require_refusal(&saved, words);                                                            \
    } while (0)

START_TEST(damaged_measures_counts_and_groups_are_refused) {
    REQUIRE_REFUSAL(data.triangles[0].v[0], 8, "vertex 8");
    REQUIRE_REFUSAL(analysis.weld.mode, (sv_weld_mode)3, "groups");
    REQUIRE_REFUSAL(analysis.groups[7], SV_NONE, "groups");
    REQUIRE_REFUSAL(analysis.groups[4], 3, "groups");
    REQUIRE_REFUSAL(analysis.bounds.max.y, 9, "bounds");
    REQUIRE_REFUSAL(analysis.area, NAN, "area");
    REQUIRE_REFUSAL(analysis.topology.triangles, 2, "counts");
    REQUIRE_REFUSAL(analysis.topology.euler, 7, "counts");
    REQUIRE_REFUSAL(analysis.duplicates[1], 6, "duplicate");
    REQUIRE_REFUSAL(analysis.duplicates[1], 2, "duplicate");
}
END_TEST

START_TEST(damaged_edges_and_loops_are_refused) {
    REQUIRE_REFUSAL(analysis.edges[0].v1, SV_NONE, "edges");
    REQUIRE_REFUSAL(analysis.edges[4].v1, 7, "edges");
    REQUIRE_REFUSAL(analysis.edges[0].triangle, 6, "edges");
    REQUIRE_REFUSAL(analysis.edges[0].triangle, 1, "edges");
    REQUIRE_REFUSAL(analysis.edges[0].triangle, 2, "edges");
    REQUIRE_REFUSAL(analysis.edges[1], ((sv_edge){1, 0, 0}), "edges");
    REQUIRE_REFUSAL(analysis.edges[1], ((sv_edge){2, 1, 0}), "loops");
    REQUIRE_REFUSAL(analysis.loops[1].first_edge, 3, "loops");
    REQUIRE_REFUSAL(analysis.loops[1].edge_count, UINT32_MAX, "loops");
    REQUIRE_REFUSAL(analysis.loops[1].edge_count, 0, "loops");
    REQUIRE_REFUSAL(analysis.loops[0].closed, false, "loops");
    REQUIRE_REFUSAL(analysis.topology.boundary_loops, 1, "loops");
}
END_TEST

START_TEST(a_missing_array_is_refused) {
    saved_mesh saved = saved_sample();
    free(saved.analysis.edges);
    saved.analysis.edges = NULL;
    require_refusal(&saved, "edges");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_analysis_is_restored_as_it_was);
    tcase_add_test(tests, stored_ids_are_kept_where_a_new_analysis_would_differ);
    tcase_add_test(tests, damaged_measures_counts_and_groups_are_refused);
    tcase_add_test(tests, damaged_edges_and_loops_are_refused);
    tcase_add_test(tests, a_missing_array_is_refused);
}
