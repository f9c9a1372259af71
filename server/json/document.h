/* A request's JSON, checked strictly and parsed with cJSON. Private to json/, apart from the
 * document's life.
 *
 * cJSON spends 80 bytes on a value, so a large document's arrays stay text ("unread"), and are
 * parsed one element at a time. */
#ifndef SERVER_JSON_DOCUMENT_H
#define SERVER_JSON_DOCUMENT_H

#include "base/fault.h"
#include "json/arena.h"

#include <selvage/text.h>

#define MAX_JSON_DEPTH 64

typedef struct json_document {
    struct cJSON *root;
    bool root_is_in_arena;
    sv_span text;
    char *own_text; /* what `text` points into, when the body had to be copied */
    fault *fault;
} json_document;

/* `body`, `arena` and `fault` must outlive the document. Close it even after a failure. */
bool json_document_open(json_document *document, sv_span body, json_arena *arena, fault *fault);

/* Also takes a zeroed document. */
void json_document_close(json_document *document);

/* Parses one value of the document's text. NULL, with the fault set, on failure. */
struct cJSON *json_document_parse(json_document *document, sv_span value);

/* The text of an unread array, whose node has the type cJSON_Raw. */
sv_span json_document_unread(const json_document *document, const struct cJSON *node);

#endif
