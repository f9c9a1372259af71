#include "handlers/call/page.h"

#include "handlers/call/query.h"

#include <math.h>
#include <stdio.h>

enum {
    DEFAULT_LIMIT = 100,
    MAX_LIMIT = 1000,
};

bool page_begin(call *call, const char *name, page *page) {
    double limit = query_number_or(call, "limit", 1, MAX_LIMIT, DEFAULT_LIMIT);
    if (limit != floor(limit)) {
        return FAIL(call->fault, FAULT_INVALID_FIELD, "the query's limit must be a whole number");
    }
    *page = (struct page){.out = call->out, .fetch_count = (uint32_t)limit + 1};
    query_text(call, "after", page->after, sizeof page->after);
    if (page->after[strspn(page->after, "0123456789abcdef")] != '\0') {
        return FAIL(call->fault, FAULT_INVALID_FIELD,
                    "the query's after must be the \"next\" of an earlier page");
    }
    json_begin_object(page->out, NULL);
    json_begin_array(page->out, name);
    return call_ok(call);
}

bool page_shows(page *page, const char *id) {
    if (++page->seen_count >= page->fetch_count) {
        return false;
    }
    snprintf(page->last_shown, sizeof page->last_shown, "%s", id);
    return true;
}

void page_end(const page *page) {
    bool has_more = page->is_cut || page->seen_count >= page->fetch_count;
    json_end_array(page->out);
    json_write_string(page->out, "next", has_more ? page->last_shown : NULL);
    json_end_object(page->out);
}
