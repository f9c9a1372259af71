/* An entry in the cache of meshes: a mesh, or else a body that is prepared for draping. */
#ifndef SERVER_MESH_VALUE_H
#define SERVER_MESH_VALUE_H

#include "state/meshes.h"
#include "state/state_internal.h"
#include "store/tables/stored_meshes.h"

#include <selvage/drape.h>

/* A mesh is written once, and read freely once the entry is confirmed. */
typedef struct mesh_value {
    cached_mesh mesh; /* first, so that each converts to the other */
    sv_mesh *owned;
    cache_entry *entry;
    char key[GEOMETRY_KEY_SIZE]; /* of the stored copy that this one came from */
    sv_drape_body *_Atomic body;
} mesh_value;

/* The request stops paying for as much of the mesh as the cache has room for. It never paid for the
 * meshes that are evicted, so freeing them refunds nothing. */
void move_charge_to_cache(state *state, cache_entry *entry, size_t bytes);

#endif
