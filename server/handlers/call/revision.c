#include "handlers/call/revision.h"

#include "handlers/call/query.h"
#include "routing/etag.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    ETAG_SIZE = 24
};

static void format_etag(const session *session, char etag[ETAG_SIZE]) {
    snprintf(etag, ETAG_SIZE, "\"%" PRIu64 "\"", session_summarize(session).revision);
}

bool revision_check(call *call) {
    const char *wanted = call->request->headers[HEADER_IF_MATCH];
    if (wanted == NULL) {
        return true;
    }
    char etag[ETAG_SIZE];
    format_etag(call->session, etag);
    if (!etag_is_listed(wanted, etag)) {
        return FAIL(call->fault, FAULT_REVISION_MISMATCH,
                    "the session's ETag is %s, but If-Match is %.60s; read the session again", etag,
                    wanted);
    }
    return true;
}

static void store_edits(call *call) {
    char gesture[NAME_SIZE];
    bool has_gesture = query_text(call, "gesture", gesture, sizeof gesture);
    if (call->session_access != SESSION_GLANCE) {
        char etag[ETAG_SIZE];
        format_etag(call->session, etag);
        response_add_header(call->response, "ETag", etag);
    }
    if (call->response->header_values.failed) {
        fail_out_of_memory(call->fault);
    }
    if (call_ok(call)) {
        session_settle(call->session, call->task, has_gesture ? gesture : NULL);
    }
}

/* A refusal may rest on a copy of the session that another daemon has outdated. */
static void confirm_refusal(call *call) {
    session_discard_edits(call->session);
    task check = {.tenant = call->task->tenant, .pace = call->task->pace};
    if (!session_settle(call->session, &check, NULL) && check.fault.code == FAULT_STALE) {
        *call->fault = check.fault;
    }
}

void revision_settle(call *call) {
    if (call_ok(call)) {
        store_edits(call);
    } else if (!call->session_is_new && call->fault->code < FAULT_INTERNAL) {
        confirm_refusal(call);
    }
}
