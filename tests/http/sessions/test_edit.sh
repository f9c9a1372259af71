# shellcheck shell=bash
# Several changes as one, and the session with all that follows from it.

# edit CHANGES [CURL_OPTION...]
edit() { post "$SESSION/edit?expand=all" "{\"changes\":[$1]}" "${@:2}"; }

test_two_lists_and_their_seam_are_one_step_that_is_never_made_twice() {
    local changes='{"op":"put","kind":"list","name":"hem","value":{"edges":[0,1]}},
        {"op":"put","kind":"list","name":"top","value":{"edges":[7]}},
        {"op":"put","kind":"seam","name":"s","value":{"a":"hem","b":"top","flip":"auto"}}'
    grid_session
    edit "$changes" --header 'If-Match: "1"'
    expect 200 '[.revision, .can_undo, .can_redo, .lists.top.points, (.seams.s | .length_a, .warnings[].code)]' \
        '[2, true, false, [[4,3,0],[3,3,0]], 2, "length_mismatch"]'
    edit "$changes" --header 'If-Match: "1"'
    refused 412 revision_mismatch
    post "$SESSION/undo?expand=all" '{}'
    expect 200 '[.lists, .seams, .can_undo, .can_redo]' '[{}, {}, false, true]'
    post "$SESSION/redo?expand=all" '{}'
    expect 200 '[.can_undo, .can_redo]' '[true, false]'
    new_session "$(field .)"
    get "$SESSION?expand=all"
    expect 200 '[.seams.s.length_b, .can_undo, .can_redo]' '[1, false, false]'
}

test_a_seam_with_a_side_of_no_length_is_refused() {
    upload '{"vertices":[0,0,0, 1,0,0, 1,0,0, 0,1,0],"triangles":[0,1,3, 1,2,3]}' '?weld=none'
    new_session '{"mesh":"'"$MESH_ID"'","lists":{"point":{"edges":[1]},"hem":{"edges":[0]}}}'
    post "$SESSION/edit" '{"changes":[{"op":"put","kind":"seam","name":"s","value":{"a":"point","b":"hem"}}]}'
    refused 422 cannot_sew /changes/0
}

test_a_change_that_fails_takes_the_others_back() {
    local rename='{"op":"rename","kind":"seam","name":"side","to":"other"}' pointer change
    seamed_panels
    edit "$rename"',{"op":"delete","kind":"panel","name":"left"}'
    refused 409 in_use /changes/1
    while read -r pointer change; do
        edit "$rename,$change"
        invalid "/changes/1$pointer"
    done <<'END'
/op {"kind":"list","name":"fine"}
/kind {"op":"reverse","kind":"panel","name":"left"}
/kind {"op":"rename","kind":"body","name":"body","to":"figure"}
/name {"op":"delete","kind":"seam","name":"side"}
/name {"op":"put","kind":"list","name":"..","value":{}}
/to {"op":"rename","kind":"list","name":"fine","to":"coarse"}
/to {"op":"delete","kind":"list","name":"fine","to":"x"}
/value {"op":"put","kind":"panel","name":"left"}
/value/edges/0 {"op":"put","kind":"list","name":"x","value":{"panel":"left","edges":[99]}}
END
    post "$SESSION/edit" '{}'
    invalid /changes
    get "$SESSION"
    expect 200 '.seams | keys' '["side"]'
}

test_references_follow_a_new_name() {
    seamed_panels
    edit '{"op":"rename","kind":"panel","name":"left","to":"yoke"},
        {"op":"rename","kind":"list","name":"fine","to":"edge"},
        {"op":"rename","kind":"seam","name":"side","to":"join"},
        {"op":"reverse","kind":"list","name":"edge"}'
    expect 200 '[(.panels | keys), (.lists.edge | .panel, .reversed), (.seams | map_values(.a))]' \
        '[["right","yoke"], "yoke", true, {"join":["edge"]}]'
}

test_a_cascade_takes_lists_out_of_their_seams() {
    facing_panels
    put_list hem '{"panel":"left","edges":[3]}'
    put "$SEAM" '{"a":["hem","fine"],"b":"coarse","flip":true,"notches":[[0.5,0.4]]}'
    edit '{"op":"delete","kind":"list","name":"hem","cascade":true}'
    expect 200 '.seams.side | [.a, .notches]' '[["fine"], null]'
    edit '{"op":"delete","kind":"panel","name":"left","cascade":true}'
    expect 200 '[.panels, .lists, .seams] | map(keys)' '[["right"], ["coarse"], []]'
    post "$SESSION/undo" '{}'
    expect 200 .seams.side.a '["fine"]'
}

test_the_body_is_set_and_deleted() {
    grid_session
    edit "{\"op\":\"put\",\"kind\":\"body\",\"value\":$(panel)}"
    expect 200 .body.mesh "\"$MESH_ID\""
    edit '{"op":"delete","kind":"body"}'
    expect 200 .body null
}
