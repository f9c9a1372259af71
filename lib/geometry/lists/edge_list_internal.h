/* What the code that makes and sews edge lists shares. */
#ifndef SELVAGE_EDGE_LIST_INTERNAL_H
#define SELVAGE_EDGE_LIST_INTERNAL_H

#include <selvage/edge_list.h>

/* SV_INVALID_ARGUMENT unless `edge` is the id of a boundary edge. */
sv_status sv_edge_id_check(const sv_mesh *mesh, uint32_t edge, sv_error *error);

/* SV_INVALID_ARGUMENT for an angle out of range or a negative span. */
sv_status sv_corner_rule_check(sv_corner_rule rule, sv_error *error);

/* Whole edges that run with a loop, from the edge `offset` places into it. */
sv_edge_list sv_edge_list_of_run(const sv_mesh *mesh, uint32_t loop, uint32_t offset,
                                 uint32_t count, bool reverse);

/* The world point at a share of the list's length. */
sv_vec3 sv_edge_list_point_at(const sv_panel *panel, const sv_edge_list *list, double share);

/* Whether `a` is shorter than `b` in the world, by more than rounding. Takes time for the shorter
 * one only. Either may have no length. */
bool sv_edge_list_is_shorter(const sv_panel *panel, const sv_edge_list *a, const sv_edge_list *b);

/* Places this near, in t along an edge, are the same. */
#define SV_SAME_PLACE 1e-9

/* How far rounding can have moved a place on a boundary edge, in the world. */
double sv_place_rounding(const sv_panel *panel, uint32_t edge);

/* SV_SAME_PLACE, or more on an edge so far from the origin that a world point cannot give t to
 * that precision. */
double sv_place_tolerance(const sv_panel *panel, uint32_t edge);

#endif
