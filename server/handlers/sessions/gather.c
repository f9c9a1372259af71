/* Adding picked edges to a list. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/list_forms.h"
#include "handlers/sessions/lists.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/pick.h"

#define GATHER_SETTINGS "panel", "reverse", "fill"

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
    const char *outcome; /* this and the cursor are the last pick's */
    bool has_cursor;
    session_cursor cursor;
} gathering;

static void gather_edge(gathering *work, const char *panel_name, const sv_panel *panel,
                        uint32_t edge, sv_gather_options options) {
    sv_gather_outcome outcome =
        list_gather_edge(&work->list.list, panel_name, panel, edge, options);
    work->outcome = OUTCOME_NAMES[outcome];
    if (outcome != SV_GATHER_NOT_ADJACENT && outcome != SV_GATHER_ALREADY_GATHERED) {
        work->added = true;
    }
}

static void gather_by_id(call *call, gathering *work, const json_value *pick,
                         sv_gather_options options) {
    json_value name = member_or_default(pick, &call->body, "panel");
    const item *panel = find_named_or_only_panel(call, &name);
    sv_panel placed;
    if (!place_panel(call, panel, &placed)) {
        return;
    }
    uint32_t edge = read_edge_id(JSON_AT(pick, "edge"), placed.mesh);
    if (call_ok(call)) {
        gather_edge(work, panel->name, &placed, edge, options);
    }
}

/* Settings that a pick leaves out are the body's. */
static void apply_pick(call *call, gathering *work, const json_value *pick) {
    json_expect_object(pick, KEYWORDS(PICK_QUERY_MEMBERS, "edge", GATHER_SETTINGS));
    json_value reverse = member_or_default(pick, &call->body, "reverse");
    json_value fill = member_or_default(pick, &call->body, "fill");
    sv_gather_options options = {json_bool_or(&reverse, false), json_bool_or(&fill, false)};
    json_choose_member(pick, KEYWORDS("ray", "point", "edge"));
    work->has_cursor = !json_has(pick, "edge");
    if (!work->has_cursor) {
        gather_by_id(call, work, pick, options);
        return;
    }
    const session_cursor *cursor = &work->cursor;
    work->outcome = "no_boundary";
    const list_item *own = work->list.list.run.count > 0 ? &work->list.list : NULL;
    if (pick_in_session(call, pick, &call->body, own, &work->cursor) && cursor->found.has_snap) {
        gather_edge(work, cursor->panel, &cursor->placed, cursor->found.snap.edge, options);
    }
}

static void apply_picks(call *call, gathering *work) {
    json_expect_object(&call->body,
                       KEYWORDS("picks", "max_distance", "max_pixels", GATHER_SETTINGS));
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
    bool expand = query_expands_list(call);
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
    return write_list(call, "list", &work->list.list, expand);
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
