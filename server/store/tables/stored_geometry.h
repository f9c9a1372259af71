/* A mesh's arrays and analysis, as a stream of chunks. The record holds the rest. */
#ifndef SERVER_STORED_GEOMETRY_H
#define SERVER_STORED_GEOMETRY_H

#include "base/task.h"
#include "model/model.h"
#include "store/tables/stored_chunks.h"

/* The bytes of the arrays that geometry_write stores. */
uint64_t geometry_stored_bytes(const sv_mesh *geometry);

bool geometry_write(chunk_stream *stream, const sv_mesh *geometry);

/* Takes over the record's parts, also when it fails and gives NULL. Stops with FAULT_BUSY once the
 * task is abandoned. Every fault goes to the stream. */
sv_mesh *geometry_read(chunk_stream *stream, task *task, mesh_record *record);

/* Checks every chunk, and keeps none. */
bool geometry_verify(chunk_stream *stream);

#endif
