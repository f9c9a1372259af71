#include "store/tables/stored_meshes.h"

#include "base/clock.h"
#include "store/encoding/mesh_encoding.h"
#include "store/tables/stored_claims.h"
#include "store/tables/stored_geometry.h"
#include "telemetry/log.h"

#include <stdio.h>

/* Reading */

bool fail_no_such_mesh(fault *fault) {
    return FAIL(fault, FAULT_NOT_FOUND, "no mesh has this id; upload it with POST /v1/meshes");
}

bool stored_mesh_is_at(store *store, task *task, const char *id, const char *key, bool *is_at) {
    statement select = {
        .sql = "SELECT 1 FROM meshes WHERE tenant = $1 AND id = $2 AND geometry = $3",
        .values = {sql_text(task->tenant), sql_text(id), sql_text(key)},
    };
    bool asked = store_run(store, TRANSACTION_READ, &select, &task->fault);
    *is_at = select.rows > 0;
    return asked;
}

typedef struct mesh_row {
    mesh_record record;
    char key[GEOMETRY_KEY_SIZE];
} mesh_row;

#define RECORD_COLUMNS "record, id, created_at, kept"

/* From RECORD_COLUMNS. */
static row_reader decode_record(const sql_value *columns, mesh_record *record) {
    row_reader reader = row_open(columns[0]);
    mesh_record_decode(&reader, record);
    reader.damaged |= !column_is_text(columns[1], record->id);
    record->created_at_ms = columns[2].integer;
    record->kept = columns[3].integer != 0;
    return reader;
}

static bool decode_row(void *context, const sql_value *columns, fault *fault) {
    mesh_row *row = context;
    snprintf(row->key, sizeof row->key, "%.*s", (int)columns[4].size, columns[4].bytes);
    row_reader reader = decode_record(columns, &row->record);
    return row_finish(&reader, "mesh", fault);
}

/* Free the record afterwards, whatever the outcome. */
static bool read_row(store *store, task *task, const char *id, mesh_row *row) {
    statement select = {
        .sql = "SELECT " RECORD_COLUMNS ", geometry FROM meshes WHERE tenant = $1 AND id = $2",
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
    mesh_record_free(&row.record);
    return found;
}

/* Chunks also go missing when the mesh is deleted while it is being read. */
static bool explain_failed_read(const chunk_stream *stream, task *task, const char *id) {
    struct task second_look = {.tenant = task->tenant};
    mesh_row row = {0};
    bool is_gone = read_row(stream->store, &second_look, id, &row)
                       ? strcmp(row.key, stream->key) != 0
                       : second_look.fault.code == FAULT_NOT_FOUND;
    mesh_record_free(&row.record);
    return is_gone ? fail_no_such_mesh(&task->fault)
                   : FAIL(&task->fault, stream->fault->code, "%s", stream->fault->detail);
}

bool stored_mesh_verify(store *store, task *task, const char *id) {
    mesh_row row = {0};
    bool has_record = read_row(store, task, id, &row);
    mesh_record_free(&row.record);
    fault cause = {.code = FAULT_NONE};
    chunk_stream stream = {.store = store, .fault = &cause};
    memcpy(stream.key, row.key, sizeof stream.key);
    return has_record && (geometry_verify(&stream) || explain_failed_read(&stream, task, id));
}

sv_mesh *stored_mesh_load(store *store, task *task, const char *id, mesh_record *record,
                          char key[GEOMETRY_KEY_SIZE]) {
    mesh_row row = {0};
    if (!read_row(store, task, id, &row)) {
        mesh_record_free(&row.record);
        return NULL;
    }
    fault cause = {.code = FAULT_NONE};
    chunk_stream stream = {.store = store, .fault = &cause};
    memcpy(stream.key, row.key, sizeof stream.key);
    sv_mesh *geometry = geometry_read(&stream, task, &row.record);
    if (geometry == NULL) {
        mesh_record_free(&row.record);
        explain_failed_read(&stream, task, id);
        return NULL;
    }
    *record = mesh_record_of(id, row.record.format, geometry);
    record->t_junctions = row.record.t_junctions;
    record->marks = row.record.marks;
    memcpy(key, row.key, sizeof row.key);
    return geometry;
}

/* Listing */

/* A record grows with its mesh's parts, so a listing is limited in bytes as well as in records. */
enum {
    MAX_LISTING_BYTES = 1 << 20
};

typedef struct listing {
    stored_record_visitor *visit;
    void *context;
    uint32_t shown;
    int64_t bytes;   /* of the records that were measured */
    int64_t fitting; /* how many records of this batch are to be read */
    bool is_cut;     /* a record did not fit */
} listing;

/* The first record always fits, so that every page makes progress. */
static bool count_if_fitting(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    listing *listing = context;
    listing->bytes += columns[0].integer;
    bool is_first = listing->shown == 0 && listing->fitting == 0;
    if (is_first || listing->bytes <= MAX_LISTING_BYTES) {
        listing->fitting++;
    } else {
        listing->is_cut = true;
    }
    return true;
}

static bool show_if_sound(void *context, const sql_value *columns, fault *fault) {
    listing *listing = context;
    mesh_record record;
    row_reader reader = decode_record(columns, &record);
    if (!reader.damaged && !reader.out_of_memory) {
        listing->visit(listing->context, &record);
        listing->shown++;
    } else if (!reader.out_of_memory && !reader.newer) {
        char id[MESH_ID_SIZE];
        snprintf(id, sizeof id, "%.*s", (int)columns[1].size, columns[1].bytes);
        log_event(LEVEL_ERROR, "a stored mesh is damaged; upload it again, or delete it", "mesh",
                  id);
    }
    mesh_record_free(&record);
    if (reader.out_of_memory) {
        return fail_out_of_memory(fault);
    }
    return !reader.newer || fail_newer("mesh", fault);
}

#define FROM_BATCH " FROM meshes WHERE tenant = $1 AND id > $2 ORDER BY id LIMIT $3 OFFSET $4"

/* The records are measured first, because PostgreSQL sends all rows of a statement at once. */
static bool list_batch(transaction *transaction, task *task, const char *after, int64_t skipped,
                       int64_t wanted, listing *listing) {
    statement measure = {
        .sql = "SELECT length(record)" FROM_BATCH,
        .values = {sql_text(task->tenant), sql_text(after), sql_integer(wanted),
                   sql_integer(skipped)},
        .visit = count_if_fitting,
        .context = listing,
    };
    listing->fitting = 0;
    listing->is_cut = false;
    if (!transaction_run(transaction, &measure)) {
        return false;
    }
    statement select = {
        .sql = "SELECT " RECORD_COLUMNS FROM_BATCH,
        .values = {sql_text(task->tenant), sql_text(after), sql_integer(listing->fitting),
                   sql_integer(skipped)},
        .visit = show_if_sound,
        .context = listing,
    };
    return transaction_run(transaction, &select);
}

bool stored_meshes_list(store *store, task *task, const char *after, uint32_t limit,
                        stored_record_visitor *visit, void *context, bool *is_cut) {
    transaction *transaction = transaction_begin(store, TRANSACTION_READ, &task->fault);
    if (transaction == NULL) {
        return false;
    }
    listing listing = {.visit = visit, .context = context};
    bool listed = true;
    bool goes_on = true;
    for (int64_t seen = 0; listed && goes_on && listing.shown < limit; seen += listing.fitting) {
        int64_t wanted = limit - listing.shown;
        listed = list_batch(transaction, task, after, seen, wanted, &listing);
        goes_on = listing.is_cut ? listing.shown == 0 : listing.fitting == wanted;
    }
    *is_cut = listing.is_cut;
    return transaction_end(transaction, listed);
}

/* Deleting */

static bool check_unheld(transaction *transaction, task *task, const char *id) {
    statement expire = {
        .sql = "DELETE FROM sessions WHERE expires_at <= $3"
               " AND id IN (SELECT session FROM holds WHERE tenant = $1 AND mesh = $2)",
        .values = {sql_text(task->tenant), sql_text(id), sql_integer(clock_wall_ms())},
    };
    statement drop_orphans = {
        .sql = "DELETE FROM holds WHERE tenant = $1 AND mesh = $2"
               " AND NOT EXISTS (SELECT 1 FROM sessions WHERE id = holds.session)",
        .values = {sql_text(task->tenant), sql_text(id)},
    };
    statement holder = {
        .sql = "SELECT 1 FROM holds WHERE tenant = $1 AND mesh = $2 LIMIT 1",
        .values = {sql_text(task->tenant), sql_text(id)},
    };
    if (!transaction_run(transaction, &expire) || !transaction_run(transaction, &drop_orphans) ||
        !transaction_run(transaction, &holder)) {
        return false;
    }
    return holder.rows == 0 ||
           FAIL(&task->fault, FAULT_IN_USE,
                "a session holds this mesh, as a panel, as its body or in its undo history; "
                "delete the sessions that GET /v1/sessions?mesh=%s lists",
                id);
}

typedef struct removed_mesh {
    char key[GEOMETRY_KEY_SIZE];
    int64_t bytes;
} removed_mesh;

static bool note_removed(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    removed_mesh *mesh = context;
    snprintf(mesh->key, sizeof mesh->key, "%.*s", (int)columns[0].size, columns[0].bytes);
    mesh->bytes = columns[1].integer;
    return true;
}

static bool release_space(transaction *transaction, task *task, const removed_mesh *mesh) {
    statement refund = {
        .sql = "UPDATE tenants SET bytes = bytes - $2 WHERE tenant = $1",
        .values = {sql_text(task->tenant), sql_integer(mesh->bytes)},
    };
    return transaction_run(transaction, &refund) && chunks_abandon(transaction, mesh->key);
}

static bool remove_mesh(transaction *transaction, task *task, const char *id) {
    removed_mesh mesh = {0};
    statement remove = {
        .sql = "DELETE FROM meshes WHERE tenant = $1 AND id = $2 RETURNING geometry, bytes",
        .values = {sql_text(task->tenant), sql_text(id)},
        .visit = note_removed,
        .context = &mesh,
    };
    return transaction_run(transaction, &remove) &&
           (remove.rows == 1 || fail_no_such_mesh(&task->fault)) &&
           release_space(transaction, task, &mesh);
}

bool stored_mesh_delete(store *store, task *task, const char *id) {
    transaction *transaction = transaction_begin(store, TRANSACTION_WRITE, &task->fault);
    if (transaction == NULL) {
        return false;
    }
    bool deleted = check_unheld(transaction, task, id) && remove_mesh(transaction, task, id);
    return transaction_end(transaction, deleted);
}

bool stored_mesh_collect(store *store, task *task, const char *id, bool *deleted) {
    transaction *transaction = transaction_begin(store, TRANSACTION_WRITE, &task->fault);
    if (transaction == NULL) {
        return false;
    }
    bool succeeded = claim_lock_if_unclaimed(transaction, task, id, deleted) &&
                     (!*deleted || remove_mesh(transaction, task, id));
    return transaction_end(transaction, succeeded);
}

/* Adding */

typedef struct new_mesh {
    const char *id;
    sql_value record;
    uint32_t t_junctions;
    uint64_t bytes;
    uint64_t quota;
    mesh_claim *claim;
    bool is_repair; /* takes the place of a damaged copy */
    char key[GEOMETRY_KEY_SIZE];
} new_mesh;

static bool check_quota(void *context, const sql_value *columns, fault *fault) {
    const new_mesh *mesh = context;
    if ((uint64_t)columns[0].integer <= mesh->quota) {
        return true;
    }
    if (mesh->bytes > mesh->quota) {
        return FAIL(fault, FAULT_STORE_FULL,
                    "this mesh alone takes %llu bytes, and the limit for all meshes is %llu; "
                    "use a smaller mesh, or raise --max-store-bytes",
                    (unsigned long long)mesh->bytes, (unsigned long long)mesh->quota);
    }
    return FAIL(fault, FAULT_STORE_FULL,
                "with this mesh the store would hold %lld bytes, and the limit is %llu; "
                "delete some meshes, or raise --max-store-bytes",
                (long long)columns[0].integer, (unsigned long long)mesh->quota);
}

/* Spares the writing of a mesh that cannot stay. Publishing has the last word. */
static bool check_room(store *store, task *task, new_mesh *mesh) {
    statement total = {
        .sql = "SELECT coalesce(max(bytes), 0) + $2 FROM tenants WHERE tenant = $1",
        .values = {sql_text(task->tenant), sql_integer((int64_t)mesh->bytes)},
        .visit = check_quota,
        .context = mesh,
    };
    return store_run(store, TRANSACTION_READ, &total, &task->fault);
}

typedef struct damaged_copy {
    removed_mesh mesh;
    sql_value new_record;
    uint32_t t_junctions; /* of the new record; an older row has no count to compare */
    bool was_read_differently;
} damaged_copy;

/* The stored record is encoded again before it is compared, since it may have an older version. */
static bool note_damaged_copy(void *context, const sql_value *columns, fault *fault) {
    damaged_copy *copy = context;
    mesh_record record;
    row_reader reader = row_open(columns[2]);
    mesh_record_decode(&reader, &record);
    bool succeeded = true;
    if (reader.newer || reader.out_of_memory) {
        succeeded = row_finish(&reader, "mesh", fault);
    } else if (!reader.damaged) {
        buffer row = {0};
        sql_value stored;
        record.t_junctions = copy->t_junctions;
        row_begin(&row);
        mesh_record_encode(&record, &row);
        succeeded = row_seal(&row, &stored, fault);
        copy->was_read_differently = stored.size != copy->new_record.size ||
                                     memcmp(stored.bytes, copy->new_record.bytes, stored.size) != 0;
        buffer_free(&row);
    }
    mesh_record_free(&record);
    return succeeded && note_removed(&copy->mesh, columns, fault);
}

/* Lists refer to edge ids, so a copy that another reader made is not replaced under a session.
 * If the copy is gone, no row is locked, and one that another upload adds must not be replaced. */
static bool release_damaged_copy(transaction *transaction, task *task, new_mesh *mesh) {
    damaged_copy copy = {.new_record = mesh->record, .t_junctions = mesh->t_junctions};
    statement lock = {
        .sql = "UPDATE meshes SET bytes = bytes WHERE tenant = $1 AND id = $2"
               " RETURNING geometry, bytes, record",
        .values = {sql_text(task->tenant), sql_text(mesh->id)},
        .visit = note_damaged_copy,
        .context = &copy,
    };
    bool was_asked = transaction_run(transaction, &lock);
    mesh->is_repair = lock.rows == 1;
    return was_asked && (!copy.was_read_differently || check_unheld(transaction, task, mesh->id)) &&
           (!mesh->is_repair || release_space(transaction, task, &copy.mesh));
}

/* The claim is recorded in the same transaction, and it is what makes the mesh kept. */
#define INSERT_MESH                                                                                \
    "INSERT INTO meshes (tenant, id, geometry, bytes, record, created_at, kept)"                   \
    " VALUES ($1, $2, $3, $4, $5, $6, 0) ON CONFLICT (tenant, id)"

static bool publish(store *store, task *task, new_mesh *mesh, const char *key, bool *created) {
    static const char ADD[] = INSERT_MESH " DO NOTHING";
    static const char REPLACE[] =
        INSERT_MESH " DO UPDATE SET geometry = $3, bytes = $4, record = $5";
    statement insert = {
        .values = {sql_text(task->tenant), sql_text(mesh->id), sql_text(key),
                   sql_integer((int64_t)mesh->bytes), mesh->record, sql_integer(clock_wall_ms())},
    };
    statement charge = {
        .sql = "INSERT INTO tenants (tenant, bytes) VALUES ($1, $2)"
               " ON CONFLICT (tenant) DO UPDATE SET bytes = tenants.bytes + $2 RETURNING bytes",
        .values = {sql_text(task->tenant), sql_integer((int64_t)mesh->bytes)},
        .visit = check_quota,
        .context = mesh,
    };
    transaction *transaction = transaction_begin(store, TRANSACTION_WRITE, &task->fault);
    if (transaction == NULL) {
        return false;
    }
    bool succeeded = !mesh->is_repair || release_damaged_copy(transaction, task, mesh);
    insert.sql = mesh->is_repair ? REPLACE : ADD;
    succeeded = succeeded && transaction_run(transaction, &insert) &&
                claim_record(transaction, task, mesh->id, mesh->claim);
    *created = succeeded && insert.rows == 1;
    if (*created) {
        succeeded =
            transaction_run(transaction, &charge) && chunks_keep(transaction, key, &task->fault);
    } else if (succeeded) {
        succeeded = chunks_abandon(transaction, key);
    }
    return transaction_end(transaction, succeeded);
}

/* If this fails too, the lease runs out by itself. Geometry that did get published has none. */
static void end_lease(store *store, const char *key) {
    fault ignored = {.code = FAULT_NONE};
    statement end = {
        .sql = "UPDATE loose_geometry SET keep_until = 0 WHERE geometry = $1",
        .values = {sql_text(key)},
    };
    store_run(store, TRANSACTION_WRITE, &end, &ignored);
}

static bool write_and_publish(store *store, task *task, new_mesh *mesh, const sv_mesh *geometry,
                              bool *created) {
    chunk_stream stream = {.store = store, .fault = &task->fault};
    if ((!mesh->is_repair && !check_room(store, task, mesh)) || !chunks_start(&stream)) {
        return false;
    }
    if (!geometry_write(&stream, geometry) || !publish(store, task, mesh, stream.key, created)) {
        end_lease(store, stream.key);
        return false;
    }
    memcpy(mesh->key, stream.key, sizeof mesh->key);
    return true;
}

bool stored_mesh_add(store *store, task *task, const mesh_record *record, const sv_mesh *geometry,
                     uint64_t quota, mesh_claim *claim, bool *created,
                     char key[GEOMETRY_KEY_SIZE]) {
    *created = false;
    if (stored_mesh_verify(store, task, record->id)) {
        return stored_claim_add(store, task, record->id, claim);
    }
    bool is_repair = fault_dismiss(&task->fault, FAULT_STORE_DAMAGED);
    if (!is_repair && !fault_dismiss(&task->fault, FAULT_NOT_FOUND)) {
        return false;
    }
    buffer row = {0};
    row_begin(&row);
    mesh_record_encode(record, &row);
    new_mesh mesh = {
        .id = record->id,
        .bytes = row.size + geometry_stored_bytes(geometry),
        .t_junctions = record->t_junctions,
        .quota = quota,
        .claim = claim,
        .is_repair = is_repair,
    };
    bool added = row_seal(&row, &mesh.record, &task->fault) &&
                 write_and_publish(store, task, &mesh, geometry, created);
    memcpy(key, mesh.key, sizeof mesh.key);
    buffer_free(&row);
    return added;
}
