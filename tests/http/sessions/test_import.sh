# shellcheck shell=bash
# Importing patterns and many-piece meshes, units, and marks.

# svg SHAPES: a drawing in centimetres.
svg() {
    echo "<svg xmlns='http://www.w3.org/2000/svg' width='90cm' height='90cm' viewBox='0 0 90 90'>$1</svg>"
}

# rectangle NAME WIDTH [X]
rectangle() { echo "<rect id='$1' x='${3:-0}' width='$2' height='10'/>"; }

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

test_a_pattern_is_one_undo_step_with_its_unit() {
    empty_session
    import "$(svg "$(rectangle yoke 20)$(rectangle cuff 8 30)")"
    expect 200 '[.format, .sizes, .size, .warnings]' '["svg", [], null, []]'
    expect 200 '[.pieces[] | [.name, .panels]] | sort' '[["cuff", ["cuff"]], ["yoke", ["yoke"]]]'
    expect 200 '.session | [.unit, .revision]' '["cm", 2]'
    same "$(header ETag)" '"2"'
    post "$SESSION/undo" ''
    expect 200 '[.unit, .panels]' '[null, {}]'
    post "$SESSION/redo" ''
    expect 200 '[.unit, (.panels | keys)]' '["cm", ["cuff", "yoke"]]'
    post /v1/sessions "$(field .)"
    expect 201 .unit '"cm"'
}

test_pieces_are_converted_to_the_unit_of_the_session() {
    start_daemon
    post /v1/sessions '{"unit":"yard"}'
    invalid /unit
    new_session '{"unit":"mm"}'
    import "$(svg "$(rectangle yoke 20)")"
    expect 200 .session.unit '"mm"'
    get "/v1/meshes/$(field '.pieces[0].mesh')"
    expect 200 '[(.area | round), .triangle_count < 400, .format, .kept]' '[20000, true, "pattern", false]'
    import "$(two_parts)" unit=cm
    get "/v1/meshes/$(field '.pieces[1].mesh')"
    expect 200 .bounds '{min: [10, 0, 0], max: [20, 10, 0]}'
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

test_a_second_import_gets_numbers_the_same_mesh_and_its_own_place() {
    empty_session
    import "$(svg "$(rectangle yoke 20)")"
    import "$(svg "$(rectangle yoke 20)")"
    expect 200 '.pieces[0].panels' '["yoke 2"]'
    expect 200 '[.session.panels[].mesh] | unique | length' 1
    expect 200 '.session.panels | .["yoke 2"].transform[12] - .yoke.transform[12]' 25
}

test_names_are_made_valid() {
    empty_session
    import "$(two_parts .. "$(printf 'é%.0s' {1..100})")"
    expect 200 '[.pieces[].panels[]]' '["piece", "é" * 58]'
    import "$(svg "$(rectangle ' a&#10;b&#133; ' 20)")"
    expect 200 '.pieces[0].panels' '["a b"]'
}

test_replacing_keeps_transforms_and_carries_lists() {
    empty_session
    import "$(svg "$(rectangle yoke 20)")"
    put "$SESSION/panels/yoke" '{"transform":{"position":[0,0,7]}}'
    put "$SESSION/lists/hem" '{"side_at":{"point":[10,99,7]}}'
    expect 200 .length 20
    import "$(svg "$(rectangle yoke 24)")" replace=true
    expect 200 '.session | [(.panels | keys), .panels.yoke.transform[14], .lists.hem.length]' \
        '[["yoke"], 7, 24]'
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

test_a_refused_import_stores_nothing() {
    local query file before
    empty_session
    file=$(svg "$(rectangle yoke 20)")
    get '/v1/meshes?limit=1000'
    before=$(field '.meshes | length')
    for query in format=pdf unit=yard spacing=0 spacing=x outline=fold replace=1 keep=no expand=more; do
        import "$file" "$query"
        invalid
        contains "$(field .detail)" "${query%=*}"
    done
    import "<svg xmlns='http://www.w3.org/2000/svg'>$(rectangle yoke 20)</svg>"
    invalid
    contains "$(field .detail)" unit=
    import "$(svg "$(rectangle yoke 20)<path id='bow' d='M30 0l20 20v-20l-20 30z'/>")" keep=true
    refused 422 invalid_pattern
    import "$file" spacing=0.00001
    refused 413 too_large
    import "$file" '' --header 'If-Match: "9"'
    refused 412 revision_mismatch
    import 'a letter'
    refused 415 unknown_format
    post /v1/sessions/none/import "$file"
    refused 404 not_found
    get "$SESSION"
    expect 200 '[.revision, .unit]' '[1, null]'
    get '/v1/meshes?limit=1000'
    expect 200 '.meshes | length' "$before"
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

# At this spacing, meshing would fail on the limit on triangles.
test_panels_are_counted_before_pieces_are_meshed() {
    local shapes='' i
    empty_session
    for i in {0..256}; do shapes+=$(rectangle "strip$i" 20 $((30 * i))); done
    import "$(svg "$shapes")" spacing=0.01
    refused 413 too_large
    contains "$(field .detail)" '257 pieces'
    import "$(sed 's/Quantity: 1,1/Quantity: 255/' "$ROOT/api/examples/t-shirt.dxf")" spacing=0.01
    refused 413 too_large
    contains "$(field .detail)" 'piece "SLEEVE": its quantity'
}

test_forms_and_gzip_give_the_same_mesh() {
    local mesh
    empty_session
    svg "$(rectangle yoke 20)" >"$SCRATCH/yoke.svg"
    gzip --keep "$SCRATCH/yoke.svg"
    request POST "$SESSION/import" --form "file=@$SCRATCH/yoke.svg"
    expect 200
    mesh=$(field '.pieces[0].mesh')
    import "@$SCRATCH/yoke.svg.gz" '' --header 'Content-Encoding: gzip'
    expect 200 '.pieces[0].mesh' "\"$mesh\""
}

test_an_upload_of_a_pattern_names_this_route() {
    local file
    start_daemon
    for file in "$(svg "$(rectangle yoke 20)")" "$(design 20)" $'0\nSECTION\n2\nENTITIES\n0\nENDSEC\n0\nEOF\n'; do
        post /v1/meshes "$file"
        refused 415 unknown_format
        contains "$(field .detail)" '/v1/sessions/{id}/import'
    done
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

test_a_misspelt_key_is_refused_and_other_keys_are_ignored() {
    local key
    new_session '{}'
    for key in units:unit Size:size spacng:spacing repalce:replace keap:keep; do
        import "$(two_parts)" "format=obj&${key%:*}=1"
        expect 422 .detail "\"the query has \\\"${key%:*}\\\"; did you mean \\\"${key#*:}\\\"?\""
    done
    import "$(two_parts)" '_=17&cache&&format=obj'
    expect 200
}

test_a_missing_unit_has_a_pointer() {
    new_session '{}'
    import "<svg xmlns='http://www.w3.org/2000/svg'>$(rectangle yoke 20)</svg>"
    invalid /unit
}
