#include "handlers/sessions/list_forms.h"

#include "handlers/sessions/lists.h"
#include "handlers/sessions/pick.h"
#include "json/geometry.h"

#include <selvage/boundary.h>

#include <math.h>

uint32_t read_edge_id(const json_value *value, const sv_mesh *mesh) {
    uint32_t id = json_index(value);
    uint32_t count = sv_mesh_get_analysis(mesh)->topology.boundary_edges;
    if (id >= count) {
        json_refuse(value, "is %u, but the panel has %u boundary edges, numbered from 0", id,
                    count);
    }
    return id;
}

static sv_place snap_to_place(call *call, const json_value *value, const sv_panel *panel,
                              const item *list, bool pulls) {
    json_expect_object(value, KEYWORDS(SESSION_PICK_MEMBERS));
    sv_pick_query query = read_pick_query(value, value);
    session_cursor cursor = {.placed = *panel};
    memcpy(cursor.panel, list->list.panel, NAME_SIZE);
    if (!pick_on_session_panel(call, panel, &query, &cursor.found) ||
        (pulls && !pull_cursor(call, JSON_AT(value, "pull_pixels"), &query, list->name, &cursor))) {
        return sv_place_at_vertex(0);
    }
    if (!cursor.found.has_snap) {
        json_refuse(value, "snaps to no boundary of the panel; aim nearer, or set a wider "
                           "max_distance or max_pixels");
        return sv_place_at_vertex(0);
    }
    return sv_place_on_edge(cursor.found.snap.edge, cursor.found.snap.t);
}

static sv_place read_place(call *call, const json_value *value, const sv_panel *panel,
                           const item *list, bool pulls) {
    sv_place place;
    if (json_has(value, "vertex")) {
        json_expect_object(value, KEYWORDS("vertex"));
        place = sv_place_at_vertex(json_index(JSON_AT(value, "vertex")));
    } else if (json_has(value, "edge")) {
        json_expect_object(value, KEYWORDS("edge", "t"));
        uint32_t edge = read_edge_id(JSON_AT(value, "edge"), panel->mesh);
        place = sv_place_on_edge(edge, json_number_in(JSON_AT(value, "t"), 0, 1));
    } else if (json_has(value, "point") || json_has(value, "ray")) {
        place = snap_to_place(call, value, panel, list, pulls);
    } else {
        json_refuse(value, "must be a place: an object with vertex, edge and t, point or ray");
        return sv_place_at_vertex(0);
    }
    sv_error error;
    json_accept(value, sv_place_check(panel->mesh, place, &error), &error);
    return place;
}

static bool restore_from_waypoints(call *call, const json_value *through, const sv_mesh *mesh,
                                   sv_edge_list *run) {
    if (json_count(through, SIZE_MAX) != 3) {
        json_refuse(through, "must be three points: the start, one a third along, and the end");
    }
    sv_vec3 waypoints[3];
    json_iterator points = json_elements(through);
    for (json_value point; json_next(&points, &point);) {
        waypoints[point.index] = json_vec3(&point);
    }
    uint32_t edges = sv_mesh_get_analysis(mesh)->topology.boundary_edges;
    if (!call_expect_work(call, edges)) {
        return false;
    }
    run->loop = run->first_edge < edges ? sv_boundary_loop_of(mesh, run->first_edge) : 0;
    sv_error error;
    return json_accept(through, sv_edge_list_restore(mesh, waypoints, run, &error), &error);
}

static bool read_saved(call *call, const json_value *value, const sv_panel *panel, item *list) {
    sv_edge_list *run = &list->list.run;
    bool has_waypoints = json_has(value, "through");
    json_value first = json_member(value, "first_edge");
    run->first_edge = has_waypoints ? json_index(&first) : read_edge_id(&first, panel->mesh);
    run->count = json_index(JSON_AT(value, "count"));
    run->reversed = json_bool_or(JSON_AT(value, "reversed"), false);
    run->start_t = json_number_or(JSON_AT(value, "start_t"), 0, 1, 0);
    run->end_t = json_number_or(JSON_AT(value, "end_t"), 0, 1, 1);
    if (!call_ok(call)) {
        return false;
    }
    if (has_waypoints) {
        return restore_from_waypoints(call, JSON_AT(value, "through"), panel->mesh, run);
    }
    run->loop = sv_boundary_loop_of(panel->mesh, run->first_edge);
    sv_error error;
    return json_accept(value, sv_edge_list_check(panel->mesh, run, &error), &error);
}

static bool read_edges(call *call, const json_value *value, const sv_panel *panel, item *list) {
    sv_edge_list *run = &list->list.run;
    bool reverse = json_bool_or(JSON_AT(value, "reverse"), false);
    json_value edges = json_member(value, "edges");
    size_t count = json_count(&edges, SIZE_MAX);
    uint32_t *ids = call_allocate(call, count, sizeof *ids);
    if (ids == NULL) {
        return false;
    }
    json_iterator elements = json_elements(&edges);
    for (json_value element; json_next(&elements, &element);) {
        ids[element.index] = read_edge_id(&element, panel->mesh);
    }
    if (!call_ok(call)) {
        return false;
    }
    sv_error error;
    sv_status status = sv_edge_list_from_edges(panel->mesh, ids, count, reverse, run, &error);
    return json_accept(&edges, status, &error);
}

/* The lists to keep off, which are none unless the body asks for that. */
static sv_edge_lists read_obstacles(call *call, const json_value *value, const item *list) {
    return json_bool_or(JSON_AT(value, "free"), false)
               ? collect_other_lists(call, list->list.panel, list->name)
               : (sv_edge_lists){NULL, 0};
}

static bool read_between(call *call, const json_value *value, const sv_panel *panel, item *list) {
    sv_edge_list *run = &list->list.run;
    sv_place from = read_place(call, JSON_AT(value, "from"), panel, list, true);
    sv_place to = read_place(call, JSON_AT(value, "to"), panel, list, true);
    bool has_via = json_has(value, "via");
    sv_place via = has_via ? read_place(call, JSON_AT(value, "via"), panel, list, true) : from;
    /* Two clicks beside one landmark mean the stretch from it to the second. */
    if (!has_via && to.vertex == from.vertex && to.edge == from.edge && to.t == from.t) {
        to = read_place(call, JSON_AT(value, "to"), panel, list, false);
    }
    sv_edge_lists others = read_obstacles(call, value, list);
    if (!call_ok(call)) {
        return false;
    }
    sv_error error;
    sv_status status = sv_edge_list_between(panel, from, to, has_via ? &via : NULL, run, &error);
    return json_accept(JSON_AT(value, "to"), status, &error) &&
           json_accept(JSON_AT(value, "from"), sv_edge_list_avoid(panel->mesh, others, run, &error),
                       &error);
}

static bool read_side(call *call, const json_value *value, const sv_panel *panel, item *list) {
    sv_edge_list *run = &list->list.run;
    json_value at = json_member(value, "side_at");
    sv_place place = read_place(call, &at, panel, list, true);
    bool reverse = json_bool_or(JSON_AT(value, "reverse"), false);
    sv_corner_rule rule;
    rule.angle = json_number_or(JSON_AT(value, "corner_angle"), 0, 180, SV_DEFAULT_CORNER_ANGLE);
    rule.span = json_number_or(JSON_AT(value, "corner_span"), 0, INFINITY, 0);
    sv_edge_lists others = read_obstacles(call, value, list);
    if (!call_ok(call)) {
        return false;
    }
    bool rule_is_given = json_has(value, "corner_angle") || json_has(value, "corner_span");
    const mesh_marks *marks = rule_is_given ? NULL : call_marks_of(call, panel->mesh);
    sv_error error;
    sv_status status = marks != NULL
                           ? sv_edge_list_side_by_corners(panel->mesh, place, marks->corners,
                                                          marks->corner_count, reverse, run, &error)
                           : sv_edge_list_side_by_rule(panel, place, rule, reverse, run, &error);
    if (status == SV_OK && others.count > 0) {
        status = sv_edge_list_keep_free_part(panel->mesh, place, others, run, &error);
    }
    return json_accept(&at, status, &error);
}

static bool read_whole_loop(call *call, const json_value *value, const sv_panel *panel,
                            item *list) {
    sv_edge_list *run = &list->list.run;
    json_value from = json_member(value, "loop_from");
    sv_place start = read_place(call, &from, panel, list, true);
    bool reverse = json_bool_or(JSON_AT(value, "reverse"), false);
    if (!call_ok(call)) {
        return false;
    }
    sv_error error;
    sv_status status = sv_edge_list_whole_loop(panel->mesh, start, reverse, run, &error);
    return json_accept(&from, status, &error);
}

list_form choose_list_form(const json_value *value) {
    if (json_has(value, "first_edge")) {
        json_expect_object(value,
                           KEYWORDS("panel", "loop", "first_edge", "count", "reversed", "start_t",
                                    "end_t", "closed", "length", "edges", "points", "through"));
        return read_saved;
    }
    if (json_has(value, "edges")) {
        json_expect_object(value, KEYWORDS("panel", "edges", "reverse"));
        return read_edges;
    }
    if (json_has(value, "from") || json_has(value, "to")) {
        json_expect_object(value, KEYWORDS("panel", "from", "to", "via", "free"));
        return read_between;
    }
    if (json_has(value, "side_at")) {
        json_expect_object(
            value, KEYWORDS("panel", "side_at", "reverse", "corner_angle", "corner_span", "free"));
        return read_side;
    }
    if (json_has(value, "loop_from")) {
        json_expect_object(value, KEYWORDS("panel", "loop_from", "reverse"));
        return read_whole_loop;
    }
    json_expect_object(value, KEYWORDS("panel", "edges", "from", "to", "via", "side_at",
                                       "loop_from", "reverse", "corner_angle", "corner_span",
                                       "first_edge", "count", "free"));
    json_refuse(value, "must describe a list: by edges, from and to, side_at, loop_from, or "
                       "first_edge and count");
    return read_saved;
}
