/* Adding picked edges to a list. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/list_forms.h"
#include "handlers/sessions/lists.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/pick.h"

#define GATHER_SETTINGS "panel", "reverse", "fill", "move", "free"

enum {
    MAX_PICKS = 1000
};

static const char *const OUTCOME_NAMES[] = {
    [SV_GATHER_STARTED] = "started",           [SV_GATHER_PREPENDED] = "prepended",
    [SV_GATHER_APPENDED] = "appended",         [SV_GATHER_ALREADY_GATHERED] = "already_gathered",
    [SV_GATHER_NOT_ADJACENT] = "not_adjacent",
};

typedef struct gathering {
    item list; /* its run is empty until the list starts */
    bool added;
    uint64_t edges_measured;
    const char *outcome; /* this and the cursor are the last pick's */
    bool has_cursor;
    session_cursor cursor;
} gathering;

typedef struct pick_settings {
    sv_gather_options options;
    bool moves_end; /* in place of adding whole edges */
    bool is_start;
    bool keeps_free;
} pick_settings;

/* Settings that a pick leaves out are the body's. */
static pick_settings read_settings(const json_value *pick, const json_value *body) {
    json_value reverse = member_or_default(pick, body, "reverse");
    json_value fill = member_or_default(pick, body, "fill");
    json_value move = member_or_default(pick, body, "move");
    json_value keeps_free = member_or_default(pick, body, "free");
    pick_settings settings = {{json_bool_or(&reverse, false), json_bool_or(&fill, false)},
                              json_is_present(&move),
                              json_keyword(&move, KEYWORDS("end", "start")) == 1,
                              json_bool_or(&keeps_free, false)};
    if (!settings.moves_end && (settings.keeps_free || json_has(pick, "t"))) {
        json_refuse(settings.keeps_free ? &keeps_free : JSON_AT(pick, "t"), "needs move");
    }
    return settings;
}

/* False if the end cannot go there. */
static bool move_run_end(call *call, const item *list, const sv_panel *panel, sv_place place,
                         pick_settings settings, sv_edge_list *run) {
    sv_edge_lists others = {NULL, 0};
    if (settings.keeps_free) {
        others = collect_other_lists(call, list->list.panel, list->name);
    }
    if (settings.is_start && run->count > 0) {
        *run = sv_edge_list_reverse(panel->mesh, run);
    }
    if (sv_edge_list_move_end(panel, place, others, run, NULL) != SV_OK) {
        return false;
    }
    if (settings.is_start) {
        *run = sv_edge_list_reverse(panel->mesh, run);
    }
    return true;
}

static void move_end(call *call, gathering *work, const char *panel_name, const sv_panel *panel,
                     sv_place place, pick_settings settings) {
    list_item *list = &work->list.list;
    bool is_new = list->run.count == 0;
    if (is_new) {
        memcpy(list->panel, panel_name, NAME_SIZE);
    }
    work->edges_measured += sv_mesh_get_analysis(panel->mesh)->topology.boundary_edges;
    sv_edge_list run = list->run;
    if (!call_expect_work(call, work->edges_measured / EDGES_MEASURED_PER_EDGE_WRITTEN) ||
        strcmp(list->panel, panel_name) != 0 ||
        !move_run_end(call, &work->list, panel, place, settings, &run)) {
        work->outcome = OUTCOME_NAMES[SV_GATHER_NOT_ADJACENT];
    } else if (runs_equal(&run, &list->run)) {
        work->outcome = OUTCOME_NAMES[SV_GATHER_ALREADY_GATHERED];
    } else {
        work->outcome = is_new ? OUTCOME_NAMES[SV_GATHER_STARTED] : "moved";
        work->added = true;
        list->run = run;
    }
}

static void gather_at(call *call, gathering *work, const char *panel_name, const sv_panel *panel,
                      sv_place place, pick_settings settings) {
    if (settings.moves_end) {
        move_end(call, work, panel_name, panel, place, settings);
        return;
    }
    sv_gather_outcome outcome =
        list_gather_edge(&work->list.list, panel_name, panel, place.edge, settings.options);
    work->outcome = OUTCOME_NAMES[outcome];
    if (outcome != SV_GATHER_NOT_ADJACENT && outcome != SV_GATHER_ALREADY_GATHERED) {
        work->added = true;
    }
}

static void gather_by_id(call *call, gathering *work, const json_value *pick,
                         pick_settings settings) {
    json_value name = member_or_default(pick, &call->body, "panel");
    const item *panel = find_named_or_only_panel(call, &name);
    sv_panel placed;
    if (!place_panel(call, panel, &placed)) {
        return;
    }
    uint32_t edge = read_edge_id(JSON_AT(pick, "edge"), placed.mesh);
    double t = json_number_or(JSON_AT(pick, "t"), 0, 1, 0.5);
    if (call_ok(call)) {
        gather_at(call, work, panel->name, &placed, sv_place_on_edge(edge, t), settings);
    }
}

static void apply_pick(call *call, gathering *work, const json_value *pick) {
    json_expect_object(pick, KEYWORDS(SESSION_PICK_MEMBERS, "edge", "t", GATHER_SETTINGS));
    pick_settings settings = read_settings(pick, &call->body);
    json_choose_member(pick, KEYWORDS("ray", "point", "edge"));
    work->has_cursor = !json_has(pick, "edge");
    if (!work->has_cursor) {
        gather_by_id(call, work, pick, settings);
        return;
    }
    const session_cursor *cursor = &work->cursor;
    work->outcome = "no_boundary";
    if (pick_in_session(call, pick, &call->body, &work->list, &work->cursor) &&
        cursor->found.has_snap) {
        sv_place place = sv_place_on_edge(cursor->found.snap.edge, cursor->found.snap.t);
        gather_at(call, work, cursor->panel, &cursor->placed, place, settings);
    }
}

static void apply_picks(call *call, gathering *work) {
    json_expect_object(&call->body, KEYWORDS("picks", "max_distance", "max_pixels", "pull_pixels",
                                             GATHER_SETTINGS));
    json_value picks = json_member(&call->body, "picks");
    if (json_count(&picks, MAX_PICKS) == 0) {
        json_refuse(&picks, "must hold at least one pick");
    }
    json_begin_array(call->out, "outcomes");
    json_iterator elements = json_elements(&picks);
    for (json_value pick; json_next(&elements, &pick);) {
        apply_pick(call, work, &pick);
        json_write_string(call->out, NULL, work->outcome);
    }
    json_end_array(call->out);
}

static bool write_result(call *call, const gathering *work) {
    buffer *out = call->out;
    answer_detail detail = query_list_detail(call);
    json_write_bool(out, "added", work->added);
    json_write_string(out, "outcome", work->outcome);
    if (work->has_cursor) {
        write_cursor(out, "cursor", &work->cursor);
    } else {
        json_write_null(out, "cursor");
    }
    json_write_integer(out, "revision", (int64_t)session_summarize(call->session).revision);
    if (work->list.list.run.count == 0) {
        json_write_null(out, "list");
        return call_ok(call);
    }
    return write_list(call, "list", &work->list.list, detail);
}

bool handle_gather(call *call) {
    if (call_open_session(call, SESSION_CHANGE) == NULL) {
        return false;
    }
    const item *existing = session_find(call->session, ITEM_LIST, call->name);
    sv_panel checked;
    if (existing != NULL && !place_list_panel(call, &existing->list, &checked)) {
        return false;
    }
    gathering work = {.list = existing != NULL ? *existing : item_named(ITEM_LIST, call->name)};
    json_begin_object(call->out, NULL);
    if (json_has(&call->body, "picks")) {
        apply_picks(call, &work);
    } else {
        apply_pick(call, &work, &call->body);
    }
    if (!call_ok(call) || (work.added && !session_put(call->session, call->task, &work.list)) ||
        !write_result(call, &work)) {
        return false;
    }
    json_end_object(call->out);
    return true;
}
