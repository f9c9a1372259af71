# shellcheck shell=bash
# Revisions, If-Match, gestures, undo and redo.

test_undo_and_redo() {
    grid_session
    request POST "$SESSION/undo"
    refused 409 nothing_to_undo
    gather 0 1
    request POST "$SESSION/undo?expand=lists"
    expect 200 '[.revision, [.lists.hem.edges[].id]]' '[4, [0]]'
    request POST "$SESSION/redo"
    expect 200 '[.revision, .lists.hem.count]' '[5, 2]'
    request POST "$SESSION/redo"
    refused 409 nothing_to_redo
}

test_a_change_ends_redo() {
    grid_session
    gather 0 1
    request POST "$SESSION/undo"
    gather 13
    request POST "$SESSION/redo"
    refused 409 nothing_to_redo
}

test_a_gesture_is_one_undo_step() {
    grid_session
    post "$LIST/gather?gesture=first" '{"edge":0}'
    post "$LIST/gather?gesture=second" '{"edge":1}'
    post "$LIST/gather?gesture=second" '{"edge":2}'
    request POST "$SESSION/undo"
    expect 200 .lists.hem.count 1
    request POST "$SESSION/redo"
    expect 200 .lists.hem.count 3
}

test_changing_nothing_keeps_the_revision() {
    grid_session
    put "$LIST" '{"edges":[0,1]}'
    same "$(header ETag)" '"2"'
    put "$LIST" '{"edges":[1,0]}'
    same "$(header ETag)" '"2"'
    put "$SESSION/panels/main" "$(panel)"
    same "$(header ETag)" '"2"'
}

test_every_change_honours_if_match() {
    local stale=(--header 'If-Match: "1"') path
    grid_session
    post "$LIST/gather" '{"edge":0}' "${stale[@]}"
    expect 200 .revision 2
    post "$LIST/gather" '{"edge":1}' "${stale[@]}"
    refused 412 revision_mismatch
    put "$LIST" '{"edges":[5]}' "${stale[@]}"
    refused 412 revision_mismatch
    put "$SESSION/panels/back" "$(panel)" "${stale[@]}"
    refused 412 revision_mismatch
    for path in "$LIST/reverse" "$SESSION/undo" "$SESSION/redo"; do
        request POST "$path" "${stale[@]}"
        refused 412 revision_mismatch
    done
    for path in "$LIST" "$SESSION/panels/main" "$SESSION"; do
        delete "$path" "${stale[@]}"
        refused 412 revision_mismatch
    done
    get "$SESSION"
    expect 200 .revision 2
}
