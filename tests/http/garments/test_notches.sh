# shellcheck shell=bash
# Seams that choose their flip, and that meet at notches.

NOTCHED='{"a":"fine","b":"coarse","flip":"auto","notches":[[0.5,0.25]]}'

test_flip_auto_is_stored_as_a_boolean() {
    facing_panels
    put "$SEAM" '{"a":"fine","b":"coarse","flip":"auto"}'
    expect 200 '[.flip, .warnings]' '[true, []]'
    request POST "$SESSION/lists/coarse/reverse"
    get "$SEAM"
    expect 200 '[.flip, [.warnings[].code]]' '[true, ["twisted"]]'
    get "$SESSION"
    post /v1/sessions "$(jq '.seams.side.flip = "auto"' "$ANSWER")"
    expect 201 .seams.side.flip false
}

test_notches_meet_in_stitches_and_in_the_sewn_mesh() {
    local plain
    seamed_panels
    post "$SESSION/sew" '{}'
    plain=$(jq .mesh.vertex_count "$ANSWER")
    put "$SEAM" "$NOTCHED"
    expect 200 '[.stitches[] | [.a.point[1], .b.point[1]]]' \
        '[[0,0], [1,0.5], [1.5,0.75], [2,1.5], [3,3]]'
    expect 200 '[.notches, [.stitches[2] | .a.s, .b.s]]' '[[[0.5,0.25]], [0.5,0.25]]'
    post "$SESSION/sew" '{}'
    expect 201 .mesh.vertex_count "$plain + 1"
}

test_notches_are_undone_stored_and_restored() {
    local stitched
    start_daemon
    seamed_panels
    put "$SEAM" "$NOTCHED"
    stitched=$ANSWER
    put "$SEAM" "@$stitched"
    same "$(header ETag)" '"5"'
    kill_daemon
    start_daemon
    request POST "$SESSION/undo"
    expect 200 '.seams.side | has("notches")' false
    request POST "$SESSION/redo"
    expect 200 .seams.side.notches '[[0.5,0.25]]'
    get "$SESSION"
    new_session "@$ANSWER"
    get "$SESSION/seams/side"
    cmp "$stitched" "$ANSWER"
}

test_bad_notches_are_refused() {
    local pointer notches
    facing_panels
    while read -r pointer notches; do
        put "$SEAM" "{\"a\":\"fine\",\"b\":\"coarse\",\"notches\":$notches}"
        invalid "$pointer"
    done <<'CASES'
/notches "all"
/notches 0.5
/notches/0 [0.5,0.5]
/notches/0 [[0.5]]
/notches/0 [[0.2,0.3,0.4]]
/notches/0/0 [["half",0.5]]
/notches/0/0 [[0,0.5]]
/notches/0/1 [[0.5,1]]
/notches/1/0 [[0.5,0.2],[0.5,0.4]]
/notches/1/1 [[0.2,0.5],[0.4,0.3]]
CASES
    put "$SEAM" "$(jq -nc '{a:"fine", b:"coarse", notches:[range(1; 258) / 300 | [., .]]}')"
    refused 413 too_large
}

test_panels_without_marks_have_no_notches_to_pair() {
    facing_panels
    put "$SEAM" '{"a":"fine","b":"coarse","flip":true,"notches":"marks"}'
    expect 200 '[.notches, .matched_notches, .warnings]' '["marks", [], []]'
    get "$SESSION"
    expect 200 .seams.side.notches '"marks"'
}

# notched_block NAME HEIGHT…: a 400 by 300 mm piece, with a notch at each height of its right side.
notched_block() {
    local corner height
    printf '%s\n' 0 BLOCK 8 1 2 "$1" 70 0 10 0 20 0 0 POLYLINE 8 1 66 1 70 1
    for corner in 0,0 400,0 400,300 0,300; do
        printf '%s\n' 0 VERTEX 8 1 10 "${corner%,*}" 20 "${corner#*,}"
    done
    printf '%s\n' 0 SEQEND 0 TEXT 8 1 10 9 20 9 1 "Piece Name: $1"
    for height in "${@:2}"; do
        printf '%s\n' 0 POINT 8 4 10 400 20 "$height"
    done
    printf '%s\n' 0 ENDBLK
}

# A panel for each block, and a list of the same name up its notched side.
import_notched_pieces() {
    local pieces name
    {
        printf '%s\n' 0 SECTION 2 BLOCKS
        notched_block one 150
        notched_block low 75
        notched_block two 100 200
        printf '%s\n' 0 ENDSEC 0 SECTION 2 ENTITIES
        printf '0\nINSERT\n8\n1\n2\n%s\n10\n0\n20\n0\n' one low two
        printf '%s\n' 0 TEXT 8 1 10 0 20 0 1 'Units: METRIC' 0 ENDSEC 0 EOF
    } >"$SCRATCH/pieces.dxf"
    new_session '{}'
    request POST "$SESSION/import" --data-binary "@$SCRATCH/pieces.dxf"
    expect 200 '.session.panels | keys' '["low", "one", "two"]'
    pieces=$ANSWER
    for name in one low two; do
        get "/v1/meshes/$(jq -r ".session.panels.$name.mesh" "$pieces")"
        put_list $name "$(jq "{panel:\"$name\", side_at:{vertex:.marks.notches[0]}}" "$ANSWER")"
    done
    SEAM=$SESSION/seams/side
}

test_marked_notches_meet() {
    import_notched_pieces
    put "$SEAM" '{"a":"one","b":"low","flip":"auto","notches":"marks"}'
    expect 200 '[.notches, .matched_notches, .warnings]' '["marks", [[0.5,0.75]], []]'
    expect 200 '[.stitches[] | select(.a.s - 0.5 | fabs < 1e-9) | .b.s]' '[0.75]'
    put "$SEAM" '{"a":"one","b":"two","flip":"auto","notches":"marks"}'
    invalid /notches
    expect 422 '.detail | test("side a has 1 marked notch and side b has 2")' true
    post "$SESSION/edit" '{"changes":[{"op":"put","kind":"seam","name":"side",
        "value":{"a":"one","b":"two","notches":"marks"}}]}'
    invalid /changes/0/value/notches
    get "$SEAM"
    expect 200 .b '["low"]'
}

test_a_seam_warns_when_its_marks_no_longer_pair() {
    import_notched_pieces
    put "$SEAM" '{"a":"one","b":"low","flip":"auto","notches":"marks"}'
    get "$SESSION"
    new_session "$(jq '.lists.low = .lists.two' "$ANSWER")"
    get "$SESSION/seams/side"
    expect 200 '[.matched_notches, [.warnings[].code]]' '[[], ["notch_mismatch"]]'
    post "$SESSION/sew" '{}'
    expect 201 '[.warnings[] | select(.code == "notch_mismatch") | .seam]' '["side"]'
}

# put_notched_side NAME PANEL REVERSE: the first side of the panel that has a notch.
put_notched_side() {
    get "$SESSION"
    get "/v1/meshes/$(field ".panels.$2.mesh")"
    put_list "$1" "$(field "{panel:\"$2\", side_at:{vertex:.marks.notches[0]}, reverse:$3}")"
}

# The sleeve's notches lie 80 mm from the front underarm, at the shoulder, and 95 and 80 mm from
# the back underarm, in every size.
test_marks_still_meet_after_a_change_of_size() {
    local size length=0
    start_daemon
    new_session '{}'
    post "$SESSION/import?size=M" "@$ROOT/api/examples/t-shirt.dxf"
    put_notched_side front FRONT false
    put_notched_side back BACK true
    put_notched_side cap SLEEVE false
    put "$SESSION/seams/arm" '{"a":["front","back"], "b":"cap", "notches":"marks"}'
    expect 200
    for size in S M L; do
        post "$SESSION/import?size=$size&replace=true" "@$ROOT/api/examples/t-shirt.dxf"
        expect 200 .warnings '[]'
        get "$SESSION/seams/arm"
        expect 200 "[.notches, .length_a > $length, (.matched_notches | length)]" '["marks", true, 4]'
        expect 200 '[.matched_notches[0][0] * .length_a, .matched_notches[0][1] * .length_b,
                     (1 - .matched_notches[2][0]) * .length_a, (1 - .matched_notches[2][1]) * .length_b]
                    | map(. * 10 | round)' '[80, 80, 95, 95]'
        length=$(field .length_a)
    done
    post "$SESSION/sew" '{}'
    expect 201 '[.warnings[] | select(.code == "notch_mismatch")]' '[]'
}
