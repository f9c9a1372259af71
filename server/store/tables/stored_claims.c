#include "store/tables/stored_claims.h"

#include "base/clock.h"
#include "store/tables/stored_sessions.h"

#include <stdio.h>

/* Claiming */

/* The lock makes the requests of one session number their results in turn. */
static bool lock_session(transaction *transaction, task *task, const char *session, bool *exists) {
    statement lock = {
        .sql = "UPDATE sessions SET revision = revision"
               " WHERE id = $1 AND tenant = $2 AND expires_at > $3",
        .values = {sql_text(session), sql_text(task->tenant), sql_integer(clock_wall_ms())},
    };
    bool asked = transaction_run(transaction, &lock);
    *exists = lock.rows == 1;
    return asked;
}

static bool lock_mesh(transaction *transaction, task *task, const char *id, bool keep) {
    statement lock = {
        .sql = "UPDATE meshes SET kept = kept | $3 WHERE tenant = $1 AND id = $2",
        .values = {sql_text(task->tenant), sql_text(id), sql_integer(keep)},
    };
    return transaction_run(transaction, &lock) &&
           (lock.rows == 1 || FAIL(&task->fault, FAULT_STALE, "the mesh was deleted meanwhile"));
}

static bool note_number(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    *(int64_t *)context = columns[0].integer;
    return true;
}

static bool number_result(transaction *transaction, mesh_claim *claim) {
    statement next = {
        .sql = "SELECT coalesce(max(result), 0) + 1 FROM grants WHERE session = $1",
        .values = {sql_text(claim->session)},
        .visit = note_number,
        .context = &claim->result,
    };
    return !claim->is_result || claim->result > 0 || transaction_run(transaction, &next);
}

/* A mesh that is made again moves to the newer result, so it does not count twice. */
static bool add_grant(transaction *transaction, task *task, const char *id, mesh_claim *claim) {
    statement grant = {
        .sql = "INSERT INTO grants (tenant, mesh, session, result) VALUES ($1, $2, $3, $4)"
               " ON CONFLICT (tenant, mesh, session)"
               " DO UPDATE SET result = $4 WHERE grants.result < $4",
        .values = {sql_text(task->tenant), sql_text(id), sql_text(claim->session),
                   sql_integer(claim->result)},
    };
    statement displace = {
        .sql = "UPDATE grants SET result = 0 WHERE session = $1 AND result > 0 AND result NOT IN"
               " (SELECT DISTINCT result FROM grants WHERE session = $1 AND result > 0"
               " ORDER BY result DESC LIMIT $2)",
        .values = {sql_text(claim->session), sql_integer(MAX_RESULTS)},
    };
    bool added = transaction_run(transaction, &grant) && transaction_run(transaction, &displace);
    claim->displaced_result |= displace.rows > 0;
    return added;
}

bool claim_record(transaction *transaction, task *task, const char *id, mesh_claim *claim) {
    bool has_session = false;
    if (claim->session != NULL && !lock_session(transaction, task, claim->session, &has_session)) {
        return false;
    }
    if (!has_session && !claim->keep) {
        return fail_no_such_session(&task->fault);
    }
    if (!lock_mesh(transaction, task, id, claim->keep)) {
        return false;
    }
    return !has_session ||
           (number_result(transaction, claim) && add_grant(transaction, task, id, claim));
}

bool stored_claim_add(store *store, task *task, const char *id, mesh_claim *claim) {
    /* Uploading a kept mesh again writes nothing, so it works on a full disk too. */
    statement kept = {
        .sql = "SELECT 1 FROM meshes WHERE tenant = $1 AND id = $2 AND kept = 1",
        .values = {sql_text(task->tenant), sql_text(id)},
    };
    if (claim->session == NULL && !store_run(store, TRANSACTION_READ, &kept, &task->fault)) {
        return false;
    }
    if (kept.rows == 1) {
        return true;
    }
    transaction *transaction = transaction_begin(store, TRANSACTION_WRITE, &task->fault);
    return transaction != NULL &&
           transaction_end(transaction, claim_record(transaction, task, id, claim));
}

/* Finding what nothing claims */

#define SELECT_UNCLAIMED                                                                           \
    "SELECT tenant, id FROM meshes WHERE kept = 0"                                                 \
    " AND NOT EXISTS (SELECT 1 FROM holds WHERE tenant = meshes.tenant AND mesh = meshes.id)"      \
    " AND NOT EXISTS (SELECT 1 FROM grants WHERE tenant = meshes.tenant AND mesh = meshes.id"      \
    " AND result > 0)"

/* The search is a statement of its own because, on PostgreSQL, a statement that waited for a lock
 * does not see the rows that the lock's holder added to other tables. */
bool claim_lock_if_unclaimed(transaction *transaction, task *task, const char *id,
                             bool *is_unclaimed) {
    statement lock = {
        .sql = "UPDATE meshes SET kept = 0 WHERE tenant = $1 AND id = $2 AND kept = 0",
        .values = {sql_text(task->tenant), sql_text(id)},
    };
    statement search = {
        .sql = SELECT_UNCLAIMED " AND tenant = $1 AND id = $2",
        .values = {sql_text(task->tenant), sql_text(id)},
    };
    bool asked = transaction_run(transaction, &lock) && transaction_run(transaction, &search);
    *is_unclaimed = lock.rows == 1 && search.rows == 1;
    return asked;
}

static bool note_unclaimed(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    unclaimed_meshes *found = context;
    size_t index = found->count++;
    snprintf(found->items[index].tenant, TENANT_SIZE, "%.*s", (int)columns[0].size,
             columns[0].bytes);
    snprintf(found->items[index].id, MESH_ID_SIZE, "%.*s", (int)columns[1].size, columns[1].bytes);
    return true;
}

bool stored_unclaimed_find(store *store, unclaimed_meshes *found, fault *fault) {
    found->count = 0;
    statement search = {
        .sql = SELECT_UNCLAIMED " LIMIT $1",
        .values = {sql_integer(UNCLAIMED_BATCH)},
        .visit = note_unclaimed,
        .context = found,
    };
    return store_run(store, TRANSACTION_READ, &search, fault);
}
