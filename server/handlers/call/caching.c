#include "handlers/call/caching.h"

#include "base/crypto.h"
#include "routing/etag.h"
#include "routing/gzip.h"

#include <stdio.h>

bool caching_answered(call *call, const char *version) {
    char weak[112];
    snprintf(weak, sizeof weak, "W/\"%s\"", version);
    const char *strong = weak + 2;
    /* Packed and unpacked answers are equivalent, but not the same bytes. */
    response_add_header(call->response, "ETag", gzip_is_accepted(call->request) ? weak : strong);
    /* A mesh can be deleted, and a browser's HEAD has to find that out. */
    response_add_header(call->response, "Cache-Control", "private, no-cache");

    const char *held = call->request->headers[HEADER_IF_NONE_MATCH];
    if (held == NULL || !etag_is_listed(held, strong)) {
        return false;
    }
    call->response->status = 304;
    return true;
}

bool caching_answer_constant(call *call, const char *content_type, sv_span bytes) {
    char hash[SHA256_HEX_SIZE];
    if (!sha256_hex(bytes.start, bytes.size, hash, call->fault) || caching_answered(call, hash)) {
        return call_ok(call);
    }
    call->response->content_type = content_type;
    buffer_append(call->out, bytes.start, bytes.size);
    return true;
}

static void ignore_record(void *context, const mesh_record *record) {
    (void)context;
    (void)record;
}

bool caching_answered_for_mesh(call *call) {
    /* A later release may write the same mesh another way. An id that is not one ends in a
     * problem, which drops these headers. */
    char version[MESH_ID_SIZE + sizeof SV_VERSION];
    snprintf(version, sizeof version, "%s-" SV_VERSION, call->id);
    if (!caching_answered(call, version)) {
        return false;
    }
    meshes_describe(call->services->state, call->task, call->id, ignore_record, NULL);
    return true;
}
