/* Keeping the cloth from passing through itself, and undoing it where it has. */
#ifndef SELVAGE_DRAPE_SELF_CONTACT_H
#define SELVAGE_DRAPE_SELF_CONTACT_H

#include "geometry/base/job.h"
#include "geometry/drape/base/box_tree.h"
#include "geometry/drape/solver/sheet.h"

/* The weighted sum of four particles must reach at least `gap` along `normal`. */
typedef struct sv_contact {
    uint32_t v[4];
    double weights[4];
    sv_vec3 normal;
    double gap;
    double mobility; /* one over the sum of the squared weights */
} sv_contact;

/* An edge that passes through a triangle. */
typedef struct sv_crossing {
    sv_contact contact; /* the edge's two particles, and the two nearest of the triangle */
    uint32_t third;     /* the triangle's other particle */
} sv_crossing;

typedef struct sv_self_contact {
    sv_sheet *sheet;
    sv_box_tree tree;
    uint8_t
        *owned; /* each triangle's corners (bits 0 to 2) and edges (3 to 5) that it answers for */
    sv_vec3 *normals;     /* of the triangles */
    uint32_t *layers;     /* sets of the particles that cross together, or SV_NONE */
    sv_vec3 *retreats;    /* the way out of the tangle, at the root of each such set */
    sv_vec3 *searched_at; /* the particles' positions at the last search */
    bool has_searched;
    sv_array contacts;  /* of sv_contact */
    sv_array crossings; /* of sv_crossing */
} sv_self_contact;

/* These three return false when memory runs out or the job is cancelled. */
bool sv_self_contact_prepare(sv_self_contact *self, sv_sheet *sheet, sv_pool *pool);

/* Finds the contacts for the next few steps, unless those that it has are still good. */
bool sv_self_contact_search(sv_self_contact *self, sv_job *job);

/* Counts the edges that pass through triangles. */
bool sv_self_contact_count_crossings(sv_self_contact *self, sv_job *job, uint32_t *count);

void sv_self_contact_resolve(const sv_self_contact *self);
void sv_self_contact_free(sv_self_contact *self);

#endif
