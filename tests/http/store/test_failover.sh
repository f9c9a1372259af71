# shellcheck shell=bash
# Two replicas that keep running while a standby, which lacks the last commits, takes over.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"
# shellcheck source=../support/replicas.sh
source "$HERE/support/replicas.sh"

# The test has a server of its own, so that the standby need not copy other tests' databases.
start_replicas_on_a_new_server() {
    needs_postgres
    postgres_create
    start_replicas
    trap 'end_replicas; postgres_destroy' EXIT
    URL=${REPLICA_URLS[0]}
}

# The standby has what is committed now, and receives nothing later.
make_standby() {
    run_postgres_program pg_basebackup --host "$POSTGRES_FOLDER" --port "$POSTGRES_PORT" \
        --username admin --pgdata standby --checkpoint fast --no-sync --write-recovery-conf
}

# Crashes the primary, and promotes the standby at the same address.
fail_over() {
    postgres_stop immediate
    mv "$POSTGRES_FOLDER/data" "$POSTGRES_FOLDER/primary"
    mv "$POSTGRES_FOLDER/standby" "$POSTGRES_FOLDER/data"
    postgres_start
    run_postgres_program pg_ctl promote --pgdata data --wait --silent
}

test_replicas_agree_when_a_failover_repeats_a_revision() {
    local edited read path
    start_replicas_on_a_new_server
    grid_session
    edited=$SESSION
    grid_session
    read=$SESSION
    make_standby
    for path in "$edited" "$read"; do
        on 0 put "$path/lists/lost" '{"edges":[0]}'
        same "$(header ETag)" '"2"'
    done
    fail_over
    for path in "$edited" "$read"; do
        on 1 put "$path/lists/kept" '{"edges":[1]}'
        same "$(header ETag)" '"2"'
    done

    on 0 get "$read"
    expect 200 '[.revision, (.lists | keys)]' '[2, ["kept"]]'
    on 0 put "$edited/seams/side" '{"a":["lost"],"b":["lost"]}'
    refused 422 invalid_field
    on 1 get "$edited"
    expect 200 '[.revision, (.lists | keys), .seams]' '[2, ["kept"], {}]'
    stop_replicas
}

answers_with() {
    local status=$1
    shift
    [[ $(curl --silent --noproxy '*' --output /dev/null --write-out '%{http_code}' "$@") == "$status" ]]
}

test_cached_meshes_and_tokens_that_a_failover_lost_stop_working() {
    local token
    start_replicas_on_a_new_server
    make_standby
    upload_grid 4 3
    post /v1/sessions "{\"mesh\":\"$MESH_ID\"}"
    token=$(field .token)
    answers_with 200 --oauth2-bearer "$token" --data "$(down 1 1)" "$URL$MESH/raycast" ||
        fail 'the token does not work'
    fail_over

    eventually answers_with 401 --oauth2-bearer "$token" --data "$(down 1 1)" "$URL$MESH/raycast" ||
        fail 'the lost token still works'
    eventually answers_with 404 --data "$(down 1 1)" "$URL$MESH/raycast" ||
        fail 'the lost mesh is still served'
    post /v1/meshes "$(grid_obj 4 3)"
    expect 201
    stop_replicas
}
