# shellcheck shell=bash
# Ordering the lists of a side by how they connect, and the remedies for a twisted seam.

# marked_list NAME PANEL CORNER: the side of a panel of $PATTERN that starts at that corner.
marked_list() {
    get "/v1/meshes/$(jq -r --arg panel "$2" '.panels[$panel].mesh' <<<"$PATTERN")"
    put_list "$1" "{\"panel\":\"$2\",\"side_at\":{\"vertex\":$(field ".marks.corners[$3]")}}"
}

# The borders round the T-shirt's left sleeve, which is the mirrored one.
sleeve_and_armhole() {
    new_session '{}'
    post "$SESSION/import?spacing=4" "@$ROOT/api/examples/t-shirt.dxf"
    PATTERN=$(field .session)
    marked_list cap 'SLEEVE 2' 2
    marked_list front_side FRONT 0
    marked_list front FRONT 1
    marked_list front_shoulder FRONT 2
    marked_list back_shoulder BACK 4
    marked_list back BACK 5
    marked_list back_side BACK 6
}

# seam NAME A B [MEMBERS]
seam() {
    put "$SESSION/seams/$1" "{\"a\":$2,\"b\":$3,${4:-\"order\":\"auto\"}}"
    expect 200
}

# The cap's ends go to the underarm, where the front's armhole starts, and its top to the shoulder.
expect_upright_sleeve() {
    seam sleeve '["back","front"]' '"cap"'
    expect 200 '[.a, .warnings]' '[["front","back"], []]'
    seam sleeve '"cap"' '["front","back"]' '"order":"auto","notches":"auto"'
    expect 200 '[.b, .warnings]' '[["front","back"], []]'
    delete "$SESSION/seams/sleeve"
}

test_a_sleeve_is_upright_whatever_has_been_sewn() {
    sleeve_and_armhole
    expect_upright_sleeve
    seam side '"front_side"' '"back_side"'
    expect_upright_sleeve
    seam shoulder '"front_shoulder"' '"back_shoulder"'
    expect_upright_sleeve
    delete "$SESSION/seams/side"
    expect_upright_sleeve
}

test_each_remedy_ends_its_warning() {
    local warnings='[.seams.sleeve.warnings[] | [.code, .remedy]]'
    sleeve_and_armhole
    seam sleeve '["front","back"]' '"cap"' '"flip":true'
    expect 200 '[.warnings[] | [.code, .remedy]]' '[["twisted","flip"]]'
    seam sleeve '["back","front"]' '"cap"' '"flip":false'
    get "$SESSION?expand=all"
    expect 200 "$warnings" '[["out_of_order","order"]]'
    post "$SESSION/lists/back/reverse" '{}'
    get "$SESSION?expand=all"
    expect 200 "$warnings" '[["twisted","order"]]'
    seam sleeve '["back","front"]' '"cap"'
    get "$SESSION?expand=all"
    expect 200 "[$warnings, .seams.sleeve.a, .lists.front.reversed]" '[[], ["back","front"], true]'
}

# Squares p, q, r and s, each with its four sides as lists.
four_squares() {
    upload_grid 1 1
    new_session "$(jq -n --arg mesh "$MESH_ID" '["p","q","r","s"] | {
        panels: (map({(.): {$mesh}}) | add),
        lists: ([.[] as $panel | ["bottom","right","top","left"] | to_entries[] |
            {"\($panel) \(.value)": {$panel, edges: [.key]}}] | add)}')"
}

test_lists_are_ordered_along_loops_and_through_seams() {
    four_squares
    seam join '"p right"' '"q left"'
    seam edge '["q right","p bottom","q bottom"]' '"r top"'
    expect 200 '[.a, .flip]' '[["p bottom","q bottom","q right"], true]'
    seam loose '["s top","r left"]' '"p left"'
    expect 200 .a '["s top","r left"]'
}

test_lists_of_one_loop_stay_in_order_beside_an_unconnected_list() {
    four_squares
    seam edge '["p right","p bottom","q top"]' '"r top"'
    expect 200 .a '["p bottom","p right","q top"]'
}

test_a_ring_is_opened_where_the_other_side_is() {
    local facing='[.stitches[] | select(.a.panel == "p" and .b.panel == "r") | .a.s] | [min, max]'
    four_squares
    seam one '"p right"' '"q left"'
    seam two '"p left"' '"q right"'
    seam three '"r right"' '"s left"'
    seam waist '["p bottom","q bottom"]' '["r top","s top"]'
    expect 200 "[.a, .b, .warnings, ($facing)]" '[["p bottom","q bottom"], ["r top","s top"], [], [0,0.5]]'
    post "$SESSION/edit" '{"changes":[{"op":"delete","kind":"seam","name":"three"}]}'
    seam three '"r left"' '"s right"'
    seam waist '["p bottom","q bottom"]' '["r top","s top"]'
    expect 200 '[.a, .b]' '[["q bottom","p bottom"], ["s top","r top"]]'
    get "$SESSION?expand=all"
    expect 200 '[.seams[].warnings[]]' '[]'
}

test_auto_notches_never_warn() {
    sleeve_and_armhole
    seam half '"front"' '"cap"' '"flip":"auto","notches":"auto"'
    expect 200 '[.notches, .matched_notches, [.warnings[].code]]' '["auto", [], ["length_mismatch"]]'
    seam half '["front","back"]' '"cap"' '"order":"auto","notches":"auto"'
    expect 200 '.matched_notches | length' 4
}
