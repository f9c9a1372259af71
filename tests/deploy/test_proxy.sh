#!/usr/bin/env bash
# usage: test_proxy.sh NGINX
# Runs docker/nginx.conf on loopback, in front of two mock replicas that can fail on demand.
set -euo pipefail
shopt -s inherit_errexit

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
WORK=$(mktemp -d)
# shellcheck source=support/containers.sh
source "$ROOT/tests/deploy/support/containers.sh"
NGINX=$1 NGINX_PID='' REPLICA_PIDS=()
trap 'kill $NGINX_PID "${REPLICA_PIDS[@]}" 2>/dev/null || true; wait; remove_work' EXIT

SECRET=0123456789abcdef-secret

start_replica() {
    local port
    port=$(free_port)
    python3 "$ROOT/tests/deploy/support/mock_replica.py" "$port" "$WORK/journal" 2>/dev/null &
    REPLICA_PIDS+=($!)
    within 60 ask "http://127.0.0.1:$port/" >/dev/null 2>&1 || fail "a mock did not start"
    echo "server 127.0.0.1:$port max_fails=0;" >>"$WORK/nginx.d/replicas.conf"
}

stop_replica() {
    kill "${REPLICA_PIDS[0]}"
    wait "${REPLICA_PIDS[0]}" || true
    REPLICA_PIDS=("${REPLICA_PIDS[@]:1}")
}

# start_proxy [SED_SCRIPT]: the script shortens a limit that would take too long to reach.
start_proxy() {
    if [[ -n $NGINX_PID ]]; then
        kill "$NGINX_PID"
        wait "$NGINX_PID"
    fi
    ADDRESS=127.0.0.1:$(free_port)
    sed "${1-}" "$ROOT/docker/nginx.conf" >"$WORK/nginx.conf"
    sed "s/listen 8080/listen $ADDRESS/; s|/dev/stdout|access.log|" "$ROOT/docker/nginx.d/listen.conf" \
        >"$WORK/nginx.d/listen.conf"
    "$NGINX" -e stderr -p "$WORK" -c "$WORK/nginx.conf" 2>>"$WORK/error.log" &
    NGINX_PID=$!
    within 60 ask "http://$ADDRESS/" >/dev/null 2>&1 || fail "nginx: $(<"$WORK/error.log")"
}

# call PATH [CURL_OPTION...]: sets $STATUS.
call() {
    STATUS=$(curl --silent --max-time 60 --noproxy '*' --output "$WORK/body" --write-out '%{http_code}' \
        --dump-header "$WORK/headers" --header "Authorization: Bearer $SECRET" "${@:2}" "http://$ADDRESS$1")
}

has_header() { grep -qi "^$1" "$WORK/headers" || fail "no '$1' in $(<"$WORK/headers")"; }

# is_problem STATUS CODE
is_problem() {
    [[ $STATUS == "$1" && $(jq --raw-output '"\(.status) \(.code)"' "$WORK/body") == "$1 $2" ]] ||
        fail "wanted $1 $2, and got $STATUS $(<"$WORK/body")"
    has_header 'Content-Type: application/problem+json'
    has_header 'Access-Control-Allow-Origin: \*'
}

passes_preflight() {
    call /v1/meshes --request OPTIONS --header 'Origin: https://app.example' \
        --header 'Access-Control-Request-Method: POST' --header 'Access-Control-Request-Headers: authorization'
    [[ $STATUS == 204 ]] || fail "a preflight got $STATUS"
    has_header 'Access-Control-Allow-Headers: authorization'
}

times_seen() { grep -cF "$1" "$WORK/journal" || true; }

check_forwarding() {
    local peers
    call '/lists/a%2Fb%20c?x=%26'
    [[ $(jq --raw-output '.host + .path' "$WORK/body") == "$ADDRESS/lists/a%2Fb%20c?x=%26" ]] ||
        fail "the replica saw $(<"$WORK/body")"
    call /lists/%00
    is_problem 400 malformed_request
    peers=$(ask "http://$ADDRESS/[1-480]" | jq .peer | sort -u | wc -l) || fail "a hover was refused"
    ((peers < 10)) || fail "480 requests took $peers connections"
}

has_seen_upload() { (($(times_seen 'POST /upload') == 1)); }

check_body_limit() {
    local limit=$((256 << 20))
    grep -q '"--max-upload-bytes", "SIZE", "256M"' "$ROOT/server/config/config.c" ||
        fail "the daemon's limit on uploads has changed; change the proxy's too"
    call "/large.jpg?$SECRET" --data x --header "Content-Length: $((limit + 1))"
    is_problem 413 too_large
    # A body at the limit is taken, and the replica hears of it long before it has all arrived.
    exec 3<>"/dev/tcp/${ADDRESS/://}"
    printf 'POST /upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\nx' $limit >&3
    within 60 has_seen_upload || fail "an upload was refused, or held back"
    exec 3>&-
}

has_seen_stream_close() { (($(times_seen 'stream was closed') == 1)); }

check_streaming() {
    local seconds
    exec 3<>"/dev/tcp/${ADDRESS/://}"
    printf 'POST /stream HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n' >&3
    timeout 60 grep -q progress <&3 || fail "a line of progress was held back"
    exec 3>&-
    within 60 has_seen_stream_close || fail "a hang-up did not reach the replica"
    grep -q '"--drape-timeout", "TIME", "5m"' "$ROOT/server/config/config.c" ||
        fail "the daemon's --drape-timeout has changed; change the proxy's timeout too"
    seconds=$(sed -n 's/.*proxy_read_timeout \([0-9]*\)s;/\1/p' "$ROOT/docker/nginx.conf")
    ((seconds > 300)) || fail "the proxy gives up before a drape does"
}

check_no_replay() {
    call "/vanish/$SECRET" --data '{}'
    is_problem 502 bad_gateway
    (($(times_seen 'POST /vanish') == 1)) || fail "a POST was sent again"
    call /vanish
    (($(times_seen 'GET /vanish') > 1)) || fail "a GET was not tried on the other replica"
}

check_timeout() {
    start_proxy 's/proxy_read_timeout .*/proxy_read_timeout 1s;/'
    kill -STOP "${REPLICA_PIDS[@]}"
    call /slow --data '{}' || true
    kill -CONT "${REPLICA_PIDS[@]}"
    is_problem 504 gateway_timeout
}

check_rate_limit() {
    start_proxy 's|rate=500r/s|rate=1r/m|; s/ burst=500 nodelay//'
    call "/?$SECRET"
    is_problem 429 rate_limited
    has_header 'Retry-After: 1'
    passes_preflight
}

check_failover() {
    start_proxy
    stop_replica
    quietly ask "http://$ADDRESS/[1-6]" --fail-early --data '{}'
    stop_replica
    call /
    is_problem 502 bad_gateway
    passes_preflight
}

check_logs() {
    [[ $(jq --slurp --compact-output '["413", "429", "502", "504"] - map(.status)' "$WORK/access.log") == '[]' ]] ||
        fail "a failure is not in the log: $(<"$WORK/access.log")"
    ! grep -F "$SECRET" "$WORK"/*.log || fail "a secret was logged"
}

mkdir "$WORK/nginx.d"
start_replica
start_replica
start_proxy
check_forwarding
check_body_limit
check_streaming
check_no_replay
check_timeout
check_rate_limit
check_failover
check_logs
echo "The proxy's configuration passed, with $("$NGINX" -v 2>&1 | cut -d ' ' -f 3)"
