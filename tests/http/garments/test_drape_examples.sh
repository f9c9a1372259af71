# shellcheck shell=bash
# The sample designs on the sample mannequin. Their meshes are coarse, to keep the tests short.

# expect_worn FILE LOW HIGH: a GLB with four openings, whose hem is between those heights in metres
# and whose top is on the shoulders.
expect_worn() {
    upload "@$1"
    expect "$STATUS" '.topology | [.components, .boundary_loops]' '[1, 4]'
    expect "$STATUS" ".bounds | [.min[1] > $2, .min[1] < $3, .max[1] > 1.42, .max[1] < 1.52]" \
        '[true, true, true, true]'
}

test_the_example_drapes_a_dress() {
    local examples=$ROOT/api/examples printed=$SCRATCH/printed
    no_proxy='*' "$examples/drape.sh" "$URL" "$SCRATCH/worn.glb" "$examples/dress.json" 5 >"$printed"
    same "$(sed -n '/^warning/p' "$printed")" ''
    same "$(sed -n 's/^report: //p' "$printed" | jq -c '[.settled, .inside_body]')" '[true,0]'
    expect_worn "$SCRATCH/worn.glb" 0.42 0.56
}

test_the_readme_drapes_a_t_shirt() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^## /q; /^api=/,/^```$/{/^```/!p}' "$ROOT/README.md" |
        sed "s|http://127.0.0.1:8080|$URL|; s|/import|&?spacing=4|" >"$SCRATCH/script"
    ln -s "$ROOT/api" "$SCRATCH/api"
    (cd "$SCRATCH" && no_proxy='*' bash -euo pipefail script)
    expect_worn "$SCRATCH/t-shirt.glb" 0.74 0.86
}

test_the_designs_are_what_their_scripts_draft() {
    local examples=$ROOT/api/examples
    diff -u <(jq . "$examples/t-shirt.json") <(python3 -B "$examples/draft_t_shirt.py" --json | jq .)
    diff -u <(jq . "$examples/dress.json") <(python3 -B "$examples/draft_dress.py" | jq .)
}
