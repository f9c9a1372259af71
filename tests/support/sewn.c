#include "support/sewn.h"

#include "support/shapes.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

void table_clear(sewing_table *table) {
    for (uint32_t i = 0; i < table->panel_count; i++) {
        sv_mesh_destroy(table->meshes[i]);
    }
    table->panel_count = table->seam_count = table->list_count = 0;
}

void table_add_panel(sewing_table *table, sv_mesh_data data, sv_transform transform) {
    sv_mesh *mesh = mesh_of(data);
    table->meshes[table->panel_count] = mesh;
    table->panels[table->panel_count++] = (sv_panel){mesh, transform};
}

void table_add_grid(sewing_table *table, uint32_t columns, uint32_t rows, sv_vec2 size, double x) {
    sv_vec3 scale = {size.x / columns, size.y / rows, 1};
    sv_transform transform;
    sv_status status = sv_transform_from_parts((sv_vec3){x, 0, 0}, (sv_quaternion){0, 0, 0, 1},
                                               scale, &transform, NULL);
    REQUIRE(status == SV_OK, "the grid has no size");
    table_add_panel(table, grid_data(columns, rows), transform);
}

sv_seam_side table_side(sewing_table *table, uint32_t panel, double from, double to) {
    const sv_mesh *mesh = table->panels[panel].mesh;
    double low = fmin(from, to);
    double high = fmax(from, to);
    sv_edge_list run = {.first_edge =
                            (uint32_t)low % sv_mesh_get_analysis(mesh)->loops[0].edge_count,
                        .count = (uint32_t)(ceil(high) - floor(low)),
                        .start_t = low - floor(low),
                        .end_t = high - (ceil(high) - 1)};
    if (run.count > sv_mesh_get_analysis(mesh)->loops[0].edge_count) {
        run.end_t = fmin(run.end_t, run.start_t); /* rounding must not take it past its start */
    }
    sv_seam_list *list = &table->lists[table->list_count++];
    *list = (sv_seam_list){panel, to < from ? sv_edge_list_reverse(mesh, &run) : run};
    return (sv_seam_side){list, 1};
}

void table_extend(sewing_table *table, sv_seam_side *side, uint32_t panel, double from, double to) {
    table_side(table, panel, from, to);
    side->list_count++;
}

sv_seam *table_add_seam(sewing_table *table, sv_seam_side a, sv_seam_side b) {
    table->notches[table->seam_count].count = 0;
    sv_seam *seam = &table->seams[table->seam_count++];
    *seam = (sv_seam){.a = a, .b = b, .length_tolerance = SV_DEFAULT_LENGTH_TOLERANCE};
    return seam;
}

sv_seam *table_add_pair(sewing_table *table, uint32_t left_rows, uint32_t right_rows) {
    table_add_grid(table, 2, left_rows, (sv_vec2){6, 6}, 0);
    table_add_grid(table, 2, right_rows, (sv_vec2){6, 6}, 7);
    sv_seam_side a = table_side(table, 0, 2, 2 + left_rows);
    return table_add_seam(table, a, table_side(table, 1, 4 + 2 * right_rows, 4 + right_rows));
}

sv_seam *table_join(sewing_table *table, table_span a, table_span b) {
    sv_seam_side first = table_side(table, a.panel, a.from, a.to);
    return table_add_seam(table, first, table_side(table, b.panel, b.from, b.to));
}

sv_garment table_garment(const sewing_table *table) {
    return (sv_garment){table->panels, NULL, table->panel_count, table->seams, table->seam_count};
}

static sv_seam_options *create_seam_options(const sewing_table *table) {
    sv_seam_options *options = NULL;
    REQUIRE(sv_seam_options_create(table->seam_count, &options, NULL) == SV_OK,
            "no options for %u seams", table->seam_count);
    for (uint32_t i = 0; i < table->seam_count; i++) {
        const table_notches *notches = &table->notches[i];
        sv_status status =
            sv_seam_options_set_notches(options, i, notches->items, notches->count, NULL);
        REQUIRE(status == SV_OK, "seam %u has bad notches", i);
    }
    return options;
}

sv_status table_stitch(sewing_table *table, uint32_t seam, sv_stitching *stitching) {
    sv_garment garment = table_garment(table);
    sv_seam_options *options = create_seam_options(table);
    sv_status status = sv_seam_stitch_with_options(&garment, seam, options, SIZE_MAX, NULL,
                                                   stitching, &table->error);
    sv_seam_options_destroy(options);
    return status;
}

sv_status table_sew(sewing_table *table, sv_sew_method method, sv_sewn *sewn) {
    sv_garment garment = table_garment(table);
    sv_sew_options options = {method, true, SV_MAX_TRIANGLES};
    sv_seam_options *seam_options = create_seam_options(table);
    sv_status status =
        sv_sew_with_seam_options(&garment, &options, seam_options, NULL, sewn, &table->error);
    sv_seam_options_destroy(seam_options);
    return status;
}

int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

uint32_t root_of(const uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        member = parents[member];
    }
    return member;
}

void join_roots(uint32_t *parents, uint32_t a, uint32_t b) {
    parents[root_of(parents, a)] = root_of(parents, b);
}

/* An edge of one triangle. */
typedef struct edge_use {
    uint32_t vertices[3]; /* its lower end, its higher end, and the corner opposite */
    bool ascends;
    bool in_strip;
    double length;
} edge_use;

static int compare_uses(const void *left, const void *right) {
    const edge_use *a = left;
    const edge_use *b = right;
    return memcmp(a->vertices, b->vertices, sizeof a->vertices);
}

static edge_use *list_uses(const sv_sewn *sewn, sewn_measures *measures) {
    edge_use *uses = must_allocate((size_t)3 * sewn->data.triangle_count, sizeof *uses);
    for (size_t t = 0; t < sewn->data.triangle_count; t++) {
        const uint32_t *v = sewn->data.triangles[t].v;
        double l[3] = {sewn->rest_lengths[t].x, sewn->rest_lengths[t].y, sewn->rest_lengths[t].z};
        bool in_strip = sewn->source_triangles[t] == SV_NONE;
        double half = (l[0] + l[1] + l[2]) / 2;
        double heron = half * (half - l[0]) * (half - l[1]) * (half - l[2]);
        REQUIRE(in_strip || heron > 0, "triangle %zu has no rest area", t);
        *(in_strip ? &measures->strip_area : &measures->panel_area) += sqrt(fmax(heron, 0));
        for (size_t k = 0; k < 3; k++) {
            uint32_t a = v[k];
            uint32_t b = v[(k + 1) % 3];
            REQUIRE(a != b && a < sewn->data.vertex_count, "triangle %zu is broken", t);
            uses[3 * t + k] =
                (edge_use){{a < b ? a : b, a < b ? b : a, v[(k + 2) % 3]}, a < b, in_strip, l[k]};
        }
    }
    qsort(uses, (size_t)3 * sewn->data.triangle_count, sizeof *uses, compare_uses);
    return uses;
}

static void measure_openings(const edge_use *rim, size_t count, uint32_t vertex_count,
                             sewn_measures *measures) {
    uint32_t *parents = must_allocate(vertex_count, sizeof *parents);
    double *lengths = must_allocate(vertex_count, sizeof *lengths);
    for (uint32_t v = 0; v < vertex_count; v++) {
        parents[v] = v;
    }
    for (size_t i = 0; i < count; i++) {
        join_roots(parents, rim[i].vertices[0], rim[i].vertices[1]);
        measures->panel_rim += rim[i].in_strip ? 0 : rim[i].length;
    }
    for (size_t i = 0; i < count; i++) {
        lengths[root_of(parents, rim[i].vertices[0])] += rim[i].length;
    }
    for (uint32_t v = 0; v < vertex_count; v++) {
        if (lengths[v] > 0) {
            REQUIRE(measures->opening_count < TABLE_ROOM, "there are too many openings");
            measures->openings[measures->opening_count++] = lengths[v];
        }
    }
    qsort(measures->openings, measures->opening_count, sizeof(double), compare_doubles);
    free(parents);
    free(lengths);
}

static uint32_t count_components(const sv_mesh_data *data) {
    uint32_t *parents = must_allocate(data->vertex_count, sizeof *parents);
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        parents[v] = v;
    }
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        join_roots(parents, data->triangles[t].v[0], data->triangles[t].v[1]);
        join_roots(parents, data->triangles[t].v[0], data->triangles[t].v[2]);
    }
    uint32_t count = 0;
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        count += parents[v] == v;
    }
    free(parents);
    return count;
}

static bool is_same_edge(const edge_use *a, const edge_use *b) {
    return a->vertices[0] == b->vertices[0] && a->vertices[1] == b->vertices[1];
}

sewn_measures measure_sewn(const sv_sewn *sewn) {
    sewn_measures measures = {.euler = (int)(sewn->data.vertex_count + sewn->data.triangle_count)};
    edge_use *uses = list_uses(sewn, &measures);
    size_t count = (size_t)3 * sewn->data.triangle_count;
    size_t rim_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && is_same_edge(&uses[first], &uses[end]); end++) {
            REQUIRE(compare_uses(&uses[end - 1], &uses[end]) != 0, "a triangle has a twin");
        }
        measures.euler--;
        measures.crowded_edges += end - first > 2;
        measures.inconsistent_edges +=
            end - first == 2 && uses[first].ascends == uses[first + 1].ascends;
        if (end - first == 1) {
            uses[rim_count++] = uses[first];
        }
    }
    measure_openings(uses, rim_count, sewn->data.vertex_count, &measures);
    measures.components = count_components(&sewn->data);
    free(uses);
    return measures;
}
