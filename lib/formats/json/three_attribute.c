/* A BufferAttribute lists its numbers. An InterleavedBufferAttribute names a buffer, which names
 * an ArrayBuffer, whose bytes are listed as little-endian 32-bit words whatever their type. */
#include "formats/json/three.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"

#include <math.h>

typedef struct array_type {
    const char *quoted_name;
    unsigned size;
    bool is_signed;
    double one; /* what a normalised 1 is stored as; 0 for floating point */
} array_type;

static const array_type ARRAY_TYPES[] = {
    {"\"float32array\"", 4, true, 0},
    {"\"float64array\"", 8, true, 0},
    {"\"int8array\"", 1, true, INT8_MAX},
    {"\"uint8array\"", 1, false, UINT8_MAX},
    {"\"uint8clampedarray\"", 1, false, UINT8_MAX},
    {"\"int16array\"", 2, true, INT16_MAX},
    {"\"uint16array\"", 2, false, UINT16_MAX},
    {"\"int32array\"", 4, true, INT32_MAX},
    {"\"uint32array\"", 4, false, UINT32_MAX},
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
        } else if (!isfinite(number)) {
            return SV_FAIL_AT(reader->source, at,
                              "\"%s\" has a value that is no finite number; JSON.stringify writes "
                              "null for NaN",
                              reader->name);
        }
        bool is_scaled = reader->normalized && reader->type != NULL && reader->type->one > 0;
        reader->item[axis] = is_scaled ? fmax(number / reader->type->one, -1) : number;
    }
    if (++reader->place < reader->stride) {
        return SV_OK;
    }
    reader->place = 0;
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

/* The number in the low bytes of `bits`. */
static double decode(const array_type *type, uint64_t bits) {
    if (type->size == sizeof(double)) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    uint64_t range = (uint64_t)1 << (8 * type->size);
    uint32_t own = (uint32_t)(bits & (range - 1));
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

sv_status sv_three_read_attribute(const sv_source *source, sv_span data, const char *name,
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
