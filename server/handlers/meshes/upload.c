/* From an uploaded file to a stored mesh. */
#include "base/crypto.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/correction.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/meshes/publish.h"
#include "routing/multipart.h"

#include <selvage/io.h>
#include <selvage/pattern.h>

#include <stdio.h>

typedef struct upload {
    sv_span file;
    sv_weld weld;
    sv_format format;
    bool format_is_forced; /* to one that the content does not suggest */
} upload;

static sv_weld read_weld(call *call) {
    char text[NAME_SIZE];
    if (!query_text(call, "weld", text, sizeof text) || strcmp(text, "exact") == 0) {
        return (sv_weld){SV_WELD_EXACT, 0};
    }
    if (strcmp(text, "none") == 0) {
        return (sv_weld){SV_WELD_NONE, 0};
    }
    double distance = 0;
    if (!text_to_number(text, &distance) || distance < 0) {
        fault_set(call->fault, FAULT_INVALID_FIELD,
                  "the query's weld must be exact, none or a distance such as 0.001, not \"%s\"",
                  text);
    }
    return distance > 0 ? (sv_weld){SV_WELD_DISTANCE, distance} : (sv_weld){SV_WELD_EXACT, 0};
}

static bool refuse_pattern(call *call, sv_pattern_format format) {
    return FAIL(call->fault, FAULT_UNKNOWN_FORMAT,
                "a file in the format %s is a sewing pattern, not a mesh; send it to "
                "POST /v1/sessions/{id}/import, which meshes its pieces",
                sv_pattern_format_name(format));
}

static bool choose_format(call *call, upload *upload) {
    sv_format shown = SV_FORMAT_UNKNOWN;
    sv_error error;
    sv_status status = sv_format_detect(upload->file.start, upload->file.size, &shown, &error);
    char name[NAME_SIZE];
    if (!query_text(call, "format", name, sizeof name)) {
        upload->format = shown;
        return call_ok(call) && library_succeeded(call->fault, status, &error);
    }
    if (sv_pattern_format_from_name(name) != SV_PATTERN_UNKNOWN) {
        return refuse_pattern(call, sv_pattern_format_from_name(name));
    }
    upload->format = sv_format_from_name(name);
    upload->format_is_forced = status != SV_OK || upload->format != shown;
    if (upload->format == SV_FORMAT_UNKNOWN) {
        return FAIL(call->fault, FAULT_INVALID_FIELD,
                    "the query's format \"%s\" is not known; leave it out to have it detected",
                    name);
    }
    return call_ok(call);
}

/* The file's hash, or with other options than the defaults, a hash of both. Clients keep ids, so
 * this recipe must not change. */
static bool compute_id(call *call, const upload *upload, char id[MESH_ID_SIZE]) {
    if (!sha256_hex(upload->file.start, upload->file.size, id, call->fault)) {
        return false;
    }
    if (upload->weld.mode == SV_WELD_EXACT && !upload->format_is_forced) {
        return true;
    }
    char recipe[200];
    int length = snprintf(recipe, sizeof recipe, "selvage upload %s %s %d %a", id,
                          sv_format_name(upload->format), upload->weld.mode, upload->weld.distance);
    return sha256_hex(recipe, (size_t)length, id, call->fault);
}

static bool read_file(call *call, const upload *upload, sv_mesh_data *data) {
    sv_job *job = call_job(call);
    if (job == NULL) {
        return false;
    }
    sv_read_options options = sv_read_default_options();
    options.format = upload->format;
    options.max_triangles = call->services->max_triangles;
    sv_error error;
    sv_status status =
        sv_read_with_job(upload->file.start, upload->file.size, &options, job, data, &error);
    return library_succeeded(call->fault, status, &error);
}

static bool read_and_publish(call *call, publication *publication, const upload *upload,
                             const char *id) {
    sv_mesh_data data;
    return read_file(call, upload, &data) &&
           publish_new_mesh(call, publication, id, sv_format_name(upload->format), &data,
                            upload->weld);
}

/* Reads the file even if its id is known, because the mesh of that id may be wrong. */
static bool publish_with_correction(call *call, publication *publication, const upload *upload,
                                    char id[MESH_ID_SIZE]) {
    sv_mesh_data data;
    if (!read_file(call, upload, &data)) {
        return false;
    }
    if (!correction_choose_id(call, &data, id)) {
        sv_mesh_data_free(&data);
        return false;
    }
    return publish_mesh(call, publication, id, sv_format_name(upload->format), &data, upload->weld);
}

static bool store_upload(call *call, upload *upload) {
    char id[MESH_ID_SIZE];
    if (!choose_format(call, upload) || !compute_id(call, upload, id)) {
        return false;
    }
    const caller *caller = &call->request->caller;
    publication publication = {
        .claim = {.keep = true, .session = caller_has_token(caller) ? caller->session : NULL},
        .write = answer_with_record,
    };
    if (correction_may_apply(upload->file, upload->format)) {
        return publish_with_correction(call, &publication, upload, id);
    }
    return publish_known_mesh(call, &publication, id) ||
           (call_ok(call) && read_and_publish(call, &publication, upload, id));
}

/* Only a file that failed as a mesh is examined, so no mesh can be mistaken for a pattern. */
static bool explain_refusal(call *call, sv_span file) {
    fault_code code = call->fault->code;
    bool is_unreadable =
        code == FAULT_UNKNOWN_FORMAT || code == FAULT_INVALID_MESH || code == FAULT_MALFORMED_JSON;
    sv_pattern_format format =
        is_unreadable ? sv_pattern_format_detect(file.start, file.size) : SV_PATTERN_UNKNOWN;
    if (format != SV_PATTERN_UNKNOWN) {
        fault_dismiss(call->fault, code);
        refuse_pattern(call, format);
    }
    return false;
}

bool handle_mesh_upload(call *call) {
    upload upload = {.weld = read_weld(call)};
    return multipart_find_file(call->request, &upload.file, call->fault) &&
           (store_upload(call, &upload) || explain_refusal(call, upload.file));
}
