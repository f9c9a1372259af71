# shellcheck shell=bash
# A session's limits in bytes, which follow from the memory budget.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"

# Of all names, this one is the longest in JSON.
QUOTES=$(printf '"%.0s' {1..128})

session_with_a_long_name() {
    upload_grid
    new_session "$(jq -n --arg mesh "$MESH_ID" --arg name "$QUOTES" \
        '{mesh: $mesh, lists: {($name): {edges: [0]}}}')"
}

# put_wide_seam NAME GESTURE TOLERANCE: a seam of about 26 KB.
put_wide_seam() {
    put "$SESSION/seams/$1?gesture=$2" "$(jq -cn --arg name "$QUOTES" --argjson tolerance "$3" \
        '[range(100) | $name] | {a: ., b: ., length_tolerance: $tolerance}')"
}

# A budget of 2 MiB has room for six such seams.
fill_session() {
    for seam in {1..6}; do
        put_wide_seam "s$seam" "$1" "$1"
        expect 200 .length_tolerance "$1"
    done
}

test_a_full_session_drops_old_steps_and_still_loads() {
    start_daemon --budget-bytes 2M
    session_with_a_long_name
    for round in 1 2 3; do fill_session "$round"; done
    put_wide_seam s7 more 1
    refused 413 too_large
    stop_daemon
    start_daemon --budget-bytes 2M
    request POST "$SESSION/undo"
    expect 200 '[.seams[].length_tolerance]' '[2,2,2,2,2,2]'
    request POST "$SESSION/undo"
    refused 409 nothing_to_undo
    request POST "$SESSION/redo"
    expect 200 '[.seams[].length_tolerance]' '[3,3,3,3,3,3]'
}

test_a_session_above_the_limit_opens_whole_and_may_shrink() {
    start_daemon
    session_with_a_long_name
    for seam in {1..9}; do put_wide_seam "s$seam" "g$seam" 1; done
    stop_daemon
    start_daemon --budget-bytes 2M
    request POST "$SESSION/undo"
    request POST "$SESSION/redo"
    expect 200 '.seams | length' 9
    put_wide_seam s1 same_size 2
    expect 200 .length_tolerance 2
    delete "$SESSION/seams/s9"
    put_wide_seam s9 again 1
    refused 413 too_large
    get "$SESSION"
    expect 200 '.seams | length' 8
}

test_a_dropped_step_leaves_the_store() {
    needs_own_store
    start_daemon --budget-bytes 2M
    session_with_a_long_name
    for round in 1 2 3; do fill_session "$round"; done
    same "$(sql 'SELECT DISTINCT substr(name, 1, 2) FROM session_rows WHERE kind = 100')" 02
}
