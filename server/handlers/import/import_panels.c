/* Naming an import's panels, and putting them into the session. */
#include "handlers/import/import.h"
#include "handlers/sessions/carry.h"
#include "handlers/sessions/table.h"
#include "model/session_rules.h"

#include <selvage/text.h>

#include <math.h>
#include <stdio.h>

enum {
    MAX_BASE_NAME = NAME_SIZE - sizeof " 4294967295"
};

/* Between the session's panels and the new ones. */
static const double GAP_METRES = 0.05;

/* Names */

/* The length of the UTF-8 character that `text` starts with; 0 if it is not valid. */
static size_t character_length(const char *text) {
    size_t most = strnlen(text, 4);
    for (size_t length = 1; length <= most; length++) {
        if (sv_utf8_valid_prefix((sv_span){text, length}) == length) {
            return length;
        }
    }
    return 0;
}

/* Control characters and stray bytes become spaces. Spaces at either end are dropped. */
void import_clean_name(const char *text, char name[NAME_SIZE]) {
    size_t size = 0;
    size_t trimmed_size = 0;
    while (*text != '\0') {
        size_t length = character_length(text);
        bool is_space = length == 0 || *text == ' ' || text_starts_with_control(text);
        if (size + (is_space ? 1 : length) > MAX_BASE_NAME) {
            break;
        }
        if (!is_space) {
            memcpy(name + size, text, length);
            size += length;
            trimmed_size = size;
        } else if (size > 0) {
            name[size++] = ' ';
        }
        text += length > 0 ? length : 1;
    }
    name[trimmed_size] = '\0';
    if (!name_is_valid(name)) {
        snprintf(name, NAME_SIZE, "piece");
    }
}

static bool name_is_taken(const session *session, const import *import, uint32_t panel,
                          bool may_replace) {
    const char *name = import->panels[panel].name;
    for (uint32_t earlier = 0; earlier < panel; earlier++) {
        if (strcmp(import->panels[earlier].name, name) == 0) {
            return true;
        }
    }
    return !may_replace && session_find(session, ITEM_PANEL, name) != NULL;
}

static void name_panel(const session *session, import *import, uint32_t index, bool may_replace) {
    import_panel *panel = &import->panels[index];
    const char *base = import->pieces[panel->piece].name;
    memcpy(panel->name, base, NAME_SIZE);
    for (uint32_t number = 2; name_is_taken(session, import, index, may_replace); number++) {
        snprintf(panel->name, NAME_SIZE, "%.*s %u", MAX_BASE_NAME, base, number);
    }
}

static bool is_replaced(const import *import, const char *name) {
    for (uint32_t i = 0; i < import->panel_count; i++) {
        if (import->panels[i].replaces && strcmp(import->panels[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* The panel that had this name until it was renamed, or NULL. */
static const item *find_renamed(const session *session, const import *import, const char *name) {
    for (uint32_t i = 0; i < session_count(session, ITEM_TABLE_PLACE); i++) {
        const item *place = session_item_at(session, ITEM_TABLE_PLACE, i);
        if (strcmp(place->table.imported_as, name) == 0 && !is_replaced(import, place->name)) {
            return place;
        }
    }
    return NULL;
}

/* Renamed panels are matched first, since one may have taken the name of another piece. */
static void match_panels(const session *session, import *import) {
    for (uint32_t i = 0; i < import->panel_count; i++) {
        import_panel *panel = &import->panels[i];
        const item *renamed = find_renamed(session, import, panel->name);
        if (renamed != NULL) {
            memcpy(panel->name, renamed->name, NAME_SIZE);
            panel->replaces = true;
        }
    }
    for (uint32_t i = 0; i < import->panel_count; i++) {
        import_panel *panel = &import->panels[i];
        if (!panel->replaces && is_replaced(import, panel->name)) {
            name_panel(session, import, i, false);
        }
        panel->replaces |= session_find(session, ITEM_PANEL, panel->name) != NULL;
    }
}

static bool require_room(call *call, item_kind kind, uint64_t total) {
    const item_kind_info *info = item_kind_describe(kind);
    return total <= info->limit ||
           FAIL(call->fault, FAULT_TOO_LARGE,
                "with this file the session would have %llu %s, and the limit is %u; delete some, "
                "or import into another session",
                (unsigned long long)total, info->plural, info->limit);
}

bool import_plan_panels(call *call, import *import) {
    const session *session = call->session;
    uint64_t panels = session_count(session, ITEM_PANEL);
    for (uint32_t i = 0; i < import->panel_count; i++) {
        name_panel(session, import, i, import->options.replace);
        import->panels[i].replaces = false;
    }
    if (import->options.replace) {
        match_panels(session, import);
    }
    for (uint32_t i = 0; i < import->panel_count; i++) {
        panels += !import->panels[i].replaces;
    }
    /* With `replace`, the session's own seams and lists may make way. */
    uint64_t seams = import->options.replace ? 0 : session_count(session, ITEM_SEAM);
    uint64_t lists = import->options.replace ? 0 : session_count(session, ITEM_LIST);
    return require_room(call, ITEM_PANEL, panels) &&
           require_room(call, ITEM_SEAM, seams + import->seam_count) &&
           require_room(call, ITEM_LIST, lists + 2 * (uint64_t)import->seam_count);
}

/* Places */

typedef struct x_range {
    double low, high;
} x_range;

static void note_bounds(void *bounds, const mesh_record *record) {
    *(sv_box *)bounds = record->bounds;
}

/* Reads only the mesh's record, so that no large mesh is loaded for this. */
static bool widen_by_panel(call *call, const char *mesh, const sv_transform *transform,
                           x_range *range) {
    sv_box box;
    if (!meshes_describe(call->services->state, call->task, mesh, note_bounds, &box)) {
        return false;
    }
    for (unsigned i = 0; i < 8; i++) {
        sv_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                          i & 4 ? box.max.z : box.min.z};
        double x = sv_transform_point(transform, corner).x;
        *range = (x_range){fmin(range->low, x), fmax(range->high, x)};
    }
    return true;
}

static bool is_laid_out(const import *import) {
    return import->pattern != NULL && !sv_pattern_is_placed(import->pattern);
}

/* How far along x the new panels must move to clear those that the session has. */
static bool find_shift(call *call, const import *import, double *shift) {
    x_range present = {INFINITY, -INFINITY};
    x_range added = present;
    for (uint32_t i = 0; i < session_count(call->session, ITEM_PANEL) && call_ok(call); i++) {
        const panel_item *panel = &session_item_at(call->session, ITEM_PANEL, i)->panel;
        widen_by_panel(call, panel->mesh, &panel->transform, &present);
    }
    for (uint32_t i = 0; i < import->panel_count && call_ok(call); i++) {
        const import_panel *panel = &import->panels[i];
        if (!panel->replaces) {
            widen_by_panel(call, import->pieces[panel->piece].mesh, &panel->transform, &added);
        }
    }
    *shift = fmax(0, present.high + GAP_METRES / sv_unit_metres(import->unit) - added.low);
    return call_ok(call);
}

/* Items */

static item item_of(const import *import, const import_panel *panel) {
    item made = item_named(ITEM_PANEL, panel->name);
    memcpy(made.panel.mesh, import->pieces[panel->piece].mesh, MESH_ID_SIZE);
    made.panel.transform = panel->transform;
    return made;
}

static bool replace_panel(call *call, const import *import, const import_panel *panel) {
    item replacement = item_of(import, panel);
    if (import->pattern == NULL || is_laid_out(import)) {
        replacement.panel.transform =
            session_find(call->session, ITEM_PANEL, panel->name)->panel.transform;
    }
    const cached_mesh *mesh = call_borrow_mesh(call, replacement.panel.mesh);
    return mesh != NULL && put_panel_carrying_lists(call, &replacement, mesh);
}

static bool add_panel(call *call, const import *import, const import_panel *panel, double shift) {
    item added = item_of(import, panel);
    double matrix[16];
    memcpy(matrix, panel->transform.matrix, sizeof matrix);
    matrix[12] += shift;
    sv_error error;
    sv_status status = sv_transform_from_matrix(matrix, &added.panel.transform, &error);
    return library_succeeded(call->fault, status, &error) &&
           session_put(call->session, call->task, &added);
}

/* Finds room for the panels that replace others, or for those that are added. */
static bool put_on_table(call *call, const import *import, bool replacing) {
    bool chosen[MAX_PANELS] = {false};
    bool has_any = false;
    for (uint32_t i = 0; i < import->panel_count; i++) {
        if (import->panels[i].replaces == replacing) {
            const item *panel = session_find(call->session, ITEM_PANEL, import->panels[i].name);
            chosen[session_index_of(call->session, panel)] = true;
            has_any = true;
        }
    }
    bool is_placed = import->pattern != NULL && sv_pattern_is_placed(import->pattern);
    return !has_any ||
           arrange_on_table(call, chosen, is_placed ? PLACED_ALWAYS : PLACED_UNLESS_FLAT);
}

bool import_put_panels(call *call, const import *import) {
    for (uint32_t i = 0; i < import->panel_count; i++) {
        if (import->panels[i].replaces && !replace_panel(call, import, &import->panels[i])) {
            return false;
        }
    }
    double shift = 0;
    if (!put_on_table(call, import, true) ||
        (is_laid_out(import) && !find_shift(call, import, &shift))) {
        return false;
    }
    for (uint32_t i = 0; i < import->panel_count; i++) {
        if (!import->panels[i].replaces && !add_panel(call, import, &import->panels[i], shift)) {
            return false;
        }
    }
    return put_on_table(call, import, false);
}
