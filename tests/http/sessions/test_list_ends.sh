# shellcheck shell=bash
# Exact ends: pulling a snap, keeping off other lists, moving an end, and finding a list again.

# ends_are POINTS [FILTER]: the x and y of both ends of a list, which is the answer by default.
ends_are() { expect 200 "${2:-.} | .points | [first[:2], last[:2]]" "$1"; }

# near X Y: a pick that the pointer makes there, with 100 pixels to a unit.
near() { pointer "$(jq -n "$1 / 5")" "$(jq -n "$2 / 5")" '"max_pixels":20,"pull_pixels":9'; }

# move END X Y [MEMBERS]
move() { post "$LIST/gather" "{\"move\":\"$1\",\"point\":[$2,$3,0]${4:+,$4}}"; }

# The list "taken" runs against the loop along the bottom, from x = 2.7 to 1.5.
partly_listed_hem() {
    grid_session
    put_list taken '{"from":{"point":[2.7,0,0]},"to":{"point":[1.5,0,0]}}'
}

test_a_snap_is_pulled_onto_a_list_end_or_a_corner() {
    partly_listed_hem
    post "$SESSION/pick" "$(near 2.75 -0.15)"
    expect 200 '[.landmark, .point, .snap.edge.id, .snap.t]' '["list_end", [2.7,0,0], 2, 0.7]'
    post "$SESSION/pick" "$(near 0 0.08)"
    expect 200 '[.landmark, .point]' '["corner", [0,0,0]]'
    post "$SESSION/pick" "$(near 0.95 0)"
    expect 200 '[.landmark, .point]' '[null, [0.95,0,0]]'
    put "$LIST" "{\"from\":$(near 2.69 0),\"to\":$(near 3.95 0)}"
    ends_are '[[2.7,0], [4,0]]'
    put "$SESSION/seams/s" '{"a":"hem","b":"taken"}'
    expect 200 '[.warnings[].code]' '["length_mismatch"]'
    post "$SESSION/pick" '{"point":[0,0,0],"pull_pixels":9}'
    invalid /pull_pixels
}

test_a_list_end_wins_over_a_nearer_corner() {
    grid_session
    put_list taken '{"from":{"point":[2,0,0]},"to":{"point":[3.95,0,0]}}'
    post "$SESSION/pick" "$(near 3.99 0)"
    expect 200 .point '[3.95,0,0]'
}

test_two_clicks_near_one_corner_go_the_short_way() {
    grid_session
    put "$LIST" "{\"from\":$(near 3.96 0),\"to\":$(near 4 0.06)}"
    expect 200 .length 0.06
}

test_a_side_can_be_limited_to_its_free_part() {
    partly_listed_hem
    put "$LIST" '{"side_at":{"point":[0.5,0,0]},"free":true}'
    ends_are '[[0,0], [1.5,0]]'
    put "$LIST" '{"side_at":{"point":[2.8,0,0]},"free":true,"reverse":true}'
    ends_are '[[4,0], [2.7,0]]'
    put "$LIST" '{"side_at":{"point":[2,0,0]},"free":true}'
    refused 422 not_contiguous /side_at
    put "$LIST" '{"side_at":{"point":[0.5,0,0]},"free":true,"corner_angle":180}'
    ends_are '[[2.7,0], [1.5,0]]'
    expect 200 .length 12.8
}

test_a_list_between_two_places_can_keep_off_others() {
    partly_listed_hem
    put "$LIST" '{"from":{"point":[1,0,0]},"to":{"point":[3,0,0]},"free":true}'
    ends_are '[[1,0], [1.5,0]]'
    put "$LIST" '{"from":{"point":[1.5,0,0]},"to":{"point":[2.7,0,0]},"free":true}'
    expect 200 .length 12.8
    put "$LIST" '{"from":{"point":[2,0,0]},"to":{"point":[3,0,0]},"free":true}'
    refused 422 not_contiguous /from
}

test_a_drag_goes_forth_and_back() {
    grid_session
    move end 1.25 0
    expect 200 .outcome '"started"'
    move end 4 1.5
    ends_are '[[1.25,0], [4,1.5]]' .list
    move end 2.5 0
    expect 200 '[.outcome, .list.length]' '["moved", 1.25]'
    move end 1.25 0
    expect 200 '[.outcome, .added]' '["already_gathered", false]'
    move end 0 1
    expect 200 '.list | [.reversed, .length]' '[true, 2.25]'
    post "$LIST/gather" '{"move":"start","picks":[{"edge":0,"t":0.5}]}'
    ends_are '[[0.5,0], [0,1]]' .list
    post "$LIST/gather" '{"edge":0,"t":0.5}'
    invalid /t
}

test_a_drag_right_round_closes_its_list() {
    grid_session
    post "$LIST/gather" '{"move":"end","picks":[{"edge":0},{"edge":5},{"edge":9},{"edge":13},{"edge":1}]}'
    expect 200 '.list | [.closed, .length]' '[true, 14]'
    move end 0 1
    expect 200 .list.length 12.5
}

test_a_drag_can_stop_at_other_lists() {
    partly_listed_hem
    move end 2 0 '"free":true'
    expect 200 '[.outcome, .list]' '["not_adjacent", null]'
    move end 1.5 0 '"free":true'
    ends_are '[[1.5,0], [1,0]]' .list
    delete "$LIST"
    post "$LIST/gather" '{"move":"end","free":true,"picks":[{"edge":3},{"edge":0}]}'
    ends_are '[[3.5,0], [2.7,0]]' .list
}

test_a_dry_run_changes_nothing() {
    grid_session
    put "$LIST?dry_run=true" '{"side_at":{"edge":0,"t":0.5}}'
    ends_are '[[0,0], [4,0]]'
    get "$SESSION"
    expect 200 '[.revision, .lists]' '[1, {}]'
}

test_saved_lists_are_found_again_when_edges_have_other_ids() {
    local saved wanted
    partly_listed_hem
    put_list round '{"loop_from":{"point":[4,1.5,0]},"reverse":true}'
    put_list long '{"from":{"point":[0,1,0]},"via":{"point":[2,3,0]},"to":{"point":[1,0,0]}}'
    get "$SESSION?expand=all"
    saved=$(field .) wanted=$(field '[.lists[] | [.length, .reversed, .points[0]]]')
    upload '{"vertices":[4,3,0, 0,3,0, 0,0,0, 4,0,0], "triangles":[0,1,2, 0,2,3]}'
    new_session "$(jq ".panels.main.mesh = \"$MESH_ID\"" <<<"$saved")"
    get "$SESSION?expand=lists"
    expect 200 '[.lists[] | [.length, .reversed, .points[0]]]' "$wanted"
    upload_grid 5 4
    post /v1/sessions "$(jq ".panels.main.mesh = \"$MESH_ID\"" <<<"$saved")"
    invalid /lists/long/through
}
