/* Finding the seams whose panels are set where they cannot meet round the body. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/table.h"

#include <selvage/placing.h>

static const struct {
    const char *code;
    const char *detail;
} WARNINGS[] = {
    [SV_SEAM_CROSSES_BODY] = {"crosses_body", "the seam runs from the body's left to its right"},
    [SV_SEAM_FAR_APART] = {"far_apart", "one side of the seam is much higher than the other"},
    [SV_SEAM_TURNED_ROUND] = {"turned_round", "the seam's sides run against each other"},
};

static bool is_placed(const call *call, const sv_garment *garment, sv_seam_side side) {
    for (uint32_t i = 0; i < side.list_count; i++) {
        const table_item *place = find_table_place(call, garment->panel_names[side.lists[i].panel]);
        if (place != NULL && !place->placed) {
            return false;
        }
    }
    return true;
}

static bool write_warnings(call *call, const item *stored_body) {
    sv_garment garment;
    sv_panel body;
    if (!place_panel(call, stored_body, &body) || !garment_from_session(call, NULL, &garment)) {
        return false;
    }
    sv_seam_reach *reaches = call_allocate(call, garment.seam_count, sizeof *reaches);
    sv_job *job = reaches != NULL ? call_job(call) : NULL;
    sv_error error;
    if (job == NULL ||
        !library_succeeded(
            call->fault, sv_garment_check_placing(&garment, &body, job, reaches, &error), &error)) {
        return false;
    }
    for (uint32_t i = 0; i < garment.seam_count; i++) {
        const sv_seam *seam = &garment.seams[i];
        if (reaches[i] != SV_SEAM_WITHIN_REACH && is_placed(call, &garment, seam->a) &&
            is_placed(call, &garment, seam->b)) {
            json_begin_object(call->out, NULL);
            json_write_string(call->out, "code", WARNINGS[reaches[i]].code);
            json_write_string(call->out, "detail", WARNINGS[reaches[i]].detail);
            json_write_string(call->out, "seam", seam->name);
            json_end_object(call->out);
        }
    }
    return true;
}

bool handle_placing_get(call *call) {
    if (call_open_session(call, SESSION_READ) == NULL) {
        return false;
    }
    const item *body = session_find(call->session, ITEM_BODY, BODY_NAME);
    json_begin_object(call->out, NULL);
    json_begin_array(call->out, "warnings");
    if (body != NULL && !write_warnings(call, body)) {
        return false;
    }
    json_end_array(call->out);
    json_end_object(call->out);
    return true;
}
