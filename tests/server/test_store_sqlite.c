/* What is particular to the SQLite file: identity, durability and a full disk. */
#include "base/buffer.h"
#include "state/state_internal.h"
#include "support/shapes.h"
#include "support/state_fixture.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

static buffer read_store_file(void) {
    buffer bytes = {0};
    FILE *file = fopen(fixture.path, "rb");
    ck_assert_ptr_nonnull(file);
    char block[4096];
    for (size_t size = 0; (size = fread(block, 1, sizeof block, file)) > 0;) {
        buffer_append(&bytes, block, size);
    }
    fclose(file);
    return bytes;
}

static const struct {
    const char *sql;
    fault_code code;
    const char *complaint;
} UNWELCOME[] = {
    {"PRAGMA user_version = 9999", FAULT_STORE_NEWER, "newer"},
    {"PRAGMA journal_mode = DELETE; PRAGMA user_version = 9999", FAULT_STORE_NEWER, "newer"},
    {"PRAGMA journal_mode = DELETE; PRAGMA application_id = 0; PRAGMA user_version = 0",
     FAULT_STORE_UNAVAILABLE, "another"},
    {"PRAGMA application_id = 7; PRAGMA user_version = 9999", FAULT_STORE_UNAVAILABLE, "another"},
};

START_TEST(a_newer_or_foreign_file_is_refused_untouched) {
    state_close(fixture.state);
    fixture.state = NULL;
    fixture_sql(UNWELCOME[_i].sql);
    buffer before = read_store_file();
    MUST_FAIL(state_open(&fixture.options, &fixture.task.fault), UNWELCOME[_i].code);
    ck_assert_ptr_nonnull(strstr(fixture.task.fault.detail, UNWELCOME[_i].complaint));
    buffer after = read_store_file();
    ck_assert_uint_eq(before.size, after.size);
    ck_assert_mem_eq(before.bytes, after.bytes, before.size);
    buffer_free(&before);
    buffer_free(&after);
}

START_TEST(an_unknown_url_is_refused_without_being_repeated) {
    fixture.options.store = "mysql://user:secret@localhost";
    MUST_FAIL(state_open(&fixture.options, &fixture.task.fault), FAULT_STORE_UNAVAILABLE);
    ck_assert_ptr_null(strstr(fixture.task.fault.detail, "secret"));
}

START_TEST(the_file_is_for_its_owner_alone) {
    struct stat status;
    ck_assert_int_eq(stat(fixture.path, &status), 0);
    ck_assert_int_eq(status.st_mode & 0777, 0600);
}

static bool note_integer(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    *(int64_t *)context = columns[0].integer;
    return true;
}

/* NORMAL is 1, and FULL, which syncs the log at each commit, is 2. */
START_TEST(durability_sets_how_the_writer_syncs) {
    fixture.options.full_durability = _i == 1;
    fixture_reopen();
    int64_t level = 0;
    statement ask = {.sql = "PRAGMA synchronous", .visit = note_integer, .context = &level};
    MUST(store_run(fixture.state->store, TRANSACTION_WRITE, &ask, &fixture.task.fault));
    ck_assert_int_eq(level, _i == 1 ? 2 : 1);
}

static void limit_file_size(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}

START_TEST(a_full_disk_refuses_changes_and_loses_nothing) {
    fixture_add_grid("a", 3);
    session_summary summary = fixture_add_session("a");
    item list = list_named("hem", 1);
    bool created = false;
    session *session = sessions_open(fixture.state, &fixture.task, summary.id, SESSION_CHANGE);
    MUST(session != NULL && session_put(session, &fixture.task, &list));

    limit_file_size(4096);
    MUST_FAIL(session_settle(session, &fixture.task, NULL), FAULT_STORE_FULL);
    MUST(session_count(session, ITEM_LIST) == 0 && session_summarize(session).revision == 1);
    session_close(session);
    MUST_FAIL(meshes_add(fixture.state, &fixture.task, "b", "obj", mesh_of(grid_data(9, 9)),
                         &(mesh_claim){.keep = true}, &created),
              FAULT_STORE_FULL);
    fixture_assert_listed("", 9, "a");

    limit_file_size(RLIM_INFINITY);
    fixture_put(fixture.state, summary.id, list);
    fixture_add_grid("b", 9);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, a_newer_or_foreign_file_is_refused_untouched, 0,
                        sizeof UNWELCOME / sizeof *UNWELCOME);
    tcase_add_test(tests, an_unknown_url_is_refused_without_being_repeated);
    tcase_add_test(tests, the_file_is_for_its_owner_alone);
    tcase_add_loop_test(tests, durability_sets_how_the_writer_syncs, 0, 2);
    tcase_add_test(tests, a_full_disk_refuses_changes_and_loses_nothing);
}
