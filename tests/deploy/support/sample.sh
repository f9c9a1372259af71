# shellcheck shell=bash
# What every way of getting Selvage must be able to do. The caller has $ROOT, $WORK and `fail`.

# drape_the_sample EXAMPLES_FOLDER URL: takes the sample pattern to a GLB, by the folder's script.
drape_the_sample() {
    local file=$WORK/t-shirt.glb printed
    rm -f "$file"
    printed=$(no_proxy='*' "$1/dress-t-shirt.sh" "$2" "$file") || fail "dress-t-shirt.sh: $printed"
    [[ $printed != *warning:* ]] || fail "the sample has a warning: $printed"
    sed -n 's/^report: //p' <<<"$printed" | jq '.settled and .inside_body == 0' | grep -qx true ||
        fail "the shirt is not at rest outside the body: $printed"
    node "$ROOT/tests/deploy/check_shirt.js" "$file" || fail 'the GLB is not a worn T-shirt'
}
