# shellcheck shell=bash
# Planes and segments.

cast_at_plane() { post /v1/plane/raycast "$(down 1 2 "\"plane\":$1")"; }

test_every_form_of_plane() {
    local plane
    upload_layers
    for plane in '{"points":[[0,0,1],[1,0,1],[0,1,1]]}' '{"point":[7,7,1],"normal":[0,0,3]}' \
        '{"coefficients":[0,0,2,-2]}' '{"point":[0,0,1],"normal":{"x":0,"y":0,"z":1}}' \
        '{"isPlane":true,"normal":{"x":0,"y":0,"z":1},"constant":-1}' \
        '{"coefficients":[0,0,1,0],"transform":{"position":[0,0,1]}}' \
        "{\"mesh\":\"$MESH_ID\",\"triangle\":1}"; do
        cast_at_plane "$plane"
        expect 200 . '{status:"hit", distance:4, point:[1,2,1], normal:[0,0,1]}'
    done
}

test_plane_behind_parallel_or_coplanar() {
    cast_at_plane '{"point":[0,0,7],"normal":[0,0,1]}'
    expect 200 '[.status, .distance, .point]' '["behind", -2, [1,2,7]]'
    cast_at_plane '{"point":[0,0,0],"normal":[1,0,0]}'
    expect 200 '[.status, .distance, .point]' '["parallel", null, null]'
    cast_at_plane '{"point":[1,0,0],"normal":[1,0,0]}'
    expect 200 '[.status, .distance, .point]' '["coplanar", null, null]'
}

test_every_form_of_ray() {
    local ground='"plane":{"coefficients":[0,0,1,0]}'
    post /v1/plane/raycast '{"ray":{"start":[0,0,4],"end":[1.5,0,2]},'"$ground}"
    expect 200 '[.distance, .point]' '[5, [3,0,0]]'
    post /v1/plane/raycast \
        '{"ray":{"origin":{"0":0,"1":0,"2":4},"direction":{"x":30,"y":0,"z":-40}},'"$ground}"
    expect 200 '[.distance, .point]' '[5, [3,0,0]]'
    post /v1/plane/raycast "$(pointer 0.5 -0.2 "$ground")"
    expect 200 .point '[2.5, -1, 0]'
}

test_bad_planes() {
    upload_layers
    cast_at_plane '{"points":[[0,0,0],[1,1,1],[2,2,2]]}'
    invalid /plane/points
    cast_at_plane '{"point":[0,0,0],"normal":[0,0,0]}'
    invalid /plane/normal
    cast_at_plane '{"mesh":"no-such-mesh","triangle":0}'
    invalid /plane/mesh
    cast_at_plane "{\"mesh\":\"$MESH_ID\",\"triangle\":2}"
    invalid /plane/triangle
    cast_at_plane null
    invalid /plane
}

test_projection_on_a_segment() {
    post /v1/segment/project '{"point":[1,2,0],"segment":[[0,0,0],[4,0,0]]}'
    expect 200 . '{point:[1,0,0], t:0.25, distance:2, line_distance:2, on_segment:false}'
    post /v1/segment/project '{"point":{"x":7,"y":4},"segment":[[0,0,0],[4,0,0]],"tolerance":5}'
    expect 200 . '{point:[4,0,0], t:1, distance:5, line_distance:4, on_segment:true}'
    post /v1/segment/project '{"point":[1,0.00003,0],"segment":[[0,0,0],[4,0,0]]}'
    expect 200 .on_segment true
    post /v1/segment/project '{"point":[1,1,4],"segment":[[1,1,1],[1,1,1]]}'
    expect 200 '[.point, .t, .distance]' '[[1,1,1], 0, 3]'
}

test_bad_segments() {
    post /v1/segment/project '{"point":[1,2,0],"segment":[[0,0,0]]}'
    invalid /segment
    post /v1/segment/project '{"point":[1,2,0],"segment":[[0,0,0],[4,0,0]],"tolerance":-1}'
    invalid /tolerance
}
