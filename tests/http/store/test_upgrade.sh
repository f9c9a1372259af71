# shellcheck shell=bash
# Stores that released versions wrote, and stores that a newer version has migrated.
# shellcheck source=../support/released_store.sh
source "$HERE/support/released_store.sh"

# replay EXCHANGE: sends a recorded request. The answer must include the recorded one.
replay() {
    local parts
    mapfile -d '' parts < <(jq --join-output \
        '.status, .credential, .method, .path, .body | tostring, "\u0000"' <<<"$1")
    send_as "${parts[@]:1}"
    expect "${parts[0]}"
    jq --exit-status --slurp -L "$HERE/support" --argjson recorded "$1" \
        'include "includes"; .[0] | includes($recorded.answer)' "$ANSWER" >/dev/null ||
        fail_on_answer "the release answered $(jq --compact-output .answer <<<"$1")"
}

# released_store_answers_as_recorded FOLDER: with a restart, so that it reads its own changes too.
released_store_answers_as_recorded() {
    local exchanges index
    SCRATCH=$(mktemp -d "$SCRATCH/${SCRATCH##*/}.XXXXXX")
    load_released_store "$1"
    mapfile -t exchanges <"$1/$(engine_name).jsonl"
    ((${#exchanges[@]} > 0)) || fail "$1 has no recorded answers"
    start_with_released_key
    for index in "${!exchanges[@]}"; do
        if ((index == ${#exchanges[@]} - 4)); then
            stop_daemon
            start_with_released_key
        fi
        replay "${exchanges[index]}"
    done
    await_tidy_store
    stop_daemon
}

test_every_released_store_gives_its_recorded_answers() {
    local folder
    needs_own_store
    for folder in "$ROOT"/tests/stores/format-*; do
        SCRATCH=$SCRATCH released_store_answers_as_recorded "$folder"
    done
}

# add_to_format NUMBER
add_to_format() {
    if uses_postgres; then
        sql "UPDATE store_format SET version = version + $1"
    else
        sql "PRAGMA user_version = $(($(sql 'PRAGMA user_version') + $1))"
    fi
}

test_a_running_daemon_leaves_a_migrated_store_alone() {
    needs_own_store
    start_daemon
    grid_session
    gather 0
    add_to_format 1
    post "$LIST/gather" '{"edge":1}'
    refused 503 store_newer
    contains "$(field .detail)" upgrade
    post /v1/meshes "$(grid_obj 2 2)"
    refused 503 store_newer
    delete "$SESSION"
    refused 503 store_newer
    get /readyz
    refused 503 store_unavailable
    get /healthz
    expect 200

    add_to_format -1
    get "$LIST"
    edges_are '[0]'
}
