/* The daemon's routes that the module answers. */
#include "requests.h"

#include "handlers/call/invoke.h"
#include "handlers/handlers.h"
#include "handlers/sessions/carry.h"
#include "handlers/sessions/on_body.h"
#include "module.h"
#include "routing/problem.h"

#define SESSION "/v1/sessions/{id}"
#define LIST SESSION "/lists/{name}"

static const route ROUTES[] = {
    {"POST", SESSION "/pick", ACCESS_SESSION, BODY_JSON, PACE_LONG, handle_pick},
    {"POST", LIST "/gather", ACCESS_SESSION, BODY_JSON, PACE_LONG, handle_gather},
    {"PUT", LIST, ACCESS_SESSION, BODY_JSON, PACE_LONG, handle_list_put},
    {"POST", "/v1/sessions", ACCESS_KEY, BODY_JSON, PACE_LONG, handle_session_create},
};

static response answer;

static const route *find_route(const char *pattern) {
    for (size_t i = 0; i < sizeof ROUTES / sizeof *ROUTES; i++) {
        if (strcmp(ROUTES[i].pattern, pattern) == 0) {
            return &ROUTES[i];
        }
    }
    return NULL;
}

static bool fail_as_remote(fault *fault, const char *what) {
    return FAIL(fault, FAULT_INTERNAL, "only the daemon answers %s", what);
}

unsigned answer_with_problem(const fault *fault) {
    problem_render(fault, &answer);
    return answer.status;
}

unsigned run_request(const char *pattern, const char *name, const char *target, const char *body) {
    task task = {.tenant = DEFAULT_TENANT, .pace = PACE_LONG};
    const route *route = find_route(pattern);
    if (route == NULL) {
        fail_as_remote(&task.fault, pattern);
        return answer_with_problem(&task.fault);
    }
    request request = {
        .method = route->method,
        .target = target,
        .body = {body, strlen(body)},
        .route = route,
        .parameters = {{"", 0}, {name, strlen(name)}},
    };
    response_free(&answer);
    call_invoke(&(services){0}, &request, &task, &answer);
    return task.fault.code == FAULT_NONE ? answer.status : answer_with_problem(&task.fault);
}

const char *answer_bytes(void) {
    return answer.body.bytes;
}

size_t answer_size(void) {
    return answer.body.size;
}

/* The reader of panels refers to these two, but a saved session asks for neither. Leaving them out
 * keeps the cloth solver out of the module. */

bool set_on_body(call *call, const char *name, const json_value *request, const cached_mesh *mesh,
                 sv_transform *transform) {
    (void)name;
    (void)request;
    (void)mesh;
    (void)transform;
    return fail_as_remote(call->fault, "on_body");
}

bool put_panel_carrying_lists(call *call, const item *panel, const cached_mesh *mesh) {
    (void)panel;
    (void)mesh;
    return fail_as_remote(call->fault, "a carry");
}
