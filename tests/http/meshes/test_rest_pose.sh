# shellcheck shell=bash
# Skins and morph targets, and the meshes that a release stored without them.
# shellcheck source=../support/released_store.sh
source "$HERE/support/released_store.sh"

RIGGED=$ROOT/tests/samples/patch_rigged.gltf

test_skins_and_morphs_agree_with_three() {
    needs_npm_packages
    node "$HERE/meshes/check_rest_pose.js" "$URL" || fail 'three.js draws another mesh'
}

test_a_rigged_file_has_its_hash_as_its_id() {
    local hash
    hash=$(sha256sum <"$RIGGED")
    upload "@$RIGGED"
    same "$MESH_ID" "${hash%% *}"
    post /v1/meshes "@$RIGGED"
    expect 200 .id "\"$MESH_ID\""
}

# Release 0ab8791 wrote this store, from an upload of the sample.
test_a_misread_mesh_stays_and_its_file_gets_a_new_id() {
    local hash corrected
    needs_sqlite
    hash=$(sha256sum <"$RIGGED")
    corrected=$(printf 'selvage correction 1 %s' "${hash%% *}" | sha256sum)
    load_released_store "$ROOT/tests/stores/misread"
    start_with_released_key
    send_as "$RELEASED_KEY" POST /v1/meshes "@$RIGGED"
    expect 201 '[.id, .area]' "[\"${corrected%% *}\", 4]"
    send_as "$RELEASED_KEY" POST /v1/meshes "@$RIGGED"
    expect 200 .id "\"${corrected%% *}\""
    send_as "$RELEASED_KEY" GET "/v1/meshes/${hash%% *}"
    expect 200 .area 0.0625
}
