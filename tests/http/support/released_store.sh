# shellcheck shell=bash
# Opens the stores in tests/stores, and sends the requests that are recorded beside them.
# shellcheck source=store.sh
source "$HERE/support/store.sh"

RELEASED_KEY=a-key-for-the-test-stores-only-0123456789
END_OF_9999_MS=253402300799000

engine_name() { if uses_postgres; then echo postgresql; else echo sqlite; fi; }

start_with_released_key() {
    echo "north $RELEASED_KEY" >"$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys"
}

# load_released_store FOLDER: makes a copy the test's own store, with sessions that never expire.
load_released_store() {
    if uses_postgres; then
        psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 --file "$1/postgresql.sql" \
            "$(own_store)" >/dev/null
    else
        install -m 600 "$1/sqlite.db" "$SCRATCH/store.db"
    fi
    sql "UPDATE sessions SET expires_at = $END_OF_9999_MS"
}

# send_as CREDENTIAL METHOD PATH [BODY]
send_as() {
    local authorization=(--header "Authorization: Bearer $1")
    if [[ -n ${4-} ]]; then
        send "$2" "$3" "$4" "${authorization[@]}"
    else
        request "$2" "$3" "${authorization[@]}"
    fi
}
