#include "handlers/sessions/carry.h"

#include <selvage/carry.h>

#include <string.h>

/* The lists of one panel, in the session's order. */
typedef struct panel_lists {
    item *items;
    sv_edge_list *runs, *carried;
    uint32_t count;
} panel_lists;

static bool lies_on(const item *list, const item *panel) {
    return strcmp(list->list.panel, panel->name) == 0;
}

static bool find_lists(call *call, const item *panel, panel_lists *lists) {
    uint32_t total = session_count(call->session, ITEM_LIST);
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        count += lies_on(session_item_at(call->session, ITEM_LIST, i), panel);
    }
    if (count == 0) {
        return true;
    }
    lists->items = call_allocate(call, count, sizeof *lists->items);
    lists->runs = call_allocate(call, count, sizeof *lists->runs);
    lists->carried = call_allocate(call, count, sizeof *lists->carried);
    for (uint32_t i = 0; i < total && call_ok(call); i++) {
        const item *list = session_item_at(call->session, ITEM_LIST, i);
        if (lies_on(list, panel)) {
            lists->items[lists->count] = *list;
            lists->runs[lists->count++] = list->list.run;
        }
    }
    return call_ok(call);
}

static bool carry_runs(call *call, const cached_mesh *old_mesh, const cached_mesh *new_mesh,
                       panel_lists *lists) {
    sv_marked_mesh from = marked_mesh(old_mesh->geometry, old_mesh->record.marks);
    sv_marked_mesh to = marked_mesh(new_mesh->geometry, new_mesh->record.marks);
    uint64_t edges = (uint64_t)old_mesh->record.topology.boundary_edges +
                     new_mesh->record.topology.boundary_edges;
    sv_job *job = call_expect_work(call, edges) ? call_job(call) : NULL;
    if (job == NULL) {
        return false;
    }
    sv_error error;
    uint32_t failed = SV_NONE;
    sv_status status = sv_edge_lists_carry(&from, &to, lists->runs, lists->count, job,
                                           lists->carried, &failed, &error);
    if (failed != SV_NONE) {
        const item *list = &lists->items[failed];
        return FAIL(call->fault, FAULT_INVALID_FIELD,
                    "the list \"%s\" cannot be carried to the new mesh of the panel \"%s\": %s; "
                    "delete the list, and pick it again afterwards",
                    list->name, list->list.panel, error.message);
    }
    for (uint32_t i = 0; i < lists->count; i++) {
        lists->items[i].list.run = lists->carried[i];
    }
    return library_succeeded(call->fault, status, &error);
}

bool put_panel_carrying_lists(call *call, const item *panel, const cached_mesh *mesh) {
    const item *old = session_find(call->session, ITEM_PANEL, panel->name);
    panel_lists lists = {0};
    bool changes_mesh = old != NULL && strcmp(old->panel.mesh, panel->panel.mesh) != 0;
    if (changes_mesh && !find_lists(call, panel, &lists)) {
        return false;
    }
    if (lists.count == 0) {
        return session_put(call->session, call->task, panel);
    }
    /* Not borrowed through the call, which has room for only one mesh for each panel. */
    state *state = call->services->state;
    const cached_mesh *old_mesh = meshes_borrow(state, call->task, old->panel.mesh);
    if (old_mesh == NULL) {
        return false;
    }
    bool is_carried = carry_runs(call, old_mesh, mesh, &lists);
    meshes_release(state, old_mesh);
    return is_carried &&
           session_put_with_users(call->session, call->task, panel, lists.items, lists.count);
}
