/* Folding a session's flat layout into a front and a back. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/seam_notches.h"
#include "handlers/sessions/table.h"

#include <selvage/placing.h>

static bool put_folded(call *call, const item *panel, bool folded) {
    if (!folded) {
        return true;
    }
    bool uses_table = call->on_table || find_table_place(call, panel->name) != NULL;
    return (!uses_table || mark_as_placed(call, panel->name)) &&
           session_put(call->session, call->task, panel);
}

static bool answer_with_panels(call *call, const sv_transform *transforms, bool folded,
                               bool apply) {
    json_begin_object(call->out, NULL);
    json_write_bool(call->out, "folded", folded);
    json_begin_object(call->out, "panels");
    for (uint32_t i = 0; i < session_count(call->session, ITEM_PANEL); i++) {
        item panel = *session_item_at(call->session, ITEM_PANEL, i);
        panel.panel.transform = transforms[i];
        if (apply && !put_folded(call, &panel, folded)) {
            return false;
        }
        write_panel(call->out, panel.name, &panel.panel);
    }
    json_end_object(call->out);
    json_end_object(call->out);
    return true;
}

bool handle_fold(call *call) {
    json_expect_object(&call->body, KEYWORDS("apply"));
    bool apply = json_bool_or(JSON_AT(&call->body, "apply"), false);
    sv_garment garment;
    garment_notches notches;
    if (call_open_session(call, apply ? SESSION_CHANGE : SESSION_READ) == NULL ||
        !garment_from_session(call, NULL, &garment) ||
        !find_garment_notches(call, &garment, SV_NONE, &notches)) {
        return false;
    }
    sv_transform *transforms = call_allocate(call, garment.panel_count, sizeof *transforms);
    sv_job *job = transforms != NULL ? call_job(call) : NULL;
    if (job == NULL) {
        return false;
    }
    bool folded = false;
    sv_error error;
    sv_status status = sv_fold_garment(&garment, notches.options, job, transforms, &folded, &error);
    return library_succeeded(call->fault, status, &error) &&
           answer_with_panels(call, transforms, folded, apply);
}
