# shellcheck shell=bash
# shellcheck disable=SC2153 # the support files set STATUS and MESH
# What the daemon keeps through kills, lost files, a full disk and a backup.
# Damage is in test_damage.sh.
# shellcheck source=../support/store.sh
source "$HERE/support/store.sh"

# Clients that run beside a test, until the daemon is gone. A status other than the wanted one is a
# surprise, and no answer at all is not.
answered() {
    local wanted=$1 path=$2 status
    status=$(curl --silent --max-time 60 --noproxy '*' --output /dev/null \
        --write-out '%{http_code}' "${@:3}" "$URL$path") || return 1
    [[ $status == "$wanted" ]] || echo "$status for $path" >>"$SCRATCH/surprises"
    [[ $status == "$wanted" ]]
}

# keep_gathering SESSION FILE: adds edge after edge, and notes each answered count in FILE.
keep_gathering() {
    local count
    for ((count = $(tail -n 1 "$2"); count < 6000; count++)); do
        answered 200 "$1/lists/hem/gather" --data "{\"edge\":$count}" || return 0
        echo $((count + 1)) >>"$2"
    done
}

# keep_uploading NAME: deletes every other mesh again. What must be true of each is in fates/ID.
keep_uploading() {
    local file=$SCRATCH/$1.obj turn id
    for ((turn = 0; turn < 200; turn++)); do
        large_obj "$file"
        id=$(sha256sum "$file" | cut -d ' ' -f 1)
        echo either >"$SCRATCH/fates/$id"
        answered 201 /v1/meshes --data-binary "@$file" || return 0
        if ((turn % 2 == 0)); then
            echo present >"$SCRATCH/fates/$id"
        else
            answered 204 "/v1/meshes/$id" --request DELETE || return 0
            echo absent >"$SCRATCH/fates/$id"
        fi
    done
}

all_clients_were_answered() {
    grep -qr absent "$SCRATCH/fates" &&
        (($(wc -l <"$SCRATCH/count0") > 1 && $(wc -l <"$SCRATCH/count1") > 1))
}

# Leaves the daemon frozen, if it has stored a part of a mesh.
freeze_during_an_upload() {
    local query='SELECT count(*) FROM chunks JOIN loose_geometry USING (geometry) WHERE keep_until > 0'
    kill -STOP "$DAEMON_PID"
    [[ $(sqlite3 -readonly "$SCRATCH/store.db" "$query" 2>/dev/null) != [2-9] ]] || return 0
    kill -CONT "$DAEMON_PID"
    return 1
}

# The change in flight at the kill may have been stored too.
check_gathered() {
    local answered count
    answered=$(tail -n 1 "$2")
    get "$1"
    expect 200 '.revision - .lists.hem.count' 1
    count=$(field .lists.hem.count)
    ((count == answered || count == answered + 1)) || fail "$answered were answered, $count stored"
    echo "$count" >"$2"
}

check_and_delete_meshes() {
    local fate mesh
    for fate in "$SCRATCH"/fates/*; do
        mesh=/v1/meshes/${fate##*/}
        get "$mesh"
        case $(<"$fate"):$STATUS in
        absent:404 | either:404) ;;
        present:200 | either:200)
            large_mesh_is_whole "$mesh"
            delete "$mesh"
            expect 204
            ;;
        *) fail_on_answer "the mesh should be $(<"$fate")" ;;
        esac
        rm "$fate"
    done
}

test_kills_under_load_lose_nothing_answered() {
    local sessions=() clients round client
    needs_own_store
    start_daemon
    mkdir "$SCRATCH/fates"
    upload_grid 3000 1
    for client in 0 1; do
        new_session "$(panel)"
        sessions[client]=$SESSION
        echo 0 >"$SCRATCH/count$client"
    done
    for round in 1 2 3 4; do
        clients=()
        for client in 0 1; do
            keep_gathering "${sessions[client]}" "$SCRATCH/count$client" &
            clients+=($!)
            keep_uploading "upload$client" &
            clients+=($!)
        done
        eventually all_clients_were_answered || fail 'the clients made no progress'
        if uses_sqlite && ((round % 2 == 0)); then
            eventually freeze_during_an_upload || fail 'no upload was caught half stored'
        else
            sleep "0.$((RANDOM % 3))$((RANDOM % 10))"
        fi
        kill_daemon
        wait "${clients[@]}"
        [[ ! -e $SCRATCH/surprises ]] || fail "$(<"$SCRATCH/surprises")"

        start_daemon
        # Stands for the five minutes after which an upload's lease ends.
        sql 'UPDATE loose_geometry SET keep_until = 1'
        check_gathered "${sessions[0]}" "$SCRATCH/count0"
        check_gathered "${sessions[1]}" "$SCRATCH/count1"
        check_and_delete_meshes
        await_tidy_store
    done
}

# Starts a daemon on $store, and leaves answered changes in its log.
start_with_answered_changes() {
    needs_sqlite
    store=$SCRATCH/data/store.db
    STORE=sqlite:$store start_daemon
    grid_session
    rm -f "$SCRATCH/backup.db"
    sqlite3 -readonly "$store" "VACUUM INTO '$SCRATCH/backup.db'"
    gather 0 1
}

# refuses_changes_because WORDS: ends with the daemon killed.
refuses_changes_because() {
    post "$LIST/gather" '{"edge":2}'
    refused 503 store_unavailable
    contains "$(field .detail)" "$1"
    get /readyz
    refused 503 store_unavailable
    eventually grep -q 'restart the daemon\|restore it\|restore a backup' "$DAEMON_LOG" ||
        fail 'the log names no fix'
    contains "$(<"$DAEMON_LOG")" "$1"
    kill_daemon
}

# store_has_revision FILE REVISION
store_has_revision() {
    STORE=sqlite:$1 start_daemon
    get "$SESSION"
    expect 200 .revision "$2"
    stop_daemon
    same "$(sqlite3 "$1" 'PRAGMA integrity_check')" ok
}

test_a_lost_log_or_index_loses_nothing_answered() {
    local store suffix
    for suffix in -wal -shm; do
        start_with_answered_changes
        rm "$store$suffix"
        refuses_changes_because "$suffix file was deleted"
        store_has_revision "$store" 3
    done
}

test_a_lost_store_is_rescued() {
    local store
    start_with_answered_changes
    rm -r "$SCRATCH/data"
    refuses_changes_because 'file was deleted'
    store_has_revision "$store".rescued-* 3
}

test_a_lost_log_with_another_in_its_place_is_rescued() {
    local store
    start_with_answered_changes
    touch "$SCRATCH/empty"
    mv "$SCRATCH/empty" "$store-wal"
    refuses_changes_because '-wal file was replaced'
    store_has_revision "$store".rescued-* 3
}

test_a_lost_store_keeps_its_log_from_the_replacement() {
    local store
    start_with_answered_changes
    mv "$SCRATCH/backup.db" "$store"
    stop_daemon
    store_has_revision "$store" 1
    store_has_revision "$store".rescued-* 3
}

test_a_lost_store_keeps_its_log_from_a_copy_over_it() {
    local store
    start_with_answered_changes
    cp "$SCRATCH/backup.db" "$store"
    refuses_changes_because 'file was overwritten'
    cmp "$SCRATCH/backup.db" "$store"
    store_has_revision "$store" 1
}

# limit_files BYTES: past it, the daemon's writes fail as they do on a full disk.
limit_files() { prlimit --pid "$DAEMON_PID" --fsize="$1:"; }

start_daemon_with_files_limited() {
    local DAEMON_COMMAND=(prlimit --fsize="$1:" "${DAEMON_COMMAND[@]}")
    start_daemon "${@:2}"
}

check_reads_go_on() {
    get "$SESSION"
    expect 200 '[.revision, .lists.hem.count]' '[3, 2]'
    post "$SESSION/pick" "$(down 0.5 0.1)"
    expect 200 .snap.edge.id 0
    large_mesh_is_whole "$1"
    get /v1/meshes
    expect 200 '.meshes | length' 2
}

test_a_full_disk_refuses_changes_and_serves_reads() {
    local large refused_id
    needs_sqlite
    # The cache holds one mesh, so that each turn from one to the other is a reload.
    start_daemon --cache-bytes 1K
    large_obj "$SCRATCH/large.obj"
    post_file "$SCRATCH/large.obj"
    large=$(header Location)
    grid_session
    gather 0 1

    limit_files 4096
    post "$LIST/gather" '{"edge":2}'
    refused 507 store_full
    post /v1/sessions "$(panel)"
    refused 507 store_full
    grid_obj 2 2 >"$SCRATCH/refused.obj"
    refused_id=$(sha256sum "$SCRATCH/refused.obj" | cut -d ' ' -f 1)
    post_file "$SCRATCH/refused.obj"
    refused 507 store_full
    post "/v1/meshes/$refused_id/raycast" "$(down 1 1)"
    refused 404 not_found
    check_reads_go_on "$large"

    kill_daemon
    start_daemon_with_files_limited 32768 --cache-bytes 1K
    post "$LIST/gather" '{"edge":2}'
    refused 507 store_full
    check_reads_go_on "$large"

    limit_files unlimited
    gather 2
    expect 200 '[.outcome, .revision]' '["appended", 4]'
    post_file "$SCRATCH/refused.obj"
    expect 201
}

test_deleting_makes_room_on_a_full_disk() {
    local stored=() mesh
    needs_sqlite
    start_daemon_with_files_limited $((8 << 20))
    grid_session
    while ((${#stored[@]} < 8)); do
        large_obj "$SCRATCH/large.obj"
        post_file "$SCRATCH/large.obj"
        [[ $STATUS == 201 ]] || break
        stored+=("$(header Location)")
    done
    refused 507 store_full
    ((${#stored[@]} > 0)) || fail 'nothing fitted'

    stop_daemon
    start_daemon_with_files_limited $((8 << 20))
    for mesh in "${stored[@]}" "$SESSION"; do
        delete "$mesh"
        expect 204
    done
    await_tidy_store
    post_file "$SCRATCH/large.obj"
    expect 201
    large_mesh_is_whole "$(header Location)"
}

test_a_tenant_at_its_limit_holds_up_no_other() {
    local full=(--header "Authorization: Bearer full-$RANDOM-0123456789abcdef0123456789abcdef")
    local other=(--header "Authorization: Bearer other-$RANDOM-0123456789abcdef0123456789abcdef")
    local first session
    printf '%s\n' "full$BASHPID ${full[1]##* }" "other$BASHPID ${other[1]##* }" >"$SCRATCH/keys"
    chmod 600 "$SCRATCH/keys"
    start_daemon --keys "$SCRATCH/keys" --max-store-bytes 32K
    grid_obj 20 20 >"$SCRATCH/second.obj"
    post /v1/meshes "$(grid_obj 20 20)" "${full[@]}"
    expect 201
    first=$(field .id)
    post /v1/meshes "@$SCRATCH/second.obj" "${full[@]}"
    refused 507 store_full
    contains "$(field .detail)" --max-store-bytes
    get /v1/meshes "${full[@]}"
    expect 200 '[.meshes[].id]' "[\"$first\"]"
    post /v1/meshes "@$SCRATCH/second.obj" "${other[@]}"
    expect 201

    post /v1/sessions "{\"mesh\":\"$first\"}" "${full[@]}"
    session=$(header Location)
    post "$session/lists/hem/gather" "$(down 0.5 0.1)" "${full[@]}"
    expect 200 .added true
    delete "$session" "${full[@]}"
    delete "/v1/meshes/$first" "${full[@]}"
    expect 204
    post /v1/meshes "@$SCRATCH/second.obj" "${full[@]}"
    expect 201
}

# Each round stores about 80 pages of sessions. How many are alive at once depends on timing, so the
# bound is one round's worth and not the first round's peak.
test_expired_sessions_give_their_space_back() {
    local body empty_pages round_pages round
    needs_sqlite
    start_daemon
    upload_grid 4 3
    body=$(jq -nc --argjson panel "$(panel)" '{panels: [range(200) | {"p\(.)": $panel}] | add}')
    empty_pages=$(sql 'PRAGMA page_count')
    for round in 1 2 3 4; do
        for _ in 1 2 3 4 5; do
            new_session "$body"
        done
        if ((round == 1)); then
            round_pages=$(($(sql 'PRAGMA page_count') - empty_pages))
            sql 'UPDATE sessions SET expires_at = 1'
            stop_daemon
            start_daemon --session-ttl 1
        fi
        eventually sql_gives 'SELECT count(*) FROM sessions' 0 || fail 'the sweep did not come'
    done
    same "$(sql 'SELECT count(*) FROM session_rows UNION ALL SELECT count(*) FROM holds')" $'0\n0'
    (($(sql 'PRAGMA page_count') - empty_pages < round_pages * 3 / 2)) || fail 'the file grew on'
    get "$SESSION"
    refused 404 not_found
    delete "$MESH"
    expect 204
}

test_the_store_is_private_whatever_the_umask() {
    needs_sqlite
    umask 000
    STORE=sqlite:$SCRATCH/new/store.db start_daemon --durability full
    grid_session
    same "$(stat -c %a "$SCRATCH"/new "$SCRATCH"/new/store.db{,-wal,-shm} | xargs)" '700 600 600 600'
}

test_backup_and_restore_as_documented() {
    local client answered
    needs_sqlite
    start_daemon
    upload_grid 3000 1
    new_session "$(panel)"
    echo 0 >"$SCRATCH/count"
    keep_gathering "$SESSION" "$SCRATCH/count" &
    client=$!
    eventually grep -qx 5 "$SCRATCH/count"
    answered=$(tail -n 1 "$SCRATCH/count")
    run_from_the_docs security.md 'Back up'
    same "$(stat -c %a "$SCRATCH"/selvage-backup.db)" 600
    upload_grid 4 3
    # The kill leaves a log behind, which must not be played over the restored file.
    kill_daemon
    wait "$client"

    run_from_the_docs security.md Restore
    start_daemon
    get "$SESSION/lists/hem"
    expect 200 ".count >= $answered" true
    request POST "$SESSION/undo"
    expect 200
    get "$MESH"
    refused 404 not_found
    same "$(stat -c %a "$SCRATCH/store.db")" 600
    await_tidy_store
}
