# shellcheck shell=bash
# The daemon as a process: its flags, its store, and how it starts and stops.

test_help_and_version() {
    local help flag
    needs_own_daemon
    help=$("${DAEMON_COMMAND[@]}" --help)
    for flag in --listen --store --threads --cache-bytes --session-ttl --cors-origin; do
        contains "$help" "$flag"
    done
    contains "$("${DAEMON_COMMAND[@]}" --version)" "$(jq -r .info.version "$ROOT/api/openapi.json")"
}

test_bad_flags() {
    refuses_to_start --colour --colour red
    refuses_to_start --cache-bytes --cache-bytes plenty
    refuses_to_start --listen --store memory --listen 127.0.0.1:99999
}

test_flags_from_the_environment() {
    SELVAGE_MAX_TRIANGLES=1 start_daemon
    post /v1/meshes "$(grid_obj 1 1)"
    refused 413 too_large
}

test_port_in_use() {
    start_daemon
    refuses_to_start "${URL##*:}" --store memory --listen "${URL#http://}"
}

test_store_that_cannot_be_opened() {
    echo 'These are notes, and no database.' | tee "$SCRATCH/notes" >"$SCRATCH/before"
    refuses_to_start "$SCRATCH/notes" --listen 127.0.0.1:0 --store "sqlite:$SCRATCH/notes/store.db"
    refuses_to_start "$SCRATCH/notes" --listen 127.0.0.1:0 --store "sqlite:$SCRATCH/notes"
    cmp "$SCRATCH/before" "$SCRATCH/notes"
}

test_store_from_a_newer_version_is_left_untouched() {
    local file=$SCRATCH/newer.db version
    STORE=sqlite:$file start_daemon
    grid_session
    stop_daemon
    version=$(sqlite3 "$file" 'PRAGMA user_version')
    ((version >= 1)) || fail "the store has format $version"
    sqlite3 "$file" "PRAGMA user_version = $((version + 1))"
    cp "$file" "$SCRATCH/before"
    refuses_to_start newer --listen 127.0.0.1:0 --store "sqlite:$file"
    cmp "$SCRATCH/before" "$file"
}

test_answered_changes_survive_a_kill() {
    local saved
    start_daemon
    grid_session
    post "$LIST/gather" "$(down 0.5 0.1)"
    post "$LIST/gather" "$(down 1.5 0.1)"
    get "$SESSION?expand=lists"
    saved=$ANSWER
    gather 2
    request POST "$SESSION/undo"
    kill_daemon
    start_daemon
    get "$SESSION?expand=lists"
    expect 200 '[.revision, .panels, .lists]' "$(jq '[5, .panels, .lists]' "$saved")"
    request POST "$SESSION/redo"
    expect 200 .lists.hem.count 3
    post "$LIST/gather" "$(down 3.5 0.1)"
    expect 200 '[.list.edges[].id]' '[0,1,2,3]'
    delete "$MESH"
    refused 409 in_use
}

test_memory_store_forgets() {
    STORE=memory start_daemon
    grid_session
    stop_daemon
    STORE=memory start_daemon
    get "$MESH"
    refused 404 not_found
}

# The kernel's table gives the port in hexadecimal, and 0A for the state LISTEN.
port_is_open() { grep -q ":$(printf %04X "${URL##*:}") 00000000:0000 0A" /proc/net/tcp; }

port_is_closed() { ! port_is_open; }

# curl cannot pause between headers and body, so this test speaks HTTP itself.
test_sigterm_finishes_a_request_in_flight() {
    local body connection line
    body=$(grid_obj 4 3)
    start_daemon
    exec {connection}<>"/dev/tcp/127.0.0.1/${URL##*:}"
    printf '%s\r\n' 'POST /v1/meshes HTTP/1.1' "Host: ${URL#http://}" "Content-Length: ${#body}" \
        'Expect: 100-continue' '' >&"$connection"
    read -r -t 30 -u "$connection" line
    contains "$line" 'HTTP/1.1 100'
    read -r -t 30 -u "$connection" _
    eventually port_is_open || fail 'the port is not in /proc/net/tcp'
    kill -TERM "$DAEMON_PID"
    # Closing the port is the daemon's last step before it waits for the requests in flight.
    eventually port_is_closed || fail 'the daemon did not begin to stop'
    printf '%s' "$body" >&"$connection"
    read -r -t 30 -u "$connection" line
    contains "$line" 'HTTP/1.1 201'
    expect_clean_exit
    start_daemon
    post /v1/meshes "$body"
    expect 200
}
