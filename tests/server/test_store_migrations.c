/* Migrations, on either engine. Each test plays a later release, whose list continues the real one.
 */
#include "store/store.h"
#include "support/state_fixture.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_MIGRATIONS = 256,
    STARTERS = 6,
    STARTS = 8,
    UNPRIVILEGED_USER = 65534,
};

/* It cannot run twice, and it changes both the tables and their rows. */
static sv_span first_sql(void) {
    static const char SQL[] = "ALTER TABLE meshes ADD COLUMN runs BIGINT NOT NULL DEFAULT 0;\n"
                              "UPDATE meshes SET runs = runs + 1;";
    return (sv_span){SQL, strlen(SQL)};
}

static const char *second_text;

static sv_span second_sql(void) {
    return (sv_span){second_text, strlen(second_text)};
}

/* The real migrations, then first_sql, and then `sql` unless it is NULL. */
static migration_list later_release(const char *sql) {
    static migration items[MAX_MIGRATIONS];
    memcpy(items, MIGRATIONS.items, (size_t)MIGRATIONS.count * sizeof *items);
    items[MIGRATIONS.count] = (migration){"first", first_sql};
    items[MIGRATIONS.count + 1] = (migration){"second", second_sql};
    second_text = sql;
    return (migration_list){items, MIGRATIONS.count + (sql != NULL ? 2 : 1)};
}

static bool start_and_stop(migration_list list) {
    store *store = store_open_with(fixture.url, DURABILITY_NORMAL, list, &fixture.task.fault);
    bool opened = store != NULL;
    store_close(store);
    return opened;
}

static int64_t stored_format(void) {
    return fixture_sql(fixture.is_postgres ? "SELECT version FROM store_format"
                                           : "PRAGMA user_version");
}

static session_summary saved;

static void stop_daemon(void) {
    state_close(fixture.state);
    fixture.state = NULL;
}

static void set_up(void) {
    fixture_set_up();
    fixture_add_grid("a", 3);
    saved = fixture_add_session("a");
    stop_daemon();
}

/* The present release still reads and writes the store, and nothing of first_sql remains. */
static void assert_unchanged_and_upgradable(void) {
    ck_assert_int_eq(stored_format(), MIGRATIONS.count);
    fixture_reopen();
    MUST(meshes_verify(fixture.state, &fixture.task, "a"));
    fixture_put(fixture.state, saved.id, list_named("hem", 1));
    MUST(start_and_stop(later_release(NULL)));
    ck_assert_int_eq(fixture_sql("SELECT runs FROM meshes"), 1);
}

START_TEST(the_table_lists_every_file_by_its_number) {
    glob_t files;
    ck_assert_int_eq(glob("server/store/migrations/*.sql", 0, NULL, &files), 0);
    ck_assert_int_eq(files.gl_pathc, MIGRATIONS.count);
    for (int i = 0; i < MIGRATIONS.count; i++) {
        const migration *migration = &MIGRATIONS.items[i];
        ck_assert_ptr_nonnull(strstr(files.gl_pathv[i], migration->name));
        ck_assert_int_eq(strtol(migration->name, NULL, 10), i + 1);
        sv_span sql = migration->sql();
        char *text = strndup(sql.start, sql.size);
        REQUIRE(strcasestr(text, "COMMIT;") == NULL, "%s must not commit", migration->name);
        free(text);
    }
    globfree(&files);
}

START_TEST(each_migration_runs_once_with_its_engines_sections) {
    MUST(start_and_stop(later_release(NULL)));
    ck_assert_int_eq(stored_format(), MIGRATIONS.count + 1);
    migration_list list = later_release("UPDATE meshes SET runs = runs + 10;\n"
                                        "-- engine: sqlite\r\n"
                                        "UPDATE meshes SET runs = runs + 100;\n"
                                        "-- engine: postgresql \n"
                                        "UPDATE meshes SET runs = runs + 200;\n"
                                        "-- engine: all\n"
                                        "UPDATE meshes SET runs = runs + 1000;");
    MUST(start_and_stop(list) && start_and_stop(list));
    ck_assert_int_eq(stored_format(), list.count);
    ck_assert_int_eq(fixture_sql("SELECT runs FROM meshes"), fixture.is_postgres ? 1211 : 1111);
}

START_TEST(an_empty_store_gets_every_migration) {
    if (fixture.is_postgres) {
        fixture_sql("DROP SCHEMA selvage CASCADE");
    } else {
        ck_assert_int_eq(remove(fixture.path), 0);
    }
    MUST(start_and_stop(later_release("-- engine: sqlite\nSELECT 1;")));
    ck_assert_int_eq(stored_format(), MIGRATIONS.count + 2);
    ck_assert_int_eq(fixture_sql("SELECT count(runs) FROM meshes"), 0);
}

static const struct {
    const char *sql;
    const char *complaint;
} FAILURES[] = {
    {"DELETE FROM chunks; SELECT * FROM absent;", "migration second failed"},
    {"DELETE FROM chunks;\n-- engine: postgres\nSELECT 1;", "\"postgres\" is not"},
    {"UPDATE holds SET mesh = 'absent';", "foreign key"},
};

START_TEST(a_failure_undoes_the_whole_upgrade) {
    ck_assert(!start_and_stop(later_release(FAILURES[_i].sql)));
    const char *detail = fixture.task.fault.detail;
    REQUIRE(strstr(detail, FAILURES[_i].complaint) && strstr(detail, "unchanged"), "%s", detail);
    fixture.task.fault.code = FAULT_NONE;
    assert_unchanged_and_upgradable();
}

/* SQLite writes more than its cache holds, so that the log has uncommitted pages, and never ends.
 * PostgreSQL waits for the sequence, whose changes are seen at once. */
static const char ENDLESS[] =
    "DELETE FROM chunks;\n"
    "-- engine: sqlite\n"
    "CREATE TABLE filler AS SELECT zeroblob(16000000);\n"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n;\n"
    "-- engine: postgresql\n"
    "DO $$ BEGIN WHILE (SELECT last_value FROM gate) = 1 LOOP PERFORM pg_sleep(0.01); END LOOP;"
    " END $$;";

static bool is_midway(void) {
    if (fixture.is_postgres) {
        return fixture_sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    }
    char log_path[sizeof fixture.path + sizeof "-wal"];
    snprintf(log_path, sizeof log_path, "%s-wal", fixture.path);
    struct stat log;
    return stat(log_path, &log) == 0 && log.st_size > 8000000;
}

START_TEST(a_kill_midway_leaves_the_old_store) {
    if (fixture.is_postgres) {
        fixture_sql("CREATE SEQUENCE gate");
    }
    pid_t daemon = fork();
    ck_assert_int_ge(daemon, 0);
    if (daemon == 0) {
        _exit(start_and_stop(later_release(ENDLESS)));
    }
    while (!is_midway()) {
        REQUIRE(waitpid(daemon, NULL, WNOHANG) == 0, "%s", "the migration ended by itself");
        fixture_sleep_ms(10);
    }
    kill(daemon, SIGKILL);
    waitpid(daemon, NULL, 0);
    if (fixture.is_postgres) {
        fixture_sql("SELECT setval('gate', 2)");
    }
    assert_unchanged_and_upgradable();
}

static void *start(void *list) {
    fault fault = {.code = FAULT_NONE};
    store *store = store_open_with(fixture.url, DURABILITY_NORMAL, *(migration_list *)list, &fault);
    REQUIRE(store != NULL, "%s", fault.detail);
    return store;
}

START_TEST(daemons_that_start_together_migrate_once) {
    migration_list list = later_release("UPDATE meshes SET runs = runs + 1;");
    pthread_t threads[STARTERS];
    void *stores[STARTERS];
    for (size_t i = 0; i < STARTERS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, start, &list), 0);
    }
    for (size_t i = 0; i < STARTERS; i++) {
        pthread_join(threads[i], &stores[i]);
    }
    for (size_t i = 0; i < STARTERS; i++) {
        store_close(stores[i]);
    }
    ck_assert_int_eq(fixture_sql("SELECT runs FROM meshes"), 2);
}

START_TEST(a_daemon_that_is_still_running_stops_using_the_store) {
    fault *fault = &fixture.task.fault;
    store *older = store_open(fixture.url, DURABILITY_NORMAL, fault);
    statement read = {.sql = "SELECT id FROM meshes"};
    statement write = {.sql = "DELETE FROM chunks"};
    MUST(older != NULL && store_run(older, TRANSACTION_READ, &read, fault));
    MUST(start_and_stop(later_release(NULL)));

    MUST_FAIL(store_run(older, TRANSACTION_WRITE, &write, fault), FAULT_STORE_NEWER);
    MUST_FAIL(store_run(older, TRANSACTION_BULK, &write, fault), FAULT_STORE_NEWER);
    MUST_FAIL(transaction_begin(older, TRANSACTION_READ, fault), FAULT_STORE_NEWER);
    MUST_FAIL(store_run(older, TRANSACTION_READ, &read, fault), FAULT_STORE_NEWER);
    ck_assert_int_gt(fixture_sql("SELECT count(*) FROM chunks"), 0);

    /* Its refusals have left no lock behind. */
    MUST(start_and_stop(later_release("SELECT 1;")));
    store_close(older);
    MUST_FAIL(store_open(fixture.url, DURABILITY_NORMAL, fault), FAULT_STORE_NEWER);
}

START_TEST(a_read_only_store_is_refused_and_unchanged) {
    bool is_root = geteuid() == 0;
    if (fixture.is_postgres) {
        setenv("PGOPTIONS", "-c default_transaction_read_only=on", true);
    } else {
        ck_assert(chmod(fixture.path, 0444) == 0 && chmod(fixture.folder, 0755) == 0);
        ck_assert(!is_root || seteuid(UNPRIVILEGED_USER) == 0);
    }
    MUST_FAIL(start_and_stop(later_release(NULL)), FAULT_STORE_UNAVAILABLE);
    unsetenv("PGOPTIONS");
    ck_assert(!is_root || seteuid(0) == 0);
    chmod(fixture.path, 0600);
    assert_unchanged_and_upgradable();
}

/* The first limit stops the log from growing, and the second only the file. */
static const rlim_t FILE_LIMITS[] = {1000000, 5000000};

START_TEST(a_full_disk_leaves_the_old_store) {
    fixture_sql("CREATE TABLE ballast AS SELECT zeroblob(3000000)");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_LIMITS[_i], usual.rlim_max});
    bool migrated = start_and_stop(later_release("CREATE TABLE more AS SELECT * FROM ballast;"));
    setrlimit(RLIMIT_FSIZE, &usual);
    MUST_FAIL(migrated, FAULT_STORE_FULL);
    assert_unchanged_and_upgradable();
}

START_TEST(rebuilding_a_table_keeps_the_rows_that_refer_to_it) {
    MUST(start_and_stop(later_release("CREATE TABLE copy AS SELECT * FROM sessions;"
                                      "DELETE FROM sessions;"
                                      "INSERT INTO sessions SELECT * FROM copy;")));
    ck_assert_int_eq(fixture_sql("SELECT count(*) FROM session_rows"), 1);
}

START_TEST(a_reference_that_was_already_broken_stops_no_upgrade) {
    fixture_sql("DELETE FROM sessions");
    MUST(start_and_stop(later_release(NULL)));
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, fixture_tear_down);
    tcase_add_test(tests, the_table_lists_every_file_by_its_number);
    tcase_add_test(tests, each_migration_runs_once_with_its_engines_sections);
    tcase_add_test(tests, an_empty_store_gets_every_migration);
    tcase_add_loop_test(tests, a_failure_undoes_the_whole_upgrade, 0,
                        sizeof FAILURES / sizeof *FAILURES);
    tcase_add_test(tests, a_kill_midway_leaves_the_old_store);
    tcase_add_loop_test(tests, daemons_that_start_together_migrate_once, 0, STARTS);
    tcase_add_test(tests, a_daemon_that_is_still_running_stops_using_the_store);
    tcase_add_test(tests, a_read_only_store_is_refused_and_unchanged);
    if (getenv("SELVAGE_TEST_DATABASE") == NULL) {
        tcase_add_loop_test(tests, a_full_disk_leaves_the_old_store, 0, 2);
        tcase_add_test(tests, rebuilding_a_table_keeps_the_rows_that_refer_to_it);
        tcase_add_test(tests, a_reference_that_was_already_broken_stops_no_upgrade);
    }
}
