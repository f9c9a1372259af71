# shellcheck shell=bash
# What is particular to the PostgreSQL store: opening it, outages, and its password.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"

refuses_store() { refuses_to_start "$1" --listen 127.0.0.1:0 --store "$2"; }

test_a_newer_or_foreign_schema_is_refused_untouched() {
    needs_postgres
    start_daemon
    upload_grid 4 3
    stop_daemon
    sql 'UPDATE store_format SET version = version + 1'
    refuses_store newer "$(own_store)"
    sql 'DROP TABLE store_format'
    refuses_store 'another program' "$(own_store)"
    same "$(sql 'SELECT id FROM meshes')" "$MESH_ID"
}

test_a_schema_of_its_own_is_all_that_the_user_needs() {
    local store
    needs_postgres
    store=$(own_store)
    sql "ALTER DATABASE \"$(own_database)\" OWNER TO admin; CREATE TABLE public.sessions (id int)"
    refuses_store 'must own' "$store"
    sql 'CREATE SCHEMA selvage AUTHORIZATION selvage'
    start_daemon
    grid_session
    gather 0
}

test_an_encoding_that_would_refuse_names_is_refused() {
    needs_postgres
    postgres_admin "CREATE DATABASE latin OWNER selvage ENCODING LATIN1 TEMPLATE template0"
    refuses_store UTF8 "$(postgres_database latin)"
}

test_no_complaint_holds_the_password() {
    local server=127.0.0.1:${POSTGRES_PORT-} store output
    needs_postgres
    for store in "selvage:sesame@$server/postgres" "selvage:sesame@$server/absent" \
        "selvage:sesame/x@$server/postgres" "selvage:x@sesame@$server/postgres" \
        "selvage:sesame%zz@$server/postgres" "selvage:sesame@[$server/postgres" \
        localhost:sesame/postgres "selvage@$server/postgres?password=sesame&pasword=sesame"; do
        refuses_store selvaged: "postgresql://$store"
        output=$("${DAEMON_COMMAND[@]}" --listen 127.0.0.1:0 --store "postgresql://$store" 2>&1 ||
            "${DAEMON_COMMAND[@]}" "postgresql://$store" 2>&1 || true)
        [[ $output != *sesame* ]] || fail "the password is in: $output"
    done
}

is_unavailable() {
    refused 503 store_unavailable
    [[ -n $(header Retry-After) ]] || fail_on_answer 'no Retry-After'
}

test_an_outage_refuses_changes_and_ends_by_itself() {
    local store
    needs_postgres
    store=$(own_store)
    start_daemon --log-level debug
    grid_session
    gather 0 1

    trap 'kill_daemon; postgres_revive' EXIT
    postgres_stop immediate
    post "$LIST/gather" '{"edge":2}'
    is_unavailable
    post /v1/meshes "$(grid_obj 2 2)"
    is_unavailable
    delete "$SESSION"
    is_unavailable
    get /readyz
    is_unavailable
    get /healthz
    expect 200
    get /metrics
    expect 200
    refuses_store 'cannot open the PostgreSQL store' "$store"

    postgres_start
    get /readyz
    expect 200
    gather 2
    expect 200 '[.outcome, .revision, .list.count]' '["appended", 4, 3]'
    stop_daemon
    same "$(jq -s 'map(select(.message == "cannot connect to the database")) | length' \
        "$DAEMON_LOG")" 1
    ! grep -F -e "$POSTGRES_PASSWORD" -e "$POSTGRES_ENCODED_PASSWORD" "$DAEMON_LOG" ||
        fail 'the password was logged'
}

test_a_restart_between_requests_fails_none() {
    needs_postgres
    start_daemon
    grid_session
    postgres_stop fast
    postgres_start
    gather 0 1
}

is_ready() { curl --silent --fail --noproxy '*' --output /dev/null "$URL/readyz"; }

# The second change waits for the first's lock. A new connection would succeed, were it tried.
test_a_silent_database_is_given_up_on_once_for_all_who_wait() {
    local backends clients=() edge
    needs_postgres
    start_daemon
    grid_session
    mapfile -t backends < <(postgres_admin \
        "SELECT pid FROM pg_stat_activity WHERE datname = '$(own_database)' AND usename = 'selvage'")
    kill -STOP "${backends[@]}"
    for edge in 0 1; do
        curl --silent --noproxy '*' --max-time 100 --data "{\"edge\":$edge}" \
            --output "$SCRATCH/silence.$edge" "$URL$LIST/gather" &
        clients+=($!)
    done
    wait "${clients[@]}" || true
    kill -CONT "${backends[@]}"
    same "$(jq -r .code "$SCRATCH"/silence.[01] | sort -u)" store_unavailable
    eventually is_ready || fail 'the daemon did not recover'
    gather 0
    expect 200 .outcome '"started"'
}

test_commits_wait_for_the_log_whatever_the_default() {
    needs_postgres
    start_daemon
    stop_daemon
    sql "ALTER DATABASE \"$(own_database)\" SET synchronous_commit = off;
        ALTER TABLE meshes ADD setting text DEFAULT current_setting('synchronous_commit')"
    start_daemon
    upload_grid 4 3
    same "$(sql 'SELECT setting FROM meshes')" local
}

# The trigger reports what PostgreSQL reports when it cannot extend a table.
test_a_full_disk_asks_for_more_space() {
    needs_postgres
    start_daemon
    grid_session
    sql "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER refuse BEFORE INSERT ON session_rows EXECUTE FUNCTION refuse()"
    post "$LIST/gather" '{"edge":0}'
    refused 507 store_full
    contains "$(field .detail)" 'give the database more disk space'
}

# Leaves $LIST with the edges 0 and 1 in the dump, and with one more in the store.
dump_and_change() {
    start_daemon
    grid_session
    gather 0 1
    run_from_the_docs replicas.md Dump
    gather 2
    stop_daemon
}

load_gives_the_dumped_list() {
    run_from_the_docs replicas.md Load
    start_daemon
    get "$LIST"
    edges_are '[0,1]'
    gather 2
}

test_dump_and_load_as_documented_into_a_new_database() {
    needs_postgres
    dump_and_change
    sql 'DROP SCHEMA selvage CASCADE'
    load_gives_the_dumped_list
}

test_dump_and_load_as_documented_over_newer_tables_by_the_schemas_owner() {
    needs_postgres
    own_store >/dev/null
    sql "ALTER DATABASE \"$(own_database)\" OWNER TO admin; CREATE SCHEMA selvage AUTHORIZATION selvage"
    dump_and_change
    sql 'SET ROLE selvage; CREATE TABLE newer (session text REFERENCES sessions)'
    load_gives_the_dumped_list
    same "$(sql "SELECT count(*) FROM pg_tables WHERE tablename = 'newer'")" 0
}

test_loading_a_truncated_dump_changes_nothing() {
    needs_postgres
    dump_and_change
    truncate --size -100 "$SCRATCH/selvage.dump"
    ! run_from_the_docs replicas.md Load 2>/dev/null || fail 'the dump was loaded'
    start_daemon
    get "$LIST"
    edges_are '[0,1,2]'
}
