/* A design's stitches, as the seams "stitch 1", "stitch 2" and so on. The seam "stitch 1" joins the
 * lists "stitch 1 a" and "stitch 1 b". A later import knows them by these names. */
#include "handlers/import/import.h"
#include "handlers/sessions/garment.h"
#include "model/item_kinds.h"

#include <stdio.h>

typedef struct stitch_names {
    char seam[NAME_SIZE];
    char lists[2][NAME_SIZE];
} stitch_names;

static stitch_names names_of(unsigned long number) {
    stitch_names names = {0};
    snprintf(names.seam, NAME_SIZE, "stitch %lu", number);
    snprintf(names.lists[0], NAME_SIZE, "stitch %lu a", number);
    snprintf(names.lists[1], NAME_SIZE, "stitch %lu b", number);
    return names;
}

/* Removing */

static bool is_on_replaced_panel(const import *import, const item *list) {
    for (uint32_t i = 0; list != NULL && i < import->panel_count; i++) {
        if (import->panels[i].replaces && strcmp(import->panels[i].name, list->list.panel) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether the seam has just its own two lists, or has been deleted. */
static bool is_as_imported(const item *seam, const stitch_names *names) {
    for (size_t i = 0; seam != NULL && i < 2; i++) {
        const seam_side *side = &seam->seam.sides[i];
        if (side->count != 1 || strcmp(side->lists[0], names->lists[i]) != 0) {
            return false;
        }
    }
    return true;
}

static bool remove_stitch(call *call, const import *import, const stitch_names *names) {
    session *session = call->session;
    if (!is_on_replaced_panel(import, session_find(session, ITEM_LIST, names->lists[0])) ||
        !is_on_replaced_panel(import, session_find(session, ITEM_LIST, names->lists[1])) ||
        !is_as_imported(session_find(session, ITEM_SEAM, names->seam), names)) {
        return true;
    }
    bool removed = session_remove(session, call->task, ITEM_SEAM, names->seam);
    /* A list that another seam uses stays, and is carried. */
    for (size_t i = 0; removed && i < 2; i++) {
        removed = session_remove(session, call->task, ITEM_LIST, names->lists[i]) ||
                  fault_dismiss(call->fault, FAULT_IN_USE);
    }
    return removed;
}

bool import_remove_old_seams(call *call, const import *import) {
    if (!import->options.replace || import->seam_count == 0) {
        return true;
    }
    /* A stitch takes the lowest free number, and only a seam or a list can take a number away. */
    for (unsigned long number = 1; number <= MAX_SEAMS + MAX_LISTS; number++) {
        stitch_names names = names_of(number);
        if (!remove_stitch(call, import, &names)) {
            return false;
        }
    }
    return true;
}

/* Adding */

static bool names_are_free(const session *session, const stitch_names *names) {
    return session_find(session, ITEM_SEAM, names->seam) == NULL &&
           session_find(session, ITEM_LIST, names->lists[0]) == NULL &&
           session_find(session, ITEM_LIST, names->lists[1]) == NULL;
}

/* Advances `number` to the one that it uses. */
static bool put_stitch(call *call, const import *import, const sv_seam *stitch,
                       unsigned long *number) {
    stitch_names names = names_of(*number);
    while (!names_are_free(call->session, &names)) {
        names = names_of(++*number);
    }
    item seam = item_named(ITEM_SEAM, names.seam);
    seam.seam.flip = stitch->flip;
    seam.seam.length_tolerance = stitch->length_tolerance;
    const sv_seam_list *sides[] = {stitch->a.lists, stitch->b.lists};
    for (size_t i = 0; i < 2; i++) {
        item list = item_named(ITEM_LIST, names.lists[i]);
        memcpy(list.list.panel, import->panels[sides[i]->panel].name, NAME_SIZE);
        list.list.run = sides[i]->run;
        if (!session_put(call->session, call->task, &list)) {
            return false;
        }
        seam.seam.sides[i] = (seam_side){&names.lists[i], 1};
    }
    return session_put(call->session, call->task, &seam);
}

/* The file's list, with its panel numbered as the session numbers it. */
static sv_seam_list in_session(const call *call, const import *import, sv_seam_list list) {
    const item *panel = session_find(call->session, ITEM_PANEL, import->panels[list.panel].name);
    return (sv_seam_list){session_index_of(call->session, panel), list.run};
}

/* Marks the file's stitches that share a stretch of border with a seam of the session. */
static bool find_sewn_stitches(call *call, const import *import, bool *is_sewn) {
    sv_garment garment;
    if (!garment_from_session(call, NULL, &garment)) {
        return false;
    }
    uint32_t count = garment.seam_count + import->seam_count;
    sv_seam *seams = call_allocate(call, count, sizeof *seams);
    sv_seam_list *lists = call_allocate(call, import->seam_count, 2 * sizeof *lists);
    uint32_t *overlaps = call_allocate(call, count, sizeof *overlaps);
    if (!call_ok(call)) {
        return false;
    }
    memcpy(seams, garment.seams, garment.seam_count * sizeof *seams);
    for (size_t i = 0; i < import->seam_count; i++) {
        lists[2 * i] = in_session(call, import, import->seams[i].a.lists[0]);
        lists[2 * i + 1] = in_session(call, import, import->seams[i].b.lists[0]);
        seams[garment.seam_count + i] =
            (sv_seam){.a = {&lists[2 * i], 1}, .b = {&lists[2 * i + 1], 1}};
    }
    sv_error error;
    sv_status status =
        sv_seams_find_overlaps(garment.panels, garment.panel_count, seams, count, overlaps, &error);
    for (uint32_t i = 0; status == SV_OK && i < import->seam_count; i++) {
        is_sewn[i] = overlaps[garment.seam_count + i] < garment.seam_count;
    }
    return library_succeeded(call->fault, status, &error);
}

bool import_put_seams(call *call, import *import) {
    bool *is_sewn = call_allocate(call, import->seam_count, sizeof *is_sewn);
    bool may_be_sewn = import->options.replace && import->seam_count > 0 &&
                       session_count(call->session, ITEM_SEAM) > 0;
    if (is_sewn == NULL || (may_be_sewn && !find_sewn_stitches(call, import, is_sewn))) {
        return false;
    }
    unsigned long number = 1;
    for (uint32_t i = 0; i < import->seam_count; i++) {
        if (is_sewn[i]) {
            import->seams_left_out++;
        } else if (!put_stitch(call, import, &import->seams[i], &number)) {
            return false;
        }
    }
    return true;
}
