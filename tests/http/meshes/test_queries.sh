# shellcheck shell=bash
# Queries on one mesh: raycast, boundary and snap.

test_hit_and_miss() {
    upload_grid
    post "$MESH/raycast" "$(down 0.75 0.25)"
    expect 200 .hit '{point:[0.75,0.25,0], distance:5, triangle:0, vertices:[0,1,6],
                      barycentric:[0.25,0.5,0.25], normal:[0,0,1], front_face:true, uv:null}'
    post "$MESH/raycast" "$(down 9 9)"
    expect 200 . '{hit:null}'
}

test_hit_has_its_uv() {
    upload "@$ROOT/api/examples/skirt-panel.obj"
    post "$MESH/raycast" "$(down 8 16)"
    expect 200 .hit.uv '[0.625, 0.25]'
}

test_hits_are_in_world_space() {
    upload_grid
    post "$MESH/raycast" "$(down -7 1.5 '"transform":{"position":[0,0,2],"scale":[-2,1,7]}')"
    expect 200 '.hit | [.point, .distance, .normal, .front_face]' '[[-7,1.5,2], 3, [0,0,1], true]'
    post "$MESH/raycast" "$(down 1.5 -1 '"transform":{"rotation":[1,0,0,0]}')"
    expect 200 '.hit | [.normal, .front_face]' '[[0,0,-1], false]'
}

test_side_near_and_far() {
    upload_layers
    post "$MESH/raycast" "$(down 1 1 '"side":"front","far":4')"
    expect 200 .hit.triangle 1
    post "$MESH/raycast" "$(down 1 1 '"near":5')"
    expect 200 .hit.triangle 0
    post "$MESH/raycast" "$(down 1 1 '"far":3.9')"
    expect 200 .hit null
    post "$MESH/raycast" "$(down 1 1 '"side":"back"')"
    expect 200 .hit null
}

test_all_gives_one_hit_a_crossing() {
    upload_layers
    post "$MESH/raycast" "$(down 1 1 '"all":true')"
    expect 200 '[.hit.distance, [.hits[].distance]]' '[4, [4,5]]'
    upload_grid
    post "$MESH/raycast" "$(down 1 1 '"all":true')"
    expect 200 '[.hits[].triangle]' '[0]'
}

test_several_rays() {
    upload_layers
    post "$MESH/raycast" '{"rays":[{"start":[9,9,5],"end":[9,9,0]}, {"start":[1,1,-2],"end":[1,1,0]}]}'
    expect 200 '[.results[].hit.distance]' '[null, 2]'
    post "$MESH/raycast" '{"rays":[{"start":[1,1,5],"end":[1,1,0]}, {"origin":[1,1,5],"direction":[0,0,0]}]}'
    invalid /rays/1/direction
}

test_bad_raycasts() {
    upload_layers
    post "$MESH/raycast" '{}'
    invalid
    post "$MESH/raycast" "$(down 1 1 '"side":"inside"')"
    invalid /side
    post "$MESH/raycast" "$(down 1 1 '"transform":{"scale":[1,0,1]}')"
    invalid /transform
    post "$MESH/raycast" "$(down 1 1 '"transform":[1,0,0,1, 0,1,0,0, 0,0,1,0, 0,0,0,1]')"
    invalid /transform
}

answer_words() { od --address-radix=n --format=x4 --endian=little -v "$ANSWER" | xargs; }

test_binary_batch() {
    local zero='\0\0\0\0' one='\0\0\x80\x3f' minus_one='\0\0\x80\xbf' five='\0\0\xa0\x40' words
    upload_layers
    # From (1,1,5): down, up, and nowhere.
    printf '%b' "$one$one$five$zero$zero"{"$minus_one","$one","$zero"} >"$SCRATCH/rays"
    post "$MESH/raycast/batch" "@$SCRATCH/rays"
    expect 200
    read -ra words <<<"$(answer_words)"
    same "${#words[@]}" 12
    same "${words[*]:0:4}" '40800000 00000001 3e800000 3e800000' # 4, triangle 1, 0.25, 0.25
    same "${words[*]:4:2} ${words[*]:8:2}" '7f800000 ffffffff 7f800000 ffffffff'
    post "$MESH/raycast/batch?side=front&near=4.5&far=5" "@$SCRATCH/rays"
    read -ra words <<<"$(answer_words)"
    same "${words[*]:0:2}" '40a00000 00000000' # 5, triangle 0
    post "$MESH/raycast/batch?side=inside" "@$SCRATCH/rays"
    invalid
    post "$MESH/raycast/batch" 'part of a ray'
    refused 400 malformed_request
}

test_boundary() {
    upload_grid 2 1
    get "$MESH/boundary"
    expect 200 '.loops[].edges |= map([.id, .v1, .v2, .triangle])' '{edge_count:6, length:6, loops:[{
        closed:true, length:6, corners:[0,2,5,3],
        edges:[[0,0,1,0], [1,1,2,2], [2,2,5,2], [3,5,4,3], [4,4,3,1], [5,3,0,1]],
        points:[[0,0,0], [1,0,0], [2,0,0], [2,1,0], [1,1,0], [0,1,0], [0,0,0]]}]}'
    get "$MESH/boundary?corner_angle=100"
    expect 200 '.loops[0].corners' '[]'
    get "$MESH/boundary?corner_span=0.5"
    expect 200 '.loops[0].corners' '[0,2,5,3]'
    get "$MESH/boundary?corner_span=3"
    expect 200 '.loops[0].corners' '[]'
    get "$MESH/boundary?corner_span=-1"
    invalid
    get "$MESH/boundary?corner_angle=sharp"
    invalid
}

test_closed_mesh_has_no_boundary() {
    upload_tetrahedron
    get "$MESH/boundary"
    expect 200 . '{edge_count:0, length:0, loops:[]}'
    post "$MESH/snap" "$(down 0.25 0.25)"
    expect 200 '[.hit.point, .snap]' '[[0.25,0.25,0.5], null]'
}

test_snap_from_a_point() {
    upload_grid
    post "$MESH/snap" '{"point":[1.25,0.5,0]}'
    expect 200 . '{hit:null, snap:{point:[1.25,0,0], distance:0.5, loop:0, t:0.25,
                                   edge:{id:1, v1:1, v2:2, triangle:2}}}'
    post "$MESH/snap" '{"point":[1.25,0.5,0],"max_distance":0.4}'
    expect 200 .snap null
    # In mesh space the bottom is nearer; in the world, the left side is.
    post "$MESH/snap" '{"point":[1.25,5,0],"transform":{"scale":[1,10,1]}}'
    expect 200 '.snap | [.point, .distance]' '[[0,5,0], 1.25]'
}

test_a_ray_that_misses_snaps_only_within_a_limit() {
    upload_grid
    post "$MESH/snap" "$(down 1.5 -0.25)"
    expect 200 . '{hit:null, snap:null}'
    post "$MESH/snap" "$(down 1.5 -0.25 '"max_distance":0.5')"
    expect 200 '[.hit, .snap.point]' '[null, [1.5,0,0]]'
}

test_snap_within_pixels() {
    upload_grid
    post "$MESH/snap" "$(pointer 0.3 0.02 '"max_pixels":11')"
    expect 200 '[.hit.point, .snap.point]' '[[1.5,0.1,0], [1.5,0,0]]'
    post "$MESH/snap" "$(pointer 0.3 0.02 '"max_pixels":9')"
    expect 200 .snap null
}

test_bad_snaps() {
    upload_grid
    post "$MESH/snap" "$(down 1 1 '"point":[1,1,0]')"
    invalid
    post "$MESH/snap" "$(down 1 1 '"max_pixels":10')"
    invalid /max_pixels
    post "$MESH/snap" "$(down 1 1 '"max_distance":-1')"
    invalid /max_distance
}
