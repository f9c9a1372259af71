/* Finding the seams between a session's panels, and adding them. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/lists.h"

#include <selvage/find_seams.h>

#include <math.h>
#include <stdio.h>

static const char *const SIDE_NAMES[] = {"a", "b"};

/* The items that one seam is stored as. */
typedef struct seam_names {
    char seam[NAME_SIZE];
    char lists[2][NAME_SIZE];
} seam_names;

/* Names the seam "seam N" and its lists "seam N a" and "seam N b", with the first N above `number`
 * for which all three are free. */
static seam_names choose_names(const session *session, uint32_t *number) {
    seam_names names;
    bool is_taken = true;
    while (is_taken) {
        snprintf(names.seam, NAME_SIZE, "seam %u", ++*number);
        is_taken = session_find(session, ITEM_SEAM, names.seam) != NULL;
        for (int side = 0; side < 2; side++) {
            snprintf(names.lists[side], NAME_SIZE, "seam %u %s", *number, SIDE_NAMES[side]);
            is_taken |= session_find(session, ITEM_LIST, names.lists[side]) != NULL;
        }
    }
    return names;
}

static const sv_seam_list *list_of(const sv_seam *seam, int side) {
    return side == 0 ? seam->a.lists : seam->b.lists;
}

static bool add_seam(call *call, const sv_garment *garment, const sv_seam *found,
                     seam_names *names) {
    item seam = item_named(ITEM_SEAM, names->seam);
    seam.seam.flip = found->flip;
    seam.seam.length_tolerance = found->length_tolerance;
    for (int side = 0; side < 2; side++) {
        item list = item_named(ITEM_LIST, names->lists[side]);
        memcpy(list.list.panel, garment->panel_names[list_of(found, side)->panel], NAME_SIZE);
        list.list.run = list_of(found, side)->run;
        if (!session_put(call->session, call->task, &list)) {
            return false;
        }
        seam.seam.sides[side] = (seam_side){&names->lists[side], 1};
    }
    return session_put(call->session, call->task, &seam);
}

/* `names` is NULL for a seam that was not added. */
static bool write_seam(call *call, const sv_garment *garment, const sv_seam *seam,
                       const seam_names *names) {
    json_begin_object(call->out, NULL);
    if (names != NULL) {
        json_write_string(call->out, "name", names->seam);
    }
    for (int side = 0; side < 2; side++) {
        list_item list = {.run = list_of(seam, side)->run};
        memcpy(list.panel, garment->panel_names[list_of(seam, side)->panel], NAME_SIZE);
        json_begin_array(call->out, SIDE_NAMES[side]);
        if (!write_list(call, NULL, &list, DETAIL_ITEMS)) {
            return false;
        }
        json_end_array(call->out);
    }
    json_write_bool(call->out, "flip", seam->flip);
    json_end_object(call->out);
    return true;
}

static bool answer_with_seams(call *call, const sv_garment *garment, const sv_found_seams *found,
                              bool apply) {
    uint32_t count = 0;
    const sv_seam *seams = sv_found_seams_get(found, &count);
    json_begin_object(call->out, NULL);
    json_begin_array(call->out, "seams");
    for (uint32_t i = 0, number = 0; i < count; i++) {
        seam_names names = choose_names(call->session, &number);
        if ((apply && !add_seam(call, garment, &seams[i], &names)) ||
            !write_seam(call, garment, &seams[i], apply ? &names : NULL)) {
            return false;
        }
    }
    json_end_array(call->out);
    json_end_object(call->out);
    return true;
}

bool handle_find_seams(call *call) {
    json_expect_object(&call->body, KEYWORDS("max_gap", "apply"));
    bool apply = json_bool_or(JSON_AT(&call->body, "apply"), false);
    double max_gap =
        json_number_or(JSON_AT(&call->body, "max_gap"), 0, INFINITY, SV_GAP_FROM_EDGES);
    sv_garment garment;
    if (call_open_session(call, apply ? SESSION_CHANGE : SESSION_READ) == NULL ||
        !garment_from_session(call, NULL, &garment)) {
        return false;
    }
    sv_job *job = call_job(call);
    if (job == NULL) {
        return false;
    }
    sv_found_seams *found = NULL;
    sv_error error;
    sv_status status = sv_seams_find(&garment, max_gap, MAX_SEAMS, job, &found, &error);
    bool answered = library_succeeded(call->fault, status, &error) &&
                    answer_with_seams(call, &garment, found, apply);
    sv_found_seams_destroy(found);
    return answered;
}
