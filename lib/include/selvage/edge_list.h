/* Edge lists: unbroken, directed runs along one boundary loop. A list is a small value that owns
 * nothing. Functions that return no status expect a list that passes sv_edge_list_check. */
#ifndef SELVAGE_EDGE_LIST_H
#define SELVAGE_EDGE_LIST_H

#include <selvage/boundary.h>
#include <selvage/mesh.h>

/* A zeroed list is empty, which only sv_edge_list_gather accepts. */
typedef struct sv_edge_list {
    uint32_t loop;
    uint32_t first_edge; /* the id of the first edge as listed */
    uint32_t count;      /* one more than the loop has, when it comes round into its first edge */
    bool reversed;       /* runs against the loop, with each edge's v1 and v2 swapped */
    double start_t;      /* where it starts on its first edge, from v1 as listed; below 1 */
    double end_t;        /* where it ends on its last; above 0 */
} sv_edge_list;

/* SV_INVALID_ARGUMENT unless the list is a run of some length on this mesh that covers no stretch
 * of boundary twice. */
SV_API sv_status sv_edge_list_check(const sv_mesh *mesh, const sv_edge_list *list, sv_error *error);

typedef struct sv_listed_edge {
    uint32_t id;
    uint32_t v1, v2; /* as listed */
    uint32_t triangle;
} sv_listed_edge;

/* `index` is below the list's count. */
SV_API sv_listed_edge sv_edge_list_edge(const sv_mesh *mesh, const sv_edge_list *list,
                                        uint32_t index);

/* The list's count + 1 points, from its trimmed start to its trimmed end. */
SV_API sv_vec3 sv_edge_list_point(const sv_panel *panel, const sv_edge_list *list, uint32_t index);

SV_API double sv_edge_list_length(const sv_panel *panel, const sv_edge_list *list);

/* Whether it goes right round its loop. */
SV_API bool sv_edge_list_is_closed(const sv_mesh *mesh, const sv_edge_list *list);

/* The same stretch, the other way. */
SV_API sv_edge_list sv_edge_list_reverse(const sv_mesh *mesh, const sv_edge_list *list);

typedef enum sv_gather_outcome {
    SV_GATHER_STARTED,
    SV_GATHER_PREPENDED,
    SV_GATHER_APPENDED,
    SV_GATHER_ALREADY_GATHERED,
    SV_GATHER_NOT_ADJACENT,
} sv_gather_outcome;

typedef struct sv_gather_options {
    bool reverse; /* an empty list starts against its loop */
    bool fill;    /* reach an edge of the same loop from the nearer end; a tie prepends */
} sv_gather_options;

/* Adds a boundary edge (`edge` must be one) at the end that it touches, trying the start first.
 * Growing past a trimmed end makes that edge whole. An edge that the list has, even in part,
 * changes nothing. */
SV_API sv_gather_outcome sv_edge_list_gather(const sv_panel *panel, sv_edge_list *list,
                                             uint32_t edge, sv_gather_options options);

/* Sorts edge ids, given in any order and perhaps repeated, into a run; a whole loop starts where
 * the loop does. SV_NOT_CONTIGUOUS when they form none;
 * SV_INVALID_ARGUMENT when there are none, or one is out of range. */
SV_API sv_status sv_edge_list_from_edges(const sv_mesh *mesh, const uint32_t *edges, size_t count,
                                         bool reverse, sv_edge_list *list, sv_error *error);

/* A place on the boundary: a vertex, or else a point along an edge. Within 1e-9 of an edge's end,
 * in t, is that vertex. Where loops touch, a vertex lies on each of them, and the other places of
 * a call decide which is meant. */
typedef struct sv_place {
    uint32_t vertex; /* any member of a welded group; SV_NONE for a point along `edge` */
    uint32_t edge;
    double t; /* from the edge's v1 to its v2, as the loop runs */
} sv_place;

SV_API sv_place sv_place_at_vertex(uint32_t vertex);
SV_API sv_place sv_place_on_edge(uint32_t edge, double t);

/* SV_INVALID_ARGUMENT, here and below, for a place that is not on the boundary. */
SV_API sv_status sv_place_check(const sv_mesh *mesh, sv_place place, sv_error *error);

/* From place to place through `via`, or the shorter way when that is NULL (a tie runs with the
 * loop). From a place to itself through another goes right round, and without another is
 * SV_INVALID_ARGUMENT. SV_NOT_CONTIGUOUS when the places share no loop, or `via` is not between the
 * others on an open run. */
SV_API sv_status sv_edge_list_between(const sv_panel *panel, sv_place from, sv_place to,
                                      const sv_place *via, sv_edge_list *list, sv_error *error);

/* Corner to corner around a place; on a corner, the side that starts there. A loop without
 * corners is one side, from its first vertex. `corner_angle` is from 0 to 180 degrees. `reverse`
 * turns the same side round. */
SV_API sv_status sv_edge_list_side(const sv_panel *panel, sv_place place, double corner_angle,
                                   bool reverse, sv_edge_list *list, sv_error *error);

/* As sv_edge_list_side, with the corners that sv_boundary_corners finds. */
SV_API sv_status sv_edge_list_side_by_rule(const sv_panel *panel, sv_place place,
                                           sv_corner_rule rule, bool reverse, sv_edge_list *list,
                                           sv_error *error);

/* As sv_edge_list_side, with the given vertices as corners. They may come in any order, and be any
 * member of a welded group. Those that are not on the place's loop are ignored; one that is out of
 * range is SV_INVALID_ARGUMENT. */
SV_API sv_status sv_edge_list_side_by_corners(const sv_mesh *mesh, sv_place place,
                                              const uint32_t *corners, size_t corner_count,
                                              bool reverse, sv_edge_list *list, sv_error *error);

/* The whole loop, starting at a place; an open run goes from end to end. */
SV_API sv_status sv_edge_list_whole_loop(const sv_mesh *mesh, sv_place start, bool reverse,
                                         sv_edge_list *list, sv_error *error);

#endif
