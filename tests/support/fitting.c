#include "support/fitting.h"

#include "support/shapes.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fitting_start(fitting *fitting, sv_unit unit) {
    memset(fitting, 0, sizeof *fitting);
    REQUIRE(sv_drape_options_create(unit, &fitting->options, NULL) == SV_OK, "no options");
}

void fitting_clear(fitting *fitting) {
    sv_drape_destroy(fitting->drape);
    sv_drape_options_destroy(fitting->options);
    sv_job_destroy(fitting->job);
    sv_mesh_destroy(fitting->body);
    table_clear(&fitting->table);
    memset(fitting, 0, sizeof *fitting);
}

void fitting_add_panel(fitting *fitting, sv_mesh_data data) {
    table_add_panel(&fitting->table, data, sv_transform_identity());
}

void fitting_set_body(fitting *fitting, sv_mesh_data data) {
    sv_mesh_destroy(fitting->body);
    fitting->body = mesh_of(data);
    sv_panel body = panel_of(fitting->body);
    sv_drape_options_set_body(fitting->options, &body);
}

void fitting_set_fabric(fitting *fitting, uint32_t panel, sv_fabric fabric) {
    sv_error error;
    REQUIRE(sv_drape_options_set_fabric(fitting->options, panel, &fabric, &error) == SV_OK, "%s",
            error.message);
}

void fitting_pin(fitting *fitting, table_span span, sv_pin_hold hold) {
    sv_seam_side side = table_side(&fitting->table, span.panel, span.from, span.to);
    REQUIRE(sv_drape_options_add_pin(fitting->options, side.lists, hold, NULL) == SV_OK, "no pin");
}

void fitting_place(fitting *fitting, sv_transform transform) {
    for (uint32_t p = 0; p < fitting->table.panel_count; p++) {
        fitting->table.panels[p].transform = transform;
    }
    if (fitting->body != NULL) {
        sv_drape_options_set_body(fitting->options, &(sv_panel){fitting->body, transform});
    }
}

static void require_finite(const fitting *fitting) {
    const double *clearances = sv_drape_clearances(fitting->drape);
    for (uint32_t v = 0; v < fitting->worn->vertex_count; v++) {
        sv_vec3 at = fitting->worn->vertices[v];
        REQUIRE(isfinite(at.x) && isfinite(at.y) && isfinite(at.z), "vertex %u is not finite", v);
        REQUIRE(clearances == NULL || isfinite(clearances[v]), "clearance %u is not finite", v);
    }
    for (uint32_t t = 0; t < fitting->worn->triangle_count; t++) {
        REQUIRE(isfinite(sv_drape_strains(fitting->drape)[t]), "strain %u is not finite", t);
    }
}

sv_status fitting_try(fitting *fitting) {
    sv_drape_destroy(fitting->drape);
    sv_garment garment = table_garment(&fitting->table);
    sv_status status = sv_drape_garment(&garment, fitting->options, fitting->job, &fitting->drape,
                                        &fitting->table.error);
    fitting->worn = NULL;
    if (status == SV_OK) {
        fitting->worn = &sv_drape_sewn(fitting->drape)->data;
        require_finite(fitting);
    }
    return status;
}

void fitting_drape(fitting *fitting) {
    REQUIRE(fitting_try(fitting) == SV_OK, "%s", fitting->table.error.message);
}

sv_vec3 fitting_vertex(const fitting *fitting, uint32_t panel, uint32_t vertex) {
    for (uint32_t p = 0; p < panel; p++) {
        vertex += sv_mesh_get_data(fitting->table.meshes[p])->vertex_count;
    }
    return fitting->worn->vertices[sv_drape_sewn(fitting->drape)->vertex_map[vertex]];
}

const char *fitting_warnings(const fitting *fitting) {
    static char codes[200];
    codes[0] = '\0';
    for (uint32_t i = 0; i < sv_drape_warning_count(fitting->drape); i++) {
        size_t length = strlen(codes);
        snprintf(codes + length, sizeof codes - length, "%s%s", i > 0 ? " " : "",
                 sv_drape_warning_code(fitting->drape, i));
    }
    return codes;
}

sv_mesh_data patch_data(uint32_t columns, uint32_t rows, sv_vec3 origin, sv_vec3 across,
                        sv_vec3 along) {
    sv_mesh_data data = grid_data(columns, rows);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        double s = data.vertices[v].x / columns;
        double t = data.vertices[v].y / rows;
        data.vertices[v] =
            (sv_vec3){origin.x + s * across.x + t * along.x, origin.y + s * across.y + t * along.y,
                      origin.z + s * across.z + t * along.z};
    }
    return data;
}

/* The directions are written out, since sin and cos may differ between machines. */
sv_mesh_data turned_data(const sv_vec2 *rings, uint32_t ring_count) {
    static const sv_vec2 DIRECTIONS[] = {{0, 1},  {0.7, 0.7},   {1, 0},  {0.7, -0.7},
                                         {0, -1}, {-0.7, -0.7}, {-1, 0}, {-0.7, 0.7}};
    sv_mesh_data data = grid_data(8, ring_count + 1);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        uint32_t row = v / 9;
        sv_vec2 ring = row == 0           ? (sv_vec2){0, rings[0].y}
                       : row > ring_count ? (sv_vec2){0, rings[ring_count - 1].y}
                                          : rings[row - 1];
        sv_vec2 direction = DIRECTIONS[v % 9 % 8];
        data.vertices[v] = (sv_vec3){ring.x * direction.x, ring.y, ring.x * direction.y};
    }
    return data;
}

void append_data(sv_mesh_data *data, sv_mesh_data more, sv_vec3 offset) {
    sv_mesh_data both = {.vertex_count = data->vertex_count + more.vertex_count,
                         .triangle_count = data->triangle_count + more.triangle_count};
    both.vertices = must_allocate(both.vertex_count, sizeof *both.vertices);
    both.triangles = must_allocate(both.triangle_count, sizeof *both.triangles);
    memcpy(both.vertices, data->vertices, data->vertex_count * sizeof *both.vertices);
    memcpy(both.triangles, data->triangles, data->triangle_count * sizeof *both.triangles);
    uint32_t first = data->vertex_count;
    for (uint32_t v = 0; v < more.vertex_count; v++) {
        sv_vec3 at = more.vertices[v];
        both.vertices[first + v] = (sv_vec3){at.x + offset.x, at.y + offset.y, at.z + offset.z};
    }
    for (uint32_t t = 0; t < more.triangle_count; t++) {
        const uint32_t *v = more.triangles[t].v;
        both.triangles[data->triangle_count + t] =
            (sv_triangle){{first + v[0], first + v[1], first + v[2]}};
    }
    sv_mesh_data_free(data);
    sv_mesh_data_free(&more);
    *data = both;
}

sv_mesh_data cone_data(void) {
    return turned_data((sv_vec2[]){{0.3, 0}, {0.05, 1}}, 2);
}

static sv_mesh_data skirt_panel_data(uint32_t columns, uint32_t rows, double width, bool is_front) {
    double side = is_front ? 1 : -1;
    sv_mesh_data data = patch_data(columns, rows, (sv_vec3){-side * width / 2, 0.55, side * 0.2},
                                   (sv_vec3){side * width, 0, 0}, (sv_vec3){0, 0.3, 0});
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v].x *= 1 - 0.4 * (data.vertices[v].y - 0.55) / 0.3;
    }
    return data;
}

void fitting_add_skirt(fitting *fitting, uint32_t columns, uint32_t rows, double width) {
    uint32_t front = fitting->table.panel_count;
    fitting_add_panel(fitting, skirt_panel_data(columns, rows, width, true));
    fitting_add_panel(fitting, skirt_panel_data(columns, rows, width, false));
    for (uint32_t side = 0; side < 2; side++) {
        table_join(&fitting->table, (table_span){front + side, columns, columns + rows},
                   (table_span){front + 1 - side, 2 * (columns + rows), 2 * columns + rows});
    }
}
