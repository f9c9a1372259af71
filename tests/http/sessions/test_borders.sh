# shellcheck shell=bash
# Picking the border that the user sees, and choosing among borders that coincide.

# two_panels TRANSFORM: a session with the 4 by 3 grid as "body", and again as "other".
two_panels() {
    upload_grid 4 3
    new_session "{\"panels\":{\"body\":$(panel),\"other\":$(panel "$1")}}"
    LIST=$SESSION/lists/hem
}

# Two squares of one mesh, which touch along x = 1. The left one has triangles 0 and 1.
touching_squares() {
    upload '{"vertices":[0,0,0, 1,0,0, 1,1,0, 0,1,0, 1,0,0, 2,0,0, 2,1,0, 1,1,0],
        "triangles":[0,1,2, 0,2,3, 4,5,6, 4,6,7]}' '?weld=none'
}

test_a_pocket_is_picked_from_either_side_of_its_edge() {
    local height
    for height in 0 0.001; do
        two_panels "{\"position\":[1,1,$height],\"scale\":[0.25,0.25,1]}"
        post "$SESSION/pick" "$(pointer 0.19 0.28 '"max_pixels":8')"
        expect 200 '[.panel, .on_boundary, .hit]' '["other", true, null]'
        post "$SESSION/pick" "$(pointer 0.21 0.28 '"max_pixels":8')"
        expect 200 '[.panel, .on_boundary, .hit != null]' '["other", true, true]'
    done
}

test_another_panel_hides_a_border() {
    local hidden
    two_panels '{"position":[1,1,-0.001],"scale":[0.25,0.25,1]}'
    hidden=$(pointer 0.21 0.28 '"max_pixels":8')
    post "$SESSION/pick" "$hidden"
    expect 200 '[.panel, .on_boundary]' '["body", false]'
    post "$SESSION/pick" "$(pointer 0.21 0.28 '"max_pixels":8,"panel":"other"')"
    expect 200 '[.panel, .on_boundary]' '["other", false]'
    put "$LIST" "{\"panel\":\"other\",\"side_at\":$hidden}"
    invalid /side_at
}

test_both_limits_hold() {
    grid_session
    post "$SESSION/pick" "$(pointer 0.3 0.02 '"max_pixels":20,"max_distance":0.11')"
    expect 200 .on_boundary true
    post "$SESSION/pick" "$(pointer 0.3 0.02 '"max_pixels":20,"max_distance":0.09')"
    expect 200 .on_boundary false
}

test_a_snap_takes_the_piece_under_the_pointer() {
    local request
    touching_squares
    for request in "$(down 0.95 0.5)" "$(pointer 0.19 0.1 '"max_pixels":8')" '{"point":[0.95,0.5,0]}'; do
        post "$MESH/snap" "$request"
        expect 200 .snap.edge.triangle 0
    done
    for request in "$(down 1.05 0.5)" "$(pointer 0.21 0.1 '"max_pixels":8')" '{"point":[1.05,0.5,0]}'; do
        post "$MESH/snap" "$request"
        expect 200 .snap.edge.triangle 3
    done
}

test_a_drag_keeps_to_its_loop_within_a_mesh() {
    touching_squares
    new_session "$(panel)"
    post "$SESSION/lists/hem/gather" "$(down 1.5 0.05)"
    post "$SESSION/lists/hem/gather" "$(pointer 0.194 0.1 '"max_pixels":8')"
    expect 200 '[.outcome, .cursor.snap.edge.triangle]' '["prepended", 3]'
}

test_a_drag_keeps_to_its_loop_across_panels() {
    two_panels '{"scale":[-1,1,1]}'
    post "$LIST/gather" "$(pointer -0.006 0.1 '"max_pixels":8')"
    post "$LIST/gather" "$(pointer 0.006 0.3 '"max_pixels":8')"
    expect 200 '[.list.panel, .list.count, .cursor.panel, .cursor.hit]' '["other", 2, "other", null]'
    post "$LIST/gather" "$(down 0.03 2.5)"
    expect 200 '[.list.count, .cursor.panel]' '[3, "other"]'
}
