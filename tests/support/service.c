#include "support/service.h"

#include "support/shapes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

test_service *service_start_on(const char *store) {
    state_options options = {.store = store,
                             .cache_bytes = 64U << 20,
                             .max_store_bytes = 1U << 30,
                             .session_ttl_ms = 3600 * 1000};
    fault fault = {0};
    test_service *service = must_allocate(1, sizeof *service);
    service->services.state = state_open(&options, &fault);
    if (service->services.state == NULL) {
        fprintf(stderr, "%s\n", fault.detail);
        abort();
    }
    service->services.max_triangles = 1000000;
    service->services.max_drape_triangles = 200;
    service->services.drape_timeout_seconds = 300;
    service->router = routes_create_router(&service->services);
    service->router.max_upload_bytes = 64U << 20;
    return service;
}

test_service *service_start(void) {
    return service_start_on("memory");
}

void service_stop(test_service *service) {
    state_close(service->services.state);
    free(service);
}

pace service_send(const test_service *service, request request, response *response) {
    pace pace = PACE_INSTANT;
    *response = (struct response){0};
    if (request.headers[HEADER_HOST] == NULL) {
        request.headers[HEADER_HOST] = "localhost";
    }
    verdict verdict = router_admit(&service->router, &request, PACE_INSTANT, response);
    if (verdict == VERDICT_NEEDS_WORKER) {
        verdict = router_admit(&service->router, &request, PACE_SHORT, response);
    }
    bool answered = verdict == VERDICT_ANSWERED;
    while (!answered) {
        answered = router_dispatch(&service->router, &request, &pace, response);
    }
    return pace;
}

cJSON *service_json(const test_service *service, unsigned status, const char *method,
                    const char *target, const char *body) {
    request request = {.method = method, .target = target};
    if (body != NULL) {
        request.body = (sv_span){body, strlen(body)};
    }
    response response;
    service_send(service, request, &response);
    if (response.status != status) {
        fprintf(stderr, "%s %s: wanted %u, got %u %.*s\n", method, target, status, response.status,
                (int)response.body.size, response.body.size > 0 ? response.body.bytes : "");
        abort();
    }
    cJSON *answer = cJSON_ParseWithLength(response.body.bytes, response.body.size);
    response_free(&response);
    return answer;
}

route_text route_of(const char *format, ...) {
    route_text route;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(route.text, sizeof route.text, format, arguments);
    va_end(arguments);
    return route;
}

route_text service_create(const test_service *service, const char *collection, const char *body) {
    cJSON *answer = service_json(service, 201, "POST", collection, body);
    route_text id = route_of("%s", cJSON_GetStringValue(cJSON_GetObjectItem(answer, "id")));
    cJSON_Delete(answer);
    return id;
}
