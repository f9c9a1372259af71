#include "routing/access.h"

#include "routing/cors.h"
#include "routing/url.h"

#include <arpa/inet.h>
#include <strings.h>

enum {
    HOST_SIZE = 256
};

/* A Host header without its port or brackets; "" when it is not of that form. */
static void read_host_name(const char *header, char name[HOST_SIZE]) {
    bool bracketed = *header == '[';
    const char *start = header + bracketed;
    size_t length = strcspn(start, bracketed ? "]" : ":");
    const char *port = start + length + (bracketed && start[length] == ']');
    bool port_is_sound =
        *port == '\0' || (*port == ':' && port[1 + strspn(port + 1, "0123456789")] == '\0');
    if (!port_is_sound || length >= HOST_SIZE) {
        length = 0;
    }
    memcpy(name, start, length);
    name[length] = '\0';
}

/* Guards against DNS rebinding: a page whose name resolves to this address still sends that name as
 * its Host. */
static bool is_allowed_host(const router *router, const char *header) {
    char name[HOST_SIZE];
    read_host_name(header, name);
    struct in6_addr address;
    if (inet_pton(*header == '[' ? AF_INET6 : AF_INET, name, &address) == 1 ||
        strcasecmp(name, "localhost") == 0) {
        return true;
    }
    for (size_t i = 0; i < router->allowed_hosts.count; i++) {
        const char *allowed = router->allowed_hosts.items[i];
        if (strcasecmp(allowed, name) == 0 || strcasecmp(allowed, header) == 0) {
            return true;
        }
    }
    return false;
}

bool access_check_source(const router *router, const request *request, fault *fault) {
    if (!cors_allows(router, request)) {
        return FAIL(fault, FAULT_FORBIDDEN,
                    "pages from %.200s may not call this daemon; allow them with --cors-origin",
                    request->headers[HEADER_ORIGIN]);
    }
    const char *host = request->headers[HEADER_HOST] != NULL ? request->headers[HEADER_HOST] : "";
    bool is_probe = request->route != NULL && request->route->access == ACCESS_PROBE;
    if (router->keys == NULL && !is_probe && !is_allowed_host(router, host)) {
        return FAIL(
            fault, FAULT_FORBIDDEN,
            "a daemon without keys does not answer to the Host \"%.200s\"; use localhost or "
            "an IP address, or allow the name with --allow-host",
            host);
    }
    return true;
}

static bool identify(const router *router, request *request, task *task) {
    const char *header = request->headers[HEADER_AUTHORIZATION];
    if (header == NULL || strncasecmp(header, "Bearer ", 7) != 0) {
        return FAIL(&task->fault, FAULT_UNAUTHORIZED,
                    "send a key, or a session's token, as \"Authorization: Bearer ...\"");
    }
    sv_span secret = {header + 7 + strspn(header + 7, " "), 0};
    secret.size = strlen(secret.start);
    while (secret.size > 0 && strchr(" \t", secret.start[secret.size - 1]) != NULL) {
        secret.size--;
    }
    char hash[SHA256_HEX_SIZE];
    if (!sha256_hex(secret.start, secret.size, hash, &task->fault)) {
        return false;
    }
    caller *caller = &request->caller;
    if (keys_find_tenant(router->keys, hash, caller->tenant)) {
        return true;
    }
    /* Removing a tenant's keys also revokes its tokens. */
    if (router->find_token(router->services, task, secret, hash, caller) &&
        keys_have_tenant(router->keys, caller->tenant)) {
        return true;
    }
    return FAIL(&task->fault, FAULT_UNAUTHORIZED,
                "that is neither a key nor the token of a session that still exists");
}

static bool check_token_reach(const request *request, fault *fault) {
    const caller *caller = &request->caller;
    access_rule rule = request->route->access;
    if (rule == ACCESS_KEY) {
        return FAIL(fault, FAULT_FORBIDDEN, "this needs a key; a session's token is not enough");
    }
    char id[SESSION_ID_SIZE];
    if ((rule == ACCESS_SESSION || rule == ACCESS_IMPORT) &&
        (!url_decode(request->parameters[0], id, sizeof id) || strcmp(id, caller->session) != 0)) {
        return FAIL(fault, FAULT_NOT_FOUND, "a token reaches its own session alone");
    }
    if ((rule == ACCESS_UPLOAD || rule == ACCESS_IMPORT) && !caller->can_upload) {
        return FAIL(fault, FAULT_FORBIDDEN,
                    "this token may not upload; create its session with \"can_upload\":true");
    }
    return true;
}

bool access_check_caller(const router *router, request *request, task *task) {
    request->caller = (caller){.tenant = DEFAULT_TENANT};
    access_rule rule = request->route->access;
    if (router->keys == NULL || rule == ACCESS_OPEN || rule == ACCESS_PROBE) {
        return true;
    }
    return identify(router, request, task) &&
           (!caller_has_token(&request->caller) || check_token_reach(request, &task->fault));
}
