#!/usr/bin/env bash
# Runs docker/runtime_packages.sh on a dpkg database that diverts a library, as Debian 13's does.
set -euo pipefail

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
DPKG_ADMINDIR=$(mktemp -d)
export DPKG_ADMINDIR
trap 'rm -rf "$DPKG_ADMINDIR"' EXIT

fail() {
    echo "$0: $1" >&2
    exit 1
}

# add_package NAME FILE
add_package() {
    printf '%s\n' "Package: $1" 'Status: install ok installed' 'Version: 1' 'Architecture: amd64' \
        'Multi-Arch: same' 'Maintainer: none' 'Description: none' '' >>"$DPKG_ADMINDIR/status"
    echo "$2" >"$DPKG_ADMINDIR/info/$1:amd64.list"
}

list_packages() { "$ROOT/docker/runtime_packages.sh" "$DPKG_ADMINDIR/program"; }

mkdir "$DPKG_ADMINDIR/info"
echo 1 >"$DPKG_ADMINDIR/info/format"
echo 'int main(void) { return 0; }' |
    "${CC:-cc}" -x c - -o "$DPKG_ADMINDIR/program" -Wl,--no-as-needed -lm

add_package libc6 /usr/lib/libc.so.6
! list_packages >/dev/null 2>&1 || fail 'a library without a package went unnoticed'

add_package libmath6 /usr/lib/libm.so.6
# Each diversion is its path, its new path, and its package, which is ":" for a local one.
printf '%s\n' /lib/libc.so.6 /lib/libc.so.6.usr-is-merged libc6 \
    /lib/libm.so.6 /lib/libm.so.6.local : >"$DPKG_ADMINDIR/diversions"
packages=$(list_packages)
[[ $packages == $'libc6\nlibmath6' ]] || fail "the packages are: $packages"
echo 'runtime_packages.sh lists only packages'
