/* Members, strings and bulk arrays of an uploaded JSON file, read in place. A value is a span of
 * the source's validated text; an absent one has a NULL start. */
#ifndef SELVAGE_JSON_VALUE_H
#define SELVAGE_JSON_VALUE_H

#include "formats/read/builder.h"
#include "formats/text/source.h"

/* Validates the source's text, after making it UTF-8. NaN and Infinity count as values.
 * SV_INVALID_MESH when it is broken. */
sv_status sv_json_open(sv_source *source, sv_span *root);

static inline bool json_is_array(sv_span value) {
    return value.start != NULL && *value.start == '[';
}

static inline bool json_is_object(sv_span value) {
    return value.start != NULL && *value.start == '{';
}

static inline bool json_is_string(sv_span value) {
    return value.start != NULL && *value.start == '"';
}

/* The first element or member's value; absent when there is none. */
sv_span sv_json_first(sv_span container);

/* Unescapes as much of a string as fits `capacity` in whole characters, and returns its size. */
size_t sv_json_unescape(sv_span string, char *text, size_t capacity);

/* Finds the members called `names` (each under 64 bytes) in one pass. Letter case counts only
 * between members that differ in nothing else. All are absent when `object` is none, and so is
 * one that is null. */
void sv_json_find(sv_span object, const char *const *names, size_t count, sv_span *values);

/* False unless `value` is a whole number from 0 to below SV_NONE. */
bool sv_json_index(sv_span value, uint32_t *index);

/* Walks an array, or a typed array as JSON.stringify writes it: {"0":…,"1":…}. */
typedef struct sv_json_list {
    const sv_source *source;
    const char *name; /* of the member, for errors */
    sv_json_iterator iterator;
    const char *invalid_start; /* the current position's first non-finite number, or NULL */
    size_t count;              /* of the items so far */
    sv_status status;          /* check it after the last item */
} sv_json_list;

sv_json_list sv_json_list_of(const sv_source *source, const char *name, sv_span value);

/* False after the last item, or with `status` set and the error filled. */
bool sv_json_list_next(sv_json_list *list, sv_span *item);

/* Takes one vector; a pair has z = 0. */
typedef sv_status sv_json_vector_taker(void *context, const double vector[3]);

/* Their context is an sv_builder. */
sv_json_vector_taker sv_json_take_vertex;
sv_json_vector_taker sv_json_take_uv;

/* Reads a list of UVs (`width` 2) or positions (3): flat, or each a list or an {x,y,z} object. UVs
 * must be finite; a position that is not is given as a placeholder of invalid_vertices.h. */
sv_status sv_json_read_vectors(const sv_source *source, const char *name, sv_span value,
                               unsigned width, sv_json_vector_taker *take, void *context);

#endif
