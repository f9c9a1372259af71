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
