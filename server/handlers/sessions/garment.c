#include "handlers/sessions/garment.h"

#include "handlers/call/call_session.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/seam_neighbours.h"

static const char *copy_name(call *call, const item *item) {
    char *copy = call_allocate(call, 1, NAME_SIZE);
    return copy != NULL ? memcpy(copy, item->name, NAME_SIZE) : NULL;
}

/* `used` is NULL for all panels. */
static bool copy_panels(call *call, const bool *used, sv_garment *garment) {
    uint32_t count = session_count(call->session, ITEM_PANEL);
    sv_panel *panels = call_allocate(call, count, sizeof *panels);
    const char **names = call_allocate(call, count, sizeof *names);
    if (panels == NULL || names == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < count && call_ok(call); i++) {
        if (used == NULL || used[i]) {
            const item *panel = session_item_at(call->session, ITEM_PANEL, i);
            place_panel(call, panel, &panels[i]);
            names[i] = copy_name(call, panel);
        }
    }
    garment->panels = panels;
    garment->panel_names = names;
    garment->panel_count = count;
    return call_ok(call);
}

static sv_seam_side copy_side(call *call, const seam_side *side) {
    sv_seam_list *lists = call_allocate(call, side->count, sizeof *lists);
    for (uint32_t i = 0; lists != NULL && i < side->count; i++) {
        const item *list = session_find(call->session, ITEM_LIST, side->lists[i]);
        const item *panel =
            list != NULL ? session_find(call->session, ITEM_PANEL, list->list.panel) : NULL;
        if (panel == NULL) {
            fault_set(call->fault, FAULT_INTERNAL, "a stored seam has lost its list \"%s\"",
                      side->lists[i]);
            break;
        }
        lists[i] = (sv_seam_list){session_index_of(call->session, panel), list->list.run};
    }
    return (sv_seam_side){lists, side->count};
}

static bool copy_seams(call *call, const bool *chosen, sv_garment *garment) {
    uint32_t count = session_count(call->session, ITEM_SEAM);
    sv_seam *seams = call_allocate(call, count, sizeof *seams);
    if (seams == NULL) {
        return false;
    }
    *garment = (sv_garment){.seams = seams};
    uint64_t list_count = 0;
    for (uint32_t i = 0; i < count && call_expect_work(call, list_count); i++) {
        if (chosen != NULL && !chosen[i]) {
            continue;
        }
        const item *stored = session_item_at(call->session, ITEM_SEAM, i);
        sv_seam *seam = &seams[garment->seam_count++];
        seam->name = copy_name(call, stored);
        seam->a = copy_side(call, &stored->seam.sides[0]);
        seam->b = copy_side(call, &stored->seam.sides[1]);
        seam->flip = stored->seam.flip;
        seam->length_tolerance = stored->seam.length_tolerance;
        list_count += seam->a.list_count + seam->b.list_count;
    }
    return call_ok(call);
}

const bool *read_chosen_seams(call *call) {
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

bool garment_from_session(call *call, const bool *chosen, sv_garment *garment) {
    return copy_seams(call, chosen, garment) && copy_panels(call, NULL, garment);
}

static void mark_panels(sv_seam_side side, bool *used) {
    for (uint32_t i = 0; i < side.list_count; i++) {
        used[side.lists[i].panel] = true;
    }
}

bool garment_around_seam(call *call, const item *seam, sv_garment *garment, uint32_t *index) {
    const bool *chosen = find_seam_neighbours(call, seam);
    bool *used = call_allocate(call, session_count(call->session, ITEM_PANEL), sizeof *used);
    if (chosen == NULL || used == NULL || !copy_seams(call, chosen, garment)) {
        return false;
    }
    *index = 0;
    for (uint32_t i = 0; i < garment->seam_count; i++) {
        mark_panels(garment->seams[i].a, used);
        mark_panels(garment->seams[i].b, used);
        if (strcmp(garment->seams[i].name, seam->name) == 0) {
            *index = i;
        }
    }
    return copy_panels(call, used, garment);
}

/* Places the panel of each list after the `*count` that `panels` has. */
static sv_seam_side place_side(call *call, const seam_side *side, sv_panel *panels,
                               uint32_t *count) {
    sv_seam_list *lists = call_allocate(call, side->count, sizeof *lists);
    for (uint32_t i = 0; lists != NULL && i < side->count; i++) {
        const list_item *list = &session_find(call->session, ITEM_LIST, side->lists[i])->list;
        place_panel(call, session_find(call->session, ITEM_PANEL, list->panel), &panels[*count]);
        lists[i] = (sv_seam_list){(*count)++, list->run};
    }
    return (sv_seam_side){lists, side->count};
}

bool garment_of_new_seam(call *call, const item *seam, sv_garment *garment) {
    const seam_side *sides = seam->seam.sides;
    sv_panel *panels = call_allocate(call, (size_t)sides[0].count + sides[1].count, sizeof *panels);
    sv_seam *copy = call_allocate(call, 1, sizeof *copy);
    if (panels == NULL || copy == NULL) {
        return false;
    }
    *garment = (sv_garment){.panels = panels, .seams = copy, .seam_count = 1};
    copy->name = copy_name(call, seam);
    copy->a = place_side(call, &sides[0], panels, &garment->panel_count);
    copy->b = place_side(call, &sides[1], panels, &garment->panel_count);
    return call_ok(call);
}

static uint64_t count_side_edges(sv_seam_side side) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < side.list_count; i++) {
        count += side.lists[i].run.count;
    }
    return count;
}

uint64_t count_seam_edges(const sv_seam *seam) {
    return count_side_edges(seam->a) + count_side_edges(seam->b);
}
