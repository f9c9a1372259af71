# shellcheck shell=bash
# The log, and request ids. A daemon that has stopped has written all of its log.

# logged FILTER: what the jq filter makes of each request's line, on one line.
logged() {
    jq --compact-output --slurp "map(select(.message == \"request\") | $1)" "$DAEMON_LOG"
}

test_request_ids() {
    local first id
    get /healthz
    first=$(header X-Request-Id)
    get /nowhere --header 'Origin: http://localhost:5173'
    [[ $first =~ ^[0-9a-f]{16}$ && $(header X-Request-Id) != "$first" ]] || fail "the id $first"
    contains "$(header Access-Control-Expose-Headers)" X-Request-Id
    for id in Trace_7.a:b-c "$(printf '%064d' 7)"; do
        get /readyz --header "X-Request-Id: $id"
        same "$(header X-Request-Id)" "$id"
    done
    for id in 'two words' '"quoted"' $'caf\xe9' "$(printf '%065d' 7)"; do
        get /readyz --header "X-Request-Id: $id"
        [[ $(header X-Request-Id) =~ ^[0-9a-f]{16}$ ]] || fail "the id $id was not replaced"
    done
}

test_a_line_for_each_request_but_the_routine() {
    local id
    start_daemon
    upload_grid
    get "$MESH/boundary"
    id=$(header X-Request-Id)
    post "$MESH/raycast" "$(down 1 1)"
    post "$MESH/snap" "$(down 1 1)"
    get /healthz
    get /readyz
    post "$MESH/raycast" '{'
    stop_daemon
    same "$(logged '[.level, .status, .code]')" \
        '[["info",201,null],["info",200,null],["info",400,"malformed_json"]]'
    same "$(logged "select(.request_id == \"$id\") | .method, .route, .path, .tenant, .duration_ms > 0")" \
        "[\"GET\",\"/v1/meshes/{id}/boundary\",\"$MESH/boundary\",\"default\",true]"
}

test_levels() {
    start_daemon --log-level debug
    get /readyz
    stop_daemon
    same "$(logged '.level, .route, .tenant')" '["debug","/readyz",null]'

    SELVAGE_LOG_LEVEL=error start_daemon --max-store-bytes 1
    get /nowhere
    post /v1/meshes "$(grid_obj 1 1)"
    refused 507 store_full
    stop_daemon
    same "$(jq --compact-output --slurp 'map(.message)' "$DAEMON_LOG")" '["listening","request"]'
    same "$(logged '.level, .code, .cause')" "$(field '["error", .code, .detail]')"
    refuses_to_start 'debug, info, warning or error' --log-level loud
}

test_secrets_stay_out() {
    local key=9f8e7d6c5b4a39281706f5e4d3c2b1a0 token secret
    local as_key=(--header "Authorization: Bearer $key")
    echo "north $key" >"$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys" --log-level debug
    post /v1/sessions '{}' "${as_key[@]}"
    SESSION=$(header Location) token=$(field .token)
    get "$SESSION?access_token=in-the-query" --header "Authorization: Bearer $token"
    get '/v1/sessions?limit=in-the-query' "${as_key[@]}"
    get /v1/sessions --header "Authorization: Bearer $token"
    get /v1/sessions --header 'Authorization: Bearer mistyped-key'
    get "/v1/sessions/$token" "${as_key[@]}"
    get "/$key"
    stop_daemon
    same "$(logged '.status, .tenant')" \
        '[201,"north",200,"north",422,"north",403,"north",401,null,404,"north",404,null]'
    for secret in "${key:6}" "${token:32}" in-the-query mistyped-key; do
        ! grep "$secret" "$DAEMON_LOG" || fail "the log holds $secret"
    done
}

test_text_stays_text() {
    local target
    start_daemon
    for target in '/"a\b"' $'/\e[31m\x7f' /süß $'/\xff\xc3' /%0A "/$(printf 'é/%.0s' {1..900})"; do
        get /nowhere --request-target "$target"
        expect 404
    done
    stop_daemon
    iconv -f UTF-8 -t UTF-16 "$DAEMON_LOG" >/dev/null
    ! LC_ALL=C grep '[[:cntrl:]]' "$DAEMON_LOG" || fail 'the log holds a control character'
    same "$(logged '.path[:7]')" \
        "$(jq --null-input --compact-output \
            '["/\"a\\b\"", "/\u001b[31m\u007f", "/süß", "/\ufffd\ufffd", "/%0A", "/é/é/é/"]')"
}

test_a_client_that_hangs_up_is_logged() {
    local connection
    start_daemon
    exec {connection}<>"/dev/tcp/127.0.0.1/${URL##*:}"
    printf '%s\r\n' 'POST /v1/meshes HTTP/1.1' 'Host: localhost' 'Content-Length: 100' \
        'Expect: 100-continue' 'X-Request-Id: gone' '' >&"$connection"
    read -r -t 30 -u "$connection" _
    exec {connection}>&-
    stop_daemon
    same "$(logged '.request_id, .route, .status')" '["gone","/v1/meshes",499]'
}

# Starts a daemon whose log is a pipe, and reads just the first line from it, at $LOG_READER.
start_daemon_on_a_pipe() {
    local line
    needs_own_daemon
    mkfifo "$SCRATCH/pipe"
    "${DAEMON_COMMAND[@]}" --listen 127.0.0.1:0 --store memory 2>"$SCRATCH/pipe" &
    DAEMON_PID=$! DAEMON_LOG=/dev/null
    exec {LOG_READER}<"$SCRATCH/pipe"
    read -r -t 30 -u "$LOG_READER" line
    URL=$(jq --raw-output .url <<<"$line")
}

has_dropped_lines() {
    get /metrics
    grep -q '^selvage_log_dropped_lines_total [1-9]' "$ANSWER"
}

test_a_reader_that_leaves_stops_nothing() {
    start_daemon_on_a_pipe
    exec {LOG_READER}<&-
    upload_grid
    eventually has_dropped_lines || fail 'no line counts as dropped'
}

# 5,000 lines of 750 bytes are more than the pipe and the daemon's queue hold.
test_a_reader_that_stalls_stops_nothing() {
    start_daemon_on_a_pipe
    curl --silent --noproxy '*' --max-time 30 --fail-early \
        "$URL$(printf '/a%.0s' {1..290})/[1-5000]" >/dev/null
    has_dropped_lines || fail 'no line counts as dropped'
}

test_a_closed_stderr_is_not_reused() {
    needs_own_daemon
    "${DAEMON_COMMAND[@]}" --listen 127.0.0.1:0 --store "sqlite:$SCRATCH/own.db" 2>&- &
    DAEMON_PID=$! DAEMON_LOG=/dev/null
    eventually test -s "$SCRATCH/own.db" || fail 'the daemon did not start'
    [[ /proc/$DAEMON_PID/fd/2 -ef /dev/null ]] || fail "stderr is $(readlink "/proc/$DAEMON_PID/fd/2")"
}
