# shellcheck shell=bash
# /readyz and /metrics. A test that counts starts a daemon of its own.

RAYCAST='route="/v1/meshes/{id}/raycast",method="POST"'

# scrape [CURL_OPTION...]: leaves the metrics in $METRICS, once promtool has accepted them.
scrape() {
    get /metrics "$@"
    expect 200
    METRICS=$ANSWER
    check_with_promtool "$METRICS"
}

# sample SERIES: its value in the last scrape, or nothing.
sample() { awk -v series="$1" '$1 == series { printf "%.15g\n", $2 }' "$METRICS"; }

sample_is() { same "$1 $(sample "$1")" "$1 $2"; }

sample_exceeds() {
    awk -v series="$1" -v bound="$2" '$1 == series && $2 > bound { found = 1 } END { exit !found }' \
        "$METRICS" || fail "$1 is '$(sample "$1")', wanted more than $2"
}

test_ready_and_scraped() {
    get /readyz
    expect 200 .status '"ok"'
    scrape
    contains "$(header Content-Type)" 'text/plain; version=0.0.4'
    sample_is "selvage_build_info{version=\"$(jq -r .info.version "$ROOT/api/openapi.json")\"}" 1
    sample_exceeds process_resident_memory_bytes 1000000
    sample_exceeds process_cpu_seconds_total 0
    sample_exceeds process_start_time_seconds 1600000000
}

test_readiness_follows_the_store() {
    STORE=sqlite:$SCRATCH/own.db start_daemon
    sqlite3 -cmd '.timeout 30000' "$SCRATCH/own.db" 'ALTER TABLE meshes RENAME TO moved'
    get /readyz
    refused 503 store_unavailable
    same "$(header Retry-After)" 1
    eventually grep -q 'no such table: meshes' "$DAEMON_LOG" || fail 'the cause is not logged'
    get /healthz
    expect 200
    scrape
    sample_is selvage_store_up 0
    sample_is selvage_sessions ''
    sample_exceeds 'selvage_store_errors_total{mode="read"}' 1

    sqlite3 -cmd '.timeout 30000' "$SCRATCH/own.db" 'ALTER TABLE moved RENAME TO meshes'
    get /readyz
    expect 200
    scrape
    sample_is selvage_store_up 1
}

test_requests_are_counted_once_on_any_thread() {
    start_daemon --threads 4
    upload_grid
    curl --no-progress-meter --fail --noproxy '*' --parallel --parallel-immediate --parallel-max 8 \
        --data "$(down 1 1)" "$URL$MESH/raycast?n=[1-400]" >/dev/null
    post "$MESH/raycast" '{}'
    request HEAD "$MESH"
    scrape
    sample_is "selvage_http_requests_total{$RAYCAST,status=\"200\"}" 400
    sample_is "selvage_http_requests_total{$RAYCAST,status=\"422\"}" 1
    sample_is 'selvage_http_requests_total{route="/v1/meshes",method="POST",status="201"}' 1
    sample_is 'selvage_http_requests_total{route="/v1/meshes/{id}",method="HEAD",status="200"}' 1
    same "$(grep -c '^selvage_http_requests_total' "$METRICS")" 4
    sample_is "selvage_http_request_duration_seconds_count{$RAYCAST}" 401
    sample_is "selvage_http_request_duration_seconds_bucket{$RAYCAST,le=\"+Inf\"}" 401
    sample_exceeds "selvage_http_request_duration_seconds_sum{$RAYCAST}" 0
}

test_labels_hold_nothing_of_a_client() {
    local as_key=(--header 'Authorization: Bearer north-secret') word
    echo 'north north-secret' >"$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys"
    post /v1/sessions '{}' "${as_key[@]}"
    SESSION=$(header Location)
    get "$SESSION/lists/neckline" "${as_key[@]}"
    request BREW /teapot
    request STEEP /kettle
    get /metrics
    refused 401 unauthorized
    scrape "${as_key[@]}"
    sample_is 'selvage_http_requests_total{route="none",method="other",status="404"}' 2
    for word in north "${SESSION##*/}" neckline BREW teapot; do
        ! grep "$word" "$METRICS" || fail "the metrics name $word"
    done
}

# The store is in memory, where a copy never has to be confirmed by a second lookup.
test_cache_figures() {
    local first
    STORE=memory start_daemon --cache-bytes 1
    upload_grid
    first=$MESH
    post "$first/raycast" "$(down 1 1)"
    post "$first/raycast" "$(down 1 1)"
    scrape
    sample_is 'selvage_cache_hits_total{cache="meshes"}' 2
    sample_is 'selvage_cache_misses_total{cache="meshes"}' 0
    sample_is 'selvage_cache_evictions_total{cache="meshes"}' 0
    sample_is 'selvage_cache_limit_bytes{cache="meshes"}' 1
    sample_exceeds 'selvage_cache_bytes{cache="meshes"}' 480 # its 20 vertices alone

    upload_grid
    post "$first/raycast" "$(down 1 1)"
    scrape
    sample_is 'selvage_cache_hits_total{cache="meshes"}' 2
    sample_is 'selvage_cache_misses_total{cache="meshes"}' 1
    sample_is 'selvage_cache_evictions_total{cache="meshes"}' 2
    sample_is 'selvage_cache_entries{cache="meshes"}' 1

    delete "$first"
    scrape
    sample_is 'selvage_cache_entries{cache="meshes"}' 0
    sample_is 'selvage_cache_bytes{cache="meshes"}' 0
}

test_store_figures() {
    local writes='selvage_store_transaction_duration_seconds_count{mode="write"}' before
    STORE=sqlite:$SCRATCH/own.db start_daemon
    grid_session
    new_session
    new_session
    delete "$SESSION"
    delete "$MESH"
    refused 409 in_use
    scrape
    sample_is selvage_sessions 2
    sample_is selvage_meshes 1
    sample_is 'selvage_store_errors_total{mode="write"}' 0
    sample_is selvage_store_mesh_bytes "$(sqlite3 "$SCRATCH/own.db" 'SELECT bytes FROM meshes')"
    sample_exceeds selvage_store_size_bytes "$(sample selvage_store_mesh_bytes)"
    before=$(sample "$writes")
    new_session
    scrape
    sample_exceeds "$writes" "$before" # the sweeper may write too

    stop_daemon
    STORE=sqlite:$SCRATCH/own.db start_daemon
    get "$SESSION"
    get "$SESSION"
    scrape
    sample_is selvage_sessions 3
    sample_is 'selvage_cache_misses_total{cache="sessions"}' 1
    sample_is 'selvage_cache_hits_total{cache="sessions"}' 1
}

has_sample() {
    scrape
    [[ $(sample "$1") == "$2" ]]
}

test_connections_and_budget() {
    local connection
    start_daemon --budget-bytes 256M
    exec {connection}<>"/dev/tcp/127.0.0.1/${URL##*:}"
    printf '%s\r\n' 'POST /v1/meshes HTTP/1.1' 'Host: localhost' 'Content-Length: 4000000' '' \
        >&"$connection"
    head -c 3000000 /dev/zero >&"$connection"
    eventually has_sample selvage_http_connections 2 || fail 'the connection is not counted'
    eventually has_sample selvage_http_requests_in_flight 2 || fail 'the request is not counted'
    sample_exceeds selvage_budget_bytes 0
    sample_is selvage_budget_limit_bytes $((256 << 20))

    exec {connection}>&-
    eventually has_sample selvage_http_connections 1 || fail 'the connection is still counted'
    sample_is selvage_budget_bytes 0
    sample_is 'selvage_http_requests_total{route="/v1/meshes",method="POST",status="499"}' 1
}

# While another program locks the store, two uploads hold the two long workers, and one queues.
test_queue_depth() {
    local locker upload uploads=()
    STORE=sqlite:$SCRATCH/own.db start_daemon --threads 1
    exec {locker}> >(sqlite3 -cmd '.timeout 30000' "$SCRATCH/own.db")
    printf '%s\n' 'BEGIN IMMEDIATE;' ".shell touch '$SCRATCH/locked'" >&"$locker"
    eventually test -e "$SCRATCH/locked"
    for upload in 1 2 3; do
        CLIENT=$upload post /v1/meshes "$(grid_obj "$upload" 1)" &
        uploads+=($!)
    done
    eventually has_sample 'selvage_queue_requests{queue="long"}' 1 || fail 'no upload queued'
    sample_is 'selvage_queue_requests{queue="short"}' 0
    echo .quit >&"$locker"
    wait "${uploads[@]}"
    scrape
    sample_is 'selvage_queue_requests{queue="long"}' 0
}
