# shellcheck shell=bash
# The options of an export: normals, scale, parts and precision.

# upload_tube [FILTER]: a tube of eight sides in two parts. Each side has vertices of its own, and
# each triangle UVs of its own. FILTER is a jq filter that changes the file.
upload_tube() {
    upload "$(jq --null-input '{
        vertices: [range(8) | (., . + 1) | . % 8 * (1 | atan) |
                   [20 * cos, 20 * sin] | . + [0], . + [60]],
        triangles: [range(8) * 4 | [., . + 2, . + 3], [., . + 3, . + 1]],
        corner_uv: [range(48) | [. / 64, 0]],
        parts: [{name: "front", first_triangle: 0, triangle_count: 8},
                {name: "back", first_triangle: 8, triangle_count: 8}]} | '"${1:-.}")"
}

# tube_loads FORMAT SCALE OBJECTS [QUERY]
tube_loads() {
    needs_npm_packages
    get "$MESH/export?format=$1&normals=true&scale=$2${4:+&$4}"
    expect 200
    node "$HERE/meshes/check_export.js" "$1" "$ANSWER" "$2" "$3" || fail "three.js loads a wrong $1"
}

test_three_js_loads_one_smooth_object_in_metres() {
    local format
    upload_tube
    for format in glb obj ply stl; do
        tube_loads "$format" 0.01 1 'parts=false&precision=single'
    done
}

test_normals_are_smooth_across_parts_without_uvs() {
    upload_tube 'del(.corner_uv)'
    tube_loads glb 1 2
    tube_loads obj 10 2
}

test_an_export_with_options_reads_back() {
    local format topology original
    upload_tube
    original=$MESH topology=$(field .topology)
    for format in json obj ply stl glb; do
        get "$original/export?format=$format&normals=true&scale=0.5&parts=false"
        upload "@$ANSWER"
        expect "$STATUS" '[.topology, .bounds.max]' "[$topology, [10, 10, 30]]"
    done
}

test_json_takes_the_options() {
    upload_tube
    get "$MESH/export?normals=true&scale=0.5&parts=false"
    expect 200 '[.vertices[1], .normals[1], (.normals | length), .parts, .corner_uv[32]]' \
        '[[10, 0, 30], [1, 0, 0], 32, [], [0.5, 0]]'
}

test_options_at_their_defaults_change_nothing() {
    local format plain etag
    upload_tube
    for format in json obj ply stl glb; do
        get "$MESH/export?format=$format"
        plain=$ANSWER etag=$(header ETag)
        get "$MESH/export?format=$format&normals=false&scale=1&parts=true"
        cmp "$plain" "$ANSWER" || fail "the $format differs"
        same "$(header ETag)" "$etag"
    done
}

test_each_option_has_its_own_etag() {
    local option etags='"none"'
    upload_tube
    for option in '' normals=true scale=2 scale=2.0000000000000004 parts=false precision=single; do
        get "$MESH/export?format=ply&$option" --header "If-None-Match: $etags"
        expect 200
        etags+=", $(header ETag)"
        get "$MESH/export?format=ply&$option" --header "If-None-Match: $etags"
        expect 304
    done
}

test_a_bad_option_is_named() {
    local option
    upload_tube
    for option in normals=yes parts=0 precision=half 'precision=double&format=glb' \
        scale={0,-1,nan,inf,1cm,1e308,1e-320} 'scale=0,01' 'scale=1&scale=2'; do
        get "$MESH/export?$option"
        refused 422 invalid_field
        contains "$(field .detail)" "${option%%=*}"
    done
}

test_a_single_precision_ply_refuses_what_floats_cannot_hold() {
    upload '{"vertices":[0,0,0, 1,0,0, 0,1,0, 1e39,0,0], "triangles":[0,1,2]}'
    get "$MESH/export?format=ply&precision=single"
    refused 422 invalid_field
    contains "$(field .detail)" "32-bit floats"
    get "$MESH/export?format=ply&precision=single&scale=0.01"
    expect 200
}
