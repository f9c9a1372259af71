/* Where borders run along each other: the candidates for seams. */
#ifndef SELVAGE_CONTACTS_H
#define SELVAGE_CONTACTS_H

#include "geometry/sew/borders.h"

/* Two edges that lie side by side, within the gap, for some length. */
typedef struct sv_edge_pair {
    uint32_t edges[2];   /* the lower first */
    double t[2][2];      /* by edge, then by end of the shared length; the first edge's rises */
    double distances[2]; /* by end */
    double gap;          /* the most that is allowed here */
    bool is_opposed;     /* the edges point opposite ways */
    bool is_used;        /* by a contact */
} sv_edge_pair;

/* Fills `pairs` with every sv_edge_pair, ordered by edges. Free it even after a failure. */
sv_status sv_edge_pairs_find(const sv_borders *borders, double max_gap, sv_job *job,
                             sv_array *pairs, sv_error *error);

/* NULL unless the two edges, in either order, are a pair. */
sv_edge_pair *sv_edge_pair_of(const sv_array *pairs, uint32_t a, uint32_t b);

/* Places of two borders that are across from each other. */
typedef struct sv_contact_point {
    double places[2];
    double distance;
} sv_contact_point;

/* Two borders, or two stretches of one, that stay side by side. */
typedef struct sv_contact {
    uint32_t borders[2];
    int directions[2]; /* 1 where a border's places rise from point to point, and -1 otherwise */
    size_t first_point, point_count;
    double length;
    double max_distance;
    double cost;    /* of two contacts that want one stretch, the lower gets it */
    bool is_folded; /* the two cloths lie on each other */
} sv_contact;

typedef struct sv_contacts {
    sv_array items; /* of sv_contact, by rising cost */
    sv_array points;
} sv_contacts;

/* Chains the pairs into contacts, and leaves out those that cannot be seams. False when out of
 * memory or cancelled. Free both arrays either way. */
bool sv_contacts_trace(const sv_borders *borders, sv_array *pairs, sv_job *job,
                       sv_contacts *contacts);

#endif
