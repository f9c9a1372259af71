/* Claiming stored meshes, and deleting those that nothing claims: see mesh_claim. */
#ifndef SERVER_CLAIMS_H
#define SERVER_CLAIMS_H

#include "model/model.h"
#include "state/state.h"

/* FAULT_STALE if the mesh is not stored. FAULT_NOT_FOUND if the claim does not keep the mesh and
 * its session is gone. */
bool claims_add(state *state, task *task, const char *id, mesh_claim *claim);

/* FAULT_NOT_FOUND if the mesh is not stored. */
bool claims_keep(state *state, task *task, const char *id);

/* Starts a collection soon if recording the claim may have left another mesh unclaimed. */
void claims_collect_displaced(state *state, const mesh_claim *claim);

/* Deletes some of the meshes that nothing claims or holds, and says whether it deleted any. */
bool claims_collect(state *state, bool *has_deleted, fault *fault);

#endif
