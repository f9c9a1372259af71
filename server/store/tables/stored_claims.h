/* What keeps a mesh in the store: see mesh_claim. Every call may wait.
 *
 * Claiming a mesh and collecting it both lock its row first, so whichever comes second sees what
 * the first did. A foreign key settles the race between holding a mesh and collecting it. */
#ifndef SERVER_STORED_CLAIMS_H
#define SERVER_STORED_CLAIMS_H

#include "base/task.h"
#include "model/model.h"
#include "store/store.h"

/* FAULT_STALE if the mesh is not stored. FAULT_NOT_FOUND if the claim does not keep the mesh and
 * its session is gone, since nothing would then stop the mesh from being collected. */
bool claim_record(transaction *transaction, task *task, const char *id, mesh_claim *claim);

/* The same, as a transaction of its own. */
bool stored_claim_add(store *store, task *task, const char *id, mesh_claim *claim);

/* Locks the mesh, and says whether nothing claims or holds it. */
bool claim_lock_if_unclaimed(transaction *transaction, task *task, const char *id,
                             bool *is_unclaimed);

#define UNCLAIMED_BATCH 64

typedef struct unclaimed_meshes {
    struct {
        char tenant[TENANT_SIZE];
        char id[MESH_ID_SIZE];
    } items[UNCLAIMED_BATCH];
    size_t count;
} unclaimed_meshes;

/* Finds some meshes, of any tenant, that nothing claims or holds at this moment. */
bool stored_unclaimed_find(store *store, unclaimed_meshes *found, fault *fault);

#endif
