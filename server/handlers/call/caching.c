#include "handlers/call/caching.h"

#include "base/crypto.h"
#include "routing/etag.h"
#include "routing/gzip.h"

#include <stdio.h>

bool caching_answered(call *call, const char *version) {
    char weak[112 + CACHING_VARIANT_SIZE];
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

bool caching_tag_answer(call *call) {
    char hash[SHA256_HEX_SIZE];
    if (call->out->failed) {
        return fail_out_of_memory(call->fault);
    }
    if (sha256_hex(call->out->bytes, call->out->size, hash, call->fault)) {
        caching_answered(call, hash);
    }
    return call_ok(call);
}

bool caching_answer_constant(call *call, const char *content_type, sv_span bytes) {
    call->response->content_type = content_type;
    buffer_append(call->out, bytes.start, bytes.size);
    return caching_tag_answer(call);
}

bool caching_check_preconditions(call *call, const buffer *current) {
    char hash[SHA256_HEX_SIZE];
    if (current->failed) {
        return fail_out_of_memory(call->fault);
    }
    if (!sha256_hex(current->bytes, current->size, hash, call->fault)) {
        return false;
    }
    char etag[SHA256_HEX_SIZE + 2];
    snprintf(etag, sizeof etag, "\"%s\"", hash);
    const char *wanted = call->request->headers[HEADER_IF_MATCH];
    if (wanted != NULL && !etag_is_listed(wanted, etag)) {
        return FAIL(call->fault, FAULT_REVISION_MISMATCH,
                    "the ETag is %s, but If-Match is %.70s; read it again", etag, wanted);
    }
    return etag_check_none_match(call->request, etag, call->fault);
}

static void ignore_record(void *context, const mesh_record *record) {
    (void)context;
    (void)record;
}

bool caching_answered_for_mesh_variant(call *call, const char *variant) {
    /* A later release may write the same mesh another way. An id that is not one ends in a
     * problem, which drops these headers. */
    char version[MESH_ID_SIZE + sizeof SV_VERSION + CACHING_VARIANT_SIZE];
    snprintf(version, sizeof version, "%s-" SV_VERSION "%s", call->id, variant);
    if (!caching_answered(call, version)) {
        return false;
    }
    meshes_describe(call->services->state, call->task, call->id, ignore_record, NULL);
    return true;
}

bool caching_answered_for_mesh(call *call) {
    return caching_answered_for_mesh_variant(call, "");
}
