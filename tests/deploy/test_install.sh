#!/usr/bin/env bash
# Clones the project from a file:// URL, runs `make install` into a scratch folder and `make run`,
# deletes the clone, and then uses what was installed.
set -euo pipefail
shopt -s inherit_errexit

# shellcheck source=install_support.sh
source "$(dirname "$0")/install_support.sh"
# shellcheck source=support/sample.sh
source "$ROOT/tests/deploy/support/sample.sh"
# shellcheck source=../http/support/daemon.sh
source "$ROOT/tests/http/support/daemon.sh"

# The clone's make must not inherit the settings of the make that runs this test.
unset MAKEFLAGS MAKELEVEL MFLAGS CONFIG LD_LIBRARY_PATH
unset PREFIX DESTDIR BINDIR LIBDIR INCLUDEDIR MANDIR DATADIR

WORK=$(mktemp -d)
SCRATCH=$WORK DAEMON_PID=''
trap 'stop_quietly; rm -rf "$WORK"' EXIT
cd "$WORK"
prefix=$WORK/prefix
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

# The repository is a snapshot of the working tree, so changes are tested before they are committed.
clone_the_project() {
    local git=(git --git-dir="$WORK/origin.git" --work-tree="$ROOT" -C "$ROOT")
    git init --quiet --bare origin.git
    "${git[@]}" add --all
    "${git[@]}" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
        commit --quiet --no-verify --message Snapshot
    git clone --quiet "file://$WORK/origin.git" clone
}

files_in() { find "$1" ! -type d -printf '%P\n' | sort; }

# make passes SIGTERM on to the daemon, and then reports the signal as a failure of its own.
stop_quietly() {
    [[ -n $DAEMON_PID ]] || return 0
    kill -TERM "$DAEMON_PID" || true
    wait_for_exit 2>/dev/null || true
}

make_run() { exec make -C clone run ARGS="$*" >&2; }

make_run_drapes_the_sample() {
    local DAEMON_COMMAND=(make_run)
    start_daemon --threads 2
    drape_the_sample clone/api/examples "$URL"
    stop_quietly
}

installs_from_a_clone() {
    clone_the_project
    quietly make -C clone install PREFIX="$prefix"
}

stages_in_destdir_for_every_user() {
    local stage="$WORK/a stage"
    (umask 077 && quietly make -C clone install DESTDIR="$stage" PREFIX=/usr)
    same "$(files_in "$stage/usr")" "$(files_in "$prefix")"
    same "$(find "$stage" ! -perm -o=r)" ''
    same "$(grep -l -e "$stage" -e rpath "$stage"/usr/lib/pkgconfig/*)" ''
}

uninstalls_its_own_files_alone() {
    local stage="$WORK/a stage"
    touch "$stage/usr/lib/libselvage-plugin.so"
    quietly make -C clone uninstall DESTDIR="$stage" PREFIX=/usr
    same "$(files_in "$stage")" usr/lib/libselvage-plugin.so
    same "$(find "$stage" -name selvage)" ''
}

refuses_a_relative_prefix() {
    local output
    ! output=$(make -C clone install PREFIX=here 2>&1) || fail 'a relative PREFIX was taken'
    [[ $output == *'PREFIX must start with /'* ]] || fail "$output"
}

# A shared library also lists its symbol versions, which are no functions.
exported_names() {
    nm --extern-only --defined-only --just-symbols "$@" |
        sed -e '/:/d' -e '/^$/d' -e '/^SELVAGE_[0-9.]*$/d' -e 's/@@SELVAGE_[0-9.]*$//' | sort
}

exports_what_the_headers_declare() {
    local name declared
    declared=$(sed -n 's/^SV_API [^(]*\b\(sv_[a-z0-9_]*\)(.*/\1/p' "$prefix"/include/selvage/*.h | sort)
    same "$(exported_names --dynamic "$prefix"/lib/*.so)" "$declared"
    same "$(exported_names "$prefix"/lib/*.a)" "$declared"
    for name in libselvage libselvage-io; do
        same "$(dynamic_entries SONAME "$prefix/lib/$name.so")" "$name.so.0"
    done
}

dynamic_entries() { objdump --private-headers "$2" | awk -v tag="$1" '$1 == tag { print $2 }'; }

geometry_needs_libc_and_libm_alone() {
    same "$(dynamic_entries NEEDED "$prefix/lib/libselvage.so" | grep -v -e '^lib[cm]\.' -e '^ld-')" ''
}

# build COMPILER_ARGUMENT... -- PKG_CONFIG_ARGUMENT...: makes ./program.
build() {
    local command=() flags
    while [[ $1 != -- ]]; do
        command+=("$1")
        shift
    done
    flags=$(pkg-config --cflags --libs "${@:2}")
    # shellcheck disable=SC2086 # one word a flag
    "${command[@]}" -Wall -Wextra -Wpedantic -Werror $flags -o program
}

each_header_compiles_alone() {
    local header
    for header in "$prefix"/include/selvage/*.h; do
        echo "#include <selvage/${header##*/}>" >header.c
        build cc -std=c11 -fsyntax-only header.c -- selvage
        build c++ -std=c++11 -fsyntax-only -x c++ header.c -- selvage
    done
}

# Such a program does not name libselvage, so libselvage-io has to find it.
cxx_links_with_the_io_library_alone() {
    printf '%s\n' '#include <selvage/io.h>' \
        'int main() { return sv_format_from_name("obj") != SV_FORMAT_OBJ; }' >name.cpp
    build c++ name.cpp -Wl,--as-needed -- selvage
    ./program
}

programs_link_dynamically() {
    local source
    for source in examples/*.c; do
        build cc "$source" -- selvage
        prints_as_example "$(basename "$source" .c)" ./program
    done
    build cc convert.c -- selvage
    converts_the_sample ./program
    [[ $(dynamic_entries NEEDED program) == *libselvage-io.so.0* ]] || fail 'it was linked statically'
}

geometry_programs_link_wholly_statically() {
    local name
    for name in gather sew; do
        build cc "examples/$name.c" -static -- --static selvage-geometry
        prints_as_example "$name" ./program
    done
}

# Debian has no archive of meshoptimizer, so with libselvage-io only our own libraries can be static.
build_with_our_archives() {
    local flags
    flags=$(pkg-config --static --cflags --libs selvage | sed -E 's/-l(selvage[-a-z]*)/-l:lib\1.a/g')
    # shellcheck disable=SC2086 # one word a flag
    cc "$1" $flags -o program
    [[ $(dynamic_entries NEEDED program) != *selvage* ]] || fail "$1 was linked dynamically"
}

programs_link_statically() {
    local source
    for source in examples/*.c; do
        build_with_our_archives "$source"
        prints_as_example "$(basename "$source" .c)" ./program
    done
    build_with_our_archives convert.c
    converts_the_sample ./program
}

# Both sides become lines of "--flag VALUE".
man_page_has_the_flags_of_help() {
    local page=$prefix/share/man/man1/selvaged.1 help options
    same "$(groff -man -ww -z "$page" 2>&1)" ''
    help=$("$prefix/bin/selvaged" --help | grep -oP '^  \K--[a-z-]+( [A-Z:]+)?' | sort)
    options=$(sed -n '/^\.SH OPTIONS/,/^\.SH/{/^\.TP/{n;p}}' "$page")
    same "$(sed -E 's/^\.BI? //; s/[\\"]//g; s/ +/ /g' <<<"$options" | sort)" "$help"
}

# The samples are looked for where the man page says that they are.
drapes_the_installed_sample() {
    local DAEMON_COMMAND=("$prefix/bin/selvaged") examples
    examples=$(sed -n 's/^\.I "\(.*\/examples\)"$/\1/p' "$prefix/share/man/man1/selvaged.1")
    same "$examples" "$prefix/share/selvage/examples"
    STORE=sqlite:$WORK/installed.db start_daemon --threads 2
    drape_the_sample "$examples" "$URL"
    stop_daemon
}

passes_the_curl_suite() { PAGES_ARE_BUNDLED=true "$ROOT/tests/http/run.sh" "$prefix/bin/selvaged"; }

check installs_from_a_clone
check make_run_drapes_the_sample
check stages_in_destdir_for_every_user
check uninstalls_its_own_files_alone
check refuses_a_relative_prefix

cp -R clone/lib/examples clone/tests/deploy/convert.c .
rm -rf clone origin.git

check exports_what_the_headers_declare
check geometry_needs_libc_and_libm_alone
check each_header_compiles_alone
check cxx_links_with_the_io_library_alone
check programs_link_dynamically
check geometry_programs_link_wholly_statically
check programs_link_statically
check man_page_has_the_flags_of_help
check drapes_the_installed_sample
check passes_the_curl_suite
