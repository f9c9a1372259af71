# shellcheck shell=bash
# A session's body.

test_body_is_put_moved_and_deleted() {
    grid_session
    get "$SESSION/body"
    refused 404 not_found
    put "$SESSION/body" '{}'
    invalid /mesh
    upload_tetrahedron
    put "$SESSION/body" "$(panel)" --header 'If-Match: *'
    refused 412 revision_mismatch
    put "$SESSION/body" "$(panel)" --header 'If-None-Match: *'
    expect 200 .mesh "\"$MESH_ID\""
    put "$SESSION/body" "$(panel)" --header 'If-None-Match: *'
    refused 412 revision_mismatch
    put "$SESSION/body" '{"transform":{"position":[1,2,3]}}'
    get "$SESSION/body"
    expect 200 '[.mesh, .transform[12:15]]' "[\"$MESH_ID\", [1,2,3]]"
    delete "$SESSION/body"
    expect 204
    delete "$SESSION/body"
    refused 404 not_found
}

test_body_is_held_undone_and_restored() {
    local saved
    start_daemon
    grid_session
    upload_tetrahedron
    put "$SESSION/body" "$(panel '{"position":[1,2,3]}')"
    post "$SESSION/undo" ''
    expect 200 .body null
    delete "$MESH"
    refused 409 in_use
    stop_daemon
    start_daemon
    post "$SESSION/redo" ''
    expect 200 .body.mesh "\"$MESH_ID\""
    saved=$(field .)
    post /v1/sessions "$saved"
    expect 201 .body "$(jq .body <<<"$saved")"
}

test_body_is_neither_picked_nor_sewn() {
    grid_session
    upload_layers
    put "$SESSION/body" "$(panel '{"position":[0,0,1]}')"
    post "$SESSION/pick" "$(down 1 0.5)"
    expect 200 '[.panel, .hit.point]' '["main", [1,0.5,0]]'
    post "$SESSION/sew" ''
    same "$(field .mesh.triangle_count)" 24
}
