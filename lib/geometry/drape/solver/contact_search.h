/* Finding where cloth is near itself, or passes through itself. */
#ifndef SELVAGE_DRAPE_CONTACT_SEARCH_H
#define SELVAGE_DRAPE_CONTACT_SEARCH_H

#include "geometry/drape/base/box_tree.h"
#include "geometry/drape/base/team.h"
#include "geometry/drape/solver/tangles.h"

/* What one task found. A count above its array's capacity says how much room the task needs. */
typedef struct sv_findings {
    _Alignas(SHARING_DISTANCE) sv_array contacts;
    sv_array crossings;
    bool is_complete;
} sv_findings;

typedef struct sv_contact_search {
    sv_findings findings[MOST_TASKS];
    const sv_sheet *sheet;
    sv_box_tree tree;
    struct sv_facets *facets; /* for each leaf of the tree */
    uint8_t *owned; /* the corners (bits 0 to 2) and edges (3 to 5) that a triangle answers for */

    sv_array contacts;  /* of sv_contact */
    sv_array crossings; /* of sv_crossing */
    sv_tangles tangles; /* up to date only while there are crossings */
} sv_contact_search;

/* How far, in metres, a particle may move before the contacts must be found again. */
#define CONTACTS_LAST_FOR 0.004

/* These two return false when memory runs out. The sheet must be welded. */
bool sv_contact_search_prepare(sv_contact_search *search, const sv_sheet *sheet, sv_pool *pool);
bool sv_contact_search_run(sv_contact_search *search, sv_team *team);

/* Counts the edges that pass through triangles, with none of a search's shortcuts. False when the
 * job is cancelled. */
bool sv_contact_search_count_crossings(sv_contact_search *search, sv_job *job, uint32_t *count);

/* The search may be zeroed. */
void sv_contact_search_free(sv_contact_search *search);

#endif
