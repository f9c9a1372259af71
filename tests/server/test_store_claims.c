/* Meshes that are not kept, on either engine. */
#include "state/claims.h"
#include "state/permits.h"
#include "state/state_internal.h"
#include "store/tables/stored_claims.h"
#include "store/tables/stored_meshes.h"
#include "support/shapes.h"
#include "support/state_fixture.h"

#include <pthread.h>
#include <stdio.h>

enum {
    PIECES = 40,
    RACES = 40,
};

static session_summary owner;

static void set_up(void) {
    fixture_set_up();
    fixture_add_grid("a", 3);
    owner = fixture_add_session("a");
}

static mesh_claim new_result(void) {
    return (mesh_claim){.session = owner.id, .is_result = true};
}

static bool try_add(const char *id, mesh_claim *claim) {
    bool created = false;
    const cached_mesh *mesh = meshes_add(fixture.state, &fixture.task, id, "sewn",
                                         mesh_of(grid_data(2, 2)), claim, &created);
    if (mesh != NULL) {
        meshes_release(fixture.state, mesh);
    }
    return mesh != NULL;
}

static void add_result(const char *id) {
    mesh_claim claim = new_result();
    MUST(try_add(id, &claim));
}

static void add_results(int first, int count) {
    for (int i = first; i < first + count; i++) {
        char id[16];
        snprintf(id, sizeof id, "f%d", i);
        add_result(id);
    }
}

static void collect(void) {
    for (bool has_deleted = true; has_deleted;) {
        MUST(claims_collect(fixture.state, &has_deleted, &fixture.task.fault));
    }
}

static bool survives_collection(const char *id) {
    collect();
    bool exists = meshes_verify(fixture.state, &fixture.task, id);
    MUST(exists || fault_dismiss(&fixture.task.fault, FAULT_NOT_FOUND));
    return exists;
}

START_TEST(a_result_lasts_for_fifteen_more) {
    add_result("b");
    add_results(0, MAX_RESULTS - 1);
    add_results(0, MAX_RESULTS - 1);
    ck_assert(survives_collection("b"));
    add_results(100, 1);
    ck_assert(!survives_collection("b"));
    ck_assert_int_eq(fixture_sql("SELECT count(*) FROM meshes"), MAX_RESULTS + 1);
    ck_assert_int_eq(fixture_sql("SELECT bytes FROM tenants"),
                     fixture_sql("SELECT CAST(sum(bytes) AS BIGINT) FROM meshes"));
}

START_TEST(the_meshes_of_one_claim_are_one_result) {
    mesh_claim claim = new_result();
    for (int i = 0; i < PIECES; i++) {
        char id[16];
        snprintf(id, sizeof id, "b%d", i);
        MUST(try_add(id, &claim));
    }
    add_results(0, MAX_RESULTS - 1);
    ck_assert(survives_collection("b0"));
    fixture_put(fixture.state, owner.id, panel_named("held", "b1"));
    add_results(100, 1);
    ck_assert(!survives_collection("b0") && survives_collection("b1"));
}

START_TEST(another_sessions_result_stays) {
    add_result("b");
    session_summary other = fixture_add_session("a");
    MUST(claims_add(fixture.state, &fixture.task, "b",
                    &(mesh_claim){.session = other.id, .is_result = true}));
    add_results(0, MAX_RESULTS);
    ck_assert(survives_collection("b"));
}

START_TEST(a_result_needs_its_session_unless_it_is_kept) {
    fixture_sql("UPDATE sessions SET expires_at = 1");
    mesh_claim claim = new_result();
    MUST_FAIL(try_add("b", &claim), FAULT_NOT_FOUND);
    claim.keep = true;
    MUST(try_add("b", &claim));
    ck_assert(survives_collection("b"));
}

static void *collect_elsewhere(void *other) {
    bool has_deleted = false;
    fault fault = {.code = FAULT_NONE};
    return claims_collect(other, &has_deleted, &fault) ? other : NULL;
}

/* Either the claim finds the mesh gone, or the mesh stays. */
START_TEST(a_claim_that_races_a_collection_is_not_lost) {
    state *other = fixture_open_another();
    for (int race = 0; race < RACES; race++) {
        add_result("b");
        fixture_sql("UPDATE meshes SET kept = 0 WHERE id = 'b'");
        fixture_sql("UPDATE grants SET result = 0");
        pthread_t collector;
        ck_assert_int_eq(pthread_create(&collector, NULL, collect_elsewhere, other), 0);
        mesh_claim claim = _i == 0 ? new_result() : (mesh_claim){.keep = true};
        bool claimed = claims_add(fixture.state, &fixture.task, "b", &claim);
        MUST(claimed || fault_dismiss(&fixture.task.fault, FAULT_STALE));
        void *succeeded = NULL;
        pthread_join(collector, &succeeded);
        ck_assert_ptr_nonnull(succeeded);
        ck_assert(survives_collection("b") == claimed);
    }
    state_close(other);
}

START_TEST(a_mesh_that_is_claimed_after_the_search_stays) {
    add_result("b");
    bool deleted = true;
    MUST(stored_mesh_collect(fixture.state->store, &fixture.task, "b", &deleted));
    ck_assert(!deleted);
    MUST(stored_mesh_collect(fixture.state->store, &fixture.task, "a", &deleted));
    ck_assert(!deleted);
}

START_TEST(a_permit_ends_with_its_mesh) {
    if (_i == 1) {
        fixture.options.store = "memory";
        fixture_reopen();
        fixture_add_grid("a", 3);
        owner = fixture_add_session("a");
    }
    add_result("b");
    MUST(permits_check_mesh(fixture.state, &fixture.task, owner.id, "b"));
    MUST(meshes_delete(fixture.state, &fixture.task, "b"));
    fixture_add_grid("b", 2);
    MUST_FAIL(permits_check_mesh(fixture.state, &fixture.task, owner.id, "b"), FAULT_NOT_FOUND);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, fixture_tear_down);
    tcase_add_test(tests, a_result_lasts_for_fifteen_more);
    tcase_add_test(tests, the_meshes_of_one_claim_are_one_result);
    tcase_add_test(tests, another_sessions_result_stays);
    tcase_add_test(tests, a_result_needs_its_session_unless_it_is_kept);
    tcase_add_loop_test(tests, a_claim_that_races_a_collection_is_not_lost, 0, 2);
    tcase_add_test(tests, a_mesh_that_is_claimed_after_the_search_stays);
    tcase_add_loop_test(tests, a_permit_ends_with_its_mesh, 0, 2);
}
