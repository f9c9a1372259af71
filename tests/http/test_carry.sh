# shellcheck shell=bash
# Giving a panel another mesh, and carrying its lists.

hemmed_panel() {
    upload_grid 4 3
    new_session
    LIST=$SESSION/lists/hem
    gather 0 1
    put "$SESSION/lists/top" '{"edges":[7,8]}'
    put "$SESSION/seams/s" '{"a":"hem","b":"top"}'
    expect 200
}

test_lists_and_seams_are_carried_in_one_undo_step() {
    hemmed_panel
    upload_grid 8 5
    put "$SESSION/panels/main" "{\"mesh\":\"$MESH_ID\"}"
    refused 409 in_use
    put "$SESSION/panels/main" "{\"mesh\":\"$MESH_ID\",\"lists\":\"carry\"}"
    expect 200 .mesh "\"$MESH_ID\""
    get "$LIST"
    edges_are '[0,1,2,3]'
    get "$SESSION/seams/s"
    expect 200 '[.length_a, .length_b]' '[4,4]'
    post "$SESSION/undo" '{}'
    get "$SESSION/seams/s"
    expect 200 '[.length_a, .length_b]' '[2,2]'
}

test_another_outline_is_refused_and_nothing_changes() {
    hemmed_panel
    upload '{"vertices":[0,0,0, 4,0,0, 0,3,0],"triangles":[0,1,2]}'
    put "$SESSION/panels/main" "{\"mesh\":\"$MESH_ID\",\"lists\":\"carry\"}"
    expect 422 '.detail | contains("the list \"hem\"")' true
    put "$SESSION/panels/main" "{\"mesh\":\"$MESH_ID\",\"lists\":\"drop\"}"
    invalid /lists
    get "$SESSION/lists/top"
    edges_are '[7,8]'
}
