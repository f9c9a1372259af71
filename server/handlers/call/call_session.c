#include "handlers/call/call_session.h"

#include "handlers/call/query.h"
#include "routing/etag.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    ETAG_SIZE = 24
};

static void format_etag(uint64_t revision, char etag[ETAG_SIZE]) {
    snprintf(etag, ETAG_SIZE, "\"%" PRIu64 "\"", revision);
}

static bool check_if_match(call *call, uint64_t revision) {
    const char *wanted = call->request->headers[HEADER_IF_MATCH];
    if (wanted == NULL) {
        return true;
    }
    char etag[ETAG_SIZE];
    format_etag(revision, etag);
    if (!etag_is_listed(wanted, etag)) {
        return FAIL(call->fault, FAULT_REVISION_MISMATCH,
                    "the session's ETag is %s, but If-Match is %.60s; read the session again", etag,
                    wanted);
    }
    return true;
}

bool call_check_conditions(call *call, uint64_t revision) {
    char etag[ETAG_SIZE];
    format_etag(revision, etag);
    return check_if_match(call, revision) &&
           etag_check_none_match(call->request, etag, call->fault);
}

static bool names_body(const call *call) {
    return strstr(call->request->route->pattern, "/" BODY_NAME) != NULL;
}

/* False when the path names an item that the session does not have. */
static bool target_exists(const call *call) {
    if (names_body(call)) {
        return session_count(call->session, ITEM_BODY) > 0;
    }
    for (item_kind kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        char segments[32];
        snprintf(segments, sizeof segments, "/%s/{name}", item_kind_describe(kind)->plural);
        if (strstr(call->request->route->pattern, segments) != NULL) {
            return session_find(call->session, kind, call->name) != NULL;
        }
    }
    return true;
}

/* Makes a PUT create-only with If-None-Match: *, and replace-only with If-Match: *. An item's ETag
 * is its session's, so If-Match with a revision also lets a PUT create the item. */
static bool check_existence(call *call) {
    const request *request = call->request;
    bool is_put = strcmp(request->method, "PUT") == 0;
    if (!is_put && strcmp(request->method, "DELETE") != 0) {
        return true;
    }
    if (target_exists(call)) {
        char etag[ETAG_SIZE];
        format_etag(session_summarize(call->session).revision, etag);
        return etag_check_none_match(request, etag, call->fault);
    }
    if (is_put && etag_is_wildcard(request->headers[HEADER_IF_MATCH])) {
        return FAIL(call->fault, FAULT_REVISION_MISMATCH,
                    "If-Match is *, but there is no \"%s\" to replace",
                    names_body(call) ? BODY_NAME : call->name);
    }
    return true;
}

/* The revision is confirmed with the store afterwards, for a 304 as for a 200. */
static void answer_conditional_read(call *call, const char *etag) {
    /* A restored store can repeat a revision with other content, so browsers must keep no copy. */
    response_add_header(call->response, "Cache-Control", "no-store");
    const char *held = call->request->headers[HEADER_IF_NONE_MATCH];
    if (held != NULL && etag_is_listed(held, etag)) {
        call->response->status = 304;
    }
}

static void store_edits(call *call) {
    char gesture[NAME_SIZE];
    bool has_gesture = query_text(call, "gesture", gesture, sizeof gesture);
    if (call->session_access != SESSION_GLANCE) {
        char etag[ETAG_SIZE];
        format_etag(session_summarize(call->session).revision, etag);
        response_add_header(call->response, "ETag", etag);
        if (request_is_read(call->request)) {
            answer_conditional_read(call, etag);
        }
    }
    if (call->response->header_values.failed) {
        fail_out_of_memory(call->fault);
    }
    if (call_ok(call)) {
        session_settle(call->session, call->task, has_gesture ? gesture : NULL);
    }
}

/* A refusal may rest on a stale copy, if another daemon has changed the session. */
static void confirm_refusal(call *call) {
    session_discard_edits(call->session);
    task check = {.tenant = call->task->tenant, .pace = call->task->pace};
    if (!session_settle(call->session, &check, NULL) && check.fault.code == FAULT_STALE) {
        *call->fault = check.fault;
    }
}

/* Stores the edits of a call that succeeded, and discards those of one that failed. */
static void settle(call *call) {
    if (call_ok(call)) {
        store_edits(call);
    } else if (!call->session_is_new && call->fault->code < FAULT_INTERNAL) {
        confirm_refusal(call);
    }
}

bool query_views_table(call *call) {
    return query_keyword(call, "view", KEYWORDS("world", "table")) == 1;
}

session *call_open_session(call *call, session_access access) {
    call->on_table = query_views_table(call);
    if (!call_ok(call)) {
        return NULL;
    }
    if (access == SESSION_GLANCE && call->request->headers[HEADER_IF_MATCH] != NULL) {
        access = SESSION_READ;
    }
    call->session_access = access;
    call->session = sessions_open(call->services->state, call->task, call->id, access);
    bool is_open = call->session != NULL &&
                   check_if_match(call, session_summarize(call->session).revision) &&
                   check_existence(call);
    return is_open ? call->session : NULL;
}

bool call_close_session(call *call) {
    if (call->session != NULL) {
        settle(call);
        session_close(call->session);
        call->session = NULL;
    }
    return call_ok(call);
}

const item *find_path_item(call *call, item_kind kind) {
    if (!call_ok(call)) {
        return NULL;
    }
    const item *found = session_find(call->session, kind, call->name);
    if (found == NULL) {
        fault_set(call->fault, FAULT_NOT_FOUND, "the session has no %s named \"%s\"",
                  item_kind_describe(kind)->noun, call->name);
    }
    return found;
}

const item *find_named_item(call *call, item_kind kind, const json_value *name) {
    const char *text = json_string(name);
    if (!call_ok(call)) {
        return NULL;
    }
    const item *found = session_find(call->session, kind, text);
    if (found == NULL) {
        json_refuse(name, "is \"%.128s\", but the session has no %s of that name", text,
                    item_kind_describe(kind)->noun);
    }
    return found;
}

const char *read_name(const json_value *value) {
    const char *name = json_string(value);
    if (!name_is_valid(name)) {
        json_refuse(value, "is no valid name; a name is " NAME_RULE);
    }
    return name;
}
