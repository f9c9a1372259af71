# shellcheck shell=bash
# The memory budget: what can never fit gets 413, and what must wait for others gets 503.

never_fits() { too_large --budget-bytes; }

is_busy() {
    refused 503 busy
    same "$(header Retry-After)" 1
}

test_a_body_beyond_the_budget() {
    start_daemon --budget-bytes 8M
    truncate --size 9M "$SCRATCH/zeros"
    every_client_is_refused /v1/meshes "$SCRATCH/zeros" --budget-bytes
    gzip "$SCRATCH/zeros"
    post_large /v1/meshes "$SCRATCH/zeros.gz" --header 'Content-Encoding: gzip'
    never_fits
}

# A glTF of 300 nodes, each with the same 20,000 triangles.
repeating_gltf() {
    jq --null-input --compact-output '{asset:{version:"2.0"}, nodes:[range(300) | {mesh:0}],
        meshes:[{primitives:[{attributes:{POSITION:0}}]}],
        accessors:[{bufferView:0, componentType:5126, count:60000, type:"VEC3"}],
        bufferViews:[{buffer:0, byteLength:720000}],
        buffers:[{byteLength:720000, uri:("data:application/octet-stream;base64," + "A" * 960000)}]}'
}

test_a_small_file_that_stands_for_a_large_mesh() {
    start_daemon --budget-bytes 16M
    repeating_gltf >"$SCRATCH/scene"
    post_large /v1/meshes "$SCRATCH/scene"
    never_fits
    upload "@$ROOT/tests/samples/patch_draco.glb"
}

test_reloads_answers_and_sewing_are_counted() {
    start_daemon
    sheet_obj 200 >"$SCRATCH/sheet"
    upload_file "$SCRATCH/sheet"
    new_session "$(jq --null-input "{panels:([range(40) | {key:tostring, value:$(panel)}] |
                                             from_entries)}")"
    stop_daemon

    start_daemon --budget-bytes 2M
    post "$MESH/raycast" "$(down 1 1)"
    never_fits
    stop_daemon

    start_daemon --budget-bytes 24M
    post "$MESH/raycast" "$(down 1 1)"
    expect 200
    post "$SESSION/sew" '{}'
    never_fits
    truncate --size $((24 * 800000)) "$SCRATCH/rays"
    post_large "$MESH/raycast/batch" "$SCRATCH/rays"
    never_fits
}

export_is() {
    large GET "$MESH/export?format=stl"
    [[ $STATUS == "$1" ]]
}

# The export has 16 MB, and the budget holds one of them.
test_an_unread_answer_makes_large_work_wait_but_no_pick() {
    local reader
    start_daemon
    sheet_obj 400 >"$SCRATCH/sheet"
    upload_file "$SCRATCH/sheet"
    new_session "$(panel)"
    stop_daemon
    start_daemon --budget-bytes 36M --timeout 5m
    post "$SESSION/pick" "$(down 1 1)"
    expect 200

    needs_node
    node "$HERE/support/connections.js" "$URL" unread "$MESH/export?format=stl" >"$SCRATCH/reader" &
    reader=$!
    eventually test -s "$SCRATCH/reader" || fail "the export did not begin"
    large GET "$MESH/export?format=stl"
    is_busy
    truncate --size 12M "$SCRATCH/zeros"
    post_by python/plain /v1/meshes "$SCRATCH/zeros"
    expect 503 .code '"busy"'
    post_by curl/expect /v1/meshes "$SCRATCH/zeros"
    is_busy
    post "$SESSION/lists/hem/gather" "$(down 1.5 0.1)"
    expect 200 .outcome '"started"'

    kill "$reader"
    eventually export_is 200 || fail "the budget was not given back"
}

test_uploads_that_fit_one_at_a_time_do_not_all_starve() {
    local index clients=()
    start_daemon --budget-bytes 32M
    for index in {1..6}; do
        sheet_obj 300 >"$SCRATCH/sheet$index"
    done
    for index in {1..6}; do
        curl --silent --noproxy '*' --data-binary "@$SCRATCH/sheet$index" --output /dev/null \
            --write-out '%{http_code}\n' "$URL/v1/meshes" >>"$SCRATCH/statuses" &
        clients+=($!)
    done
    wait "${clients[@]}"
    [[ $(sort --unique "$SCRATCH/statuses" | xargs) =~ ^201( 503)?$ ]] || fail "$(<"$SCRATCH/statuses")"
    for index in {1..6}; do
        post_large /v1/meshes "$SCRATCH/sheet$index"
        [[ $STATUS == 20[01] ]] || fail_on_answer "a retry failed"
    done
}

test_a_cold_session_does_not_pay_for_its_cached_meshes() {
    local index panels='{}'
    start_daemon
    for index in {1..8}; do
        sheet_obj 100 >"$SCRATCH/sheet"
        upload_file "$SCRATCH/sheet"
        panels=$(jq ".p$index = $(panel)" <<<"$panels")
    done
    new_session "{\"panels\":$panels}"
    stop_daemon
    start_daemon --budget-bytes 6M
    post "$SESSION/pick" "$(down 1 1)"
    expect 200
}

# Uploads the sheet as the tenant whose key is $1, and prints the path of its 16 MB export.
export_path_for() {
    post_large /v1/meshes "$SCRATCH/sheet" --oauth2-bearer "$1"
    echo "/v1/meshes/$(field .id)/export?format=stl"
}

test_slow_downloads_of_one_tenant_leave_room_for_another() {
    local north=0123456789abcdef0123456789abcdef south=fedcba9876543210fedcba9876543210
    local index path readers=()
    printf 'north %s\nsouth %s\n' "$north" "$south" >"$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys" --budget-bytes 128M --timeout 5m
    sheet_obj 400 >"$SCRATCH/sheet"
    path=$(export_path_for "$north")
    same "$(export_path_for "$south")" "$path"
    for index in {1..9}; do
        curl --silent --noproxy '*' --oauth2-bearer "$north" --limit-rate 1K --max-time 60 \
            --dump-header "$SCRATCH/head$index" --output /dev/null "$URL$path" &
        readers+=($!)
        eventually test -s "$SCRATCH/head$index" || fail "a download did not begin"
    done
    large GET "$path" --oauth2-bearer "$north"
    local status_for_north=$STATUS
    large GET "$path" --oauth2-bearer "$south"
    kill "${readers[@]}" 2>/dev/null || true
    same "$status_for_north $STATUS" "503 200"
}

test_a_session_too_large_to_load_can_be_deleted() {
    local lists seam
    needs_own_daemon
    start_daemon
    grid_session
    lists=$(jq --null-input --compact-output '[range(256) | "hem"]')
    gather 0
    for seam in {1..40}; do
        put "$SESSION/seams/s$seam" "{\"a\":$lists,\"b\":$lists}"
        expect 200
    done
    stop_daemon
    start_daemon --budget-bytes 1M
    get "$SESSION"
    refused 413 too_large
    delete "$SESSION" --header 'If-Match: "41"'
    refused 412 revision_mismatch
    delete "$SESSION" --header 'If-None-Match: *'
    refused 412 revision_mismatch
    delete "$SESSION" --header 'If-Match: "42"'
    expect 204
    delete "$MESH"
    expect 204
}
