# shellcheck shell=bash
# The request helper of the example scripts, which set $url to the daemon's.

# api METHOD PATH [CURL_OPTION...]: prints the answer, or shows the daemon's refusal and fails.
api() {
    local answer
    if ! answer=$(curl -sS --fail-with-body -X "$1" "${url:?}/v1/$2" "${@:3}"); then
        echo "$1 $2: $answer" >&2
        return 1
    fi
    echo "$answer"
}
