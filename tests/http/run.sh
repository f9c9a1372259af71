#!/usr/bin/env bash
# Runs every test_* function of the test_*.sh files in the folders here against a real daemon.
set -uo pipefail
shopt -s inherit_errexit globstar

HERE=$(cd "$(dirname "$0")" && pwd)
ROOT=$(cd "$HERE/../.." && pwd)
export ROOT
# shellcheck source=support/requests.sh
source "$HERE/support/requests.sh"
# shellcheck source=support/fixtures.sh
source "$HERE/support/fixtures.sh"
# shellcheck source=support/large.sh
source "$HERE/support/large.sh"
# shellcheck source=support/daemon.sh
source "$HERE/support/daemon.sh"
# shellcheck source=support/tools.sh
source "$HERE/support/tools.sh"
# shellcheck source=support/postgres.sh
source "$HERE/support/postgres.sh"

usage() {
    cat >&2 <<EOF
usage: $0 [OPTION...] COMMAND...   start daemons with this command
       $0 [OPTION...] --url URL    use a running daemon; skips the tests that start their own

  --store STORE   the store of the daemons that are started (default: a new SQLite file each);
                  'postgresql' starts a server, and gives each a new database
  --record DIR    keep every exchange in DIR, for validate.js
  --only REGEX    run the tests whose FILE/NAME matches, such as 'lists/' or 'undo'
  --part I/N      run every Nth test, starting with the Ith
  --missing-tools skip
                  skip what needs Node.js, npm packages or promtool if they are absent
EOF
    exit 2
}

parse_arguments() {
    URL='' RECORD=$WORK/exchanges ONLY='' PART=1/1
    while [[ ${1-} == --* ]]; do
        (($# >= 2)) || usage
        case $1 in
        --url) URL=${2%/} ;;
        --store) GIVEN_STORE=$2 ;;
        --record) RECORD=$2 ;;
        --only) ONLY=$2 ;;
        --part) PART=$2 ;;
        --missing-tools) MISSING_TOOLS=$2 ;;
        *) usage ;;
        esac
        shift 2
    done
    DAEMON_COMMAND=("$@")
    [[ $PART =~ ^[1-9][0-9]*/[1-9][0-9]*$ && $MISSING_TOOLS =~ ^(skip|fail)$ ]] || usage
    [[ -n $URL && $# -eq 0 || -z $URL && $# -gt 0 ]] || usage
}

run_strictly() {
    set -e
    DAEMON_PID=''
    trap kill_daemon EXIT
    "$@"
    [[ -z $DAEMON_PID ]] || stop_daemon
}

# Runs a command in a subshell and a scratch folder of its own, and counts the result. The subshell
# must not be part of a condition, where bash would ignore its `set -e`.
run_test() {
    local title=$1
    shift
    SCRATCH=$(mktemp -d "$WORK/test.XXXXXX")
    (run_strictly "$@") >"$SCRATCH/output" 2>&1
    count_result $? "$title"
}

count_result() {
    [[ ! -e $SCRATCH/skipped ]] || echo "SKIPPED in $2: $(<"$SCRATCH/skipped")"
    case $1 in
    0) passed=$((passed + 1)) ;;
    "$SKIP_STATUS") skipped=$((skipped + 1)) ;;
    *)
        failed=$((failed + 1))
        echo "FAILED $2"
        sed 's/^/    /' "$SCRATCH/output"
        ;;
    esac
}

run_file() {
    local file=$1 names name title
    # shellcheck source=/dev/null
    source "$file"
    mapfile -t names < <(sed -n 's/^test_\([a-z0-9_]*\)() .*/\1/p' "$file")
    for name in "${names[@]}"; do
        title=${file##*/test_}
        title=${title%.sh}/$name
        [[ $title =~ $ONLY ]] || continue
        ((matched++ % ${PART#*/} + 1 != ${PART%/*})) || run_test "$title" "test_$name"
    done
}

# A leak or a crash in the daemon that most tests shared shows in how it ends.
stop_shared_daemon() {
    local status=0
    kill -TERM "$DAEMON_PID"
    wait_for_exit || status=$?
    if ((status != 0)); then
        failed=$((failed + 1))
        echo "FAILED the shared daemon ended with status $status"
        tail -n 60 "$DAEMON_LOG"
    fi
}

WORK=$(mktemp -d)
SCRATCH=$WORK DAEMON_PID='' matched=0 passed=0 failed=0 skipped=0
trap 'kill_daemon; postgres_destroy; rm -rf "$WORK"' EXIT
parse_arguments "$@"
mkdir -p "$RECORD"
! uses_postgres || postgres_create

# shellcheck disable=SC2119 # the shared daemon takes no flags
[[ -n $URL ]] || start_daemon
for file in "$HERE"/**/test_*.sh; do
    run_file "$file"
done
[[ -z $DAEMON_PID ]] || stop_shared_daemon

((skipped == 0)) || echo "$skipped skipped"
echo "$passed passed, $failed failed"
((failed == 0 && passed > 0))
