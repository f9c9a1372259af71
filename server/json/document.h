/* A request's JSON, validated strictly and then parsed with cJSON. Code outside json/ only opens
 * and closes a document, and reads it through json/reader.h.
 *
 * A small value is parsed whole. But a cJSON node takes 80 bytes, so the tree of a large array
 * would be up to 40 times the size of its text. In a large value, arrays are therefore lazy: they
 * stay text, and the reader parses one element at a time. */
#ifndef SERVER_JSON_DOCUMENT_H
#define SERVER_JSON_DOCUMENT_H

#include "base/fault.h"

#include <selvage/text.h>

#define MAX_JSON_DEPTH 64

typedef struct json_document {
    struct cJSON *root;
    char *body_copy; /* NULL unless the body had to be edited; lazy arrays then point into it */
    fault *fault;
} json_document;

/* `body` and `fault` must outlive the document. Close it even after a failure. */
bool json_document_open(json_document *document, sv_span body, fault *fault);

/* Also accepts a zeroed document. */
void json_document_close(json_document *document);

/* Parses one value of the document's text. Returns NULL, with the fault set, on failure. */
struct cJSON *json_document_parse(json_document *document, sv_span value);

/* Whether the node, which may be NULL, is a lazy array. */
bool json_is_lazy_array(const struct cJSON *node);

sv_span json_lazy_array_text(const struct cJSON *node);

#endif
