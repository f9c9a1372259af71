#include "routing/problem.h"

#include "base/json_writer.h"

#include <stdio.h>

typedef struct problem_type {
    unsigned status;
    const char *code;
    const char *title;
} problem_type;

static const problem_type PROBLEM_TYPES[] = {
    [FAULT_MALFORMED_JSON] = {400, "malformed_json", "The body is not valid JSON"},
    [FAULT_MALFORMED_REQUEST] = {400, "malformed_request", "The request is malformed"},
    [FAULT_UNAUTHORIZED] = {401, "unauthorized", "A key or token is needed"},
    [FAULT_FORBIDDEN] = {403, "forbidden", "This is not allowed"},
    [FAULT_NOT_FOUND] = {404, "not_found", "Not found"},
    [FAULT_METHOD_NOT_ALLOWED] = {405, "method_not_allowed", "The method is not allowed"},
    [FAULT_IN_USE] = {409, "in_use", "It is still in use"},
    [FAULT_OVERLAPPING_SEAMS] = {409, "overlapping_seams", "Seams overlap"},
    [FAULT_NOTHING_TO_UNDO] = {409, "nothing_to_undo", "There is nothing to undo"},
    [FAULT_NOTHING_TO_REDO] = {409, "nothing_to_redo", "There is nothing to redo"},
    [FAULT_REVISION_MISMATCH] = {412, "revision_mismatch", "A precondition failed"},
    [FAULT_TOO_LARGE] = {413, "too_large", "A limit was exceeded"},
    [FAULT_UNKNOWN_FORMAT] = {415, "unknown_format", "The file's format cannot be read"},
    [FAULT_INVALID_FIELD] = {422, "invalid_field", "A value is not valid"},
    [FAULT_INVALID_MESH] = {422, "invalid_mesh", "The mesh is not valid"},
    [FAULT_INVALID_PATTERN] = {422, "invalid_pattern", "The pattern is not valid"},
    [FAULT_NOT_CONTIGUOUS] = {422, "not_contiguous", "The edges form no single run"},
    [FAULT_CANNOT_SEW] = {422, "cannot_sew", "This cannot be sewn"},
    [FAULT_DRAPE_TIMEOUT] = {422, "drape_timeout", "The drape took too long"},
    [FAULT_INTERNAL] = {500, "internal_error", "The server failed"},
    [FAULT_STORE_DAMAGED] = {500, "store_damaged", "Something stored is damaged"},
    [FAULT_BUSY] = {503, "busy", "The server is busy"},
    [FAULT_STORE_UNAVAILABLE] = {503, "store_unavailable", "The store cannot be reached"},
    [FAULT_STORE_NEWER] = {503, "store_newer", "A newer version stored this"},
    [FAULT_STORE_FULL] = {507, "store_full", "The store is full"},
};

static const problem_type *type_of(fault_code code) {
    bool listed = code != FAULT_NONE && code < sizeof PROBLEM_TYPES / sizeof *PROBLEM_TYPES;
    return &PROBLEM_TYPES[listed ? code : FAULT_INTERNAL];
}

void problem_render(const fault *fault, response *response) {
    const problem_type *type = type_of(fault->code);
    response_free(response);
    response->status = type->status;
    response->content_type = "application/problem+json";
    response->problem_code = type->code;
    /* A refusal's detail is kept out of the log, since it may quote a query or a body. */
    if (type->status >= 500) {
        buffer_append(&response->cause, fault->detail, strlen(fault->detail) + 1);
    }
    if (type->status == 503) {
        response_add_header(response, "Retry-After", "1");
    } else if (type->status == 401) {
        response_add_header(response, "WWW-Authenticate", "Bearer");
    }

    char urn[64];
    snprintf(urn, sizeof urn, "urn:selvage:problem:%s", type->code);
    buffer *out = &response->body;
    json_begin_object(out, NULL);
    json_write_string(out, "type", urn);
    json_write_string(out, "title", type->title);
    json_write_integer(out, "status", type->status);
    json_write_string(out, "code", type->code);
    json_write_string(out, "detail", fault->detail);
    if (fault->has_pointer) {
        json_write_string(out, "pointer", fault->pointer);
    }
    if (fault->line >= 0) {
        json_write_integer(out, "line", fault->line);
    }
    if (fault->offset >= 0) {
        json_write_integer(out, "offset", fault->offset);
    }
    json_end_object(out);
    buffer_append_text(out, "\n");
    if (out->failed) {
        buffer_free(out);
    }
}
