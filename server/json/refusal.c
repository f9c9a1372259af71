/* Failures that point at a value. */
#include "json/reader.h"

#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

static void append_pointer(const json_value *value, buffer *pointer) {
    if (value->parent == NULL) {
        return;
    }
    append_pointer(value->parent, pointer);
    if (value->name == NULL) {
        char step[24];
        snprintf(step, sizeof step, "/%zu", value->index);
        buffer_append_text(pointer, step);
        return;
    }
    buffer_append_text(pointer, "/");
    for (const char *at = value->name; *at != '\0'; at++) {
        if (*at == '~' || *at == '/') {
            buffer_append_text(pointer, *at == '~' ? "~0" : "~1");
        } else {
            buffer_append(pointer, at, 1);
        }
    }
}

bool json_failed(const json_value *value) {
    return value->document->fault->code != FAULT_NONE;
}

void json_blame(const json_value *value) {
    fault *fault = value->document->fault;
    if (fault->has_pointer) {
        return;
    }
    buffer pointer = {0};
    append_pointer(value, &pointer);
    buffer_append(&pointer, "", 1);
    snprintf(fault->pointer, sizeof fault->pointer, "%s", pointer.failed ? "" : pointer.bytes);
    fault->has_pointer = true;
    buffer_free(&pointer);
}

void json_refuse(const json_value *value, const char *format, ...) {
    if (json_failed(value)) {
        return;
    }
    char message[500];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    fault *fault = value->document->fault;
    fault_set(fault, FAULT_INVALID_FIELD, "%s", message);
    json_blame(value);
    const char *subject = value->parent != NULL ? fault->pointer : "the body";
    snprintf(fault->detail, sizeof fault->detail, "%.250s %s", subject, message);
}

bool json_accept(const json_value *value, sv_status status, const sv_error *error) {
    if (status != SV_OK && !json_failed(value)) {
        fault_set_from_library(value->document->fault, error);
        json_blame(value);
    }
    return !json_failed(value);
}
