# shellcheck shell=bash
# Sessions, their panels and the cursor.

test_create_read_and_delete() {
    upload_grid
    post /v1/sessions "{\"mesh\":\"$MESH_ID\",\"can_upload\":true}"
    expect 201 '[.revision, (.token | type)]' '[1, "string"]'
    SESSION=/v1/sessions/$(field .id)
    same "$(header Location)" "$SESSION"
    get "$SESSION"
    expect 200 'del(.id, .expires_at)' "{revision:1, unit:null, lists:{}, seams:{},
        panels:{main:{mesh:\"$MESH_ID\", transform:[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}}}"
    same "$(header ETag)" '"1"'
    delete "$SESSION"
    expect 204
    get "$SESSION"
    refused 404 not_found
}

test_an_empty_body_makes_an_empty_session() {
    post /v1/sessions ''
    expect 201 .panels '{}'
    post "$(header Location)/pick" "$(down 1 1)"
    expect 200 . '{panel:null, hit:null, snap:null, point:null, on_boundary:false}'
}

test_bad_sessions() {
    local panels
    upload_grid
    post /v1/sessions '{"mesh":"no-such-mesh"}'
    invalid /mesh
    post /v1/sessions '{"panels":{"a/b":{"mesh":"no-such-mesh"}}}'
    invalid /panels/a~1b/mesh
    post /v1/sessions "{\"panels\":{\"..\":$(panel)}}"
    invalid
    panels=$(printf "\"%s\":$(panel)," {1..257})
    post /v1/sessions "{\"panels\":{${panels%,}}}"
    refused 413 too_large
}

test_every_route_misses_an_unknown_session() {
    local session=/v1/sessions/00000000000000000000000000000000 path
    upload_grid
    for path in '' /panels/main /lists/hem; do
        get "$session$path"
        refused 404 not_found
        delete "$session$path"
        refused 404 not_found
    done
    for path in /undo /redo /lists/hem/reverse; do
        request POST "$session$path"
        refused 404 not_found
    done
    for path in /pick /lists/hem/gather; do
        post "$session$path" "$(down 1 1)"
        refused 404 not_found
    done
    put "$session/panels/main" "$(panel)"
    refused 404 not_found
    put "$session/lists/hem" '{"edges":[0]}'
    refused 404 not_found
}

test_find_sessions_by_mesh() {
    local first found
    grid_session
    first=$SESSION
    new_session "$(panel)"
    get "/v1/sessions?mesh=$MESH_ID&limit=1"
    expect 200 '.sessions | length' 1
    found=$(field '.sessions[0].id')
    get "/v1/sessions?mesh=$MESH_ID&after=$(field .next)"
    expect 200 "[([.sessions[].id, \"$found\"] | sort), .next]" \
        "[([\"${first##*/}\", \"${SESSION##*/}\"] | sort), null]"
    get '/v1/sessions?limit=0'
    invalid
}

test_restore_a_saved_session() {
    local saved expand
    grid_session
    put "$LIST" '{"from":{"edge":2,"t":0.3333333333333333},"to":{"vertex":0}}'
    for expand in '' '?expand=lists'; do
        get "$SESSION$expand"
        expect 200 '.lists.hem | [has("edges"), has("points")] | unique' "[\"$expand\" != \"\"]"
        saved=$ANSWER
        post "/v1/sessions$expand" "@$saved"
        expect 201 '[.panels, .lists]' "$(jq '[.panels, .lists]' "$saved")"
        [[ $(header Location) != "$SESSION" ]] || fail "the session kept its id"
    done
    get "$SESSION?expand=everything"
    invalid
}

test_add_read_and_delete_a_panel() {
    local wanted
    grid_session
    wanted="{mesh:\"$MESH_ID\", transform:[2,0,0,0, 0,2,0,0, 0,0,2,0, 5,6,7,1]}"
    put "$SESSION/panels/back" "$(panel '{"position":[5,6,7],"scale":[2,2,2]}')"
    expect 200 . "$wanted"
    get "$SESSION/panels/back"
    expect 200 . "$wanted"
    delete "$SESSION/panels/back"
    expect 204
    get "$SESSION/panels/back"
    refused 404 not_found
    delete "$SESSION/panels/back"
    refused 404 not_found
    put "$SESSION/panels/back" '{"mesh":"no-such-mesh"}'
    invalid /mesh
}

test_every_form_of_transform() {
    local transform
    upload_grid
    for transform in '[1,0,0,0, 0,-1,0,0, 0,0,-1,0, 5,6,0,1]' \
        '{"elements":[1,0,0,0, 0,-1,0,0, 0,0,-1,0, 5,6,0,1]}' \
        '{"position":{"x":5,"y":6},"rotation":{"x":1,"y":0,"z":0,"w":0}}' \
        '{"position":[5,6,0],"rotation":{"isQuaternion":true,"_x":1,"_y":0,"_z":0,"_w":0}}' \
        '{"e00":1,"e01":0,"e02":0,"e03":5, "e10":0,"e11":-1,"e12":0,"e13":6,
          "e20":0,"e21":0,"e22":-1,"e23":0, "e30":0,"e31":0,"e32":0,"e33":1}'; do
        post /v1/sessions "$(panel "$transform")"
        expect 201 .panels.main.transform '[1,0,0,0, 0,-1,0,0, 0,0,-1,0, 5,6,0,1]'
    done
}

test_lists_follow_their_panel_and_hold_it() {
    grid_session
    gather 0
    put "$SESSION/panels/main" "$(panel '{"position":[0,0,1],"scale":[3,1,1]}')"
    get "$LIST"
    expect 200 '[.length, .points]' '[3, [[0,0,1],[3,0,1]]]'
    delete "$SESSION/panels/main"
    refused 409 in_use
    upload_grid
    put "$SESSION/panels/main" "$(panel)"
    refused 409 in_use
    delete "$LIST"
    put "$SESSION/panels/main" "$(panel)"
    expect 200 .mesh "\"$MESH_ID\""
}

test_pick_across_panels() {
    upload_grid
    new_session "{\"panels\":{\"low\":$(panel),\"high\":$(panel '{"position":[2,0,1]}')}}"
    post "$SESSION/pick" "$(down 3.5 0.25)"
    expect 200 '[.panel, .hit.point, .point, .on_boundary]' '["high", [3.5,0.25,1], [3.5,0,1], true]'
    post "$SESSION/pick" "$(down 3.5 0.25 '"panel":"low","max_distance":0.1')"
    expect 200 '[.panel, .snap, .point, .on_boundary]' '["low", null, [3.5,0.25,0], false]'
    post "$SESSION/pick" '{"point":[-1,1.5,0]}'
    expect 200 '[.panel, .hit, .point]' '["low", null, [0,1.5,0]]'
    post "$SESSION/pick" "$(down 50 50 '"max_distance":1')"
    expect 200 '[.panel, .point]' '[null, null]'
    post "$SESSION/pick" "$(down 1 1 '"panel":"sleeve"')"
    invalid /panel
    get "$SESSION"
    expect 200 .revision 1
}

test_names_stay_text() {
    local name
    grid_session
    put "$SESSION/lists/%E8%A2%96%20a%2Fb%22%27%3Ci%3E%25+" '{"edges":[0]}'
    get "$SESSION"
    expect 200 '.lists | keys' '["袖 a/b\"\u0027<i>%+"]'
    for name in %00 a%0Ab %FF %2E%2E "$(printf 'n%.0s' {1..129})"; do
        put "$SESSION/lists/$name" '{"edges":[0]}'
        invalid
        put "$SESSION/panels/$name" "$(panel)"
        invalid
    done
}

has_expired() {
    get "$SESSION"
    [[ $STATUS != 200 ]]
}

test_expiry() {
    start_daemon --session-ttl 1
    grid_session
    expect 201 '.expires_at | sub("\\.[0-9]+"; "") | fromdate - now < 3' true
    eventually has_expired || fail "the session did not expire"
    refused 404 not_found
    get "/v1/sessions?mesh=$MESH_ID"
    expect 200 .sessions '[]'
    delete "$MESH"
    expect 204
}
