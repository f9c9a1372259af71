#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>

void fault_set(fault *fault, fault_code code, const char *format, ...) {
    if (fault->code != FAULT_NONE) {
        return;
    }
    fault->code = code;
    fault->line = -1;
    fault->offset = -1;
    fault->has_pointer = false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->detail, sizeof fault->detail, format, arguments);
    va_end(arguments);
}

static fault_code code_of_status(sv_status status) {
    switch (status) {
    /* The daemon's sinks write to memory. */
    case SV_WRITE_FAILED:
    case SV_OUT_OF_MEMORY:
    case SV_CANCELLED:
        return FAULT_BUSY;
    case SV_INVALID_ARGUMENT:
    case SV_UNIT_NEEDED:
    case SV_NO_CORRESPONDENCE:
        return FAULT_INVALID_FIELD;
    case SV_INVALID_MESH:
        return FAULT_INVALID_MESH;
    case SV_INVALID_PATTERN:
        return FAULT_INVALID_PATTERN;
    case SV_UNKNOWN_FORMAT:
        return FAULT_UNKNOWN_FORMAT;
    case SV_TOO_LARGE:
        return FAULT_TOO_LARGE;
    case SV_NOT_CONTIGUOUS:
        return FAULT_NOT_CONTIGUOUS;
    case SV_MALFORMED_JSON:
        return FAULT_MALFORMED_JSON;
    case SV_OVERLAPPING_SEAMS:
        return FAULT_OVERLAPPING_SEAMS;
    case SV_CANNOT_SEW:
        return FAULT_CANNOT_SEW;
    case SV_OK:
        break;
    }
    return FAULT_INTERNAL;
}

void fault_set_from_library(fault *fault, const sv_error *error) {
    if (fault->code != FAULT_NONE) {
        return;
    }
    fault_set(fault, code_of_status(error->status), "%s", error->message);
    fault->line = error->line;
    fault->offset = error->offset;
}
