#!/usr/bin/env bash
# usage: test_clean_root.sh [run] [test]
# Tries the README's two commands, or the one named, in a minimal Debian with only git and make
# added. It clones the last commit, so changes that are not committed take no part.
set -euo pipefail
shopt -s inherit_errexit

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
WORK=$(mktemp -d)
# shellcheck source=support/containers.sh
source "$ROOT/tests/deploy/support/containers.sh"
# shellcheck source=support/sample.sh
source "$ROOT/tests/deploy/support/sample.sh"
trap '[[ -z $RUNNER_PID ]] || stop_background TERM || true; remove_work' EXIT

# Behind a proxy that inspects TLS, npm needs the authorities that this machine was told to trust.
OPTIONS=()
if [[ -f ${NODE_EXTRA_CA_CERTS-} ]]; then
    cp "$NODE_EXTRA_CA_CERTS" "$WORK/authorities.pem"
    OPTIONS=(--volume "$WORK/authorities.pem:/authorities.pem:ro" --env NODE_EXTRA_CA_CERTS=/authorities.pem)
fi

# Each command gets a root of its own, so that neither leans on what the other installs.
make_root() {
    CONTAINER=$(new_debian_container)
    git -C "$ROOT" bundle create --quiet "$WORK/selvage.bundle" HEAD
    quietly "${BUILDAH[@]}" copy "$CONTAINER" "$WORK/selvage.bundle" /selvage.bundle
    # The package lists go again, as on a machine that has not fetched them for a while.
    quietly "${BUILDAH[@]}" run "$CONTAINER" -- sh -ec '
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends git make
        rm -rf /var/lib/apt/lists/*
        git clone --quiet /selvage.bundle /selvage'
    "${BUILDAH[@]}" config --workingdir /selvage "$CONTAINER"
}

is_listening_or_gone() { grep -q '"listening"' "$LOG" || has_ended "$RUNNER_PID"; }

try_run() {
    local url
    # The network is this machine's, where port 8080 may be taken.
    start_in_background "${OPTIONS[@]}" --env SELVAGE_LISTEN=127.0.0.1:0 -- make run
    within 3600 is_listening_or_gone || true
    url=$(grep '"listening"' "$LOG" | jq --raw-output .url) ||
        fail "make run: $(tail -n 60 "$LOG")"
    drape_the_sample "$ROOT/api/examples" "$url"
    [[ $(ask "$url/") == *assets/workbench.js* ]] || fail "there is no workbench: $(tail "$LOG")"
    # make reports the signal as a failure of its own.
    stop_background TERM || true
    within 30 is_silent "$url" || fail "the daemon outlived make"
}

is_silent() { ! ask "$1/healthz" >/dev/null 2>&1; }

try_test() {
    "${BUILDAH[@]}" run "${OPTIONS[@]}" "$CONTAINER" -- make test </dev/null || fail "make test"
}

(($# > 0)) || set -- run test
for target; do
    [[ $target == run || $target == test ]] || fail "usage: $0 [run] [test]"
done
for target; do
    echo "Trying 'make $target' in a clean Debian root"
    make_root
    "try_$target"
    quietly "${BUILDAH[@]}" rm "$CONTAINER"
    echo "'make $target' works in a clean Debian root"
done
