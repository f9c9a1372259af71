/* Filling an sv_error. Inline, so that libselvage-io needs no private symbol of libselvage. */
#ifndef SELVAGE_FAIL_H
#define SELVAGE_FAIL_H

#include <selvage/base.h>

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 3, 4))) static inline void
sv_describe_error(sv_error *error, sv_status status, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    error->status = status;
    error->line = -1;
    error->offset = -1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

/* Fills `error` and yields `status`. A macro, so that static analysis sees the status. */
#define SV_FAIL(error, status, ...) (sv_describe_error((error), (status), __VA_ARGS__), (status))

static inline sv_status sv_fail_out_of_memory(sv_error *error) {
    return SV_FAIL(error, SV_OUT_OF_MEMORY, "out of memory");
}

#endif
