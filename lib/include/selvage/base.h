/* What every part of the library shares: the version, statuses and errors.
 *
 * The library keeps no global state. A function that takes a const object may run on any number
 * of threads at once. Pointers are never NULL unless a function says that they may be. */
#ifndef SELVAGE_BASE_H
#define SELVAGE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SV_VERSION "0.1.0"

#ifdef __cplusplus
#define SV_API extern "C" __attribute__((visibility("default")))
#else
#define SV_API extern __attribute__((visibility("default")))
#endif

/* Stands for "no vertex, edge or triangle". */
#define SV_NONE UINT32_MAX

typedef enum sv_status {
    SV_OK = 0,
    SV_OUT_OF_MEMORY,
    SV_INVALID_ARGUMENT,
    SV_INVALID_MESH,
    SV_UNKNOWN_FORMAT,
    SV_TOO_LARGE,
    SV_NOT_CONTIGUOUS,
    SV_MALFORMED_JSON,
    SV_WRITE_FAILED,
    SV_OVERLAPPING_SEAMS,
    SV_CANNOT_SEW,
    SV_CANCELLED, /* by the callback of a job; see <selvage/job.h> */
    SV_INVALID_PATTERN,
    SV_UNIT_NEEDED,
    SV_NO_CORRESPONDENCE,
} sv_status;

/* Why a call failed. Every `sv_error *` parameter may be NULL, and is written only on failure.
 * A call that fails leaves nothing to free. */
typedef struct sv_error {
    sv_status status;
    char message[400]; /* UTF-8; names the cause and, where there is one, the fix */
    int64_t line;      /* 1-based line of a text file, or -1 */
    int64_t offset;    /* byte offset in a file, or -1 */
} sv_error;

/* The version of the library that is linked, as in SV_VERSION. */
SV_API const char *sv_version(void);

#endif
