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
    post "$SESSION/edit" '{"changes":[{"op":"put","kind":"panel","name":"main",
        "value":{"mesh":"'"$MESH_ID"'","lists":"carry"}}]}'
    invalid /changes/0
    put "$SESSION/panels/main" "{\"mesh\":\"$MESH_ID\",\"lists\":\"drop\"}"
    invalid /lists
    get "$SESSION/lists/top"
    edges_are '[7,8]'
}

test_lists_are_carried_when_cracks_are_closed() {
    local halves='{"vertices":[0,0,0, 2,0,0, 2,2,0, 0,2,0, 2.0001,0,0, 4,0,0, 4,2,0, 2.0001,2,0],
        "triangles":[0,1,2, 0,2,3, 4,5,6, 4,6,7]}'
    upload "$halves"
    new_session
    put_list corner '{"from":{"point":[3,2,0]},"to":{"point":[4,0,0]}}'
    put_list into_crack '{"from":{"point":[1,0,0]},"to":{"vertex":2}}'
    put_list crack '{"from":{"vertex":4},"to":{"vertex":7}}'
    upload "$halves" '?weld=0.001'
    put "$SESSION/panels/main" "{\"mesh\":\"$MESH_ID\",\"lists\":\"carry\"}"
    expect 422 '.detail | test("\"crack\".*along a crack")' true
    delete "$SESSION/lists/crack"
    put "$SESSION/panels/main" "{\"mesh\":\"$MESH_ID\",\"lists\":\"carry\"}"
    get "$SESSION?expand=lists"
    expect 200 '[.lists[].points | map(map(round))]' '[[[3,2,0],[4,2,0],[4,0,0]], [[1,0,0],[2,0,0]]]'
}
