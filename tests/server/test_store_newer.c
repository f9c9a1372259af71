/* Single rows that a newer version wrote are reported as such, and are never changed. */
#include "state/state_internal.h"
#include "store/encoding/row.h"
#include "support/shapes.h"
#include "support/state_fixture.h"

/* A row with a valid checksum. Nothing is known of a newer version's fields. */
static sql_value row_of_version(uint32_t version, buffer *row) {
    sql_value value;
    row_put_u32(row, version);
    row_put_text(row, "unknown fields");
    MUST(row_seal(row, &value, &fixture.task.fault));
    return value;
}

/* Runs `sql` with a newer row as $1, and gives the number of rows that it changed or selected. */
static int64_t run_with_newer_row(const char *sql) {
    buffer row = {0};
    statement statement = {.sql = sql, .values = {row_of_version(ROW_VERSION + 1, &row)}};
    MUST(store_run(fixture.state->store, TRANSACTION_WRITE, &statement, &fixture.task.fault));
    buffer_free(&row);
    return statement.rows;
}

static void assert_advice_is_to_upgrade(void) {
    const char *detail = fixture.task.fault.detail;
    REQUIRE(strstr(detail, "newer") && strstr(detail, "upgrade"), "%s", detail);
    REQUIRE(!strstr(detail, "delete") && !strstr(detail, "upload"), "%s", detail);
}

typedef struct newer_row {
    const char *put;
    const char *find;
} newer_row;

static const newer_row MESH_ROWS[] = {
    {"UPDATE meshes SET record = $1", "SELECT 1 FROM meshes WHERE record = $1"},
    {"UPDATE chunks SET body = $1 WHERE number = 1",
     "SELECT 1 FROM chunks JOIN meshes USING (geometry) WHERE body = $1"},
};

START_TEST(an_upload_does_not_replace_a_newer_mesh) {
    fixture_add_grid("a", 3);
    ck_assert_int_eq(run_with_newer_row(MESH_ROWS[_i].put), 1);
    fixture_reopen();
    MUST_FAIL(meshes_borrow(fixture.state, &fixture.task, "a"), FAULT_STORE_NEWER);
    assert_advice_is_to_upgrade();
    bool created = false;
    MUST_FAIL(meshes_add(fixture.state, &fixture.task, "a", "obj", mesh_of(grid_data(3, 2)),
                         &(mesh_claim){.keep = true}, &created),
              FAULT_STORE_NEWER);
    ck_assert_int_eq(run_with_newer_row(MESH_ROWS[_i].find), 1);
    fixture_add_grid("b", 3);
}

static void ignore_record(void *context, const mesh_record *record) {
    (void)context;
    (void)record;
}

START_TEST(a_listing_does_not_hide_a_newer_mesh) {
    fixture_add_grid("a", 3);
    run_with_newer_row(MESH_ROWS[0].put);
    MUST_FAIL(meshes_list(fixture.state, &fixture.task, "", 9, ignore_record, NULL, &(bool){false}),
              FAULT_STORE_NEWER);
}

static const char *const SESSION_ROWS[] = {
    "UPDATE sessions SET head = $1",
    "UPDATE session_rows SET body = $1 WHERE name = 'hem'",
    "UPDATE session_rows SET body = $1 WHERE name = '00'",
};

START_TEST(a_session_with_a_newer_row_cannot_be_changed) {
    fixture_add_grid("a", 3);
    session_summary newer = fixture_add_session("a");
    fixture_put(fixture.state, newer.id, list_named("hem", 1));
    ck_assert_int_eq(run_with_newer_row(SESSION_ROWS[_i]), 1);
    session_summary other = fixture_add_session("a");
    fixture_reopen();
    MUST_FAIL(sessions_open(fixture.state, &fixture.task, newer.id, SESSION_CHANGE),
              FAULT_STORE_NEWER);
    assert_advice_is_to_upgrade();
    fixture_put(fixture.state, other.id, list_named("hem", 1));
}

START_TEST(a_version_is_believed_only_with_a_valid_checksum) {
    buffer row = {0};
    sql_value value = row_of_version(ROW_VERSION + 1, &row);
    ck_assert(row_open(value).newer);
    row.bytes[0]++;
    row_reader reader = row_open(value);
    MUST_FAIL(row_finish(&reader, "mesh", &fixture.task.fault), FAULT_STORE_DAMAGED);
    buffer_free(&row);
}

START_TEST(rows_of_every_released_version_open) {
    buffer row = {0};
    row_reader reader = row_open(row_of_version((uint32_t)_i, &row));
    ck_assert(reader.damaged == (_i == 0) && !reader.newer);
    ck_assert_int_eq(reader.version, _i);
    buffer_free(&row);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, an_upload_does_not_replace_a_newer_mesh, 0,
                        sizeof MESH_ROWS / sizeof *MESH_ROWS);
    tcase_add_test(tests, a_listing_does_not_hide_a_newer_mesh);
    tcase_add_loop_test(tests, a_session_with_a_newer_row_cannot_be_changed, 0,
                        sizeof SESSION_ROWS / sizeof *SESSION_ROWS);
    tcase_add_test(tests, a_version_is_believed_only_with_a_valid_checksum);
    tcase_add_loop_test(tests, rows_of_every_released_version_open, 0, ROW_VERSION + 1);
}
