/* Who gets in where: the whole route table, walked with each kind of credential. */
#include "support/service.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char SQUARE[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
static const char TRIANGLE[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n";
static const char NORTH[] = "north-secret";
static const char SOUTH[] = "south-secret";

typedef struct holder {
    route_text mesh, session, token;
} holder;

static test_service *service;
static holder own;   /* of the tenant north, as is the next */
static holder other; /* with another mesh, and allowed to upload */
static cJSON *answer;

static keys *keys_from(sv_span text, fault *fault) {
    char path[] = "/tmp/selvage-keys-XXXXXX";
    int file = mkstemp(path);
    ck_assert_int_eq(write(file, text.start, text.size), text.size);
    close(file);
    keys *loaded = keys_load(path, fault);
    remove(path);
    return loaded;
}

static void use_keys(const char *text) {
    fault fault = {0};
    keys_free((keys *)service->router.keys);
    service->router.keys = keys_from((sv_span){text, strlen(text)}, &fault);
    ck_assert_msg(service->router.keys != NULL, "%s", fault.detail);
}

static unsigned send_request(request request) {
    response response;
    service_send(service, request, &response);
    cJSON_Delete(answer);
    answer = cJSON_ParseWithLength(response.body.bytes, response.body.size);
    unsigned status = response.status;
    response_free(&response);
    return status;
}

static unsigned send_as(const char *secret, const char *method, const char *target,
                        const char *body) {
    route_text bearer = route_of("Bearer %s", secret != NULL ? secret : "");
    request request = {.method = method, .target = target, .body = {body, strlen(body)}};
    request.headers[HEADER_AUTHORIZATION] = secret != NULL ? bearer.text : NULL;
    return send_request(request);
}

static route_text text_of(const cJSON *object, const char *name) {
    return route_of("%s", cJSON_GetStringValue(cJSON_GetObjectItem(object, name)));
}

static holder create_holder(const char *file, const char *can_upload) {
    holder made;
    ck_assert_uint_eq(send_as(NORTH, "POST", "/v1/meshes", file), 201);
    made.mesh = text_of(answer, "id");
    route_text body = route_of("{\"mesh\":\"%s\",\"can_upload\":%s}", made.mesh.text, can_upload);
    ck_assert_uint_eq(send_as(NORTH, "POST", "/v1/sessions", body.text), 201);
    made.session = route_of("/v1/sessions/%s", text_of(answer, "id").text);
    made.token = text_of(answer, "token");
    return made;
}

static void set_up(void) {
    service = service_start();
    use_keys("\xEF\xBB\xBF# tenants\rnorth north-secret\r\n\r\n south\tsouth-secret # new");
    own = create_holder(SQUARE, "false");
    other = create_holder(TRIANGLE, "true");
}

static void tear_down(void) {
    cJSON_Delete(answer);
    keys_free((keys *)service->router.keys);
    service_stop(service);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The route's path, for the mesh and session of `own`, and the name "main". */
static route_text path_of(const route *route) {
    const char *rest = strstr(route->pattern, "{id}");
    if (rest == NULL) {
        return route_of("%s", route->pattern);
    }
    rest += strlen("{id}");
    route_text start = starts_with(route->pattern, "/v1/meshes")
                           ? route_of("/v1/meshes/%s", own.mesh.text)
                           : own.session;
    const char *name = strstr(rest, "{name}");
    if (name == NULL) {
        return route_of("%s%s", start.text, rest);
    }
    return route_of("%s%.*smain%s", start.text, (int)(name - rest), rest, name + strlen("{name}"));
}

static unsigned try_route(const route *route, const char *secret) {
    const char *body = route->body == BODY_JSON ? "{}" : "";
    return send_as(secret, route->method, path_of(route).text, body);
}

/* What is expected follows from the paths, so a wrong rule in the table cannot pass. */
START_TEST(the_table_keeps_strangers_out) {
    route_text forged = own.token;
    forged.text[40] = forged.text[40] == '0' ? '1' : '0';
    for (size_t i = 0; i < service->router.route_count; i++) {
        const route *route = &service->router.routes[i];
        const char *path = route->pattern;
        if (!starts_with(path, "/v1/") && strcmp(path, "/metrics") != 0) {
            unsigned status = try_route(route, NULL);
            ck_assert_msg(status != 401 && status != 403, "%s is not open", path);
            continue;
        }
        ck_assert_msg(try_route(route, NULL) == 401, "%s needs no credential", path);
        ck_assert_msg(try_route(route, "north") == 401, "%s takes a wrong key", path);
        ck_assert_msg(try_route(route, forged.text) == 401, "%s takes a forged token", path);

        bool names_a_thing = strstr(path, "{id}") != NULL;
        ck_assert_msg(!names_a_thing || try_route(route, SOUTH) == 404, "%s crosses tenants", path);
        bool is_geometry = starts_with(path, "/v1/plane/") || starts_with(path, "/v1/segment/");
        unsigned status = try_route(route, names_a_thing ? other.token.text : own.token.text);
        ck_assert_msg(is_geometry ? status == 422 : status == 403 || status == 404,
                      "%s %s gives a token %u", route->method, path, status);
    }
    ck_assert_uint_eq(send_as(NORTH, "GET", own.session.text, ""), 200);
    ck_assert_int_eq(cJSON_GetObjectItem(answer, "revision")->valueint, 1);
}
END_TEST

START_TEST(metrics_need_a_key_and_the_probes_nothing) {
    ck_assert_uint_eq(send_as(NULL, "GET", "/metrics", ""), 401);
    ck_assert_uint_eq(send_as(own.token.text, "GET", "/metrics", ""), 403);
    ck_assert_uint_eq(send_as(SOUTH, "GET", "/metrics", ""), 200);
    ck_assert_uint_eq(send_as(NULL, "GET", "/readyz", ""), 200);

    keys_free((keys *)service->router.keys);
    service->router.keys = NULL;
    request by_name = {.method = "GET", .target = "/readyz"};
    by_name.headers[HEADER_HOST] = "selvage.example";
    ck_assert_uint_eq(send_request(by_name), 200);
    by_name.target = "/metrics";
    ck_assert_uint_eq(send_request(by_name), 403);
}
END_TEST

START_TEST(a_token_does_what_its_key_does_in_its_session) {
    for (size_t i = 0; i < service->router.route_count; i++) {
        const route *route = &service->router.routes[i];
        bool changes = strcmp(route->method, "DELETE") == 0 || strstr(route->pattern, "/sew");
        if (strstr(route->pattern, "/import") != NULL) {
            ck_assert_uint_eq(try_route(route, own.token.text), 403); /* it may not upload */
        } else if (strstr(route->pattern, "{id}") != NULL && !changes) {
            ck_assert_uint_eq(try_route(route, own.token.text), try_route(route, NORTH));
        }
    }
}
END_TEST

START_TEST(listings_show_a_tenant_its_own) {
    ck_assert_uint_eq(send_as(SOUTH, "GET", "/v1/sessions", ""), 200);
    ck_assert_int_eq(cJSON_GetArraySize(cJSON_GetObjectItem(answer, "sessions")), 0);
    ck_assert_uint_eq(send_as(SOUTH, "POST", "/v1/meshes", SQUARE), 201);
    ck_assert_uint_eq(send_as(SOUTH, "GET", "/v1/meshes", ""), 200);
    ck_assert_int_eq(cJSON_GetArraySize(cJSON_GetObjectItem(answer, "meshes")), 1);
}
END_TEST

static unsigned put_panel(const holder *by, const char *mesh) {
    return send_as(by->token.text, "PUT", route_of("%s/panels/new", by->session.text).text,
                   route_of("{\"mesh\":\"%s\"}", mesh).text);
}

START_TEST(a_body_cannot_name_a_mesh_out_of_reach) {
    ck_assert_uint_eq(put_panel(&own, other.mesh.text), 422);
    route_text body = route_of("{\"ray\":{\"start\":[0,0,1],\"end\":[0,0,0]},"
                               "\"plane\":{\"mesh\":\"%s\"}}",
                               other.mesh.text);
    ck_assert_uint_eq(send_as(own.token.text, "POST", "/v1/plane/raycast", body.text), 422);
    ck_assert_uint_eq(send_as(other.token.text, "POST", "/v1/plane/raycast", body.text), 200);
    ck_assert_uint_eq(send_as(SOUTH, "POST", "/v1/plane/raycast", body.text), 422);
}
END_TEST

START_TEST(a_token_reaches_what_was_uploaded_or_sewn_for_it) {
    ck_assert_uint_eq(put_panel(&other, own.mesh.text), 422);
    ck_assert_uint_eq(send_as(other.token.text, "POST", "/v1/meshes", SQUARE), 200);
    ck_assert_uint_eq(put_panel(&other, own.mesh.text), 200);

    ck_assert_uint_eq(send_as(NORTH, "POST", route_of("%s/sew", own.session.text).text, ""), 201);
    route_text id = text_of(cJSON_GetObjectItem(answer, "mesh"), "id");
    route_text sewn = route_of("/v1/meshes/%s", id.text);
    ck_assert_uint_eq(send_as(own.token.text, "GET", sewn.text, ""), 200);
    ck_assert_uint_eq(send_as(other.token.text, "GET", sewn.text, ""), 404);
    ck_assert_uint_eq(send_as(NORTH, "DELETE", sewn.text, ""), 204);
}
END_TEST

START_TEST(a_token_ends_with_its_session_or_its_tenants_keys) {
    route_text mesh = route_of("/v1/meshes/%s", own.mesh.text);
    ck_assert_uint_eq(send_as(own.token.text, "GET", mesh.text, ""), 200);
    ck_assert_uint_eq(send_as(own.token.text, "DELETE", own.session.text, ""), 204);
    ck_assert_uint_eq(send_as(own.token.text, "GET", mesh.text, ""), 401);

    ck_assert_uint_eq(send_as(other.token.text, "GET", other.session.text, ""), 200);
    use_keys("south south-secret");
    ck_assert_uint_eq(send_as(other.token.text, "GET", other.session.text, ""), 401);
}
END_TEST

static const struct {
    const char *host, *origin, *path;
    unsigned status;
} SOURCES[] = {
    {"LocalHost:8080", NULL, "/v1/meshes", 200},
    {"192.0.2.1", "https://192.0.2.1", "/v1/meshes", 200},
    {"[::1]:80", "http://127.0.0.1:5173", "/v1/meshes", 200},
    {"selvage.example:8080", "http://selvage.example:8080", "/v1/meshes", 200},
    {"other.example", NULL, "/healthz", 200},
    {"other.example", "http://other.example", "/v1/meshes", 403},
    {"other.example", NULL, "/openapi.json", 403},
    {"localhost.other.example", NULL, "/v1/meshes", 403},
    {"127.0.0.1.other.example", NULL, "/v1/meshes", 403},
    {"localhost:80@other.example", NULL, "/v1/meshes", 403},
    {"", NULL, "/v1/meshes", 403},
    {"localhost", "null", "/v1/meshes", 403},
    {"localhost", "http://localhost:1.other.example", "/v1/meshes", 403},
};

START_TEST(without_keys_host_and_origin_decide) {
    keys_free((keys *)service->router.keys);
    service->router.keys = NULL;
    service->router.allowed_hosts = (string_list){(const char *[]){"selvage.example"}, 1};
    request request = {.method = "GET", .target = SOURCES[_i].path};
    request.headers[HEADER_HOST] = SOURCES[_i].host;
    request.headers[HEADER_ORIGIN] = SOURCES[_i].origin;
    ck_assert_uint_eq(send_request(request), SOURCES[_i].status);
}
END_TEST

#define SPAN_OF(text)                                                                              \
    { (text), sizeof(text) - 1 }

static const struct {
    sv_span text;
    const char *reason;
} BAD_KEY_FILES[] = {
    {SPAN_OF("# none\n"), "no key"},
    {SPAN_OF("north a\nhush\n"), "line 2 must be two words"},
    {SPAN_OF("north hush hush\n"), "line 1 must be two words"},
    {SPAN_OF("north hush\nsouth hush\n"), "line 2 repeats"},
    {SPAN_OF("north “hush”\n"), "ASCII"},
    {SPAN_OF("\xFF\xFEn\0 \0k\0"), "UTF-16"},
};

START_TEST(a_bad_key_file_is_refused_without_quoting_it) {
    fault fault = {0};
    ck_assert_ptr_null(keys_from(BAD_KEY_FILES[_i].text, &fault));
    ck_assert_msg(strstr(fault.detail, BAD_KEY_FILES[_i].reason) != NULL, "%s", fault.detail);
    ck_assert_ptr_null(strstr(fault.detail, "hush"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_table_keeps_strangers_out);
    tcase_add_test(tests, metrics_need_a_key_and_the_probes_nothing);
    tcase_add_test(tests, a_token_does_what_its_key_does_in_its_session);
    tcase_add_test(tests, listings_show_a_tenant_its_own);
    tcase_add_test(tests, a_body_cannot_name_a_mesh_out_of_reach);
    tcase_add_test(tests, a_token_reaches_what_was_uploaded_or_sewn_for_it);
    tcase_add_test(tests, a_token_ends_with_its_session_or_its_tenants_keys);
    ADD_TABLE_TEST(tests, without_keys_host_and_origin_decide, SOURCES);
    ADD_TABLE_TEST(tests, a_bad_key_file_is_refused_without_quoting_it, BAD_KEY_FILES);
}
