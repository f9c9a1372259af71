# shellcheck shell=bash
# Tools that `make check` does not install. A test that lacks one fails, unless run.sh was given
# `--missing-tools skip`.

MISSING_TOOLS=fail

may_skip_missing_tools() { [[ $MISSING_TOOLS == skip ]]; }

# note_skipped REASON: run.sh prints it with the test's name.
note_skipped() { echo "$1" >"$SCRATCH/skipped"; }

# skip_or_fail REASON: ends the test.
skip_or_fail() {
    may_skip_missing_tools || fail "$1; 'make test' installs what the tests need"
    note_skipped "$1"
    exit "$SKIP_STATUS"
}

needs_node() { command -v node >/dev/null || skip_or_fail 'Node.js is not installed'; }

needs_npm_packages() {
    needs_node
    [[ -e $ROOT/tests/node_modules/.package-lock.json ]] ||
        skip_or_fail 'the npm packages of tests/package.json are not installed'
}

# check_with_promtool FILE: without promtool, the rest of the test still runs.
check_with_promtool() {
    local promtool=$ROOT/build/tools/promtool
    if [[ ! -x $promtool ]] && may_skip_missing_tools; then
        promtool=$(command -v promtool) || {
            note_skipped 'the check of the format, because promtool is not installed'
            return 0
        }
    fi
    [[ -x $promtool ]] || "$ROOT/.setup/unpack" "$promtool" promtool prometheus
    "$promtool" check metrics <"$1" || fail 'promtool refuses the metrics'
}
