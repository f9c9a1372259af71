#include "routing/router.h"

#include "routing/access.h"
#include "routing/cors.h"
#include "routing/gzip.h"
#include "routing/problem.h"
#include "routing/url.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* The largest bodies that are parsed on an I/O thread and on a short worker. */
    INSTANT_BODY_BYTES = 16 << 10,
    SHORT_BODY_BYTES = 1 << 20,

    /* An attempt is stale when another daemon changed the session first. This many in a row means
     * overload. */
    MAX_STALE_ATTEMPTS = 200,

    BINARY_RAY_BYTES = 24,
};

void router_refuse(const router *router, const request *request, const fault *fault,
                   response *response) {
    problem_render(fault, response);
    cors_add_headers(router, request, response);
}

void router_refuse_large_body(const router *router, const request *request, response *response) {
    const char *advice = "send less in one request";
    if (request->route->body == BODY_FILE) {
        advice = "send a smaller file, or raise --max-upload-bytes";
    } else if (request->route->body == BODY_BINARY_RAYS) {
        advice = "send at most 4 million rays in one request";
    }
    fault fault = {0};
    fault_set(&fault, FAULT_TOO_LARGE, "the body is larger than %" PRIu64 " bytes; %s",
              request->max_body_bytes, advice);
    router_refuse(router, request, &fault, response);
}

static const route *find_route(const router *router, request *request) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    sv_span path = url_path(request->target);
    for (size_t i = 0; i < router->route_count; i++) {
        const route *route = &router->routes[i];
        if (strcmp(route->method, method) == 0 &&
            url_match(route->pattern, path, request->parameters)) {
            return route;
        }
    }
    return NULL;
}

/* Writes the path's methods as an Allow header lists them; "" when it has no route. */
static void list_methods(const router *router, sv_span path, char *methods, size_t size) {
    size_t length = 0;
    methods[0] = '\0';
    for (size_t i = 0; i < router->route_count && length < size; i++) {
        const route *route = &router->routes[i];
        sv_span parameters[MAX_PATH_PARAMETERS];
        if (url_match(route->pattern, path, parameters)) {
            const char *method = strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method;
            const char *separator = length > 0 ? ", " : "";
            length += (size_t)snprintf(methods + length, size - length, "%s%s", separator, method);
        }
    }
}

static void refuse_unrouted(const router *router, const request *request, response *response) {
    sv_span path = url_path(request->target);
    char methods[64];
    list_methods(router, path, methods, sizeof methods);
    fault fault = {0};
    if (methods[0] == '\0') {
        int shown = path.size < 200 ? (int)path.size : 200;
        fault_set(&fault, FAULT_NOT_FOUND, "there is no route %.*s; /openapi.json lists the routes",
                  shown, path.start);
        router_refuse(router, request, &fault, response);
        return;
    }
    fault_set(&fault, FAULT_METHOD_NOT_ALLOWED, "this route takes %s, not %.20s", methods,
              request->method);
    router_refuse(router, request, &fault, response);
    response_add_header(response, "Allow", methods);
}

static uint64_t body_limit(const router *router, body_kind kind) {
    if (kind == BODY_FILE) {
        return router->max_upload_bytes;
    }
    return kind == BODY_BINARY_RAYS ? (uint64_t)MAX_BINARY_RAYS * BINARY_RAY_BYTES : MAX_JSON_BYTES;
}

static verdict judge_caller(const router *router, request *request, task *task,
                            response *response) {
    if (access_check_caller(router, request, task)) {
        request->max_body_bytes = body_limit(router, request->route->body);
        return VERDICT_ADMITTED;
    }
    /* A caller who was not identified is left with no tenant, so that the log names none. */
    if (task->fault.code == FAULT_UNAUTHORIZED || !caller_has_token(&request->caller)) {
        request->caller.tenant[0] = '\0';
    }
    if (task->fault.code == FAULT_NEEDS_SHORT_PACE) {
        return VERDICT_NEEDS_WORKER;
    }
    router_refuse(router, request, &task->fault, response);
    return VERDICT_ANSWERED;
}

verdict router_admit(const router *router, request *request, pace pace, response *response) {
    task task;
    task.tenant = "";
    task.pace = pace;
    task.reloaded_elements = 0;
    task.client = request->client;
    task.fault.code = FAULT_NONE;
    request->route = find_route(router, request);
    if (!access_check_source(router, request, &task.fault)) {
        router_refuse(router, request, &task.fault, response);
    } else if (cors_is_preflight(request)) {
        cors_answer_preflight(request, response);
        cors_add_headers(router, request, response);
    } else if (request->route == NULL) {
        refuse_unrouted(router, request, response);
    } else {
        return judge_caller(router, request, &task, response);
    }
    return VERDICT_ANSWERED;
}

static pace starting_pace(const request *request) {
    if (request->body.size > SHORT_BODY_BYTES) {
        return PACE_LONG;
    }
    bool is_slow = request->body.size > INSTANT_BODY_BYTES || gzip_request_is_encoded(request);
    if (is_slow && request->route->pace == PACE_INSTANT) {
        return PACE_SHORT;
    }
    return request->route->pace;
}

static void invoke_until_fresh(const router *router, const request *request, task *task,
                               response *response) {
    for (int attempt = 0; attempt < MAX_STALE_ATTEMPTS; attempt++) {
        task->fault.code = FAULT_NONE;
        router->invoke(router->services, request, task, response);
        if (task->fault.code != FAULT_STALE) {
            return;
        }
        response_free(response);
    }
    task->fault.code = FAULT_NONE;
    fault_set(&task->fault, FAULT_BUSY, "other clients keep changing this session; try again");
}

static void invoke_decoded(const router *router, const request *request, task *task,
                           response *response) {
    buffer body = {0};
    if (gzip_decode_request(request, task, &body)) {
        struct request decoded = *request;
        decoded.body = (sv_span){body.bytes, body.size};
        if (task_require_pace(task, starting_pace(&decoded))) {
            invoke_until_fresh(router, &decoded, task, response);
        }
    }
    buffer_free(&body);
}

bool router_dispatch(const router *router, const request *request, pace *pace, response *response) {
    if (*pace < starting_pace(request)) {
        *pace = starting_pace(request);
        return false;
    }
    task task;
    task.tenant = request->caller.tenant;
    task.pace = *pace;
    task.reloaded_elements = 0;
    task.client = request->client;
    task.fault.code = FAULT_NONE;
    if (gzip_request_is_encoded(request)) {
        invoke_decoded(router, request, &task, response);
    } else {
        invoke_until_fresh(router, request, &task, response);
    }

    fault_code code = task.fault.code;
    if (code == FAULT_NEEDS_SHORT_PACE || code == FAULT_NEEDS_LONG_PACE) {
        response_free(response);
        *pace = code == FAULT_NEEDS_LONG_PACE ? PACE_LONG : PACE_SHORT;
        return false;
    }
    if (code == FAULT_NONE) {
        gzip_encode_response(request, response);
        cors_add_headers(router, request, response);
    } else {
        router_refuse(router, request, &task.fault, response);
    }
    return true;
}
