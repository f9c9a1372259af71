#!/usr/bin/env bash
# usage: test_deb.sh PACKAGE
# Installs the package with apt in a minimal Debian, and uses it there by chroot. It needs root with
# the right to mount, or user namespaces and a range of ids in /etc/subuid and /etc/subgid.
set -euo pipefail
shopt -s inherit_errexit

# shellcheck source=install_support.sh
source "$(dirname "$0")/install_support.sh"
# shellcheck source=support/sample.sh
source "$ROOT/tests/deploy/support/sample.sh"

UNIT=/lib/systemd/system/selvage.service
SETTINGS=/etc/default/selvage
STORE_FILE=/var/lib/selvage/store.db
# On systemd's scale of 0 to 100. A unit with no hardening has about 95.
MOST_EXPOSURE=20

# The mounts end with their namespace, so nothing is mounted in the folder when it is removed.
run_in_a_mount_namespace() {
    local tarball
    as_root=(env)
    ((EUID == 0)) || as_root=(unshare --map-auto --map-root-user)
    "${as_root[@]}" unshare --mount true ||
        fail 'this test needs root with the right to mount, or user namespaces with subordinate ids'
    tarball=$("$ROOT/tests/deploy/base_root.sh")
    WORK=$(mktemp -d)
    trap '"${as_root[@]}" rm -rf --one-file-system "$WORK"' EXIT
    "${as_root[@]}" unshare --mount "$0" --inside "$WORK" "$tarball" "$1"
}

in_root() {
    env --ignore-environment PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
        "$CHROOT" "$SYSTEM" "$@"
}

apt_get() { quietly in_root apt-get --yes --no-install-recommends "$@"; }

# $TMPDIR has the same path on both sides, so the curl suite and the daemon can share files.
unpack_root() {
    export TMPDIR=$WORK/shared
    mkdir "$SYSTEM" "$TMPDIR"
    tar --extract --file "$1" --directory "$SYSTEM"
    mkdir -p "$SYSTEM$TMPDIR" "$SYSTEM/dev"
    mount --bind "$TMPDIR" "$SYSTEM$TMPDIR"
    mount --rbind /dev "$SYSTEM/dev"
    mount --rbind /proc "$SYSTEM/proc"
    cp --dereference --remove-destination /etc/hosts /etc/resolv.conf "$SYSTEM/etc"
    # Installing must start no service.
    printf '#!/bin/sh\nexit 101\n' >"$SYSTEM/usr/sbin/policy-rc.d"
    chmod +x "$SYSTEM/usr/sbin/policy-rc.d"
}

installs_with_apt() {
    apt_get update --error-on=any
    apt_get install /selvage.deb
    same "$(in_root dpkg --verify selvage | grep -v /usr/share/)" ''
    [[ -L $SYSTEM/etc/systemd/system/multi-user.target.wants/selvage.service ]] ||
        fail 'the unit is not enabled'
}

passes_the_curl_suite() { PAGES_ARE_BUNDLED=true "$ROOT/tests/http/run.sh" "$CHROOT" "$SYSTEM" /usr/bin/selvaged; }

programs_build_with_pkg_config() {
    local name
    cp "$ROOT"/lib/examples/{gather,sew}.c "$ROOT/tests/deploy/convert.c" "$SYSTEM/tmp"
    for name in gather sew convert; do
        in_root sh -c "cc /tmp/$name.c \$(pkg-config --cflags --libs selvage) -o /tmp/$name"
    done
    prints_as_example gather in_root /tmp/gather
    prints_as_example sew in_root /tmp/sew
    converts_the_sample in_root /tmp/convert
}

unit_is_valid_and_hardened() {
    same "$(in_root systemd-analyze verify --man=no "$UNIT" 2>&1)" ''
    quietly in_root systemd-analyze security --offline=true --threshold="$MOST_EXPOSURE" "$UNIT"
}

unit_setting() { sed -n "s/^$1=//p" "$SYSTEM$UNIT"; }

# Stands in for systemd, which cannot run in a chroot: the unit's user, folder, variables and
# command, without its sandbox. strace lists the system calls in /tmp/trace.
start_service() {
    local user variables deadline=$((SECONDS + 60))
    user=$(unit_setting User)
    mapfile -t variables < <(unit_setting Environment && grep '^[A-Z]' "$SYSTEM$SETTINGS")
    in_root install -d -o "$user" -m 700 "/var/lib/$(unit_setting StateDirectory)"
    : >"$WORK/log"
    in_root env "${variables[@]}" strace --follow-forks --user="$user" --output=/tmp/trace \
        "$(unit_setting ExecStart)" 2>>"$WORK/log" &
    TRACER=$!
    until URL=$(grep -oP '"listening","url":"\K[^"]+' "$WORK/log"); do
        kill -0 "$TRACER" || fail "the service ended: $(<"$WORK/log")"
        ((SECONDS < deadline)) || fail "the service did not start: $(<"$WORK/log")"
        sleep 0.1
    done
}

stop_service() {
    local tracer=$TRACER daemon
    [[ -n $tracer ]] || return 0
    TRACER=''
    read -r daemon _ <"$SYSTEM/tmp/trace"
    kill -TERM "$daemon"
    wait "$tracer"
}

call() { curl --silent --max-time 60 --noproxy '*' "$URL$1" "${@:2}"; }

status_of() { call "$@" --output /dev/null --write-out '%{http_code}'; }

service_runs_as_its_own_user() {
    echo SELVAGE_LISTEN=127.0.0.1:0 >>"$SYSTEM$SETTINGS"
    start_service
    quietly "$ROOT/tests/http/run.sh" --only '^(sew|exports|metrics)/|^meshes/encodings' --url "$URL"
    MESH=$(call /v1/meshes --data-binary "@$ROOT/api/examples/skirt-panel.obj" | jq -er .id)
    stop_service
    same "$(in_root stat --format='%U %a' "$STORE_FILE")" 'selvage 600'
}

# The samples are reached as the manual's links reach them.
service_drapes_the_packaged_sample() {
    start_service
    drape_the_sample "$SYSTEM/usr/share/doc/selvage/docs/../api/examples" "$URL"
    stop_service
}

# calls_in NAME...: the system calls, with each @group resolved.
calls_in() {
    local name members
    for name in "$@"; do
        if [[ $name == @* ]]; then
            mapfile -t members < <(in_root systemd-analyze syscall-filter "$name" | grep -oP '^ +\K[@\w-]+')
            calls_in "${members[@]}"
        else
            echo "$name"
        fi
    done
}

filter_allows_every_call_that_was_made() {
    local allowed denied made
    read -ra allowed < <(unit_setting SystemCallFilter | grep -v '^~' | xargs)
    read -ra denied < <(unit_setting SystemCallFilter | sed -n 's/^~//p' | xargs)
    made=$(grep -oP '^\d+ +\K\w+(?=\()' "$SYSTEM/tmp/trace" | sort -u)
    [[ $made == *setpriority* ]] || fail "the trace lacks the workers' calls: $made"
    same "$(grep -vxFf <(calls_in "${allowed[@]}") <<<"$made")" ''
    same "$(grep -xFf <(calls_in "${denied[@]}") <<<"$made")" ''
}

settings_and_store_outlive_a_removal() {
    local key
    key=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
    echo "default $key" | in_root install -m 640 -g selvage /dev/stdin /etc/selvage/keys
    sed -i 's/^#SELVAGE_KEYS=/SELVAGE_KEYS=/' "$SYSTEM$SETTINGS"
    apt_get remove selvage
    [[ ! -e $SYSTEM/usr/bin/selvaged ]] || fail 'the daemon was not removed'
    apt_get install /selvage.deb
    start_service
    same "$(status_of "/v1/meshes/$MESH")" 401
    same "$(status_of "/v1/meshes/$MESH" --header "Authorization: Bearer $key")" 200
    stop_service
}

store_and_keys_outlive_a_purge() {
    cp "$SYSTEM$STORE_FILE" "$WORK/before.db"
    apt_get purge selvage
    [[ ! -e $SYSTEM$SETTINGS ]] || fail 'the settings were not purged'
    [[ -s $SYSTEM/etc/selvage/keys ]] || fail 'the keys were purged'
    cmp "$WORK/before.db" "$SYSTEM$STORE_FILE"
}

if [[ ${1:?usage: test_deb.sh PACKAGE} != --inside ]]; then
    run_in_a_mount_namespace "$1"
    exit
fi

WORK=$2 SYSTEM=$2/root TRACER=''
CHROOT=$(PATH=$PATH:/usr/sbin command -v chroot)
trap stop_service EXIT
# The new root's own users, apt's among them, must be able to read it.
umask 022
unpack_root "$3"
install -m 644 "$4" "$SYSTEM/selvage.deb"

check installs_with_apt
check passes_the_curl_suite

# Only now, so that no tool brings a library that the package forgot to depend on.
apt_get install gcc libc6-dev pkg-config strace systemd

check programs_build_with_pkg_config
check unit_is_valid_and_hardened
check service_runs_as_its_own_user
check filter_allows_every_call_that_was_made
check service_drapes_the_packaged_sample
check settings_and_store_outlive_a_removal
check store_and_keys_outlive_a_purge
