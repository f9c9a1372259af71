/* Typed reading of a request's JSON. The first error is kept in the document's fault, with its JSON
 * Pointer, and a reader that fails returns a harmless value: read every field, then check once.
 * A null member is an absent one. A reader without a fallback refuses an absent value. */
#ifndef SERVER_JSON_READER_H
#define SERVER_JSON_READER_H

#include "base/keywords.h"
#include "json/document.h"

/* A place in the document. It refers to its parent, which must outlive it. */
typedef struct json_value {
    json_document *document;
    struct cJSON *node; /* NULL when absent */
    const struct json_value *parent;
    const char *name; /* NULL in an array, where `index` counts */
    size_t index;
} json_value;

json_value json_root(json_document *document);

/* Absent also when `object` is no object. */
json_value json_member(const json_value *object, const char *name);

/* A member, for handing to a reader. It lasts to the end of the enclosing block. */
#define JSON_AT(object, name) ((const json_value[]){json_member((object), (name))})

bool json_failed(const json_value *value);
bool json_is_present(const json_value *value);
bool json_is_object(const json_value *value);
bool json_is_array(const json_value *value);
bool json_is_text(const json_value *value, const char *text);
bool json_is_bool(const json_value *value);
bool json_has(const json_value *object, const char *name);

/* Whether the object has the member, even if its value is null. */
bool json_mentions(const json_value *object, const char *name);

/* Fails with FAULT_INVALID_FIELD. The detail is the value's pointer, then the message. */
__attribute__((format(printf, 2, 3))) void json_refuse(const json_value *value, const char *format,
                                                       ...);

/* Sets the JSON Pointer of the fault that was just raised to this value's. */
void json_blame(const json_value *value);

/* True for SV_OK; else fails with the library's error, pointed at this value. */
bool json_accept(const json_value *value, sv_status status, const sv_error *error);

/* Refuses anything but an object whose members are among `names`, each at most once. */
bool json_expect_object(const json_value *value, const char *const *names);

/* The index of the one member of `names` that the object has; else -1, having failed. */
int json_choose_member(const json_value *object, const char *const *names);

double json_number(const json_value *value);
double json_number_in(const json_value *value, double low, double high);
double json_number_or(const json_value *value, double low, double high, double fallback);

/* A whole number below SV_NONE. */
uint32_t json_index(const json_value *value);

bool json_bool_or(const json_value *value, bool fallback);

/* Never NULL. It lasts as long as the value. */
const char *json_string(const json_value *value);

/* The index of a string in `names`; the first when absent. */
int json_keyword(const json_value *value, const char *const *names);

/* Walks an array's elements, or an object's members. */
typedef struct json_iterator {
    const json_value *container;
    struct cJSON *next;
    sv_json_iterator lazy; /* used in place of `next` for a lazy array */
    size_t index;
} json_iterator;

json_iterator json_elements(const json_value *array);

/* For an object whose member names are data. An absent one has none; null members are skipped. */
json_iterator json_members(const json_value *object);

/* False at the end, and after any failure. `child` lasts until the next step. */
bool json_next(json_iterator *iterator, json_value *child);

/* Counts an array's elements. If they exceed `limit`, fails with FAULT_TOO_LARGE and returns 0. */
size_t json_count(const json_value *array, size_t limit);

#endif
