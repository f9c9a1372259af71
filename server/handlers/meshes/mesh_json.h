/* Meshes, and what is found on them, as answers. `name` is as in base/json_writer.h. */
#ifndef SERVER_MESH_JSON_H
#define SERVER_MESH_JSON_H

#include "base/json_writer.h"
#include "model/model.h"

#include <selvage/pick.h>

void write_record(buffer *out, const char *name, const mesh_record *record);

/* A record_visitor that writes the record as the whole answer, into the buffer `out`. */
void answer_with_record(void *out, const mesh_record *record);

/* Opens an element of "warnings". The caller adds its own members, and ends the object. */
void begin_warning(buffer *out, const char *code, const char *detail);

/* A whole element of "warnings", with no other members. */
__attribute__((format(printf, 3, 4))) void write_warning(buffer *out, const char *code,
                                                         const char *format, ...);

void write_edge(buffer *out, const char *name, sv_listed_edge edge);

/* A boundary edge as its loop runs. */
void write_boundary_edge(buffer *out, const char *name, const sv_mesh *mesh, uint32_t id);

/* A NULL hit is null. */
void write_hit(buffer *out, const char *name, const sv_mesh *mesh, const sv_hit *hit);

/* The members "hit" and "snap". `mesh` is read only if the cursor has either. */
void write_hit_and_snap(buffer *out, const sv_mesh *mesh, const sv_cursor *cursor);

/* A record_visitor that writes the member "mesh" into a buffer. */
void write_mesh_member(void *out, const mesh_record *record);

#endif
