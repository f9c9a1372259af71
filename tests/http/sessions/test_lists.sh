# shellcheck shell=bash
# Gathering edges into lists, and setting whole lists.

# gathered OUTCOME EDGES
gathered() { expect 200 '[.outcome, [.list.edges[].id]]' "[\"$1\", $2]"; }

test_gather_by_ray() {
    grid_session
    post "$LIST/gather" "$(down 1.5 0.1)"
    expect 200 '[.added, .outcome, .cursor.point, .revision, .list]' '[true, "started", [1.5,0,0], 2,
        {panel:"main", loop:0, first_edge:1, count:1, reversed:false, start_t:0, end_t:1, closed:false,
         length:1, edges:[{id:1, v1:1, v2:2, triangle:2}], points:[[1,0,0],[2,0,0]]}]'
    post "$LIST/gather" "$(down 2.5 -0.1 '"max_distance":0.5')"
    gathered appended '[1,2]'
    post "$LIST/gather" "$(pointer 0.1 0.01 '"max_pixels":8')"
    gathered prepended '[0,1,2]'
    get "$LIST"
    edges_are '[0,1,2]'
}

test_picks_that_add_nothing() {
    local summary='[.added, .outcome, .revision, .list.count]'
    grid_session
    post "$LIST/gather" "$(down 50 50)"
    expect 200 "$summary" '[false, "no_boundary", 1, null]'
    gather 0 0
    expect 200 "$summary + [.cursor]" '[false, "already_gathered", 2, 1, null]'
    gather 8
    expect 200 "$summary" '[false, "not_adjacent", 2, 1]'
    post "$LIST/gather" "$(down 50 50)"
    expect 200 "$summary" '[false, "no_boundary", 2, 1]'
}

test_gather_against_the_loop() {
    grid_session
    post "$LIST/gather" '{"edge":2,"reverse":true}'
    gather 1
    expect 200 '[.outcome, (.list.edges[] | [.v1, .v2])]' '["appended", [3,2], [2,1]]'
}

test_fill_from_the_nearer_end() {
    grid_session
    gather 1
    post "$LIST/gather" '{"edge":4,"fill":true}'
    gathered appended '[1,2,3,4]'
    post "$LIST/gather" '{"point":[0,1.5,0],"fill":true}'
    gathered prepended '[12,13,0,1,2,3,4]'
}

test_several_picks_are_one_change() {
    grid_session
    post "$LIST/gather" '{"picks":[{"edge":1}, {"point":[2.5,0,0]}, {"edge":9}]}'
    expect 200 '[.added, .outcomes, .outcome, .revision, .list.count]' \
        '[true, ["started", "appended", "not_adjacent"], "not_adjacent", 2, 2]'
    post "$LIST/gather" '{"picks":[{"edge":3}, {"edge":14}]}'
    invalid /picks/1/edge
    post "$LIST/gather" "{\"picks\":[$(printf '{"edge":3},%.0s' {1..1000}){\"edge\":3}]}"
    refused 413 too_large
    get "$LIST"
    edges_are '[1,2]'
}

test_picks_share_the_settings_beside_them() {
    grid_session
    post "$LIST/gather" '{"panel":"main","fill":true,"max_distance":0.5,"picks":[
        {"edge":0}, {"point":[2,1.5,0]}, {"point":[2.5,0,0]}, {"edge":5,"fill":false}]}'
    expect 200 '[.outcomes, .list.count]' '[["started", "no_boundary", "appended", "not_adjacent"], 3]'
}

test_a_list_stays_on_its_panel() {
    upload_grid
    new_session "{\"panels\":{\"front\":$(panel),\"back\":$(panel)}}"
    LIST=$SESSION/lists/hem
    post "$LIST/gather" '{"edge":0}'
    invalid /panel
    post "$LIST/gather" '{"panel":"front","edge":0}'
    post "$LIST/gather" '{"panel":"back","edge":1,"fill":true}'
    gathered not_adjacent '[0]'
}

test_concurrent_picks_lose_nothing() {
    local clients=() client
    grid_session
    for client in 1 2 3 4; do
        CLIENT=$client LIST=$SESSION/lists/$client gather 0 1 2 3 4 &
        clients+=($!)
    done
    for client in "${clients[@]}"; do
        wait "$client"
    done
    get "$SESSION"
    expect 200 '[.revision, [.lists[].count]]' '[21, [5,5,5,5]]'
}

test_put_edges_in_any_order() {
    grid_session
    put "$LIST" '{"panel":"main","edges":[1,13,0,2]}'
    edges_are '[13,0,1,2]'
    put "$LIST" '{"edges":[1,13,0],"reverse":true}'
    edges_are '[1,0,13]'
    put "$LIST" '{"edges":[0,2]}'
    refused 422 not_contiguous
    put "$LIST" '{"edges":[14]}'
    invalid
    get "$LIST"
    edges_are '[1,0,13]'
}

test_put_from_place_to_place() {
    grid_session
    put "$LIST" '{"from":{"vertex":3},"to":{"vertex":1}}'
    edges_are '[2,1]'
    put "$LIST" '{"from":{"vertex":3},"to":{"vertex":1},"via":{"vertex":19}}'
    edges_are '[3,4,5,6,7,8,9,10,11,12,13,0]'
    put "$LIST" "{\"from\":{\"edge\":0,\"t\":0.25},\"to\":$(down 2.5 0.1)}"
    expect 200 '[.start_t, .end_t, .length, .points]' \
        '[0.25, 0.5, 2.25, [[0.25,0,0], [1,0,0], [2,0,0], [2.5,0,0]]]'
    gather 3
    expect 200 '.list | [.start_t, .end_t, .length]' '[0.25, 1, 3.75]'
}

test_put_a_side_or_a_loop() {
    grid_session
    put "$LIST" '{"side_at":{"point":[4.1,1.5,0]}}'
    edges_are '[4,5,6]'
    put "$LIST" '{"side_at":{"vertex":0},"corner_angle":45}'
    edges_are '[0,1,2,3]'
    put "$LIST" '{"loop_from":{"vertex":4},"reverse":true}'
    expect 200 '[.first_edge, .count, .closed, .length]' '[3, 14, true, 14]'
    put "$LIST" '{"loop_from":{"edge":1,"t":0.5}}'
    expect 200 '[.edges[0].id, .edges[-1].id, .count, .closed, .length]' '[1, 1, 15, true, 14]'
}

test_a_new_session_takes_lists_by_places() {
    grid_session
    get "$SESSION"
    post /v1/sessions '{"mesh":"'"$(field .panels.main.mesh)"'","lists":{
        "side":{"side_at":{"vertex":1},"corner_span":2},
        "round":{"side_at":{"vertex":1},"corner_span":7},
        "part":{"from":{"vertex":1},"to":{"vertex":3}}}}'
    expect 201 '.lists | [.side.count, .round.count, .part.count]' '[4, 14, 2]'
    put "$LIST" '{"side_at":{"vertex":1},"corner_span":-1}'
    refused 422 invalid_field
}

test_bad_places() {
    grid_session
    put "$LIST" '{"side_at":{"vertex":6}}'
    invalid
    put "$LIST" '{"loop_from":{"edge":0,"t":1.5}}'
    invalid
    put "$LIST" '{"side_at":{"point":[50,50,0],"max_distance":1}}'
    invalid
    put "$LIST" '{"from":{"vertex":0}}'
    invalid /to
    put "$LIST" '{"panel":"sleeve","edges":[0]}'
    invalid /panel
    upload_layers
    put "$SESSION/panels/main" "$(panel)"
    put "$LIST" '{"from":{"vertex":0},"to":{"vertex":3}}'
    refused 422 not_contiguous
}

test_copy_reverse_and_delete() {
    local original
    grid_session
    put "$LIST" '{"from":{"edge":0,"t":0.25},"to":{"edge":2,"t":0.5}}'
    original=$ANSWER
    put "$SESSION/lists/copy" "@$original"
    expect 200 . "$(<"$original")"
    request POST "$LIST/reverse"
    expect 200 '[.reversed, .start_t, .end_t, [.edges[].id]]' '[true, 0.5, 0.75, [2,1,0]]'
    delete "$LIST"
    expect 204
    get "$LIST"
    refused 404 not_found
    delete "$LIST"
    refused 404 not_found
    request POST "$LIST/reverse"
    refused 404 not_found
}

test_expand_none_leaves_out_edges_and_points() {
    local list='{panel:"main", loop:0, first_edge:0, count:2, reversed:false, start_t:0, end_t:1,
        closed:false, length:2}'
    grid_session
    post "$LIST/gather?expand=none" '{"picks":[{"edge":0},{"edge":1}]}'
    expect 200 .list "$list"
    put "$LIST?expand=none" '{"edges":[0,1]}'
    expect 200 . "$list"
    put "$LIST?expand=nothing" '{"edges":[5]}'
    invalid
    post "$LIST/gather?expand=nothing" '{"edge":2}'
    invalid
    get "$LIST"
    edges_are '[0,1]'
}
