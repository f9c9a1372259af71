# shellcheck shell=bash
# shellcheck disable=SC2034 # the assertions and the test files use the variables
# Requests that are too large to record, from several clients. They set $STATUS and $ANSWER.

# Each is CLIENT/FRAMING. A browser cannot send Expect.
CLIENTS=(curl/plain curl/expect curl/chunked curl/chunked-expect
    python/plain python/expect python/chunked fetch/plain fetch/chunked)

# large METHOD PATH [CURL_OPTION...]
large() {
    REQUEST_LINE="$1 $2" EXCHANGE=$SCRATCH/large ANSWER=$SCRATCH/large.answer
    STATUS=$(curl --silent --show-error --max-time 120 --noproxy '*' --request "$1" \
        --dump-header "$EXCHANGE.headers" --output "$ANSWER" --write-out '%{http_code}' \
        "${@:3}" "$URL$2") || fail "$REQUEST_LINE: no answer"
}

# post_large PATH FILE [CURL_OPTION...]
post_large() { large POST "$1" --data-binary "@$2" "${@:3}"; }

# post_by CLIENT/FRAMING PATH FILE
post_by() {
    local framing=${1#*/} options=(--header Expect:) program
    case $1 in
    curl/*)
        [[ $framing != *expect ]] || options=(--header 'Expect: 100-continue')
        [[ $framing != chunked* ]] || options+=(--header 'Transfer-Encoding: chunked')
        post_large "$2" "$3" "${options[@]}"
        REQUEST_LINE+=" by $1"
        return
        ;;
    python/*) program=(python3 "$HERE/support/send.py") ;;
    fetch/*)
        needs_node
        program=(node "$HERE/support/send.js")
        ;;
    esac
    REQUEST_LINE="POST $2 by $1" ANSWER=$SCRATCH/large.answer
    STATUS=$("${program[@]}" "$URL$2" "$3" "$ANSWER" "$framing") || fail "$REQUEST_LINE: no answer"
}

# too_large WORDS: the answer is a 413 whose detail has these words.
too_large() {
    expect 413 .code '"too_large"'
    contains "$(field .detail)" "$1"
}

# every_client_is_refused PATH FILE WORDS
every_client_is_refused() {
    local client
    for client in "${CLIENTS[@]}"; do
        post_by "$client" "$1" "$2"
        too_large "$3"
    done
}

# padded SIZE TEXT: the text, and then spaces up to that size.
padded() {
    printf '%s' "$2"
    head -c $(($1 - ${#2})) /dev/zero | tr '\0' ' '
}

# sheet_obj CELLS: a square grid, of twice CELLS squared triangles. Faster than grid_obj.
sheet_obj() {
    echo "# $SCRATCH $RANDOM$RANDOM"
    awk -v n="$1" 'BEGIN {
        for (y = 0; y <= n; y++) for (x = 0; x <= n; x++) print "v", x, y, 0
        for (y = 0; y < n; y++) for (x = 0; x < n; x++) {
            corner = y * (n + 1) + x + 1
            print "f", corner, corner + 1, corner + n + 2, corner + n + 1
        }
    }'
}

# upload_file FILE: sets $MESH and $MESH_ID.
upload_file() {
    post_large /v1/meshes "$1"
    expect 201
    MESH_ID=$(field .id)
    MESH=/v1/meshes/$MESH_ID
}
