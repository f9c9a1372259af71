#include "formats/obj/obj_plain.h"

#include <math.h>

enum {
    MOST_CORNERS = 4,
    MOST_INDEX_DIGITS = 8,
    /* With this much text ahead, no face needs to look out for the end. */
    LOOKAHEAD = 4 + MOST_CORNERS * 3 * (1 + MOST_INDEX_DIGITS),
};

/* These return where they stopped, or NULL for what is not plain. */

/* Some exporters put a space after every word. */
static inline const char *find_line_end(const char *at, const char *end) {
    at += *at == ' ' && end - at > 1;
    return text_is_line_end(*at) ? at : NULL;
}

static inline const char *read_numbers(const char *at, const char *end, double *values, int count) {
    for (int i = 0; i < count; i++) {
        size_t size = *at == ' ' ? sv_double_from_text(span_between(at + 1, end), &values[i]) : 0;
        at += 1 + size;
        if (size == 0 || at == end || !isfinite(values[i])) {
            return NULL;
        }
    }
    return find_line_end(at, end);
}

/* Gives SV_NONE for 0, and so for no digits. */
static inline const char *read_index(const char *at, uint32_t *index) {
    uint32_t written = 0;
    for (int i = 0; i < MOST_INDEX_DIGITS && ascii_is_digit(*at); i++) {
        written = written * 10 + (uint32_t)(*at++ - '0');
    }
    *index = written - 1;
    return at;
}

static inline const char *read_corner(const char *at, const sv_mesh_data *data, sv_corner *corner) {
    at = read_index(at, &corner->vertex);
    corner->uv = SV_NONE;
    if (*at == '/') {
        at = read_index(at + 1, &corner->uv);
        if (corner->uv != SV_NONE && corner->uv >= data->uv_count) {
            return NULL;
        }
        uint32_t normal = 0;
        at = *at == '/' ? read_index(at + 1, &normal) : at;
    }
    return corner->vertex < data->vertex_count ? at : NULL;
}

static const char *add_face(const char *at, const char *end, sv_builder *builder,
                            sv_status *status) {
    sv_corner corners[MOST_CORNERS];
    uint32_t count = 0;
    while (at != NULL && at[0] == ' ' && ascii_is_digit(at[1]) && count < MOST_CORNERS) {
        at = read_corner(at + 1, &builder->data, &corners[count++]);
    }
    at = at != NULL && count >= 3 ? find_line_end(at, end) : NULL;
    if (at != NULL) {
        *status = sv_builder_add_polygon(builder, corners, count);
    }
    return at;
}

static const char *add_line(const char *at, const char *end, sv_builder *builder,
                            sv_status *status) {
    double values[3];
    if (at[0] == 'f') {
        return add_face(at + 1, end, builder, status);
    }
    if (at[0] == 'v' && at[1] == 't') {
        at = read_numbers(at + 2, end, values, 2);
        if (at != NULL) {
            *status = sv_builder_add_uv(builder, (sv_vec2){values[0], values[1]});
        }
        return at;
    }
    at = at[0] == 'v' ? read_numbers(at + 1, end, values, 3) : NULL;
    if (at != NULL) {
        *status = sv_builder_add_vertex(builder, (sv_vec3){values[0], values[1], values[2]});
    }
    return at;
}

sv_status sv_obj_read_plain_lines(sv_scanner *scanner, sv_builder *builder) {
    const char *at = scanner->at;
    const char *end = scanner->end;
    sv_status status = SV_OK;
    while (end - at >= LOOKAHEAD) {
        const char *line_end = add_line(at, end, builder, &status);
        if (line_end == NULL || status != SV_OK) {
            break;
        }
        at = text_skip_line_break(line_end, end);
    }
    scanner->at = at;
    return status;
}
