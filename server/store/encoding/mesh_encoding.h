/* A mesh record, as the fields of a row. */
#ifndef SERVER_MESH_ENCODING_H
#define SERVER_MESH_ENCODING_H

#include "model/model.h"
#include "store/encoding/row.h"

/* The record's parts are those of `geometry`, and last as long. */
mesh_record mesh_record_of(const char *id, const char *format, const sv_mesh *geometry);

void mesh_record_encode(const mesh_record *record, buffer *row);

/* Free the record's parts and marks afterwards, whether or not the row was sound. */
void mesh_record_decode(row_reader *reader, mesh_record *record);
void mesh_record_free(mesh_record *record);

#endif
