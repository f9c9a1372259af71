#include "json/reader.h"

#include "base/buffer.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* Errors that point at a value */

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

/* Objects and their members */

static json_value child_of(const json_value *parent, cJSON *node, const char *name, size_t index) {
    return (json_value){parent->document, cJSON_IsNull(node) ? NULL : node, parent, name, index};
}

static cJSON *find_member(const json_value *object, const char *name) {
    return json_is_object(object) ? cJSON_GetObjectItemCaseSensitive(object->node, name) : NULL;
}

json_value json_root(json_document *document) {
    return (json_value){.document = document, .node = document->root};
}

json_value json_member(const json_value *object, const char *name) {
    return child_of(object, find_member(object, name), name, 0);
}

bool json_is_present(const json_value *value) {
    return value->node != NULL;
}

bool json_is_object(const json_value *value) {
    return cJSON_IsObject(value->node);
}

bool json_is_array(const json_value *value) {
    return cJSON_IsArray(value->node) || json_is_lazy_array(value->node);
}

bool json_is_text(const json_value *value, const char *text) {
    return cJSON_IsString(value->node) && strcmp(value->node->valuestring, text) == 0;
}

bool json_is_bool(const json_value *value) {
    return cJSON_IsBool(value->node);
}

bool json_has(const json_value *object, const char *name) {
    return json_is_present(JSON_AT(object, name));
}

bool json_mentions(const json_value *object, const char *name) {
    return find_member(object, name) != NULL;
}

static bool expect(const json_value *value, bool satisfied, const char *wanted) {
    if (!json_is_present(value)) {
        json_refuse(value, "is missing; give %s", wanted);
    } else if (!satisfied) {
        json_refuse(value, "must be %s", wanted);
    }
    return satisfied;
}

bool json_expect_object(const json_value *value, const char *const *names) {
    if (!expect(value, json_is_object(value), "an object")) {
        return false;
    }
    uint64_t seen = 0;
    for (cJSON *node = value->node->child; node != NULL; node = node->next) {
        json_value member = child_of(value, node, node->string, 0);
        int index = keywords_find(names, node->string);
        if (index >= 0 && (seen >> index & 1) != 0) {
            json_refuse(&member, "is given twice");
            return false;
        }
        if (index >= 0) {
            seen |= (uint64_t)1 << index;
        } else if (json_is_present(&member)) {
            json_refuse(&member, "is not known here; expected %s", keywords_join(names).text);
            return false;
        }
    }
    return true;
}

int json_choose_member(const json_value *object, const char *const *names) {
    if (!expect(object, json_is_object(object), "an object")) {
        return -1;
    }
    int chosen = -1;
    for (int i = 0; i == 0 || names[i] != NULL; i++) {
        if (!json_has(object, names[i])) {
            continue;
        }
        if (chosen >= 0) {
            json_refuse(JSON_AT(object, names[i]), "cannot go with %s; give one", names[chosen]);
            return -1;
        }
        chosen = i;
    }
    if (chosen < 0) {
        json_refuse(JSON_AT(object, names[0]), "is missing; give %s", keywords_join(names).text);
    }
    return chosen;
}

/* Numbers, booleans and strings */

double json_number(const json_value *value) {
    if (!expect(value, cJSON_IsNumber(value->node), "a number")) {
        return 0;
    }
    if (!isfinite(value->node->valuedouble)) {
        json_refuse(value, "is beyond the range of a double");
        return 0;
    }
    return value->node->valuedouble;
}

double json_number_in(const json_value *value, double low, double high) {
    double number = json_number(value);
    if (number >= low && number <= high) {
        return number;
    }
    if (isinf(high)) {
        json_refuse(value, "must be at least %g", low);
    } else {
        json_refuse(value, "must be from %g to %g", low, high);
    }
    return low;
}

double json_number_or(const json_value *value, double low, double high, double fallback) {
    return json_is_present(value) ? json_number_in(value, low, high) : fallback;
}

uint32_t json_index(const json_value *value) {
    double number = json_number(value);
    if (number < 0 || number >= SV_NONE || number != floor(number)) {
        json_refuse(value, "must be a whole number from 0 to %u", SV_NONE - 1);
        return 0;
    }
    return (uint32_t)number;
}

bool json_bool_or(const json_value *value, bool fallback) {
    if (!json_is_present(value) || !expect(value, cJSON_IsBool(value->node), "true or false")) {
        return fallback;
    }
    return cJSON_IsTrue(value->node);
}

const char *json_string(const json_value *value) {
    return expect(value, cJSON_IsString(value->node), "a string") ? value->node->valuestring : "";
}

int json_keyword(const json_value *value, const char *const *names) {
    if (!json_is_present(value)) {
        return 0;
    }
    int index = cJSON_IsString(value->node) ? keywords_find(names, value->node->valuestring) : -1;
    if (index < 0) {
        json_refuse(value, "must be %s", keywords_join(names).text);
        return 0;
    }
    return index;
}

/* Iteration */

json_iterator json_elements(const json_value *array) {
    json_iterator iterator = {.container = array};
    if (json_is_lazy_array(array->node)) {
        iterator.lazy = sv_json_iterate(json_lazy_array_text(array->node));
    } else if (expect(array, json_is_array(array), "an array")) {
        iterator.next = array->node->child;
    }
    return iterator;
}

json_iterator json_members(const json_value *object) {
    json_iterator iterator = {.container = object};
    if (json_is_present(object) && expect(object, json_is_object(object), "an object")) {
        iterator.next = object->node->child;
    }
    return iterator;
}

/* The array's node owns the element being read, so leaving a loop early leaks nothing. */
static cJSON *parse_next_element(json_iterator *iterator) {
    cJSON *array = iterator->container->node;
    cJSON_Delete(array->child);
    array->child = NULL;
    sv_span text;
    if (sv_json_next(&iterator->lazy, NULL, &text)) {
        array->child = json_document_parse(iterator->container->document, text);
    }
    return array->child;
}

static cJSON *take_next_node(json_iterator *iterator) {
    cJSON *node = iterator->next;
    while (cJSON_IsNull(node) && node->string != NULL) {
        node = node->next;
    }
    iterator->next = node != NULL ? node->next : NULL;
    return node;
}

bool json_next(json_iterator *iterator, json_value *child) {
    const json_value *container = iterator->container;
    if (json_failed(container)) {
        return false;
    }
    bool is_lazy = json_is_lazy_array(container->node);
    cJSON *node = is_lazy ? parse_next_element(iterator) : take_next_node(iterator);
    if (node == NULL) {
        return false;
    }
    *child = child_of(container, node, node->string, iterator->index++);
    return true;
}

size_t json_count(const json_value *array, size_t limit) {
    json_iterator iterator = json_elements(array);
    if (json_failed(array)) {
        return 0;
    }
    size_t count = 0;
    if (json_is_lazy_array(array->node)) {
        for (sv_span text; sv_json_next(&iterator.lazy, NULL, &text);) {
            count++;
        }
    } else {
        count = (size_t)cJSON_GetArraySize(array->node);
    }
    if (count > limit) {
        fault_set(array->document->fault, FAULT_TOO_LARGE,
                  "%s has %zu elements, and the limit is %zu",
                  array->name != NULL ? array->name : "an array", count, limit);
        json_blame(array);
        return 0;
    }
    return count;
}
