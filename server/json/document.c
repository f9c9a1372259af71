#include "json/document.h"

#include <cjson/cJSON.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WHOLE_PARSE_BYTES = 16 << 10,
    /* The largest saved session that the limits allow has about 60,000. */
    MAX_OBJECT_MEMBERS = 200000,
};

/* The node comes first, so cJSON_Delete frees the whole struct. Its type is cJSON_Raw, which
 * cJSON's parser never produces. */
typedef struct lazy_array {
    cJSON node;
    sv_span text;
} lazy_array;

typedef struct parser {
    fault *fault;
    size_t members;
} parser;

static cJSON *create_lazy_array(sv_span text) {
    lazy_array *array = malloc(sizeof *array);
    if (array == NULL) {
        return NULL;
    }
    *array = (lazy_array){.node.type = cJSON_Raw, .text = text};
    return &array->node;
}

bool json_is_lazy_array(const cJSON *node) {
    return cJSON_IsRaw(node);
}

sv_span json_lazy_array_text(const cJSON *node) {
    return ((const lazy_array *)node)->text;
}

static cJSON *parse_in_pieces(parser *parser, sv_span value);

static bool add_member(parser *parser, cJSON *object, sv_span name_text, sv_span value_text) {
    if (++parser->members > MAX_OBJECT_MEMBERS) {
        return FAIL(parser->fault, FAULT_TOO_LARGE, "the body's objects have more than %d members",
                    MAX_OBJECT_MEMBERS);
    }
    cJSON *name = cJSON_ParseWithLength(name_text.start, name_text.size);
    cJSON *value = name != NULL ? parse_in_pieces(parser, value_text) : NULL;
    bool added = value != NULL && cJSON_AddItemToObject(object, name->valuestring, value);
    if (!added) {
        cJSON_Delete(value);
    }
    cJSON_Delete(name);
    return added;
}

static cJSON *parse_object(parser *parser, sv_span text) {
    cJSON *object = cJSON_CreateObject();
    sv_json_iterator members = sv_json_iterate(text);
    sv_span name;
    sv_span value;
    while (object != NULL && sv_json_next(&members, &name, &value)) {
        if (!add_member(parser, object, name, value)) {
            cJSON_Delete(object);
            return NULL;
        }
    }
    return object;
}

static cJSON *parse_in_pieces(parser *parser, sv_span value) {
    if (*value.start == '{') {
        return parse_object(parser, value);
    }
    if (*value.start == '[') {
        return create_lazy_array(value);
    }
    double number = 0;
    if (sv_double_from_text(value, &number) > 0) {
        return cJSON_CreateNumber(number);
    }
    return cJSON_ParseWithLength(value.start, value.size);
}

cJSON *json_document_parse(json_document *document, sv_span value) {
    cJSON *node = NULL;
    if (value.size <= MAX_WHOLE_PARSE_BYTES && (*value.start == '{' || *value.start == '[')) {
        node = cJSON_ParseWithLength(value.start, value.size);
    }
    /* This also covers a number of 64 characters or more, which is valid but which cJSON refuses.
     */
    if (node == NULL) {
        parser parser = {document->fault, 0};
        node = parse_in_pieces(&parser, value);
    }
    if (node == NULL) {
        fail_out_of_memory(document->fault);
    }
    return node;
}

/* cJSON truncates a string at \u0000, so that escape becomes \u0001 in a copy of the text. No
 * field accepts either character, so the request is refused, with a pointer to the field. */
static bool replace_nul_escapes(json_document *document, sv_span *text) {
    static const char ESCAPE[] = "\\u0000";
    const size_t length = sizeof ESCAPE - 1;
    if (memmem(text->start, text->size, ESCAPE, length) == NULL) {
        return true;
    }
    char *copy = malloc(text->size);
    if (copy == NULL) {
        return fail_out_of_memory(document->fault);
    }
    memcpy(copy, text->start, text->size);
    for (size_t i = 0; i + length <= text->size; i += copy[i] == '\\' ? 2 : 1) {
        if (memcmp(copy + i, ESCAPE, length) == 0) {
            copy[i + length - 1] = '1';
        }
    }
    document->body_copy = copy;
    text->start = copy;
    return true;
}

/* The linker's wrapping of malloc does not reach into cJSON's shared library. These hooks bring
 * its allocations under the memory budget. */
static void set_allocation_hooks(void) {
    cJSON_InitHooks(&(cJSON_Hooks){malloc, free});
}

bool json_document_open(json_document *document, sv_span body, fault *fault) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_allocation_hooks);
    *document = (json_document){.fault = fault};
    if (body.size == 0) {
        return FAIL(fault, FAULT_MALFORMED_JSON, "the body is empty; send a JSON object");
    }
    if (body.size >= 3 && memcmp(body.start, "\xEF\xBB\xBF", 3) == 0) {
        body = (sv_span){body.start + 3, body.size - 3};
    }
    sv_span text;
    sv_error error;
    sv_status status = sv_json_validate(body, MAX_JSON_DEPTH, &text, &error);
    if (!library_succeeded(fault, status, &error) || !replace_nul_escapes(document, &text)) {
        return false;
    }
    document->root = json_document_parse(document, text);
    return document->root != NULL;
}

void json_document_close(json_document *document) {
    cJSON_Delete(document->root);
    free(document->body_copy);
    *document = (json_document){0};
}
