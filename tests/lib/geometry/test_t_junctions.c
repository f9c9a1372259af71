/* Boundary vertices that lie on other boundary edges. */
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/boundary.h>

typedef struct layout {
    double gap;  /* between the middle vertex and the long edge */
    sv_vec3 tip; /* of the two small triangles */
    sv_weld_mode weld;
    uint32_t part_count;
    uint32_t wanted;
} layout;

static const layout LAYOUTS[] = {
    {0, {1, 1, 0}, SV_WELD_EXACT, 0, 1},     {1e-5, {1, 1, 0}, SV_WELD_EXACT, 0, 1},
    {-1e-5, {1, 1, 0}, SV_WELD_EXACT, 0, 1}, {0, {0, 1, 1}, SV_WELD_EXACT, 0, 1}, /* on a fold */
    {0.01, {1, 1, 0}, SV_WELD_EXACT, 0, 0}, /* a narrow dart */
    {0, {-2, 1, 0}, SV_WELD_EXACT, 0, 0},   /* layers */
    {0, {1, 1, 0}, SV_WELD_NONE, 0, 0},     /* kept apart */
    {0, {1, 1, 0}, SV_WELD_EXACT, 2, 0},    /* named pieces */
};

START_TEST(only_a_crack_in_one_surface_counts) {
    layout where = LAYOUTS[_i];
    sv_vec3 vertices[] = {{0, 0, 0}, {0, 2, 0}, {-1, 1, 0}, {where.gap, 0.7, 0}, where.tip};
    sv_triangle triangles[] = {{{0, 1, 2}}, {{0, 4, 3}}, {{3, 4, 1}}};
    sv_part parts[] = {{(char[]){"left"}, 0, 1}, {(char[]){"right"}, 1, 2}};
    sv_mesh_data data = {.vertices = vertices,
                         .triangles = triangles,
                         .parts = parts,
                         .vertex_count = 5,
                         .triangle_count = 3,
                         .part_count = where.part_count};
    sv_mesh *mesh;
    ck_assert_int_eq(sv_mesh_create(&data, &(sv_mesh_options){{where.weld, 0}}, &mesh, NULL),
                     SV_OK);
    ck_assert_uint_eq(sv_boundary_count_t_junctions(mesh), where.wanted);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(sound_cloth_and_a_thin_ribbon_have_none) {
    sv_mesh_data ribbon = grid_data(20, 1);
    for (uint32_t i = 0; i < ribbon.vertex_count; i++) {
        ribbon.vertices[i].x += 0.5 * ribbon.vertices[i].y;
        ribbon.vertices[i].y *= 1e-5;
    }
    sv_mesh *meshes[] = {mesh_of(ribbon), mesh_of(wavy_sheet_data(40))};
    for (size_t i = 0; i < 2; i++) {
        ck_assert_uint_eq(sv_boundary_count_t_junctions(meshes[i]), 0);
        sv_mesh_destroy(meshes[i]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, only_a_crack_in_one_surface_counts, LAYOUTS);
    tcase_add_test(tests, sound_cloth_and_a_thin_ribbon_have_none);
}
