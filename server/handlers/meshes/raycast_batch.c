/* Rays against one mesh, in binary. */
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/raycast.h"

#include <selvage/raycast.h>

#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(sv_batch_ray) == 24 &&
                   sizeof(sv_batch_hit) == 16,
               "a batch's bytes are the library's structs");

bool handle_raycast_batch(call *call) {
    sv_raycast_options options = sv_raycast_default_options();
    options.side = (sv_side)query_keyword(call, "side", SIDE_NAMES);
    options.near = query_number_or(call, "near", 0, INFINITY, 0);
    options.far = query_number_or(call, "far", options.near, INFINITY, INFINITY);
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    if (mesh == NULL) {
        return false;
    }
    sv_span body = call->request->body;
    if (body.size % sizeof(sv_batch_ray) != 0) {
        return FAIL(call->fault, FAULT_MALFORMED_REQUEST,
                    "the body has %zu bytes, which is not whole rays of six float32 (24 bytes)",
                    body.size);
    }
    size_t count = body.size / sizeof(sv_batch_ray);
    void *hits = buffer_reserve(call->out, count * sizeof(sv_batch_hit));
    if (hits == NULL) {
        return fail_out_of_memory(call->fault);
    }
    sv_raycast_batch(mesh->geometry, (const void *)body.start, count, &options, hits);
    call->out->size = count * sizeof(sv_batch_hit);
    call->response->content_type = "application/octet-stream";
    return true;
}
