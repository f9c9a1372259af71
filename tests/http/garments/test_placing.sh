# shellcheck shell=bash
# Placing panels on the body, and folding a flat layout.

# A mirrored panel "p" at twice its size, and the mannequin.
panel_and_mannequin() {
    upload_grid 4 3
    new_session "{\"panels\":{\"p\":$(panel '{"scale":[-2,2,2]}')}}"
    upload "@$ROOT/api/examples/mannequin.glb"
    put "$SESSION/body" "{\"mesh\":\"$MESH_ID\"}"
    expect 200
}

test_a_panel_is_set_on_the_body() {
    local rounded='.transform | map(round + 0)'
    panel_and_mannequin
    put "$SESSION/panels/p" '{"on_body":{"ray":{"origin":[0,120,-99],"direction":[0,0,1]}}}'
    expect 200 "$rounded | [.[:12] == [2,0,0,0, 0,2,0,0, 0,0,-2,0], .[12:14], .[14] < -10]" \
        '[true, [-4,117], true]'
    put "$SESSION/panels/p" '{"on_body":{"point":[0,120,14],"gap":50,"turn":90,"up":[0,-1,0]}}'
    expect 200 "$rounded | [.[4:7] == [2,0,0], .[14] > 60]" '[true, true]'
}

test_bad_placements() {
    local request
    panel_and_mannequin
    for request in '{}' '3' '{"point":[0,0,0],"gap":-1}' '{"point":[0,0,0],"turn":400}' \
        '{"point":[0,0,0],"follow_seams":1}' '{"point":[0,0,0],"up":[0,0,0]}' '{"point":[1e300,0,0]}' \
        '{"point":[0,0,0]}, "transform":{}' '{"ray":{"origin":[0,0,99],"direction":[0,0,1]}}'; do
        put "$SESSION/panels/p" "{\"on_body\":$request}"
        expect 422
    done
    expect 422 '.detail | contains("misses the body")' true
    grid_session
    put "$SESSION/panels/new" "{\"mesh\":\"$MESH_ID\", \"on_body\":{\"point\":[0,0,0]}}"
    expect 422 '.detail | contains("needs a body")' true
}

test_folding_moves_panels_only_when_applied() {
    local facings='[.panels[].transform[10]] | sort'
    seamed_panels
    post "$SESSION/fold" ''
    expect 200 "[.folded, ($facings)]" '[true, [-1,1]]'
    get "$SESSION"
    expect 200 "$facings" '[1,1]'
    post "$SESSION/fold" '{"apply":true}'
    expect 200 .folded true
    post "$SESSION/fold" ''
    expect 200 "[.folded, ($facings)]" '[false, [-1,1]]'
    post "$SESSION/undo" ''
    expect 200 "$facings" '[1,1]'
    post "$SESSION/fold" '{"apply":1}'
    expect 422 .code '"invalid_field"'
}

test_the_example_dresses_the_mannequin() {
    local printed=$SCRATCH/printed
    no_proxy='*' "$ROOT/api/examples/dress-t-shirt.sh" "$URL" "$SCRATCH/shirt.glb" 5 >"$printed"
    same "$(sed -n '/^warning/p' "$printed")" ''
    get "/v1/meshes/$(sed -n 's/^mesh: //p' "$printed")"
    # It hangs from the shoulders, and the arms hold its sleeves out.
    expect 200 '[.topology.boundary_loops, (.bounds | .max[1] > 143, .min[0] < -33, .max[0] > 33)]' \
        '[4, true, true, true]'

    SESSION=/v1/sessions/$(sed -n 's/^session: //p' "$printed")
    get "$SESSION/placing"
    expect 200 .warnings '[]'
    # Before the left arm, which is the wrong one for this sleeve.
    put "$SESSION/panels/SLEEVE" '{"on_body":{"point":[28,128,9]}}'
    expect 200 '.transform[10] > 0.9' true
    put "$SESSION/panels/SLEEVE" '{"on_body":{"point":[28,128,9], "follow_seams":true}}'
    expect 200 '.transform[8:11] | map(. * 10 | round + 0)' '[7,7,0]'
    get "$SESSION/placing"
    expect 200 '[.warnings[] | [.code, .seam]]' \
        '[["crosses_body","right_back_cap"], ["crosses_body","right_front_cap"]]'
    put "$SESSION/panels/SLEEVE" '{"placed":false}'
    get "$SESSION/placing"
    expect 200 .warnings '[]'
}
