/* three.js's BufferGeometry.toJSON(): attributes for positions and UVs, groups, and the index. */
#include "formats/json/three.h"

#include "formats/read/invalid_vertices.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/growing_array.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* A BufferAttribute lists its numbers. An InterleavedBufferAttribute names a buffer, which names
 * an ArrayBuffer, whose bytes are listed as little-endian 32-bit words whatever their type. */

typedef struct array_type {
    const char *quoted_name;
    unsigned size;
    bool is_signed;
    double one; /* what a normalised 1 is stored as; 0 for floating point */
} array_type;

static const array_type ARRAY_TYPES[] = {
    {"\"float16array\"", 2, true, 0},        {"\"float32array\"", 4, true, 0},
    {"\"float64array\"", 8, true, 0},        {"\"int8array\"", 1, true, INT8_MAX},
    {"\"uint8array\"", 1, false, UINT8_MAX}, {"\"uint8clampedarray\"", 1, false, UINT8_MAX},
    {"\"int16array\"", 2, true, INT16_MAX},  {"\"uint16array\"", 2, false, UINT16_MAX},
    {"\"int32array\"", 4, true, INT32_MAX},  {"\"uint32array\"", 4, false, UINT32_MAX},
};

typedef struct attribute {
    const sv_source *source;
    const char *name;
    const char *at;         /* for errors */
    const array_type *type; /* NULL when unknown */
    bool normalized;
    bool is_uv; /* unwrapping leaves NaN on faces without area, which is read as 0 */
    uint32_t item_size, offset, stride; /* in numbers */
    sv_json_vector_taker *take;
    void *context;
    uint32_t place; /* of the next number, within its stride */
    double item[3];
    const char *invalid_start; /* of the position's first non-finite number, or NULL */
} attribute;

static const array_type *type_named(sv_span name) {
    for (size_t i = 0; i < sizeof ARRAY_TYPES / sizeof *ARRAY_TYPES; i++) {
        if (span_is_keyword(name, ARRAY_TYPES[i].quoted_name)) {
            return &ARRAY_TYPES[i];
        }
    }
    return NULL;
}

/* Takes the array's next number, which stands at `at` in the file. */
static sv_status take_number(attribute *reader, double number, const char *at) {
    uint32_t axis = reader->place - reader->offset;
    if (reader->place >= reader->offset && axis < reader->item_size && axis < 3) {
        if (!isfinite(number) && reader->is_uv) {
            number = 0;
        } else if (!isfinite(number) && reader->invalid_start == NULL) {
            reader->invalid_start = at;
        }
        bool is_scaled = reader->normalized && reader->type != NULL && reader->type->one > 0;
        reader->item[axis] = is_scaled ? fmax(number / reader->type->one, -1) : number;
    }
    if (++reader->place < reader->stride) {
        return SV_OK;
    }
    reader->place = 0;
    if (reader->invalid_start != NULL) {
        sv_vec3 placeholder = sv_invalid_vertex_in_text(reader->source, reader->invalid_start);
        reader->invalid_start = NULL;
        return reader->take(reader->context,
                            (double[3]){placeholder.x, placeholder.y, placeholder.z});
    }
    return reader->take(reader->context, reader->item);
}

static sv_status read_plain(attribute *reader, sv_span array) {
    sv_json_list list = sv_json_list_of(reader->source, reader->name, array);
    sv_span item;
    while (sv_json_list_next(&list, &item)) {
        double number;
        bool is_number = sv_double_from_text(item, &number) > 0;
        if (!is_number && !span_is_keyword(item, "null")) {
            sv_quote quote = sv_quote_of(item);
            return SV_FAIL_AT(reader->source, item.start, "\"%s\" has %s where a number belongs",
                              reader->name, quote.text);
        }
        list.status = take_number(reader, is_number ? number : NAN, item.start);
    }
    if (list.status == SV_OK && reader->place != 0) {
        return SV_FAIL_AT(reader->source, array.start,
                          "\"%s\" has %zu numbers, which is not a multiple of its itemSize; is one "
                          "missing, or are there decimal commas?",
                          reader->name, list.count);
    }
    return list.status;
}

/* IEEE 754's binary16: a sign, five bits of exponent and ten of fraction. */
static double decode_half(uint32_t bits) {
    int exponent = (int)(bits >> 10 & 0x1F);
    uint32_t fraction = bits & 0x3FF;
    if (exponent == 0x1F) {
        return NAN; /* or infinite, which is treated alike */
    }
    double magnitude =
        exponent == 0 ? ldexp(fraction, -24) : ldexp(fraction + 0x400, exponent - 25);
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/* The number in the low bytes of `bits`. */
static double decode(const array_type *type, uint64_t bits) {
    if (type->size == sizeof(double)) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    uint64_t range = (uint64_t)1 << (8 * type->size);
    uint32_t own = (uint32_t)(bits & (range - 1));
    if (type->one == 0 && type->size == 2) {
        return decode_half(own);
    }
    if (type->one == 0) {
        float value;
        memcpy(&value, &own, sizeof value);
        return value;
    }
    return type->is_signed && own >= range / 2 ? own - (double)range : own;
}

static sv_status read_word(const attribute *reader, sv_span item, uint64_t *word) {
    double number;
    if (sv_double_from_text(item, &number) == 0 || number < 0 || number > UINT32_MAX ||
        number != floor(number)) {
        sv_quote quote = sv_quote_of(item);
        return SV_FAIL_AT(reader->source, item.start,
                          "\"arrayBuffers\" has %s where an unsigned 32-bit number belongs",
                          quote.text);
    }
    *word = (uint64_t)number;
    return SV_OK;
}

static sv_status read_words(attribute *reader, sv_span words) {
    sv_json_list list = sv_json_list_of(reader->source, "arrayBuffers", words);
    unsigned size = reader->type->size;
    uint64_t bits = 0;
    unsigned held = 0; /* bytes */
    sv_span item;
    while (sv_json_list_next(&list, &item)) {
        uint64_t word = 0;
        list.status = read_word(reader, item, &word);
        bits |= held > 0 ? word << 32 : word; /* only a double spans two words */
        for (held += 4; held >= size && list.status == SV_OK; held -= size) {
            list.status = take_number(reader, decode(reader->type, bits), item.start);
            bits = size < sizeof bits ? bits >> (8 * size) : 0;
        }
    }
    return list.status;
}

/* Absent when there is none. Both names are as written, with their quotes. */
static sv_span member_by_uuid(sv_span object, sv_span uuid) {
    sv_json_iterator members = sv_json_iterate(object);
    sv_span name;
    sv_span value;
    while (json_is_string(uuid) && members.in_object && sv_json_next(&members, &name, &value)) {
        if (name.size == uuid.size && memcmp(name.start, uuid.start, name.size) == 0) {
            return value;
        }
    }
    return (sv_span){NULL, 0};
}

static sv_status read_interleaved(attribute *reader, sv_span data, sv_span uuid, sv_span offset) {
    sv_span tables[2];
    sv_json_find(data, (const char *const[]){"interleavedBuffers", "arrayBuffers"}, 2, tables);
    sv_span buffer[3];
    sv_json_find(member_by_uuid(tables[0], uuid), (const char *const[]){"buffer", "type", "stride"},
                 3, buffer);
    sv_span words = member_by_uuid(tables[1], buffer[0]);
    if (words.start == NULL) {
        return SV_FAIL_AT(reader->source, reader->at,
                          "\"%s\" has no \"array\", and no buffer in \"interleavedBuffers\" and "
                          "\"arrayBuffers\"; send all that geometry.toJSON() gives",
                          reader->name);
    }
    reader->type = type_named(buffer[1]);
    if (reader->type == NULL || !sv_json_index(buffer[2], &reader->stride) ||
        !sv_json_index(offset, &reader->offset) ||
        (uint64_t)reader->offset + reader->item_size > reader->stride) {
        return SV_FAIL_AT(
            reader->source, reader->at,
            "the interleaved \"%s\" needs a buffer whose \"type\" is a typed array's, "
            "and whose \"stride\" holds its \"offset\" and \"itemSize\"",
            reader->name);
    }
    return read_words(reader, words);
}

/* Gives `take` the first three numbers of each item of a BufferAttribute, plain or interleaved,
 * as three.js reads them. `data` is the geometry's member of that name. */
static sv_status read_attribute(const sv_source *source, sv_span data, const char *name,
                                sv_span value, sv_json_vector_taker *take, void *context) {
    enum {
        ITEM_SIZE,
        TYPE,
        NORMALIZED,
        ARRAY,
        DATA,
        OFFSET,
        MEMBER_COUNT
    };
    static const char *const names[] = {"itemSize", "type", "normalized",
                                        "array",    "data", "offset"};
    sv_span members[MEMBER_COUNT];
    sv_json_find(value, names, MEMBER_COUNT, members);
    attribute reader = {.source = source,
                        .name = name,
                        .at = value.start,
                        .type = type_named(members[TYPE]),
                        .normalized = span_is_keyword(members[NORMALIZED], "true"),
                        .is_uv = strcmp(name, "uv") == 0,
                        .take = take,
                        .context = context};
    if (!sv_json_index(members[ITEM_SIZE], &reader.item_size) || reader.item_size < 2) {
        return SV_FAIL_AT(source, value.start, "\"%s\" needs an \"itemSize\" of 2 or more", name);
    }
    if (members[ARRAY].start == NULL) {
        return read_interleaved(&reader, data, members[DATA], members[OFFSET]);
    }
    reader.stride = reader.item_size;
    return read_plain(&reader, members[ARRAY]);
}

/* Groups. */

typedef struct group {
    uint32_t first, end; /* in triangles */
    uint32_t material;
} group;

/* False unless `value` is a group of whole triangles. */
static bool read_group(sv_span value, uint32_t triangle_count, group *found) {
    sv_span members[3];
    sv_json_find(value, (const char *const[]){"start", "count", "materialIndex"}, 3, members);
    uint32_t start;
    uint32_t count = 3 * triangle_count; /* Infinity is written as null */
    if (!sv_json_index(members[0], &start) ||
        (members[1].start != NULL && !sv_json_index(members[1], &count)) || start % 3 != 0 ||
        count % 3 != 0) {
        return false;
    }
    uint32_t end = start / 3 + count / 3;
    *found = (group){start / 3, end < triangle_count ? end : triangle_count, 0};
    if (!sv_json_index(members[2], &found->material)) {
        found->material = 0;
    }
    return true;
}

/* Keeps those that have a triangle, or none if one is unusable. False when out of memory. */
static bool collect_groups(sv_span array, uint32_t triangle_count, sv_array *groups) {
    sv_json_iterator elements = sv_json_iterate(array);
    for (sv_span value; sv_json_next(&elements, NULL, &value);) {
        group found;
        if (!read_group(value, triangle_count, &found)) {
            groups->count = 0;
            return true;
        }
        if (found.first < found.end && !array_push(groups, &found, sizeof found)) {
            return false;
        }
    }
    return true;
}

static int compare_starts(const void *a, const void *b) {
    return compare_indices(((const group *)a)->first, ((const group *)b)->first);
}

static sv_status add_parts(const group *sorted, size_t count, sv_builder *builder) {
    for (size_t i = 1; i < count; i++) {
        if (sorted[i].first < sorted[i - 1].end) {
            return SV_OK;
        }
    }
    sv_status status = SV_OK;
    for (size_t i = 0; status == SV_OK && i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "material_%" PRIu32, sorted[i].material);
        status = sv_builder_add_part(builder, span_of(name), sorted[i].first,
                                     sorted[i].end - sorted[i].first);
    }
    return status;
}

/* Adds a part for each group, once the builder has all triangles. Groups may overlap, to draw a
 * face twice, or split a triangle. Parts may not, so such groups give none. */
static sv_status read_groups(sv_span groups, sv_builder *builder) {
    sv_array found = {0};
    bool has_memory = collect_groups(groups, builder->data.triangle_count, &found);
    array_sort(&found, sizeof(group), compare_starts);
    sv_status status = has_memory ? add_parts(found.items, found.count, builder)
                                  : sv_fail_out_of_memory(builder->error);
    free(found.items);
    return status;
}

/* The geometry as a whole. */

typedef struct geometry {
    const sv_source *source;
    sv_builder *builder;
    sv_span data, position, uv, index, groups;
} geometry;

static sv_span member_of(sv_span object, const char *name) {
    sv_span value;
    sv_json_find(object, &name, 1, &value);
    return value;
}

static bool names_a_geometry(sv_span type) {
    static const char ending[] = "geometry\"";
    size_t size = sizeof ending - 1;
    return type.size > size && span_is_keyword((sv_span){span_end(type) - size, size}, ending);
}

static bool is_object_3d(sv_span root) {
    return member_of(member_of(root, "object"), "type").start != NULL;
}

bool sv_three_detect(sv_span root) {
    return names_a_geometry(member_of(root, "type")) ||
           member_of(member_of(root, "data"), "attributes").start != NULL ||
           names_a_geometry(member_of(member_of(root, "metadata"), "type")) || is_object_3d(root);
}

static sv_status explain_missing_positions(const geometry *three, sv_span root) {
    if (is_object_3d(root)) {
        return SV_FAIL_AT(three->source, root.start,
                          "this is a three.js object or scene; send mesh.geometry.toJSON() for one "
                          "mesh, or a GLB from GLTFExporter for several");
    }
    if (member_of(three->data, "vertices").start != NULL) {
        return SV_FAIL_AT(three->source, root.start,
                          "this is the retired Geometry format of three.js; export it as OBJ");
    }
    if (three->data.start == NULL) {
        return SV_FAIL_AT(three->source, root.start,
                          "a parametric three.js geometry is saved without its vertices; send "
                          "new BufferGeometry().copy(g).toJSON() instead of g.toJSON()");
    }
    return SV_FAIL_AT(three->source, three->data.start,
                      "the BufferGeometry has no \"position\" attribute; set one before toJSON()");
}

static sv_status read_attributes(const geometry *three) {
    const sv_mesh_data *data = &three->builder->data;
    sv_status status = read_attribute(three->source, three->data, "position", three->position,
                                      sv_json_take_vertex, three->builder);
    if (status == SV_OK && three->uv.start != NULL) {
        status = read_attribute(three->source, three->data, "uv", three->uv, sv_json_take_uv,
                                three->builder);
    }
    if (status == SV_OK && data->uv_count > 0 && data->uv_count < data->vertex_count) {
        return SV_FAIL_AT(three->source, three->uv.start,
                          "\"uv\" has %" PRIu32 " items for %" PRIu32
                          " positions; give each one, or delete the attribute",
                          data->uv_count, data->vertex_count);
    }
    return status;
}

/* Adds the corner that has `place` others before it. */
static sv_status add_corner(sv_builder *builder, uint32_t vertex, size_t place) {
    sv_corner corner = {vertex, builder->data.uv_count > 0 ? vertex : SV_NONE};
    sv_status status = sv_builder_add_corner(builder, corner);
    return status == SV_OK && place % 3 == 2 ? sv_builder_end_polygon(builder) : status;
}

static sv_status check_whole_triangles(const geometry *three, sv_span where, size_t corner_count) {
    if (corner_count % 3 == 0) {
        return SV_OK;
    }
    return SV_FAIL_AT(three->source, where.start,
                      "the geometry has %zu %s, which is not a multiple of 3; send that of a Mesh, "
                      "since points and lines have no triangles",
                      corner_count,
                      three->index.start != NULL ? "indices" : "positions and no index");
}

static sv_status read_unindexed(const geometry *three) {
    uint32_t count = three->builder->data.vertex_count;
    sv_status status = check_whole_triangles(three, three->position, count);
    for (uint32_t i = 0; i < count && status == SV_OK; i++) {
        status = add_corner(three->builder, i, i);
    }
    return status;
}

static sv_status read_index(const geometry *three) {
    uint32_t vertex_count = three->builder->data.vertex_count;
    sv_span array = member_of(three->index, "array");
    sv_json_list list =
        sv_json_list_of(three->source, "index", array.start != NULL ? array : three->index);
    sv_span item;
    while (sv_json_list_next(&list, &item)) {
        uint32_t vertex;
        if (!sv_json_index(item, &vertex) || vertex >= vertex_count) {
            sv_quote quote = sv_quote_of(item);
            return SV_FAIL_AT(three->source, item.start,
                              "\"index\" has %s where a whole number below %" PRIu32
                              ", the count of positions, belongs",
                              quote.text, vertex_count);
        }
        list.status = add_corner(three->builder, vertex, list.count - 1);
    }
    return list.status == SV_OK ? check_whole_triangles(three, three->index, list.count)
                                : list.status;
}

static void find_members(geometry *three, sv_span root) {
    three->data = member_of(root, "data");
    sv_span members[3];
    sv_json_find(three->data, (const char *const[]){"attributes", "index", "groups"}, 3, members);
    sv_span attributes[3];
    sv_json_find(members[0], (const char *const[]){"position", "uv", "index"}, 3, attributes);
    three->position = attributes[0];
    three->uv = attributes[1];
    /* Early releases kept the index among the attributes; now that name is free for any use. */
    bool is_early = span_is_keyword(member_of(attributes[2], "type"), "\"uint16array\"") ||
                    span_is_keyword(member_of(attributes[2], "type"), "\"uint32array\"");
    is_early = is_early && member_of(attributes[2], "normalized").start == NULL;
    three->index = members[1].start == NULL && is_early ? attributes[2] : members[1];
    three->groups = members[2];
}

sv_status sv_three_read(const sv_source *source, sv_span root, sv_builder *builder) {
    geometry three = {.source = source, .builder = builder};
    find_members(&three, root);
    if (three.position.start == NULL) {
        return explain_missing_positions(&three, root);
    }
    sv_status status = read_attributes(&three);
    if (status == SV_OK) {
        status = three.index.start != NULL ? read_index(&three) : read_unindexed(&three);
    }
    return status == SV_OK ? read_groups(three.groups, builder) : status;
}
