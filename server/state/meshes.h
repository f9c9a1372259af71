/* Meshes by id: a reference-counted LRU cache over the store. An id may be any string; one that
 * names no mesh is FAULT_NOT_FOUND. */
#ifndef SERVER_MESHES_H
#define SERVER_MESHES_H

#include "model/model.h"
#include "state/state.h"

/* Immutable, and valid until released, even if the mesh is evicted or deleted meanwhile. */
typedef struct cached_mesh {
    mesh_record record; /* with the marks, if the mesh has any */
    const sv_mesh *geometry;
} cached_mesh;

/* Instant for a cached mesh. A cold one needs PACE_SHORT while the task has reloaded little in
 * all, and else PACE_LONG. Two requests for the same large mesh build it once. */
const cached_mesh *meshes_borrow(state *state, task *task, const char *id);
void meshes_release(state *state, const cached_mesh *mesh);

/* Stores `geometry`, which it takes over even when it fails, and borrows it. If the id is known
 * by now, that mesh stays unless it is damaged, and `created` is false; FAULT_STALE if it is then
 * deleted before it is loaded. The claim is recorded in either case. Needs PACE_LONG. */
const cached_mesh *meshes_add(state *state, task *task, const char *id, const char *format,
                              sv_mesh *geometry, mesh_claim *claim, bool *created);

/* Likewise, with marks, which it copies. They may be NULL. */
const cached_mesh *meshes_add_marked(state *state, task *task, const char *id, const char *format,
                                     sv_mesh *geometry, const mesh_marks *marks, mesh_claim *claim,
                                     bool *created);

/* The record lasts only as long as the call. */
typedef void record_visitor(void *context, const mesh_record *record);

/* Shows a mesh's record, without loading the mesh. */
bool meshes_describe(state *state, task *task, const char *id, record_visitor *visit,
                     void *context);

/* Checks the whole stored copy, even of a cached mesh. FAULT_STORE_DAMAGED means that meshes_add
 * should replace it. */
bool meshes_verify(state *state, task *task, const char *id);

/* Shows up to `limit` records in id order, beyond the id `after` ("" for the start). `is_cut` says
 * that it stopped early, after at least one record, because the records are large. */
bool meshes_list(state *state, task *task, const char *after, uint32_t limit, record_visitor *visit,
                 void *context, bool *is_cut);

/* FAULT_IN_USE while a session that has not expired holds the mesh. */
bool meshes_delete(state *state, task *task, const char *id);

#endif
