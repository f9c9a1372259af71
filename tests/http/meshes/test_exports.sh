# shellcheck shell=bash
# Exports as other programs read them, and a mesh's warnings.

# glb_holds BODY: the mesh's GLB is valid, and three.js loads the same triangles from it.
glb_holds() {
    local json
    needs_npm_packages
    upload "$1"
    get "$MESH/export"
    expect 200
    json=$ANSWER
    get "$MESH/export?format=glb"
    expect 200
    node "$HERE/meshes/check_glb.js" "$ANSWER" "$json" || fail "the GLB does not hold"
}

test_glb_without_uvs_or_parts() { glb_holds "$(grid_obj 4 3)"; }

test_glb_with_uvs_by_vertex() { glb_holds "@$ROOT/tests/samples/panel-unity.json"; }

test_glb_with_parts_and_a_uv_seam() { glb_holds "@$ROOT/tests/samples/pocket.obj"; }

test_glb_with_a_uv_seam_within_a_part() {
    glb_holds "$(jq 'del(.parts)' "$ROOT/tests/samples/pocket.json")"
}

test_glb_with_gaps_odd_names_and_degenerate_triangles() {
    glb_holds '{"vertices":[0,0,0, 1,0,0, 0,1,0, 1,1,0.1, 9,9,9],
        "triangles":[0,1,2, 1,3,2, 0,0,1, 2,2,2, 0,1,3],
        "parts":[{"name":"\"前\"\n\\","first_triangle":1,"triangle_count":1},
                 {"name":"empty","first_triangle":2,"triangle_count":0},
                 {"name":"point","first_triangle":3,"triangle_count":1}]}'
}

test_glb_far_from_the_origin() {
    glb_holds '{"vertices":[10000000.1,0,0, 10000001.3,0,0, 10000000.1,1,0], "triangles":[0,1,2]}'
}

test_glb_with_more_vertices_than_16_bits_count() {
    jq --null-input --compact-output '{vertices: [range(66000) | [. % 2, (. / 2 | floor), 0]],
        triangles: [range(0; 66000; 3) | [., . + 1, . + 2]]}' >"$SCRATCH/long.json"
    glb_holds "@$SCRATCH/long.json"
}

test_each_export_reads_back_with_the_same_topology() {
    local format original topology
    upload "@$ROOT/tests/samples/pocket.obj"
    original=$MESH topology=$(field .topology)
    for format in obj ply stl glb; do
        get "$original/export?format=$format"
        expect 200
        upload "@$ANSWER"
        expect "$STATUS" '[.format, .topology]' "[\"$format\", $topology]"
    done
}

test_what_floats_cannot_hold_is_refused() {
    upload '{"vertices":[0,0,0, 1e39,0,0, 0,1,0], "triangles":[0,1,2]}'
    get "$MESH/export?format=stl"
    refused 422 invalid_field
    contains "$(field .detail)" "32-bit floats"
}

test_t_junctions_and_closed_meshes_get_warnings() {
    upload '{"vertices":[0,0,0, 0,2,0, -1,1,0, 0,1,0, 1,1,0], "triangles":[0,1,2, 0,4,3, 3,4,1]}'
    expect "$STATUS" '[.warnings[].code]' '["t_junctions"]'
    get "$MESH"
    expect 200 '[.warnings[].code]' '["t_junctions"]'
    upload_tetrahedron
    get "$MESH"
    expect 200 '[.warnings[].code]' '["no_boundary"]'
}

test_the_weld_that_a_warning_names_closes_the_cracks() {
    local cracked='{"vertices":[0,0,0, 1,0,0, 0,1,0, 1,0,3e-7, 1,1,0, 0,1,3e-7],
                    "triangles":[0,1,2, 3,4,5]}'
    upload "$cracked"
    get "$MESH"
    expect 200 '[.topology.boundary_edges, .warnings[].code]' '[6, "hairline_cracks"]'
    contains "$(field '.warnings[0].detail')" "weld=5e-07 "
    expect 200 '.warnings[0].weld' 5e-07
    upload "$cracked" '?weld=5e-07'
    expect "$STATUS" '[.topology.boundary_edges, .warnings]' '[4, []]'
}
