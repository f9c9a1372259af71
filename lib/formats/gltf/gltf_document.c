/* The JSON of a glTF file: typed access to its values, then its version, extensions and tables. */
#include "formats/gltf/gltf_document.h"

#include "formats/gltf/gltf_extensions.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "geometry/base/fail.h"

#include <inttypes.h>
#include <math.h>

void sv_gltf_fail(sv_gltf *gltf, sv_span at, const char *format, ...) {
    if (!gltf_ok(gltf)) {
        return;
    }
    sv_error fault;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.message, sizeof fault.message, format, arguments);
    va_end(arguments);
    gltf->status = SV_FAIL_AT(gltf->source, at.start, "%s", fault.message);
}

void sv_gltf_fail_too_large(sv_gltf *gltf, const char *message) {
    if (gltf_ok(gltf)) {
        gltf->status = SV_FAIL(gltf->source->error, SV_TOO_LARGE, "%s", message);
    }
}

void sv_gltf_fail_out_of_memory(sv_gltf *gltf) {
    if (gltf_ok(gltf)) {
        gltf->status = sv_fail_out_of_memory(gltf->source->error);
    }
}

bool sv_gltf_charge(sv_gltf *gltf, sv_span value) {
    if (value.size > gltf->scan_budget) {
        sv_gltf_fail_too_large(gltf, "the glTF refers to very large JSON objects too often; "
                                     "export it without \"extras\", or with its meshes joined");
    } else {
        gltf->scan_budget -= value.size;
    }
    return gltf_ok(gltf);
}

void sv_gltf_charge_deformation(sv_gltf *gltf, uint32_t count) {
    if (count > gltf->deform_budget) {
        sv_gltf_fail_too_large(gltf, "the glTF's skins and morph targets take more work than the "
                                     "triangle limit allows; export it with the pose applied to "
                                     "the meshes");
    } else {
        gltf->deform_budget -= count;
    }
}

sv_span sv_gltf_member(sv_gltf *gltf, sv_span object, const char *name) {
    sv_span value = {NULL, 0};
    if (json_is_object(object) && sv_gltf_charge(gltf, object)) {
        sv_json_find(object, &name, 1, &value);
    }
    return value;
}

sv_span sv_gltf_extension(sv_gltf *gltf, sv_span object, const char *name) {
    return sv_gltf_member(gltf, sv_gltf_member(gltf, object, "extensions"), name);
}

sv_span sv_gltf_require(sv_gltf *gltf, sv_span object, const char *name) {
    sv_span value = sv_gltf_member(gltf, object, name);
    if (value.start == NULL) {
        sv_gltf_fail(gltf, object, "a glTF object lacks \"%s\"; export the file again", name);
    }
    return value;
}

static void fail_wrong_value(sv_gltf *gltf, sv_span value, const char *wanted) {
    sv_quote quote = sv_quote_of(value);
    sv_gltf_fail(gltf, value, "the glTF has %s where %s belongs", quote.text, wanted);
}

sv_json_iterator sv_gltf_elements(sv_gltf *gltf, sv_span array) {
    if (array.start != NULL && !json_is_array(array)) {
        fail_wrong_value(gltf, array, "an array");
    }
    bool has_elements = array.start != NULL && sv_gltf_charge(gltf, array);
    return sv_json_iterate(has_elements ? array : span_of("[]"));
}

uint32_t sv_gltf_integer(sv_gltf *gltf, sv_span value, uint32_t fallback) {
    uint32_t integer = fallback;
    if (value.start != NULL && !sv_json_index(value, &integer)) {
        fail_wrong_value(gltf, value, "a whole number from 0 to 4294967294");
        return fallback;
    }
    return integer;
}

double sv_gltf_number(sv_gltf *gltf, sv_span value) {
    double number = 0;
    if (sv_double_from_text(value, &number) == 0 || !isfinite(number)) {
        fail_wrong_value(gltf, value, "a finite number");
        return 0;
    }
    return number;
}

void sv_gltf_numbers(sv_gltf *gltf, sv_span array, double *numbers, size_t count) {
    sv_json_iterator elements = sv_gltf_elements(gltf, array);
    size_t found = 0;
    for (sv_span value; gltf_ok(gltf) && sv_json_next(&elements, NULL, &value); found++) {
        if (found < count) {
            numbers[found] = sv_gltf_number(gltf, value);
        }
    }
    if (array.start != NULL && found != count) {
        sv_gltf_fail(gltf, array, "a glTF transform has %zu numbers where %zu belong%s", found,
                     count, found > count ? "; are there decimal commas?" : "");
    }
}

bool sv_gltf_is_string(sv_span value, const char *text) {
    char found[64];
    size_t size = json_is_string(value) ? sv_json_unescape(value, found, sizeof found) : 0;
    return size == strlen(text) && memcmp(found, text, size) == 0;
}

/* The top level. */

enum {
    MAX_TABLE_SIZE = 1 << 22,
    SCANS_PER_BYTE = 64,
    FREE_SCAN_BYTES = 1 << 28,
    MAX_MESHOPT_RATIO = 64, /* the codec spends at least two bits on 16 bytes */
    EXPANDED_BYTES_PER_TRIANGLE = 128,
    FREE_EXPANDED_BYTES = 1 << 24,
    DEFORMED_ELEMENTS_PER_TRIANGLE = 16,
    FREE_DEFORMED_ELEMENTS = 1 << 24,
};

/* The tables come first, in the order of sv_gltf_table. */
static const char *const MEMBERS[] = {
    "scenes",  "nodes", "meshes", "materials", "accessors",      "bufferViews",
    "buffers", "skins", "asset",  "scene",     "extensionsUsed", "extensionsRequired"};
enum {
    ASSET = SV_GLTF_TABLE_COUNT,
    SCENE,
    USED,
    REQUIRED,
    MEMBER_COUNT
};

static void check_version(sv_gltf *gltf, sv_span root, const sv_span *members) {
    sv_span version = sv_gltf_member(gltf, members[ASSET], "version");
    const char *digits = json_is_string(version) ? version.start + 1 : version.start;
    if (json_is_object(members[SV_GLTF_MESHES]) || (digits != NULL && *digits == '1')) {
        sv_gltf_fail(gltf, digits != NULL ? version : root,
                     "this is glTF 1.0, which cannot be read; export it as glTF 2.0");
    } else if (digits != NULL && *digits != '2') {
        sv_quote quote = sv_quote_of(version);
        sv_gltf_fail(gltf, version, "glTF version %s cannot be read; export it as glTF 2.0",
                     quote.text);
    }
}

/* A later 2.x file can be read as 2.0, unless its minVersion says otherwise. */
static void check_min_version(sv_gltf *gltf, sv_span asset) {
    sv_span version = sv_gltf_member(gltf, asset, "minVersion");
    double number = 0;
    if (version.start == NULL || span_is_keyword(version, "null")) {
        return;
    }
    sv_span digits =
        json_is_string(version) ? (sv_span){version.start + 1, version.size - 2} : version;
    if (sv_double_from_text(digits, &number) == 0 || !(number <= 2)) {
        sv_quote quote = sv_quote_of(version);
        sv_gltf_fail(gltf, version,
                     "the glTF's minVersion is %s, but only 2.0 can be read; export it as glTF 2.0",
                     quote.text);
    }
}

static void check_extensions(sv_gltf *gltf, sv_span names, bool are_required) {
    sv_json_iterator elements = sv_gltf_elements(gltf, names);
    for (sv_span name; gltf_ok(gltf) && sv_json_next(&elements, NULL, &name);) {
        gltf->is_quantized |= sv_gltf_is_string(name, "KHR_mesh_quantization");
        if (are_required && !sv_gltf_supports_extension(name)) {
            sv_quote quote = sv_quote_of(name);
            sv_gltf_fail(gltf, name,
                         "the glTF requires the extension %s, which cannot be read; export it "
                         "without that extension",
                         quote.text);
        }
    }
}

static void index_table(sv_gltf *gltf, sv_span array, sv_array *table) {
    sv_json_iterator elements = sv_gltf_elements(gltf, array);
    sv_gltf_item item = {0};
    while (gltf_ok(gltf) && sv_json_next(&elements, NULL, &item.json)) {
        if (!json_is_object(item.json)) {
            sv_quote quote = sv_quote_of(item.json);
            sv_gltf_fail(gltf, item.json, "the glTF has %s where an object belongs", quote.text);
        } else if (table->count == MAX_TABLE_SIZE) {
            sv_gltf_fail_too_large(gltf, "the glTF has more than 4194304 objects of one kind; "
                                         "export it with its meshes joined");
        } else if (!array_push(table, &item, sizeof item)) {
            sv_gltf_fail_out_of_memory(gltf);
        }
    }
}

static uint64_t expand_budget(uint64_t file_size, uint64_t max_triangles) {
    uint64_t by_size = file_size * MAX_MESHOPT_RATIO;
    uint64_t by_limit = max_triangles * EXPANDED_BYTES_PER_TRIANGLE;
    return FREE_EXPANDED_BYTES + (by_size < by_limit ? by_size : by_limit);
}

sv_gltf sv_gltf_open(sv_source *source, sv_span binary, uint32_t max_triangles) {
    sv_gltf gltf = {
        .source = source,
        .binary = binary,
        .scan_budget = FREE_SCAN_BYTES + (uint64_t)source->text.size * SCANS_PER_BYTE + binary.size,
        .expand_budget = expand_budget(source->bytes.size + binary.size, max_triangles),
        .deform_budget =
            FREE_DEFORMED_ELEMENTS + (uint64_t)max_triangles * DEFORMED_ELEMENTS_PER_TRIANGLE};
    sv_span root;
    gltf.status = sv_json_open(source, &root);
    if (!gltf_ok(&gltf)) {
        return gltf;
    }
    if (!json_is_object(root)) {
        sv_gltf_fail(&gltf, root, "a glTF file is a JSON object, and this is none");
        return gltf;
    }
    sv_span members[MEMBER_COUNT];
    sv_json_find(root, MEMBERS, MEMBER_COUNT, members);
    gltf.scene = members[SCENE];
    check_version(&gltf, root, members);
    check_min_version(&gltf, members[ASSET]);
    check_extensions(&gltf, members[USED], false);
    check_extensions(&gltf, members[REQUIRED], true);
    for (size_t i = 0; i < SV_GLTF_TABLE_COUNT; i++) {
        index_table(&gltf, members[i], &gltf.tables[i]);
    }
    return gltf;
}

void sv_gltf_close(sv_gltf *gltf) {
    void **allocations = (void **)gltf->allocations.items;
    for (size_t i = 0; i < gltf->allocations.count; i++) {
        free(allocations[i]);
    }
    free(gltf->allocations.items);
    for (size_t i = 0; i < SV_GLTF_TABLE_COUNT; i++) {
        free(gltf->tables[i].items);
    }
}

void *sv_gltf_allocate(sv_gltf *gltf, size_t size) {
    void *memory = gltf_ok(gltf) ? calloc(size > 0 ? size : 1, 1) : NULL;
    if (memory == NULL || !array_push(&gltf->allocations, (const void *)&memory, sizeof memory)) {
        free(memory);
        sv_gltf_fail_out_of_memory(gltf);
        return NULL;
    }
    return memory;
}

sv_gltf_item *sv_gltf_item_at(sv_gltf *gltf, sv_gltf_table table, sv_span index) {
    uint32_t number = sv_gltf_integer(gltf, index, SV_NONE);
    if (number == SV_NONE || !gltf_ok(gltf)) {
        return NULL;
    }
    if (number >= gltf->tables[table].count) {
        sv_gltf_fail(gltf, index,
                     "the glTF refers to %s[%" PRIu32 "], but has %zu of them; export it again",
                     MEMBERS[table], number, gltf->tables[table].count);
        return NULL;
    }
    return (sv_gltf_item *)gltf->tables[table].items + number;
}
