#include "handlers/sessions/seam_notches.h"

#include "handlers/sessions/garment.h"

#include <stdio.h>

static double read_share(const json_value *value, double previous) {
    double share = json_number(value);
    if (!sv_notch_can_follow(0, share)) {
        json_refuse(value, "must be above 0 and below 1, by at least %g; the ends meet anyway",
                    SV_MIN_NOTCH_GAP);
    } else if (!sv_notch_can_follow(previous, share)) {
        json_refuse(value, "must be at least %g above the notch before it, which is at %g",
                    SV_MIN_NOTCH_GAP, previous);
    }
    return share;
}

static sv_notch read_notch(const json_value *pair, sv_notch previous) {
    sv_notch notch = {0, 0};
    if (!json_is_array(pair) || json_count(pair, SIZE_MAX) != 2) {
        json_refuse(pair, "must be an array of two numbers: a share of side a, and one of side b");
        return notch;
    }
    json_iterator shares = json_elements(pair);
    json_value share;
    if (json_next(&shares, &share)) {
        notch.a = read_share(&share, previous.a);
    }
    if (json_next(&shares, &share)) {
        notch.b = read_share(&share, previous.b);
    }
    return notch;
}

void read_seam_notches(call *call, const json_value *value, seam_item *seam) {
    if (json_is_text(value, "marks")) {
        seam->marks = MARKS_REQUIRED;
    } else if (json_is_text(value, "auto")) {
        seam->marks = MARKS_IF_PAIRED;
    }
    if (!json_is_present(value) || seam->marks != MARKS_IGNORED) {
        return;
    }
    if (!json_is_array(value)) {
        json_refuse(value, "must be \"marks\", \"auto\", or an array of pairs of shares");
        return;
    }
    seam->notches = call_allocate(call, json_count(value, MAX_SEAM_NOTCHES), sizeof(sv_notch));
    sv_notch notch = {0, 0};
    json_iterator elements = json_elements(value);
    for (json_value pair; seam->notches != NULL && json_next(&elements, &pair);) {
        notch = read_notch(&pair, notch);
        seam->notches[seam->notch_count++] = notch;
    }
}

void write_notch_array(buffer *out, const char *name, const sv_notch *notches, uint32_t count) {
    json_begin_array(out, name);
    for (uint32_t i = 0; i < count; i++) {
        json_begin_array(out, NULL);
        json_write_number(out, NULL, notches[i].a);
        json_write_number(out, NULL, notches[i].b);
        json_end_array(out);
    }
    json_end_array(out);
}

void write_seam_notches(buffer *out, const seam_item *seam) {
    if (seam->marks != MARKS_IGNORED) {
        json_write_string(out, "notches", seam->marks == MARKS_REQUIRED ? "marks" : "auto");
    } else if (seam->notch_count > 0) {
        write_notch_array(out, "notches", seam->notches, seam->notch_count);
    }
}

void describe_unpaired_marks(const mark_match *match, char *text, size_t size) {
    snprintf(text, size, "side a has %u marked %s and side b has %u, not counting their ends; %s",
             match->counts[0], match->counts[0] == 1 ? "notch" : "notches", match->counts[1],
             match->counts[0] == match->counts[1]
                 ? "that is more than one seam may have, so divide it"
                 : "check the lists' ends, or give the notches as shares");
}

/* The marks of each panel that the garment has placed. */
static const sv_marked_vertices *list_panel_marks(call *call, const sv_garment *garment) {
    sv_marked_vertices *marks = call_allocate(call, garment->panel_count, sizeof *marks);
    for (uint32_t i = 0; marks != NULL && i < garment->panel_count; i++) {
        if (garment->panels[i].mesh == NULL) {
            continue;
        }
        const item *panel = session_item_at(call->session, ITEM_PANEL, i);
        const cached_mesh *mesh = call_borrow_mesh(call, panel->panel.mesh);
        if (mesh == NULL) {
            return NULL;
        }
        const mesh_marks *marked = mesh->record.marks;
        if (marked != NULL) {
            marks[i] = (sv_marked_vertices){marked->notches, marked->notch_count};
        }
    }
    return marks;
}

static bool match_marks(call *call, const sv_garment *garment, uint32_t seam,
                        const sv_marked_vertices *marks, mark_match *match) {
    sv_notch *notches = call_allocate(call, MAX_SEAM_NOTCHES, sizeof *notches);
    if (notches == NULL) {
        return false;
    }
    match->notches = notches;
    sv_error error;
    sv_status status =
        sv_seam_match_marks(garment, seam, marks, notches, MAX_SEAM_NOTCHES, match->counts, &error);
    return library_succeeded(call->fault, status, &error);
}

bool find_garment_notches(call *call, const sv_garment *garment, uint32_t only,
                          garment_notches *found) {
    sv_seam_options *options = call_seam_options(call, garment->seam_count);
    mark_match *matches = call_allocate(call, garment->seam_count, sizeof *matches);
    const sv_marked_vertices *marks = list_panel_marks(call, garment);
    *found = (garment_notches){options, matches};
    uint64_t edges = 0;
    for (uint32_t i = 0; marks != NULL && call_ok(call) && i < garment->seam_count; i++) {
        if (only != SV_NONE && i != only) {
            continue;
        }
        const sv_seam *seam = &garment->seams[i];
        const seam_item *stored = &session_find(call->session, ITEM_SEAM, seam->name)->seam;
        const sv_notch *notches = stored->notches;
        uint32_t count = stored->notch_count;
        if (stored->marks != MARKS_IGNORED) {
            edges += count_seam_edges(seam);
            if (!call_expect_work(call, edges) ||
                !match_marks(call, garment, i, marks, &matches[i])) {
                return false;
            }
            if (stored->marks == MARKS_IF_PAIRED && !marks_can_be_paired(&matches[i])) {
                matches[i] = (mark_match){0};
            }
            notches = matches[i].notches;
            count = marks_can_be_paired(&matches[i]) ? matches[i].counts[0] : 0;
        }
        sv_error error;
        sv_status status = sv_seam_options_set_notches(options, i, notches, count, &error);
        library_succeeded(call->fault, status, &error);
    }
    return call_ok(call);
}
