#include "handlers/meshes/mesh_json.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>

void begin_warning(buffer *out, const char *code, const char *detail) {
    json_begin_object(out, NULL);
    json_write_string(out, "code", code);
    json_write_string(out, "detail", detail);
}

void write_warning(buffer *out, const char *code, const char *format, ...) {
    char detail[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    begin_warning(out, code, detail);
    json_end_object(out);
}

static void write_weld(buffer *out, sv_weld weld) {
    if (weld.mode == SV_WELD_DISTANCE) {
        json_write_number(out, "weld", weld.distance);
    } else {
        json_write_string(out, "weld", weld.mode == SV_WELD_EXACT ? "exact" : "none");
    }
}

static void write_topology(buffer *out, const sv_topology *topology) {
    json_begin_object(out, "topology");
    json_write_integer(out, "vertices", topology->vertices);
    json_write_integer(out, "edges", topology->edges);
    json_write_integer(out, "triangles", topology->triangles);
    json_write_integer(out, "components", topology->components);
    json_write_integer(out, "euler", topology->euler);
    json_write_integer(out, "boundary_edges", topology->boundary_edges);
    json_write_integer(out, "boundary_loops", topology->boundary_loops);
    json_write_integer(out, "non_manifold_edges", topology->non_manifold_edges);
    json_write_integer(out, "inconsistent_edges", topology->inconsistent_edges);
    json_write_integer(out, "degenerate_triangles", topology->degenerate_triangles);
    json_write_integer(out, "duplicate_triangles", topology->duplicate_triangles);
    json_end_object(out);
}

static void write_parts(buffer *out, const mesh_record *record) {
    json_begin_array(out, "parts");
    for (uint32_t i = 0; i < record->part_count; i++) {
        const sv_part *part = &record->parts[i];
        json_begin_object(out, NULL);
        json_write_string(out, "name", part->name);
        json_write_integer(out, "first_triangle", part->first_triangle);
        json_write_integer(out, "triangle_count", part->triangle_count);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_vertices(buffer *out, const char *name, const uint32_t *vertices,
                           uint32_t count) {
    json_begin_array(out, name);
    for (uint32_t i = 0; i < count; i++) {
        json_write_integer(out, NULL, vertices[i]);
    }
    json_end_array(out);
}

static void write_marks(buffer *out, const mesh_marks *marks) {
    json_begin_object(out, "marks");
    write_vertices(out, "corners", marks->corners, marks->corner_count);
    write_vertices(out, "notches", marks->notches, marks->notch_count);
    json_write_numbers(out, "grain", (double[]){marks->grain.x, marks->grain.y}, 2);
    json_begin_array(out, "lines");
    const sv_vec3 *point = marks->points;
    for (uint32_t line = 0; line < marks->line_count; line++) {
        json_begin_array(out, NULL);
        for (uint32_t i = 0; i < marks->line_sizes[line]; i++) {
            json_write_vec3(out, NULL, *point++);
        }
        json_end_array(out);
    }
    json_end_array(out);
    json_end_object(out);
}

static void write_crack_warning(buffer *out, double weld) {
    char detail[200];
    snprintf(detail, sizeof detail,
             "some boundary vertices nearly coincide, so the boundary runs along cracks; "
             "upload the file with weld=%.15g to close them",
             weld);
    begin_warning(out, "hairline_cracks", detail);
    json_write_number(out, "weld", weld);
    json_end_object(out);
}

static void write_record_warnings(buffer *out, const mesh_record *record) {
    json_begin_array(out, "warnings");
    if (record->crack_weld > 0) {
        write_crack_warning(out, record->crack_weld);
    }
    if (record->t_junctions > 0) {
        write_warning(out, "t_junctions",
                      "%u boundary %s on other boundary edges, so the boundary runs through the "
                      "surface there; split those edges at the vertices and export again, or "
                      "upload with weld=none if these are separate pieces",
                      record->t_junctions,
                      record->t_junctions == 1 ? "vertex lies" : "vertices lie");
    }
    if (record->topology.boundary_edges == 0) {
        write_warning(out, "no_boundary",
                      "the mesh is closed, so it has no border to sew; if it is cloth with a "
                      "thickness, export it as a thin, single-sided surface, and if its pieces "
                      "are joined, export them unwelded and upload with weld=none");
    }
    json_end_array(out);
}

void write_record(buffer *out, const char *name, const mesh_record *record) {
    char created_at[TIMESTAMP_SIZE];
    clock_format(record->created_at_ms, created_at);
    json_begin_object(out, name);
    json_write_string(out, "id", record->id);
    json_write_string(out, "format", record->format);
    json_write_string(out, "created_at", created_at);
    json_write_bool(out, "kept", record->kept);
    write_weld(out, record->weld);
    json_write_integer(out, "vertex_count", record->vertex_count);
    json_write_integer(out, "triangle_count", record->triangle_count);
    json_write_bool(out, "has_uv", record->has_uv);
    json_begin_object(out, "bounds");
    json_write_vec3(out, "min", record->bounds.min);
    json_write_vec3(out, "max", record->bounds.max);
    json_end_object(out);
    json_write_number(out, "area", record->area);
    write_topology(out, &record->topology);
    write_parts(out, record);
    if (record->marks != NULL) {
        write_marks(out, record->marks);
    }
    write_record_warnings(out, record);
    json_end_object(out);
}

void answer_with_record(void *out, const mesh_record *record) {
    write_record(out, NULL, record);
}

void write_edge(buffer *out, const char *name, sv_listed_edge edge) {
    json_begin_object(out, name);
    json_write_integer(out, "id", edge.id);
    json_write_integer(out, "v1", edge.v1);
    json_write_integer(out, "v2", edge.v2);
    json_write_integer(out, "triangle", edge.triangle);
    json_end_object(out);
}

void write_boundary_edge(buffer *out, const char *name, const sv_mesh *mesh, uint32_t id) {
    sv_edge edge = sv_mesh_get_analysis(mesh)->edges[id];
    write_edge(out, name, (sv_listed_edge){id, edge.v1, edge.v2, edge.triangle});
}

void write_hit(buffer *out, const char *name, const sv_mesh *mesh, const sv_hit *hit) {
    if (hit == NULL) {
        json_write_null(out, name);
        return;
    }
    const sv_mesh_data *data = sv_mesh_get_data(mesh);
    json_begin_object(out, name);
    json_write_vec3(out, "point", hit->point);
    json_write_number(out, "distance", hit->distance);
    json_write_integer(out, "triangle", hit->triangle);
    json_begin_array(out, "vertices");
    for (int corner = 0; corner < 3; corner++) {
        json_write_integer(out, NULL, data->triangles[hit->triangle].v[corner]);
    }
    json_end_array(out);
    json_write_vec3(out, "barycentric", hit->barycentric);
    json_write_vec3(out, "normal", hit->normal);
    json_write_bool(out, "front_face", hit->front_face);
    if (data->uvs != NULL) {
        json_write_numbers(out, "uv", (double[]){hit->uv.x, hit->uv.y}, 2);
    } else {
        json_write_null(out, "uv");
    }
    json_end_object(out);
}

void write_hit_and_snap(buffer *out, const sv_mesh *mesh, const sv_cursor *cursor) {
    write_hit(out, "hit", mesh, cursor->has_hit ? &cursor->hit : NULL);
    if (!cursor->has_snap) {
        json_write_null(out, "snap");
        return;
    }
    const sv_snap *snap = &cursor->snap;
    json_begin_object(out, "snap");
    json_write_vec3(out, "point", snap->point);
    json_write_number(out, "distance", snap->distance);
    json_write_integer(out, "loop", snap->loop);
    write_boundary_edge(out, "edge", mesh, snap->edge);
    json_write_number(out, "t", snap->t);
    json_end_object(out);
}

void write_mesh_member(void *out, const mesh_record *record) {
    write_record(out, "mesh", record);
}
