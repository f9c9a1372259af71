/* What a handler works with. The call owns everything that the handler borrows, and gives it back
 * afterwards, so a handler may return at any point. It returns false exactly when the fault is
 * set. It may be run again from its start, so it asks for its pace before it has any effect. */
#ifndef SERVER_CALL_H
#define SERVER_CALL_H

#include "base/json_writer.h"
#include "handlers/call/services.h"
#include "state/meshes.h"
#include "state/sessions.h"
#include "json/reader.h"

#include <selvage/job.h>

/* Every panel's mesh, the body's, and one that is about to be refused as too many. */
#define MAX_BORROWED_MESHES (MAX_PANELS + 2)

typedef struct call {
    const services *services;
    const request *request;
    response *response;
    task *task;
    fault *fault;
    char id[MESH_ID_SIZE]; /* the path's {id} and {name}, decoded and checked */
    char name[NAME_SIZE];
    json_value body;
    buffer *out; /* the answer: JSON with status 200, unless the handler sets another */

    session *session; /* see call_open_session */
    session_access session_access;
    bool session_is_new;
    bool on_table; /* the query has view=table, so panels are seen where they lie on the table */

    json_document document;
    sv_job *job; /* see call_job */
    uint64_t query_reports;
    sv_seam_options *seam_options; /* see call_seam_options */
    struct allocation *allocations;
    size_t mesh_count;
    const cached_mesh **meshes; /* with room for MAX_BORROWED_MESHES */
} call;

/* Gives back the call's meshes, memory, job and parsed body. */
void call_release(call *call);

static inline bool call_ok(const call *call) {
    return call->fault->code == FAULT_NONE;
}

/* Asks for the pace that suits an answer of so many edges, hits or the like. */
bool call_expect_work(call *call, uint64_t items);

/* Checks that the caller's token, if it has one, gives access to the mesh. */
bool call_may_reach_mesh(call *call, const char *id);

/* The rest return NULL with the fault set, also when it was set before. */

/* For the library's `_with_job` functions, which it cancels once the task is abandoned. When
 * rays and picks add up to more work than suits the pace, it cancels them and asks for a slower
 * one. On a long worker, it borrows the CPUs that are idle. */
sv_job *call_job(call *call);

/* New options for so many seams, in place of any that the call had. */
sv_seam_options *call_seam_options(call *call, uint32_t seam_count);

/* Zeroed memory. */
void *call_allocate(call *call, size_t count, size_t size);

/* For the path's mesh and the session's, which the caller is known to reach. */
const cached_mesh *call_borrow_mesh(call *call, const char *id);

/* The marks of a mesh that the call has borrowed, or NULL if it has none. Sets no fault. */
const mesh_marks *call_marks_of(const call *call, const sv_mesh *mesh);

/* For a mesh that the body names, where one that is unknown or out of reach is an invalid field. */
const cached_mesh *call_borrow_named_mesh(call *call, const json_value *id);

#endif
