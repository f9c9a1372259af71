# shellcheck shell=bash
# Uploading, reading, listing, exporting and deleting meshes.

test_id_is_the_hash_of_the_file() {
    local id
    grid_obj 4 3 >"$SCRATCH/grid.obj"
    read -r id _ < <(sha256sum "$SCRATCH/grid.obj")
    request HEAD "/v1/meshes/$id"
    expect 404
    post /v1/meshes "@$SCRATCH/grid.obj"
    expect 201 .id "\"$id\""
    same "$(header Location)" "/v1/meshes/$id"
    post /v1/meshes "@$SCRATCH/grid.obj"
    expect 200 .id "\"$id\""
    request HEAD "/v1/meshes/$id"
    expect 200
}

test_record() {
    upload "@$ROOT/api/examples/skirt-panel.obj"
    get "$MESH"
    expect 200 'del(.id, .created_at)' '{
        format:"obj", kept:true, weld:"exact", vertex_count:25, triangle_count:32, has_uv:true,
        bounds:{min:[-30,0,0], max:[30,48,0]}, area:2208,
        topology:{vertices:25, edges:56, triangles:32, components:1, euler:1, boundary_edges:16,
                  boundary_loops:1, non_manifold_edges:0, inconsistent_edges:0,
                  degenerate_triangles:0, duplicate_triangles:0},
        parts:[{name:"skirt_front", first_triangle:0, triangle_count:32}], warnings:[]}'
}

test_welding() {
    # A square of two triangles that share one corner's position, and nearly another's.
    local square='{"vertices":[0,0,0, 1,0,0, 1,1,0, 0,0,0, 1,1.0001,0, 0,1,0],"indices":[0,1,2,3,4,5]}'
    local summary='[.weld, .vertex_count, .topology.vertices, .topology.boundary_edges]'
    upload "$square" '?weld=none'
    expect "$STATUS" "$summary" '["none", 6, 6, 6]'
    upload "$square"
    expect "$STATUS" "$summary" '["exact", 6, 5, 6]'
    upload "$square" '?weld=0.001'
    expect "$STATUS" "$summary" '[0.001, 6, 4, 4]'
}

test_obj_from_windows() {
    upload $'\xef\xbb\xbfv 0 0 0\r\nv 2 0 0\r\nv 2 2 0\r\nv 0 2 0\r\nf -4 -3 \\\r\n -2 -1\r\n' '?format=obj'
    expect "$STATUS" '[.vertex_count, .triangle_count, .area]' '[4, 2, 4]'
}

# The C library loads these converters at run time, so an installed daemon must be able to find them.
test_encodings() {
    local encoding
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE WINDOWS-1252; do
        printf 'v 0 0 0\nv 2 0 0\nv 2 2 0\ng Ärmel €\nf 1 2 3\n' |
            iconv -f UTF-8 -t "$encoding" >"$SCRATCH/sleeve.obj"
        upload "@$SCRATCH/sleeve.obj"
        expect "$STATUS" '[.parts[0].name, .area]' '["Ärmel €", 2]'
    done
}

test_bad_uploads() {
    post /v1/meshes $'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n'
    refused 422 invalid_mesh
    expect 422 .line 4
    post /v1/meshes $'v 0 0 0\nv 1 0 0\n'
    refused 422 invalid_mesh
    post /v1/meshes '{"vertices":[0,0,0, 1,0,0, 0,1,0],"triangles":[0,1,3]}'
    refused 422 invalid_mesh
    post '/v1/meshes?format=json' "$(grid_obj 1 1)"
    refused 422 invalid_mesh
    post /v1/meshes 'Dear tailor, the sleeves are too long.'
    refused 415 unknown_format
}

test_bad_upload_options() {
    local query
    for query in weld=-1 weld=tight weld=nan format=docx; do
        post "/v1/meshes?$query" "$(grid_obj 1 1)"
        invalid
    done
}

test_upload_limits() {
    start_daemon --max-upload-bytes 4K --max-triangles 10
    post /v1/meshes "$(grid_obj 3 2)"
    refused 413 too_large
    post /v1/meshes "$(grid_obj 1 1 && printf '#%5000s' '')"
    refused 413 too_large
    post /v1/meshes "$(grid_obj 1 1 && printf '#%5000s' '')" --header 'Transfer-Encoding: chunked'
    refused 413 too_large
    post /v1/meshes "$(grid_obj 5 1)"
    expect 201
}

test_pages_hold_each_mesh_once() {
    local ids=() id after='' seen=''
    start_daemon
    for _ in 1 2 3; do
        upload_grid 1 1
        ids+=("$MESH_ID")
    done
    until [[ $after == null ]]; do
        get "/v1/meshes?limit=2${after:+&after=$after}"
        expect 200 '.meshes | length <= 2' true
        seen+=$(field '.meshes[].id')$'\n'
        after=$(field .next)
    done
    for id in "${ids[@]}"; do
        same "$(grep -c "$id" <<<"$seen")" 1
    done
}

test_page_limits() {
    local limit
    upload_grid 1 1
    upload_grid 1 1
    get '/v1/meshes?limit=1&colour=red'
    expect 200 '[(.meshes | length), (.next | type)]' '[1, "string"]'
    for limit in 0 1001 1.5 many; do
        get "/v1/meshes?limit=$limit"
        invalid
    done
}

test_export_keeps_doubles_exactly() {
    local vertices='[[0.30000000000000004,9007199254740991,5e-20],[0.3333333333333333,1,0],[-0.1,0,2]]'
    upload "{\"vertices\":$vertices,\"triangles\":[[0,1,2]],\"uv\":[[0,0],[1,0],[0,1]]}"
    get "$MESH/export"
    expect 200 "[.vertices == $vertices, .triangles, .uv]" '[true, [[0,1,2]], [[0,0],[1,0],[0,1]]]'
    get "$MESH/export?format=docx"
    invalid
}

test_export_of_a_uv_seam_can_be_uploaded() {
    local exported
    upload $'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 1/2 3/2 4/2\n'
    get "$MESH/export?format=json"
    expect 200 '[.uv, .corner_uv]' '[null, [[0,0],[0,0],[0,0],[1,1],[1,1],[1,1]]]'
    exported=$ANSWER
    upload "@$exported"
    get "$MESH/export"
    expect 200 '[.vertices, .triangles, .corner_uv]' "$(jq '[.vertices, .triangles, .corner_uv]' "$exported")"
}

test_delete() {
    upload_grid
    delete "$MESH"
    expect 204
    get "$MESH"
    refused 404 not_found
    delete "$MESH"
    refused 404 not_found
    get "$MESH/export"
    refused 404 not_found
    get "$MESH/boundary"
    refused 404 not_found
    for query in raycast snap; do
        post "$MESH/$query" "$(down 1 1)"
        refused 404 not_found
    done
    post "$MESH/raycast/batch" '24 bytes make up one ray'
    refused 404 not_found
}

test_a_session_holds_its_meshes_and_its_history_too() {
    grid_session
    delete "$MESH"
    refused 409 in_use
    delete "$SESSION/panels/main"
    expect 204
    delete "$MESH"
    refused 409 in_use
    delete "$SESSION"
    delete "$MESH"
    expect 204
}

test_eviction_goes_unnoticed() {
    local meshes=() width
    start_daemon --cache-bytes 1K
    for width in 4 5 6; do
        upload_grid "$width" 3
        meshes[width]=$MESH
    done
    for width in 4 5 6; do
        post "${meshes[width]}/snap" '{"point":[9,1.5,0]}'
        expect 200 .snap.point "[$width, 1.5, 0]"
    done
}
