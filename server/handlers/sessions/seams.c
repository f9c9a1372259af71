#include "handlers/sessions/seams.h"

#include "handlers/call/names.h"
#include "handlers/handlers.h"
#include "handlers/sessions/stitches.h"

#include <selvage/seam.h>

#include <math.h>

enum {
    MAX_SIDE_LISTS = 256
};

static const char *const SIDE_NAMES[] = {"a", "b"};

static void add_named_list(call *call, const json_value *name, seam_side *side) {
    const item *list = find_named_item(call, ITEM_LIST, name);
    if (list != NULL) {
        memcpy(side->lists[side->count++], list->name, NAME_SIZE);
    }
}

static seam_side read_side(call *call, const json_value *value) {
    size_t count = json_is_array(value) ? json_count(value, MAX_SIDE_LISTS) : 1;
    if (!json_is_present(value) || count == 0) {
        json_refuse(value, "must be a list's name, or an array of one or more");
    }
    seam_side side = {call_allocate(call, count, NAME_SIZE), 0};
    if (side.lists == NULL) {
        return side;
    }
    if (!json_is_array(value)) {
        add_named_list(call, value, &side);
        return side;
    }
    json_iterator elements = json_elements(value);
    for (json_value name; json_next(&elements, &name);) {
        add_named_list(call, &name, &side);
    }
    return side;
}

bool put_seam(call *call, const char *name, const json_value *value) {
    /* A seam as GET gave it also holds the last five, which are derived. */
    json_expect_object(value, KEYWORDS("a", "b", "flip", "length_tolerance", "length_a", "length_b",
                                       "stitches", "pairs", "warnings"));
    item seam = item_named(ITEM_SEAM, name);
    for (int side = 0; side < 2; side++) {
        seam.seam.sides[side] = read_side(call, JSON_AT(value, SIDE_NAMES[side]));
    }
    seam.seam.flip = json_bool_or(JSON_AT(value, "flip"), false);
    seam.seam.length_tolerance = json_number_or(JSON_AT(value, "length_tolerance"), 0, INFINITY,
                                                SV_DEFAULT_LENGTH_TOLERANCE);
    return call_ok(call) && session_put(call->session, call->task, &seam);
}

void write_seam_members(buffer *out, const seam_item *seam) {
    for (int side = 0; side < 2; side++) {
        json_begin_array(out, SIDE_NAMES[side]);
        for (uint32_t i = 0; i < seam->sides[side].count; i++) {
            json_write_string(out, NULL, seam->sides[side].lists[i]);
        }
        json_end_array(out);
    }
    json_write_bool(out, "flip", seam->flip);
    json_write_number(out, "length_tolerance", seam->length_tolerance);
}

static bool side_uses(const seam_side *side, const char *list) {
    for (uint32_t i = 0; i < side->count; i++) {
        if (strcmp(side->lists[i], list) == 0) {
            return true;
        }
    }
    return false;
}

bool require_no_seams(call *call, const char *list) {
    for (uint32_t i = 0; i < session_count(call->session, ITEM_SEAM); i++) {
        const item *seam = session_item_at(call->session, ITEM_SEAM, i);
        if (side_uses(&seam->seam.sides[0], list) || side_uses(&seam->seam.sides[1], list)) {
            return FAIL(call->fault, FAULT_IN_USE,
                        "the seam \"%s\" uses the list \"%s\"; delete or change the seam first",
                        seam->name, list);
        }
    }
    return true;
}

static bool answer_with_seam(call *call) {
    const item *seam = find_path_item(call, ITEM_SEAM);
    if (seam == NULL) {
        return false;
    }
    json_begin_object(call->out, NULL);
    write_seam_members(call->out, &seam->seam);
    if (!write_stitching(call, seam)) {
        return false;
    }
    json_end_object(call->out);
    return true;
}

bool handle_seam_get(call *call) {
    return call_open_session(call, SESSION_READ) != NULL && answer_with_seam(call);
}

bool handle_seam_put(call *call) {
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           put_seam(call, call->name, &call->body) && answer_with_seam(call);
}

bool handle_seam_delete(call *call) {
    call->response->status = 204;
    return call_open_session(call, SESSION_CHANGE) != NULL &&
           find_path_item(call, ITEM_SEAM) != NULL &&
           session_remove(call->session, call->task, ITEM_SEAM, call->name);
}
