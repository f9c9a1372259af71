/* What every engine must do: damage, the sweep, and races between daemons. */
#include "state/state_internal.h"
#include "support/shapes.h"
#include "support/state_fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

static const char *const MESH_DAMAGE[] = {
    "UPDATE meshes SET record = substr(record, 2) WHERE id = 'b'",
    "UPDATE chunks SET body = substr(body, 1, 20) || 'x' || substr(body, 22)"
    " WHERE number = 1 AND geometry = (SELECT geometry FROM meshes WHERE id = 'b')",
    "DELETE FROM chunks WHERE number = 2"
    " AND geometry = (SELECT geometry FROM meshes WHERE id = 'b')",
};

START_TEST(a_damaged_mesh_fails_alone_and_can_be_replaced) {
    fixture_add_grid("c", 3);
    fixture_add_grid("b", 3);
    fixture_add_grid("a", 3);
    fixture_sql(MESH_DAMAGE[_i]);
    fixture_reopen();
    MUST_FAIL(meshes_borrow(fixture.state, &fixture.task, "b"), FAULT_STORE_DAMAGED);
    fixture_assert_listed("", 2, _i == 0 ? "ac" : "ab");
    MUST(meshes_delete(fixture.state, &fixture.task, "b"));
    fixture_add_grid("b", 3);
    fixture_assert_listed("a", 9, "bc");
}

START_TEST(a_held_mesh_is_mended_only_by_one_that_reads_the_same) {
    fixture_add_grid("a", 3);
    fixture_add_session("a");
    fixture_sql("DELETE FROM chunks WHERE number = 1");
    fixture_reopen();
    bool created = false;
    MUST_FAIL(meshes_add(fixture.state, &fixture.task, "a", "obj", mesh_of(grid_data(9, 9)),
                         &(mesh_claim){.keep = true}, &created),
              FAULT_IN_USE);
    MUST_FAIL(meshes_verify(fixture.state, &fixture.task, "a"), FAULT_STORE_DAMAGED);
    fixture_add_grid("a", 3);
    MUST(meshes_verify(fixture.state, &fixture.task, "a"));
}

static const char *const SESSION_DAMAGE[] = {
    "UPDATE sessions SET head = '0'",
    "UPDATE session_rows SET body = '7' WHERE name = 'hem'",
    "DELETE FROM session_rows WHERE name = 'hem'",
    "UPDATE session_rows SET name = 'hen' WHERE name = 'hem'",
    "UPDATE sessions SET revision = revision + 4",
};

START_TEST(a_damaged_session_fails_alone) {
    fixture_add_grid("a", 3);
    session_summary damaged = fixture_add_session("a");
    fixture_put(fixture.state, damaged.id, list_named("hem", 1));
    fixture_sql(SESSION_DAMAGE[_i]);
    session_summary sound = fixture_add_session("a");
    fixture_reopen();
    MUST_FAIL(sessions_open(fixture.state, &fixture.task, damaged.id, SESSION_READ),
              FAULT_STORE_DAMAGED);
    fixture_put(fixture.state, sound.id, list_named("hem", 1));
    MUST(sessions_delete(fixture.state, &fixture.task, damaged.id, NULL));
    ck_assert_int_eq(fixture_sql("SELECT count(*) FROM holds"), 1);
}

/* The test's own timeout ends the wait, if the sweep never comes. */
static void await_zero(const char *sql) {
    while (fixture_sql(sql) != 0) {
        fixture_sleep_ms(10);
    }
}

START_TEST(the_sweep_takes_what_is_dead_and_nothing_else) {
    fixture_add_grid("kept", 3);
    fixture_add_session("kept");
    int64_t kept_chunks = fixture_sql("SELECT count(*) FROM chunks");
    fixture_sql("UPDATE sessions SET expires_at = 1;"
                "INSERT INTO loose_geometry VALUES ('killed', 1), ('writing', 9000000000000000);"
                "INSERT INTO loose_geometry VALUES ('a damaged key, longer than any real one', 1);"
                "INSERT INTO chunks VALUES ('killed', 0, '0'), ('writing', 0, '0')");
    fixture_add_session("kept");
    fixture_add_grid("deleted", 3);
    MUST(meshes_delete(fixture.state, &fixture.task, "deleted"));
    await_zero("SELECT count(*) FROM loose_geometry WHERE geometry <> 'writing'");
    await_zero("SELECT count(*) FROM sessions WHERE expires_at = 1");
    ck_assert_int_eq(fixture_sql("SELECT count(*) FROM chunks"), kept_chunks + 1);
    ck_assert_int_eq(fixture_sql("SELECT count(*) FROM session_rows"), 1);
    ck_assert_int_eq(fixture_sql("SELECT count(*) FROM holds"), 1);
}

START_TEST(ids_sort_by_their_bytes_and_any_id_can_be_looked_up) {
    fixture_add_grid("a", 3);
    fixture_add_grid("B", 3);
    fixture_add_grid("'", 3);
    fixture_assert_listed("", 9, "'Ba");
    MUST_FAIL(meshes_borrow(fixture.state, &fixture.task, "\xff"), FAULT_NOT_FOUND);
}

enum {
    STARTERS = 6,
    STARTS = 20,
    RACES = 150,
};

static void *open_state(void *unused) {
    (void)unused;
    fault fault = {.code = FAULT_NONE};
    state *state = state_open(&fixture.options, &fault);
    REQUIRE(state != NULL, "%s", fault.detail);
    return state;
}

/* On SQLite, the old log stays beside the new file. */
static void start_together_on_an_empty_store(void) {
    state_close(fixture.state);
    if (fixture.is_postgres) {
        fixture_sql("DROP SCHEMA selvage CASCADE");
    } else {
        ck_assert_int_eq(remove(fixture.path), 0);
    }
    pthread_t threads[STARTERS];
    for (size_t i = 0; i < STARTERS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, open_state, NULL), 0);
    }
    fixture.state = NULL;
    for (size_t i = 0; i < STARTERS; i++) {
        state_close(fixture.state);
        pthread_join(threads[i], (void **)&fixture.state);
    }
    fixture_add_grid("a", 3);
}

START_TEST(daemons_may_start_together_on_an_empty_store) {
    for (int round = 0; round < STARTS; round++) {
        start_together_on_an_empty_store();
    }
}

typedef struct deleter {
    state *state;
    long delay_us;
    task task;
} deleter;

static void *delete_mesh(void *context) {
    deleter *deleter = context;
    nanosleep(&(struct timespec){.tv_nsec = deleter->delay_us * 1000}, NULL);
    do {
        deleter->task = (task){.tenant = "", .pace = PACE_SHORT};
        meshes_delete(deleter->state, &deleter->task, "a");
    } while (deleter->task.fault.code == FAULT_STALE);
    return NULL;
}

static fault_code take_mesh(void) {
    task task;
    do {
        task = (struct task){.tenant = "", .pace = PACE_SHORT};
        char token[SESSION_TOKEN_SIZE];
        item panel = panel_named("main", "a");
        session *session = sessions_create(fixture.state, &task, false, token);
        ck_assert(session != NULL && session_put(session, &task, &panel));
        session_settle(session, &task, NULL);
        session_close(session);
    } while (task.fault.code == FAULT_STALE);
    return task.fault.code;
}

START_TEST(of_a_delete_and_a_hold_exactly_one_wins) {
    deleter deleter = {.state = fixture_open_another()};
    bool exists = false;
    for (int race = 0; race < RACES; race++) {
        if (!exists) {
            fixture_add_grid("a", 3);
        }
        deleter.delay_us = race % 30 * 20L;
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, delete_mesh, &deleter), 0);
        fault_code taking = take_mesh();
        pthread_join(thread, NULL);
        exists = taking == FAULT_NONE;
        ck_assert(exists || taking == FAULT_INVALID_FIELD);
        ck_assert_int_eq(deleter.task.fault.code, exists ? FAULT_IN_USE : FAULT_NONE);
        fixture_assert_listed("", 9, exists ? "a" : "");
        if (exists) {
            fixture_sql("DELETE FROM holds");
        }
    }
    state_close(deleter.state);
}

typedef struct eraser {
    state *state;
    atomic_bool is_done;
} eraser;

static void *keep_deleting(void *context) {
    eraser *eraser = context;
    while (!eraser->is_done) {
        meshes_delete(eraser->state, &(task){.tenant = "", .pace = PACE_SHORT}, "a");
        nanosleep(&(struct timespec){.tv_nsec = 500 * 1000}, NULL);
    }
    return NULL;
}

START_TEST(an_upload_that_races_a_delete_succeeds_or_runs_again) {
    eraser eraser = {.state = fixture_open_another()};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, keep_deleting, &eraser), 0);
    for (int race = 0; race < RACES; race++) {
        /* So that the stored mesh must be loaded, and may be gone by then. */
        cache_entry *entry = cache_find(fixture.state->meshes, &fixture.task, "a");
        if (entry != NULL) {
            cache_forget(fixture.state->meshes, entry);
            cache_release(fixture.state->meshes, entry);
        }
        task task = {.tenant = "", .pace = PACE_LONG};
        bool created = false;
        const cached_mesh *mesh =
            meshes_add(fixture.state, &task, "a", "obj", mesh_of(grid_data(3, 2)),
                       &(mesh_claim){.keep = true}, &created);
        REQUIRE(mesh != NULL || task.fault.code == FAULT_STALE, "%s", task.fault.detail);
        if (mesh != NULL) {
            meshes_release(fixture.state, mesh);
        }
    }
    eraser.is_done = true;
    pthread_join(thread, NULL);
    state_close(eraser.state);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, a_damaged_mesh_fails_alone_and_can_be_replaced, 0,
                        sizeof MESH_DAMAGE / sizeof *MESH_DAMAGE);
    tcase_add_loop_test(tests, a_damaged_session_fails_alone, 0,
                        sizeof SESSION_DAMAGE / sizeof *SESSION_DAMAGE);
    tcase_add_test(tests, a_held_mesh_is_mended_only_by_one_that_reads_the_same);
    tcase_add_test(tests, the_sweep_takes_what_is_dead_and_nothing_else);
    tcase_add_test(tests, ids_sort_by_their_bytes_and_any_id_can_be_looked_up);
    tcase_add_test(tests, daemons_may_start_together_on_an_empty_store);
    tcase_add_test(tests, of_a_delete_and_a_hold_exactly_one_wins);
    tcase_add_test(tests, an_upload_that_races_a_delete_succeeds_or_runs_again);
}
