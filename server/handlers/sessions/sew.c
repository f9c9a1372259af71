/* Sewing a session's panels into a stored mesh. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "handlers/meshes/publish.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/seam_warnings.h"

static const char *const METHOD_NAMES[] = {
    [SV_SEW_WELD] = "weld", [SV_SEW_BRIDGE] = "bridge", NULL};

/* NULL, for all seams, when the body names none. */
static const bool *read_chosen_seams(call *call) {
    json_value names = json_member(&call->body, "seams");
    if (!json_is_present(&names)) {
        return NULL;
    }
    bool *chosen = call_allocate(call, session_count(call->session, ITEM_SEAM), sizeof *chosen);
    json_iterator elements = json_elements(&names);
    for (json_value name; chosen != NULL && json_next(&elements, &name);) {
        const item *seam = find_named_item(call, ITEM_SEAM, &name);
        if (seam != NULL) {
            chosen[session_index_of(call->session, seam)] = true;
        }
    }
    return chosen;
}

static void write_maps(buffer *out, const sv_garment *garment, const sv_sewn *sewn) {
    json_begin_object(out, "maps");
    json_begin_object(out, "vertices");
    const uint32_t *next = sewn->vertex_map;
    for (uint32_t p = 0; p < garment->panel_count; p++) {
        json_begin_array(out, garment->panel_names[p]);
        for (uint32_t v = 0; v < sv_mesh_get_data(garment->panels[p].mesh)->vertex_count; v++) {
            json_write_integer(out, NULL, *next++);
        }
        json_end_array(out);
    }
    json_end_object(out);
    json_begin_array(out, "source_triangles");
    for (uint32_t t = 0; t < sewn->data.triangle_count; t++) {
        if (sewn->source_triangles[t] == SV_NONE) {
            json_write_null(out, NULL);
        } else {
            json_write_integer(out, NULL, sewn->source_triangles[t]);
        }
    }
    json_end_array(out);
    json_begin_array(out, "rest_lengths");
    for (uint32_t t = 0; t < sewn->data.triangle_count; t++) {
        json_write_vec3(out, NULL, sewn->rest_lengths[t]);
    }
    json_end_array(out);
    json_end_object(out);
}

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

static void write_record_member(void *out, const mesh_record *record) {
    write_record(out, "mesh", record);
}

static bool store_and_answer(call *call, const sv_garment *garment, const garment_notches *notches,
                             sv_sewn *sewn, bool keep) {
    json_begin_object(call->out, NULL);
    if (sewn->vertex_map != NULL) {
        write_maps(call->out, garment, sewn);
    } else {
        json_write_null(call->out, "maps");
    }
    char id[MESH_ID_SIZE];
    if (!write_warnings(call, garment, notches, sewn) ||
        !mesh_id_of_content(call, "sewn", &sewn->data, NULL, id)) {
        return false;
    }
    publication publication = publication_of_result(call, keep, write_record_member);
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
