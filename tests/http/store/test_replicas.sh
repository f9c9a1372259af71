# shellcheck shell=bash
# shellcheck disable=SC2153 # the support files set STATUS and MESH
# Two replicas on one PostgreSQL database, asked directly and through nginx.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"
# shellcheck source=../support/replicas.sh
source "$HERE/support/replicas.sh"

mesh_is_gone_from() {
    on "$1" post "$MESH/raycast" "$(down 1 1)"
    [[ $STATUS == 404 ]]
}

test_any_replica_serves_anything_at_once() {
    local token
    needs_postgres
    start_replicas
    on 0 grid_session
    token=$(field .token)
    on 1 post "$SESSION/pick" "$(down 0.5 0.1)" --oauth2-bearer "$token"
    expect 200 .snap.edge.id 0
    on 0 put "$SESSION/panels/main" "$(panel '{"position":[-2,0,0]}')"
    on 1 post "$SESSION/pick" "$(down 0.5 0.1)"
    expect 200 .snap.edge.id 2
    on 0 gather 0
    on 1 gather 1
    on 0 post "$LIST/gather" '{"edge":2}' --header 'If-Match: "3"'
    refused 412 revision_mismatch
    on 0 request POST "$SESSION/undo"
    on 1 get "$LIST"
    edges_are '[0]'

    on 1 delete "$MESH"
    refused 409 in_use
    on 1 delete "$SESSION"
    on 0 post "$SESSION/pick" "$(down 0.5 0.1)"
    refused 404 not_found
    on 1 delete "$MESH"
    expect 204
    on 0 post /v1/sessions "$(panel)"
    invalid
    on 0 get "$MESH"
    refused 404 not_found
    eventually mesh_is_gone_from 0 || fail 'the deleted mesh is still served'
    stop_replicas
}

# gather_along LIST FIRST_EDGE: takes edge after edge until the test is over, and notes each
# answered count. Like a frontend, it repeats what failed, which is harmless if it had been stored.
gather_along() {
    local count=0 status
    while [[ ! -e $SCRATCH/over ]] && ((count < 2000)); do
        status=$(curl --silent --max-time 60 --noproxy '*' --output /dev/null \
            --write-out '%{http_code}' --data "{\"edge\":$(($2 + count))}" \
            "$URL$SESSION/lists/$1/gather") || true
        echo "$status" >>"$SCRATCH/statuses"
        if [[ $status == 200 ]]; then
            count=$((count + 1))
            echo "$count" >>"$SCRATCH/answered.$1"
        fi
    done
}

answered_count() { tail -n 1 "$SCRATCH/answered.$1"; }

has_reached() { (($(answered_count "$1") >= $2)); }

# start_clients URL...: one for each, all in one session.
start_clients() {
    local url list
    upload_grid 5000 1
    new_session "$(panel)"
    LISTS=() CLIENT_PIDS=()
    for url; do
        list=list${#LISTS[@]}
        echo 0 >"$SCRATCH/answered.$list"
        URL=$url gather_along "$list" $((${#LISTS[@]} * 2000)) &
        LISTS+=("$list") CLIENT_PIDS+=($!)
    done
}

await_more_picks() {
    local list
    for list in "${LISTS[@]}"; do
        eventually has_reached "$list" $(($(answered_count "$list") + $1)) ||
            fail "$list made no progress: $(tail -n 5 "$SCRATCH/statuses" | xargs)"
    done
}

# Each pick is one revision, so none was lost, and none applied twice.
check_every_pick_is_stored() {
    local list total=0
    touch "$SCRATCH/over"
    wait "${CLIENT_PIDS[@]}"
    get "$SESSION"
    for list in "${LISTS[@]}"; do
        expect 200 ".lists.$list.count" "$(answered_count "$list")"
        total=$((total + $(answered_count "$list")))
    done
    expect 200 .revision $((total + 1))
}

statuses_seen() { sort -u "$SCRATCH/statuses" | xargs; }

test_racing_changes_all_succeed() {
    needs_postgres
    start_replicas
    start_clients "${REPLICA_URLS[@]}" "${REPLICA_URLS[@]}"
    await_more_picks 30
    check_every_pick_is_stored
    same "$(statuses_seen)" 200
    stop_replicas
}

test_no_answered_pick_is_lost_to_a_killed_replica_or_database() {
    local number
    needs_postgres
    start_replicas
    start_proxy
    start_clients "$URL" "$URL" "$URL" "$URL"
    await_more_picks 15
    for number in 0 1; do
        grep -qF "${REPLICA_URLS[number]#http://}" "$SCRATCH/proxy/access.log" ||
            fail "replica $number was never asked"
    done

    kill_replica 0
    await_more_picks 15
    postgres_stop immediate
    eventually grep -qx 503 "$SCRATCH/statuses" || fail 'the outage went unnoticed'
    postgres_start
    await_more_picks 15
    URL='' start_replica 0
    kill_replica 1
    await_more_picks 15

    check_every_pick_is_stored
    [[ $(statuses_seen) =~ ^200( 502)?\ 503$ ]] || fail "the clients saw $(statuses_seen)"
    stop_replicas
}

test_the_proxy_passes_names_and_origins_and_refuses_in_kind() {
    needs_postgres
    start_replicas
    start_proxy
    grid_session
    post "$SESSION/lists/a%2Fb%20%C3%A9/gather" '{"edge":0}' --header "Origin: $URL"
    get "$SESSION"
    expect 200 '.lists | keys' '["a/b é"]'
    large POST /v1/meshes --header "Content-Length: $(((256 << 20) + 1))" --data x
    refused 413 too_large

    stop_replicas
    eventually proxy_has_no_replica || fail "the status is $STATUS"
    refused 502 bad_gateway
    ! grep -F "$REPLICA_KEY" "$SCRATCH/proxy/access.log" || fail 'the key was logged'
}

proxy_has_no_replica() {
    large GET /readyz
    [[ $STATUS == 502 ]]
}
