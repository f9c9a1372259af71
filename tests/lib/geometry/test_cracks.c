/* The weld distance that closes hairline cracks. */
#include "support/shapes.h"
#include "support/suite.h"

enum {
    CELLS = 6,
    SIDE = CELLS + 1,
};

typedef struct layout {
    double scale, shift;
    double gap, gap_per_row; /* between the panels, in cells */
    double wanted;
} layout;

static const layout LAYOUTS[] = {
    {1, 0, 3e-6, 0, 5e-6},   {1, 0, -3e-6, 0, 5e-6},
    {1, 1e7, 3e-6, 0, 5e-6}, {1e-9, 0, 1.5e-6, 0, 2e-15},
    {1e6, 0, 7e-4, 0, 1000}, {1, 0, 1e-15, 0, 2e-8},
    {1, 0, 0, 0, 0},       /* already one panel */
    {1, 0, 1.2e-3, 0, 0},  /* separate panels */
    {1e-9, 0, 0.01, 0, 0}, /* tiny ones */
    {1, 0, 0, 1.2e-3, 0},  /* a narrow dart */
};

/* Two square grids side by side. */
static sv_mesh_data two_panels(layout where) {
    sv_mesh_data data = grid_data(CELLS, 2 * SIDE - 1);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < data.triangle_count; t++) {
        const uint32_t *v = data.triangles[t].v;
        if (v[0] / (SIDE * SIDE) == v[1] / (SIDE * SIDE) &&
            v[0] / (SIDE * SIDE) == v[2] / (SIDE * SIDE)) {
            data.triangles[kept++] = data.triangles[t];
        }
    }
    data.triangle_count = kept;
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        sv_vec3 point = data.vertices[i];
        if (i >= SIDE * SIDE) {
            point.y = point.y - 1 + where.gap + where.gap_per_row * point.x;
        }
        data.vertices[i] = (sv_vec3){point.x * where.scale, point.y * where.scale + where.shift, 0};
    }
    return data;
}

/* Only the numbers of the result may be read. */
static sv_mesh_analysis analyse(sv_mesh_data data, sv_weld weld) {
    sv_mesh *mesh;
    ck_assert_int_eq(sv_mesh_adopt(&data, &(sv_mesh_options){weld}, &mesh, NULL), SV_OK);
    sv_mesh_analysis analysis = *sv_mesh_get_analysis(mesh);
    sv_mesh_destroy(mesh);
    return analysis;
}

static double crack_weld_of(sv_mesh_data data) {
    return analyse(data, (sv_weld){SV_WELD_EXACT, 0}).crack_weld;
}

START_TEST(the_distance_is_round_and_closes_the_crack) {
    layout where = LAYOUTS[_i];
    double distance = crack_weld_of(two_panels(where));
    ASSERT_NEAR(distance, where.wanted, 1e-12 * where.wanted);
    if (distance > 0) {
        sv_mesh_analysis welded = analyse(two_panels(where), (sv_weld){SV_WELD_DISTANCE, distance});
        ck_assert_uint_eq(welded.topology.boundary_edges, 6 * (uintmax_t)CELLS);
        ck_assert_uint_eq(welded.topology.degenerate_triangles, 0);
        ck_assert_double_eq(welded.crack_weld, 0);
    }
}
END_TEST

START_TEST(a_weld_that_falls_short_is_told_and_none_is_not) {
    ASSERT_NEAR(analyse(two_panels(LAYOUTS[0]), (sv_weld){SV_WELD_DISTANCE, 1e-6}).crack_weld, 5e-6,
                1e-18);
    ck_assert_double_eq(analyse(two_panels(LAYOUTS[0]), (sv_weld){SV_WELD_NONE, 0}).crack_weld, 0);
}
END_TEST

START_TEST(a_thin_ribbon_is_no_crack) {
    sv_mesh_data data = grid_data(4, 1);
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        data.vertices[i].y *= 1e-4;
    }
    ck_assert_double_eq(crack_weld_of(data), 0);
}
END_TEST

START_TEST(no_distance_is_named_that_would_collapse_fine_cloth) {
    sv_mesh_data data = two_panels(LAYOUTS[0]);
    for (uint32_t i = 0; i < 2 * SIDE; i++) {
        data.vertices[i].x *= 1e-6;
        data.vertices[i].y *= 1e-6;
    }
    ck_assert_double_eq(crack_weld_of(data), 0);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, the_distance_is_round_and_closes_the_crack, LAYOUTS);
    tcase_add_test(tests, a_weld_that_falls_short_is_told_and_none_is_not);
    tcase_add_test(tests, a_thin_ribbon_is_no_crack);
    tcase_add_test(tests, no_distance_is_named_that_would_collapse_fine_cloth);
}
