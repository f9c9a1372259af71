/* The solver against known answers, each at two mesh spacings. Lengths are in metres. */
#include "support/fitting.h"
#include "support/shapes.h"
#include "support/suite.h"

static const double GRAVITY = 9.80665;
static const double DEGREE = 3.14159265358979323846 / 180;

static fitting room;

static void start(void) {
    fitting_start(&room, SV_UNIT_METRE);
}

static void finish(void) {
    fitting_clear(&room);
}

/* Equilateral triangles, like the mesher's. The rows start at `origin`, run along x, and follow
 * each other by `step`. Every other row is shifted by half an edge. */
static sv_mesh_data strip_data(uint32_t columns, uint32_t rows, sv_vec3 origin, sv_vec3 step) {
    double edge = hypot(step.y, step.z) * 2 / sqrt(3);
    sv_mesh_data data = patch_data(columns, rows, origin, (sv_vec3){columns * edge, 0, 0},
                                   (sv_vec3){0, rows * step.y, rows * step.z});
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v].x += v / (columns + 1) % 2 == 1 ? edge / 2 : 0;
    }
    for (uint32_t t = 0; t < data.triangle_count; t += 2) {
        if (t / (2 * columns) % 2 == 0) {
            data.triangles[t].v[2] = data.triangles[t + 1].v[2];
            data.triangles[t + 1].v[0] = data.triangles[t].v[1];
        }
    }
    return data;
}

static sv_vec3 middle_of_row(uint32_t panel, uint32_t columns, uint32_t row) {
    sv_vec3 sum = {0};
    for (uint32_t i = 0; i <= columns; i++) {
        sv_vec3 at = fitting_vertex(&room, panel, row * (columns + 1) + i);
        sum = (sv_vec3){sum.x + at.x, sum.y + at.y, sum.z + at.z};
    }
    return (sv_vec3){sum.x / (columns + 1), sum.y / (columns + 1), sum.z / (columns + 1)};
}

static const struct {
    uint32_t columns, rows;
    double weight, stretch;
    double tolerance;
} HANGING[] = {
    {2, 10, 400, 80, 0.05}, {4, 20, 400, 80, 0.05}, {1, 5, 150, 3, 0.05},
    {2, 10, 150, 3, 0.05},  {40, 25, 150, 3, 0.2}, /* a garment's spacing and size, where cotton is
                                                      as stiff as a step allows */
};

/* Under its own weight w a square metre, a strip of modulus E grows by w L² / 2E. The mesh has
 * edges along the load. Across its edges cloth grows more, because those that are squeezed buckle.
 */
START_TEST(a_hanging_strip_stretches_by_hookes_law) {
    const double length = 0.5;
    uint32_t columns = HANGING[_i].columns;
    uint32_t rows = HANGING[_i].rows;
    fitting_add_panel(&room, patch_data(columns, rows, (sv_vec3){0},
                                        (sv_vec3){length / rows * columns, 0, 0},
                                        (sv_vec3){0, -length, 0}));
    fitting_set_fabric(&room, SV_NONE, (sv_fabric){HANGING[_i].weight, HANGING[_i].stretch, 2, 0});
    fitting_pin(&room, (table_span){0, 0, columns}, SV_PIN_HEIGHT);
    fitting_drape(&room);
    double modulus = 100 / (HANGING[_i].stretch / 100);
    double expected = HANGING[_i].weight / 1000 * GRAVITY * length * length / (2 * modulus);
    double growth = -middle_of_row(0, columns, rows).y - length;
    ASSERT_NEAR(growth / expected, 1, HANGING[_i].tolerance);
    ck_assert_str_eq(fitting_warnings(&room), "");
}
END_TEST

static const struct {
    uint32_t columns, rows;
    double bending_length; /* in centimetres */
} CANTILEVERS[] = {{3, 5, 2}, {6, 10, 2}, {3, 5, 6}, {6, 10, 6}};

/* The cantilever test. A pinned band of one row is the clamp. A hinge stands for the cloth half a
 * row to either side of it, so the table's edge is in the middle of that band. */
START_TEST(a_strip_droops_to_41_5_degrees_at_twice_its_bending_length) {
    uint32_t columns = CANTILEVERS[_i].columns;
    uint32_t rows = CANTILEVERS[_i].rows;
    double spacing = 2 * CANTILEVERS[_i].bending_length / 100 / (rows + 0.5);
    sv_vec3 root = {0, 0, spacing / 2};
    fitting_add_panel(&room, strip_data(columns, rows, root, (sv_vec3){0, 0, spacing}));
    fitting_add_panel(&room, strip_data(columns, 1, root, (sv_vec3){0, 0, -spacing}));
    table_join(&room.table, (table_span){0, 0, columns}, (table_span){1, 0, columns});
    fitting_pin(&room, (table_span){1, 0, 2 * columns + 1}, SV_PIN_PLACE);
    fitting_set_fabric(&room, SV_NONE, (sv_fabric){150, 3, CANTILEVERS[_i].bending_length, 0});
    fitting_drape(&room);
    sv_vec3 tip = middle_of_row(0, columns, rows);
    ASSERT_NEAR(atan2(-tip.y, tip.z) / DEGREE, 41.5, 1.5);
    ck_assert_str_eq(fitting_warnings(&room), "");
}
END_TEST

static const struct {
    uint32_t cells;
    double friction;
} SLOPES[] = {{2, 0.5}, {4, 0.5}, {2, 0.2}, {4, 1}};

/* How far a square of cloth goes down a slope of that many degrees. */
static double slide_on_slope(uint32_t cells, double friction, double degrees) {
    fitting_clear(&room);
    fitting_start(&room, SV_UNIT_METRE);
    fitting_add_panel(&room, patch_data(cells, cells, (sv_vec3){0, 0.004, 0}, (sv_vec3){0.2, 0, 0},
                                        (sv_vec3){0, 0, 0.2}));
    fitting_set_body(&room, patch_data(1, 1, (sv_vec3){-0.2, 0, -0.2}, (sv_vec3){0.6, 0, 0},
                                       (sv_vec3){0, 0, 0.6}));
    fitting_set_fabric(&room, SV_NONE, (sv_fabric){150, 3, 2, friction});
    sv_vec3 up = {0, cos(degrees * DEGREE), -sin(degrees * DEGREE)};
    ck_assert_int_eq(sv_drape_options_set_up(room.options, up, NULL), SV_OK);
    fitting_drape(&room);
    return middle_of_row(0, cells, 0).z;
}

START_TEST(cloth_holds_a_degree_below_the_friction_angle_and_slides_a_degree_above) {
    double angle = atan(SLOPES[_i].friction) / DEGREE;
    ASSERT_NEAR(slide_on_slope(SLOPES[_i].cells, SLOPES[_i].friction, angle - 1), 0, 1e-4);
    ck_assert_str_eq(fitting_warnings(&room), "");
    ck_assert_double_gt(slide_on_slope(SLOPES[_i].cells, SLOPES[_i].friction, angle + 1), 0.02);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, finish);
    ADD_TABLE_TEST(tests, a_hanging_strip_stretches_by_hookes_law, HANGING);
    ADD_TABLE_TEST(tests, a_strip_droops_to_41_5_degrees_at_twice_its_bending_length, CANTILEVERS);
    ADD_TABLE_TEST(tests, cloth_holds_a_degree_below_the_friction_angle_and_slides_a_degree_above,
                   SLOPES);
}
