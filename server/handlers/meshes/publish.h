/* Storing the meshes that a request has made, and answering with them. */
#ifndef SERVER_PUBLISH_H
#define SERVER_PUBLISH_H

#include "handlers/call/call.h"

/* One for each request. All meshes that are published with it count as one result. */
typedef struct publication {
    mesh_claim claim;

    /* Is shown each mesh's record, with the call's answer as its context. The answer then also gets
     * the mesh's Location, and the status 201 if the mesh is new. NULL leaves the answer alone. */
    record_visitor *write;
} publication;

/* For a result of the path's session, whose token may then use it, whoever asked for it. */
publication publication_of_result(const call *call, bool keep, record_visitor *write);

/* A hash of a mesh that the daemon has made, so that the same mesh has one id however it came
 * about. `marks` may be NULL. Clients keep ids, so the recipe must not change. */
bool mesh_id_of_content(call *call, const char *format, const sv_mesh_data *data,
                        const mesh_marks *marks, char id[MESH_ID_SIZE]);

/* Publishes a mesh that may be stored already. Takes over `data`, whether or not it succeeds, and
 * leaves it empty. Needs PACE_LONG. */
bool publish_mesh(call *call, publication *publication, const char *id, const char *format,
                  sv_mesh_data *data, sv_weld weld);

/* As publish_mesh, for a mesh with marks. Copies `data` and `marks`. */
bool publish_marked_mesh(call *call, publication *publication, const char *id, const char *format,
                         const sv_mesh_data *data, sv_weld weld, const mesh_marks *marks);

/* The two halves of publish_mesh, for a caller that knows the id before it has made the mesh. */

/* False when the id is new, which is no fault, and after a failure. */
bool publish_known_mesh(call *call, publication *publication, const char *id);

/* Builds and stores the mesh. Takes over `data`, whether or not it succeeds. */
bool publish_new_mesh(call *call, publication *publication, const char *id, const char *format,
                      sv_mesh_data *data, sv_weld weld);

#endif
