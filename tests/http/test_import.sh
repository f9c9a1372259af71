# shellcheck shell=bash
# Importing patterns and many-piece meshes, units, and marks.

# design WIDTH: a front and a back, stitched into a tube.
design() {
    jq --null-input --argjson width "$1" '
        def panel($z): {translation: [0, 0, $z], rotation: [0, 0, 0],
                        vertices: [[0, 0], [$width, 0], [$width, 10], [0, 10]],
                        edges: [range(4) | {endpoints: [., (. + 1) % 4]}]};
        {properties: {units_in_meter: 100},
         pattern: {panels: {front: panel($width), back: panel(-$width)},
                   stitches: [[{panel: "front", edge: 1}, {panel: "back", edge: 3}],
                              [{panel: "front", edge: 3}, {panel: "back", edge: 1}]]}}'
}

# two_parts [NAME NAME]: two unit squares that share an edge.
two_parts() {
    printf 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 2 1 0\n'
    printf 'g %s\nf 1 2 3 4\ng %s\nf 2 5 6 3\n' "${1:-left}" "${2:-right}"
}

# import FILE [QUERY]
import() { post "$SESSION/import?${2:-}" "$1" "${@:3}"; }

empty_session() {
    start_daemon
    new_session '{}'
}

test_a_mesh_is_split_and_taken_as_it_is() {
    empty_session
    import "$(two_parts)" 'spacing=1&keep=true'
    expect 200 '[.format, .session.unit, .warnings[].code]' '["obj", null, "ignored_options"]'
    expect 200 '[.pieces[].panels[]]' '["left", "right"]'
    get "/v1/meshes/$(field '.pieces[1].mesh')"
    expect 200 '[.bounds.min, .kept, has("marks")]' '[[1, 0, 0], true, false]'
}

test_marks_outlive_a_restart_and_choose_the_corners() {
    needs_own_daemon
    local mesh marks
    empty_session
    # The bottom edge turns by only 11 degrees at its middle, which a design marks as a corner.
    import "$(design 20 | jq '.pattern |= {stitches: [], panels: {front: (.panels.front
        | .vertices = [[0, 0], [10, -1], [20, 0], [20, 10], [0, 10]]
        | .edges = [range(5) | {endpoints: [., (. + 1) % 5]}])}}')"
    mesh=/v1/meshes/$(field '.pieces[0].mesh')
    get "$mesh"
    marks=$(field .marks)
    stop_daemon
    start_daemon
    get "$mesh"
    expect 200 .marks "$marks"
    get "$mesh/boundary"
    expect 200 '.loops[0].corners | sort' "$marks.corners | sort"
    expect 200 '.loops[0].corners | length' 5
    get "$mesh/boundary?corner_angle=30"
    expect 200 '.loops[0].corners | length' 4
    put "$SESSION/lists/hem" '{"side_at":{"point":[5,-0.5,20]}}'
    expect 200 '.length | round' 10
    put "$SESSION/lists/hem" '{"side_at":{"point":[5,-0.5,20]},"corner_angle":30}'
    expect 200 '.length | round' 20
}

test_a_design_brings_its_seams_once() {
    empty_session
    import "$(design 20)"
    expect 200 '.session.seams | map_values([.a, .b])' '{"stitch 1": [["stitch 1 a"], ["stitch 1 b"]],
        "stitch 2": [["stitch 2 a"], ["stitch 2 b"]]}'
    import "$(design 30)" replace=true
    expect 200 '.session | [(.seams, .lists | length), .panels.front.transform[14]]' '[2, 4, 30]'
    post "$SESSION/sew" ''
    expect 201 '.mesh.topology | [.components, .boundary_loops]' '[1, 2]'

    get "$SESSION"
    put "$SESSION/seams/mine" "$(field '.seams["stitch 1"]')"
    delete "$SESSION/seams/stitch%201"
    import "$(design 24)" replace=true
    expect 200 '[(.session.seams | keys), .warnings[].code]' '[["mine", "stitch 2"], "already_sewn"]'
    import "$(design 24)"
    expect 200 '.session.seams | length' 4
}

test_panels_are_counted_before_meshes_are_stored() {
    needs_own_daemon
    start_daemon
    upload_grid
    new_session "$(field '{panels: ([{key: range(255) | tostring, value: {mesh: .id}}] | from_entries)}')"
    import "$(two_parts)" keep=true
    refused 413 too_large
    get /v1/meshes
    expect 200 '.meshes | length' 1
}

test_a_token_imports_only_into_its_own_session_and_only_if_it_may_upload() {
    local key=0123456789abcdef0123456789abcdef other viewer uploader
    echo "north $key" >"$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys"
    post /v1/sessions '{}' --header "Authorization: Bearer $key"
    other=$(header Location) viewer=(--header "Authorization: Bearer $(field .token)")
    post /v1/sessions '{"can_upload":true}' --header "Authorization: Bearer $key"
    SESSION=$(header Location) uploader=(--header "Authorization: Bearer $(field .token)")
    post "$other/import" "$(two_parts)" "${viewer[@]}"
    refused 403 forbidden
    post "$other/import" "$(two_parts)" "${uploader[@]}"
    refused 404 not_found
    import "$(two_parts)" '' "${uploader[@]}"
    expect 200
    get "/v1/meshes/$(field '.pieces[0].mesh')" "${uploader[@]}"
    expect 200
}
