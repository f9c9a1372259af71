/* Meshes in the store, by the task's tenant and an id. Every call may wait. */
#ifndef SERVER_STORED_MESHES_H
#define SERVER_STORED_MESHES_H

#include "base/task.h"
#include "model/model.h"
#include "store/store.h"
#include "store/tables/stored_chunks.h"

bool fail_no_such_mesh(fault *fault);

/* Whether the store has the mesh with the `key` that adding or loading it gave. A key is random for
 * each stored copy. An id is not enough, since another release may read the same file differently.
 */
bool stored_mesh_is_at(store *store, task *task, const char *id, const char *key, bool *is_at);

/* Reads all of the mesh, and keeps none. FAULT_STORE_DAMAGED unless it is sound. */
bool stored_mesh_verify(store *store, task *task, const char *id);

/* All or nothing. If the id is known and its mesh is sound, that stays and `created` is false.
 * Otherwise `key` is that of the new copy. Either way, the claim is recorded.
 * FAULT_STORE_FULL when the tenant's meshes would exceed `quota` bytes. */
bool stored_mesh_add(store *store, task *task, const mesh_record *record, const sv_mesh *geometry,
                     uint64_t quota, mesh_claim *claim, bool *created, char key[GEOMETRY_KEY_SIZE]);

/* The record's parts are those of the mesh, and the caller destroys its marks. NULL on failure. */
sv_mesh *stored_mesh_load(store *store, task *task, const char *id, mesh_record *record,
                          char key[GEOMETRY_KEY_SIZE]);

/* The record lasts only as long as the call, which must not use the store. */
typedef void stored_record_visitor(void *context, const mesh_record *record);

bool stored_mesh_describe(store *store, task *task, const char *id, stored_record_visitor *visit,
                          void *context);

/* A damaged record is logged and left out, so that it hides no other. A newer record is
 * FAULT_STORE_NEWER, because a listing without that intact mesh would be wrong. `is_cut` says that
 * the listing ended early, after at least one record, because its records are large. */
bool stored_meshes_list(store *store, task *task, const char *after, uint32_t limit,
                        stored_record_visitor *visit, void *context, bool *is_cut);

/* Leaves the geometry to chunks_sweep. FAULT_IN_USE while a live session holds the mesh. */
bool stored_mesh_delete(store *store, task *task, const char *id);

/* Deletes the mesh if nothing claims or holds it. FAULT_STALE if a session takes it meanwhile. */
bool stored_mesh_collect(store *store, task *task, const char *id, bool *deleted);

#endif
