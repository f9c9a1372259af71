#include "routing/cors.h"

#include <strings.h>

/* The host and port of an http or https origin; else NULL. */
static const char *authority_of(const char *origin) {
    if (strncasecmp(origin, "http://", 7) == 0) {
        return origin + 7;
    }
    return strncasecmp(origin, "https://", 8) == 0 ? origin + 8 : NULL;
}

static bool is_host_on_any_port(const char *authority, const char *host) {
    size_t length = strlen(host);
    if (strncasecmp(authority, host, length) != 0) {
        return false;
    }
    const char *port = authority + length;
    return *port == '\0' || (*port == ':' && port[1 + strspn(port + 1, "0123456789")] == '\0');
}

static bool is_listed(const string_list *origins, const char *origin) {
    for (size_t i = 0; i < origins->count; i++) {
        if (strcmp(origins->items[i], "*") == 0 || strcasecmp(origins->items[i], origin) == 0) {
            return true;
        }
    }
    return false;
}

bool cors_allows(const router *router, const request *request) {
    const char *origin = request->headers[HEADER_ORIGIN];
    if (origin == NULL || is_listed(&router->cors_origins, origin)) {
        return true;
    }
    const char *authority = authority_of(origin);
    if (authority == NULL) {
        return false;
    }
    const char *own = request->headers[HEADER_HOST];
    if (own != NULL && strcasecmp(authority, own) == 0) {
        return true;
    }
    return router->cors_origins.count == 0 && (is_host_on_any_port(authority, "localhost") ||
                                               is_host_on_any_port(authority, "127.0.0.1"));
}

bool cors_is_preflight(const request *request) {
    return request->headers[HEADER_ORIGIN] != NULL &&
           request->headers[HEADER_ACCESS_CONTROL_REQUEST_METHOD] != NULL &&
           strcmp(request->method, "OPTIONS") == 0;
}

static bool is_printable_ascii(const char *text) {
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

void cors_answer_preflight(const request *request, response *response) {
    response->status = 204;
    response_add_header(response, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, DELETE");
    /* Frontends add tracing headers of their own, and a trusted page may send what it likes. */
    const char *wanted = request->headers[HEADER_ACCESS_CONTROL_REQUEST_HEADERS];
    if (wanted == NULL || *wanted == '\0' || !is_printable_ascii(wanted)) {
        wanted = "Authorization, Content-Encoding, Content-Type, If-Match, If-None-Match";
    }
    response_add_header(response, "Access-Control-Allow-Headers", wanted);
    response_add_header(response, "Access-Control-Max-Age", "7200");
}

void cors_add_headers(const router *router, const request *request, response *response) {
    /* Also without an Origin, or a cache would serve that answer to a page that needs these. */
    if (request_is_read(request)) {
        response_add_header(response, "Vary", "Origin");
    }
    const char *origin = request->headers[HEADER_ORIGIN];
    if (origin == NULL || *origin == '\0' || !is_printable_ascii(origin) ||
        !cors_allows(router, request)) {
        return;
    }
    response_add_header(response, "Access-Control-Allow-Origin", origin);
    response_add_header(response, "Access-Control-Expose-Headers",
                        "Content-Disposition, ETag, Location, Retry-After, X-Request-Id");
}
