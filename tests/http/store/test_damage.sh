# shellcheck shell=bash
# Stored rows that are damaged: each fails only what needs it, and can be repaired or deleted.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"

# harms TABLE COLUMN CONDITION: prints statements that change a byte of, cut short and lose those rows.
harms() {
    local changed="CAST(CASE substr($2, 9, 1) WHEN CAST('1' AS BLOB) THEN '0' ELSE '1' END AS BLOB)"
    echo "UPDATE $1 SET $2 = CAST(substr($2, 1, 8) || $changed || substr($2, 10) AS BLOB) WHERE $3"
    echo "UPDATE $1 SET $2 = substr($2, 1, length($2) - 5) WHERE $3"
    echo "DELETE FROM $1 WHERE $3"
}

# Restarts the daemon as well, so that it has no sound copy in memory.
damage() {
    echo "damage: $1"
    stop_daemon
    [[ -n $(sql "$1 RETURNING 1") ]] || fail 'no row was damaged'
    start_daemon
}

test_a_damaged_mesh_is_repaired_by_uploading_it_again() {
    local sound chunks statements statement
    needs_own_store
    start_daemon
    upload_grid 4 3
    sound=$MESH
    large_obj "$SCRATCH/large.obj"
    post_file "$SCRATCH/large.obj"
    MESH=$(header Location) MESH_ID=$(field .id)
    new_session "$(panel)"
    LIST=$SESSION/lists/hem
    gather 0 1
    chunks="geometry = (SELECT geometry FROM meshes WHERE id = '$MESH_ID')"
    mapfile -t statements < <(
        harms meshes record "id = '$MESH_ID'" | head -n 2
        harms chunks body "$chunks AND number = 2"
        echo "UPDATE chunks SET body = (SELECT body FROM chunks WHERE $chunks AND number = 1)" \
            "WHERE $chunks AND number = 2"
    )
    for statement in "${statements[@]}"; do
        damage "$statement"
        post "$MESH/raycast" "$(down 1 1)"
        refused 500 store_damaged
        contains "$(field .detail)" upload
        post "$sound/raycast" "$(down 1 1)"
        expect 200 .hit.distance 5
        get /v1/meshes
        expect 200 "any(.meshes[]; .id == \"${sound##*/}\")" true

        post_file "$SCRATCH/large.obj"
        expect 201
        stop_daemon
        start_daemon
        large_mesh_is_whole "$MESH"
        get "$LIST"
        edges_are '[0,1]'
    done
    await_tidy_store
}

test_a_damaged_mesh_can_be_deleted() {
    local statement
    needs_own_store
    start_daemon
    for statement in "UPDATE meshes SET record = CAST('0' AS BLOB)" 'DELETE FROM chunks WHERE number = 1'; do
        upload_grid 4 3
        damage "$statement"
        delete "$MESH"
        expect 204
        await_tidy_store
    done
}

test_a_damaged_session_fails_alone_and_can_be_deleted() {
    local sound id statements statement
    needs_own_store
    start_daemon
    grid_session
    sound=$SESSION
    mapfile -t statements < <(
        harms sessions head "id = 'ID'" | head -n 2
        harms session_rows body "session = 'ID' AND name = 'hem'"
    )
    for statement in "${statements[@]}"; do
        grid_session
        gather 0 1
        id=${SESSION##*/}
        damage "${statement/ID/$id}"
        get "$SESSION"
        refused 500 store_damaged
        get "$sound"
        expect 200
        get /v1/sessions
        expect 200 '.sessions | length' 2
        delete "$SESSION" --header 'If-Match: "2"'
        refused 412 revision_mismatch
        delete "$SESSION"
        expect 204
        delete "$MESH"
        expect 204
    done
}

test_a_lost_session_holds_no_mesh() {
    needs_own_store
    start_daemon
    grid_session
    damage 'DELETE FROM sessions'
    delete "$MESH"
    expect 204
}

test_a_damaged_session_is_swept() {
    needs_own_store
    start_daemon
    grid_session
    damage "UPDATE sessions SET head = CAST('0' AS BLOB), expires_at = 1"
    eventually sql_gives 'SELECT count(*) FROM session_rows' 0 || fail 'the sweep did not come'
}

test_a_damaged_undo_step_stops_only_undo() {
    local statements statement
    needs_own_store
    start_daemon
    mapfile -t statements < <(harms session_rows body "name = '01'")
    for statement in "${statements[@]}"; do
        grid_session
        gather 0 1 2
        damage "$statement"
        request POST "$SESSION/undo"
        expect 200 .lists.hem.count 2
        request POST "$SESSION/undo"
        refused 500 store_damaged
        gather 2 3
        expect 200 '[.list.edges[].id]' '[0,1,2,3]'
        request POST "$SESSION/undo"
        expect 200 .lists.hem.count 3
    done
}

# Creates the lists a, b and c in one gesture, whose step is thus three rows.
put_lists_in_a_gesture() {
    local name
    grid_session
    for name in a b c; do
        put "$SESSION/lists/$name?gesture=all" '{"edges":[0]}'
    done
}

step_rows() { sql "SELECT count(*) FROM session_rows WHERE kind = 100 AND session = '${SESSION##*/}'"; }

test_a_gesture_over_many_items_is_reloaded_whole() {
    needs_own_store
    start_daemon
    put_lists_in_a_gesture
    same "$(step_rows)" 3
    stop_daemon
    start_daemon
    put "$SESSION/lists/d?gesture=all" '{"edges":[0]}'
    request POST "$SESSION/undo"
    expect 200 .lists '{}'
    same "$(step_rows)" 1
    stop_daemon
    start_daemon
    request POST "$SESSION/redo"
    expect 200 '.lists | keys' '["a","b","c","d"]'
}

test_a_damaged_part_of_a_gesture_undoes_none_of_it() {
    local statements statement
    needs_own_store
    start_daemon
    mapfile -t statements < <(harms session_rows body "name = '00+0000000001'")
    for statement in "${statements[@]}" "DELETE FROM session_rows WHERE name = '00'"; do
        put_lists_in_a_gesture
        damage "$statement"
        request POST "$SESSION/undo"
        refused 500 store_damaged
        get "$SESSION"
        expect 200 '.lists | keys' '["a","b","c"]'
    done
}
