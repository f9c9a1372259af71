#include "store/tables/stored_drapes.h"

#include "store/encoding/drape_encoding.h"

static bool decode_row(void *context, const sql_value *columns, fault *fault) {
    drape_record *record = context;
    row_reader reader = row_open(columns[0]);
    drape_record_decode(&reader, record);
    reader.damaged |= !column_is_text(columns[1], record->mesh);
    return row_finish(&reader, "drape", fault);
}

bool stored_drape_load(store *store, task *task, const char *inputs, drape_record *record) {
    statement select = {
        .sql = "SELECT record, mesh FROM drapes WHERE tenant = $1 AND inputs = $2",
        .values = {sql_text(task->tenant), sql_text(inputs)},
        .visit = decode_row,
        .context = record,
    };
    return store_run(store, TRANSACTION_READ, &select, &task->fault) && select.rows == 1;
}

/* Returns false with FAULT_STALE if the mesh is gone. It also locks the mesh's row. */
static bool charge_mesh(transaction *transaction, task *task, const char *mesh, size_t bytes) {
    statement charge = {
        .sql = "UPDATE meshes SET bytes = bytes + $3 WHERE tenant = $1 AND id = $2",
        .values = {sql_text(task->tenant), sql_text(mesh), sql_integer((int64_t)bytes)},
    };
    return transaction_run(transaction, &charge) &&
           (charge.rows == 1 || FAIL(&task->fault, FAULT_STALE, "the mesh was deleted meanwhile"));
}

static bool charge_tenant(transaction *transaction, task *task, size_t bytes, uint64_t quota) {
    statement charge = {
        .sql = "UPDATE tenants SET bytes = bytes + $2 WHERE tenant = $1 AND bytes <= $3",
        .values = {sql_text(task->tenant), sql_integer((int64_t)bytes),
                   sql_integer((int64_t)(quota < INT64_MAX ? quota : INT64_MAX) - (int64_t)bytes)},
    };
    return transaction_run(transaction, &charge) &&
           (charge.rows == 1 ||
            FAIL(&task->fault, FAULT_STORE_FULL, "the drape's record exceeds --max-store-bytes"));
}

static bool put_row(transaction *transaction, task *task, const char *inputs, const char *mesh,
                    sql_value row, uint64_t quota) {
    statement remove = {
        .sql = "DELETE FROM drapes WHERE tenant = $1 AND inputs = $2",
        .values = {sql_text(task->tenant), sql_text(inputs)},
    };
    statement insert = {
        .sql = "INSERT INTO drapes (tenant, inputs, mesh, record) VALUES ($1, $2, $3, $4)",
        .values = {sql_text(task->tenant), sql_text(inputs), sql_text(mesh), row},
    };
    /* The mesh is locked first, as a deletion does. The same inputs give the same record, so one
     * that is replaced has been charged already. */
    return charge_mesh(transaction, task, mesh, 0) && transaction_run(transaction, &remove) &&
           (remove.rows == 1 || (charge_mesh(transaction, task, mesh, row.size) &&
                                 charge_tenant(transaction, task, row.size, quota))) &&
           transaction_run(transaction, &insert);
}

bool stored_drape_put(store *store, task *task, const char *inputs, const drape_record *record,
                      uint64_t quota) {
    buffer bytes = {0};
    sql_value row;
    row_begin(&bytes);
    drape_record_encode(record, &bytes);
    transaction *transaction = row_seal(&bytes, &row, &task->fault)
                                   ? transaction_begin(store, TRANSACTION_BULK, &task->fault)
                                   : NULL;
    bool stored =
        transaction != NULL &&
        transaction_end(transaction, put_row(transaction, task, inputs, record->mesh, row, quota));
    buffer_free(&bytes);
    return stored;
}
