#include "handlers/sessions/on_body.h"

#include "handlers/call/call_session.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/panels.h"
#include "json/geometry.h"

#include <selvage/placing.h>
#include <selvage/raycast.h>

static sv_vec3 read_spot(const json_value *request, const sv_panel *body) {
    if (json_choose_member(request, KEYWORDS("ray", "point")) != 0) {
        return json_vec3(JSON_AT(request, "point"));
    }
    sv_pointer pointer;
    sv_ray ray = json_ray(JSON_AT(request, "ray"), &pointer);
    sv_hit hit = {0};
    if (!json_failed(request) && !sv_raycast(body, ray, NULL, &hit)) {
        json_refuse(JSON_AT(request, "ray"), "misses the body");
    }
    return hit.point;
}

static bool read_options(const json_value *request, const mesh_marks *marks,
                         sv_placing_options *options) {
    sv_error error;
    json_value gap = json_member(request, "gap");
    json_value turn = json_member(request, "turn");
    json_value up = json_member(request, "up");
    if (json_is_present(&gap)) {
        json_accept(&gap, sv_placing_options_set_gap(options, json_number(&gap), &error), &error);
    }
    if (json_is_present(&turn)) {
        json_accept(&turn, sv_placing_options_set_turn(options, json_number(&turn), &error),
                    &error);
    }
    if (json_is_present(&up)) {
        json_accept(&up, sv_placing_options_set_up(options, json_vec3(&up), &error), &error);
    }
    if (marks != NULL) {
        json_accept(request, sv_placing_options_set_grain(options, marks->grain, &error), &error);
    }
    return !json_failed(request);
}

/* A panel that is new has no seams yet. */
static bool follow_seams(call *call, const char *name, sv_placing_options *options) {
    const item *panel = session_find(call->session, ITEM_PANEL, name);
    if (panel == NULL) {
        return true;
    }
    sv_garment garment;
    sv_job *job = garment_from_session(call, NULL, &garment) ? call_job(call) : NULL;
    if (job == NULL) {
        return false;
    }
    double girth = 0;
    sv_error error;
    sv_status status = sv_garment_measure_tube(&garment, session_index_of(call->session, panel),
                                               job, &girth, &error);
    return library_succeeded(call->fault, status, &error) &&
           library_succeeded(call->fault, sv_placing_options_set_tube(options, girth, &error),
                             &error);
}

bool set_on_body(call *call, const char *name, const json_value *request, const cached_mesh *mesh,
                 sv_transform *transform) {
    const item *stored = session_find(call->session, ITEM_BODY, BODY_NAME);
    if (json_expect_object(request,
                           KEYWORDS("ray", "point", "gap", "turn", "up", "follow_seams")) &&
        stored == NULL) {
        json_refuse(request, "needs a body, and the session has none; PUT one first");
    }
    sv_panel body;
    if (!call_ok(call) || !task_require_pace(call->task, PACE_LONG) ||
        !place_panel(call, stored, &body)) {
        return false;
    }
    sv_vec3 point = read_spot(request, &body);
    bool follows_seams = json_bool_or(JSON_AT(request, "follow_seams"), false);
    sv_panel panel = {mesh->geometry, *transform};
    sv_placing_options *options = NULL;
    sv_error error;
    bool is_set =
        call_ok(call) &&
        library_succeeded(call->fault, sv_placing_options_create(&options, &error), &error) &&
        read_options(request, mesh->record.marks, options) &&
        (!follows_seams || follow_seams(call, name, options)) &&
        json_accept(request, sv_place_on_body(&panel, &body, point, options, transform, &error),
                    &error);
    sv_placing_options_destroy(options);
    return is_set;
}
