/* What the module and src/local/module.ts call of each other. The module is the daemon's handlers,
 * with one session and its meshes in memory in place of server/state. Texts are terminated UTF-8,
 * and stay the caller's. */
#ifndef WASM_MODULE_H
#define WASM_MODULE_H

#include <selvage/text.h>

#define EXPORTED(name) __attribute__((export_name(#name))) name
#define IMPORTED(name) __attribute__((import_module("host"), import_name(#name))) name

/* Runs a route of requests.c, and returns the HTTP status. `name` is the path's, percent-encoded,
 * and `target` gives the query. Edits stay until they are accepted or discarded. */
unsigned EXPORTED(run_request)(const char *pattern, const char *name, const char *target,
                               const char *body);

/* The JSON of the last request's answer or problem. It is empty when memory ran out. */
const char *EXPORTED(answer_bytes)(void);
size_t EXPORTED(answer_size)(void);

void EXPORTED(accept_edits)(double revision);
void EXPORTED(discard_edits)(void);

/* The arrays of a mesh, in doubles or 32-bit words. */
typedef enum mesh_array {
    ARRAY_VERTICES,
    ARRAY_UVS,
    ARRAY_TRIANGLES,
    ARRAY_UV_TRIANGLES,
    ARRAY_EDGES,   /* v1, v2, triangle */
    ARRAY_LOOPS,   /* edge count, closed */
    ARRAY_CORNERS, /* these two only with marks */
    ARRAY_NOTCHES,
    ARRAY_COUNT,
} mesh_array;

/* Room for the caller to fill with an array of the next mesh, or NULL when memory runs out. */
void *EXPORTED(stage_array)(mesh_array array, size_t bytes);

/* Makes a mesh of the staged arrays; an empty one need not be staged. `record` is the daemon's
 * JSON. Returns a status, and leaves a problem, as run_request does. */
unsigned EXPORTED(add_mesh)(const char *record);

/* Frees what a mesh that failed has left staged. */
void EXPORTED(clear_staged_arrays)(void);

void EXPORTED(remove_mesh)(const char *id);

/* JavaScript's conversions are exact, and many times quicker than printf's here. */
size_t IMPORTED(format_number)(double value, char text[SV_DOUBLE_TEXT_SIZE]);

#endif
