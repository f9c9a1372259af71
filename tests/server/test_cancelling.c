/* Uploads and sews whose client leaves, at each point where the daemon looks. */
#include "support/service.h"
#include "support/suite.h"

static const char SQUARE[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";

static bool leaves_after_checks(void *checks_left) {
    return --*(int *)checks_left < 0;
}

static int count_meshes(const test_service *service) {
    cJSON *listing = service_json(service, 200, "GET", "/v1/meshes", NULL);
    int count = cJSON_GetArraySize(cJSON_GetObjectItem(listing, "meshes"));
    cJSON_Delete(listing);
    return count;
}

/* Lets the client stay for one more check each time, until it sees the request through. */
static void abandon_at_each_check(const test_service *service, const char *target,
                                  const char *body) {
    int meshes = count_meshes(service);
    int cancelled = -1;
    for (int checks_left = -1; checks_left < 0;) {
        ck_assert_int_eq(count_meshes(service), meshes);
        checks_left = ++cancelled;
        request request = {.method = "POST",
                           .target = target,
                           .body = {body, strlen(body)},
                           .client = {leaves_after_checks, &checks_left}};
        response response;
        service_send(service, request, &response);
        ck_assert_uint_eq(response.status, checks_left < 0 ? 503 : 201);
        response_free(&response);
    }
    ck_assert_int_gt(cancelled, 1);
    ck_assert_int_eq(count_meshes(service), meshes + 1);
}

START_TEST(an_abandoned_upload_stores_nothing) {
    test_service *service = service_start();
    abandon_at_each_check(service, "/v1/meshes", SQUARE);
    service_stop(service);
}
END_TEST

START_TEST(an_abandoned_sew_stores_nothing) {
    test_service *service = service_start();
    route_text body =
        route_of("{\"mesh\":\"%s\"}", service_create(service, "/v1/meshes", SQUARE).text);
    route_text session = service_create(service, "/v1/sessions", body.text);
    abandon_at_each_check(service, route_of("/v1/sessions/%s/sew", session.text).text, "{}");
    service_stop(service);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_abandoned_upload_stores_nothing);
    tcase_add_test(tests, an_abandoned_sew_stores_nothing);
}
