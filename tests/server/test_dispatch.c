/* Requests through the router: their pace, their paths, and two daemons on one store. */
#include "routing/etag.h"
#include "routing/url.h"
#include "support/service.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char SQUARE[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";

static route_text create_session(const test_service *service) {
    route_text mesh = service_create(service, "/v1/meshes", SQUARE);
    route_text body = route_of("{\"mesh\":\"%s\"}", mesh.text);
    return route_of("/v1/sessions/%s", service_create(service, "/v1/sessions", body.text).text);
}

static pace pace_of(const test_service *service, const char *target, const char *body) {
    response response;
    request request = {.method = "POST", .target = target, .body = {body, strlen(body)}};
    pace pace = service_send(service, request, &response);
    ck_assert_uint_eq(response.status, 200);
    response_free(&response);
    return pace;
}

START_TEST(only_what_waits_or_works_leaves_the_io_thread) {
    test_service *service = service_start();
    route_text session = create_session(service);
    ck_assert_int_eq(pace_of(service, "/v1/meshes", SQUARE), PACE_LONG);
    ck_assert_int_eq(
        pace_of(service, route_of("%s/lists/a/gather", session.text).text, "{\"edge\":0}"),
        PACE_SHORT);

    /* A pick goes to a worker once a second, to see that its session still exists. */
    pace quickest = PACE_LONG;
    for (int attempt = 0; attempt < 20 && quickest != PACE_INSTANT; attempt++) {
        quickest = pace_of(service, route_of("%s/pick", session.text).text, "{\"point\":[0,0,0]}");
    }
    ck_assert_int_eq(quickest, PACE_INSTANT);
    service_stop(service);
}
END_TEST

/* A disc whose triangles all meet at the origin. */
static route_text create_fan(const test_service *service, int spokes) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(file);
    fputs("v 0 0 0\n", file);
    for (int i = 0; i < spokes; i++) {
        double angle = 2 * acos(-1) * i / spokes;
        fprintf(file, "v %.17g %.17g 0\n", cos(angle), sin(angle));
    }
    for (int i = 0; i < spokes; i++) {
        fprintf(file, "f 1 %d %d\n", 2 + i, 2 + (i + 1) % spokes);
    }
    ck_assert_int_eq(fclose(file), 0);
    route_text mesh = service_create(service, "/v1/meshes", text);
    free(text);
    return mesh;
}

/* A cached mesh or session goes to a worker once a second, whatever the request. */
static pace quickest_pace(const test_service *service, route_text target, sv_span body) {
    pace quickest = PACE_LONG;
    for (int attempt = 0; attempt < 3; attempt++) {
        response response;
        request request = {.method = "POST", .target = target.text, .body = body};
        pace pace = service_send(service, request, &response);
        ck_assert_uint_eq(response.status, 200);
        response_free(&response);
        quickest = pace < quickest ? pace : quickest;
    }
    return quickest;
}

#define HUB_RAY "\"ray\":{\"origin\":[0,0,1],\"direction\":[0,0,-1]}"

START_TEST(a_small_query_moves_to_the_pace_that_its_work_needs) {
    static const struct {
        const char *route, *body;
        pace wanted;
    } QUERIES[] = {
        {"snap", "{\"point\":[1,0,0]}", PACE_INSTANT},
        {"snap", "{\"point\":[0,0,0]}", PACE_SHORT},
        {"raycast", "{" HUB_RAY "}", PACE_SHORT},
        {"raycast", "{" HUB_RAY ",\"all\":true}", PACE_SHORT},
    };
    test_service *service = service_start();
    route_text mesh = create_fan(service, 20000);
    for (size_t i = 0; i < sizeof QUERIES / sizeof *QUERIES; i++) {
        route_text target = route_of("/v1/meshes/%s/%s", mesh.text, QUERIES[i].route);
        sv_span body = {QUERIES[i].body, strlen(QUERIES[i].body)};
        ck_assert_int_eq(quickest_pace(service, target, body), QUERIES[i].wanted);
    }
    float rays[10][6] = {{0}};
    for (int i = 0; i < 10; i++) {
        rays[i][2] = 1;
        rays[i][5] = -1;
    }
    route_text batch = route_of("/v1/meshes/%s/raycast/batch", mesh.text);
    ck_assert_int_eq(quickest_pace(service, batch, (sv_span){(const void *)rays, sizeof rays}),
                     PACE_LONG);
    service_stop(service);
}
END_TEST

static void gather(const test_service *service, const char *session, int edge, const char *wanted) {
    cJSON *answer = service_json(service, 200, "POST", route_of("%s/lists/a/gather", session).text,
                                 route_of("{\"edge\":%d}", edge).text);
    ck_assert_str_eq(cJSON_GetStringValue(cJSON_GetObjectItem(answer, "outcome")), wanted);
    cJSON_Delete(answer);
}

START_TEST(an_outdated_copy_of_a_session_is_never_answered_from) {
    char folder[] = "/tmp/selvage-test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    route_text store = route_of("sqlite:%s/store.db", folder);
    test_service *one = service_start_on(store.text);
    test_service *two = service_start_on(store.text);
    route_text session = create_session(one);
    route_text list = route_of("%s/lists/a", session.text);

    cJSON_Delete(service_json(two, 404, "GET", list.text, NULL));
    gather(one, session.text, 0, "started");
    cJSON_Delete(service_json(two, 200, "GET", list.text, NULL));
    gather(two, session.text, 1, "appended");
    gather(one, session.text, 1, "already_gathered");
    service_json(two, 204, "DELETE", list.text, NULL);
    gather(one, session.text, 1, "started");

    service_stop(one);
    service_stop(two);
    ck_assert_int_eq(remove(store.text + strlen("sqlite:")), 0);
    rmdir(folder);
}
END_TEST

START_TEST(a_refused_batch_of_picks_changes_nothing) {
    test_service *service = service_start();
    route_text session = create_session(service);
    cJSON_Delete(service_json(service, 422, "POST",
                              route_of("%s/lists/a/gather", session.text).text,
                              "{\"picks\":[{\"edge\":0},{\"edge\":4}]}"));
    cJSON *answer = service_json(service, 200, "GET", session.text, NULL);
    ck_assert_int_eq(cJSON_GetObjectItem(answer, "revision")->valueint, 1);
    ck_assert_int_eq(cJSON_GetArraySize(cJSON_GetObjectItem(answer, "lists")), 0);
    cJSON_Delete(answer);
    service_stop(service);
}
END_TEST

static bool decodes(const char *encoded, char decoded[4]) {
    return url_decode((sv_span){encoded, strlen(encoded)}, decoded, 4);
}

START_TEST(targets_are_matched_before_they_are_decoded) {
    sv_span parameters[MAX_PATH_PARAMETERS];
    ck_assert(url_match("/s/{id}/l/{name}", url_path("/s/7/l/a%2Fb?x=/"), parameters));
    char decoded[4];
    ck_assert(url_decode(parameters[1], decoded, sizeof decoded));
    ck_assert_str_eq(decoded, "a/b");
    ck_assert(!url_match("/s/{id}", url_path("/s/7/"), parameters));
    ck_assert(!url_match("/s/{id}/l", url_path("/s//l"), parameters));
    ck_assert(!decodes("a%00", decoded) && !decodes("%4", decoded) && !decodes("%zz", decoded));
    ck_assert(!decodes("abcd", decoded));

    sv_span value;
    ck_assert_uint_eq(url_find_query("/?farther=1&far=25&b", "far", &value), 1);
    ck_assert_mem_eq(value.start, "25&", value.size + 1);
}
END_TEST

START_TEST(entity_tags_are_compared_whole) {
    ck_assert(etag_is_listed("\"3\", W/\"12\"", "\"12\""));
    ck_assert(etag_is_listed("*", "\"12\"") && etag_is_listed("12", "\"12\""));
    ck_assert(!etag_is_listed("\"1\", \"123\"", "\"12\"") && !etag_is_listed("", "\"12\""));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_small_query_moves_to_the_pace_that_its_work_needs);
    tcase_add_test(tests, only_what_waits_or_works_leaves_the_io_thread);
    tcase_add_test(tests, an_outdated_copy_of_a_session_is_never_answered_from);
    tcase_add_test(tests, a_refused_batch_of_picks_changes_nothing);
    tcase_add_test(tests, targets_are_matched_before_they_are_decoded);
    tcase_add_test(tests, entity_tags_are_compared_whole);
}
