#!/usr/bin/env bash
# usage: interface.sh describe HEADERS LIBRARIES DESCRIPTION
#        interface.sh compare  HEADERS LIBRARIES DESCRIPTION
# Writes a description of the libraries' public interface, or fails if the libraries would break a
# program that was written against one. Each argument is a folder; HEADERS holds selvage/*.h.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

(($# == 4)) || { sed -n '2,3s/^# //p' "$0" >&2 && exit 2; }
ACTION=$1 HEADERS=$2 LIBRARIES=$3 DESCRIPTION=$4
LIBRARY_NAMES=(libselvage libselvage-io)

fail() {
    echo "$*" >&2
    exit 1
}

# Types that the public headers do not define are described as opaque.
describe_library() {
    local description
    description=$(abidw --headers-dir "$HEADERS/selvage" --drop-private-types \
        --exported-interfaces-only --drop-undefined-syms --no-corpus-path --no-comp-dir-path \
        --no-show-locs --no-elf-needed --no-parameter-names "$1")
    # Without types, abidiff would compare the functions' names alone, and pass.
    [[ $description == *'<function-decl'* ]] || fail "$1 has no debug information; build it with -g."
    # abidiff does not compare the types of a function that has gained a symbol version, and the
    # first release had none. So the versions are taken out here, and listed with the names.
    sed -E "/<elf-symbol /s/ (version|is-default-version)='[^']*'//g; s/@@SELVAGE_[0-9.]+//" <<<"$description"
}

# The functions of the first release count as its version, which later libraries must give them.
list_symbol_versions() {
    nm --dynamic --defined-only --just-symbols "$LIBRARIES/$1.so" | sed -n "/^sv_/s/^/$1: /p" |
        if [[ $ACTION == describe ]]; then sed '/@/!s/$/@@SELVAGE_0.1/'; else cat; fi
}

# What a program gets by including the header: macros with their values, and the names of types
# and functions, inline ones included. Macros and inline functions leave no trace in a library.
list_header() {
    local preprocess=("${CC:-cc}" -std=c11 -I "$HEADERS" -E -P "$HEADERS/selvage/$1")
    {
        "${preprocess[@]}" -dM | sed -nE 's/^(#define SV_(VERSION|API)) .*/\1/p; t; /^#define SV_/p'
        "${preprocess[@]}" | sed 's/[^A-Za-z0-9_]/\n/g' | sed -n '/^sv_/p'
    } | sed "s/^/$1: /"
}

# abidiff lets a renamed member pass, and with it two members of one type that trade places.
list_members() {
    awk -F "'" '
        /<(class|union)-decl / { type = $2; position = 0 }
        /<var-decl / && type ~ /^sv_/ { print type ": member " ++position " is " $2 }' "$@"
}

describe_into() {
    local name header
    mkdir -p "$1"
    for name in "${LIBRARY_NAMES[@]}"; do
        describe_library "$LIBRARIES/$name.so" >"$1/$name.abi"
    done
    {
        for header in "$HEADERS"/selvage/*.h; do
            list_header "${header##*/}"
        done
        for name in "${LIBRARY_NAMES[@]}"; do
            list_symbol_versions "$name"
            list_members "$1/$name.abi" | sed "s/^/$name: /"
        done
    } | sort -u >"$1/names.txt"
}

architecture_of() { sed -n "1s/.* architecture='\([^']*\)'.*/\1/p" "$1/libselvage.abi"; }

compare_names() {
    local lost
    lost=$(comm -23 "$DESCRIPTION/names.txt" "$CURRENT/names.txt")
    [[ -z $lost ]] || printf 'These were released, and are now missing or changed:\n%s\n' "$lost" >&2
    [[ -z $lost ]]
}

differences() { abidiff --no-default-suppression --no-added-syms "$@"; }

# abidiff passes in silence when it cannot pair the functions, so it must find a planted change.
check_that_types_are_compared() {
    sed "s/<enumerator name='SV_OK' value='0'/<enumerator name='SV_OK' value='99'/" \
        "$DESCRIPTION/$1.abi" >"$CURRENT/planted"
    [[ $(differences "$CURRENT/planted" "$CURRENT/$1.abi" || true) == *SV_OK* ]] ||
        fail "abidiff did not find a change that was planted in $1, so its result means nothing."
}

compare_libraries() {
    local name status=0
    if [[ $(architecture_of "$DESCRIPTION") != "$(architecture_of "$CURRENT")" ]]; then
        echo "Skipping abidiff: the release is described for $(architecture_of "$DESCRIPTION")," \
            "and this is $(architecture_of "$CURRENT"). Only names and macros are compared."
        return
    fi
    for name in "${LIBRARY_NAMES[@]}"; do
        check_that_types_are_compared "$name"
        differences "$DESCRIPTION/$name.abi" "$CURRENT/$name.abi" >"$CURRENT/report" ||
            { cat "$CURRENT/report" >&2 && status=1; }
    done
    return "$status"
}

case $ACTION in
describe) describe_into "$DESCRIPTION" ;;
compare)
    CURRENT=$(mktemp -d)
    trap 'rm -rf "$CURRENT"' EXIT
    [[ -s $DESCRIPTION/names.txt ]] || fail "$DESCRIPTION holds no description."
    describe_into "$CURRENT"
    is_compatible=true
    compare_names || is_compatible=false
    compare_libraries || is_compatible=false
    $is_compatible || fail "This breaks programs written against the release. See docs/CONTRIBUTING.md."
    echo "The libraries and headers are compatible with the release."
    ;;
*) fail "Unknown action '$ACTION'; use describe or compare." ;;
esac
