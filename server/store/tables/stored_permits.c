#include "store/tables/stored_permits.h"

#include "store/encoding/session_encoding.h"

#include <stdio.h>

static bool decode_token(void *context, const sql_value *columns, fault *fault) {
    token_record *record = context;
    session_head head = {0};
    row_reader reader = row_open(columns[2]);
    session_head_decode(&reader, &head);
    row_skip(&reader, reader.left); /* what only loading the session needs */
    snprintf(record->caller.tenant, sizeof record->caller.tenant, "%.*s", (int)columns[0].size,
             columns[0].bytes);
    record->caller.can_upload = head.can_upload;
    memcpy(record->hash, head.token_hash, sizeof record->hash);
    record->expires_at_ms = columns[1].integer;
    return row_finish(&reader, "session", fault);
}

bool stored_token_load(store *store, task *task, const char *session, token_record *record) {
    *record = (token_record){0};
    snprintf(record->caller.session, sizeof record->caller.session, "%s", session);
    statement select = {
        .sql = "SELECT tenant, expires_at, head FROM sessions WHERE id = $1",
        .values = {sql_text(session)},
        .visit = decode_token,
        .context = record,
    };
    return store_run(store, TRANSACTION_READ, &select, &task->fault);
}

bool stored_permit_exists(store *store, task *task, const char *session, const char *mesh,
                          bool *exists) {
    statement select = {
        .sql = "SELECT 1 FROM holds WHERE tenant = $1 AND mesh = $2 AND session = $3 UNION ALL"
               " SELECT 1 FROM grants WHERE tenant = $1 AND mesh = $2 AND session = $3",
        .values = {sql_text(task->tenant), sql_text(mesh), sql_text(session)},
    };
    bool asked = store_run(store, TRANSACTION_READ, &select, &task->fault);
    *exists = select.rows > 0;
    return asked;
}
