/* The daemon from the router down, cJSON included. A request that runs out of memory must answer
 * 503 and change nothing, so that sending it again leads to the same answers as ever. */
#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/service.h"

#include <stdlib.h>
#include <string.h>

#define PANEL "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 0\no front\nf 1/1 2/1 3/1 4/1\n"
#define RAY "{\"origin\":[1,0.25,5],\"direction\":[0,0,-1]}"

typedef struct step {
    const char *method;
    const char *path; /* below the mesh or the session */
    const char *body;
} step;

static const step MESH_STEPS[] = {
    {"POST", "/raycast", "{\"rays\":[" RAY "," RAY "],\"all\":true}"},
    {"POST", "/raycast/batch", "twenty-four bytes of ray"},
    {"GET", "/boundary", ""},
    {"GET", "/export?format=glb", ""},
};

static const step SESSION_STEPS[] = {
    {"POST", "/lists/a/gather", "{\"picks\":[{\"ray\":" RAY "}]}"},
    {"PUT", "/lists/b", "{\"edges\":[2]}"},
    {"PUT", "/seams/side",
     "{\"a\":[\"a\"],\"b\":\"b\",\"flip\":\"auto\",\"notches\":[[0.5,0.25]]}"},
    {"POST", "/undo", ""},
    {"POST", "/redo", ""},
    {"POST", "/find_seams", "{\"apply\":true}"},
    {"POST", "/fold", ""},
    {"POST", "/sew", "{\"maps\":true}"},
    {"POST", "/edit",
     "{\"changes\":[{\"op\":\"put\",\"kind\":\"panel\",\"name\":\"main\",\"value\":{\"table\":"
     "\"auto\"}},"
     "{\"op\":\"rename\",\"kind\":\"list\",\"name\":\"b\",\"to\":\"c\"}]}"},
    {"PUT", "/seams/side", "{\"a\":[\"a\",\"a\"],\"b\":\"c\",\"order\":\"auto\"}"},
    {"GET", "?expand=all", ""},
    {"DELETE", "", ""},
};

typedef struct visit {
    test_service *service;
    digest *answers;
} visit;

static unsigned refusals;

/* Leaves out what differs from run to run, and returns the id. */
static route_text digest_body(digest *answers, const buffer *body) {
    cJSON *json = cJSON_ParseWithLength(body->bytes, body->size);
    if (json == NULL) {
        digest_add(answers, body->bytes, body->size, 1);
        return (route_text){0};
    }
    const char *id_text = cJSON_GetStringValue(cJSON_GetObjectItem(json, "id"));
    route_text id = route_of("%s", id_text != NULL ? id_text : "");
    cJSON_DeleteItemFromObject(json, "id");
    cJSON_DeleteItemFromObject(json, "token");
    cJSON_DeleteItemFromObject(json, "expires_at");
    cJSON_DeleteItemFromObject(json, "created_at");
    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(json, "mesh"), "created_at");
    char *text = cJSON_PrintUnformatted(json);
    digest_add(answers, text, strlen(text), 1);
    free(text);
    cJSON_Delete(json);
    return id;
}

static route_text send_step(const visit *visit, const char *resource, step step) {
    route_text target = route_of("%s%s", resource, step.path);
    request request = {
        .method = step.method, .target = target.text, .body = {step.body, strlen(step.body)}};
    response response;
    sweep_resume();
    service_send(visit->service, request, &response);
    sweep_pause();
    if (response.status == 503) {
        refusals++;
        response_free(&response);
        service_send(visit->service, request, &response);
    }
    REQUIRE(response.status / 100 == 2, "%s %s: %u %.*s", step.method, target.text, response.status,
            (int)response.body.size, response.body.size > 0 ? response.body.bytes : "");
    route_text id = digest_body(visit->answers, &response.body);
    response_free(&response);
    return id;
}

static sv_status upload_gather_and_sew(const void *input, digest *answers, sv_error *error) {
    (void)input;
    (void)error;
    sweep_pause();
    visit visit = {service_start(), answers};
    route_text id = send_step(&visit, "/v1/meshes", (step){"POST", "", PANEL});
    route_text mesh = route_of("/v1/meshes/%s", id.text);
    for (size_t i = 0; i < sizeof MESH_STEPS / sizeof *MESH_STEPS; i++) {
        send_step(&visit, mesh.text, MESH_STEPS[i]);
    }
    route_text panels = route_of("{\"mesh\":\"%s\"}", id.text);
    id = send_step(&visit, "/v1/sessions", (step){"POST", "", panels.text});
    route_text session = route_of("/v1/sessions/%s", id.text);
    for (size_t i = 0; i < sizeof SESSION_STEPS / sizeof *SESSION_STEPS; i++) {
        send_step(&visit, session.text, SESSION_STEPS[i]);
    }
    send_step(&visit, "/v1/sessions", (step){"GET", "", ""});
    send_step(&visit, mesh.text, (step){"DELETE", "", ""});
    service_stop(visit.service);
    return SV_OK;
}

START_TEST(a_request_without_memory_can_be_sent_again) {
    sweep(upload_gather_and_sew, NULL);
    ck_assert_uint_gt(refusals, 0);
}
END_TEST

void add_request_sweeps(TCase *tests) {
    tcase_add_test(tests, a_request_without_memory_can_be_sent_again);
}
