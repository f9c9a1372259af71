/* A mesh's boundary loops. */
#include "handlers/call/caching.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"

#include <selvage/boundary.h>

/* Returns the loop's length. */
static double write_loop(buffer *out, const sv_panel *panel, uint32_t index, double corner_angle) {
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(panel->mesh);
    const sv_vec3 *vertices = sv_mesh_get_data(panel->mesh)->vertices;
    sv_loop loop = analysis->loops[index];
    uint32_t end = loop.first_edge + loop.edge_count;
    double length = sv_boundary_loop_length(panel, index);

    json_begin_object(out, NULL);
    json_write_bool(out, "closed", loop.closed);
    json_write_number(out, "length", length);
    json_begin_array(out, "corners");
    for (uint32_t id = loop.first_edge; id < end; id++) {
        if (sv_boundary_is_corner(panel, id, corner_angle)) {
            json_write_integer(out, NULL, analysis->edges[id].v1);
        }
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

bool handle_boundary(call *call) {
    double corner_angle = query_number_or(call, "corner_angle", 0, 180, SV_DEFAULT_CORNER_ANGLE);
    if (!call_ok(call) || caching_answered_for_mesh(call)) {
        return call_ok(call);
    }
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    if (mesh == NULL || !call_expect_work(call, mesh->record.topology.boundary_edges)) {
        return false;
    }
    sv_panel panel = {mesh->geometry, sv_transform_identity()};
    double length = 0;
    json_begin_object(call->out, NULL);
    json_write_integer(call->out, "edge_count", mesh->record.topology.boundary_edges);
    json_begin_array(call->out, "loops");
    for (uint32_t loop = 0; loop < mesh->record.topology.boundary_loops; loop++) {
        length += write_loop(call->out, &panel, loop, corner_angle);
    }
    json_end_array(call->out);
    json_write_number(call->out, "length", length);
    json_end_object(call->out);
    return true;
}
