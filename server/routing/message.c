#include "routing/message.h"

#include <strings.h>

static const char *const HEADER_NAMES[HEADER_COUNT] = {
    [HEADER_ACCEPT] = "Accept",
    [HEADER_ACCEPT_ENCODING] = "Accept-Encoding",
    [HEADER_ACCESS_CONTROL_REQUEST_HEADERS] = "Access-Control-Request-Headers",
    [HEADER_ACCESS_CONTROL_REQUEST_METHOD] = "Access-Control-Request-Method",
    [HEADER_AUTHORIZATION] = "Authorization",
    [HEADER_CONTENT_ENCODING] = "Content-Encoding",
    [HEADER_CONTENT_TYPE] = "Content-Type",
    [HEADER_HOST] = "Host",
    [HEADER_IF_MATCH] = "If-Match",
    [HEADER_IF_NONE_MATCH] = "If-None-Match",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_X_REQUEST_ID] = "X-Request-Id",
};

void request_add_header(request *request, const char *name, const char *value) {
    for (size_t i = 0; i < HEADER_COUNT; i++) {
        if (strcasecmp(name, HEADER_NAMES[i]) == 0) {
            request->headers[i] = value;
            return;
        }
    }
}

bool request_is_read(const request *request) {
    return strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
}

void response_add_header(response *response, const char *name, const char *value) {
    size_t start = response->header_values.size;
    buffer_append(&response->header_values, value, strlen(value) + 1);
    if (response->header_count == MAX_RESPONSE_HEADERS) {
        response->header_values.failed = true;
    }
    if (!response->header_values.failed) {
        response->headers[response->header_count++] = (response_header){name, start};
    }
}

void response_free(response *response) {
    buffer_free(&response->body);
    buffer_free(&response->header_values);
    buffer_free(&response->cause);
    *response = (struct response){0};
}
