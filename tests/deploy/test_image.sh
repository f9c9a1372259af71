#!/usr/bin/env bash
# Builds docker/Dockerfile and runs it: with Docker where an engine answers, else with buildah.
set -euo pipefail
shopt -s inherit_errexit

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
WORK=$(mktemp -d)
# shellcheck source=support/containers.sh
source "$ROOT/tests/deploy/support/containers.sh"
# shellcheck source=support/sample.sh
source "$ROOT/tests/deploy/support/sample.sh"
if docker info >/dev/null 2>&1; then
    ENGINE=Docker
    # shellcheck source=support/engine_docker.sh
    source "$ROOT/tests/deploy/support/engine_docker.sh"
else
    ENGINE=buildah
    # shellcheck source=support/engine_buildah.sh
    source "$ROOT/tests/deploy/support/engine_buildah.sh"
fi
trap 'remove_containers; remove_work' EXIT

PANEL=$ROOT/api/examples/skirt-panel.obj

setting() { jq --raw-output "$1" "$WORK/config.json"; }

# The arguments are those that the README's command gives to the image.
start_as_in_readme() {
    local command arguments
    command=$(grep '^docker run ' "$ROOT/README.md") || fail "the README has no docker run"
    [[ $command == *" -p 127.0.0.1:8080:$(setting '.ExposedPorts | keys[0] | rtrimstr("/tcp")') "* ]] ||
        fail "the README does not publish the image's port on loopback"
    [[ $command == *":$(setting '.Volumes | keys[0]') "* ]] ||
        fail "the README does not mount the image's volume"
    read -ra arguments <<<"${command##*)\"}"
    start_container "${arguments[@]}"
    within 60 ask "$URL/readyz" >/dev/null 2>&1 || fail "no answer: $(container_log)"
}

check_user() {
    local user
    user=$(in_image id -u)
    ((user > 0)) || fail "the image runs as root"
}

check_no_build_tools() {
    local found
    # shellcheck disable=SC2016 # for the shell in the image
    found=$(in_image sh -c 'for tool in cc gcc g++ clang as ld make node; do command -v $tool; done; :')
    [[ -z $found ]] || fail "the image has $found"
}

check_refusal_to_be_open() {
    local status=0 output
    output=$(in_image timeout 30 "$(setting '.Entrypoint[0]')" 2>&1) || status=$?
    [[ $status -ne 0 && $output == *--keys*--no-auth* ]] ||
        fail "with no arguments, status $status: $output"
}

check_health_command() {
    local command status=0
    mapfile -t command < <(setting '.Healthcheck.Test[1:][]')
    quietly beside_daemon "${command[@]}"
    # Without the daemon, nothing listens on this port.
    in_image env "SELVAGE_LISTEN=127.0.0.1:$(free_port)" "${command[@]}" >/dev/null 2>&1 || status=$?
    ((status == 1)) || fail "with no daemon, the health check ended with status $status"
}

# The samples come out of the image, which has no curl or jq to run them.
check_sample_drape() {
    in_image tar -c -C /usr/local/share/selvage examples | tar -x -C "$WORK"
    drape_the_sample "$WORK/examples" "$URL"
}

check_stop_and_volume() {
    local mesh session
    mesh=$(ask "$URL/v1/meshes" --data-binary "@$PANEL" | jq --raw-output .id)
    session=$(ask "$URL/v1/sessions" --data "{\"mesh\":\"$mesh\"}" | jq --raw-output .id)
    quietly ask "$URL/v1/sessions/$session/lists/hem/gather" --data '{"edge":1}'
    stop_container || fail "the stop ended with status $?: $(container_log | tail)"
    ! ask "$URL/healthz" >/dev/null 2>&1 || fail "the daemon outlived its container"

    start_as_in_readme
    [[ $(ask "$URL/v1/sessions/$session/lists/hem" | jq .first_edge) == 1 ]] ||
        fail "a new container on the same volume has lost the list"
}

echo "Building the image with $ENGINE"
build_image
check_user
check_no_build_tools
check_refusal_to_be_open
start_as_in_readme
check_health_command
check_sample_drape
PAGES_ARE_BUNDLED=true "$ROOT/tests/http/run.sh" --url "$URL"
check_stop_and_volume
echo "The image passed, with $ENGINE"
