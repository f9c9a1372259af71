#include "formats/json/json_value.h"

#include "formats/read/invalid_vertices.h"
#include "formats/text/encoding.h"
#include "formats/text/json_scan.h"
#include "formats/text/scanner.h"

#include <math.h>

enum {
    MAX_DEPTH = 64,
    MAX_MEMBER_NAME = 64,
};

sv_status sv_json_open(sv_source *source, sv_span *root) {
    if (sv_json_validate(source->text, MAX_DEPTH, root, NULL) == SV_OK) {
        return SV_OK;
    }
    sv_status status = sv_source_require_utf8(source);
    sv_error fault;
    if (status != SV_OK ||
        sv_json_validate_with_nan(source->text, MAX_DEPTH, root, &fault) == SV_OK) {
        return status;
    }
    return SV_FAIL_AT(source, source->text.start + fault.offset, "%s", fault.message);
}

sv_span sv_json_first(sv_span container) {
    sv_json_iterator iterator = sv_json_iterate(container);
    sv_span first = {NULL, 0};
    sv_json_next(&iterator, NULL, &first);
    return first;
}

size_t sv_json_unescape(sv_span string, char *text, size_t capacity) {
    const char *end = span_end(string) - 1;
    size_t size = 0;
    for (const char *at = string.start + 1; at < end;) {
        char escaped[SV_UTF8_MAX_SIZE];
        sv_span piece = span_between(at, end);
        if (*at == '\\') {
            uint32_t character = 0;
            at += sv_json_read_escape(piece, &character);
            piece = (sv_span){escaped, sv_utf8_encode(character, escaped)};
        } else {
            piece.size = sv_utf8_character_size(piece);
            at += piece.size;
        }
        if (piece.size > capacity - size) {
            break;
        }
        memcpy(text + size, piece.start, piece.size);
        size += piece.size;
    }
    return size;
}

static bool is_same_but_for_case(sv_span name, const char *wanted) {
    for (size_t i = 0; i < name.size; i++) {
        if (wanted[i] == '\0' || ascii_lower(name.start[i]) != ascii_lower(wanted[i])) {
            return false;
        }
    }
    return wanted[name.size] == '\0';
}

void sv_json_find(sv_span object, const char *const *names, size_t count, sv_span *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = (sv_span){NULL, 0};
    }
    sv_json_iterator members = sv_json_iterate(object);
    sv_span quoted;
    sv_span value;
    while (members.in_object && sv_json_next(&members, &quoted, &value)) {
        char text[MAX_MEMBER_NAME + SV_UTF8_MAX_SIZE];
        sv_span name = {text, sv_json_unescape(quoted, text, sizeof text)};
        for (size_t i = 0; i < count && *value.start != 'n'; i++) {
            if (is_same_but_for_case(name, names[i]) &&
                (values[i].start == NULL || span_starts_with(name, names[i]))) {
                values[i] = value;
            }
        }
    }
}

bool sv_json_index(sv_span value, uint32_t *index) {
    double number;
    if (sv_double_from_text(value, &number) == 0 || number < 0 || number >= SV_NONE) {
        return false;
    }
    *index = (uint32_t)number;
    return *index == number;
}

sv_json_list sv_json_list_of(const sv_source *source, const char *name, sv_span value) {
    sv_json_list list = {.source = source, .name = name, .iterator = sv_json_iterate(value)};
    if (!json_is_array(value) && !json_is_object(value)) {
        sv_quote quote = sv_quote_of(value);
        list.status = SV_FAIL_AT(source, value.start, "\"%s\" has %s where an array belongs", name,
                                 quote.text);
    }
    return list;
}

bool sv_json_list_next(sv_json_list *list, sv_span *item) {
    sv_span key;
    if (list->status != SV_OK || !sv_json_next(&list->iterator, &key, item)) {
        return false;
    }
    uint32_t index;
    if (list->iterator.in_object &&
        (!sv_json_index((sv_span){key.start + 1, key.size - 2}, &index) || index != list->count)) {
        sv_quote quote = sv_quote_of(key);
        list->status = SV_FAIL_AT(list->source, key.start,
                                  "\"%s\" has the member %s where a typed array has \"%zu\"; write "
                                  "an array, as Array.from() makes",
                                  list->name, quote.text, list->count);
        return false;
    }
    list->count++;
    return true;
}

/* JSON.stringify writes null, Python a bare word, and Json.NET that word in quotes. */
static bool stands_for_non_finite(sv_span value) {
    sv_span word = json_is_string(value) ? (sv_span){value.start + 1, value.size - 2} : value;
    double number;
    return span_is_keyword(value, "null") || sv_spells_non_finite(word) ||
           (sv_double_from_text(value, &number) > 0 && !isfinite(number));
}

static sv_status read_number(sv_json_list *list, sv_span value, unsigned width, double *number) {
    if (sv_double_from_text(value, number) > 0 && isfinite(*number)) {
        return SV_OK;
    }
    if (width == 3 && stands_for_non_finite(value)) {
        list->invalid_start = list->invalid_start != NULL ? list->invalid_start : value.start;
        return SV_OK;
    }
    sv_quote quote = sv_quote_of(value);
    return SV_FAIL_AT(list->source, value.start, "\"%s\" has %s where a finite number belongs%s",
                      list->name, quote.text,
                      *value.start == 'n' ? "; JSON.stringify writes null for NaN" : "");
}

static sv_status read_listed_vector(sv_json_list *outer, sv_span value, unsigned width,
                                    double vector[3]) {
    sv_json_list list = sv_json_list_of(outer->source, outer->name, value);
    sv_span item;
    while (sv_json_list_next(&list, &item)) {
        if (list.count <= width) {
            list.status = read_number(outer, item, width, &vector[list.count - 1]);
        }
    }
    if (list.status == SV_OK && list.count != width) {
        return SV_FAIL_AT(list.source, value.start,
                          "each item of \"%s\" needs %u numbers, not %zu%s", list.name, width,
                          list.count, list.count > width ? "; are there decimal commas?" : "");
    }
    return list.status;
}

/* The null that an object has for x or y, which sv_json_find takes as absent. */
static sv_span null_member(sv_span object, const char *quoted_name) {
    sv_json_iterator members = sv_json_iterate(object);
    sv_span name;
    sv_span value;
    while (sv_json_next(&members, &name, &value)) {
        if (span_is_keyword(name, quoted_name)) {
            return value;
        }
    }
    return (sv_span){NULL, 0};
}

static sv_status read_vector(sv_json_list *list, sv_span value, unsigned width, double vector[3]) {
    static const char *const names[] = {"x", "y", "z", "0"};
    if (!json_is_object(value)) {
        return read_listed_vector(list, value, width, vector);
    }
    sv_span axes[4];
    sv_json_find(value, names, 4, axes);
    if (axes[3].start != NULL) {
        return read_listed_vector(list, value, width, vector);
    }
    axes[0] = axes[0].start != NULL ? axes[0] : null_member(value, "\"x\"");
    axes[1] = axes[1].start != NULL ? axes[1] : null_member(value, "\"y\"");
    if (axes[0].start == NULL || axes[1].start == NULL) {
        return SV_FAIL_AT(list->source, value.start,
                          "an object in \"%s\" needs the numbers \"x\" and \"y\"", list->name);
    }
    sv_status status = SV_OK;
    vector[2] = 0;
    for (unsigned i = 0; i < width && status == SV_OK && axes[i].start != NULL; i++) {
        status = read_number(list, axes[i], width, &vector[i]);
    }
    return status;
}

static sv_status give_vector(sv_json_list *list, const double vector[3], sv_json_vector_taker *take,
                             void *context) {
    if (list->invalid_start == NULL) {
        return take(context, vector);
    }
    sv_vec3 placeholder = sv_invalid_vertex_in_text(list->source, list->invalid_start);
    list->invalid_start = NULL;
    return take(context, (double[3]){placeholder.x, placeholder.y, placeholder.z});
}

sv_status sv_json_read_vectors(const sv_source *source, const char *name, sv_span value,
                               unsigned width, sv_json_vector_taker *take, void *context) {
    sv_json_list list = sv_json_list_of(source, name, value);
    sv_span item = sv_json_first(value);
    bool is_flat = !json_is_array(item) && !json_is_object(item);
    double vector[3] = {0, 0, 0};
    unsigned filled = 0;
    while (sv_json_list_next(&list, &item)) {
        list.status = is_flat ? read_number(&list, item, width, &vector[filled++])
                              : read_vector(&list, item, width, vector);
        if (list.status == SV_OK && (!is_flat || filled == width)) {
            list.status = give_vector(&list, vector, take, context);
            filled = 0;
        }
    }
    if (list.status == SV_OK && filled > 0) {
        return SV_FAIL_AT(source, value.start,
                          "\"%s\" has %zu numbers, which is not a multiple of %u; is one missing, "
                          "or are there decimal commas?",
                          name, list.count, width);
    }
    return list.status;
}

sv_status sv_json_take_vertex(void *builder, const double vector[3]) {
    return sv_builder_add_vertex(builder, (sv_vec3){vector[0], vector[1], vector[2]});
}

sv_status sv_json_take_uv(void *builder, const double vector[3]) {
    return sv_builder_add_uv(builder, (sv_vec2){vector[0], vector[1]});
}
