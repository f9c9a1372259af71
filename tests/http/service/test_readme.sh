# shellcheck shell=bash
# Replays the shell blocks of the README's walk-through. Their "#=>" lines are the wanted output.

test_walk_through() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^## Walk-through/,/^## /p' "$ROOT/README.md" | sed -n '/^```sh/,/^```$/{/^```/!p}' |
        sed "s|http://127.0.0.1:8080|$URL|" >"$SCRATCH/script"
    sed -n 's/^#=> //p' "$SCRATCH/script" >"$SCRATCH/wanted"
    [[ -s $SCRATCH/wanted ]] || fail "the README has no walk-through"
    (cd "$ROOT" && no_proxy='*' TMPDIR=$SCRATCH bash -euo pipefail "$SCRATCH/script") >"$SCRATCH/printed"
    diff -u "$SCRATCH/wanted" "$SCRATCH/printed"
}
