# shellcheck shell=bash
# How files travel: forms, gzip in both directions, and ETags of what never changes.

# Sets $FILE to a new OBJ, and $FILE_ID to its hash.
new_file() {
    FILE=$SCRATCH/panel.obj
    grid_obj 4 3 >"$FILE"
    read -r FILE_ID _ < <(sha256sum "$FILE")
}

test_a_form_gives_the_id_of_its_file() {
    new_file
    request POST /v1/meshes --form 'note=the front' --form "mesh=@$FILE" --form 'after=1'
    expect 201 .id "\"$FILE_ID\""
    request POST /v1/meshes --form "mesh=<$FILE"
    expect 200 .id "\"$FILE_ID\""
}

test_the_content_type_decides_nothing() {
    new_file
    post /v1/meshes "@$FILE" --header 'Content-Type: multipart/form-data; boundary=x'
    expect 201 .id "\"$FILE_ID\""
    {
        printf -- '--x\r\nContent-Disposition: form-data; name="a"; filename="a.obj"\r\n\r\n'
        cat "$FILE"
        printf -- '\r\n--x--\r\n'
    } >"$SCRATCH/form"
    local type
    for type in 'multipart/form-data; boundary="x"' multipart/form-data text/plain; do
        post /v1/meshes "@$SCRATCH/form" --header "Content-Type: $type"
        expect 200 .id "\"$FILE_ID\""
    done
}

test_bad_forms() {
    new_file
    request POST /v1/meshes --form "a=@$FILE" --form "b=@$FILE"
    refused 400 malformed_request
    request POST /v1/meshes --form "a=@$FILE" --form weld=0.1
    invalid
    contains "$(field .detail)" query
    post /v1/meshes $'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nv 0 0 0\n' \
        --header 'Content-Type: multipart/form-data; boundary=x'
    refused 400 malformed_request
}

test_gzip_uploads() {
    new_file
    { head -n 5 "$FILE" | gzip && tail -n +6 "$FILE" | gzip; } >"$FILE.gz"
    post /v1/meshes "@$FILE.gz" --header 'Content-Encoding: gzip'
    expect 201 .id "\"$FILE_ID\""
    down 1 1 | gzip >"$SCRATCH/ray.gz"
    post "/v1/meshes/$FILE_ID/raycast" "@$SCRATCH/ray.gz" --header 'Content-Encoding: gzip'
    expect 200 .hit.distance 5

    head -c -6 "$FILE.gz" >"$SCRATCH/cut.gz"
    post /v1/meshes "@$SCRATCH/cut.gz" --header 'Content-Encoding: gzip'
    refused 400 malformed_request
    post /v1/meshes "@$FILE" --header 'Content-Encoding: gzip'
    refused 400 malformed_request
    post /v1/meshes "@$FILE" --header 'Content-Encoding: br'
    refused 415 unknown_format
}

test_the_upload_limit_counts_unpacked_bytes() {
    start_daemon --max-upload-bytes 100K
    head -c 20000000 /dev/zero | gzip >"$SCRATCH/zeros.gz"
    post /v1/meshes "@$SCRATCH/zeros.gz" --header 'Content-Encoding: gzip'
    refused 413 too_large
}

test_large_text_answers_are_packed_on_request() {
    upload_grid 20 20
    get "$MESH/export" --header 'Accept-Encoding: gzip;q=0, br'
    same "$(header Content-Encoding)" ''
    local plain=$ANSWER
    get "$MESH/export" --compressed
    same "$(header Content-Encoding)" gzip
    contains "$(header Vary)" Accept-Encoding
    cmp "$plain" "$ANSWER"
    get /healthz --compressed
    same "$(header Content-Encoding)" ''
}

test_what_is_immutable_answers_304() {
    upload_grid
    local path etag
    for path in /openapi.json "$MESH" "$MESH/boundary" "$MESH/export?format=json"; do
        get "$path" --compressed
        etag=$(header ETag)
        get "$path" --header "If-None-Match: \"other\", $etag"
        expect 304
        get "$path" --header 'If-None-Match: "other"'
        expect 200
    done
    delete "$MESH"
    get "$MESH/export" --header "If-None-Match: $etag"
    refused 404 not_found
}

# post_dotnet_form FIELD FILE: sends a text field and $OBJ with these parameters, as .NET does.
post_dotnet_form() {
    printf '%s\r\n' --a-b 'Content-Type: text/plain; charset=utf-8' \
        "Content-Disposition: form-data; $1" '' 0.1 \
        --a-b "Content-Disposition: form-data; $2" '' "$OBJ" --a-b-- >"$SCRATCH/form"
    post /v1/meshes "@$SCRATCH/form" --header 'Content-Type: multipart/form-data; boundary="a-b"'
}

test_form_parameters_need_no_quotes() {
    local field file id
    OBJ=$(grid_obj 4 3)
    post /v1/meshes "$OBJ"
    id=$(field .id)
    for field in name=weld name=format 'x=1;name="weld"'; do
        post_dotnet_form "$field" 'name=file; filename=a.obj'
        invalid
    done
    for file in "name=file; filename=a.obj; filename*=utf-8''a.obj" "filename*=utf-8''%C3%A4.obj" \
        'name=format; filename="a; name=weld"'; do
        for field in name=welder 'name="filename=x"'; do
            post_dotnet_form "$field" "$file"
            expect 200 .id "\"$id\""
        done
    done
}
