# shellcheck shell=bash
# A panel's second place, on the table, and the view that sees it there.

import_file() {
    post "$SESSION/import?${2:-}" "$1"
    expect 200
}

# square_obj X Y Z [PLANE]: a square of side 2 from that corner, in the plane xy or xz.
square_obj() {
    local x=$1 y=$2 z=$3
    if [[ ${4:-xy} == xy ]]; then
        printf 'v %s %s %s\n' "$x" "$y" "$z" $((x + 2)) "$y" "$z" $((x + 2)) $((y + 2)) "$z" "$x" $((y + 2)) "$z"
    else
        printf 'v %s %s %s\n' "$x" "$y" "$z" $((x + 2)) "$y" "$z" $((x + 2)) "$y" $((z - 2)) "$x" "$y" $((z - 2))
    fi
    echo 'f -4 -3 -2 -1'
}

# Each panel's outline lies in z = 0, and no two of their boxes overlap.
expect_side_by_side() {
    get "$SESSION"
    post "$SESSION/edit?view=table&expand=lists" "$(field '{changes: [.panels | keys[] |
        {op: "put", kind: "list", name: "outline \(.)", value: {panel: ., loop_from: {edge: 0, t: 0}}}]}')"
    # shellcheck disable=SC2016 # jq's variables
    expect 200 '[.lists | to_entries[] | select(.key | startswith("outline")) | .value.points | transpose | map([min, max])] |
        [(map(.[2][] | fabs) | max), ([combinations(2) | . as [$a, $b] |
            select(all(0, 1; $a[.][0] < $b[.][1] - 1e-9 and $b[.][0] < $a[.][1] - 1e-9))] | length) - length]' '[0, 0]'
    post "$SESSION/undo" '{}'
}

test_picks_and_lists_see_the_table_or_the_world() {
    upload_grid 4 3
    new_session "{\"panels\":{\"p\":{\"mesh\":\"$MESH_ID\",\"transform\":{\"position\":[0,0,-9]},\"table\":{\"position\":[10,0,0]}}}}"
    expect 201 '.panels.p | [.placed, .table[12]]' '[true, 10]'
    post "$SESSION/pick?view=table" "$(down 11 1)"
    expect 200 .hit.point '[11,1,0]'
    post "$SESSION/pick" "$(down 11 1)"
    expect 200 .hit null
    post "$SESSION/lists/hem/gather?view=table" '{"point":[10.5,0,0]}'
    expect 200 .list.points '[[10,0,0],[11,0,0]]'
    get "$SESSION/lists/hem"
    expect 200 .points '[[0,0,-9],[1,0,-9]]'
    get "$SESSION?view=floor"
    invalid
    post "$SESSION/drape?view=table" '{}'
    expect 422 '.detail | contains("view")' true
}

test_each_place_is_changed_and_undone_alone() {
    local places='[.transform[12], .table[12], .placed]'
    grid_session
    put "$SESSION/panels/main" '{"table":{"position":[5,0,0]}}'
    expect 200 "$places" '[5, 5, false]'
    put "$SESSION/panels/main" '{"transform":{"position":[7,0,0]}}'
    expect 200 "$places" '[7, 5, true]'
    put "$SESSION/panels/main" '{"table":{"position":[6,0,0]}}'
    expect 200 "$places" '[7, 6, true]'
    put "$SESSION/panels/main" '{"placed":false}'
    expect 200 "$places" '[6, 6, false]'
    post "$SESSION/undo" '{}'
    new_session "$(field .)"
    expect 201 ".panels.main | $places" '[7, 6, true]'
    delete "$SESSION/panels/main"
    put "$SESSION/panels/main" "$(panel)"
    expect 200 keys '["mesh", "transform"]'
}

test_setting_a_panel_on_the_body_leaves_it_on_the_table() {
    upload_grid 4 3
    new_session "$(panel '{"position":[3,0,0]}')"
    upload "@$ROOT/api/examples/mannequin.glb"
    put "$SESSION/body" "{\"mesh\":\"$MESH_ID\"}"
    put "$SESSION/panels/main" '{"on_body":{"point":[0,120,14]}}'
    expect 200 '[.placed, .table[12:15], .transform[13] > 100]' '[true, [3,0,0], true]'
}

test_a_panel_is_mirrored_in_both_views() {
    seamed_panels
    put "$SESSION/panels/right" '{"transform":{"position":[0,0,9]},"table":{"position":[5,0,0]}}'
    put "$SESSION/panels/right" '{"table":{"position":[9,0,0],"scale":[-1,1,1]}}'
    expect 200 '.transform | [.[0], .[12:15]]' '[-1, [4,0,9]]'
    put "$SEAM?view=table" '{"a":"fine","b":"coarse","flip":"auto"}'
    expect 200 .flip false
    get "$SEAM"
    expect 200 .warnings '[]'
    put "$SESSION/panels/right" '{"transform":{}}'
    expect 200 '.table | [.[0], .[12]]' '[1, 5]'
    put "$SESSION/panels/right" '{"transform":{},"table":{"scale":[-1,1,1]}}'
    invalid /table
}

test_a_panel_that_is_sent_back_with_a_mirrored_transform_is_mirrored_on_the_table() {
    seamed_panels
    put "$SESSION/panels/right" '{"table":{"position":[5,0,0]}}'
    put "$SESSION/panels/right" "$(jq '.transform[0] = -1' "$ANSWER")"
    expect 200 '[.transform[0], .table[0]]' '[-1, -1]'
}

test_a_design_lies_flat_on_the_table() {
    new_session '{}'
    import_file "@$ROOT/api/examples/t-shirt.json" spacing=5
    expect 200 '[.session.panels[].placed] | unique' '[true]'
    expect_side_by_side
}

test_pieces_in_space_or_in_a_heap_are_set_in_rows() {
    new_session '{}'
    import_file "$(square_obj 0 0 0 && square_obj 0 0 1 && square_obj 0 5 0 xz)"
    expect 200 '[.session.panels[] | [.placed, .transform[12:15]]] | unique' '[[true, [0,0,0]]]'
    import_file "$(square_obj 0 0 0 && square_obj 1.5 1.5 0)"
    expect_side_by_side
}

test_flat_files_that_touch_keep_their_layout() {
    new_session '{}'
    import_file "$(square_obj 0 3 0 xz)"
    import_file "$(square_obj 2 3 0 xz)"
    expect 200 '[.session.panels[].placed]' '[false, false]'
    upload "$(square_obj 1 0 0)"
    put "$SESSION/panels/third" "{\"mesh\":\"$MESH_ID\",\"table\":\"auto\"}"
    expect_side_by_side
    post "$SESSION/find_seams?view=table" '{"max_gap":0.01}'
    expect 200 '[.seams[].a[].length]' '[2]'
}

test_a_larger_size_keeps_names_and_places_and_finds_room() {
    local svg="<svg xmlns='http://www.w3.org/2000/svg' width='90cm' height='90cm' viewBox='0 0 90 90'>"
    new_session '{}'
    import_file "$svg<rect id='a' width='10' height='10'/><rect id='b' x='40' width='10' height='10'/></svg>"
    post "$SESSION/edit" '{"changes":[{"op":"rename","kind":"panel","name":"a","to":"yoke"},
        {"op":"rename","kind":"panel","name":"b","to":"a"},
        {"op":"put","kind":"panel","name":"yoke","value":{"transform":{"position":[1,2,3]}}}]}'
    import_file "$svg<rect id='a' width='30' height='10'/><rect id='b' x='40' width='10' height='10'/></svg>" replace=true
    expect 200 '[[.pieces[].panels[]], (.session.panels | keys, .yoke.transform[12:15])]' \
        '[["yoke", "a"], ["a", "yoke"], [1,2,3]]'
    expect_side_by_side
}
