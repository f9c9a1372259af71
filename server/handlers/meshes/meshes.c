/* Mesh records: listing, reading, keeping and deleting. */
#include "handlers/call/caching.h"
#include "handlers/call/page.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "state/claims.h"

static void write_listed_record(void *context, const mesh_record *record) {
    page *page = context;
    if (page_shows(page, record->id)) {
        write_record(page->out, NULL, record);
    }
}

bool handle_mesh_listing(call *call) {
    page page;
    if (!page_begin(call, "meshes", &page) ||
        !meshes_list(call->services->state, call->task, page.after, page.fetch_count,
                     write_listed_record, &page, &page.is_cut)) {
        return false;
    }
    page_end(&page);
    return true;
}

bool handle_mesh_get(call *call) {
    return meshes_describe(call->services->state, call->task, call->id, answer_with_record,
                           call->out) &&
           caching_tag_answer(call);
}

bool handle_mesh_keep(call *call) {
    state *state = call->services->state;
    if (!json_expect_object(&call->body, NO_KEYWORDS)) {
        return false;
    }
    return claims_keep(state, call->task, call->id) &&
           meshes_describe(state, call->task, call->id, answer_with_record, call->out);
}

static bool check_preconditions(call *call) {
    const char *const *headers = call->request->headers;
    if (headers[HEADER_IF_MATCH] == NULL && headers[HEADER_IF_NONE_MATCH] == NULL) {
        return true;
    }
    buffer record = {0};
    bool holds =
        meshes_describe(call->services->state, call->task, call->id, answer_with_record, &record) &&
        caching_check_preconditions(call, &record);
    buffer_free(&record);
    return holds;
}

bool handle_mesh_delete(call *call) {
    call->response->status = 204;
    return check_preconditions(call) && meshes_delete(call->services->state, call->task, call->id);
}
