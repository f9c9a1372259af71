#include "store/tables/stored_chunks.h"

#include "base/clock.h"
#include "base/crypto.h"

enum {
    CHUNK_BYTES = 512 * 1024,
    LEASE_MS = 5 * 60 * 1000,
};

static bool fail_lease_lost(fault *fault) {
    return FAIL(fault, FAULT_BUSY, "storing the mesh stalled for too long; upload it again");
}

bool chunks_start(chunk_stream *stream) {
    if (!random_hex(stream->key, GEOMETRY_KEY_SIZE - 1, stream->fault)) {
        return false;
    }
    statement lease = {
        .sql = "INSERT INTO loose_geometry (geometry, keep_until) VALUES ($1, $2)",
        .values = {sql_text(stream->key), sql_integer(clock_wall_ms() + LEASE_MS)},
    };
    return store_run(stream->store, TRANSACTION_WRITE, &lease, stream->fault);
}

static bool insert_chunk(chunk_stream *stream, sql_value body) {
    statement renew = {
        .sql = "UPDATE loose_geometry SET keep_until = $2 WHERE geometry = $1 AND keep_until > 0",
        .values = {sql_text(stream->key), sql_integer(clock_wall_ms() + LEASE_MS)},
    };
    statement insert = {
        .sql = "INSERT INTO chunks (geometry, number, body) VALUES ($1, $2, $3)",
        .values = {sql_text(stream->key), sql_integer(stream->next_number++), body},
    };
    transaction *transaction = transaction_begin(stream->store, TRANSACTION_BULK, stream->fault);
    if (transaction == NULL) {
        return false;
    }
    bool inserted = transaction_run(transaction, &renew) &&
                    (renew.rows == 1 || fail_lease_lost(stream->fault)) &&
                    transaction_run(transaction, &insert);
    return transaction_end(transaction, inserted);
}

static size_t words_in_chunk(size_t words_left, size_t width) {
    return words_left < CHUNK_BYTES / width ? words_left : CHUNK_BYTES / width;
}

bool chunks_write(chunk_stream *stream, const void *words, size_t count, size_t width) {
    buffer row = {0};
    bool written = true;
    for (size_t done = 0; written && done < count;) {
        size_t share = words_in_chunk(count - done, width);
        sql_value body;
        row_begin(&row);
        row_put_words(&row, (const char *)words + done * width, share, width);
        row_put_text(&row, stream->key);
        row_put_u32(&row, (uint32_t)stream->next_number);
        written = row_seal(&row, &body, stream->fault) && insert_chunk(stream, body);
        done += share;
    }
    buffer_free(&row);
    return written;
}

typedef struct chunk_target {
    const char *key;
    int64_t number;
    char *words;
    size_t count;
    size_t width;
} chunk_target;

/* Chunks of one array have one size, so a sound one in the wrong place would pass for another. */
static void check_place(row_reader *reader, const chunk_target *target) {
    char key[GEOMETRY_KEY_SIZE];
    row_get_text(reader, key, sizeof key);
    int64_t number = row_get_u32(reader);
    reader->damaged |= strcmp(key, target->key) != 0 || number != target->number;
}

static bool decode_chunk(void *context, const sql_value *columns, fault *fault) {
    const chunk_target *target = context;
    row_reader reader = row_open(columns[0]);
    if (target->words != NULL) {
        row_get_words(&reader, target->words, target->count, target->width);
    } else {
        row_skip(&reader, target->count * target->width);
    }
    check_place(&reader, target);
    return row_finish(&reader, "mesh", fault);
}

bool chunks_read(chunk_stream *stream, void *words, size_t count, size_t width) {
    for (size_t done = 0; done < count;) {
        chunk_target target = {
            .key = stream->key,
            .number = stream->next_number++,
            .words = words != NULL ? (char *)words + done * width : NULL,
            .count = words_in_chunk(count - done, width),
            .width = width,
        };
        statement select = {
            .sql = "SELECT body FROM chunks WHERE geometry = $1 AND number = $2",
            .values = {sql_text(stream->key), sql_integer(target.number)},
            .visit = decode_chunk,
            .context = &target,
        };
        if (!store_run(stream->store, TRANSACTION_READ, &select, stream->fault)) {
            return false;
        }
        if (select.rows == 0) {
            return fail_damaged("mesh", stream->fault);
        }
        done += target.count;
    }
    return true;
}

bool chunks_keep(transaction *transaction, const char *key, fault *fault) {
    statement keep = {
        .sql = "DELETE FROM loose_geometry WHERE geometry = $1 AND keep_until > 0",
        .values = {sql_text(key)},
    };
    return transaction_run(transaction, &keep) && (keep.rows == 1 || fail_lease_lost(fault));
}

bool chunks_abandon(transaction *transaction, const char *key) {
    statement abandon = {
        .sql = "INSERT INTO loose_geometry (geometry, keep_until) VALUES ($1, 0)"
               " ON CONFLICT (geometry) DO UPDATE SET keep_until = 0",
        .values = {sql_text(key)},
    };
    return transaction_run(transaction, &abandon);
}

/* Keys stay inside the statements, so that a damaged one is swept like any other. */
#define FIRST_DEAD "(SELECT min(geometry) FROM loose_geometry WHERE keep_until = 0)"

bool chunks_sweep(store *store, int64_t now_ms, bool *found, fault *fault) {
    /* Ends leases for good, so that a writer who was only slow cannot publish the remains. */
    statement claim = {
        .sql = "UPDATE loose_geometry SET keep_until = 0 WHERE keep_until < $1 AND keep_until <> 0",
        .values = {sql_integer(now_ms)},
    };
    statement remove = {
        .sql = "DELETE FROM chunks WHERE geometry = " FIRST_DEAD " AND number IN"
               " (SELECT number FROM chunks WHERE geometry = " FIRST_DEAD " LIMIT 4)",
    };
    statement forget = {
        .sql = "DELETE FROM loose_geometry WHERE geometry = " FIRST_DEAD " AND NOT EXISTS"
               " (SELECT 1 FROM chunks WHERE chunks.geometry = loose_geometry.geometry)",
    };
    *found = false;
    transaction *transaction = transaction_begin(store, TRANSACTION_WRITE, fault);
    if (transaction == NULL) {
        return false;
    }
    bool swept = transaction_run(transaction, &claim) && transaction_run(transaction, &remove) &&
                 transaction_run(transaction, &forget);
    swept = transaction_end(transaction, swept);
    *found = swept && remove.rows + forget.rows > 0;
    return swept;
}
