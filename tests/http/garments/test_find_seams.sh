# shellcheck shell=bash
# Finding the seams of panels that touch.

test_finding_leaves_the_session_as_it_is() {
    facing_panels
    post "$SESSION/find_seams" ''
    expect 200 . '{seams:[]}'
    post "$SESSION/find_seams" '{"max_gap":1.5}'
    expect 200 '.seams | map([.name, .flip, (.a[], .b[] | [.panel, .first_edge, .count])])' \
        '[[null, true, ["left",4,3], ["right",3,1]]]'
    put_list found "$(field '.seams[0].a[0]')"
    edges_are '[4,5,6]'
    get "$SESSION"
    expect 200 '[.revision, .seams]' '[4, {}]'
}

test_applying_is_one_change_with_free_names() {
    facing_panels
    put_list seam%201%20b '{"panel":"left","edges":[0]}'
    post "$SESSION/find_seams" '{"max_gap":1.5, "apply":true}'
    expect 200 '[.seams[].name]' '["seam 2"]'
    get "$SESSION/seams/seam%202"
    expect 200 '[.a, .b, .length_a, .warnings]' '[["seam 2 a"], ["seam 2 b"], 3, []]'
    post "$SESSION/find_seams" '{"max_gap":1.5, "apply":true}'
    expect 200 .seams '[]'
    post "$SESSION/undo" ''
    expect 200 '[.revision, .seams, (.lists | keys)]' '[6, {}, ["coarse", "fine", "seam 1 b"]]'
}

test_bad_requests() {
    facing_panels
    local body
    for body in '{"max_gap":-1}' '{"max_gap":"1"}' '{"apply":1}' '{"gap":1}'; do
        post "$SESSION/find_seams" "$body"
        expect 422 .code '"invalid_field"'
    done
}
