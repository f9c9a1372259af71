#!/usr/bin/env bash
# usage: record.sh SELVAGED FOLDER
# Fills a small store on each engine with a released daemon, and saves it in a new FOLDER with what
# that daemon answers from it. tests/http/store/test_upgrade.sh requires the same of every later version.
set -euo pipefail
shopt -s inherit_errexit

HERE=$(cd "$(dirname "$0")/../http" && pwd)
# shellcheck source=../http/support/requests.sh
source "$HERE/support/requests.sh"
# shellcheck source=../http/support/daemon.sh
source "$HERE/support/daemon.sh"
# shellcheck source=../http/support/postgres.sh
source "$HERE/support/postgres.sh"
# shellcheck source=../http/support/released_store.sh
source "$HERE/support/released_store.sh"

# Two squares with a crack between them, which only a weld by distance closes. It has UVs and parts.
CRACKED='v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
v 1.0004 0 0
v 2 0 0
v 2 1 0.25
v 1.0004 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
g yoke
f 1/1 2/2 3/3 4/4
g côté
f 5/1 6/2 7/3 8/4'
WELDED_UPLOAD='/v1/meshes?weld=0.001'

# A double-sided square.
SQUARE='{"vertices":[0,0,0, 1,0,0, 1,1,0, 0,1,0], "triangles":[0,1,2, 0,2,3, 2,1,0, 3,2,0]}'
TRIANGLE='{"vertices":[0,0,0, 3,0,0, 0,4,0], "triangles":[0,1,2]}'

change() {
    send_as "$@"
    [[ $STATUS == 2?? ]] || fail_on_answer 'filling the store failed'
}

# The session ends with steps to undo and to redo, one mesh that only its history holds, and one
# that its token may read only because it sewed it.
fill() {
    local key=$RELEASED_KEY
    change "$key" POST "$WELDED_UPLOAD" "$CRACKED"
    WELDED=$(field .id)
    change "$key" POST /v1/meshes "$SQUARE"
    PLAIN=$(field .id)
    change "$key" POST '/v1/meshes?weld=none' "$TRIANGLE"
    SPARE=$(field .id)
    change "$key" POST /v1/sessions "{\"can_upload\":true,\"panels\":{
        \"front\":{\"mesh\":\"$WELDED\"},
        \"back\":{\"mesh\":\"$PLAIN\",\"transform\":{\"position\":[3,0,0]}}}}"
    SESSION=$(header Location) TOKEN=$(field .token)
    change "$TOKEN" PUT "$SESSION/lists/right" '{"panel":"front","edges":[2]}'
    change "$TOKEN" PUT "$SESSION/lists/left" '{"panel":"back","edges":[3]}'
    change "$TOKEN" PUT "$SESSION/seams/side" '{"a":"right","b":"left","flip":true}'
    change "$TOKEN" PUT "$SESSION/lists/hem" \
        '{"panel":"front","from":{"edge":0,"t":0.25},"to":{"edge":1,"t":0.5}}'
    change "$TOKEN" POST "$SESSION/lists/hem/reverse"
    change "$key" PUT "$SESSION/panels/pocket" "{\"mesh\":\"$SPARE\"}"
    change "$TOKEN" POST "$SESSION/undo"
    change "$TOKEN" POST "$SESSION/sew"
    SEWN=$(field .mesh.id)
}

save() {
    if uses_postgres; then
        # Older versions of psql do not know the \restrict command.
        pg_dump --no-owner --schema selvage "$(own_store)" |
            sed '/^\\\(un\)\?restrict /d' >"$FOLDER/postgresql.sql"
    else
        install -m 644 "$SCRATCH/store.db" "$FOLDER/sqlite.db"
    fi
}

# ask STATUS CREDENTIAL METHOD PATH [BODY]: prints the exchange as a line of JSON. It leaves out
# what may change: the time of expiry, and the words of a problem.
ask() {
    local wanted=$1
    shift
    send_as "$@"
    expect "$wanted"
    jq --compact-output --slurp --arg credential "$1" --arg method "$2" --arg path "$3" \
        --arg body "${4-}" --argjson status "$STATUS" \
        '{$method, $path, $credential, $body, $status, answer: (.[0] |
            if $status >= 400 then {code} else del(.. | objects | .expires_at) end)}' "$ANSWER"
}

ask_about_meshes() {
    local id
    ask 200 "$RELEASED_KEY" GET /v1/meshes
    for id in "$WELDED" "$PLAIN" "$SPARE" "$SEWN"; do
        ask 200 "$TOKEN" GET "/v1/meshes/$id/boundary"
        ask 200 "$TOKEN" GET "/v1/meshes/$id/export"
        ask 200 "$TOKEN" POST "/v1/meshes/$id/raycast" \
            '{"ray":{"origin":[0.75,0.25,5],"direction":[0,0,-1]}}'
    done
    ask 409 "$RELEASED_KEY" DELETE "/v1/meshes/$SPARE"
}

# The same input must keep its id, both where the mesh is stored and where it is made again.
ask_for_ids() {
    ask 200 "$RELEASED_KEY" POST "$WELDED_UPLOAD" "$CRACKED"
    ask 200 "$TOKEN" POST "$SESSION/sew" '{"maps":true}'
    ask 204 "$RELEASED_KEY" DELETE "/v1/meshes/$SEWN"
    ask 201 "$TOKEN" POST "$SESSION/sew"
}

ask_about_the_session() {
    local item step
    ask 200 "$RELEASED_KEY" GET /v1/sessions
    ask 403 "$TOKEN" GET /v1/sessions
    for item in '' /panels/back /lists/hem /seams/side; do
        ask 200 "$TOKEN" GET "$SESSION$item"
    done
    ask 200 "$TOKEN" POST "$SESSION/redo"
    ask 409 "$TOKEN" POST "$SESSION/redo"
    for step in undo undo undo undo undo undo; do
        ask 200 "$TOKEN" POST "$SESSION/$step"
    done
    ask 409 "$TOKEN" POST "$SESSION/undo"
    for step in redo redo redo redo; do
        ask 200 "$TOKEN" POST "$SESSION/$step"
    done
    ask 200 "$TOKEN" GET "$SESSION/lists/hem"
    ask 201 "$TOKEN" POST /v1/meshes "$TRIANGLE"
}

record() {
    SCRATCH=$(mktemp -d "$WORK/fill.XXXXXX")
    start_with_released_key
    fill
    stop_daemon
    save

    SCRATCH=$(mktemp -d "$WORK/ask.XXXXXX")
    load_released_store "$FOLDER"
    start_with_released_key
    {
        ask_about_meshes
        ask_for_ids
        ask_about_the_session
    } >"$FOLDER/$(engine_name).jsonl"
    stop_daemon
}

(($# == 2)) || fail "usage: $0 SELVAGED FOLDER"
DAEMON_COMMAND=("$1") DAEMON_PID='' FOLDER=$2
mkdir "$FOLDER"
WORK=$(mktemp -d)
RECORD=$WORK
trap 'kill_daemon; postgres_destroy; rm -rf "$WORK"' EXIT
record
GIVEN_STORE=postgresql
postgres_create
record
