/* A mesh's boundary loops. */
#include "handlers/call/caching.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"

#include <selvage/boundary.h>

#include <math.h>

/* Returns the loop's length. */
static double write_loop(buffer *out, const sv_panel *panel, uint32_t index,
                         const uint32_t *corners, uint32_t corner_count) {
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(panel->mesh);
    const sv_vec3 *vertices = sv_mesh_get_data(panel->mesh)->vertices;
    sv_loop loop = analysis->loops[index];
    uint32_t end = loop.first_edge + loop.edge_count;
    double length = sv_boundary_loop_length(panel, index);

    json_begin_object(out, NULL);
    json_write_bool(out, "closed", loop.closed);
    json_write_number(out, "length", length);
    json_begin_array(out, "corners");
    for (uint32_t i = 0; i < corner_count; i++) {
        json_write_integer(out, NULL, corners[i]);
    }
    json_end_array(out);
    json_begin_array(out, "edges");
    for (uint32_t id = loop.first_edge; id < end; id++) {
        write_boundary_edge(out, NULL, panel->mesh, id);
    }
    json_end_array(out);
    json_begin_array(out, "points");
    for (uint32_t id = loop.first_edge; id < end; id++) {
        json_write_vec3(out, NULL, vertices[analysis->edges[id].v1]);
    }
    json_write_vec3(out, NULL, vertices[analysis->edges[end - 1].v2]);
    json_end_array(out);
    json_end_object(out);
    return length;
}

/* Marked corners if `is_marked` is not NULL, and else those that the rule finds. */
typedef struct corner_choice {
    sv_corner_rule rule;
    bool rule_is_given;
    const bool *is_marked; /* for each vertex */
} corner_choice;

static corner_choice read_corner_choice(call *call) {
    double angle = query_number_or(call, "corner_angle", 0, 180, NAN);
    double span = query_number_or(call, "corner_span", 0, INFINITY, NAN);
    return (corner_choice){
        .rule = {isnan(angle) ? SV_DEFAULT_CORNER_ANGLE : angle, isnan(span) ? 0 : span},
        .rule_is_given = !isnan(angle) || !isnan(span),
    };
}

static const bool *flag_marked_corners(call *call, const mesh_record *record) {
    bool *is_marked = call_allocate(call, record->vertex_count, sizeof *is_marked);
    for (uint32_t i = 0; is_marked != NULL && i < record->marks->corner_count; i++) {
        is_marked[record->marks->corners[i]] = true;
    }
    return is_marked;
}

/* The rule has been checked, so this fails only for lack of memory. */
static bool find_corners(const sv_panel *panel, uint32_t index, const corner_choice *choice,
                         uint32_t *corners, uint32_t *count) {
    if (choice->is_marked == NULL) {
        return sv_boundary_corners(panel, index, choice->rule, corners, count, NULL) == SV_OK;
    }
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(panel->mesh);
    sv_loop loop = analysis->loops[index];
    *count = 0;
    for (uint32_t i = 0; i < loop.edge_count; i++) {
        uint32_t vertex = analysis->edges[loop.first_edge + i].v1;
        if (choice->is_marked[vertex]) {
            corners[(*count)++] = vertex;
        }
    }
    return true;
}

bool handle_boundary(call *call) {
    corner_choice choice = read_corner_choice(call);
    if (!call_ok(call) || caching_answered_for_mesh(call)) {
        return call_ok(call);
    }
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    if (mesh == NULL || !call_expect_work(call, mesh->record.topology.boundary_edges)) {
        return false;
    }
    if (mesh->record.marks != NULL && !choice.rule_is_given) {
        choice.is_marked = flag_marked_corners(call, &mesh->record);
    }
    size_t room = (size_t)mesh->record.topology.boundary_edges + 1;
    uint32_t *corners = call_allocate(call, room, sizeof *corners);
    if (corners == NULL) {
        return false;
    }
    sv_panel panel = {mesh->geometry, sv_transform_identity()};
    double length = 0;
    json_begin_object(call->out, NULL);
    json_write_integer(call->out, "edge_count", mesh->record.topology.boundary_edges);
    json_begin_array(call->out, "loops");
    for (uint32_t loop = 0; loop < mesh->record.topology.boundary_loops; loop++) {
        uint32_t count;
        if (!find_corners(&panel, loop, &choice, corners, &count)) {
            return fail_out_of_memory(call->fault);
        }
        length += write_loop(call->out, &panel, loop, corners, count);
    }
    json_end_array(call->out);
    json_write_number(call->out, "length", length);
    json_end_object(call->out);
    return true;
}
