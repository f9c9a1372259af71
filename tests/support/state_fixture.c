#include "support/state_fixture.h"

#include "base/buffer.h"
#include "support/shapes.h"

#include <ftw.h>
#include <libpq-fe.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

state_fixture fixture;

void fixture_set_up(void) {
    fixture = (state_fixture){
        .folder = "/tmp/selvage-test-XXXXXX",
        .options = {.store = fixture.url,
                    .cache_bytes = 1U << 30,
                    .max_store_bytes = 1U << 30,
                    .session_ttl_ms = 3600 * 1000},
        .task = {.tenant = "", .pace = PACE_LONG},
    };
    ck_assert_ptr_nonnull(mkdtemp(fixture.folder));
    snprintf(fixture.path, sizeof fixture.path, "%s/new/folder/store.db", fixture.folder);
    snprintf(fixture.url, sizeof fixture.url, "sqlite:%s", fixture.path);
    const char *database = getenv("SELVAGE_TEST_DATABASE");
    if (database != NULL) {
        fixture.is_postgres = true;
        snprintf(fixture.url, sizeof fixture.url, "%s", database);
        fixture_sql("DROP SCHEMA IF EXISTS selvage CASCADE");
    }
    fixture_reopen();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void fixture_tear_down(void) {
    state_close(fixture.state);
    nftw(fixture.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

state *fixture_open_another(void) {
    state *state = state_open(&fixture.options, &fixture.task.fault);
    MUST(state != NULL);
    return state;
}

void fixture_reopen(void) {
    state_close(fixture.state);
    fixture.state = fixture_open_another();
}

static int note_first_column(void *context, int count, char **values, char **names) {
    (void)count;
    (void)names;
    *(int64_t *)context = values[0] != NULL ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

static int64_t run_on_sqlite(const char *sql) {
    sqlite3 *handle = NULL;
    int64_t value = 0;
    ck_assert_int_eq(sqlite3_open(fixture.path, &handle), SQLITE_OK);
    sqlite3_busy_timeout(handle, 60 * 1000);
    int result = sqlite3_exec(handle, sql, note_first_column, &value, NULL);
    REQUIRE(result == SQLITE_OK, "%s: %s", sql, sqlite3_errmsg(handle));
    sqlite3_close(handle);
    return value;
}

static int64_t run_on_postgres(const char *sql) {
    PGconn *handle = PQconnectdb(fixture.url);
    PQclear(PQexec(handle, "SET search_path = selvage; SET client_min_messages = error"));
    PGresult *result = PQexec(handle, sql);
    REQUIRE(PQresultStatus(result) != PGRES_FATAL_ERROR, "%s: %s", sql, PQerrorMessage(handle));
    int rows = PQntuples(result);
    int64_t value = rows > 0 ? strtoll(PQgetvalue(result, rows - 1, 0), NULL, 10) : 0;
    PQclear(result);
    PQfinish(handle);
    return value;
}

int64_t fixture_sql(const char *sql) {
    return fixture.is_postgres ? run_on_postgres(sql) : run_on_sqlite(sql);
}

void fixture_sleep_ms(long milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

void fixture_add_grid(const char *id, uint32_t columns) {
    bool created = false;
    const cached_mesh *mesh =
        meshes_add(fixture.state, &fixture.task, id, "obj", mesh_of(grid_data(columns, 2)),
                   &(mesh_claim){.keep = true}, &created);
    MUST(mesh != NULL && created);
    meshes_release(fixture.state, mesh);
}

session_summary fixture_add_session(const char *mesh) {
    char token[SESSION_TOKEN_SIZE];
    session *session = sessions_create(fixture.state, &fixture.task, false, token);
    item panel = panel_named("main", mesh);
    MUST(session != NULL && session_put(session, &fixture.task, &panel));
    MUST(session_settle(session, &fixture.task, NULL));
    session_summary summary = session_summarize(session);
    session_close(session);
    return summary;
}

static void append_id(void *context, const mesh_record *record) {
    buffer_append_text(context, record->id);
}

void fixture_assert_listed(const char *after, uint32_t limit, const char *wanted) {
    buffer ids = {0};
    MUST(meshes_list(fixture.state, &fixture.task, after, limit, append_id, &ids, &(bool){false}));
    buffer_append(&ids, "", 1);
    ck_assert_str_eq(ids.bytes, wanted);
    buffer_free(&ids);
}

item panel_named(const char *name, const char *mesh) {
    item item = {.kind = ITEM_PANEL, .panel.transform = sv_transform_identity()};
    snprintf(item.name, sizeof item.name, "%s", name);
    snprintf(item.panel.mesh, sizeof item.panel.mesh, "%s", mesh);
    return item;
}

item list_named(const char *name, uint32_t count) {
    item item = {.kind = ITEM_LIST, .list = {"main", {.count = count, .end_t = 1}}};
    snprintf(item.name, sizeof item.name, "%s", name);
    return item;
}

void fixture_put(state *state, const char *id, item item) {
    session *session = sessions_open(state, &fixture.task, id, SESSION_CHANGE);
    MUST(session != NULL && session_put(session, &fixture.task, &item));
    MUST(session_settle(session, &fixture.task, NULL));
    session_close(session);
}

void fixture_require_fault(bool succeeded, fault_code wanted, const char *call) {
    fault *fault = &fixture.task.fault;
    REQUIRE(!succeeded, "%s succeeded", call);
    REQUIRE(fault->code == wanted, "%s gave fault %d, not %d: %s", call, fault->code, wanted,
            fault->detail);
    fault->code = FAULT_NONE;
}
