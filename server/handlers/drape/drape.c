/* Draping a session's garment into a stored mesh, or answering a repeat from the store. */
#include "handlers/call/call_session.h"
#include "handlers/drape/drape_key.h"
#include "handlers/drape/drape_run.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/meshes/publish.h"
#include "handlers/sessions/seam_warnings.h"
#include "handlers/sewing/sewn_json.h"
#include "state/drapes.h"

static const char FORMAT[] = "draped";

static void write_maps(buffer *out, const drape_request *request, const sv_sewn *sewn,
                       const drape_record *record) {
    if (!request->maps) {
        json_write_null(out, "maps");
        return;
    }
    json_begin_object(out, "maps");
    write_sewn_maps(out, &request->garment, sewn);
    json_write_numbers(out, "strain", record->strains, record->strain_count);
    if (record->clearance_count > 0) {
        json_write_numbers(out, "clearance", record->clearances, record->clearance_count);
    } else {
        json_write_null(out, "clearance");
    }
    json_end_object(out);
}

static void write_report(buffer *out, const drape_record *record) {
    json_begin_object(out, "report");
    json_write_bool(out, "settled", record->settled);
    json_begin_object(out, "strain");
    json_write_number(out, "median", record->median_strain);
    json_write_number(out, "p95", record->p95_strain);
    json_write_number(out, "max", record->max_strain);
    json_end_object(out);
    json_write_integer(out, "inside_body", record->inside_body);
    json_write_integer(out, "self_crossings", record->self_crossings);
    json_end_object(out);
}

static void write_drape_warning(buffer *out, const sv_garment *garment,
                                const drape_warning *warning) {
    begin_warning(out, warning->code, warning->detail);
    json_write_null(out, "seam");
    json_begin_array(out, "panels");
    for (uint32_t i = 0; i < warning->panel_count; i++) {
        if (warning->panels[i] < garment->panel_count) {
            json_write_string(out, NULL, garment->panel_names[warning->panels[i]]);
        }
    }
    json_end_array(out);
    json_end_object(out);
}

/* Opens the answer, and writes all but its mesh. `sewn` is read only for the maps. */
static bool begin_answer(call *call, const drape_request *request, const sv_sewn *sewn,
                         const drape_record *record) {
    buffer *out = call->out;
    json_begin_object(out, NULL);
    write_maps(out, request, sewn, record);
    write_report(out, record);
    json_begin_array(out, "warnings");
    if (!write_warnings_of_seams(call, &request->garment, &request->notches)) {
        return false;
    }
    for (uint32_t i = 0; i < record->warning_count; i++) {
        write_drape_warning(out, &request->garment, &record->warnings[i]);
    }
    json_end_array(out);
    return true;
}

/* The weld's maps are not stored, because welding again is quick. */
static bool weld_for_maps(call *call, const drape_request *request, sv_sewn *sewn) {
    sv_sew_options options = sv_sew_default_options();
    options.maps = true;
    options.max_triangles = request->max_triangles;
    sv_job *job = call_job(call);
    if (job == NULL) {
        return false;
    }
    sv_error error;
    sv_status status = sv_sew_with_seam_options(&request->garment, &options,
                                                request->notches.options, job, sewn, &error);
    return library_succeeded(call->fault, status, &error);
}

/* False with no fault if the drape is unknown, or its mesh is gone or damaged. */
static bool answer_from_store(call *call, const drape_request *request, const char *key) {
    drape_record record = {0};
    sv_sewn sewn = {0};
    publication publication = publication_of_result(call, request->keep, write_mesh_member);
    bool answered = drapes_find(call->services->state, call->task, key, &record) &&
                    (!request->maps || weld_for_maps(call, request, &sewn)) &&
                    begin_answer(call, request, &sewn, &record) &&
                    publish_known_mesh(call, &publication, record.mesh);
    if (!answered) {
        buffer_free(call->out);
    }
    sv_sewn_free(&sewn);
    drape_record_free(&record);
    return answered;
}

static bool answer_by_simulating(call *call, const drape_request *request, const drape_keys *keys) {
    sv_drape *drape = run_drape(call, request, keys->body);
    if (drape == NULL) {
        return false;
    }
    sv_sewn *sewn = sv_drape_sewn(drape);
    drape_record record = {0};
    publication publication = publication_of_result(call, request->keep, write_mesh_member);
    bool answered = (drape_record_fill(&record, drape) || fail_out_of_memory(call->fault)) &&
                    mesh_id_of_content(call, FORMAT, &sewn->data, NULL, record.mesh) &&
                    begin_answer(call, request, sewn, &record) &&
                    publish_mesh(call, &publication, record.mesh, FORMAT, &sewn->data,
                                 (sv_weld){SV_WELD_NONE, 0});
    if (answered) {
        drapes_remember(call->services->state, call->task, keys->result, &record);
    }
    drape_record_free(&record);
    sv_drape_destroy(drape);
    return answered;
}

bool handle_drape(call *call) {
    if (query_views_table(call)) {
        return FAIL(
            call->fault, FAULT_INVALID_FIELD,
            "a drape starts from the panels' places in the world; leave out the query's view");
    }
    drape_request request;
    drape_keys keys;
    if (call_open_session(call, SESSION_READ) == NULL || !read_drape_request(call, &request) ||
        !hash_drape_inputs(call, &request, &keys) || !call_close_session(call)) {
        return false;
    }
    if (!answer_from_store(call, &request, keys.result) &&
        !(call_ok(call) && answer_by_simulating(call, &request, &keys))) {
        return false;
    }
    json_end_object(call->out);
    if (call->request->lines != NULL) {
        buffer_append_text(call->out, "\n");
        call->response->content_type = NDJSON_TYPE;
        call->response->encoding_is_settled = true;
    }
    return true;
}
