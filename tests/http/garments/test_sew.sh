# shellcheck shell=bash
# Sewing, and the sewn mesh as an ordinary one.

# The numbers of pieces, of openings and of faulty edges, and the Euler number, of a mesh record.
SHAPE='.topology | [.components, .boundary_loops, .non_manifold_edges + .inconsistent_edges, .euler]'

# sew [BODY]: sets $SEWN to the mesh's path. A daemon that is in use may know the mesh already.
sew() {
    post "$SESSION/sew" "${1-}"
    [[ $STATUS == 20[01] ]] || fail_on_answer "sewing failed"
    SEWN=$(header Location)
    same "$SEWN" "/v1/meshes/$(field .mesh.id)"
}

# expect_sewn FILTER WANTED
expect_sewn() { expect "$STATUS" "$@"; }

test_weld() {
    seamed_panels
    sew
    expect_sewn '[.maps, (.mesh | .format, .weld, .vertex_count, .area)]' '[null, "sewn", "none", 22, 27]'
    expect_sewn ".mesh | $SHAPE" '[1, 1, 0, 1]'
    expect_sewn '[.mesh.parts[] | [.name, .triangle_count]]' '[["left",24], ["right",4]]'
    get "$SESSION"
    expect 200 .revision 4
    get "$SEWN/export"
    expect 200 '[.vertices[] | select(.[0] == 4.5)] | sort' '[range(4) | [4.5,.,0]]'
    expect 200 '[(.corner_uv[:72] | unique), (.corner_uv[72:] | flatten | min)]' '[[[0,0]], 0.5]'
}

test_maps_keep_the_rest_shape() {
    # shellcheck disable=SC2016 # $s is jq's
    local heron='(add / 2) as $s | $s * ($s - .[0]) * ($s - .[1]) * ($s - .[2]) | sqrt'
    seamed_panels
    sew '{"maps":true}'
    expect_sewn '.maps.vertices | map_values(length)' '{left:20, right:4}'
    expect_sewn '.maps.vertices | [.left[4,19]] == [.right[0,3]]' true
    expect_sewn '.maps.source_triangles | [.[:24], (.[24:] | sort)]' '[[range(24)], [0,1,1,1]]'
    expect_sewn "[.maps.rest_lengths[] | $heron] | add" 24
}

test_bridge() {
    seamed_panels
    sew '{"method":"bridge","maps":true}'
    expect_sewn ".mesh | $SHAPE" '[1, 1, 0, 1]'
    expect_sewn '[.mesh.area, [.mesh.parts[].name]]' '[27, ["left", "right", "side"]]'
    expect_sewn '.maps.source_triangles[.mesh.parts[2].first_triangle:] | unique' '[null]'
    post "$SEWN/raycast" "$(down 4.25 1.4)"
    expect 200 '.hit | [.front_face, .uv]' '[true, [0,0]]'
}

test_the_answer_has_its_seams_warnings() {
    local details wanted='[["length_mismatch", "side"], ["twisted", "side"]]'
    start_daemon
    seamed_panels
    sew
    expect_sewn .warnings '[]'
    put_list fine '{"panel":"left","edges":[4,5]}'
    put "$SEAM" '{"a":"fine","b":"coarse"}'
    details=$(field '[.warnings[].detail]')
    sew
    expect 201 '[.warnings[] | [.code, .seam]]' "$wanted"
    sew
    expect 200 '[.warnings[] | [.code, .seam]]' "$wanted"
    expect 200 '[.warnings[].detail]' "$details"
    sew '{"seams":[]}'
    expect_sewn .warnings '[]'
}

# The seam joins two edges that lie on one line, so a strip has no area and a weld folds the panel.
test_flat_triangles_are_reported() {
    upload '{"vertices":[0,0,0, 1,0,0, 2,0,0, 1,1,0], "triangles":[0,1,3, 1,2,3]}'
    new_session
    put_list one '{"edges":[0]}'
    put_list other '{"edges":[1]}'
    put "$SESSION/seams/main" '{"a":"one","b":"other","flip":true}'
    sew '{"method":"bridge"}'
    expect_sewn '[.warnings[] | [.code, .seam]]' '[["flat_triangles", "main"]]'
    sew
    expect_sewn '[.warnings[] | [.code, .seam]]' '[["flat_triangles", null]]'
}

test_only_the_named_seams_are_sewn() {
    seamed_panels
    put_list far_left '{"panel":"left","edges":[11,12,13]}'
    put_list far_right '{"panel":"right","edges":[1]}'
    put "$SESSION/seams/back" '{"a":"far_left","b":"far_right","flip":true}'
    sew
    expect_sewn ".mesh | $SHAPE" '[1, 2, 0, 0]'
    sew '{"seams":["side"]}'
    expect_sewn ".mesh | $SHAPE" '[1, 1, 0, 1]'
    sew '{"seams":[]}'
    expect_sewn ".mesh | $SHAPE" '[2, 2, 0, 2]'
}

test_bad_sew_requests() {
    seamed_panels
    post "$SESSION/sew" '{"method":"glue"}'
    invalid /method
    post "$SESSION/sew" '{"seams":["side","absent"]}'
    invalid /seams/1
    post "$SESSION/sew" '{"map":true}'
    invalid /map
    post "$SESSION/sew" '{'
    refused 400 malformed_json
    delete "$SESSION"
    request POST "$SESSION/sew"
    refused 404 not_found
}

test_a_refused_sew_changes_nothing() {
    start_daemon --max-triangles 27
    seamed_panels
    request POST "$SESSION/sew"
    refused 413 too_large
    put "$SESSION/seams/again" '{"a":"fine","b":"coarse","flip":true}'
    request POST "$SESSION/sew"
    refused 409 overlapping_seams
    contains "$(field .detail)" again
    get "$SESSION"
    expect 200 .revision 5
    get /v1/meshes
    expect 200 '[.meshes[] | select(.format == "sewn")]' '[]'
}

# Vertices 1 and 2 lie at one place and are not welded, so the edge between them has no length.
test_what_cannot_be_sewn_names_its_seam() {
    upload '{"vertices":[0,0,0, 4,0,0, 4,0,0, 0,3,0], "triangles":[0,1,3, 1,2,3]}' '?weld=none'
    new_session
    put_list one '{"edges":[0]}'
    put_list other '{"edges":[3]}'
    put "$SESSION/seams/pinch" '{"a":"one","b":"other","flip":true}'
    put_list one '{"edges":[1]}'
    request POST "$SESSION/sew"
    refused 422 cannot_sew
    contains "$(field .detail)" pinch
}

test_a_sewn_mesh_survives_a_kill_and_is_known() {
    local record exported
    start_daemon
    seamed_panels
    sew
    expect 201
    record=$(field .mesh)
    get "$SEWN/export"
    exported=$ANSWER
    kill_daemon
    start_daemon
    get "$SEWN"
    expect 200 . "$record"
    get "$SEWN/export"
    cmp "$exported" "$ANSWER"
    post "$SEWN/raycast" "$(down 9 3)"
    expect 200 '.hit | [.distance, .uv]' '[5, [1,1]]'
    sew
    expect 200 .mesh "$record"
}

test_a_sewn_mesh_is_a_panel() {
    seamed_panels
    sew
    new_session "$(field '{mesh: .mesh.id}')"
    put_list left '{"side_at":{"point":[0,1.5,0]}}'
    put_list right '{"side_at":{"point":[9,1.5,0]}}'
    put "$SESSION/seams/tube" '{"a":"left","b":"right","flip":true}'
    delete "$SEWN"
    refused 409 in_use
    sew
    expect_sewn ".mesh | $SHAPE" '[1, 2, 0, 0]'
}

test_the_example_sews_a_top() {
    local printed=$SCRATCH/printed
    no_proxy='*' "$ROOT/api/examples/sew-top.sh" "$URL" "$SCRATCH/top.obj" >"$printed"
    same "$(grep -c ' stitches$' "$printed")" 7
    same "$(sed -n '/warning/p' "$printed")" ''
    get "/v1/meshes/$(sed -n 's/^mesh: //p' "$printed")"
    expect 200 "$SHAPE" '[1, 4, 0, -2]'
    expect 200 '[.parts[].name]' '["front", "left_back", "right_back"]'
    upload "@$SCRATCH/top.obj"
    expect "$STATUS" "[.has_uv, ($SHAPE)]" '[true, [1, 4, 0, -2]]'
}
