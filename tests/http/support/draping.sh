# shellcheck shell=bash
# shellcheck disable=SC2034,SC2119,SC2120 # the test files use these variables and arguments
# Small cloths to drape. Their sessions have no unit, and their drapes are in centimetres.

PINNED='"pins":[{"list":"top"}]'
ENDLESS="$PINNED"', "up":[0,0,1], "fabric":"silk"'
ACCEPT_LINES='Accept: application/x-ndjson'

# The 4 by 3 grid, with the list "top".
curtain() {
    grid_session
    put_list top '{"edges":[7,8,9,10]}'
}

# endless_curtain [SIZE]: with the members $ENDLESS, its drape takes longer than the test waits.
endless_curtain() {
    upload_grid "${1:-180}" "${1:-180}"
    new_session
    put_list top '{"edges":[0,1]}'
}

drape_request() { echo "{\"unit\":\"cm\"${1:+,$1}}"; }

# drape [MEMBERS [CURL_OPTION...]]
drape() { post "$SESSION/drape" "$(drape_request "${1-}")" "${@:2}"; }

stream_drape() { drape "${1-}" --header "$ACCEPT_LINES" "${@:2}"; }
