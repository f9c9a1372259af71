#include "handlers/sessions/lists.h"

#include "handlers/call/call_session.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/sessions/list_forms.h"
#include "handlers/sessions/panels.h"

enum {
    EDGES_MEASURED_PER_EDGE_WRITTEN = 16
};

bool place_list_panel(call *call, const list_item *list, sv_panel *placed) {
    const item *panel = session_find(call->session, ITEM_PANEL, list->panel);
    if (panel != NULL && !place_panel(call, panel, placed)) {
        return false;
    }
    if (panel == NULL || sv_edge_list_check(placed->mesh, &list->run, NULL) != SV_OK) {
        return FAIL(call->fault, FAULT_INTERNAL, "a stored list does not fit its panel \"%s\"",
                    list->panel);
    }
    return true;
}

bool put_list(call *call, const char *name, const json_value *value) {
    list_form form = choose_list_form(value);
    const item *panel = find_named_or_only_panel(call, JSON_AT(value, "panel"));
    sv_panel placed;
    if (!place_panel(call, panel, &placed)) {
        return false;
    }
    item list = item_named(ITEM_LIST, name);
    memcpy(list.list.panel, panel->name, NAME_SIZE);
    return form(call, value, &placed, &list.list.run) &&
           session_put(call->session, call->task, &list);
}

static void write_edges_and_points(buffer *out, const sv_panel *panel, const sv_edge_list *run) {
    json_begin_array(out, "edges");
    for (uint32_t i = 0; i < run->count; i++) {
        write_edge(out, NULL, sv_edge_list_edge(panel->mesh, run, i));
    }
    json_end_array(out);
    json_begin_array(out, "points");
    for (uint32_t i = 0; i <= run->count; i++) {
        json_write_vec3(out, NULL, sv_edge_list_point(panel, run, i));
    }
    json_end_array(out);
}

bool query_expands_list(call *call) {
    return query_keyword(call, "expand", KEYWORDS("lists", "none")) == 0;
}

static uint64_t list_work(uint64_t edges, bool expand) {
    return expand ? edges : edges / EDGES_MEASURED_PER_EDGE_WRITTEN;
}

bool write_list(call *call, const char *name, const list_item *list, bool expand) {
    const sv_edge_list *run = &list->run;
    sv_panel panel;
    if (!place_list_panel(call, list, &panel) ||
        !call_expect_work(call, list_work(run->count, expand))) {
        return false;
    }
    buffer *out = call->out;
    json_begin_object(out, name);
    json_write_string(out, "panel", list->panel);
    json_write_integer(out, "loop", run->loop);
    json_write_integer(out, "first_edge", run->first_edge);
    json_write_integer(out, "count", run->count);
    json_write_bool(out, "reversed", run->reversed);
    json_write_number(out, "start_t", run->start_t);
    json_write_number(out, "end_t", run->end_t);
    json_write_bool(out, "closed", sv_edge_list_is_closed(panel.mesh, run));
    json_write_number(out, "length", sv_edge_list_length(&panel, run));
    if (expand) {
        write_edges_and_points(out, &panel, run);
    }
    json_end_object(out);
    return true;
}

static bool answer_with_list(call *call, bool expand) {
    const item *list = find_path_item(call, ITEM_LIST);
    return list != NULL && write_list(call, NULL, &list->list, expand);
}

bool handle_list_get(call *call) {
    return call_open_session(call, SESSION_READ) != NULL && answer_with_list(call, true);
}

bool handle_list_put(call *call) {
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           put_list(call, call->name, &call->body) &&
           answer_with_list(call, query_expands_list(call));
}

bool handle_list_delete(call *call) {
    call->response->status = 204;
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           find_path_item(call, ITEM_LIST) != NULL &&
           session_remove(call->session, call->task, ITEM_LIST, call->name);
}

bool reverse_list(call *call, const item *list) {
    sv_panel panel;
    if (list == NULL || !place_list_panel(call, &list->list, &panel)) {
        return false;
    }
    item turned = *list;
    turned.list.run = sv_edge_list_reverse(panel.mesh, &list->list.run);
    return session_put(call->session, call->task, &turned);
}

bool handle_list_reverse(call *call) {
    call_open_session(call, SESSION_CHANGE);
    json_expect_object(&call->body, NO_KEYWORDS);
    return reverse_list(call, find_path_item(call, ITEM_LIST)) && answer_with_list(call, true);
}
