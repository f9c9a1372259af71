# shellcheck shell=bash
# Keys, tokens and hosts over real connections. tests/server/test_access.c walks every route.

KEY=0123456789abcdef0123456789abcdef
AS_KEY=(--header "Authorization: Bearer $KEY")

start_with_keys() {
    echo "${1:-north} $KEY" >"$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys"
}

test_a_token_outlives_a_restart_and_is_kept_nowhere() {
    start_with_keys
    post /v1/sessions '{"can_upload":true}'
    refused 401 unauthorized
    same "$(header WWW-Authenticate)" Bearer
    post /v1/sessions '{"can_upload":true}' "${AS_KEY[@]}"
    local session token
    session=$(header Location) token=$(field .token)
    kill_daemon

    # The token is not cached now, so the upload waits on its headers for the store.
    start_with_keys
    post /v1/meshes "$(grid_obj 4 3)" --header "Authorization: bearer $token" \
        --header 'Expect: 100-continue'
    expect 201
    put "$session/panels/front" "{\"mesh\":\"$(field .id)\"}" --header "Authorization: Bearer $token"
    expect 200
    get /v1/sessions --header "Authorization: Bearer $token"
    refused 403 forbidden
    stop_daemon
    if grep --quiet --no-messages -e "${token#*.}" -e "$KEY" "$DAEMON_LOG" "$SCRATCH"/store.db*; then
        fail "a secret is in the log or the store"
    fi
}

test_an_unknown_token_is_refused_before_its_body() {
    start_with_keys
    local token
    token=$(printf '%032d.%064d' 1 1)
    post /v1/meshes "$(grid_obj 4 3)" --header "Authorization: Bearer $token"
    refused 401 unauthorized
    same "$(curl --silent --noproxy '*' --output /dev/null --data-binary "$(grid_obj 4 3)" \
        --header "Authorization: Bearer $token" --header 'Expect: 100-continue' \
        --expect100-timeout 30 --write-out '%{http_code} %{size_upload}' "$URL/v1/meshes")" '401 0'
}

test_a_preflight_needs_no_key() {
    start_with_keys
    request OPTIONS /v1/meshes --header 'Origin: http://localhost:5173' \
        --header 'Access-Control-Request-Method: POST' \
        --header 'Access-Control-Request-Headers: authorization'
    expect 204
    get /v1/meshes --header 'Origin: http://localhost:5173'
    refused 401 unauthorized
    same "$(header Access-Control-Allow-Origin)" http://localhost:5173
}

test_what_was_stored_without_keys_is_the_default_tenants() {
    start_daemon
    upload_grid
    stop_daemon
    start_with_keys default
    get "$MESH" "${AS_KEY[@]}" --header 'Host: selvage.example'
    expect 200
}

test_without_keys_a_host_must_be_allowed() {
    start_daemon --allow-host selvage.example
    get /v1/meshes --header 'Host: Selvage.example:443'
    expect 200
    get /v1/meshes --header 'Host: other.example'
    refused 403 forbidden
    get /healthz --header 'Host: other.example'
    expect 200
}

test_a_bad_key_file_stops_the_start() {
    echo "$KEY" >"$SCRATCH/keys"
    refuses_to_start 'line 1' --keys "$SCRATCH/keys"
    refuses_to_start 'cannot be opened' --keys "$SCRATCH/none"
}

has_logged() { (($(grep --count -e "$1" "$DAEMON_LOG") >= ${2:-1})); }

# hang_up MESSAGE [COUNT]: sends SIGHUP, and waits until the log has the message so many times.
hang_up() {
    kill -HUP "$DAEMON_PID"
    eventually has_logged "$@" || fail "the log lacks '$1': $(<"$DAEMON_LOG")"
}

test_sighup_replaces_keys_and_revokes_tokens() {
    start_with_keys
    post /v1/sessions '{}' "${AS_KEY[@]}"
    local session as_token=(--header "Authorization: Bearer $(field .token)")
    session=$(header Location)
    echo 'north second' >"$SCRATCH/keys"
    hang_up 'keys reloaded'
    get "$session" "${AS_KEY[@]}"
    refused 401 unauthorized
    get "$session" --header 'Authorization: Bearer second'
    expect 200
    get "$session" "${as_token[@]}"
    expect 200
    echo 'south third' >"$SCRATCH/keys"
    hang_up 'keys reloaded' 2
    get "$session" "${as_token[@]}"
    refused 401 unauthorized
}

test_sighup_keeps_the_keys_if_the_file_is_bad() {
    start_with_keys
    printf 'south second\nbroken\n' >"$SCRATCH/keys"
    hang_up 'line 2 must be two words'
    : >"$SCRATCH/keys"
    hang_up 'holds no key'
    rm "$SCRATCH/keys"
    hang_up 'cannot be opened'
    mkfifo "$SCRATCH/keys"
    hang_up 'not a regular file'
    get /v1/sessions "${AS_KEY[@]}"
    expect 200
    get /v1/sessions --header 'Authorization: Bearer second'
    refused 401 unauthorized
}

test_a_key_that_stays_works_throughout_reloads() {
    start_with_keys
    curl --silent --noproxy '*' --parallel --parallel-max 4 "${AS_KEY[@]}" --output /dev/null \
        --write-out '%{http_code}\n' "$URL/v1/sessions?limit=[1-300]" >"$SCRATCH/statuses" 2>/dev/null &
    local client=$!
    while kill -0 "$client" 2>/dev/null; do
        kill -HUP "$DAEMON_PID"
    done
    same "$(grep --count '^200$' "$SCRATCH/statuses")" 300
}

test_sighup_without_keys_only_logs() {
    start_daemon
    hang_up 'nothing to reload'
    get /v1/sessions
    expect 200
}

test_a_whole_url_as_the_target_replaces_the_host() {
    start_daemon
    get /v1/meshes --request-target "HTTP://localhost:1/v1/meshes?limit=1" --header 'Host: other.example'
    expect 200
    get /v1/meshes --request-target "$URL/v1/meshes?limit=x"
    invalid
    get / --request-target "$URL?a=/b"
    expect 200
    get /v1/meshes --request-target http://other.example/v1/meshes
    refused 403 forbidden
    get /v1/meshes --request-target "$URL/v1/meshes" --header 'Host: other.example' \
        --header 'Origin: http://other.example'
    refused 403 forbidden
    local target
    for target in http:///v1/sessions http://user@localhost/v1/sessions; do
        post /v1/sessions '{}' --request-target "$target"
        refused 400 malformed_request
    done
}
