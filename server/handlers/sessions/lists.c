#include "handlers/sessions/lists.h"

#include "handlers/call/call_session.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/sessions/list_forms.h"
#include "handlers/sessions/panels.h"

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

static bool is_other_list(const item *list, const char *panel, const char *except) {
    return strcmp(list->list.panel, panel) == 0 && strcmp(list->name, except) != 0;
}

sv_edge_lists collect_other_lists(call *call, const char *panel, const char *except) {
    uint32_t total = session_count(call->session, ITEM_LIST);
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        count += is_other_list(session_item_at(call->session, ITEM_LIST, i), panel, except);
    }
    sv_edge_list *runs = call_allocate(call, count, sizeof *runs);
    sv_edge_lists others = {runs, 0};
    for (uint32_t i = 0; call_ok(call) && i < total; i++) {
        const item *list = session_item_at(call->session, ITEM_LIST, i);
        sv_panel checked;
        if (is_other_list(list, panel, except) && place_list_panel(call, &list->list, &checked)) {
            runs[others.count++] = list->list.run;
        }
    }
    return call_ok(call) ? others : (sv_edge_lists){NULL, 0};
}

static bool read_list(call *call, const char *name, const json_value *value, item *list) {
    list_form form = choose_list_form(value);
    const item *panel = find_named_or_only_panel(call, JSON_AT(value, "panel"));
    sv_panel placed;
    if (!place_panel(call, panel, &placed)) {
        return false;
    }
    *list = item_named(ITEM_LIST, name);
    memcpy(list->list.panel, panel->name, NAME_SIZE);
    return form(call, value, &placed, list);
}

bool put_list(call *call, const char *name, const json_value *value) {
    item list;
    return read_list(call, name, value, &list) && session_put(call->session, call->task, &list);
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

static void write_waypoints(buffer *out, const sv_mesh *mesh, const sv_edge_list *run) {
    sv_vec3 waypoints[3];
    sv_edge_list_waypoints(mesh, run, waypoints);
    json_begin_array(out, "through");
    for (size_t i = 0; i < 3; i++) {
        json_write_vec3(out, NULL, waypoints[i]);
    }
    json_end_array(out);
}

answer_detail query_list_detail(call *call) {
    bool expand = query_keyword(call, "expand", KEYWORDS("lists", "none")) == 0;
    return expand ? DETAIL_LISTS : DETAIL_ITEMS;
}

static uint64_t list_work(uint64_t edges, bool expand) {
    return expand ? edges : edges / EDGES_MEASURED_PER_EDGE_WRITTEN;
}

bool write_list(call *call, const char *name, const list_item *list, answer_detail detail) {
    bool expand = detail != DETAIL_ITEMS;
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
    if (detail == DETAIL_ALL) {
        write_waypoints(out, panel.mesh, run);
    }
    json_end_object(out);
    return true;
}

static bool answer_with_list(call *call) {
    const item *list = find_path_item(call, ITEM_LIST);
    return list != NULL && write_list(call, NULL, &list->list, DETAIL_LISTS);
}

bool handle_list_get(call *call) {
    return call_open_session(call, SESSION_READ) != NULL && answer_with_list(call);
}

bool handle_list_put(call *call) {
    bool is_dry_run = query_keyword(call, "dry_run", KEYWORDS("false", "true")) == 1;
    item list;
    return call_open_session(call, is_dry_run ? SESSION_READ : SESSION_CHANGE) != NULL &&
           read_list(call, call->name, &call->body, &list) &&
           (is_dry_run || session_put(call->session, call->task, &list)) &&
           write_list(call, NULL, &list.list, query_list_detail(call));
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
    return reverse_list(call, find_path_item(call, ITEM_LIST)) && answer_with_list(call);
}
