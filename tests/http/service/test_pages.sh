# shellcheck shell=bash
# How the pages and their files are served. tests/browser/ has what they do.

# Plain `make` may have left the pages out. With $PAGES_ARE_BUNDLED, that is a failure.
needs_bundled_pages() {
    get /docs
    grep -q 'without its pages' "$ANSWER" || return 0
    [[ -z ${PAGES_ARE_BUNDLED-} ]] || fail "this daemon was built without its pages"
    note_skipped "this daemon was built without its pages; 'make web' adds them"
    exit "$SKIP_STATUS"
}

expect_page_file() {
    expect 200
    same "$(header Content-Type)" "$1"
    same "$(header X-Content-Type-Options)" nosniff
    local policy
    policy=$(header Content-Security-Policy)
    contains "$policy" "default-src 'none'"
    contains "$policy" "script-src 'self' 'wasm-unsafe-eval';"
    contains "$policy" "frame-ancestors 'none'"
    policy=${policy/wasm-unsafe-eval/}
    [[ $policy != *unsafe* && $policy != *http* ]] || fail "a loose policy: $policy"
}

test_pages_are_open_on_a_daemon_with_keys() {
    echo "north 0123456789abcdef0123456789abcdef" >"$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys"
    for path in / /docs '/?session=1'; do
        get "$path"
        expect_page_file 'text/html; charset=utf-8'
    done
    get /assets/favicon.svg
    expect_page_file image/svg+xml
}

test_a_page_loads_its_files_by_relative_addresses() {
    local -A types=([js]='text/javascript; charset=utf-8' [css]='text/css; charset=utf-8'
        [svg]=image/svg+xml)
    local page file files
    needs_bundled_pages
    for page in / /docs; do
        get "$page"
        ! grep -E '(src|href)="(/|[a-z]+://)' "$ANSWER" || fail "$page has an absolute address"
        mapfile -t files < <(grep -oE 'assets/[a-z]+\.(js|css|svg)' "$ANSWER" | sort -u)
        same "${#files[@]}" 3
        for file in "${files[@]}"; do
            get "/$file"
            expect_page_file "${types[${file##*.}]}"
        done
    done
}

# The image and the package always have it. Plain `make` has it only where its tools are.
test_the_module_for_picking_is_served() {
    needs_bundled_pages
    get /assets/workbench.js
    if [[ -z ${PAGES_ARE_BUNDLED-} ]] && ! grep -q picking.wasm "$ANSWER"; then
        note_skipped "this daemon was built without the module; 'make wasm' adds it"
        exit "$SKIP_STATUS"
    fi
    get /assets/picking.wasm
    expect_page_file application/wasm
    same "$(head -c 4 "$ANSWER" | tail -c 3)" asm
}

test_a_file_comes_packed_or_plain_and_only_once() {
    needs_bundled_pages
    get /assets/docs.js
    same "$(header Content-Encoding)" ''
    local plain=$ANSWER etag
    etag=$(header ETag)

    get /assets/docs.js --header 'Accept-Encoding: gzip'
    same "$(header Content-Encoding)" gzip
    same "$(header Vary | grep -c Accept-Encoding)" 1
    gzip --decompress <"$ANSWER" | cmp - "$plain" || fail "the packed file differs"

    request HEAD /assets/docs.js
    same "$(header Content-Length) $(header ETag)" "$(wc -c <"$plain") $etag"
    get /assets/docs.js --header "If-None-Match: W/$etag" --header 'Accept-Encoding: gzip'
    expect 304
    get /assets/docs.css --header "If-None-Match: $etag"
    expect 200
}

test_bundled_libraries_keep_their_notices() {
    needs_bundled_pages
    get /assets/licenses.txt
    expect_page_file 'text/plain; charset=utf-8'
    for words in '==== three ' '==== swagger-ui-dist ' 'Apache License' '@license React'; do
        grep -qF "$words" "$ANSWER" || fail "the notices lack '$words'"
    done
}

test_there_are_no_other_files() {
    for name in missing.js docs.html docs.js%00 ..%2Fopenapi.json "$(printf 'a%.0s' {1..600})"; do
        get "/assets/$name"
        refused 404 not_found
    done
    post /docs '{}'
    refused 405 method_not_allowed
}
