# shellcheck shell=bash
# What all routes share: routing, JSON bodies and CORS; and the service's own routes.

project() { post /v1/segment/project "$@"; }

# with_segment MEMBERS: a request to project that lacks only its point.
with_segment() { echo "{\"segment\":[[0,0,0],[1,0,0]],$1}"; }

test_health() {
    get /healthz
    expect 200 . '{status:"ok"}'
    request HEAD /healthz
    expect 200
}

test_serves_its_contract() {
    get /openapi.json
    expect 200
    cmp "$ANSWER" "$ROOT/api/openapi.json"
}

test_unknown_paths() {
    local path
    grid_session
    for path in /v2/meshes /v1/meshes/ "$MESH/colour" "$SESSION/lists/" "$SESSION/panels/main/"; do
        get "$path"
        refused 404 not_found
    done
}

test_wrong_methods() {
    get /v1/plane/raycast
    refused 405 method_not_allowed
    contains "$(header Allow)" POST
    request PATCH /v1/meshes/any
    refused 405 method_not_allowed
    contains "$(header Allow)" GET
    contains "$(header Allow)" DELETE
}

test_malformed_json() {
    local body
    for body in '' '{"point":' "$(with_segment '"point":[0,0,0]') junk" $'{"\xff":1}' \
        "$(printf '[%.0s' {1..65} && printf ']%.0s' {1..65})"; do
        project "$body"
        refused 400 malformed_json
    done
}

test_the_pointer_names_the_member_at_fault() {
    project "$(with_segment '"point":[0,0,0],"tolerence":1')"
    invalid /tolerence
    project "$(with_segment '"point":[0,0,0],"point":[1,1,1]')"
    invalid /point
    project "$(with_segment '"point":[0,0]')"
    invalid /point
    project "$(with_segment '"point":[0,0,0],"tolerance":1e999')"
    invalid /tolerance
    project "$(with_segment '"point":[0,0,0],"tolerance":"1"')"
    invalid /tolerance
}

test_null_is_absent_and_any_content_type_will_do() {
    project "$(with_segment '"point":[0,2,0],"tolerance":null')" --header 'Content-Type: image/png'
    expect 200 .distance 2
}

test_json_body_limit() {
    head -c $((16 * 1024 * 1024 + 1)) /dev/zero | tr '\0' ' ' >"$SCRATCH/spaces"
    project "@$SCRATCH/spaces"
    refused 413 too_large
    rm "$EXCHANGE.request"
}

test_connections_are_kept_alive() {
    same "$(curl --silent --noproxy '*' --write-out '%{num_connects}' \
        --output /dev/null "$URL/v1/meshes/none" --output /dev/null "$URL/healthz")" 10
}

test_preflight() {
    request OPTIONS /v1/sessions/any/lists/hem --header 'Origin: http://localhost:5173' \
        --header 'Access-Control-Request-Method: PUT' \
        --header 'Access-Control-Request-Headers: content-type,if-match'
    expect 204
    same "$(header Access-Control-Allow-Origin)" http://localhost:5173
    contains "$(header Access-Control-Allow-Methods)" PUT
    contains "$(header Access-Control-Allow-Headers)" content-type
    contains "$(header Access-Control-Allow-Headers)" if-match
}

test_local_pages_can_read_answers_and_errors() {
    local path
    for path in /v1/meshes /v1/meshes/none; do
        get "$path" --header 'Origin: http://127.0.0.1:3000'
        same "$(header Access-Control-Allow-Origin)" http://127.0.0.1:3000
        contains "$(header Access-Control-Expose-Headers)" ETag
        contains "$(header Access-Control-Expose-Headers)" Location
        contains "$(header Vary)" Origin
    done
}

test_other_origins_need_the_flag() {
    local origin
    start_daemon --cors-origin https://atelier.example
    get /v1/meshes --header 'Origin: https://atelier.example'
    expect 200
    same "$(header Access-Control-Allow-Origin)" https://atelier.example
    for origin in https://other.example https://atelier.example.other.example; do
        get /v1/meshes --header "Origin: $origin"
        refused 403 forbidden
        same "$(header Access-Control-Allow-Origin)" ''
    done
}
