#include "memory/budget.h"
#include "state/state_internal.h"
#include "support/shapes.h"
#include "support/state_fixture.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static bool can_borrow(const char *id, pace pace) {
    fixture.task.pace = pace;
    fixture.task.reloaded_elements = 0;
    const cached_mesh *mesh = meshes_borrow(fixture.state, &fixture.task, id);
    fixture.task.pace = PACE_LONG;
    if (mesh != NULL) {
        meshes_release(fixture.state, mesh);
    }
    return mesh != NULL;
}

/* Several chunks long, with corner UVs, parts and a welded vertex. */
static sv_mesh *rich_mesh(void) {
    sv_mesh_data data = wavy_sheet_data(160);
    data.vertices[1] = data.vertices[0];
    data.uv_count = 7;
    data.uvs = must_allocate(data.uv_count, sizeof(sv_vec2));
    data.uvs[6] = (sv_vec2){0.1, 1e-300};
    data.uv_triangles = must_allocate(data.triangle_count, sizeof(sv_triangle));
    data.uv_triangles[data.triangle_count - 1].v[2] = 6;
    data.part_count = 2;
    data.parts = must_allocate(data.part_count, sizeof(sv_part));
    data.parts[0] = (sv_part){strdup("devant'; --"), 0, 5};
    data.parts[1] = (sv_part){strdup("袖"), 5, 9};
    return mesh_of(data);
}

static void assert_same_data(const sv_mesh_data *a, const sv_mesh_data *b) {
    ck_assert(a->vertex_count == b->vertex_count && a->triangle_count == b->triangle_count);
    ck_assert(a->uv_count == b->uv_count && a->part_count == b->part_count);
    ck_assert_mem_eq(a->vertices, b->vertices, a->vertex_count * sizeof(sv_vec3));
    ck_assert_mem_eq(a->triangles, b->triangles, a->triangle_count * sizeof(sv_triangle));
    ck_assert_mem_eq(a->uvs, b->uvs, a->uv_count * sizeof(sv_vec2));
    ck_assert_mem_eq(a->uv_triangles, b->uv_triangles, a->triangle_count * sizeof(sv_triangle));
    for (uint32_t i = 0; i < a->part_count; i++) {
        ck_assert_str_eq(a->parts[i].name, b->parts[i].name);
        ck_assert_uint_eq(a->parts[i].first_triangle, b->parts[i].first_triangle);
        ck_assert_uint_eq(a->parts[i].triangle_count, b->parts[i].triangle_count);
    }
}

static void assert_same_analysis(const sv_mesh_analysis *a, const sv_mesh_analysis *b) {
    ck_assert_double_eq(a->area, b->area);
    ck_assert_mem_eq(&a->bounds, &b->bounds, sizeof a->bounds);
    ck_assert_mem_eq(&a->topology, &b->topology, sizeof a->topology);
    ck_assert_mem_eq(a->edges, b->edges, a->topology.boundary_edges * sizeof(sv_edge));
    ck_assert(b->groups != NULL && b->groups[1] == 0 && b->groups[2] == 2);
    for (uint32_t i = 0; i < a->topology.boundary_loops; i++) {
        ck_assert_uint_eq(a->loops[i].edge_count, b->loops[i].edge_count);
        ck_assert(a->loops[i].closed == b->loops[i].closed);
    }
}

START_TEST(a_mesh_survives_a_restart) {
    bool created = false;
    const cached_mesh *mesh = meshes_add(fixture.state, &fixture.task, "a", "json", rich_mesh(),
                                         &(mesh_claim){.keep = true}, &created);
    MUST(mesh != NULL && created);
    meshes_release(fixture.state, mesh);
    fixture_reopen();

    mesh = meshes_borrow(fixture.state, &fixture.task, "a");
    MUST(mesh != NULL);
    sv_mesh *original = rich_mesh();
    assert_same_data(sv_mesh_get_data(original), sv_mesh_get_data(mesh->geometry));
    assert_same_analysis(sv_mesh_get_analysis(original), sv_mesh_get_analysis(mesh->geometry));
    ck_assert_str_eq(mesh->record.format, "json");
    ck_assert(mesh->record.has_uv && mesh->record.part_count == 2);
    sv_mesh_destroy(original);
    meshes_release(fixture.state, mesh);
}

START_TEST(a_known_id_keeps_its_mesh) {
    fixture_add_grid("a", 3);
    fixture_reopen();
    bool created = true;
    const cached_mesh *mesh =
        meshes_add(fixture.state, &fixture.task, "a", "obj", mesh_of(grid_data(9, 9)),
                   &(mesh_claim){.keep = true}, &created);
    MUST(mesh != NULL && !created && mesh->record.triangle_count == 12);
    meshes_release(fixture.state, mesh);
}

START_TEST(each_kind_of_work_asks_for_its_pace) {
    fixture_add_grid("a", 5000);
    fixture_add_grid("small", 3);
    fixture_reopen();
    MUST_FAIL(can_borrow("small", PACE_INSTANT), FAULT_NEEDS_SHORT_PACE);
    MUST(can_borrow("small", PACE_SHORT));
    MUST_FAIL(can_borrow("a", PACE_INSTANT), FAULT_NEEDS_SHORT_PACE);
    MUST_FAIL(can_borrow("a", PACE_SHORT), FAULT_NEEDS_LONG_PACE);
    MUST_FAIL(can_borrow("unknown", PACE_SHORT), FAULT_NOT_FOUND);
    MUST(can_borrow("a", PACE_LONG));
    MUST(can_borrow("a", PACE_SHORT));
}

START_TEST(many_small_reloads_add_up_to_long_work) {
    fixture_add_grid("a", 3000);
    fixture_add_grid("b", 3000);
    fixture_reopen();
    task request = {.tenant = fixture.task.tenant, .pace = PACE_SHORT};
    const cached_mesh *first = meshes_borrow(fixture.state, &request, "a");
    ck_assert_ptr_nonnull(first);
    ck_assert_ptr_null(meshes_borrow(fixture.state, &request, "b"));
    ck_assert_int_eq(request.fault.code, FAULT_NEEDS_LONG_PACE);
    meshes_release(fixture.state, first);
}

START_TEST(a_short_worker_does_not_wait_for_an_upload_of_the_same_mesh) {
    fixture_add_grid("a", 3);
    fixture_reopen();
    cache_entry *entry = cache_find_or_add(fixture.state->meshes, &fixture.task, "a");
    pthread_rwlock_rdlock(&entry->lock);
    MUST(can_borrow("a", PACE_SHORT));
    pthread_rwlock_unlock(&entry->lock);
    cache_release(fixture.state->meshes, entry);
}

/* The tests' allocator is not metered, so this makes the charge that a reload would. */
static uint64_t bytes_charged_after_reload(const char *id, uint64_t mesh_bytes) {
    claim request = {0};
    claim_begin_metering(&request, false);
    MUST(budget_charge(mesh_bytes) && can_borrow(id, PACE_LONG));
    claim_end_metering(&request);
    uint64_t charged = request.bytes;
    claim_shrink(&request, 0);
    return charged;
}

START_TEST(a_request_pays_only_for_what_the_cache_has_no_room_for) {
    sv_mesh *sample = mesh_of(grid_data(500, 2));
    uint64_t bytes = sv_mesh_memory(sample);
    sv_mesh_destroy(sample);
    fixture_add_grid("a", 500);
    fixture_reopen();
    ck_assert_uint_lt(bytes_charged_after_reload("a", bytes), bytes / 10);
    fixture.options.cache_bytes = 1;
    fixture_reopen();
    ck_assert_uint_eq(bytes_charged_after_reload("a", bytes), bytes);
}

START_TEST(the_least_recently_used_mesh_is_evicted) {
    sv_mesh *sample = mesh_of(grid_data(500, 2));
    fixture.options.cache_bytes = sv_mesh_memory(sample) * 5 / 2;
    fixture.options.store = "memory"; /* whose copies are trusted however slowly the test runs */
    sv_mesh_destroy(sample);
    fixture_reopen();
    fixture_add_grid("a", 500);
    fixture_add_grid("b", 500);
    MUST(can_borrow("a", PACE_INSTANT));
    fixture_add_grid("c", 500);
    MUST(can_borrow("a", PACE_INSTANT) && can_borrow("c", PACE_INSTANT));
    MUST_FAIL(can_borrow("b", PACE_INSTANT), FAULT_NEEDS_SHORT_PACE);
    MUST(can_borrow("b", PACE_LONG));
}

START_TEST(a_borrowed_mesh_outlives_a_tiny_cache_and_its_deletion) {
    fixture.options.cache_bytes = 1;
    fixture_reopen();
    fixture_add_grid("a", 3);
    fixture_add_grid("b", 4);
    const cached_mesh *mesh = meshes_borrow(fixture.state, &fixture.task, "a");
    MUST(mesh != NULL && can_borrow("b", PACE_LONG));
    MUST(meshes_delete(fixture.state, &fixture.task, "a"));
    MUST_FAIL(can_borrow("a", PACE_LONG), FAULT_NOT_FOUND);
    MUST_FAIL(meshes_delete(fixture.state, &fixture.task, "a"), FAULT_NOT_FOUND);
    ck_assert_double_eq(sv_mesh_get_data(mesh->geometry)->vertices[3].x, 3);
    meshes_release(fixture.state, mesh);
}

static void *borrow_into(void *result) {
    task task = {.tenant = "", .pace = PACE_LONG};
    *(const cached_mesh **)result = meshes_borrow(fixture.state, &task, "a");
    return NULL;
}

START_TEST(racing_requests_build_a_cold_mesh_once) {
    fixture_add_grid("a", 5000);
    fixture_reopen();
    pthread_t threads[6];
    const cached_mesh *meshes[6];
    for (size_t i = 0; i < 6; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, borrow_into, &meshes[i]), 0);
    }
    for (size_t i = 0; i < 6; i++) {
        pthread_join(threads[i], NULL);
        ck_assert(meshes[i] != NULL && meshes[i] == meshes[0]);
    }
    for (size_t i = 0; i < 6; i++) {
        meshes_release(fixture.state, meshes[i]);
    }
}

typedef struct hang_up {
    int probes;
    pthread_t other_request;
    const cached_mesh *other_result;
} hang_up;

/* Lets the reload begin. Then another request asks for the mesh, and this client leaves. */
static bool leaves_during_reload(void *context) {
    hang_up *scene = context;
    scene->probes++;
    if (scene->probes == 2) {
        pthread_create(&scene->other_request, NULL, borrow_into, &scene->other_result);
    }
    return scene->probes > 2;
}

START_TEST(a_cancelled_reload_fails_no_other_request) {
    fixture_add_grid("a", 5000);
    fixture_reopen();
    hang_up scene = {0};
    fixture.task.client = (client_probe){leaves_during_reload, &scene};
    MUST_FAIL(can_borrow("a", PACE_LONG), FAULT_BUSY);
    fixture.task.client = (client_probe){0};
    pthread_join(scene.other_request, NULL);
    ck_assert_ptr_nonnull(scene.other_result);
    meshes_release(fixture.state, scene.other_result);
}

START_TEST(a_deletion_by_another_daemon_is_noticed) {
    fixture_add_grid("a", 3);
    state *other = fixture_open_another();
    MUST(meshes_delete(other, &fixture.task, "a"));
    state_close(other);
    fixture_sleep_ms(1001);
    MUST_FAIL(can_borrow("a", PACE_SHORT), FAULT_NOT_FOUND);
}

/* As when a release that reads a file differently stores it again, after a deletion or a restore.
 */
START_TEST(other_geometry_under_the_same_id_is_noticed) {
    fixture_add_grid("a", 3);
    state *other = fixture_open_another();
    MUST(meshes_delete(other, &fixture.task, "a"));
    bool created = false;
    const cached_mesh *mesh = meshes_add(other, &fixture.task, "a", "obj", mesh_of(grid_data(5, 2)),
                                         &(mesh_claim){.keep = true}, &created);
    MUST(mesh != NULL);
    uint32_t stored_vertices = mesh->record.vertex_count;
    meshes_release(other, mesh);
    state_close(other);
    fixture_sleep_ms(1001);
    mesh = meshes_borrow(fixture.state, &fixture.task, "a");
    MUST(mesh != NULL);
    ck_assert_int_eq(mesh->record.vertex_count, stored_vertices);
    meshes_release(fixture.state, mesh);
}

START_TEST(deleting_is_not_advised_for_a_mesh_larger_than_the_quota) {
    fixture.options.max_store_bytes = 1000;
    fixture_reopen();
    bool created = false;
    MUST_FAIL(meshes_add(fixture.state, &fixture.task, "a", "obj", mesh_of(grid_data(150, 2)),
                         &(mesh_claim){.keep = true}, &created),
              FAULT_STORE_FULL);
    const char *detail = fixture.task.fault.detail;
    REQUIRE(strstr(detail, "smaller mesh") && !strstr(detail, "delete"), "%s", detail);
}

START_TEST(tenants_have_their_own_meshes_and_quotas) {
    fixture.options.max_store_bytes = 30 * 1000; /* room for one of these grids */
    fixture_reopen();
    fixture_add_grid("a", 150);
    bool created = false;
    MUST_FAIL(meshes_add(fixture.state, &fixture.task, "b", "obj", mesh_of(grid_data(150, 2)),
                         &(mesh_claim){.keep = true}, &created),
              FAULT_STORE_FULL);
    fixture.task.tenant = "other";
    MUST_FAIL(can_borrow("a", PACE_LONG), FAULT_NOT_FOUND);
    MUST_FAIL(meshes_delete(fixture.state, &fixture.task, "a"), FAULT_NOT_FOUND);
    fixture_add_grid("a", 150);
    MUST(meshes_delete(fixture.state, &fixture.task, "a"));
    fixture_add_grid("b", 150);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_test(tests, a_mesh_survives_a_restart);
    tcase_add_test(tests, a_known_id_keeps_its_mesh);
    tcase_add_test(tests, each_kind_of_work_asks_for_its_pace);
    tcase_add_test(tests, many_small_reloads_add_up_to_long_work);
    tcase_add_test(tests, a_short_worker_does_not_wait_for_an_upload_of_the_same_mesh);
    tcase_add_test(tests, a_request_pays_only_for_what_the_cache_has_no_room_for);
    tcase_add_test(tests, the_least_recently_used_mesh_is_evicted);
    tcase_add_test(tests, a_borrowed_mesh_outlives_a_tiny_cache_and_its_deletion);
    tcase_add_test(tests, racing_requests_build_a_cold_mesh_once);
    tcase_add_test(tests, a_cancelled_reload_fails_no_other_request);
    tcase_add_test(tests, a_deletion_by_another_daemon_is_noticed);
    tcase_add_test(tests, other_geometry_under_the_same_id_is_noticed);
    tcase_add_test(tests, deleting_is_not_advised_for_a_mesh_larger_than_the_quota);
    tcase_add_test(tests, tenants_have_their_own_meshes_and_quotas);
}
