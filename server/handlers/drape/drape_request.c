#include "handlers/drape/drape_request.h"

#include "handlers/call/call_session.h"
#include "handlers/sessions/body.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/sessions.h"
#include "json/geometry.h"

#include <inttypes.h>

enum {
    MOST_PRESETS = 32
};

static const char *const HOLD_NAMES[] = {
    [SV_PIN_PLACE] = "place", [SV_PIN_HEIGHT] = "height", NULL};

static sv_unit choose_unit(call *call, const json_value *value) {
    sv_unit given = read_unit(value);
    sv_unit own = session_unit(call->session);
    if (own == SV_UNIT_NONE && given == SV_UNIT_NONE) {
        json_refuse(value, "is missing, and the session has no unit; give m, cm, mm or in");
    } else if (own != SV_UNIT_NONE && given != SV_UNIT_NONE && given != own) {
        json_refuse(value, "is %s, but the session's unit is %s; leave it out", sv_unit_name(given),
                    sv_unit_name(own));
    }
    return own != SV_UNIT_NONE ? own : given;
}

static sv_vec3 read_up(const json_value *value) {
    sv_vec3 up = json_is_present(value) ? json_vec3(value) : (sv_vec3){0, 1, 0};
    if (up.x == 0 && up.y == 0 && up.z == 0) {
        json_refuse(value, "is zero; give the direction against gravity, such as [0, 1, 0]");
    }
    return up;
}

/* The first preset when the value is absent. */
static sv_fabric read_preset(const json_value *value) {
    const char *names[MOST_PRESETS + 1] = {0};
    for (uint32_t i = 0; i < MOST_PRESETS; i++) {
        names[i] = sv_fabric_name(i);
    }
    sv_fabric fabric = {0};
    sv_fabric_from_name(names[json_keyword(value, names)], &fabric);
    return fabric;
}

/* `base` has the properties that an object leaves out. */
static sv_fabric read_fabric(const json_value *value, sv_fabric base) {
    if (!json_is_object(value)) {
        return read_preset(value);
    }
    json_expect_object(value, KEYWORDS("weight", "stretch", "bending_length", "friction"));
    sv_fabric fabric;
    fabric.weight = json_number_or(JSON_AT(value, "weight"), SV_MIN_FABRIC_WEIGHT,
                                   SV_MAX_FABRIC_WEIGHT, base.weight);
    fabric.stretch =
        json_number_or(JSON_AT(value, "stretch"), 0, SV_MAX_FABRIC_STRETCH, base.stretch);
    fabric.bending_length = json_number_or(JSON_AT(value, "bending_length"), SV_MIN_BENDING_LENGTH,
                                           SV_MAX_BENDING_LENGTH, base.bending_length);
    fabric.friction =
        json_number_or(JSON_AT(value, "friction"), 0, SV_MAX_FABRIC_FRICTION, base.friction);
    return fabric;
}

static const sv_fabric *read_fabrics(call *call) {
    sv_fabric standard = {0};
    sv_fabric_from_name(sv_fabric_name(0), &standard);
    sv_fabric common = read_fabric(JSON_AT(&call->body, "fabric"), standard);
    uint32_t count = session_count(call->session, ITEM_PANEL);
    sv_fabric *fabrics = call_allocate(call, count, sizeof *fabrics);
    bool *is_given = call_allocate(call, count, sizeof *is_given);
    if (fabrics == NULL || is_given == NULL) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        fabrics[i] = common;
    }
    json_value by_panel = json_member(&call->body, "fabrics");
    json_iterator members = json_members(&by_panel);
    for (json_value member; json_next(&members, &member);) {
        const item *panel = session_find(call->session, ITEM_PANEL, member.name);
        uint32_t index = panel != NULL ? session_index_of(call->session, panel) : SV_NONE;
        if (index == SV_NONE) {
            json_refuse(&member, "is for no panel of the session");
        } else if (is_given[index]) {
            json_refuse(&member, "is given twice");
        } else {
            is_given[index] = true;
            fabrics[index] = read_fabric(&member, common);
        }
    }
    return fabrics;
}

static void read_pin(call *call, const json_value *value, drape_pin *pin) {
    json_expect_object(value, KEYWORDS("list", "hold"));
    pin->hold = (sv_pin_hold)json_keyword(JSON_AT(value, "hold"), HOLD_NAMES);
    const item *list = find_named_item(call, ITEM_LIST, JSON_AT(value, "list"));
    if (list != NULL) {
        const item *panel = session_find(call->session, ITEM_PANEL, list->list.panel);
        pin->list = (sv_seam_list){session_index_of(call->session, panel), list->list.run};
    }
}

static void read_pins(call *call, const json_value *value, drape_request *request) {
    if (!json_is_present(value)) {
        return;
    }
    drape_pin *pins = call_allocate(call, json_count(value, MAX_LISTS), sizeof *pins);
    json_iterator elements = json_elements(value);
    for (json_value element; pins != NULL && json_next(&elements, &element);) {
        read_pin(call, &element, &pins[request->pin_count++]);
    }
    request->pins = pins;
}

/* The library checks the count again after welding, which adds a few triangles. */
static bool check_size(call *call, drape_request *request) {
    const services *services = call->services;
    bool is_own_limit = services->max_drape_triangles <= services->max_triangles;
    request->max_triangles = is_own_limit ? services->max_drape_triangles : services->max_triangles;
    uint64_t count = 0;
    for (uint32_t i = 0; i < request->garment.panel_count; i++) {
        count += sv_mesh_get_analysis(request->garment.panels[i].mesh)->topology.triangles;
    }
    return count <= request->max_triangles ||
           FAIL(call->fault, FAULT_TOO_LARGE,
                "the panels have %" PRIu64 " triangles, and a drape takes at most %" PRIu32
                "; use coarser meshes, or raise %s",
                count, request->max_triangles,
                is_own_limit ? "--max-drape-triangles" : "--max-triangles");
}

bool read_drape_request(call *call, drape_request *request) {
    const json_value *members = &call->body;
    json_expect_object(members, KEYWORDS("seams", "maps", "keep", "preview", "fabric", "fabrics",
                                         "pins", "up", "unit"));
    *request = (drape_request){0};
    request->maps = json_bool_or(JSON_AT(members, "maps"), false);
    request->keep = json_bool_or(JSON_AT(members, "keep"), false);
    request->preview = json_bool_or(JSON_AT(members, "preview"), false);
    request->fabrics = read_fabrics(call);
    read_pins(call, JSON_AT(members, "pins"), request);
    request->up = read_up(JSON_AT(members, "up"));
    const bool *chosen = read_chosen_seams(call);
    request->unit = choose_unit(call, JSON_AT(members, "unit"));
    const item *body = find_body(call);
    return garment_from_session(call, chosen, &request->garment) && check_size(call, request) &&
           find_garment_notches(call, &request->garment, SV_NONE, &request->notches) &&
           (body == NULL || place_panel(call, body, &request->body));
}
