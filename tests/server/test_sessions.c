#include "support/state_fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static session_summary made;

static void set_up(void) {
    fixture_set_up();
    fixture_add_grid("a", 3);
    made = fixture_add_session("a");
}

static session *open_made(session_access access) {
    return sessions_open(fixture.state, &fixture.task, made.id, access);
}

static void count_summary(void *context, const session_summary *summary) {
    (void)summary;
    ++*(int *)context;
}

static int count_sessions(const char *mesh, const char *after) {
    int count = 0;
    MUST(sessions_list(fixture.state, &fixture.task, mesh, after, 99, count_summary, &count));
    return count;
}

START_TEST(a_new_session_exists_only_once_settled) {
    ck_assert_uint_eq(made.revision, 1);
    session *session = open_made(SESSION_CHANGE);
    MUST_FAIL(session_undo(session, &fixture.task), FAULT_NOTHING_TO_UNDO);
    session_close(session);

    char token[SESSION_TOKEN_SIZE];
    session = sessions_create(fixture.state, &fixture.task, false, token);
    item panel = panel_named("main", "deleted");
    made = session_summarize(session);
    MUST(session_put(session, &fixture.task, &panel));
    MUST_FAIL(session_settle(session, &fixture.task, NULL), FAULT_INVALID_FIELD);
    session_close(session);
    MUST_FAIL(open_made(SESSION_GLANCE), FAULT_NOT_FOUND);
    ck_assert_int_eq(count_sessions(NULL, ""), 1);
}

START_TEST(every_field_survives_a_restart) {
    item panel = panel_named("é'\"", "a");
    sv_transform_from_parts((sv_vec3){0.1, 2, 3}, (sv_quaternion){1, 2, 3, 4}, (sv_vec3){-1, 2, 3},
                            &panel.panel.transform, NULL);
    item list = {ITEM_LIST, "hem", .list = {"é'\"", {1, 2, 3, true, 0.1, 1.0 / 3}}};
    char names[3][NAME_SIZE] = {"x", "y", "z"};
    item seam = {ITEM_SEAM, "side",
                 .seam = {{{names, 2}, {names + 2, 1}}, true, 0.07, NULL, 0, false}};
    fixture_put(fixture.state, made.id, panel);
    fixture_put(fixture.state, made.id, list);
    fixture_put(fixture.state, made.id, seam);
    fixture_reopen();

    session *session = open_made(SESSION_READ);
    MUST(session != NULL);
    const sv_transform *transform = &session_item_at(session, ITEM_PANEL, 1)->panel.transform;
    ck_assert_mem_eq(transform->inverse, panel.panel.transform.inverse, sizeof transform->inverse);
    ck_assert(transform->mirrored);
    const list_item *hem = &session_find(session, ITEM_LIST, "hem")->list;
    ck_assert_str_eq(hem->panel, panel.name);
    ck_assert(hem->run.loop == 1 && hem->run.first_edge == 2 && hem->run.count == 3);
    ck_assert(hem->run.reversed && hem->run.start_t == 0.1 && hem->run.end_t == 1.0 / 3);
    const seam_item *side = &session_find(session, ITEM_SEAM, "side")->seam;
    ck_assert(side->flip && side->length_tolerance == 0.07 && side->sides[0].count == 2);
    ck_assert_str_eq(side->sides[0].lists[1], "y");
    ck_assert_str_eq(side->sides[1].lists[0], "z");
    session_close(session);
}

START_TEST(the_limit_refuses_one_more_but_not_a_replacement) {
    session *session = open_made(SESSION_CHANGE);
    for (int i = 0; i < MAX_LISTS; i++) {
        item list = list_named("", 1);
        snprintf(list.name, sizeof list.name, "%d", i);
        MUST(session_put(session, &fixture.task, &list));
    }
    item extra = list_named("extra", 1);
    item replacement = list_named("7", 2);
    MUST_FAIL(session_put(session, &fixture.task, &extra), FAULT_TOO_LARGE);
    MUST(session_put(session, &fixture.task, &replacement));
    session_discard_edits(session);
    ck_assert_uint_eq(session_count(session, ITEM_LIST), 0);
    session_close(session);
}

START_TEST(a_mesh_is_held_until_it_leaves_the_history) {
    fixture_add_grid("b", 3);
    fixture_put(fixture.state, made.id, panel_named("main", "b"));
    for (uint32_t i = 1; i <= MAX_UNDO_STEPS; i++) {
        MUST_FAIL(meshes_delete(fixture.state, &fixture.task, "a"), FAULT_IN_USE);
        fixture_put(fixture.state, made.id, list_named("hem", i));
    }
    MUST(meshes_delete(fixture.state, &fixture.task, "a"));
    ck_assert_int_eq(count_sessions("b", ""), 1);
    ck_assert_int_eq(count_sessions("b", made.id), 0);

    MUST(sessions_delete(fixture.state, &fixture.task, made.id, NULL));
    MUST_FAIL(open_made(SESSION_GLANCE), FAULT_NOT_FOUND);
    MUST(meshes_delete(fixture.state, &fixture.task, "b"));
}

START_TEST(expiry_counts_from_the_last_change_and_ends_holds) {
    fixture.options.session_ttl_ms = 20;
    fixture_reopen();
    fixture_put(fixture.state, made.id, list_named("hem", 1));
    fixture_sleep_ms(21);
    MUST_FAIL(open_made(SESSION_GLANCE), FAULT_NOT_FOUND);
    ck_assert_int_eq(count_sessions(NULL, "") + count_sessions("a", ""), 0);
    MUST(meshes_delete(fixture.state, &fixture.task, "a"));
}

/* Leaves this daemon with a copy of revision 2 that has the list "lost", and the store with another
 * revision 2, which has the list "kept". */
static void lose_a_change_to_a_restore(void) {
    fixture_sql("CREATE TABLE backup AS SELECT * FROM sessions");
    fixture_put(fixture.state, made.id, list_named("lost", 1));
    fixture_sql("DELETE FROM session_rows WHERE name <> 'main'");
    fixture_sql("UPDATE sessions SET (revision, stamp, head) ="
                " (SELECT revision, stamp, head FROM backup)");
    state *other = fixture_open_another();
    fixture_put(other, made.id, list_named("kept", 1));
    state_close(other);
}

START_TEST(a_copy_is_stale_when_a_restore_has_repeated_its_revision) {
    lose_a_change_to_a_restore();
    session_access access = _i == 0 ? SESSION_READ : SESSION_CHANGE;
    session *session = open_made(access);
    /* On a slow machine the cache's trust has ended, and opening has already reloaded it. */
    if (session_find(session, ITEM_LIST, "lost") != NULL) {
        item added = list_named("added", 1);
        MUST(access == SESSION_READ || session_put(session, &fixture.task, &added));
        MUST_FAIL(session_settle(session, &fixture.task, NULL), FAULT_STALE);
    }
    session_close(session);
    session = open_made(SESSION_READ);
    ck_assert_int_eq(session_summarize(session).revision, 2);
    ck_assert_int_eq(session_count(session, ITEM_LIST), 1);
    ck_assert(session_find(session, ITEM_LIST, "kept"));
    session_close(session);
}

START_TEST(deleting_needs_the_current_stamp_and_does_not_wait_for_an_open_session) {
    session_summary before;
    session_summary after;
    MUST(sessions_describe(fixture.state, &fixture.task, made.id, &before));
    fixture_put(fixture.state, made.id, list_named("hem", 1));
    MUST_FAIL(sessions_delete(fixture.state, &fixture.task, made.id, &before.stamp), FAULT_STALE);

    session *session = open_made(SESSION_CHANGE);
    MUST(sessions_describe(fixture.state, &fixture.task, made.id, &after));
    MUST(sessions_delete(fixture.state, &fixture.task, made.id, &after.stamp));
    item added = list_named("added", 1);
    MUST(session_put(session, &fixture.task, &added));
    MUST_FAIL(session_settle(session, &fixture.task, NULL), FAULT_STALE);
    session_close(session);
    MUST_FAIL(open_made(SESSION_GLANCE), FAULT_NOT_FOUND);
}

START_TEST(another_tenant_sees_nothing) {
    session_summary summary;
    fixture.task.tenant = "other";
    MUST_FAIL(sessions_describe(fixture.state, &fixture.task, made.id, &summary), FAULT_NOT_FOUND);
    MUST_FAIL(sessions_delete(fixture.state, &fixture.task, made.id, NULL), FAULT_NOT_FOUND);
    MUST_FAIL(open_made(SESSION_GLANCE), FAULT_NOT_FOUND);
    ck_assert_int_eq(count_sessions(NULL, "") + count_sessions("a", ""), 0);
}

START_TEST(a_glance_never_waits) {
    fixture.options.store = "memory"; /* whose copies are trusted however slowly the test runs */
    fixture_reopen();
    fixture_add_grid("a", 3);
    made = fixture_add_session("a");
    session *changing = open_made(SESSION_CHANGE);
    fixture.task.pace = PACE_INSTANT;
    MUST_FAIL(open_made(SESSION_GLANCE), FAULT_NEEDS_SHORT_PACE);
    session_close(changing);
    session *glance = open_made(SESSION_GLANCE);
    MUST(glance != NULL && session_settle(glance, &fixture.task, NULL));
    session_close(glance);
    MUST_FAIL(open_made(SESSION_READ), FAULT_NEEDS_SHORT_PACE);
}

START_TEST(settling_finds_out_a_stale_copy) {
    session *session = open_made(_i == 0 ? SESSION_READ : SESSION_CHANGE);
    state *other = fixture_open_another();
    fixture_put(other, made.id, list_named("theirs", 1));
    state_close(other);
    item ours = list_named("ours", 1);
    MUST(_i < 2 || session_put(session, &fixture.task, &ours));
    MUST_FAIL(session_settle(session, &fixture.task, NULL), FAULT_STALE);
    session_close(session);

    session = open_made(SESSION_GLANCE);
    MUST(session != NULL && session_count(session, ITEM_LIST) == 1);
    ck_assert_str_eq(session_item_at(session, ITEM_LIST, 0)->name, "theirs");
    session_close(session);
}

enum {
    RACERS = 4,
    INCREMENTS = 150,
};

static void *increment_repeatedly(void *state) {
    for (int done = 0; done < INCREMENTS;) {
        task task = {.tenant = "", .pace = PACE_SHORT};
        session *session = sessions_open(state, &task, made.id, SESSION_CHANGE);
        REQUIRE(session != NULL, "%s", task.fault.detail);
        item next = list_named("hem", session_find(session, ITEM_LIST, "hem")->list.run.count + 1);
        bool stored = session_put(session, &task, &next) && session_settle(session, &task, NULL);
        session_close(session);
        REQUIRE(stored || task.fault.code == FAULT_STALE, "%s", task.fault.detail);
        done += stored;
    }
    return NULL;
}

START_TEST(racing_daemons_lose_nothing) {
    fixture_put(fixture.state, made.id, list_named("hem", 0));
    state *states[2] = {fixture.state, fixture_open_another()};
    pthread_t threads[RACERS];
    for (size_t i = 0; i < RACERS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, increment_repeatedly, states[i % 2]), 0);
    }
    for (size_t i = 0; i < RACERS; i++) {
        pthread_join(threads[i], NULL);
    }
    state_close(states[1]);
    fixture_reopen();
    session *session = open_made(SESSION_READ);
    ck_assert_uint_eq(session_find(session, ITEM_LIST, "hem")->list.run.count, RACERS * INCREMENTS);
    ck_assert_uint_eq(session_summarize(session).revision, 2 + RACERS * INCREMENTS);
    session_close(session);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, fixture_tear_down);
    tcase_add_test(tests, a_new_session_exists_only_once_settled);
    tcase_add_test(tests, every_field_survives_a_restart);
    tcase_add_test(tests, the_limit_refuses_one_more_but_not_a_replacement);
    tcase_add_test(tests, a_mesh_is_held_until_it_leaves_the_history);
    tcase_add_test(tests, expiry_counts_from_the_last_change_and_ends_holds);
    tcase_add_test(tests, another_tenant_sees_nothing);
    tcase_add_test(tests, a_glance_never_waits);
    tcase_add_loop_test(tests, settling_finds_out_a_stale_copy, 0, 3);
    tcase_add_loop_test(tests, a_copy_is_stale_when_a_restore_has_repeated_its_revision, 0, 2);
    tcase_add_test(tests, deleting_needs_the_current_stamp_and_does_not_wait_for_an_open_session);
    tcase_add_test(tests, racing_daemons_lose_nothing);
}
