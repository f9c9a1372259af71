/* Plain JSON: {"vertices", "triangles", "uv" or "corner_uv", "parts"}. */
#include "formats/codec/codec.h"
#include "formats/json/json_value.h"
#include "formats/json/three.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "formats/text/json_scan.h"

#include <inttypes.h>

enum {
    VERTICES,
    TRIANGLES,
    INDICES,
    FACES,
    UV,
    CORNER_UV,
    PARTS,
    METADATA,
    MEMBER_COUNT
};

static const char *const MEMBER_NAMES[MEMBER_COUNT] = {
    "vertices", "triangles", "indices", "faces", "uv", "corner_uv", "parts", "metadata",
};

typedef struct json_reader {
    const sv_source *source;
    sv_builder *builder;
    sv_span members[MEMBER_COUNT];
    int face_member; /* TRIANGLES, INDICES or FACES */
    int uv_member;   /* UV or CORNER_UV, which may be absent */
    uint32_t corner_count;
} json_reader;

/* JSON behind comments or a Markdown fence is broken JSON, whose error can say so. */
static const char *skip_preamble(sv_span text) {
    const char *end = span_end(text);
    const char *at = json_skip_blanks(text.start, end);
    while (json_is_preamble(span_between(at, end))) {
        while (at < end && !text_is_line_end(*at)) {
            at++;
        }
        at = json_skip_blanks(at, end);
    }
    return at;
}

bool sv_json_detect(const sv_source *source) {
    const char *end = span_end(source->text);
    const char *first = skip_preamble(source->text);
    if (first == end) {
        return false;
    }
    const char *second = json_skip_blanks(first + 1, end);
    if (*first == '{') {
        return second == end || *second != '\\'; /* which is RTF */
    }
    return *first == '[' && second < end && (*second == '{' || *second == '[');
}

/* Unity writes an empty array for what a mesh lacks. */
static bool is_missing(sv_span value) {
    if (!json_is_array(value) && !json_is_object(value)) {
        return value.start == NULL;
    }
    return json_skip_blanks(value.start + 1, span_end(value)) == span_end(value) - 1;
}

static sv_status read_uvs(const json_reader *json) {
    const char *name = MEMBER_NAMES[json->uv_member];
    sv_span value = json->members[json->uv_member];
    if (is_missing(value)) {
        return SV_OK;
    }
    sv_span innermost = sv_json_first(sv_json_first(value));
    if (json->uv_member == UV || !(json_is_array(innermost) || json_is_object(innermost))) {
        return sv_json_read_vectors(json->source, name, value, 2, sv_json_take_uv, json->builder);
    }
    sv_json_list faces = sv_json_list_of(json->source, name, value);
    sv_span face;
    while (sv_json_list_next(&faces, &face)) {
        faces.status =
            sv_json_read_vectors(json->source, name, face, 2, sv_json_take_uv, json->builder);
    }
    return faces.status;
}

static sv_status check_uv_count(const json_reader *json) {
    const sv_mesh_data *data = &json->builder->data;
    bool by_vertex = json->uv_member == UV;
    uint32_t wanted = by_vertex ? data->vertex_count : json->corner_count;
    if (data->uv_count == 0 || data->uv_count == wanted) {
        return SV_OK;
    }
    return SV_FAIL_AT(json->source, json->members[json->uv_member].start,
                      "\"%s\" has %" PRIu32 " pairs for %" PRIu32 " %s; \"uv\" takes a pair for "
                      "each vertex, and \"corner_uv\" one for each corner of each face",
                      MEMBER_NAMES[json->uv_member], data->uv_count, wanted,
                      by_vertex ? "vertices" : "corners");
}

static sv_status read_corner(json_reader *json, sv_span value) {
    const sv_mesh_data *data = &json->builder->data;
    sv_corner corner = {.uv = SV_NONE};
    if (!sv_json_index(value, &corner.vertex) || corner.vertex >= data->vertex_count) {
        sv_quote quote = sv_quote_of(value);
        return SV_FAIL_AT(json->source, value.start,
                          "\"%s\" has %s where a vertex's index belongs: a whole number from 0 to "
                          "%" PRIu32,
                          MEMBER_NAMES[json->face_member], quote.text, data->vertex_count - 1);
    }
    if (data->uv_count > 0) {
        corner.uv = json->uv_member == UV ? corner.vertex : json->corner_count;
    }
    json->corner_count++;
    return sv_builder_add_corner(json->builder, corner);
}

static sv_status read_polygon(json_reader *json, sv_span value) {
    sv_json_list list = sv_json_list_of(json->source, MEMBER_NAMES[json->face_member], value);
    sv_span item;
    while (sv_json_list_next(&list, &item)) {
        list.status = read_corner(json, item);
    }
    if (list.status == SV_OK && list.count < 3) {
        return SV_FAIL_AT(json->source, value.start,
                          "each item of \"%s\" needs three indices or more, not %zu", list.name,
                          list.count);
    }
    return list.status == SV_OK ? sv_builder_end_polygon(json->builder) : list.status;
}

static sv_status read_faces(json_reader *json) {
    sv_span value = json->members[json->face_member];
    sv_json_list list = sv_json_list_of(json->source, MEMBER_NAMES[json->face_member], value);
    sv_span item = sv_json_first(value);
    bool is_flat = !json_is_array(item) && !json_is_object(item);
    while (sv_json_list_next(&list, &item)) {
        list.status = is_flat ? read_corner(json, item) : read_polygon(json, item);
        if (list.status == SV_OK && is_flat && list.count % 3 == 0) {
            list.status = sv_builder_end_polygon(json->builder);
        }
    }
    if (list.status == SV_OK && is_flat && list.count % 3 != 0) {
        return SV_FAIL_AT(json->source, value.start,
                          "\"%s\" has %zu indices, which is not a multiple of 3; nest them to give "
                          "polygons",
                          list.name, list.count);
    }
    return list.status;
}

static sv_status read_part(const json_reader *json, sv_span value) {
    static const char *const names[] = {"name", "first_triangle", "triangle_count"};
    sv_span members[3];
    sv_json_find(value, names, 3, members);
    if (members[1].start == NULL) {
        return SV_OK; /* another program's idea of a part */
    }
    const sv_mesh_data *data = &json->builder->data;
    const sv_part *last = data->part_count > 0 ? &data->parts[data->part_count - 1] : NULL;
    uint32_t earliest = last != NULL ? last->first_triangle + last->triangle_count : 0;
    uint32_t first;
    uint32_t count;
    if (!json_is_string(members[0]) || !sv_json_index(members[1], &first) ||
        !sv_json_index(members[2], &count) || first < earliest ||
        (uint64_t)first + count > data->triangle_count) {
        return SV_FAIL_AT(
            json->source, value.start,
            "a part needs a \"name\", and a \"first_triangle\" and \"triangle_count\" "
            "that lie after the previous part and within the %" PRIu32 " triangles",
            data->triangle_count);
    }
    char text[SV_MAX_NAME_SIZE];
    sv_span name = {text, sv_json_unescape(members[0], text, sizeof text)};
    return sv_builder_add_part(json->builder, name, first, count);
}

static sv_status read_parts(const json_reader *json) {
    sv_json_iterator parts = sv_json_iterate(json->members[PARTS]);
    sv_status status = SV_OK;
    sv_span part;
    while (status == SV_OK && !parts.in_object && sv_json_next(&parts, NULL, &part)) {
        status = read_part(json, part);
    }
    return status;
}

/* That format's "faces" mixes bit masks with indices, which could be mistaken for triangles. */
static bool is_retired_three_geometry(const json_reader *json) {
    static const char *const names[] = {"formatVersion", "type"};
    sv_span members[2];
    sv_json_find(json->members[METADATA], names, 2, members);
    return json->face_member == FACES && !json_is_array(sv_json_first(json->members[FACES])) &&
           (members[0].start != NULL || span_is_keyword(members[1], "\"geometry\""));
}

static sv_status choose_members(json_reader *json, sv_span root) {
    json->uv_member = is_missing(json->members[CORNER_UV]) ? UV : CORNER_UV;
    json->face_member = TRIANGLES;
    while (json->face_member < FACES && is_missing(json->members[json->face_member])) {
        json->face_member++;
    }
    bool lacks_vertices = is_missing(json->members[VERTICES]);
    if (lacks_vertices || is_missing(json->members[json->face_member])) {
        return SV_FAIL_AT(json->source, root.start,
                          "the JSON has no %s; a mesh is an object such as "
                          "{\"vertices\":[[0,0,0],[1,0,0],[0,1,0]],\"triangles\":[[0,1,2]]}",
                          lacks_vertices ? "vertices" : "triangles");
    }
    if (is_retired_three_geometry(json)) {
        return SV_FAIL_AT(json->source, root.start,
                          "this is the retired Geometry format of three.js; export it as OBJ");
    }
    return SV_OK;
}

sv_status sv_json_read(sv_source *source, sv_builder *builder) {
    json_reader json = {.source = source, .builder = builder};
    sv_span root;
    sv_status status = sv_json_open(source, &root);
    if (status != SV_OK) {
        return status;
    }
    sv_json_find(root, MEMBER_NAMES, MEMBER_COUNT, json.members);
    bool lacks_faces = json.members[TRIANGLES].start == NULL && json.members[FACES].start == NULL;
    /* A PolyhedronGeometry's parameters are called "vertices" and "indices". */
    if (lacks_faces && sv_three_detect(root)) {
        return sv_three_read(source, root, builder);
    }
    status = choose_members(&json, root);
    if (status == SV_OK) {
        status = sv_json_read_vectors(source, MEMBER_NAMES[VERTICES], json.members[VERTICES], 3,
                                      sv_json_take_vertex, builder);
    }
    if (status == SV_OK) {
        status = read_uvs(&json);
    }
    if (status == SV_OK) {
        status = read_faces(&json);
    }
    if (status == SV_OK) {
        status = check_uv_count(&json);
    }
    return status == SV_OK ? read_parts(&json) : status;
}
