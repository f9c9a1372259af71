/* Histograms, and request counts from many threads at once. */
#include "routing/request_metrics.h"
#include "support/suite.h"
#include "telemetry/metrics.h"

#include <pthread.h>

enum {
    THREADS = 40, /* more than there are shards */
    REQUESTS_EACH = 2501,
};

static const route ROUTES[] = {{.method = "GET", .pattern = "/idle"},
                               {.method = "PUT", .pattern = "/things/{id}"}};
static const router ROUTER = {.routes = ROUTES, .route_count = 2};

static void assert_has(const buffer *text, const char *wanted) {
    ck_assert_msg(memmem(text->bytes, text->size, wanted, strlen(wanted)) != NULL, "no %s", wanted);
}

START_TEST(buckets_are_cumulative_and_include_their_bound) {
    histogram durations = {0};
    const int64_t observed_us[] = {0, 50, 51, 1000000, 40000000};
    for (size_t i = 0; i < sizeof observed_us / sizeof *observed_us; i++) {
        histogram_observe(&durations, observed_us[i]);
    }
    buffer text = {0};
    metric_write_histogram(&text, &(metric){.name = "wait"}, "", &durations);
    assert_has(&text, "wait_bucket{le=\"5e-05\"} 2\nwait_bucket{le=\"0.0001\"} 3\n");
    assert_has(&text, "wait_bucket{le=\"0.5\"} 3\nwait_bucket{le=\"1\"} 4\n");
    assert_has(&text, "wait_bucket{le=\"30\"} 4\nwait_bucket{le=\"+Inf\"} 5\n");
    assert_has(&text, "wait_sum 41.000101\nwait_count 5\n");
    buffer_free(&text);
}
END_TEST

static void *count_requests(void *unused) {
    request put = {.method = "PUT", .route = &ROUTES[1]};
    for (int i = 0; i < REQUESTS_EACH; i++) {
        request_metrics_count(&ROUTER, &put, 200, 100);
    }
    request_metrics_count(&ROUTER, &put, 418, 100);
    return unused;
}

START_TEST(no_count_is_lost_between_threads) {
    pthread_t threads[THREADS];
    buffer text = {0};
    for (size_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_requests, NULL), 0);
    }
    request_metrics_write(&text, ROUTES, ROUTER.route_count); /* beside the counting */
    buffer_free(&text);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    request_metrics_write(&text, ROUTES, ROUTER.route_count);
    assert_has(&text, "_total{route=\"/things/{id}\",method=\"PUT\",status=\"200\"} 100040\n");
    assert_has(&text, "_total{route=\"/things/{id}\",method=\"PUT\",status=\"other\"} 40\n");
    assert_has(&text, "_count{route=\"/things/{id}\",method=\"PUT\"} 100080\n");
    ck_assert_ptr_null(memmem(text.bytes, text.size, "/idle", strlen("/idle")));
    buffer_free(&text);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, buckets_are_cumulative_and_include_their_bound);
    tcase_add_test(tests, no_count_is_lost_between_threads);
}
