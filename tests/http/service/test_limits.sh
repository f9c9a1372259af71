# shellcheck shell=bash
# Each stated limit, at it and just past it.

TRIANGLE_OBJ=$'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'

test_upload_bytes_from_every_client() {
    local client limit=$((12 << 20))
    start_daemon --max-upload-bytes 12M
    padded $((limit + 1)) "$TRIANGLE_OBJ" >"$SCRATCH/past"
    every_client_is_refused /v1/meshes "$SCRATCH/past" --max-upload-bytes
    padded "$limit" "$TRIANGLE_OBJ" >"$SCRATCH/at"
    upload_file "$SCRATCH/at"
    for client in "${CLIENTS[@]}"; do
        post_by "$client" /v1/meshes "$SCRATCH/at"
        expect 200 .id "\"$MESH_ID\""
    done

    gzip "$SCRATCH/at" "$SCRATCH/past"
    post_large /v1/meshes "$SCRATCH/at.gz" --header 'Content-Encoding: gzip'
    expect 200 .id "\"$MESH_ID\""
    post_large /v1/meshes "$SCRATCH/past.gz" --header 'Content-Encoding: gzip'
    too_large "$limit bytes"
}

test_a_client_that_asks_first_sends_nothing_past_the_default_upload_limit() {
    local sent
    start_daemon
    truncate --size $(((256 << 20) + 1)) "$SCRATCH/past"
    sent=$(curl --silent --noproxy '*' --request POST --upload-file "$SCRATCH/past" \
        --expect100-timeout 60 --output /dev/null --write-out '%{http_code} %{size_upload}' \
        "$URL/v1/meshes")
    same "$sent" '413 0'
}

test_json_bytes_from_every_client() {
    local query='{"point":[1,1,0],"segment":[[0,0,0],[2,0,0]]}'
    padded $((16 << 20)) "$query" >"$SCRATCH/body"
    post_large /v1/segment/project "$SCRATCH/body"
    expect 200 .t 0.5
    echo >>"$SCRATCH/body"
    every_client_is_refused /v1/segment/project "$SCRATCH/body" '16777216 bytes'
}

test_binary_rays_from_every_client() {
    upload_grid
    truncate --size $((24 * 4000000)) "$SCRATCH/rays"
    post_large "$MESH/raycast/batch" "$SCRATCH/rays"
    expect 200
    same "$(stat --format %s "$ANSWER")" $((16 * 4000000))
    truncate --size +24 "$SCRATCH/rays"
    every_client_is_refused "$MESH/raycast/batch" "$SCRATCH/rays" '4 million rays'
}

test_triangles() {
    start_daemon --max-triangles 24
    upload_grid 4 3
    post /v1/meshes "$(grid_obj 4 3)"$'\nf 1 2 3'
    too_large '24 triangles'
}

# polygon_obj CORNERS
polygon_obj() {
    awk -v n="$1" 'BEGIN {
        for (i = 0; i < n; i++) print "v", i, i * i, 0
        printf "f"
        for (i = 1; i <= n; i++) printf " %d", i
        print ""
    }'
}

test_polygon_corners() {
    upload "$(polygon_obj 10000)"
    same "$(field .triangle_count)" 9998
    post /v1/meshes "$(polygon_obj 10001)"
    too_large 10000
}

# nested DEPTH: an object that is so deep, itself included.
nested() {
    local spaces
    printf -v spaces '%*s' $(($1 - 1)) ''
    echo "{\"point\":${spaces// /[}${spaces// /]}}"
}

test_nesting() {
    post /v1/segment/project "$(nested 64)"
    invalid
    post /v1/segment/project "$(nested 65)"
    refused 400 malformed_json
}

# rays COUNT [MEMBERS]: rays straight down at (1,1), in a file.
rays() {
    jq --null-input --compact-output \
        "{rays:[range($1) | {origin:[1,1,5000], direction:[0,0,-1]}], ${2-}}" >"$SCRATCH/rays"
}

test_json_rays() {
    upload_grid
    rays 100000
    post_large "$MESH/raycast" "$SCRATCH/rays"
    expect 200 '.results | length' 100000
    rays 100001
    post_large "$MESH/raycast" "$SCRATCH/rays"
    too_large 100000
}

# layers COUNT: so many triangles above each other.
layers() {
    jq --null-input --compact-output "{vertices:[range($1) | [0,0,.], [4,0,.], [0,4,.]],
                                       triangles:[range(3 * $1)]}"
}

# The answer is too large for jq, so this counts a word in it.
occurrences() { tr -c '[:lower:]_' '\n' <"$ANSWER" | grep --count --line-regexp --fixed-strings "$1"; }

test_hits() {
    upload "$(layers 1000)"
    rays 1000 all:true
    post_large "$MESH/raycast" "$SCRATCH/rays"
    expect 200
    same "$(occurrences front_face)" $((1000000 + 1000)) # each ray repeats its first as `hit`
    upload "$(layers 101)"
    rays 9901 all:true
    post_large "$MESH/raycast" "$SCRATCH/rays"
    too_large '1000000 hits'
}

# restore PANELS LISTS SEAMS: a session with so many of each, on $MESH.
restore() {
    jq --null-input --compact-output --arg mesh "$MESH_ID" "
        def named(count; item): [range(count) | {key: tostring, value: item}] | from_entries;
        {panels: named($1; {mesh: \$mesh}),
         lists: named($2; {panel: \"0\", first_edge: (. % 2), count: 1}),
         seams: named($3; {a: [\"0\"], b: [\"1\"]})}" >"$SCRATCH/session"
    post_large /v1/sessions "$SCRATCH/session"
}

test_panels_lists_and_seams() {
    upload_grid
    restore 257 2 1
    too_large 256
    restore 1 4097 1
    too_large 4096
    restore 1 2 2049
    too_large 2048

    restore 256 4096 2048
    expect 201 '[.panels, .lists, .seams | length]' '[256, 4096, 2048]'
    SESSION=$(header Location)
    put "$SESSION/panels/more" "$(panel)"
    too_large 256
    put "$SESSION/lists/more" '{"panel":"0","edges":[0]}'
    too_large 4096
    put "$SESSION/seams/more" '{"a":"0","b":"1"}'
    too_large 2048
}

# seam_of COUNT LAST: both sides are the list "run", so many times over, and then the list LAST.
seam_of() {
    jq --null-input --compact-output "[(range($1) | \"run\"), \"$2\"] | {a: ., b: .}"
}

test_lists_of_a_side() {
    grid_session
    put_list run '{"edges":[0]}'
    put "$SESSION/seams/long" "$(seam_of 255 run)"
    expect 200 '.a | length' 256
    put "$SESSION/seams/long" "$(seam_of 256 run)"
    too_large 256
}

test_stitches() {
    upload "$(polygon_obj 5000)"
    new_session "$(panel)"
    put_list run '{"first_edge":0,"count":3999}'
    put_list exact '{"first_edge":0,"count":3750}'
    put_list longer '{"first_edge":0,"count":3751}'
    large PUT "$SESSION/seams/long" --data "$(seam_of 249 longer)"
    too_large 1000000
    large PUT "$SESSION/seams/long" --data "$(seam_of 249 exact)"
    expect 200
    same "$(occurrences s)" $((2 * 1000000)) # one in each anchor
}
