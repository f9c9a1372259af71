# shellcheck shell=bash
# Clients that are idle, slow or many.

play() {
    needs_node
    node "$HERE/support/connections.js" "$URL" "$@"
}

test_idle_connections_are_closed() {
    start_daemon --timeout 2
    play idle
}

test_dripping_lines_headers_and_bodies_are_closed() {
    start_daemon --timeout 1
    play drip
}

test_steady_clients_outlast_the_timeout() {
    start_daemon --timeout 4
    play steady 4
}

test_a_client_that_reads_no_answer_is_closed() {
    start_daemon --timeout 2
    sheet_obj 400 >"$SCRATCH/sheet"
    upload_file "$SCRATCH/sheet"
    play unread "$MESH/export?format=stl"
}

test_an_announced_size_reserves_nothing() {
    start_daemon --budget-bytes 32M
    play announce $((30 << 20))
}

test_4000_connections_are_held_and_answered() {
    local most_files
    most_files=$(ulimit -Hn)
    [[ $most_files == unlimited ]] || ((most_files >= 4300)) || exit "$SKIP_STATUS"
    start_daemon --timeout 5m
    play crowd 4000
}

connections_are() {
    get /metrics
    grep -qx "selvage_http_connections $1" "$ANSWER"
}

is_frozen() { ! grep -h '^State:' "/proc/$DAEMON_PID"/task/*/status | grep -qv stopped; }

# hang_up SOCKET TEXT: while the daemon is frozen, the text and the hang-up become one event.
hang_up() {
    local socket=$1
    kill -STOP "$DAEMON_PID"
    eventually is_frozen || fail 'the daemon did not freeze'
    printf '%b' "$2" >&"$socket"
    exec {socket}>&-
    kill -CONT "$DAEMON_PID"
}

# Only a round of the watchdog frees the first connection, and that round finds the others still
# open. So their hang-ups show that it looks at a connection more than once.
test_a_hang_up_in_mid_request_frees_its_connection() {
    local address socket sockets=() index
    local starts=('GET /hea' 'GET /hea'
        'POST /v1/meshes HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nv')
    start_daemon --timeout 5m
    address=${URL#http://}
    for index in "${!starts[@]}"; do
        exec {socket}<>"/dev/tcp/${address/://}"
        sockets+=("$socket")
    done
    # The request for the metrics is a connection too.
    eventually connections_are 4 || fail 'the connections were not accepted'
    for index in "${!starts[@]}"; do
        hang_up "${sockets[index]}" "${starts[index]}"
        eventually connections_are $((3 - index)) || fail "connection $index is still held"
    done
}
