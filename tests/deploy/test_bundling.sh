#!/usr/bin/env bash
# usage: test_bundling.sh CONFIG BUILD_FOLDER
# What make does about the pages, with and without Node. It works in a copy of the built tree.
set -euo pipefail
shopt -s inherit_errexit

# shellcheck source=install_support.sh
source "$(dirname "$0")/install_support.sh"
# shellcheck source=../http/support/daemon.sh
source "$ROOT/tests/http/support/daemon.sh"

unset MAKEFLAGS MAKELEVEL MFLAGS SELVAGE_LISTEN
export CONFIG=$1
BUILD=$2
SCRATCH=$(mktemp -d)
DAEMON_COMMAND=("$BUILD/selvaged") DAEMON_PID=''
trap 'kill_daemon; rm -rf "$SCRATCH"' EXIT

# With their dates, the objects need not be compiled again.
copy_the_tree() {
    mkdir "$SCRATCH/tree" "$SCRATCH/bin"
    cd "$ROOT"
    tar --create --format=posix --exclude=node_modules Makefile .setup api lib server tests \
        "$BUILD"/obj/{lib,server} build/wasm | tar --extract --directory "$SCRATCH/tree"
    cd "$SCRATCH/tree"
    PATH=$SCRATCH/bin:$PATH
}

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$SCRATCH/bin/$1"
    chmod +x "$SCRATCH/bin/$1"
}

# make_says WORDS ARGUMENT...
make_says() {
    OUTPUT=$(make "${@:2}" 2>&1) || fail "make ${*:2}: $OUTPUT"
    [[ $OUTPUT == *"$1"* ]] || fail "make ${*:2} did not say '$1': $OUTPUT"
}

# serves WORDS PATH...
serves() {
    local path
    start_daemon --threads 1
    for path in "${@:2}"; do
        [[ $(curl --silent --fail --noproxy '*' "$URL$path") == *"$1"* ]] || fail "$path lacks '$1'"
    done
    stop_daemon
}

# A lent folder stands for what `make web` installs.
lend_packages() { ln -s "$ROOT/server/web/node_modules" server/web/node_modules; }

plain_make_needs_no_node() {
    stand_in node 'exit 127'
    stand_in npm "touch '$SCRATCH/npm-was-called'; exit 1"
    make_says "'make web' adds them"
    serves '<code>make web</code>' / /docs
    [[ ! -e $SCRATCH/npm-was-called ]] || fail 'plain make called npm'
}

make_run_goes_on_with_an_old_node() {
    # shellcheck disable=SC2016 # for the stand-in's shell
    stand_in node '[ "$1" = --version ] && echo v16.20.2'
    make_says 'needs Node.js 18.17 or later; found v16.20.2' run ARGS=--help
    [[ $OUTPUT == *'Open http://127.0.0.1:8080/'*--listen* ]] || fail "no daemon ran: $OUTPUT"
    rm "$SCRATCH/bin/node"
}

make_run_goes_on_without_the_registry() {
    make_says 'npm could not install' run ARGS=--help
    [[ $OUTPUT == *--listen* ]] || fail "no daemon ran: $OUTPUT"
    rm "$SCRATCH/npm-was-called"
}

plain_make_bundles_with_what_is_installed() {
    lend_packages
    echo 'console.info("a first edit");' >>server/web/docs/main.ts
    make_says BUNDLE
    serves 'a first edit' /assets/docs.js
    [[ ! -e $SCRATCH/npm-was-called ]] || fail 'plain make called npm'
}

an_edit_is_bundled_whatever_its_date() {
    sed -i 's/a first edit/a second edit/' server/web/docs/main.ts
    touch --date=2001-01-01 server/web/docs/main.ts
    make_says BUNDLE
    serves 'a second edit' /assets/docs.js
}

the_same_bundle_is_not_linked_again() {
    echo '// Only a comment.' >>api/client/src/index.ts
    same "$(make)" 'BUNDLE build/web/bundle'
    rm server/web/node_modules
    same "$(make)" ''
}

make_run_needs_no_tools_for_webassembly() {
    [[ -f build/wasm/picking.wasm ]] || fail 'there is no module to leave out'
    lend_packages
    stand_in clang 'exit 127'
    stand_in apt-get "touch '$SCRATCH/apt-was-called'; exit 1"
    make_says --listen run ARGS=--help
    serves assets/workbench.js /
    [[ ! -e $SCRATCH/apt-was-called ]] || fail 'make run called apt-get'
    [[ ! -e build/wasm/picking.wasm ]] || fail 'a module that cannot be rebuilt was kept'
    rm server/web/node_modules
}

a_stale_bundle_is_left_out() {
    sed -i 's/a second edit/a third edit/' server/web/docs/main.ts
    make_says "'make web' adds them"
    serves '<code>make web</code>' /docs
}

a_broken_source_stops_make() {
    lend_packages
    echo 'import "./missing.ts";' >>server/web/docs/main.ts
    ! OUTPUT=$(make 2>&1) || fail 'make passed'
    [[ $OUTPUT == *'Could not resolve "./missing.ts"'* ]] || fail "$OUTPUT"
}

copy_the_tree
check plain_make_needs_no_node
check make_run_goes_on_with_an_old_node
check make_run_goes_on_without_the_registry
check plain_make_bundles_with_what_is_installed
check an_edit_is_bundled_whatever_its_date
check the_same_bundle_is_not_linked_again
check make_run_needs_no_tools_for_webassembly
check a_stale_bundle_is_left_out
check a_broken_source_stops_make
