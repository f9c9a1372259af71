#include "store/tables/stored_meshes.h"

#include "store/encoding/mesh_encoding.h"
#include "store/tables/stored_geometry.h"
#include "telemetry/log.h"

#include <stdio.h>

bool fail_no_such_mesh(fault *fault) {
    return FAIL(fault, FAULT_NOT_FOUND, "no mesh has this id; upload it with POST /v1/meshes");
}

bool stored_mesh_exists(store *store, task *task, const char *id, bool *exists) {
    statement select = {
        .sql = "SELECT 1 FROM meshes WHERE tenant = $1 AND id = $2",
        .values = {sql_text(task->tenant), sql_text(id)},
    };
    bool asked = store_run(store, TRANSACTION_READ, &select, &task->fault);
    *exists = select.rows > 0;
    return asked;
}

typedef struct mesh_row {
    mesh_record record;
    char key[GEOMETRY_KEY_SIZE];
} mesh_row;

static bool decode_row(void *context, const sql_value *columns, fault *fault) {
    mesh_row *row = context;
    snprintf(row->key, sizeof row->key, "%.*s", (int)columns[1].size, columns[1].bytes);
    row_reader reader = row_open(columns[0]);
    mesh_record_decode(&reader, &row->record);
    reader.damaged |= !column_is_text(columns[2], row->record.id);
    return row_finish(&reader, "mesh", fault);
}

/* Free the record's parts afterwards, whatever the outcome. */
static bool read_row(store *store, task *task, const char *id, mesh_row *row) {
    statement select = {
        .sql = "SELECT record, geometry, id FROM meshes WHERE tenant = $1 AND id = $2",
        .values = {sql_text(task->tenant), sql_text(id)},
        .visit = decode_row,
        .context = row,
    };
    return store_run(store, TRANSACTION_READ, &select, &task->fault) &&
           (select.rows == 1 || fail_no_such_mesh(&task->fault));
}

bool stored_mesh_describe(store *store, task *task, const char *id, stored_record_visitor *visit,
                          void *context) {
    mesh_row row = {0};
    bool found = read_row(store, task, id, &row);
    if (found) {
        visit(context, &row.record);
    }
    mesh_record_free_parts(&row.record);
    return found;
}

/* Chunks also go missing when the mesh is deleted while it is being read. */
static bool explain_failed_read(const chunk_stream *stream, task *task, const char *id) {
    struct task second_look = {.tenant = task->tenant};
    mesh_row row = {0};
    bool is_gone = read_row(stream->store, &second_look, id, &row)
                       ? strcmp(row.key, stream->key) != 0
                       : second_look.fault.code == FAULT_NOT_FOUND;
    mesh_record_free_parts(&row.record);
    return is_gone ? fail_no_such_mesh(&task->fault)
                   : FAIL(&task->fault, stream->fault->code, "%s", stream->fault->detail);
}

bool stored_mesh_verify(store *store, task *task, const char *id) {
    mesh_row row = {0};
    bool has_record = read_row(store, task, id, &row);
    mesh_record_free_parts(&row.record);
    fault cause = {.code = FAULT_NONE};
    chunk_stream stream = {.store = store, .fault = &cause};
    memcpy(stream.key, row.key, sizeof stream.key);
    return has_record && (geometry_verify(&stream) || explain_failed_read(&stream, task, id));
}

sv_mesh *stored_mesh_load(store *store, task *task, const char *id, mesh_record *record) {
    mesh_row row = {0};
    if (!read_row(store, task, id, &row)) {
        mesh_record_free_parts(&row.record);
        return NULL;
    }
    fault cause = {.code = FAULT_NONE};
    chunk_stream stream = {.store = store, .fault = &cause};
    memcpy(stream.key, row.key, sizeof stream.key);
    sv_mesh *geometry = geometry_read(&stream, &row.record);
    if (geometry == NULL) {
        explain_failed_read(&stream, task, id);
        return NULL;
    }
    *record = mesh_record_of(id, row.record.format, geometry);
    return geometry;
}

typedef struct listing {
    stored_record_visitor *visit;
    void *context;
    uint32_t shown;
} listing;

static bool show_if_sound(void *context, const sql_value *columns, fault *fault) {
    listing *listing = context;
    mesh_record record;
    row_reader reader = row_open(columns[0]);
    mesh_record_decode(&reader, &record);
    reader.damaged |= !column_is_text(columns[1], record.id);
    if (!reader.damaged && !reader.out_of_memory) {
        listing->visit(listing->context, &record);
        listing->shown++;
    } else if (!reader.out_of_memory && !reader.newer) {
        char id[MESH_ID_SIZE];
        snprintf(id, sizeof id, "%.*s", (int)columns[1].size, columns[1].bytes);
        log_event(LEVEL_ERROR, "a stored mesh is damaged; upload it again, or delete it", "mesh",
                  id);
    }
    mesh_record_free_parts(&record);
    if (reader.out_of_memory) {
        return fail_out_of_memory(fault);
    }
    return !reader.newer || fail_newer("mesh", fault);
}

bool stored_meshes_list(store *store, task *task, const char *after, uint32_t limit,
                        stored_record_visitor *visit, void *context) {
    transaction *transaction = transaction_begin(store, TRANSACTION_READ, &task->fault);
    if (transaction == NULL) {
        return false;
    }
    listing listing = {.visit = visit, .context = context};
    bool listed = true;
    bool may_have_more = true;
    for (int64_t seen = 0; listed && may_have_more && listing.shown < limit;) {
        int64_t wanted = limit - listing.shown;
        statement select = {
            .sql = "SELECT record, id FROM meshes WHERE tenant = $1 AND id > $2"
                   " ORDER BY id LIMIT $3 OFFSET $4",
            .values = {sql_text(task->tenant), sql_text(after), sql_integer(wanted),
                       sql_integer(seen)},
            .visit = show_if_sound,
            .context = &listing,
        };
        listed = transaction_run(transaction, &select);
        may_have_more = select.rows == wanted;
        seen += select.rows;
    }
    return transaction_end(transaction, listed);
}
