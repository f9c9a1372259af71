# shellcheck shell=bash
# Temporary meshes, and listings of large records.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"

# sew_at X KEEP: sews with the right panel moved to X, and sets $SEWN to the mesh's path.
sew_at() {
    get "$SESSION/panels/right"
    put "$SESSION/panels/right" "$(field "{mesh, transform: {position: [$1, 0, 0]}}")"
    expect 200
    post "$SESSION/sew" "{\"keep\":$2}"
    [[ $STATUS == 20[01] ]] || fail_on_answer "sewing failed"
    SEWN=$(header Location)
}

mesh_is_gone() {
    get "$1/boundary"
    [[ $STATUS == 404 ]]
}

test_only_the_latest_results_stay() {
    local first second x
    start_daemon
    facing_panels
    sew_at 10 false
    expect 201 .mesh.kept false
    first=$SEWN
    sew_at 11 false
    second=$SEWN
    for x in {12..26}; do
        sew_at "$x" false
    done
    eventually mesh_is_gone "$first" || fail 'the oldest result was not deleted'
    get "$second"
    expect 200 .kept false
}

test_kept_meshes_outlive_their_session() {
    local by_route by_sewing tag created_at
    start_daemon
    facing_panels
    sew_at 10 false
    by_route=$SEWN created_at=$(field .mesh.created_at)
    get "$by_route"
    tag=$(header ETag)
    post "$by_route/keep" ''
    expect 200 '[.kept, .created_at]' "[true, \"$created_at\"]"
    get "$by_route" --header "If-None-Match: $tag"
    expect 200 .kept true
    sew_at 11 false
    sew_at 11 true
    expect 200 .mesh.kept true
    sew_at 11 false
    expect 200 .mesh.kept true
    by_sewing=$SEWN
    sew_at 12 false

    delete "$SESSION"
    eventually mesh_is_gone "$SEWN" || fail 'the result outlived its session'
    post "$SEWN/keep" ''
    refused 404 not_found
    get "$by_route"
    expect 200
    get "$by_sewing"
    expect 200
}

test_results_go_when_their_session_expires() {
    needs_own_store
    start_daemon
    facing_panels
    sew_at 10 false
    stop_daemon
    sql 'UPDATE sessions SET expires_at = 1'
    start_daemon
    eventually mesh_is_gone "$SEWN" || fail 'the result outlived its session'
    await_tidy_store
}

# many_parts_obj NUMBER PARTS: each part takes more than 100 bytes in the record.
many_parts_obj() {
    awk -v number="$1" -v parts="$2" 'BEGIN {
        print "v 0 0 0\nv 1 0 0\nv 0 1", number
        for (part = 0; part < parts; part++) printf "o %0100d\nf 1 2 3\n", part
    }' >"$SCRATCH/parts.obj"
}

test_a_page_of_large_records_ends_early() {
    local number after='' sizes=''
    start_daemon
    for number in 1 2 3; do
        many_parts_obj "$number" $((number == 1 ? 10000 : 5000))
        post_file "$SCRATCH/parts.obj"
        expect 201
    done
    while [[ $after != null ]]; do
        request GET "/v1/meshes${after:+?after=$after}"
        expect 200
        after=$(field .next) sizes+=$(field '.meshes | length')
    done
    same "$sizes" 111
}
