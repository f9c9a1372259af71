# shellcheck shell=bash
# A drape's lines of progress, and clients that read slowly or leave.
# shellcheck source=../support/draping.sh
source "$HERE/support/draping.sh"

# lines FILTER: applies the jq filter to the array of the answer's lines.
lines() { jq --slurp --compact-output "$1" "$ANSWER"; }

# begin_drape MEMBERS [HEADER]: sends the request on descriptor 3, and reads nothing.
begin_drape() {
    local body address=${URL#http://}
    body=$(drape_request "$1")
    exec 3<>"/dev/tcp/${address/://}"
    printf 'POST %s/drape HTTP/1.1\r\nHost: localhost\r\n%s\r\nContent-Length: %d\r\n\r\n%s' \
        "$SESSION" "${2:-Accept: */*}" "${#body}" "$body" >&3
}

wait_for_progress() { timeout 30 grep -aq '"progress"' <&3 || fail 'no progress came'; }

has_logged() { grep -q "/drape\",\"status\":$1" "$DAEMON_LOG"; }

has_requests_in_flight() {
    get /metrics
    grep -qx "selvage_http_requests_in_flight $(($1 + 1))" "$ANSWER"
}

test_progress_rises_and_the_answer_is_last() {
    local last
    start_daemon
    curtain
    stream_drape "$PINNED"', "maps":true' --header 'Accept-Encoding: gzip' \
        --header 'Origin: http://localhost:3000' --header 'X-Request-Id: draping'
    expect 200
    same "$(header Content-Type)/$(header Content-Encoding)" application/x-ndjson/
    same "$(header Access-Control-Allow-Origin) $(header X-Request-Id)" 'http://localhost:3000 draping'
    same "$(header X-Accel-Buffering)" no
    same "$(lines '.[:-1] | map(keys) | unique')" '[["phase","progress"]]'
    same "$(lines '.[:-1] | map(.progress) | . == unique')" true
    last=$(lines last)
    drape "$PINNED"', "maps":true' --header "$ACCEPT_LINES;q=0"
    expect 200 . "$last"
    same "$(header Content-Type)" application/json
    eventually has_logged 201 || fail "the log lacks the last line's status"
}

test_a_preview_has_the_meshs_vertices() {
    curtain
    stream_drape "$PINNED"', "preview":true'
    same "$(lines '[(.[:-1] | map(.vertices | length) | unique), last.mesh.vertex_count]')" '[[20],20]'
}

test_an_early_error_keeps_its_status() {
    curtain
    stream_drape '"fabric":"chain mail"'
    invalid /fabric
    put "$SESSION/panels/main" "$(panel '{"scale":[1e6,1e6,1e6]}')"
    stream_drape
    invalid
}

test_a_late_error_is_the_last_line() {
    start_daemon --drape-timeout 2s
    endless_curtain
    stream_drape "$ENDLESS"
    expect 200
    same "$(lines '[first.progress < 1, last.status, last.code]')" '[true,422,"drape_timeout"]'
}

test_the_session_is_free_and_hanging_up_stops_the_work() {
    start_daemon
    endless_curtain
    begin_drape "$ENDLESS" "$ACCEPT_LINES"
    wait_for_progress
    put_list hem '{"edges":[5]}'
    exec 3>&-
    eventually has_requests_in_flight 0 || fail 'the streamed drape went on'
    eventually has_logged 499 || fail 'the hang-up was not logged'
    begin_drape "$ENDLESS"
    eventually has_requests_in_flight 1 || fail 'the drape did not start'
    exec 3>&-
    eventually has_requests_in_flight 0 || fail 'the plain drape went on'
    grep -qx 'selvage_budget_bytes 0' "$ANSWER" || fail 'memory stayed claimed'
    get /v1/meshes
    expect 200 '.meshes | length' 1
}

test_a_client_that_does_not_read_holds_up_nothing() {
    start_daemon --drape-timeout 2s
    endless_curtain
    begin_drape "$ENDLESS"', "preview":true' "$ACCEPT_LINES"
    eventually has_logged 422 || fail 'the drape waited for its client'
    timeout 30 grep -aq '"drape_timeout"' <&3 || fail 'the last line was lost'
    exec 3>&-
}

test_a_shutdown_ends_the_stream_with_a_problem() {
    start_daemon
    endless_curtain 280
    begin_drape "$ENDLESS" "$ACCEPT_LINES"
    wait_for_progress
    kill -TERM "$DAEMON_PID"
    timeout 30 grep -aq '"code":"busy"' <&3 || fail 'the client was not told'
    exec 3>&-
    expect_clean_exit
}
