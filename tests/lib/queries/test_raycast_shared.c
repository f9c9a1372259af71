/* A batch of rays on borrowed threads. */
#include "support/lender.h"
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <selvage/raycast.h>

#include <pthread.h>
#include <stdlib.h>

static const struct {
    unsigned helper_count;
    helper_timing timing;
    size_t ray_count;
    bool is_slow; /* each ray meets so many triangles that helpers give up */
} CASES[] = {
    {0, HELPERS_ALONGSIDE, 20000, false}, {1, HELPERS_ALONGSIDE, 40001, false},
    {5, HELPERS_ALONGSIDE, 20000, false}, {2, HELPERS_LATE, 20000, false},
    {3, HELPERS_ALONGSIDE, 257, false},   {3, HELPERS_ALONGSIDE, 1500, true},
};

/* Copies of one triangle that covers the sheet's rays. */
static sv_mesh *pile(void) {
    sv_mesh_data data = soup_data(200);
    for (uint32_t t = 0; t < data.triangle_count; t++) {
        data.vertices[3 * t] = (sv_vec3){-1e3, -1e3, 0};
        data.vertices[3 * t + 1] = (sv_vec3){3e3, -1e3, 0};
        data.vertices[3 * t + 2] = (sv_vec3){-1e3, 3e3, 0};
    }
    return mesh_of(data);
}

static sv_batch_ray *rays_from_above(size_t count) {
    random_source source = {7};
    sv_batch_ray *rays = must_allocate(count, sizeof *rays);
    for (size_t i = 0; i < count; i++) {
        sv_vec3 at = random_point(&source, 11);
        rays[i] = (sv_batch_ray){{(float)at.x + 10, (float)at.y + 10, 1}, {0.1F, 0, -1}};
    }
    return rays;
}

START_TEST(any_number_of_threads_gives_the_answers_of_single_rays) {
    size_t count = CASES[_i].ray_count;
    sv_mesh *mesh = CASES[_i].is_slow ? pile() : mesh_of(grid_data(20, 20));
    sv_batch_ray *rays = rays_from_above(count);
    sv_batch_hit *hits = must_allocate(count, sizeof *hits);
    test_lender lender = {.helper_count = CASES[_i].helper_count, .timing = CASES[_i].timing};
    sv_job *job = job_with_lender(&lender);
    ck_assert_int_eq(sv_raycast_batch_with_job(mesh, rays, count, NULL, job, hits, NULL), SV_OK);
    ck_assert_uint_gt(lender.loans, 0);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        sv_batch_hit alone;
        sv_raycast_batch(mesh, &rays[i], 1, NULL, &alone);
        REQUIRE(alone.triangle == hits[i].triangle && alone.distance == hits[i].distance &&
                    alone.weights[0] == hits[i].weights[0] &&
                    alone.weights[1] == hits[i].weights[1],
                "ray %zu has another answer", i);
        found += alone.triangle != SV_NONE;
    }
    ck_assert_uint_gt(found, count / 2);
    sv_job_destroy(job);
    free(hits);
    free(rays);
    sv_mesh_destroy(mesh);
}
END_TEST

typedef struct canceller {
    pthread_t caller;
    int reports_left;
} canceller;

static bool count_down(void *context, sv_phase phase, double fraction) {
    (void)phase;
    (void)fraction;
    canceller *self = context;
    REQUIRE(pthread_equal(self->caller, pthread_self()), "a helper called back");
    return --self->reports_left > 0;
}

START_TEST(a_shared_batch_can_be_cancelled) {
    size_t count = 100000;
    sv_mesh *mesh = pile();
    sv_batch_ray *rays = rays_from_above(count);
    sv_batch_hit *hits = must_allocate(count, sizeof *hits);
    test_lender lender = {.helper_count = 2};
    sv_job *job = job_with_lender(&lender);
    canceller canceller = {pthread_self(), 5};
    sv_job_set_callback(job, count_down, &canceller);
    ck_assert_int_eq(sv_raycast_batch_with_job(mesh, rays, count, NULL, job, hits, NULL),
                     SV_CANCELLED);
    ck_assert_int_eq(canceller.reports_left, 0);
    ck_assert(hits[count - 1].distance == 0);
    sv_job_destroy(job);
    free(hits);
    free(rays);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, any_number_of_threads_gives_the_answers_of_single_rays, CASES);
    tcase_add_test(tests, a_shared_batch_can_be_cancelled);
}
