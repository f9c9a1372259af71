/* Why a request failed. Every layer reports through a fault, and routing/problem.c renders it. */
#ifndef SERVER_FAULT_H
#define SERVER_FAULT_H

#include <selvage/base.h>

typedef enum fault_code {
    FAULT_NONE,
    FAULT_MALFORMED_JSON,
    FAULT_MALFORMED_REQUEST,
    FAULT_UNAUTHORIZED,
    FAULT_FORBIDDEN,
    FAULT_NOT_FOUND,
    FAULT_METHOD_NOT_ALLOWED,
    FAULT_IN_USE,
    FAULT_OVERLAPPING_SEAMS,
    FAULT_NOTHING_TO_UNDO,
    FAULT_NOTHING_TO_REDO,
    FAULT_REVISION_MISMATCH,
    FAULT_TOO_LARGE,
    FAULT_UNKNOWN_FORMAT,
    FAULT_INVALID_FIELD,
    FAULT_INVALID_MESH,
    FAULT_INVALID_PATTERN,
    FAULT_NOT_CONTIGUOUS,
    FAULT_CANNOT_SEW,
    FAULT_DRAPE_TIMEOUT,
    FAULT_INTERNAL,
    FAULT_STORE_DAMAGED,
    FAULT_BUSY,
    FAULT_STORE_UNAVAILABLE,
    FAULT_STORE_NEWER, /* a newer version wrote it; it is intact, and must be left as it is */
    FAULT_STORE_FULL,

    /* These reach no client. They make the request run again from its start. */
    FAULT_NEEDS_SHORT_PACE,
    FAULT_NEEDS_LONG_PACE,
    FAULT_STALE, /* another daemon changed the session first */
} fault_code;

/* Only `code` needs to be set, to FAULT_NONE, before use. The first failure is the one kept. */
typedef struct fault {
    fault_code code;
    int64_t line;   /* in an uploaded file, or -1 */
    int64_t offset; /* likewise */
    bool has_pointer;
    char pointer[512]; /* a JSON Pointer to the field at fault */
    char detail[768];  /* names the cause and the fix */
} fault;

__attribute__((format(printf, 3, 4))) void fault_set(fault *fault, fault_code code,
                                                     const char *format, ...);

/* Takes over the library's status, message and position. */
void fault_set_from_library(fault *fault, const sv_error *error);

/* fault_set as an expression that is false, for `return FAIL(...)`. */
#define FAIL(fault, ...) (fault_set((fault), __VA_ARGS__), (bool)false)

/* Clears the fault if it has that code, and says whether it had. */
static inline bool fault_dismiss(fault *fault, fault_code code) {
    if (fault->code != code) {
        return false;
    }
    fault->code = FAULT_NONE;
    return true;
}

static inline bool fail_out_of_memory(fault *fault) {
    return FAIL(fault, FAULT_BUSY, "the server is out of memory; try again shortly");
}

/* True for SV_OK; else sets the fault from `error`. */
static inline bool library_succeeded(fault *fault, sv_status status, const sv_error *error) {
    if (status != SV_OK) {
        fault_set_from_library(fault, error);
        return false;
    }
    return true;
}

#endif
