/* Sewing a session's panels into a stored mesh. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/meshes/publish.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/seam_warnings.h"
#include "handlers/sewing/sewn_json.h"

static const char *const METHOD_NAMES[] = {
    [SV_SEW_WELD] = "weld", [SV_SEW_BRIDGE] = "bridge", NULL};

static bool write_warnings(call *call, const sv_garment *garment, const garment_notches *notches,
                           const sv_sewn *sewn) {
    json_begin_array(call->out, "warnings");
    if (!write_warnings_of_seams(call, garment, notches)) {
        return false;
    }
    write_flat_triangle_warnings(call->out, garment, sewn);
    json_end_array(call->out);
    return true;
}

static bool store_and_answer(call *call, const sv_garment *garment, const garment_notches *notches,
                             sv_sewn *sewn, bool keep) {
    json_begin_object(call->out, NULL);
    if (sewn->vertex_map != NULL) {
        json_begin_object(call->out, "maps");
        write_sewn_maps(call->out, garment, sewn);
        json_end_object(call->out);
    } else {
        json_write_null(call->out, "maps");
    }
    char id[MESH_ID_SIZE];
    if (!write_warnings(call, garment, notches, sewn) ||
        !mesh_id_of_content(call, "sewn", &sewn->data, NULL, id)) {
        return false;
    }
    publication publication = publication_of_result(call, keep, write_mesh_member);
    publish_mesh(call, &publication, id, "sewn", &sewn->data, (sv_weld){SV_WELD_NONE, 0});
    json_end_object(call->out);
    return call_ok(call);
}

bool handle_sew(call *call) {
    if (call_open_session(call, SESSION_READ) == NULL) {
        return false;
    }
    json_expect_object(&call->body, KEYWORDS("method", "seams", "maps", "keep"));
    bool keep = json_bool_or(JSON_AT(&call->body, "keep"), true);
    sv_sew_options options = sv_sew_default_options();
    options.method = (sv_sew_method)json_keyword(JSON_AT(&call->body, "method"), METHOD_NAMES);
    options.maps = json_bool_or(JSON_AT(&call->body, "maps"), false);
    options.max_triangles = call->services->max_triangles;
    sv_garment garment;
    garment_notches notches;
    if (!garment_from_session(call, read_chosen_seams(call), &garment) ||
        !find_garment_notches(call, &garment, SV_NONE, &notches) || !call_close_session(call)) {
        return false;
    }
    sv_sewn sewn;
    sv_error error;
    sv_job *job = call_job(call);
    if (job == NULL) {
        return false;
    }
    sv_status status =
        sv_sew_with_seam_options(&garment, &options, notches.options, job, &sewn, &error);
    if (!library_succeeded(call->fault, status, &error)) {
        return false;
    }
    bool answered = store_and_answer(call, &garment, &notches, &sewn, keep);
    sv_sewn_free(&sewn);
    return answered;
}
