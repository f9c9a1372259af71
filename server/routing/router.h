/* Turns requests into responses. The transport, the tests and the fuzzer all enter here. */
#ifndef SERVER_ROUTER_H
#define SERVER_ROUTER_H

#include "base/task.h"
#include "routing/keys.h"
#include "routing/message.h"

#define MAX_JSON_BYTES (16U << 20)
#define MAX_BINARY_RAYS 4000000U

typedef enum body_kind {
    BODY_IGNORED,
    BODY_JSON,
    BODY_OPTIONAL_JSON, /* an empty body is {} */
    BODY_FILE,
    BODY_BINARY_RAYS,
} body_kind;

/* The credential that a route needs on a daemon with keys. A key satisfies every rule. */
typedef enum access_rule {
    ACCESS_KEY,
    ACCESS_UPLOAD,  /* or the token of a session that may upload */
    ACCESS_SESSION, /* or the token of the session {id} */
    ACCESS_IMPORT,  /* or the token of the session {id}, if it may upload */
    ACCESS_MESH,    /* or a token that reaches the mesh {id} */
    ACCESS_TOKEN,   /* or any token */
    ACCESS_OPEN,    /* nothing */
    ACCESS_PROBE,   /* nothing, and the Host rule does not apply */
} access_rule;

struct call;

typedef struct route {
    const char *method;  /* GET answers HEAD too */
    const char *pattern; /* as in openapi.json */
    access_rule access;
    body_kind body;
    pace pace; /* where it starts; a handler may ask for more */
    bool (*handler)(struct call *call);
} route;

typedef struct string_list {
    const char **items;
    size_t count;
} string_list;

typedef struct router {
    const route *routes;
    size_t route_count;

    /* Runs the request's handler, which fills the response or sets the task's fault. */
    void (*invoke)(void *services, const request *request, task *task, response *response);

    /* Sets `caller` from a session's token. False, with or without a fault, when it cannot. */
    bool (*find_token)(void *services, task *task, sv_span token, const char hash[SHA256_HEX_SIZE],
                       caller *caller);
    void *services;

    const keys *keys; /* NULL lets everyone in, as the default tenant */
    string_list allowed_hosts;
    uint64_t max_upload_bytes;
    string_list cors_origins; /* none: localhost and 127.0.0.1, on any port */
} router;

typedef enum verdict {
    VERDICT_ADMITTED,     /* it goes on to router_dispatch, with at most `max_body_bytes` */
    VERDICT_ANSWERED,     /* `response` is its answer */
    VERDICT_NEEDS_WORKER, /* its token has to be looked up: ask again at PACE_SHORT */
} verdict;

/* Checks a request by its headers, before its body is read. */
verdict router_admit(const router *router, request *request, pace pace, response *response);

/* Tries an admitted request on a thread of the given pace. True when `response` is its answer;
 * false when it must be dispatched again, at the slower pace that `pace` then holds. */
bool router_dispatch(const router *router, const request *request, pace *pace, response *response);

/* Answers with a problem that the transport found. `response` may hold an earlier answer. */
void router_refuse(const router *router, const request *request, const fault *fault,
                   response *response);

/* router_refuse for a body of more than the request's `max_body_bytes`. */
void router_refuse_large_body(const router *router, const request *request, response *response);

#endif
