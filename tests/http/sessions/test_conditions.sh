# shellcheck shell=bash
# Conditional requests (RFC 9110, section 13). test_history.sh has If-Match with a revision.

test_a_put_can_only_create_or_only_replace() {
    seamed_panels
    local kind name body revision
    for kind in panels lists seams; do
        get "$SESSION"
        name=$(field ".$kind | keys[0]") body=$(field ".$kind | first(.[])") revision=$(header ETag)
        put "$SESSION/$kind/$name" "$body" --header 'If-None-Match: *'
        refused 412 revision_mismatch
        put "$SESSION/$kind/new" "$body" --header 'If-Match: *'
        refused 412 revision_mismatch
        put "$SESSION/$kind/$name" "$body" --header 'If-Match: *'
        expect 200
        same "$(header ETag)" "$revision"
        put "$SESSION/$kind/new" "$body" --header 'If-None-Match: *' --header "If-Match: $revision"
        expect 200
        delete "$SESSION/$kind/new" --header 'If-None-Match: *'
        refused 412 revision_mismatch
        delete "$SESSION/$kind/new" --header 'If-Match: *'
        expect 204
        delete "$SESSION/$kind/new" --header 'If-Match: *'
        refused 404 not_found
    done
}

test_an_unchanged_session_answers_304() {
    grid_session
    gather 0
    local path etag
    for path in "$SESSION" "$SESSION/panels/main" "$LIST"; do
        get "$path"
        etag=$(header ETag)
        same "$(header Cache-Control)" no-store
        get "$path" --header "If-None-Match: $etag"
        expect 304
        same "$(header ETag)" "$etag"
    done
    get "$SESSION/lists/missing" --header "If-None-Match: $etag"
    refused 404 not_found
    gather 1
    get "$LIST" --header "If-None-Match: $etag"
    expect 200 .count 2
}

test_a_304_has_the_vary_and_length_of_its_200() {
    grid_session
    local path encoding vary length
    for path in /openapi.json /docs "$SESSION" "$MESH" "$MESH/boundary" "$MESH/export"; do
        for encoding in gzip identity; do
            request HEAD "$path" --header "Accept-Encoding: $encoding"
            vary=$(header Vary) length=$(header Content-Length)
            # These are not computed for a 304, so their length is unknown.
            [[ $path != "$MESH"/* ]] || length=''
            get "$path" --header "Accept-Encoding: $encoding" --header "If-None-Match: $(header ETag)"
            expect 304
            same "$(header Vary)" "$vary"
            same "$(header Content-Length)" "$length"
            same "$(header Transfer-Encoding)$(header Content-Encoding)$(header Content-Type)" ''
        done
    done
}

test_a_mesh_is_deleted_only_if_it_matches() {
    upload_grid 7 2
    get "$MESH" --compressed
    local etag
    etag=$(header ETag)
    delete "$MESH" --header 'If-Match: "other"'
    refused 412 revision_mismatch
    delete "$MESH" --header 'If-None-Match: *'
    refused 412 revision_mismatch
    delete "$MESH" --header "If-Match: $etag"
    expect 204
    delete "$MESH" --header "If-Match: $etag"
    refused 404 not_found
}
