/* Sessions as wholes: creating, restoring, listing, reading, deleting, undo and redo. */
#include "handlers/sessions/sessions.h"

#include "base/clock.h"
#include "handlers/call/call_session.h"
#include "handlers/call/page.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/sessions/body.h"
#include "handlers/sessions/lists.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/seams.h"

#include <stdio.h>

static void write_summary_members(buffer *out, const session_summary *summary) {
    char expires_at[TIMESTAMP_SIZE];
    clock_format(summary->expires_at_ms, expires_at);
    json_write_string(out, "id", summary->id);
    json_write_integer(out, "revision", (int64_t)summary->revision);
    json_write_string(out, "expires_at", expires_at);
}

answer_detail query_session_detail(call *call) {
    char expand[NAME_SIZE];
    if (!query_text(call, "expand", expand, sizeof expand)) {
        return DETAIL_ITEMS;
    }
    return query_keyword(call, "expand", KEYWORDS("lists", "all")) == 0 ? DETAIL_LISTS : DETAIL_ALL;
}

static bool write_lists(call *call, answer_detail detail) {
    uint32_t count = session_count(call->session, ITEM_LIST);
    uint64_t edges = 0;
    for (uint32_t i = 0; i < count; i++) {
        edges += session_item_at(call->session, ITEM_LIST, i)->list.run.count;
    }
    if (!call_expect_work(call, edges)) {
        return false;
    }
    json_begin_object(call->out, "lists");
    for (uint32_t i = 0; i < count; i++) {
        const item *list = session_item_at(call->session, ITEM_LIST, i);
        if (!write_list(call, list->name, &list->list, detail)) {
            return false;
        }
    }
    json_end_object(call->out);
    return true;
}

bool write_session(call *call, const char *name, const char *token) {
    buffer *out = call->out;
    session_summary summary = session_summarize(call->session);
    json_begin_object(out, name);
    write_summary_members(out, &summary);
    if (token != NULL) {
        json_write_string(out, "token", token);
    }
    answer_detail detail = query_session_detail(call);
    if (detail == DETAIL_ALL) {
        json_write_bool(out, "can_undo", session_can_undo(call->session));
        json_write_bool(out, "can_redo", session_can_redo(call->session));
    }
    json_write_string(out, "unit", sv_unit_name(session_unit(call->session)));
    const item *body = find_body(call);
    if (body != NULL) {
        write_panel(out, "body", &body->panel);
    }
    json_begin_object(out, "panels");
    for (uint32_t i = 0; i < session_count(call->session, ITEM_PANEL); i++) {
        const item *panel = session_item_at(call->session, ITEM_PANEL, i);
        write_session_panel(call, panel->name, panel);
    }
    json_end_object(out);
    if (!write_lists(call, detail) || !write_seams(call, detail == DETAIL_ALL)) {
        return false;
    }
    json_end_object(out);
    return true;
}

typedef bool item_setter(call *call, const char *name, const json_value *value);

static void put_items(call *call, const json_value *items, item_kind kind, item_setter *put) {
    json_iterator members = json_members(items);
    for (json_value member; json_next(&members, &member);) {
        if (!name_is_valid(member.name)) {
            json_refuse(&member, "is no valid name; a name is " NAME_RULE);
        } else if (session_find(call->session, kind, member.name) != NULL) {
            json_refuse(&member, "is given twice");
        } else {
            put(call, member.name, &member);
        }
    }
}

sv_unit read_unit(const json_value *value) {
    if (!json_is_present(value)) {
        return SV_UNIT_NONE;
    }
    return (sv_unit)(SV_UNIT_METRE + json_keyword(value, UNIT_KEYWORDS));
}

static bool fill_new_session(call *call) {
    const json_value *body = &call->body;
    sv_unit unit = read_unit(JSON_AT(body, "unit"));
    if (unit != SV_UNIT_NONE && call_ok(call)) {
        session_set_unit(call->session, call->task, unit);
    }
    if (json_has(body, "body")) {
        put_body(call, JSON_AT(body, "body"));
    }
    if (json_has(body, "mesh")) {
        json_choose_member(body, KEYWORDS("panels", "mesh"));
        put_panel_members(call, "main", body);
    } else if (json_has(body, "transform")) {
        json_refuse(JSON_AT(body, "transform"), "goes with mesh; else give each panel its own");
    }
    put_items(call, JSON_AT(body, "panels"), ITEM_PANEL, put_panel);
    put_items(call, JSON_AT(body, "lists"), ITEM_LIST, put_list);
    put_items(call, JSON_AT(body, "seams"), ITEM_SEAM, put_seam);
    return call_ok(call);
}

bool handle_session_create(call *call) {
    /* A saved session also holds the last six, which a restored one gets anew. */
    json_expect_object(&call->body, KEYWORDS("panels", "mesh", "transform", "lists", "seams",
                                             "unit", "body", "can_upload", "id", "revision",
                                             "expires_at", "token", "can_undo", "can_redo"));
    bool can_upload = json_bool_or(JSON_AT(&call->body, "can_upload"), false);
    if (!call_ok(call)) {
        return false;
    }
    char token[SESSION_TOKEN_SIZE];
    call->session = sessions_create(call->services->state, call->task, can_upload, token);
    call->session_access = SESSION_CHANGE;
    call->session_is_new = true;
    if (call->session == NULL || !fill_new_session(call)) {
        return false;
    }
    char location[sizeof "/v1/sessions/" + SESSION_ID_SIZE];
    snprintf(location, sizeof location, "/v1/sessions/%s", session_summarize(call->session).id);
    response_add_header(call->response, "Location", location);
    call->response->status = 201;
    return write_session(call, NULL, token);
}

static void write_listed_summary(void *context, const session_summary *summary) {
    page *page = context;
    if (page_shows(page, summary->id)) {
        json_begin_object(page->out, NULL);
        write_summary_members(page->out, summary);
        json_end_object(page->out);
    }
}

bool handle_session_listing(call *call) {
    char mesh[MESH_ID_SIZE];
    bool by_mesh = query_text(call, "mesh", mesh, sizeof mesh);
    page page;
    if (!page_begin(call, "sessions", &page) ||
        !sessions_list(call->services->state, call->task, by_mesh ? mesh : NULL, page.after,
                       page.fetch_count, write_listed_summary, &page)) {
        return false;
    }
    page_end(&page);
    return true;
}

bool handle_session_get(call *call) {
    return call_open_session(call, SESSION_READ) != NULL && write_session(call, NULL, NULL);
}

bool handle_session_delete(call *call) {
    call->response->status = 204;
    if (!call_ok(call)) {
        return false;
    }
    state *state = call->services->state;
    if (call->request->headers[HEADER_IF_MATCH] == NULL &&
        call->request->headers[HEADER_IF_NONE_MATCH] == NULL) {
        return sessions_delete(state, call->task, call->id, NULL);
    }
    session_summary summary;
    return sessions_describe(state, call->task, call->id, &summary) &&
           call_check_conditions(call, summary.revision) &&
           sessions_delete(state, call->task, call->id, &summary.stamp);
}

static bool step_through_history(call *call, bool (*step)(session *, task *)) {
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           json_expect_object(&call->body, NO_KEYWORDS) && step(call->session, call->task) &&
           write_session(call, NULL, NULL);
}

bool handle_undo(call *call) {
    return step_through_history(call, session_undo);
}

bool handle_redo(call *call) {
    return step_through_history(call, session_redo);
}
