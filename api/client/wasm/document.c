/* server/json/document.h on the library's scanner alone. The bodies are the page's own, so each is
 * parsed whole and no array is lazy. */
#include "json/document.h"

#include "formats/json/json_value.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

int cJSON_GetArraySize(const cJSON *array) {
    int count = 0;
    for (const cJSON *node = array != NULL ? array->child : NULL; node != NULL; node = node->next) {
        count++;
    }
    return count;
}

cJSON *cJSON_GetObjectItemCaseSensitive(const cJSON *object, const char *name) {
    cJSON *node = object != NULL ? object->child : NULL;
    while (node != NULL && strcmp(node->string, name) != 0) {
        node = node->next;
    }
    return node;
}

void cJSON_Delete(cJSON *node) {
    while (node != NULL) {
        cJSON *next = node->next;
        cJSON_Delete(node->child);
        free(node->string);
        free(node->valuestring);
        free(node);
        node = next;
    }
}

/* As in the daemon, U+0000 becomes U+0001, which no field accepts. */
static char *copy_string(sv_span quoted) {
    char *text = malloc(quoted.size);
    if (text == NULL) {
        return NULL;
    }
    size_t size = sv_json_unescape(quoted, text, quoted.size - 1);
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\0') {
            text[i] = '\1';
        }
    }
    text[size] = '\0';
    return text;
}

static bool parse_children(json_document *document, cJSON *parent, sv_span container) {
    sv_json_iterator children = sv_json_iterate(container);
    cJSON **link = &parent->child;
    for (sv_span name, value; sv_json_next(&children, &name, &value);) {
        cJSON *child = json_document_parse(document, value);
        if (child == NULL) {
            return false;
        }
        *link = child;
        link = &child->next;
        child->string = children.in_object ? copy_string(name) : NULL;
        if (children.in_object && child->string == NULL) {
            return false;
        }
    }
    return true;
}

/* False when memory runs out. */
static bool fill_node(json_document *document, cJSON *node, sv_span value) {
    switch (*value.start) {
    case '{':
    case '[':
        node->type = json_is_object(value) ? NODE_OBJECT : NODE_ARRAY;
        return parse_children(document, node, value);
    case '"':
        node->type = NODE_STRING;
        node->valuestring = copy_string(value);
        return node->valuestring != NULL;
    case 't':
        node->type = NODE_TRUE;
        return true;
    case 'f':
        node->type = NODE_FALSE;
        return true;
    case 'n':
        node->type = NODE_NULL;
        return true;
    default:
        node->type = NODE_NUMBER;
        sv_double_from_text(value, &node->valuedouble);
        return true;
    }
}

cJSON *json_document_parse(json_document *document, sv_span value) {
    cJSON *node = calloc(1, sizeof *node);
    if (node == NULL || !fill_node(document, node, value)) {
        cJSON_Delete(node);
        fail_out_of_memory(document->fault);
        return NULL;
    }
    return node;
}

bool json_is_lazy_array(const cJSON *node) {
    (void)node;
    return false;
}

sv_span json_lazy_array_text(const cJSON *node) {
    (void)node;
    return (sv_span){0};
}

bool json_document_open(json_document *document, sv_span body, fault *fault) {
    *document = (json_document){.fault = fault};
    sv_span text;
    sv_error error;
    sv_status status = sv_json_validate(body, MAX_JSON_DEPTH, &text, &error);
    if (library_succeeded(fault, status, &error)) {
        document->root = json_document_parse(document, text);
    }
    return document->root != NULL;
}

void json_document_close(json_document *document) {
    cJSON_Delete(document->root);
    *document = (json_document){0};
}
