# shellcheck shell=bash
# Seams: their stitches, pairs and warnings, and their life in a session.

SIDE_SEAM='{a:["fine"], b:["coarse"], flip:true, length_tolerance:0.05}'

test_stitches_and_pairs() {
    local stitched
    seamed_panels
    stitched=$ANSWER
    same "$(header ETag)" '"4"'
    expect 200 'del(.stitches, .pairs)' "$SIDE_SEAM + {length_a:3, length_b:3, warnings:[]}"
    expect 200 '[.stitches[] | [.a.point, .b.point]]' '[range(4) | [[4,.,0], [5,.,0]]]'
    expect 200 '.stitches[1]' '{a:{panel:"left", v1:9, v2:9, t:0, s:(1/3), point:[4,1,0]},
        b:{panel:"right", v1:3, v2:0, t:(2/3), s:(1/3), point:[5,1,0]}}'
    expect 200 '[.pairs[] | [.a.vertex, .b.vertex]]' '[[4,0], [9,0], [14,3], [19,3]]'
    get "$SEAM"
    cmp "$stitched" "$ANSWER"
    get "$SESSION"
    expect 200 .seams "{side:$SIDE_SEAM}"
}

test_a_seam_can_be_put_as_it_was_read() {
    seamed_panels
    put "$SEAM" "@$ANSWER"
    expect 200 '{a, b, flip, length_tolerance}' "$SIDE_SEAM"
    same "$(header ETag)" '"4"'
}

test_two_lists_meet_at_one_place_opposite() {
    facing_panels
    put_list low '{"panel":"left","edges":[4]}'
    put_list high '{"panel":"left","edges":[6]}'
    put "$SEAM" '{"a":["low","high"],"b":"coarse","flip":true}'
    expect 200 '[.stitches[] | [.a.point[1], .b.point[1]]]' '[[0,0], [1,1.5], [2,1.5], [3,3]]'
}

test_seam_warnings() {
    facing_panels
    put "$SEAM" '{"a":"fine","b":"coarse"}'
    expect 200 '[.flip, [.warnings[].code]]' '[false, ["twisted"]]'
    put_list short '{"panel":"left","edges":[4,5]}'
    put "$SEAM" '{"a":"short","b":"coarse","flip":true}'
    expect 200 '[.warnings[].code]' '["length_mismatch"]'
    put "$SEAM" '{"a":"short","b":"coarse","flip":true,"length_tolerance":0.6}'
    expect 200 .warnings '[]'
    put "$SESSION/seams/again" '{"a":"fine","b":"coarse","flip":true}'
    expect 200 '[.warnings[].code]' '["overlap"]'
    get "$SEAM"
    expect 200 '[.warnings[].code]' '["overlap"]'
}

test_a_seam_follows_its_panels_and_lists() {
    seamed_panels
    put "$SESSION/panels/right" "$(panel '{"position":[7,0,0],"scale":[1,2,1]}')"
    get "$SEAM"
    expect 200 '[.length_b, .stitches[-1].b.point]' '[6, [7,6,0]]'
    put_list fine '{"panel":"left","edges":[4,5]}'
    get "$SEAM"
    expect 200 '[.length_a, (.stitches | length)]' '[2, 3]'
    request POST "$SESSION/lists/coarse/reverse"
    get "$SEAM"
    expect 200 '[.stitches[0].b.point, any(.warnings[]; .code == "twisted")]' '[[7,6,0], true]'
}

test_bad_seams_change_nothing() {
    local pointer body
    seamed_panels
    while read -r pointer body; do
        put "$SEAM" "$body"
        invalid "$pointer"
    done <<'CASES'
/b {"a":"fine"}
/a {"a":[],"b":"coarse"}
/a {"a":7,"b":"coarse"}
/b {"a":"fine","b":"absent"}
/a/1 {"a":["fine","absent"],"b":"coarse"}
/flip {"a":"fine","b":"coarse","flip":"yes"}
/flipped {"a":"fine","b":"coarse","flipped":true}
/length_tolerance {"a":"fine","b":"coarse","length_tolerance":-1}
CASES
    put "$SEAM" '{"a":'
    refused 400 malformed_json
    put "$SEAM" "$(jq -nc '{a:[range(257) | "fine"], b:"coarse"}')"
    refused 413 too_large
    put "$SEAM" '{"a":"fine","b":"coarse"}' --header 'If-Match: "1"'
    refused 412 revision_mismatch
    delete "$SEAM" --header 'If-Match: "1"'
    refused 412 revision_mismatch
    get "$SESSION"
    expect 200 '[.revision, .seams]' "[4, {side:$SIDE_SEAM}]"
}

test_a_list_is_held_until_its_seam_is_deleted() {
    seamed_panels
    delete "$SESSION/lists/coarse"
    refused 409 in_use
    contains "$(field .detail)" '"side"'
    delete "$SEAM"
    expect 204
    get "$SEAM"
    refused 404 not_found
    delete "$SEAM"
    refused 404 not_found
    delete "$SESSION/lists/coarse"
    expect 204
}

test_seams_are_undone_and_redone() {
    seamed_panels
    delete "$SEAM"
    request POST "$SESSION/undo"
    expect 200 .seams "{side:$SIDE_SEAM}"
    request POST "$SESSION/undo"
    expect 200 .seams '{}'
    request POST "$SESSION/redo"
    expect 200 .seams "{side:$SIDE_SEAM}"
}

test_seams_are_restored_with_a_session() {
    local stitched saved
    seamed_panels
    stitched=$ANSWER
    get "$SESSION"
    saved=$ANSWER
    new_session "@$saved"
    get "$SESSION/seams/side"
    cmp "$stitched" "$ANSWER"
    post /v1/sessions "$(jq 'del(.lists.coarse)' "$saved")"
    invalid /seams/side/b/0
}

test_seams_survive_a_kill() {
    local stitched
    start_daemon
    seamed_panels
    stitched=$ANSWER
    kill_daemon
    start_daemon
    get "$SEAM"
    cmp "$stitched" "$ANSWER"
    delete "$SESSION/lists/fine"
    refused 409 in_use
    request POST "$SESSION/undo"
    expect 200 .seams '{}'
}

test_an_overlap_is_found_across_the_start_of_a_loop() {
    local overlaps='any(.warnings[]; .code == "overlap")'
    grid_session
    put_list around '{"edges":[13,0,1],"reverse":true}'
    for edge in 2 5 7 13; do put_list "e$edge" "{\"edges\":[$edge]}"; done
    put "$SESSION/seams/first" '{"a":"around","b":"e5"}'
    put "$SESSION/seams/second" '{"a":"e2","b":"e7"}'
    expect 200 "$overlaps" false
    put "$SESSION/seams/second" '{"a":"e13","b":"e7"}'
    expect 200 "$overlaps" true
    get "$SESSION/seams/first"
    expect 200 "$overlaps" true
}
