/* A mesh's geometry, as numbered chunks under a random key. Each chunk has a short transaction of
 * its own, so that a large mesh keeps no other writer waiting.
 *
 * Geometry that no mesh refers to is "loose": it is being written, or its writer was killed, or its
 * mesh was deleted. A writer renews a lease with each chunk, and the sweep removes the rest. */
#ifndef SERVER_STORED_CHUNKS_H
#define SERVER_STORED_CHUNKS_H

#include "store/encoding/row.h"

#define GEOMETRY_KEY_SIZE 33

/* Start with `store` and `fault`, and the rest zeroed; to read, give `key` too. */
typedef struct chunk_stream {
    store *store;
    fault *fault;
    char key[GEOMETRY_KEY_SIZE];
    int64_t next_number;
} chunk_stream;

/* Chooses the key of new, loose geometry. */
bool chunks_start(chunk_stream *stream);

/* An array of `count` numbers of `width` bytes. Arrays are read as they were written; reading
 * into NULL only checks them. */
bool chunks_write(chunk_stream *stream, const void *words, size_t count, size_t width);
bool chunks_read(chunk_stream *stream, void *words, size_t count, size_t width);

/* Makes the geometry no longer loose, in the transaction that gives it to a mesh. */
bool chunks_keep(transaction *transaction, const char *key, fault *fault);

/* Hands the geometry to the sweep. */
bool chunks_abandon(transaction *transaction, const char *key);

/* Removes a few chunks whose lease ended before `now_ms`, and says whether it found any work. */
bool chunks_sweep(store *store, int64_t now_ms, bool *found, fault *fault);

#endif
