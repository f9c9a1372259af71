#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/mesh_files.h"
#include "support/shapes.h"
#include "support/small_meshes.h"
#include "support/soups.h"

#include <selvage/edge_list.h>
#include <selvage/pick.h>

#include <string.h>

static const sv_ray DOWN = {{0.25, 0.25, 500}, {0, 0, -1}};

/* The pick shows whether the search trees are whole. */
static void digest_mesh(digest *answer, const sv_mesh *mesh) {
    const sv_mesh_data *data = sv_mesh_get_data(mesh);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    const sv_topology *topology = &analysis->topology;
    digest_add_mesh_data(answer, data);
    digest_add(answer, topology, 1, sizeof *topology);
    digest_add(answer, &analysis->crack_weld, 1, sizeof(double));
    digest_add(answer, analysis->groups, data->vertex_count, sizeof(uint32_t));
    digest_add(answer, analysis->duplicates, topology->duplicate_triangles, sizeof(uint32_t));
    digest_add(answer, analysis->edges, topology->boundary_edges, sizeof(sv_edge));

    sv_panel panel = panel_of(mesh);
    sv_pick_query query = sv_pick_by_ray(DOWN);
    query.max_distance = 100;
    sv_cursor cursor = sv_pick(&panel, 1, &query);
    digest_add(answer, &cursor.hit.point, cursor.has_hit, sizeof(sv_vec3));
    digest_add(answer, &cursor.snap.point, cursor.has_snap, sizeof(sv_vec3));
}

typedef struct recipe {
    sv_mesh_data data;
    sv_mesh_options options;
} recipe;

static sv_status create_mesh(const void *input, digest *answer, sv_error *error) {
    const recipe *wanted = input;
    sv_mesh *mesh = NULL;
    sv_status status = sv_mesh_create(&wanted->data, &wanted->options, &mesh, error);
    if (status == SV_OK) {
        digest_mesh(answer, mesh);
        sv_mesh_destroy(mesh);
    }
    return status;
}

static sv_status restore_mesh(const void *input, digest *answer, sv_error *error) {
    sweep_pause();
    const sv_mesh_data *saved = sv_mesh_get_data(input);
    sv_mesh_data data = {
        .vertices = must_copy(saved->vertices, saved->vertex_count, sizeof(sv_vec3)),
        .triangles = must_copy(saved->triangles, saved->triangle_count, sizeof(sv_triangle)),
        .vertex_count = saved->vertex_count,
        .triangle_count = saved->triangle_count};
    sv_mesh_analysis analysis = *sv_mesh_get_analysis(input);
    const sv_topology *counts = &analysis.topology;
    analysis.groups = must_copy(analysis.groups, data.vertex_count, sizeof(uint32_t));
    analysis.duplicates =
        must_copy(analysis.duplicates, counts->duplicate_triangles, sizeof(uint32_t));
    analysis.edges = must_copy(analysis.edges, counts->boundary_edges, sizeof(sv_edge));
    analysis.loops = must_copy(analysis.loops, counts->boundary_loops, sizeof(sv_loop));
    sweep_resume();

    sv_mesh *mesh = NULL;
    sv_status status = sv_mesh_restore(&data, &analysis, &mesh, error);
    if (status == SV_OK) {
        digest_mesh(answer, mesh);
        sv_mesh_destroy(mesh);
    }
    return status;
}

static sv_mesh_data sheet_with_holes(void) {
    return wavy_sheet_data(20);
}

static sv_mesh_data panel_with_parts_and_uvs(void) {
    const char file[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n"
                        "o front\nf 1/1 2/2 3/3\no back\nf 1/2 3/1 4/3\n";
    sv_mesh_data data;
    ck_assert_int_eq(sv_read(file, sizeof file - 1, NULL, &data, NULL), SV_OK);
    return data;
}

static sv_mesh_data double_sided_quad(void) {
    const sv_triangle triangles[] = {{{0, 1, 2}}, {{0, 2, 3}}, {{2, 1, 0}}, {{3, 2, 0}}};
    return data_of_triangles(triangles, COUNT_OF(triangles));
}

static sv_mesh_data closed_tetrahedron(void) {
    const sv_triangle triangles[] = {{{0, 2, 1}}, {{0, 1, 3}}, {{1, 2, 3}}, {{2, 0, 3}}};
    return data_of_triangles(triangles, COUNT_OF(triangles));
}

static sv_mesh_data quad_with_a_fin(void) {
    const sv_triangle triangles[] = {{{0, 1, 2}}, {{0, 2, 3}}, {{0, 2, 4}}};
    return data_of_triangles(triangles, COUNT_OF(triangles));
}

/* Two triangles with one corner in common, and another that nearly is. */
static sv_mesh_data cracked_quad(void) {
    const sv_vec3 corners[] = {{0, 0, 0}, {1, 0, 0},        {1, 1, 0},
                               {0, 0, 0}, {1, 1 + 1e-8, 0}, {0, 1, 0}};
    sv_mesh_data data = soup_data(2);
    memcpy(data.vertices, corners, sizeof corners);
    return data;
}

static sv_mesh_data (*const SHAPES[])(void) = {sheet_with_holes,  panel_with_parts_and_uvs,
                                               double_sided_quad, closed_tetrahedron,
                                               quad_with_a_fin,   cracked_quad};

START_TEST(creating_and_restoring_with_each_weld) {
    const sv_weld welds[] = {{SV_WELD_EXACT, 0}, {SV_WELD_DISTANCE, 1e-3}, {SV_WELD_NONE, 0}};
    for (uint32_t i = 0; i < COUNT_OF(welds); i++) {
        recipe wanted = {SHAPES[_i](), {welds[i]}};
        sweep(create_mesh, &wanted);
        sv_mesh *mesh = welded_mesh_of(wanted.data, welds[i].mode, welds[i].distance);
        sweep(restore_mesh, mesh);
        sv_mesh_destroy(mesh);
    }
}
END_TEST

static sv_status find_all_hits(const void *input, digest *answer, sv_error *error) {
    sv_panel panel = panel_of(input);
    sv_hit_list list = {0};
    sv_status status = sv_raycast_all(&panel, DOWN, NULL, SIZE_MAX, &list, error);
    for (size_t i = 0; status == SV_OK && i < list.count; i++) {
        digest_add(answer, &list.hits[i].point, 1, sizeof(sv_vec3));
    }
    sv_hit_list_free(&list);
    return status;
}

START_TEST(a_ray_through_many_layers) {
    sv_mesh_data data = soup_data(200);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        uint32_t layer = v / 3;
        data.vertices[v] = (sv_vec3){v % 3 == 1, v % 3 == 2, layer};
    }
    sv_mesh *mesh = mesh_of(data);
    sweep(find_all_hits, mesh);
    sv_mesh_destroy(mesh);
}
END_TEST

static sv_status sort_edges(const void *input, digest *answer, sv_error *error) {
    const uint32_t edges[] = {3, 1, 2};
    sv_edge_list list;
    sv_status status = sv_edge_list_from_edges(input, edges, COUNT_OF(edges), false, &list, error);
    if (status == SV_OK) {
        digest_add(answer, (uint32_t[]){list.first_edge, list.count}, 2, sizeof(uint32_t));
    }
    return status;
}

static sv_status find_side(const void *input, digest *answer, sv_error *error) {
    sv_panel panel = panel_of(input);
    sv_corner_rule rule = {SV_DEFAULT_CORNER_ANGLE, 1.5};
    sv_edge_list list;
    sv_status status =
        sv_edge_list_side_by_rule(&panel, sv_place_at_vertex(1), rule, false, &list, error);
    if (status == SV_OK) {
        digest_add(answer, (uint32_t[]){list.first_edge, list.count}, 2, sizeof(uint32_t));
    }
    return status;
}

START_TEST(a_side_over_a_span) {
    sv_mesh *mesh = mesh_of(grid_data(4, 3));
    sweep(find_side, mesh);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_list_from_edges) {
    sv_mesh *mesh = mesh_of(grid_data(4, 3));
    sweep(sort_edges, mesh);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(a_mesh_with_a_stray_vertex) {
    recipe stray = {.data = grid_data(6, 6)};
    stray.data.vertices[stray.data.vertex_count - 1].z = 1e20;
    sweep(create_mesh, &stray);
    sv_mesh_data_free(&stray.data);
}
END_TEST

static sv_status create_job(const void *input, digest *answer, sv_error *error) {
    (void)input;
    (void)answer;
    sv_job *job;
    sv_status status = sv_job_create(&job, error);
    sv_job_destroy(job);
    return status;
}

START_TEST(a_job) {
    sweep(create_job, NULL);
}
END_TEST

void add_mesh_sweeps(TCase *tests) {
    ADD_TABLE_TEST(tests, creating_and_restoring_with_each_weld, SHAPES);
    tcase_add_test(tests, a_ray_through_many_layers);
    tcase_add_test(tests, a_list_from_edges);
    tcase_add_test(tests, a_side_over_a_span);
    tcase_add_test(tests, a_mesh_with_a_stray_vertex);
    tcase_add_test(tests, a_job);
}
