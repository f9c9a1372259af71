# shellcheck shell=bash
# Draping: the answer, its errors and limits, and repeats.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"
# shellcheck source=../support/draping.sh
source "$HERE/support/draping.sh"

test_a_drape_has_the_welds_maps_and_a_report() {
    local maps
    seamed_panels
    post "$SESSION/sew" '{"maps":true}'
    maps=$(field .maps)
    drape '"maps":true, "keep":false'
    expect 201 '.mesh | [.format, .kept]' '["draped", false]'
    same "$(header Location)" "/v1/meshes/$(field .mesh.id)"
    expect 201 '.maps | del(.strain, .clearance)' "$maps"
    expect 201 '[(.maps.strain | length) - .mesh.triangle_count, .maps.clearance]' '[0, null]'
    expect 201 '(.maps.strain | max) - .report.strain.max' 0
    get "$SESSION"
    expect 200 '[.revision, .unit]' '[4, null]'
}

test_a_pinned_curtain_hangs_against_up() {
    curtain
    drape "$PINNED"', "up":[0,0,1], "fabric":{"bending_length":0.2}'
    expect 201 '.mesh.bounds | [.min[2] < -2.5, (.max[2] | round)]' '[true, 0]'
    drape "$PINNED"', "up":[0,0,-1], "fabrics":{"main":{"bending_length":0.2}}'
    expect 201 '.mesh.bounds.max[2] > 2.5' true
}

test_warnings_name_seams_and_the_body() {
    seamed_panels
    put "$SEAM" '{"a":"fine","b":"coarse","flip":false}'
    upload_tetrahedron
    put "$SESSION/body" "$(panel '{"scale":[1000,1000,1000]}')"
    drape
    expect 201 '[.warnings[] | select(.code | IN("twisted", "body_size")) | [.code, .seam]]' \
        '[["twisted", "side"], ["body_size", null]]'
}

test_bad_members_are_pointed_at() {
    local pointer members
    curtain
    while read -r pointer members; do
        drape "$members"
        invalid "$pointer"
    done <<'END'
/fabric "fabric":"chain mail"
/fabric/weight "fabric":{"weight":0}
/fabric/colour "fabric":{"colour":1}
/fabrics/sleeve "fabrics":{"sleeve":"silk"}
/fabrics/main/friction "fabrics":{"main":{"friction":-1}}
/pins "pins":{}
/pins/0/list "pins":[{"list":"hem"}]
/pins/0/hold "pins":[{"list":"top","hold":"tight"}]
/seams/0 "seams":["side"]
/up "up":[0,0,0]
/method "method":"weld"
END
    post "$SESSION/drape" ''
    invalid /unit
    new_session "{\"mesh\":\"$MESH_ID\",\"unit\":\"in\"}"
    drape
    invalid /unit
}

test_limits_are_named() {
    start_daemon --max-drape-triangles 23
    curtain
    drape
    refused 413 too_large
    contains "$(field .detail)" --max-drape-triangles
    stop_daemon
    start_daemon --drape-timeout 1s
    endless_curtain
    drape "$ENDLESS"
    refused 422 drape_timeout
    contains "$(field .detail)" --drape-timeout
}

# A drape that is simulated streams its progress, and one that is known has a single line.
is_simulated() {
    stream_drape "$1"
    expect 200
    (($(wc -l <"$ANSWER") > 1))
}

test_a_draped_mesh_is_temporary_unless_it_is_kept() {
    start_daemon
    curtain
    drape "$PINNED"
    expect 201 .mesh.kept false
    drape "$PINNED"', "keep":true'
    expect 200 .mesh.kept true
}

test_a_repeat_comes_from_the_store_until_its_mesh_is_deleted() {
    local first mesh members="$PINNED"', "maps":true'
    start_daemon
    curtain
    upload_tetrahedron
    put "$SESSION/body" "$(panel '{"position":[1,0,-3],"scale":[2,2,2]}')"
    drape "$members"
    expect 201 '(.maps.clearance | length) - .mesh.vertex_count' 0
    first=$ANSWER mesh=$(header Location)
    stop_daemon
    start_daemon
    drape "$members"
    expect 200
    cmp "$first" "$ANSWER" || fail 'the repeat differs'
    ! is_simulated "$PINNED" || fail 'the repeat was simulated'
    delete "$mesh"
    expect 204
    is_simulated "$PINNED" || fail 'the drape outlived its mesh'
}

test_any_other_input_is_simulated() {
    local members
    seamed_panels
    drape
    for members in '"seams":[]' '"fabric":"silk"' '"fabrics":{"left":"denim"}' '"up":[0,0,1]' \
        '"pins":[{"list":"fine"}]' '"pins":[{"list":"fine","hold":"height"}]'; do
        is_simulated "$members" || fail "$members was answered from the store"
    done
    ! is_simulated '"fabric":"cotton", "keep":true' || fail 'the same fabric was simulated'
    put "$SEAM" '{"a":"fine","b":"coarse","flip":true,"notches":[[0.4,0.5]]}'
    expect 200
    is_simulated '' || fail 'notches were overlooked'
    put "$SESSION/panels/right" "$(panel '{"position":[6,0,0]}')"
    is_simulated '' || fail "a panel's transform was overlooked"
    upload_tetrahedron
    put "$SESSION/body" "$(panel)"
    is_simulated '' || fail 'the body was overlooked'
    put "$SESSION/body" '{"transform":{"position":[0,0,-2]}}'
    is_simulated '' || fail "the body's transform was overlooked"
}

cached_meshes() {
    get /metrics
    sed -n 's/^selvage_cache_entries{cache="meshes"} //p' "$ANSWER"
}

# Each drape adds its own mesh to the cache, and a prepared body is one entry more.
test_a_body_is_prepared_once_for_each_placement() {
    local before
    start_daemon
    curtain
    upload_tetrahedron
    put "$SESSION/body" "$(panel '{"position":[1,0,-3],"scale":[2,2,2]}')"
    before=$(cached_meshes)
    drape "$PINNED"
    same "$(cached_meshes)" $((before + 2))
    drape "$PINNED"', "fabric":"jersey"'
    same "$(cached_meshes)" $((before + 3))
    put "$SESSION/body" '{"transform":{"position":[1,0,-4],"scale":[2,2,2]}}'
    drape "$PINNED"', "fabric":"denim"'
    same "$(cached_meshes)" $((before + 5))
}

test_a_damaged_record_is_replaced() {
    start_daemon
    curtain
    drape "$PINNED"
    stop_daemon
    sql 'UPDATE drapes SET record = substr(record, 1, 20)'
    start_daemon
    is_simulated "$PINNED" || fail 'a damaged record was used'
    ! is_simulated "$PINNED" || fail 'the record was not replaced'
    stop_daemon
    same "$(sql 'SELECT sum(bytes) FROM meshes')" "$(sql 'SELECT sum(bytes) FROM tenants')"
}

test_any_thread_count_gives_the_same_mesh() {
    local threads ids=()
    needs_own_daemon
    for threads in 1 4; do
        start_daemon --store memory --threads "$threads"
        seamed_panels
        drape
        expect 201 .mesh.format '"draped"'
        ids+=("$(field .mesh.id)")
        stop_daemon
    done
    same "${ids[1]}" "${ids[0]}"
}
