/* How much work queries do, in steps of their job, and cancelling the heavy ones. */
#include "geometry/base/job.h"
#include "geometry/base/vector.h"
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <selvage/pick.h>

enum {
    SIDE = 60,
    TRIANGLES = SIDE * SIDE,
    SPOKES = 20000,
};

typedef struct distortion {
    double strays[3];    /* where single vertices go */
    double cluster_step; /* how far each band of rows moves from the one before */
    uint32_t clusters;
} distortion;

static const distortion DISTORTIONS[] = {
    {{1e9}, 0, 1}, {{1e20}, 0, 1}, {{-1e30}, 0, 1},    {{1e100}, 0, 1}, {{1e12, -1e25, 3e38}, 0, 1},
    {{0}, 1e9, 2}, {{0}, 1e13, 2}, {{1e30}, 1e10, 20},
};

/* Separate triangles on a grid, in a scrambled order. */
static sv_mesh *distorted_tiles(distortion how) {
    sv_mesh_data data = soup_data(TRIANGLES);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        uint32_t tile = v / 3 * 1999 % TRIANGLES;
        uint32_t row = tile / SIDE;
        uint32_t band = row * how.clusters / SIDE;
        data.vertices[v] = (sv_vec3){tile % SIDE + 0.75 * (v % 3 == 1) + band * how.cluster_step,
                                     row + 0.75 * (v % 3 == 2), 0};
    }
    for (size_t i = 0; i < 3 && how.strays[i] != 0; i++) {
        data.vertices[3 * i] = (sv_vec3){how.strays[i], how.strays[i], how.strays[i]};
    }
    return mesh_of(data);
}

/* For a ray, or else a snap, at each triangle that has no stray vertex. */
static uint64_t steps_on(distortion how, bool by_ray) {
    sv_mesh *mesh = distorted_tiles(how);
    sv_panel panel = panel_of(mesh);
    sv_job job = {0};
    for (uint32_t t = 3; t < TRIANGLES; t++) {
        sv_vec3 point =
            vec3_add(sv_mesh_get_data(mesh)->vertices[3 * t], (sv_vec3){0.25, 0.125, 0});
        if (by_ray) {
            sv_ray ray = {{point.x, point.y, 1e-3}, {0, 0, -1}};
            sv_raycast_options options = {SV_SIDE_DOUBLE, 1e-3, 1e-3};
            bool found;
            sv_hit hit;
            sv_raycast_with_job(&panel, ray, &options, &job, &found, &hit, NULL);
            REQUIRE(found, "the ray at triangle %u leaked", t);
        } else {
            sv_pick_query query = sv_pick_by_point(point);
            sv_cursor cursor;
            sv_pick_with_job(&panel, 1, &query, &job, &cursor, NULL);
            REQUIRE(cursor.has_snap && cursor.snap.distance < 0.3, "no snap at triangle %u", t);
        }
    }
    sv_mesh_destroy(mesh);
    return job.stage.steps;
}

START_TEST(far_vertices_add_little_work) {
    bool by_ray = _i % 2 == 0;
    ck_assert_uint_lt(steps_on(DISTORTIONS[_i / 2], by_ray),
                      5 * steps_on((distortion){.clusters = 1}, by_ray));
}
END_TEST

static sv_mesh *fan(void) {
    sv_mesh_data data = soup_data(SPOKES);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        uint32_t spoke = (v / 3 + v % 3) % SPOKES;
        double angle = 2 * acos(-1) * spoke / SPOKES;
        data.vertices[v] = vec3_scale((sv_vec3){cos(angle), sin(angle), 0}, v % 3 != 0);
    }
    return mesh_of(data);
}

static bool count_down(void *context, sv_phase phase, double fraction) {
    (void)phase;
    (void)fraction;
    int *reports_left = context;
    return --*reports_left != 0;
}

static sv_status query_at_hub(const sv_panel *panel, int kind, sv_job *job) {
    sv_ray ray = {{0, 0, 1}, {0, 0, -1}};
    if (kind == 0) {
        bool found;
        return sv_raycast_with_job(panel, ray, NULL, job, &found, &(sv_hit){0}, NULL);
    }
    if (kind == 1) {
        sv_hit_list list = {0};
        sv_status status = sv_raycast_all_with_job(panel, ray, NULL, 10, job, &list, NULL);
        sv_hit_list_free(&list);
        return status;
    }
    if (kind == 2) {
        return sv_raycast_batch_with_job(panel->mesh, &(sv_batch_ray){{0, 0, 1}, {0, 0, -1}}, 1,
                                         NULL, job, &(sv_batch_hit){0}, NULL);
    }
    sv_pick_query query = kind == 3 ? sv_pick_by_ray(ray) : sv_pick_by_point((sv_vec3){0, 0, 0});
    return sv_pick_with_job(panel, 1, &query, job, &(sv_cursor){0}, NULL);
}

START_TEST(one_heavy_query_can_be_cancelled_midway) {
    sv_mesh *mesh = fan();
    sv_panel panel = panel_of(mesh);
    int reports_left = 3;
    sv_job job = {.callback = count_down, .context = &reports_left};
    ck_assert_int_eq(query_at_hub(&panel, _i, &job), SV_CANCELLED);
    ck_assert_int_eq(reports_left, 0);
    ck_assert_int_eq(query_at_hub(&panel, _i, &job), SV_OK);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(light_queries_add_up_to_a_report) {
    sv_mesh *mesh = mesh_of(grid_data(2, 2));
    sv_panel panel = panel_of(mesh);
    int reports_left = 1;
    sv_job job = {.callback = count_down, .context = &reports_left};
    int answered = 0;
    while (answered < JOB_STEPS_PER_REPORT && query_at_hub(&panel, 3, &job) == SV_OK) {
        answered++;
    }
    ck_assert_int_gt(answered, 100);
    ck_assert_int_eq(reports_left, 0);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, far_vertices_add_little_work, 0,
                        2 * sizeof DISTORTIONS / sizeof *DISTORTIONS);
    tcase_add_loop_test(tests, one_heavy_query_can_be_cancelled_midway, 0, 5);
    tcase_add_test(tests, light_queries_add_up_to_a_report);
}
