#include "handlers/sessions/seams.h"

#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/garment.h"
#include "handlers/sessions/seam_notches.h"
#include "handlers/sessions/seam_order.h"
#include "handlers/sessions/seam_warnings.h"

#include <selvage/seam.h>

#include <math.h>

enum {
    MAX_STITCHES = 1000000,
    WORK_PER_SEAM = 500, /* in edges written */
    REASON_SIZE = 200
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

static bool choose_flip(call *call, item *seam) {
    /* A new session may bring many seams, whose work adds up. */
    uint64_t seams = call->session_is_new ? session_count(call->session, ITEM_SEAM) + 1 : 1;
    sv_seam_options *options = call_seam_options(call, 1);
    sv_garment garment;
    if (options == NULL || !garment_of_new_seam(call, seam, &garment) ||
        !call_expect_work(call, seams * count_seam_edges(garment.seams))) {
        return false;
    }
    sv_error error;
    sv_status status =
        sv_seam_options_set_notches(options, 0, seam->seam.notches, seam->seam.notch_count, &error);
    if (status == SV_OK) {
        status = sv_seam_choose_flip(&garment, 0, options, &seam->seam.flip, &error);
    }
    return library_succeeded(call->fault, status, &error);
}

/* Needs the seam's sides and notches. */
static void read_flip(call *call, const json_value *value, item *seam) {
    if (json_is_text(value, "auto")) {
        choose_flip(call, seam);
    } else if (json_is_present(value) && !json_is_bool(value)) {
        json_refuse(value, "must be true, false or \"auto\"");
    } else {
        seam->seam.flip = json_bool_or(value, false);
    }
}

bool put_seam(call *call, const char *name, const json_value *value) {
    /* A seam as GET gave it also holds the last six, which are derived. */
    json_expect_object(value, KEYWORDS("a", "b", "flip", "order", "length_tolerance", "notches",
                                       "matched_notches", "length_a", "length_b", "stitches",
                                       "pairs", "warnings"));
    item seam = item_named(ITEM_SEAM, name);
    for (int side = 0; side < 2; side++) {
        seam.seam.sides[side] = read_side(call, JSON_AT(value, SIDE_NAMES[side]));
    }
    read_seam_notches(call, JSON_AT(value, "notches"), &seam.seam);
    bool is_ordered = json_has(value, "order");
    json_keyword(JSON_AT(value, "order"), KEYWORDS("auto"));
    if (!is_ordered || !json_is_text(JSON_AT(value, "flip"), "auto")) {
        read_flip(call, JSON_AT(value, "flip"), &seam);
    }
    seam.seam.length_tolerance = json_number_or(JSON_AT(value, "length_tolerance"), 0, INFINITY,
                                                SV_DEFAULT_LENGTH_TOLERANCE);
    return call_ok(call) && session_put(call->session, call->task, &seam) &&
           (!is_ordered || order_seam(call, name));
}

static void write_seam_members(buffer *out, const seam_item *seam) {
    for (int side = 0; side < 2; side++) {
        json_begin_array(out, SIDE_NAMES[side]);
        for (uint32_t i = 0; i < seam->sides[side].count; i++) {
            json_write_string(out, NULL, seam->sides[side].lists[i]);
        }
        json_end_array(out);
    }
    json_write_bool(out, "flip", seam->flip);
    json_write_number(out, "length_tolerance", seam->length_tolerance);
    write_seam_notches(out, seam);
}

static void write_anchor(buffer *out, const char *name, const sv_garment *garment,
                         const sv_anchor *anchor) {
    json_begin_object(out, name);
    json_write_string(out, "panel", garment->panel_names[anchor->panel]);
    json_write_integer(out, "v1", anchor->v1);
    json_write_integer(out, "v2", anchor->v2);
    json_write_number(out, "t", anchor->t);
    json_write_number(out, "s", anchor->s);
    json_write_vec3(out, "point", anchor->point);
    json_end_object(out);
}

static void write_particle(buffer *out, const char *name, const sv_garment *garment,
                           sv_particle particle) {
    json_begin_object(out, name);
    json_write_string(out, "panel", garment->panel_names[particle.panel]);
    json_write_integer(out, "vertex", particle.vertex);
    json_end_object(out);
}

static void write_stitches_and_pairs(buffer *out, const sv_garment *garment,
                                     const sv_stitching *stitching) {
    json_begin_array(out, "stitches");
    for (size_t i = 0; i < stitching->stitch_count; i++) {
        json_begin_object(out, NULL);
        write_anchor(out, "a", garment, &stitching->stitches[i].a);
        write_anchor(out, "b", garment, &stitching->stitches[i].b);
        json_end_object(out);
    }
    json_end_array(out);
    json_begin_array(out, "pairs");
    for (size_t i = 0; i < stitching->pair_count; i++) {
        json_begin_object(out, NULL);
        write_particle(out, "a", garment, stitching->pairs[i].a);
        write_particle(out, "b", garment, stitching->pairs[i].b);
        json_end_object(out);
    }
    json_end_array(out);
}

typedef struct stitched_seam {
    sv_garment garment; /* with the seam's neighbours */
    uint32_t index;
    const mark_match *marks;
    sv_stitching stitching; /* the caller frees it after a success */
} stitched_seam;

/* A seam that is being set from `given` must have marks that pair. One that is only read, for
 * which `given` is NULL, gets a warning instead. */
static bool stitch_seam(call *call, const item *seam, const json_value *given,
                        stitched_seam *stitched) {
    sv_garment *garment = &stitched->garment;
    garment_notches notches;
    if (!garment_around_seam(call, seam, garment, &stitched->index) ||
        !find_garment_notches(call, garment, stitched->index, &notches)) {
        return false;
    }
    stitched->marks = &notches.matches[stitched->index];
    if (given != NULL && !marks_can_be_paired(stitched->marks)) {
        char reason[REASON_SIZE];
        describe_unpaired_marks(stitched->marks, reason, sizeof reason);
        json_refuse(JSON_AT(given, "notches"), "cannot be paired: %s", reason);
        return false;
    }
    if (!call_expect_work(call, count_seam_edges(&garment->seams[stitched->index]))) {
        return false;
    }
    sv_error error;
    sv_status status =
        sv_seam_stitch_with_options(garment, stitched->index, notches.options, MAX_STITCHES, NULL,
                                    &stitched->stitching, &error);
    return library_succeeded(call->fault, status, &error);
}

bool put_checked_seam(call *call, const char *name, const json_value *value) {
    stitched_seam stitched;
    if (!put_seam(call, name, value) ||
        !stitch_seam(call, session_find(call->session, ITEM_SEAM, name), value, &stitched)) {
        return false;
    }
    sv_stitching_free(&stitched.stitching);
    return true;
}

static bool write_warnings(call *call, const stitched_seam *stitched, bool is_out_of_order) {
    const sv_garment *garment = &stitched->garment;
    uint32_t *overlaps = call_allocate(call, garment->seam_count, sizeof *overlaps);
    if (overlaps == NULL) {
        return false;
    }
    sv_error error;
    sv_status status = sv_seams_find_overlaps(garment->panels, garment->panel_count, garment->seams,
                                              garment->seam_count, overlaps, &error);
    if (!library_succeeded(call->fault, status, &error)) {
        return false;
    }
    seam_findings findings = {&stitched->stitching, stitched->marks, overlaps[stitched->index],
                              is_out_of_order};
    write_seam_warnings(call->out, garment, stitched->index, &findings);
    return true;
}

/* Writes what follows from a seam, as members: its lengths, stitches, pairs and warnings. */
static bool write_stitching(call *call, const item *seam, const json_value *given,
                            bool is_out_of_order) {
    stitched_seam stitched;
    if (!stitch_seam(call, seam, given, &stitched)) {
        return false;
    }
    if (seam->seam.marks != MARKS_IGNORED) {
        const mark_match *marks = stitched.marks;
        write_notch_array(call->out, "matched_notches", marks->notches,
                          marks_can_be_paired(marks) ? marks->counts[0] : 0);
    }
    json_write_number(call->out, "length_a", stitched.stitching.length_a);
    json_write_number(call->out, "length_b", stitched.stitching.length_b);
    write_stitches_and_pairs(call->out, &stitched.garment, &stitched.stitching);
    bool is_written = write_warnings(call, &stitched, is_out_of_order);
    sv_stitching_free(&stitched.stitching);
    return is_written;
}

bool write_seams(call *call, bool measured) {
    uint32_t count = session_count(call->session, ITEM_SEAM);
    const bool *is_out_of_order = NULL;
    if (measured && call_expect_work(call, (uint64_t)count * WORK_PER_SEAM)) {
        is_out_of_order = find_seams_out_of_order(call);
    }
    json_begin_object(call->out, "seams");
    for (uint32_t i = 0; i < count; i++) {
        const item *seam = session_item_at(call->session, ITEM_SEAM, i);
        json_begin_object(call->out, seam->name);
        write_seam_members(call->out, &seam->seam);
        if (is_out_of_order != NULL && !write_stitching(call, seam, NULL, is_out_of_order[i])) {
            return false;
        }
        json_end_object(call->out);
    }
    json_end_object(call->out);
    return call_ok(call);
}

static bool answer_with_seam(call *call) {
    const item *seam = find_path_item(call, ITEM_SEAM);
    if (seam == NULL) {
        return false;
    }
    json_begin_object(call->out, NULL);
    write_seam_members(call->out, &seam->seam);
    const json_value *given = call->session_access == SESSION_CHANGE ? &call->body : NULL;
    if (!write_stitching(call, seam, given, false)) {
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
