/* Importing a pattern, or a mesh of many pieces, as panels of a session. The session is not locked
 * while the file is read, meshed and stored. */
#include "handlers/import/import.h"

#include "handlers/call/call_session.h"
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/sessions/sessions.h"
#include "routing/multipart.h"
#include "routing/url.h"
#include "state/claims.h"

static void read_format(call *call, import_options *options) {
    char name[NAME_SIZE];
    if (!query_text(call, "format", name, sizeof name)) {
        return;
    }
    options->pattern_format = sv_pattern_format_from_name(name);
    options->mesh_format = sv_format_from_name(name);
    if (options->pattern_format == SV_PATTERN_UNKNOWN &&
        options->mesh_format == SV_FORMAT_UNKNOWN) {
        fault_set(call->fault, FAULT_INVALID_FIELD,
                  "the query's format \"%s\" is not known; give dxf, svg, garmentcode or a mesh "
                  "format, or leave it out to have it detected",
                  name);
    }
}

static sv_unit read_file_unit(call *call) {
    char name[NAME_SIZE];
    query_keyword(call, "unit", UNIT_KEYWORDS);
    return query_text(call, "unit", name, sizeof name) ? sv_unit_from_name(name) : SV_UNIT_NONE;
}

static double read_spacing(call *call) {
    char text[NAME_SIZE];
    double spacing = 0;
    if (query_text(call, "spacing", text, sizeof text) &&
        (!text_to_number(text, &spacing) || spacing <= 0)) {
        fault_set(call->fault, FAULT_INVALID_FIELD,
                  "the query's spacing must be a length above 0, such as 1.5, not \"%s\"", text);
    }
    return spacing;
}

/* Ignoring one would quietly give another size or unit. Other unknown keys are still ignored. */
static void refuse_misspelt_key(call *call) {
    sv_span key;
    const char *meant = url_find_misspelt_query(
        call->request->target,
        KEYWORDS("format", "unit", "size", "spacing", "outline", "replace", "keep"), &key);
    if (meant != NULL) {
        fault_set(call->fault, FAULT_INVALID_FIELD, "the query has \"%.*s\"; did you mean \"%s\"?",
                  (int)key.size, key.start, meant);
    }
}

static bool read_options(call *call, import_options *options) {
    refuse_misspelt_key(call);
    read_format(call, options);
    options->file_unit = read_file_unit(call);
    query_text(call, "size", options->size, sizeof options->size);
    options->spacing = read_spacing(call);
    options->use_cut_line = query_keyword(call, "outline", KEYWORDS("sew", "cut")) == 1;
    options->replace = query_keyword(call, "replace", KEYWORDS("false", "true")) == 1;
    options->keep = query_keyword(call, "keep", KEYWORDS("false", "true")) == 1;

    /* These are used last, but a mistake in them should be found before the work is done. */
    char gesture[NAME_SIZE];
    query_text(call, "gesture", gesture, sizeof gesture);
    query_session_detail(call);
    return call_ok(call);
}

typedef bool import_step(call *call, import *import);

/* Runs a step on the session as it is now. Unlike call_close_session, this sets no ETag. */
static bool look_at_session(call *call, import *import, import_step *step) {
    if (call_open_session(call, SESSION_READ) == NULL || !step(call, import) ||
        !session_settle(call->session, call->task, NULL)) {
        return false;
    }
    session_close(call->session);
    call->session = NULL;
    return true;
}

static bool note_unit(call *call, import *import) {
    import->session_unit = session_unit(call->session);
    return true;
}

static bool settle_unit(call *call, const import *import) {
    sv_unit unit = session_unit(call->session);
    if (import->unit == SV_UNIT_NONE || unit == import->unit) {
        return true;
    }
    if (unit != SV_UNIT_NONE) {
        return FAIL(call->fault, FAULT_STALE, "the session's unit was changed meanwhile");
    }
    return session_set_unit(call->session, call->task, import->unit);
}

/* The panels are planned again, since the session may have changed while it was not locked. */
static bool edit_session(call *call, import *import) {
    return call_open_session(call, SESSION_CHANGE) != NULL && settle_unit(call, import) &&
           import_plan_panels(call, import) && import_remove_old_seams(call, import) &&
           import_put_panels(call, import) && import_put_seams(call, import);
}

static void write_sizes(buffer *out, const sv_pattern *pattern) {
    json_begin_array(out, "sizes");
    for (uint32_t i = 0; pattern != NULL && i < sv_pattern_size_count(pattern); i++) {
        json_write_string(out, NULL, sv_pattern_size_name(pattern, i));
    }
    json_end_array(out);
    json_write_string(out, "size", pattern != NULL ? sv_pattern_chosen_size(pattern) : NULL);
}

static void write_warnings(buffer *out, const import *import) {
    const sv_pattern *pattern = import->pattern;
    const import_options *options = &import->options;
    json_begin_array(out, "warnings");
    for (uint32_t i = 0; pattern != NULL && i < sv_pattern_warning_count(pattern); i++) {
        write_warning(out, sv_pattern_warning_code(pattern, i), "%s",
                      sv_pattern_warning_detail(pattern, i));
    }
    if (pattern == NULL &&
        (options->size[0] != '\0' || options->spacing > 0 || options->use_cut_line)) {
        write_warning(out, "ignored_options",
                      "the file is a mesh, which keeps its triangles, so size, spacing and outline "
                      "have no effect");
    }
    if (import->seams_left_out > 0) {
        write_warning(out, "already_sewn",
                      "other seams of the session already use the borders of %u of the file's "
                      "stitches, which were left out",
                      import->seams_left_out);
    }
    json_end_array(out);
}

static void write_pieces(buffer *out, const import *import) {
    json_begin_array(out, "pieces");
    for (uint32_t piece = 0; piece < import->piece_count; piece++) {
        json_begin_object(out, NULL);
        json_write_string(out, "name", import->pieces[piece].name);
        json_write_string(out, "mesh", import->pieces[piece].mesh);
        json_begin_array(out, "panels");
        for (uint32_t i = 0; i < import->panel_count; i++) {
            if (import->panels[i].piece == piece) {
                json_write_string(out, NULL, import->panels[i].name);
            }
        }
        json_end_array(out);
        json_end_object(out);
    }
    json_end_array(out);
}

static bool write_answer(call *call, const import *import) {
    buffer *out = call->out;
    json_begin_object(out, NULL);
    json_write_string(out, "format", import->format);
    write_sizes(out, import->pattern);
    write_warnings(out, import);
    write_pieces(out, import);
    if (!write_session(call, "session", NULL)) {
        return false;
    }
    json_end_object(out);
    return !out->failed || fail_out_of_memory(call->fault);
}

/* This comes last, so that an import that is refused keeps no mesh. */
static bool keep_meshes(call *call, const import *import) {
    for (uint32_t i = 0; import->options.keep && i < import->piece_count; i++) {
        if (!claims_keep(call->services->state, call->task, import->pieces[i].mesh)) {
            return false;
        }
    }
    return true;
}

bool handle_import(call *call) {
import import = {0 };
    sv_span file;
    bool imported =
        read_options(call, &import.options) &&
        multipart_find_file(call->request, &file, call->fault) &&
        look_at_session(call, &import, note_unit) && import_read_file(call, &import, file) &&
        look_at_session(call, &import, import_plan_panels) && import_store_pieces(call, &import) &&
        task_require_client(call->task) && edit_session(call, &import) &&
        write_answer(call, &import) && keep_meshes(call, &import);
    import_free(&import);
    return imported;
}
