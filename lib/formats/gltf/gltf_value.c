/* Typed access to the JSON of a glTF file. */
#include "formats/gltf/gltf_document.h"

#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "geometry/base/fail.h"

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

void sv_gltf_numbers(sv_gltf *gltf, sv_span array, double *numbers, size_t count) {
    sv_json_iterator elements = sv_gltf_elements(gltf, array);
    size_t found = 0;
    for (sv_span value; gltf_ok(gltf) && sv_json_next(&elements, NULL, &value); found++) {
        if (found < count &&
            (sv_double_from_text(value, &numbers[found]) == 0 || !isfinite(numbers[found]))) {
            fail_wrong_value(gltf, value, "a finite number");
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
