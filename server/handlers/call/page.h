/* One page of a listing in id order: {"<name>":[...],"next":cursor or null}. */
#ifndef SERVER_PAGE_H
#define SERVER_PAGE_H

#include "handlers/call/call.h"

typedef struct page {
    buffer *out;
    char after[MESH_ID_SIZE];
    uint32_t fetch_count; /* one more than is shown, to learn whether a next page exists */
    uint32_t seen_count;
    bool is_cut; /* the listing stopped early, and more entries follow */
    char last_shown[MESH_ID_SIZE];
} page;

/* Reads ?limit= and ?after=, and opens the answer. */
bool page_begin(call *call, const char *name, page *page);

/* Counts an entry, and says whether to write it. */
bool page_shows(page *page, const char *id);

void page_end(const page *page);

#endif
